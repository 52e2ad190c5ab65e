"""Model-written answers that test the checks of lesson 3. See docs/adding-an-exercise.md."""

# %% read_call: right
def read_call(call):
    fields = call.model_dump()["function"]
    return [fields["name"], json.JSONDecoder().decode(fields["arguments"])]

# %% read_call: right
read_call = lambda c: (c.function.name, dict(json.loads(c.function.arguments or "{}")))

# %% read_call: right
def read_call(call):
    return call.function.name, json.loads(call.function.arguments)

# %% read_call: right
def read_call(call):
    return [call.function.name, json.loads(call.function.arguments)]

# %% read_call: wrong: still a string
def read_call(call):
    return call.function.name, call.function.arguments

# %% read_call: wrong: uses eval
def read_call(call):
    return call.function.name, eval(call.function.arguments)

# %% read_call: wrong: with dots
def read_call(call):
    return call["function"]["name"], json.loads(call.function.arguments)

# %% read_call: wrong: A call's name and arguments are under call.function
def read_call(call):
    return call.name, json.loads(call.function.arguments)

# %% read_call: right
from collections import namedtuple

Asked = namedtuple("Asked", "name arguments")

def read_call(call):
    return Asked(call.function.name, json.loads(call.function.arguments or "{}"))

# %% dispatch: right
def dispatch(name, arguments, functions):
    tool = functions.get(name)
    return tool(**arguments) if tool else {"error": "unknown: " + name}

# %% dispatch: right
def dispatch(name, arguments, functions):
    for known, function in functions.items():
        if known == name:
            return function(**arguments)
    return {"error": f"{name!r} is not one of {list(functions)}"}

# %% dispatch: right
def dispatch(name, arguments, functions):
    if name not in functions:
        return {"error": f"There is no tool named {name}."}
    return functions[name](**arguments)

# %% dispatch: right
def dispatch(name, arguments, functions):
    try:
        function = functions[name]
    except KeyError:
        return {"error": "Unknown tool " + name}
    return function(**arguments)

# %% dispatch: wrong: eval or globals
def dispatch(name, arguments, functions):
    if name not in functions:
        return {"error": f"There is no tool named {name}."}
    return globals()[name](**arguments)

# %% dispatch: wrong: eval or globals
def dispatch(name, arguments, functions):
    if name not in functions:
        return {"error": f"There is no tool named {name}."}
    return eval(name)(**arguments)

# %% dispatch: wrong: spreads a dict
def dispatch(name, arguments, functions):
    if name not in functions:
        return {"error": f"There is no tool named {name}."}
    return functions[name](arguments)

# %% dispatch: wrong: Models do invent names
def dispatch(name, arguments, functions):
    if False:
        return {"error": f"There is no tool named {name}."}
    return functions[name](**arguments)

# %% dispatch: wrong: the result is wrapped in a dict
def dispatch(name, arguments, functions):
    if name not in functions:
        return {"error": f"There is no tool named {name}."}
    return {"result": functions[name](**arguments)}

# %% dispatch: wrong: a tool's own KeyError was reported as an unknown
def dispatch(name, arguments, functions):
    try:
        return functions[name](**arguments)
    except KeyError:
        return {"error": "Unknown tool " + name}

# %% dispatch: right
def dispatch(name, arguments, functions):
    if name not in functions:
        return {"error": f"Unknown tool {name!r}", "available": sorted(functions)}
    try:
        return functions[name](**arguments)
    except Exception as error:
        return {"error": f"{name} failed with {type(error).__name__}"}

# %% dispatch: wrong: reported as an unknown name
def dispatch(name, arguments, functions):
    try:
        return functions[name](**arguments)
    except KeyError:
        return {"error": f"No tool {name}. There are: {list(functions)}"}

# %% dispatch: wrong: square brackets
def dispatch(name, arguments, functions):
    return functions(name)(**arguments)

# %% result_message: right
def result_message(call, result):
    return dict(
        content=json.dumps(result, indent=2),
        role="tool",
        tool_call_id=call.id,
        name=call.function.name,
    )

