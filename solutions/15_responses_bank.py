"""Model-written answers that test the checks of lesson 15. See docs/adding-an-exercise.md."""

# %% call_outputs: right
def call_outputs(output, functions):
    return [
        dict(type="function_call_output", call_id=item.call_id, output=json.dumps(functions[item.name](**json.loads(item.arguments))))
        for item in output
        if item.type == "function_call"
    ]

# %% call_outputs: right
from concurrent.futures import ThreadPoolExecutor

def call_outputs(output, functions):
    def answer(call):
        result = functions[call["name"]](**json.loads(call["arguments"]))
        return {"type": "function_call_output", "call_id": call["call_id"], "output": json.dumps(result, indent=2), "status": "completed"}

    with ThreadPoolExecutor() as pool:
        return list(pool.map(answer, [item.model_dump() for item in output if hasattr(item, "call_id")]))

# %% call_outputs: wrong: the item's own id
def call_outputs(output, functions):
    return [
        dict(type="function_call_output", call_id=item.id, output=json.dumps(functions[item.name](**json.loads(item.arguments))))
        for item in output
        if item.type == "function_call"
    ]

# %% call_outputs: wrong: Not every item is a call
def call_outputs(output, functions):
    return [
        dict(type="function_call_output", call_id=item.call_id, output=json.dumps(functions[item.name](**json.loads(item.arguments))))
        for item in output
    ]

# %% call_outputs: wrong: on the item itself
def call_outputs(output, functions):
    return [
        dict(type="function_call_output", call_id=item.call_id, output=json.dumps(functions[item.function.name](**json.loads(item.arguments))))
        for item in output
        if item.type == "function_call"
    ]

# %% call_outputs: wrong: not JSON
def call_outputs(output, functions):
    return [
        dict(type="function_call_output", call_id=item.call_id, output=str(functions[item.name](**json.loads(item.arguments))))
        for item in output
        if item.type == "function_call"
    ]

# %% call_outputs: wrong: function_call_output items
def call_outputs(output, functions):
    return [
        dict(role="tool", tool_call_id=item.call_id, output=json.dumps(functions[item.name](**json.loads(item.arguments))))
        for item in output
        if item.type == "function_call"
    ]

# %% call_outputs: wrong: more tools than it got results for
def call_outputs(output, functions):
    return [
        dict(type="function_call_output", call_id=item.call_id, output=json.dumps(functions[item.name](**json.loads(item.arguments))))
        for item in output[-1:]
        if item.type == "function_call"
    ]

# %% run_responses: right
def run_responses(client, items, tools, functions, max_steps=5):
    for _ in range(max_steps):
        response = client.responses.create(model=course.MODEL, input=items, tools=tools, store=False)
        items.extend(item.model_dump(exclude_none=True) for item in response.output)
        if all(item.type != "function_call" for item in response.output):
            return response.output_text
        items.extend(call_outputs(response.output, functions))
    raise RuntimeError("Out of steps.")

# %% run_responses: right
class OutOfSteps(RuntimeError):
    pass

def run_responses(client, items, tools, functions, max_steps=5):
    if max_steps == 0:
        raise OutOfSteps
    response = client.responses.create(
        model=course.MODEL, input=items, tools=tools, store=False, instructions="Help.", include=["reasoning.encrypted_content"]
    )
    for item in response.output:
        items.append(item)
        items.extend(call_outputs([item], functions))
    if response.output[-1].type == "message":
        return response.output[-1].content[0].text
    return run_responses(client, items, tools, functions, max_steps - 1)

# %% run_responses: wrong: reasoning item was not sent back
def run_responses(client, items, tools, functions, max_steps=5):
    for _ in range(max_steps):
        response = client.responses.create(model=course.MODEL, input=items, tools=tools, store=False)
        items.extend(item for item in response.output if item.type != "reasoning")
        if all(item.type != "function_call" for item in response.output):
            return response.output_text
        items.extend(call_outputs(response.output, functions))
    raise RuntimeError("Out of steps.")