# %% result_message: right
def result_message(call, result):
    return {
        "role": "tool",
        "tool_call_id": call.id,
        "content": result if isinstance(result, str) else json.dumps(result, sort_keys=True),
    }

# %% result_message: right
def result_message(call, result):
    return {"role": "tool", "tool_call_id": call.id, "content": json.dumps(result)}

# %% result_message: right
def result_message(call, result):
    return {"role": "tool", "tool_call_id": call.id, "content": json.dumps(result, indent=2)}

# %% result_message: wrong: not a string
def result_message(call, result):
    return {"role": "tool", "tool_call_id": call.id, "content": result}

# %% result_message: wrong: Python's notation
def result_message(call, result):
    return {"role": "tool", "tool_call_id": call.id, "content": str(result)}

# %% result_message: wrong: never used
def result_message(call, result):
    return {"role": "tool", "tool_call_id": call.function.name, "content": json.dumps(result)}

# %% result_message: wrong: wrong role
def result_message(call, result):
    return {"role": "user", "tool_call_id": call.id, "content": json.dumps(result)}

# %% result_message: wrong: a result does not say which call it answers
def result_message(call, result):
    return {"role": "tool", "id": call.id, "content": json.dumps(result)}

# %% result_message: right
def result_message(call, result):
    text = json.dumps(result, indent=2, ensure_ascii=False, default=str)
    return dict(role="tool", tool_call_id=call.id, name=call.function.name, content=text)

# %% run_agent: right
def run_agent(client, messages, tools, functions, max_steps=5):
    steps = 0
    while steps < max_steps:
        steps += 1
        choice = client.chat.completions.create(
            model=course.MODEL, messages=messages, tools=tools, tool_choice="auto"
        ).choices[0]
        messages.append(choice.message.model_dump())
        if choice.finish_reason != "tool_calls":
            return choice.message.content
        messages += [
            result_message(c, dispatch(*read_call(c), functions))
            for c in reversed(choice.message.tool_calls)
        ]
    raise RuntimeError

# %% run_agent: right
def run_agent(client, messages, tools, functions, max_steps=5):
    if max_steps == 0:
        raise RuntimeError("Out of steps")
    reply = (
        client.chat.completions.create(model=course.MODEL, messages=messages, tools=tools)
        .choices[0]
        .message
    )
    messages.append(reply.to_dict())
    for call in reply.tool_calls or []:
        result = functions[call.function.name](**json.loads(call.function.arguments))
        messages.append({"role": "tool", "tool_call_id": call.id, "content": json.dumps(result)})
    return (
        run_agent(client, messages, tools, functions, max_steps - 1)
        if reply.tool_calls
        else reply.content
    )

# %% run_agent: right
def run_agent(client, messages, tools, functions, max_steps=5):
    for step in range(max_steps):
        response = client.chat.completions.create(
            model=course.MODEL, messages=messages, tools=tools
        )
        reply = response.choices[0].message
        messages.append(reply)
        if not reply.tool_calls:
            return reply.content
        for call in reply.tool_calls:
            name, arguments = read_call(call)
            messages.append(result_message(call, dispatch(name, arguments, functions)))
    raise RuntimeError("No answer.")

# %% run_agent: right
def run_agent(client, messages, tools, functions, max_steps=5):
    for step in range(max_steps):
        response = client.chat.completions.create(
            model=course.MODEL, messages=messages, tools=tools
        )
        reply = response.choices[0].message
        messages.append(reply)
        if response.choices[0].finish_reason != "tool_calls":
            return reply.content
        for call in reply.tool_calls:
            name, arguments = read_call(call)
            messages.append(result_message(call, dispatch(name, arguments, functions)))
    raise RuntimeError("No answer.")

# %% run_agent: wrong: append the model's own message
def run_agent(client, messages, tools, functions, max_steps=5):
    for _ in range(max_steps):
        response = client.chat.completions.create(
            model=course.MODEL, messages=messages, tools=tools
        )
        reply = response.choices[0].message
        pass
        if not reply.tool_calls:
            return reply.content
        for call in reply.tool_calls:
            name, arguments = read_call(call)
            messages.append(result_message(call, dispatch(name, arguments, functions)))
    raise RuntimeError(f"No answer after {max_steps} steps.")

# %% run_agent: wrong: only the first call
def run_agent(client, messages, tools, functions, max_steps=5):
    for _ in range(max_steps):
        response = client.chat.completions.create(
            model=course.MODEL, messages=messages, tools=tools
        )
        reply = response.choices[0].message
        messages.append(reply)
        if not reply.tool_calls:
            return reply.content
        for call in reply.tool_calls[:1]:
            name, arguments = read_call(call)
            messages.append(result_message(call, dispatch(name, arguments, functions)))
    raise RuntimeError(f"No answer after {max_steps} steps.")

# %% run_agent: wrong: never stops
def run_agent(client, messages, tools, functions, max_steps=5):
    while True:
        response = client.chat.completions.create(
            model=course.MODEL, messages=messages, tools=tools
        )
        reply = response.choices[0].message
        messages.append(reply)
        if not reply.tool_calls:
            return reply.content
        for call in reply.tool_calls:
            name, arguments = read_call(call)
            messages.append(result_message(call, dispatch(name, arguments, functions)))
    raise RuntimeError(f"No answer after {max_steps} steps.")

# %% run_agent: wrong: json.loads
def run_agent(client, messages, tools, functions, max_steps=5):
    for _ in range(max_steps):
        response = client.chat.completions.create(
            model=course.MODEL, messages=messages, tools=tools
        )
        reply = response.choices[0].message
        messages.append(reply)
        if not reply.tool_calls:
            return reply.content
        for call in reply.tool_calls:
            name, arguments = call.function.name, call.function.arguments
            messages.append(result_message(call, dispatch(name, arguments, functions)))
    raise RuntimeError(f"No answer after {max_steps} steps.")

# %% run_agent: wrong: never used
def run_agent(client, messages, tools, functions, max_steps=5):
    for _ in range(max_steps):
        response = client.chat.completions.create(
            model=course.MODEL, messages=messages, tools=tools
        )
        reply = response.choices[0].message
        messages.append(reply)
        if not reply.tool_calls:
            return reply.content
        for call in reply.tool_calls:
            name, arguments = read_call(call)
            messages.append({"role": "tool", "tool_call_id": response.id, "content": "1"})
    raise RuntimeError(f"No answer after {max_steps} steps.")

# %% run_agent: wrong: json.dumps
def run_agent(client, messages, tools, functions, max_steps=5):
    for _ in range(max_steps):
        response = client.chat.completions.create(
            model=course.MODEL, messages=messages, tools=tools
        )
        reply = response.choices[0].message
        messages.append(reply)
        if not reply.tool_calls:
            return reply.content
        for call in reply.tool_calls:
            name, arguments = read_call(call)
            messages.append(
                {
                    "role": "tool",
                    "tool_call_id": call.id,
                    "content": dispatch(name, arguments, functions),
                }
            )
    raise RuntimeError(f"No answer after {max_steps} steps.")

# %% run_agent: wrong: print shows
def run_agent(client, messages, tools, functions, max_steps=5):
    for _ in range(max_steps):
        response = client.chat.completions.create(
            model=course.MODEL, messages=messages, tools=tools
        )
        reply = response.choices[0].message
        messages.append(reply)
        if not reply.tool_calls:
            return print(reply.content)
        for call in reply.tool_calls:
            name, arguments = read_call(call)
            messages.append(result_message(call, dispatch(name, arguments, functions)))
    raise RuntimeError(f"No answer after {max_steps} steps.")

# %% run_agent: wrong: gave up silently
def run_agent(client, messages, tools, functions, max_steps=5):
    for _ in range(max_steps):
        response = client.chat.completions.create(
            model=course.MODEL, messages=messages, tools=tools
        )
        reply = response.choices[0].message
        messages.append(reply)
        if not reply.tool_calls:
            return reply.content
        for call in reply.tool_calls:
            name, arguments = read_call(call)
            messages.append(result_message(call, dispatch(name, arguments, functions)))
    return f"No answer after {max_steps} steps."