# %% run_responses: wrong: store=False
def run_responses(client, items, tools, functions, max_steps=5):
    for _ in range(max_steps):
        response = client.responses.create(model=course.MODEL, input=items, tools=tools)
        items.extend(response.output)
        if all(item.type != "function_call" for item in response.output):
            return response.output_text
        items.extend(call_outputs(response.output, functions))
    raise RuntimeError("Out of steps.")

# %% run_responses: wrong: without the call that asked
def run_responses(client, items, tools, functions, max_steps=5):
    for _ in range(max_steps):
        response = client.responses.create(model=course.MODEL, input=items, tools=tools, store=False)
        if all(item.type != "function_call" for item in response.output):
            return response.output_text
        items.extend(call_outputs(response.output, functions))
    raise RuntimeError("Out of steps.")

# %% run_responses: wrong: use extend
def run_responses(client, items, tools, functions, max_steps=5):
    for _ in range(max_steps):
        response = client.responses.create(model=course.MODEL, input=items, tools=tools, store=False)
        items.append(response.output)
        if all(item.type != "function_call" for item in response.output):
            return response.output_text
        items.extend(call_outputs(response.output, functions))
    raise RuntimeError("Out of steps.")

# %% run_responses: wrong: still asking for tools
def run_responses(client, items, tools, functions, max_steps=5):
    for _ in range(max_steps):
        response = client.responses.create(model=course.MODEL, input=items, tools=tools, store=False)
        items.extend(response.output)
        if response.output_text:
            return response.output_text
        items.extend(call_outputs(response.output, functions))
    raise RuntimeError("Out of steps.")

# %% run_responses: wrong: makes a new list
def run_responses(client, items, tools, functions, max_steps=5):
    items = list(items)
    for _ in range(max_steps):
        response = client.responses.create(model=course.MODEL, input=items, tools=tools, store=False)
        items.extend(response.output)
        if all(item.type != "function_call" for item in response.output):
            return response.output_text
        items.extend(call_outputs(response.output, functions))
    raise RuntimeError("Out of steps.")

# %% run_responses: wrong: gave up silently
def run_responses(client, items, tools, functions, max_steps=5):
    for _ in range(max_steps):
        response = client.responses.create(model=course.MODEL, input=items, tools=tools, store=False)
        items.extend(response.output)
        if all(item.type != "function_call" for item in response.output):
            return response.output_text
        items.extend(call_outputs(response.output, functions))
    return "Out of steps."

# %% run_responses: wrong: repeats item.call_id
def run_responses(client, items: list, tools: list, functions: dict, max_steps: int = 5) -> str:
    """Carry on the conversation until the model answers, and return the answer."""
    for _ in range(max_steps):
        response = client.responses.create(
            model=course.MODEL, input=items, tools=tools, store=False
        )
        results = [
            {"type": "function_call_output", "call_id": item.id, "output": "{}"}
            for item in response.output
            if item.type == "function_call"
        ]
        items += response.output + results
        if not results:
            return response.output_text
    raise RuntimeError(f"No answer after {max_steps} steps.")

# %% run_stored: right
def run_stored(client, text, previous_id, instructions, tools, functions, max_steps=5):
    new = [{"role": "user", "content": text}]
    for _ in range(max_steps):
        response = client.responses.create(
            model=course.MODEL, input=new, previous_response_id=previous_id, instructions=instructions, tools=tools
        )
        new = call_outputs(response.output, functions)
        if not new:
            return response.output_text, response.id
        previous_id = response.id
    raise RuntimeError("Out of steps.")