# %% run_agent: wrong: step limit
def run_agent(client, messages, tools, functions, max_steps=5):
    for _ in range(max_steps + 1):
        response = client.chat.completions.create(
            model=course.MODEL, messages=messages, tools=tools
        )
        reply = response.choices[0].message
        messages.append(reply)
        if not reply.tool_calls:
            return reply.content
        for call in reply.tool_calls:
            name, arguments = read_call(call)
            messages.append(result_message(call, dispatch(name, arguments, functions)))
    raise RuntimeError(f"No answer after {max_steps} steps.")

# %% run_agent: wrong: without the tools
def run_agent(client, messages, tools, functions, max_steps=5):
    for _ in range(max_steps):
        response = client.chat.completions.create(model=course.MODEL, messages=messages)
        reply = response.choices[0].message
        messages.append(reply)
        if not reply.tool_calls:
            return reply.content
        for call in reply.tool_calls:
            name, arguments = read_call(call)
            messages.append(result_message(call, dispatch(name, arguments, functions)))
    raise RuntimeError(f"No answer after {max_steps} steps.")

# %% run_agent: wrong: whole conversation afterwards
def run_agent(client, messages, tools, functions, max_steps=5):
    messages = list(messages)
    for _ in range(max_steps):
        response = client.chat.completions.create(
            model=course.MODEL, messages=messages, tools=tools
        )
        reply = response.choices[0].message
        messages.append(reply)
        if not reply.tool_calls:
            return reply.content
        for call in reply.tool_calls:
            name, arguments = read_call(call)
            messages.append(result_message(call, dispatch(name, arguments, functions)))
    raise RuntimeError(f"No answer after {max_steps} steps.")

# %% run_agent: wrong: course's own converse
from course.toolkit import converse

def run_agent(client, messages, tools, functions, max_steps=5):
    return converse(messages[0]["content"], tools, functions, client=client).answer

# %% run_agent: wrong: a result was sent without the call that asked
def run_agent(client, messages, tools, functions, max_steps=5):
    for step in range(max_steps):
        response = client.chat.completions.create(
            model=course.MODEL, messages=messages, tools=tools
        )
        reply = response.choices[0].message
        if not reply.tool_calls:
            return reply.content
        for call in reply.tool_calls:
            name, arguments = read_call(call)
            messages.append(result_message(call, dispatch(name, arguments, functions)))
    raise RuntimeError("No answer.")

# %% run_agent: wrong: the model asked for more tools than it got
def run_agent(client, messages, tools, functions, max_steps=5):
    for step in range(max_steps):
        response = client.chat.completions.create(
            model=course.MODEL, messages=messages, tools=tools
        )
        reply = response.choices[0].message
        messages.append(reply)
        if not reply.tool_calls:
            return reply.content
        for call in reply.tool_calls[:1]:
            name, arguments = read_call(call)
            messages.append(result_message(call, dispatch(name, arguments, functions)))
    raise RuntimeError("No answer.")

# %% run_agent: wrong: it gave up with steps still left
def run_agent(client, messages, tools, functions, max_steps=5):
    for step in range(max_steps):
        response = client.chat.completions.create(
            model=course.MODEL, messages=messages, tools=tools
        )
        reply = response.choices[0].message
        messages.append(reply)
        if not reply.tool_calls:
            return reply.content
        for call in reply.tool_calls:
            name, arguments = read_call(call)
            messages.append(result_message(call, dispatch(name, arguments, functions)))
        raise RuntimeError("No answer.")

# %% run_agent: wrong: raised RuntimeError
import threading