# %% run_stored: right
def run_stored(client, text, previous_id, instructions, tools, functions, max_steps=5):
    options = dict(model=course.MODEL, instructions=instructions, tools=tools, store=True)
    chain = {"previous_response_id": previous_id} if previous_id else {}
    response, made = client.responses.create(input=text, **chain, **options), 1
    while any(item.type == "function_call" for item in response.output):
        if made == max_steps:
            raise RuntimeError("No answer.")
        results = call_outputs(response.output, functions)
        response = client.responses.create(input=results, previous_response_id=response.id, **options)
        made += 1
    return [response.output_text, response.id]

# %% run_stored: wrong: without the instructions
def run_stored(client, text, previous_id, instructions, tools, functions, max_steps=5):
    new = [{"role": "user", "content": text}]
    for _ in range(max_steps):
        response = client.responses.create(
            model=course.MODEL, input=new, previous_response_id=previous_id, instructions=instructions, tools=tools
        )
        new = call_outputs(response.output, functions)
        if not new:
            return response.output_text, response.id
        previous_id, instructions = response.id, None
    raise RuntimeError("Out of steps.")

# %% run_stored: wrong: without the tools
def run_stored(client, text, previous_id, instructions, tools, functions, max_steps=5):
    new = [{"role": "user", "content": text}]
    for _ in range(max_steps):
        response = client.responses.create(
            model=course.MODEL, input=new, previous_response_id=previous_id, instructions=instructions, tools=tools
        )
        new = call_outputs(response.output, functions)
        if not new:
            return response.output_text, response.id
        previous_id, tools = response.id, []
    raise RuntimeError("Out of steps.")

# %% run_stored: wrong: sent again
def run_stored(client, text, previous_id, instructions, tools, functions, max_steps=5):
    new = [{"role": "user", "content": text}]
    for _ in range(max_steps):
        response = client.responses.create(
            model=course.MODEL, input=new, previous_response_id=previous_id, instructions=instructions, tools=tools
        )
        new = call_outputs(response.output, functions)
        if not new:
            return response.output_text, response.id
        previous_id, new = response.id, response.output + new
    raise RuntimeError("Out of steps.")

# %% run_stored: wrong: could not go on from the id
def run_stored(client, text, previous_id, instructions, tools, functions, max_steps=5):
    new = [{"role": "user", "content": text}]
    for _ in range(max_steps):
        response = client.responses.create(
            model=course.MODEL, input=new, previous_response_id=previous_id, instructions=instructions, tools=tools
        )
        new = call_outputs(response.output, functions)
        if not new:
            return response.output_text, previous_id
        previous_id = response.id
    raise RuntimeError("Out of steps.")

# %% run_stored: wrong: earlier turns did not reach
def run_stored(client, text, previous_id, instructions, tools, functions, max_steps=5):
    new = [{"role": "user", "content": text}]
    previous_id = None
    for _ in range(max_steps):
        response = client.responses.create(
            model=course.MODEL, input=new, previous_response_id=previous_id, instructions=instructions, tools=tools
        )
        new = call_outputs(response.output, functions)
        if not new:
            return response.output_text, response.id
        previous_id = response.id
    raise RuntimeError("Out of steps.")

# %% run_stored: wrong: Leave out store=False
def run_stored(client, text, previous_id, instructions, tools, functions, max_steps=5):
    new = [{"role": "user", "content": text}]
    for _ in range(max_steps):
        response = client.responses.create(
            model=course.MODEL, input=new, previous_response_id=previous_id, instructions=instructions, tools=tools, store=False
        )
        new = call_outputs(response.output, functions)
        if not new:
            return response.output_text, response.id
        previous_id = response.id
    raise RuntimeError("Out of steps.")

# %% run_stored: wrong: name that response in previous_response_id
def run_stored(client, text, previous_id, instructions, tools, functions, max_steps=5):
    new = [{"role": "user", "content": text}]
    for _ in range(max_steps):
        response = client.responses.create(
            model=course.MODEL, input=new, previous_response_id=previous_id, instructions=instructions, tools=tools
        )
        new = call_outputs(response.output, functions)
        if not new:
            return response.output_text, response.id
    raise RuntimeError("Out of steps.")

# %% run_stored: wrong: two things
def run_stored(client, text, previous_id, instructions, tools, functions, max_steps=5):
    new = [{"role": "user", "content": text}]
    for _ in range(max_steps):
        response = client.responses.create(
            model=course.MODEL, input=new, previous_response_id=previous_id, instructions=instructions, tools=tools
        )
        new = call_outputs(response.output, functions)
        if not new:
            return response.output_text
        previous_id = response.id
    raise RuntimeError("Out of steps.")

# %% run_stored: wrong: repeats item.call_id
def run_stored(
    client,
    text: str,
    previous_id: str | None,
    instructions: str,
    tools: list,
    functions: dict,
    max_steps: int = 5,
) -> tuple[str, str]:
    """Take one turn, and return the answer and the last response's id."""
    new = text
    for _ in range(max_steps):
        response = client.responses.create(
            model=course.MODEL,
            previous_response_id=previous_id,
            instructions=instructions,
            input=new,
            tools=tools,
        )
        new, previous_id = [
            {"type": "function_call_output", "call_id": item.id, "output": "{}"}
            for item in response.output
            if item.type == "function_call"
        ], response.id
        if not new:
            return response.output_text, response.id
    raise RuntimeError(f"No answer after {max_steps} steps.")

# %% run_streamed: right
def run_streamed(client, items, tools, functions, on_text, max_steps=5):
    for _ in range(max_steps):
        for event in client.responses.create(model=course.MODEL, input=items, tools=tools, store=False, stream=True):
            if event.type == "response.output_text.delta":
                on_text(event.delta)
        if event.type != "response.completed":
            raise RuntimeError(event.type)
        items += event.response.output
        results = call_outputs(event.response.output, functions)
        if not results:
            return event.response.output_text
        items += results
    raise RuntimeError("Out of steps.")

# %% run_streamed: right
def run_streamed(client, items, tools, functions, on_text, max_steps=5):
    for _ in range(max_steps):
        with client.responses.stream(model=course.MODEL, input=items, tools=tools, store=False) as stream:
            for event in stream:
                if event.type == "response.output_text.delta":
                    on_text(event.delta)
            response = stream.get_final_response()
        results = call_outputs(response.output, functions)
        items += [*response.output, *results]
        if not results:
            return response.output_text
    raise RuntimeError("Out of steps.")

# %% run_streamed: wrong: Other events have deltas too
def run_streamed(client, items, tools, functions, on_text, max_steps=5):
    for _ in range(max_steps):
        for event in client.responses.create(model=course.MODEL, input=items, tools=tools, store=False, stream=True):
            if event.type.endswith(".delta"):
                on_text(event.delta)
        if event.type != "response.completed":
            raise RuntimeError(event.type)
        items += event.response.output
        results = call_outputs(event.response.output, functions)
        if not results:
            return event.response.output_text
        items += results
    raise RuntimeError("Out of steps.")

# %% run_streamed: wrong: only after the reply had ended
def run_streamed(client, items, tools, functions, on_text, max_steps=5):
    for _ in range(max_steps):
        for event in list(client.responses.create(model=course.MODEL, input=items, tools=tools, store=False, stream=True)):
            if event.type == "response.output_text.delta":
                on_text(event.delta)
        if event.type != "response.completed":
            raise RuntimeError(event.type)
        items += event.response.output
        results = call_outputs(event.response.output, functions)
        if not results:
            return event.response.output_text
        items += results
    raise RuntimeError("Out of steps.")

# %% run_streamed: wrong: never completed
def run_streamed(client, items, tools, functions, on_text, max_steps=5):
    for _ in range(max_steps):
        for event in client.responses.create(model=course.MODEL, input=items, tools=tools, store=False, stream=True):
            if event.type == "response.output_text.delta":
                on_text(event.delta)
        items += event.response.output
        results = call_outputs(event.response.output, functions)
        if not results:
            return event.response.output_text
        items += results
    raise RuntimeError("Out of steps.")