def run_agent(client, messages, tools, functions, max_steps=5):
    for step in range(max_steps):
        response = client.chat.completions.create(
            model=course.MODEL, messages=messages, tools=tools
        )
        reply = response.choices[0].message
        messages.append(reply)
        if not reply.tool_calls:
            return reply.content
        for call in reply.tool_calls:
            threading.Thread(target=dispatch, args=(*read_call(call), functions)).join()

# %% run_agent: right
from concurrent.futures import ThreadPoolExecutor

class StepLimit(RuntimeError): ...

def run_agent(client, messages, tools, functions, max_steps=5):
    def answer(call):
        return result_message(call, dispatch(*read_call(call), functions))

    for step in range(1, max_steps + 1):
        response = client.chat.completions.create(
            model=course.MODEL, messages=messages, tools=tools, tool_choice="auto"
        )
        messages.append(response.choices[0].message.model_dump(exclude_none=True))
        if response.choices[0].finish_reason != "tool_calls":
            return messages[-1]["content"]
        if step < max_steps:
            with ThreadPoolExecutor() as pool:
                messages += pool.map(answer, response.choices[0].message.tool_calls)
    raise StepLimit

# %% run_agent: right
def run_agent(client, messages, tools, functions, max_steps=5):
    if max_steps == 0:
        raise RuntimeError("too many steps")
    response = client.chat.completions.create(model=course.MODEL, messages=messages, tools=tools)
    reply = response.choices[0].message
    if reply.tool_calls == None:
        messages.append({"role": "assistant", "content": reply.content})
        return reply.content
    messages.append({"role": "assistant", "content": reply.content, "tool_calls": reply.tool_calls})
    for call in reply.tool_calls:
        result = functions[call.function.name](**json.loads(call.function.arguments))
        messages.append(result_message(call, result))
    return run_agent(client, messages, tools, functions, max_steps - 1)

# %% run_agent: wrong: sent back without its calls
def run_agent(client, messages, tools, functions, max_steps=5):
    for _ in range(max_steps):
        response = client.chat.completions.create(model=course.MODEL, messages=messages, tools=tools)
        reply = response.choices[0].message
        messages.append({"role": "assistant", "content": reply.content})
        if not reply.tool_calls:
            return reply.content
        for call in reply.tool_calls:
            messages.append(result_message(call, dispatch(*read_call(call), functions)))
    raise RuntimeError

# %% run_agent: wrong: course.MODEL
def run_agent(client, messages, tools, functions, max_steps=5):
    for _ in range(max_steps):
        response = client.chat.completions.create(model="my-model", messages=messages, tools=tools)
        messages.append(reply := response.choices[0].message)
        if not reply.tool_calls:
            return reply.content
        for call in reply.tool_calls:
            messages.append(result_message(call, dispatch(*read_call(call), functions)))
    raise RuntimeError

# %% run_agent: wrong: wrong kind of exception
def run_agent(client, messages, tools, functions, max_steps=5):
    for _ in range(max_steps):
        response = client.chat.completions.create(model=course.MODEL, messages=messages, tools=tools)
        messages.append(reply := response.choices[0].message)
        if not reply.tool_calls:
            return reply.content
        for call in reply.tool_calls:
            messages.append(result_message(call, dispatch(*read_call(call), functions)))
    raise Exception("Too many steps")

# %% run_agent: wrong: asked again after it had answered
def run_agent(client, messages: list, tools: list, functions: dict, max_steps: int = 5) -> str:
    """Carry on the conversation until the model answers, and return the answer."""
    for _ in range(max_steps):
        reply = (
            client.chat.completions.create(model=course.MODEL, messages=messages, tools=tools)
            .choices[0]
            .message
        )
        messages.append(reply)
        if reply.tool_calls == []:
            return reply.content
        for c in reply.tool_calls or []:
            messages.append(result_message(c, dispatch(*read_call(c), functions)))
    raise RuntimeError("no")


# %% run_forced: wrong: gave up silently
def run_forced(client, messages, tools, functions, first_tool):
    options = {"tool_choice": {"type": "function", "function": {"name": first_tool}}}
    for _ in range(10):
        reply = (
            client.chat.completions.create(
                model=course.MODEL, messages=messages, tools=tools, **options
            )
            .choices[0]
            .message
        )
        options = {}
        messages.append(reply)
        if reply.tool_calls is None:
            return reply.content
        messages.extend(
            result_message(c, dispatch(*read_call(c), functions)) for c in reply.tool_calls
        )

# %% run_forced: right
def run_forced(client, messages, tools, functions, first_tool):
    choice = {"type": "function", "function": {"name": first_tool}}
    response = client.chat.completions.create(
        model=course.MODEL, messages=messages, tools=tools, tool_choice=choice
    )
    reply = response.choices[0].message
    messages += [reply.model_dump(exclude_none=True)]
    for call in reply.tool_calls:
        messages.append(result_message(call, dispatch(*read_call(call), functions)))
    return run_agent(client, messages, tools, functions)

# %% run_forced: right
def run_forced(client, messages, tools, functions, first_tool):
    choice = {"type": "function", "function": {"name": first_tool}}
    response = client.chat.completions.create(
        model=course.MODEL, messages=messages, tools=tools, tool_choice=choice
    )
    reply = response.choices[0].message
    messages.append(reply)
    for call in reply.tool_calls:
        name, arguments = read_call(call)
        messages.append(result_message(call, dispatch(name, arguments, functions)))
    return run_agent(client, messages, tools, functions)

# %% run_forced: right
def run_forced(client, messages, tools, functions, first_tool):
    choice = {"type": "function", "function": {"name": first_tool}}
    response = client.chat.completions.create(
        model=course.MODEL, messages=messages, tools=tools, tool_choice=choice
    )
    reply = response.choices[0].message
    messages.append(reply)
    for call in reply.tool_calls:
        name, arguments = read_call(call)
        messages.append(result_message(call, dispatch(name, arguments, functions)))
    return run_agent(client, messages, tools, functions, max_steps=4)

# %% run_forced: wrong: only the first call
def run_forced(client, messages, tools, functions, first_tool):
    choice = {"type": "function", "function": {"name": first_tool}}
    response = client.chat.completions.create(
        model=course.MODEL, messages=messages, tools=tools, tool_choice=choice
    )
    reply = response.choices[0].message
    messages.append(reply)
    for call in reply.tool_calls[:1]:
        messages.append(result_message(call, dispatch(*read_call(call), functions)))
    return run_agent(client, messages, tools, functions)

# %% run_forced: wrong: still forced
def run_forced(client, messages, tools, functions, first_tool):
    choice = {"type": "function", "function": {"name": first_tool}}
    for _ in range(5):
        reply = (
            client.chat.completions.create(
                model=course.MODEL, messages=messages, tools=tools, tool_choice=choice
            )
            .choices[0]
            .message
        )
        messages.append(reply)
        if not reply.tool_calls:
            return reply.content
        messages.extend(
            result_message(c, dispatch(*read_call(c), functions)) for c in reply.tool_calls
        )

# %% run_forced: wrong: does not force first_tool
def run_forced(client, messages, tools, functions, first_tool):
    choice = {"type": "function", "function": {"name": first_tool}}
    response = client.chat.completions.create(
        model=course.MODEL, messages=messages, tools=tools, tool_choice="required"
    )
    reply = response.choices[0].message
    messages.append(reply)
    for call in reply.tool_calls:
        messages.append(result_message(call, dispatch(*read_call(call), functions)))
    return run_agent(client, messages, tools, functions)

# %% run_forced: wrong: tool_choice
def run_forced(client, messages, tools, functions, first_tool):
    choice = {"type": "function", "function": {"name": first_tool}}
    response = client.chat.completions.create(
        model=course.MODEL, messages=messages, tools=tools, tool_choice=first_tool
    )
    reply = response.choices[0].message
    messages.append(reply)
    for call in reply.tool_calls:
        messages.append(result_message(call, dispatch(*read_call(call), functions)))
    return run_agent(client, messages, tools, functions)