# %% run_streamed: wrong: none of its calls run
def run_streamed(client, items, tools, functions, on_text, max_steps=5):
    for _ in range(max_steps):
        for event in client.responses.create(model=course.MODEL, input=items, tools=tools, store=False, stream=True):
            if event.type == "response.output_text.delta":
                on_text(event.delta)
        results = call_outputs(event.response.output, functions)
        if event.type != "response.completed":
            raise RuntimeError(event.type)
        items += event.response.output
        if not results:
            return event.response.output_text
        items += results
    raise RuntimeError("Out of steps.")

# %% run_streamed: wrong: not streamed
def run_streamed(client, items, tools, functions, on_text, max_steps=5):
    for _ in range(max_steps):
        response = client.responses.create(model=course.MODEL, input=items, tools=tools, store=False)
        items.extend(response.output)
        if all(item.type != "function_call" for item in response.output):
            on_text(response.output_text)
            return response.output_text
        items.extend(call_outputs(response.output, functions))
    raise RuntimeError("Out of steps.")

# %% run_typed: right
def run_typed(client, items, tools, functions, shape, max_steps=5):
    for _ in range(max_steps):
        response = client.responses.parse(model=course.MODEL, input=items, tools=tools, store=False, text_format=shape)
        items.extend(response.output)
        if all(item.type != "function_call" for item in response.output):
            return response.output_parsed
        items.extend(call_outputs(response.output, functions))
    raise RuntimeError("Out of steps.")

# %% run_typed: right
def run_typed(client, items, tools, functions, shape, max_steps=5):
    for _ in range(max_steps):
        response = client.responses.create(model=course.MODEL, input=items, tools=tools, store=False, text={"format": {"type": "json_schema", "name": "answer", "schema": shape.model_json_schema()}})
        items.extend(response.output)
        if all(item.type != "function_call" for item in response.output):
            return shape.model_validate_json(response.output_text)
        items.extend(call_outputs(response.output, functions))
    raise RuntimeError("Out of steps.")

# %% run_typed: wrong: an object of the class
def run_typed(client, items, tools, functions, shape, max_steps=5):
    for _ in range(max_steps):
        response = client.responses.parse(model=course.MODEL, input=items, tools=tools, store=False, text_format=shape)
        items.extend(response.output)
        if all(item.type != "function_call" for item in response.output):
            return response.output_text
        items.extend(call_outputs(response.output, functions))
    raise RuntimeError("Out of steps.")

# %% run_typed: wrong: belongs to responses.parse
def run_typed(client, items, tools, functions, shape, max_steps=5):
    for _ in range(max_steps):
        response = client.responses.create(model=course.MODEL, input=items, tools=tools, store=False, text_format=shape)
        items.extend(response.output)
        if all(item.type != "function_call" for item in response.output):
            return response.output_parsed
        items.extend(call_outputs(response.output, functions))
    raise RuntimeError("Out of steps.")

# %% run_typed: wrong: does not ask for the shape
def run_typed(client, items, tools, functions, shape, max_steps=5):
    for _ in range(max_steps):
        response = client.responses.parse(model=course.MODEL, input=items, tools=tools, store=False)
        items.extend(response.output)
        if all(item.type != "function_call" for item in response.output):
            return shape.model_validate_json(response.output_text)
        items.extend(call_outputs(response.output, functions))
    raise RuntimeError("Out of steps.")

# %% run_typed: wrong: still asking for tools
def run_typed(client, items, tools, functions, shape, max_steps=5):
    for _ in range(max_steps):
        response = client.responses.parse(model=course.MODEL, input=items, tools=tools, store=False, text_format=shape)
        items.extend(response.output)
        if True:
            return response.output_parsed
        items.extend(call_outputs(response.output, functions))
    raise RuntimeError("Out of steps.")