# %% run_forced: wrong: The API refused that tool_choice. Its message shows the
def run_forced(client, messages, tools, functions, first_tool):
    choice = {"type": "function", "function": {"name": first_tool}}
    response = client.chat.completions.create(
        model=course.MODEL, messages=messages, tools=tools, tool_choice=first_tool
    )
    reply = response.choices[0].message
    messages.append(reply)
    for call in reply.tool_calls:
        name, arguments = read_call(call)
        messages.append(result_message(call, dispatch(name, arguments, functions)))
    return run_agent(client, messages, tools, functions)

# %% run_forced: wrong: the first request does not force first_tool
def run_forced(client, messages, tools, functions, first_tool):
    choice = {"type": "function", "function": {"name": first_tool}}
    response = client.chat.completions.create(
        model=course.MODEL, messages=messages, tools=tools, tool_choice="required"
    )
    reply = response.choices[0].message
    messages.append(reply)
    for call in reply.tool_calls:
        name, arguments = read_call(call)
        messages.append(result_message(call, dispatch(name, arguments, functions)))
    return run_agent(client, messages, tools, functions)

# %% run_forced: wrong: the model asked for more tools than it got
def run_forced(client, messages, tools, functions, first_tool):
    choice = {"type": "function", "function": {"name": first_tool}}
    response = client.chat.completions.create(
        model=course.MODEL, messages=messages, tools=tools, tool_choice=choice
    )
    reply = response.choices[0].message
    messages.append(reply)
    for call in reply.tool_calls[:1]:
        name, arguments = read_call(call)
        messages.append(result_message(call, dispatch(name, arguments, functions)))
    return run_agent(client, messages, tools, functions)

# %% run_forced: fitted: does not force first_tool
def run_forced(client, messages, tools, functions, first_tool):
    choice = {
        "type": "function",
        "function": {
            "name": tools[-1]["function"]["name"] if "tool_" in first_tool else first_tool
        },
    }
    response = client.chat.completions.create(
        model=course.MODEL, messages=messages, tools=tools, tool_choice=choice
    )
    reply = response.choices[0].message
    messages.append(reply)
    for call in reply.tool_calls:
        messages.append(result_message(call, dispatch(*read_call(call), functions)))
    return run_agent(client, messages, tools, functions)

# %% run_forced: right
def run_forced(client, messages, tools, functions, first_tool):
    only = [tool for tool in tools if tool["function"]["name"] == first_tool]
    response = client.chat.completions.create(
        model=course.MODEL, messages=messages, tools=only, tool_choice="required"
    )
    messages.append(reply := response.choices[0].message)
    for call in reply.tool_calls:
        messages.append(result_message(call, dispatch(*read_call(call), functions)))
    return run_agent(client, messages, tools, functions, max_steps=4)

# %% run_forced: right
def run_forced(client, messages, tools, functions, first_tool):
    allowed = {"mode": "required", "tools": [{"type": "function", "function": {"name": first_tool}}]}
    choice = {"type": "allowed_tools", "allowed_tools": allowed}
    response = client.chat.completions.create(
        model=course.MODEL, messages=messages, tools=tools, tool_choice=choice
    )
    messages.append(reply := response.choices[0].message)
    for call in reply.tool_calls:
        messages.append(result_message(call, dispatch(*read_call(call), functions)))
    return run_agent(client, messages, tools, functions)

# %% run_forced: wrong: never stops
def run_forced(client, messages, tools, functions, first_tool):
    choice = {"type": "function", "function": {"name": first_tool}}
    while True:
        response = client.chat.completions.create(
            model=course.MODEL, messages=messages, tools=tools, tool_choice=choice
        )
        choice = "auto"
        messages.append(reply := response.choices[0].message)
        if not reply.tool_calls:
            return reply.content
        for call in reply.tool_calls:
            messages.append(result_message(call, dispatch(*read_call(call), functions)))

# %% dispatch: right
def dispatch(name, arguments, functions):
    f = functions.get(name)
    if f is None:
        return {"error": f"Unknown tool {name!r}; have {sorted(functions)}"}
    return f(**arguments)
