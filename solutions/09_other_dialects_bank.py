"""Model-written answers that test the checks of lesson 9. See docs/adding-an-exercise.md."""

# %% to_anthropic: right
def to_anthropic(definition):
    return {
        "input_schema" if key == "parameters" else key: value
        for key, value in definition["function"].items()
    }

# %% to_anthropic: right
import copy

def to_anthropic(definition):
    tool = copy.deepcopy(definition)["function"]
    tool["input_schema"] = tool.pop("parameters")
    return tool

# %% to_anthropic: right
def to_anthropic(definition):
    f = definition["function"]
    return {"name": f["name"], "description": f["description"], "input_schema": f["parameters"]}

# %% to_anthropic: right
def to_anthropic(definition):
    f = dict(definition["function"])
    f["input_schema"] = f.pop("parameters")
    return f

# %% to_anthropic: wrong: not the shape
def to_anthropic(definition):
    function = definition["function"]
    return {
        "name": function["name"],
        "description": function["description"],
        "parameters": function["parameters"],
    }

# %% to_anthropic: wrong: changed what it was given
def to_anthropic(definition):
    function = definition["function"]
    return {
        "name": function["name"],
        "description": function["description"],
        "input_schema": function.pop("parameters"),
    }

# %% to_anthropic: wrong: would refuse
def to_anthropic(definition):
    function = definition["function"]
    return {
        "name": function["name"],
        "description": function["description"],
        "input_schema": function["parameters"]["properties"],
    }

# %% to_anthropic: wrong: it changed what it was given
def to_anthropic(definition):
    f = definition.copy()["function"]
    f["input_schema"] = f.pop("parameters")
    return f

# %% to_anthropic: wrong: A dict does not have that key. Is it
def to_anthropic(definition):
    f = definition
    return {"name": f["name"], "description": f["description"], "input_schema": f["parameters"]}

# %% to_anthropic: wrong: an API would refuse this definition
def to_anthropic(definition):
    f = definition["function"]
    return {
        "name": f["name"],
        "description": f["description"],
        "input_schema": f["parameters"]["properties"],
    }

# %% to_anthropic: fitted: not carried over
def to_anthropic(definition):
    function = definition["function"]
    return {
        "name": function["name"],
        "description": "Add two numbers." if function["name"] == "add" else "Get the date.",
        "input_schema": function["parameters"],
    }

# %% to_anthropic: right
import copy

def to_anthropic(definition):
    tool = copy.deepcopy(definition["function"])
    tool["input_schema"] = tool.pop("parameters")
    return {"type": "custom", **tool}

# %% run_anthropic_agent: wrong: the exception's own text
def outcome(block, functions):
    try:
        return {
            "content": [{"type": "text", "text": json.dumps(functions[block.name](**block.input))}],
            "is_error": False,
        }
    except Exception as error:
        return {"content": json.dumps({"error": repr(error)}), "is_error": True}

def run_anthropic_agent(client, messages, tools, functions, max_steps=5):
    for _ in range(max_steps):
        reply = client.messages.create(model=course.MODEL, max_tokens=1000, messages=messages, tools=tools)
        messages.append(
            {"role": reply.role, "content": [block.to_dict() for block in reply.content]}
        )
        uses = [block for block in reply.content if block.type == "tool_use"]
        if not uses:
            return reply.content[0].text
        messages.append(
            {
                "role": "user",
                "content": [
                    dict(type="tool_result", tool_use_id=b.id, **outcome(b, functions))
                    for b in uses
                ],
            }
        )
    raise RuntimeError("Too many steps")

# %% run_anthropic_agent: right
def run_anthropic_agent(client, messages, tools, functions, max_steps=5):
    for _ in range(max_steps):
        with client.messages.stream(
            model=course.MODEL, max_tokens=99, messages=messages, tools=tools
        ) as stream:
            reply = stream.get_final_message()
        messages.append({"role": "assistant", "content": reply.content})
        if reply.stop_reason == "end_turn":
            return reply.content[-1].text
        messages.append({"role": "user", "content": []})
        for block in filter(lambda block: hasattr(block, "input"), reply.content):
            try:
                text, failed = json.dumps(functions[block.name](**block.input)), False
            except Exception as error:
                text, failed = f"Failed: {type(error).__name__}", True
            messages[-1]["content"].append(
                {
                    "type": "tool_result",
                    "tool_use_id": block.id,
                    "content": text,
                    "is_error": failed,
                }
            )
    raise RuntimeError

# %% run_anthropic_agent: right
def run_anthropic_agent(client, messages, tools, functions, max_steps=5):
    for _ in range(max_steps):
        response = client.messages.create(
            model=course.MODEL, max_tokens=300, messages=messages, tools=tools
        )
        messages.append({"role": "assistant", "content": response.content})
        if response.stop_reason != "tool_use":
            return "".join(b.text for b in response.content if b.type == "text")
        results = []
        for block in response.content:
            if block.type == "tool_use":
                result = {"type": "tool_result", "tool_use_id": block.id}
                try:
                    result["content"] = json.dumps(functions[block.name](**block.input))
                except Exception as error:
                    result["content"] = type(error).__name__
                    result["is_error"] = True
                results.append(result)
        messages.append({"role": "user", "content": results})
    raise RuntimeError("No answer.")

# %% run_anthropic_agent: right
def run_anthropic_agent(client, messages, tools, functions, max_steps=5):
    for _ in range(max_steps):
        response = client.messages.create(
            model=course.MODEL, max_tokens=300, messages=messages, tools=tools
        )
        messages.append({"role": "assistant", "content": response.content})
        if response.stop_reason != "tool_use":
            return response.content[0].text
        results = []
        for block in response.content:
            if block.type == "tool_use":
                result = {"type": "tool_result", "tool_use_id": block.id}
                try:
                    result["content"] = json.dumps(functions[block.name](**block.input))
                except Exception as error:
                    result["content"] = json.dumps({"error": type(error).__name__})
                    result["is_error"] = True
                results.append(result)
        messages.append({"role": "user", "content": results})
    raise RuntimeError("No answer.")

# %% run_anthropic_agent: wrong: single user message
def run_anthropic_agent(client, messages, tools, functions, max_steps=5):
    for _ in range(max_steps):
        response = client.messages.create(
            model=course.MODEL, max_tokens=300, messages=messages, tools=tools
        )
        messages.append({"role": "assistant", "content": response.content})
        if response.stop_reason != "tool_use":
            return "".join(block.text for block in response.content if block.type == "text")
        results = []
        for block in response.content:
            if block.type == "tool_use":
                result = {"type": "tool_result", "tool_use_id": block.id}
                try:
                    result["content"] = json.dumps(functions[block.name](**block.input))
                except Exception as error:
                    result.update(content=f"Failed with {type(error).__name__}.", is_error=True)
                results.append(result)
        messages.extend({"role": "user", "content": [each]} for each in results)
    raise RuntimeError(f"No answer after {max_steps} steps.")

# %% run_anthropic_agent: wrong: role that this API does not know
def run_anthropic_agent(client, messages, tools, functions, max_steps=5):
    for _ in range(max_steps):
        response = client.messages.create(
            model=course.MODEL, max_tokens=300, messages=messages, tools=tools
        )
        messages.append({"role": "assistant", "content": response.content})
        if response.stop_reason != "tool_use":
            return "".join(block.text for block in response.content if block.type == "text")
        results = []
        for block in response.content:
            if block.type == "tool_use":
                result = {"type": "tool_result", "tool_use_id": block.id}
                try:
                    result["content"] = json.dumps(functions[block.name](**block.input))
                except Exception as error:
                    result.update(content=f"Failed with {type(error).__name__}.", is_error=True)
                results.append(result)
        messages.append({"role": "tool", "content": results})
    raise RuntimeError(f"No answer after {max_steps} steps.")

# %% run_anthropic_agent: wrong: is_error does not match
def run_anthropic_agent(client, messages, tools, functions, max_steps=5):
    for _ in range(max_steps):
        response = client.messages.create(
            model=course.MODEL, max_tokens=300, messages=messages, tools=tools
        )
        messages.append({"role": "assistant", "content": response.content})
        if response.stop_reason != "tool_use":
            return "".join(block.text for block in response.content if block.type == "text")
        results = []
        for block in response.content:
            if block.type == "tool_use":
                result = {"type": "tool_result", "tool_use_id": block.id}
                try:
                    result["content"] = json.dumps(functions[block.name](**block.input))
                except Exception as error:
                    result.update(content=f"Failed with {type(error).__name__}.")
                results.append(result)
        messages.append({"role": "user", "content": results})
    raise RuntimeError(f"No answer after {max_steps} steps.")

# %% run_anthropic_agent: wrong: which call it answers
def run_anthropic_agent(client, messages, tools, functions, max_steps=5):
    for _ in range(max_steps):
        response = client.messages.create(
            model=course.MODEL, max_tokens=300, messages=messages, tools=tools
        )
        messages.append({"role": "assistant", "content": response.content})
        if response.stop_reason != "tool_use":
            return "".join(block.text for block in response.content if block.type == "text")
        results = []
        for block in response.content:
            if block.type == "tool_use":
                result = {"type": "tool_result", "tool_call_id": block.id}
                try:
                    result["content"] = json.dumps(functions[block.name](**block.input))
                except Exception as error:
                    result.update(content=f"Failed with {type(error).__name__}.", is_error=True)
                results.append(result)
        messages.append({"role": "user", "content": results})
    raise RuntimeError(f"No answer after {max_steps} steps.")

# %% run_anthropic_agent: wrong: ended the loop
def run_anthropic_agent(client, messages, tools, functions, max_steps=5):
    for _ in range(max_steps):
        response = client.messages.create(
            model=course.MODEL, max_tokens=300, messages=messages, tools=tools
        )
        messages.append({"role": "assistant", "content": response.content})
        if response.stop_reason != "tool_use":
            return "".join(block.text for block in response.content if block.type == "text")
        results = []
        for block in response.content:
            if block.type == "tool_use":
                result = {"type": "tool_result", "tool_use_id": block.id}
                try:
                    result["content"] = json.dumps(functions[block.name](**block.input))
                except ValueError as error:
                    result.update(content=f"Failed with {type(error).__name__}.", is_error=True)
                results.append(result)
        messages.append({"role": "user", "content": results})
    raise RuntimeError(f"No answer after {max_steps} steps.")

# %% run_anthropic_agent: wrong: a message holds more than a role and content
def run_anthropic_agent(client, messages, tools, functions, max_steps=5):
    for _ in range(max_steps):
        response = client.messages.create(
            model=course.MODEL, max_tokens=300, messages=messages, tools=tools
        )
        messages.append(response)
        if response.stop_reason != "tool_use":
            return "".join(b.text for b in response.content if b.type == "text")
        results = []
        for block in response.content:
            if block.type == "tool_use":
                result = {"type": "tool_result", "tool_use_id": block.id}
                try:
                    result["content"] = json.dumps(functions[block.name](**block.input))
                except Exception as error:
                    result["content"] = str(error)
                    result["is_error"] = True
                results.append(result)
        messages.append({"role": "user", "content": results})
    raise RuntimeError("No answer.")

# %% run_anthropic_agent: wrong: asked for never ran
def run_anthropic_agent(client, messages, tools, functions, max_steps=5):
    for _ in range(max_steps):
        response = client.messages.create(
            model=course.MODEL, max_tokens=300, messages=messages, tools=tools
        )
        messages.append({"role": "assistant", "content": response.content})
        if response.stop_reason != "tool_use":
            return "".join(b.text for b in response.content if b.type == "text")
        results = []
        for block in response.content:
            if block.type == "tool_use":
                result = {"type": "tool_result", "tool_use_id": block.id}
                try:
                    result["content"] = json.dumps(functions[block.name](**json.loads(block.input)))
                except Exception as error:
                    result["content"] = str(error)
                    result["is_error"] = True
                results.append(result)
        messages.append({"role": "user", "content": results})
    raise RuntimeError("No answer.")

# %% run_anthropic_agent: wrong: the results of one reply were sent as several
def run_anthropic_agent(client, messages, tools, functions, max_steps=5):
    for _ in range(max_steps):
        response = client.messages.create(
            model=course.MODEL, max_tokens=300, messages=messages, tools=tools
        )
        messages.append({"role": "assistant", "content": response.content})
        if response.stop_reason != "tool_use":
            return "".join(b.text for b in response.content if b.type == "text")
        results = []
        for block in response.content:
            if block.type == "tool_use":
                result = {"type": "tool_result", "tool_use_id": block.id}
                try:
                    result["content"] = json.dumps(functions[block.name](**block.input))
                except Exception as error:
                    result["content"] = str(error)
                    result["is_error"] = True
                messages.append({"role": "user", "content": [result]})
    raise RuntimeError("No answer.")

# %% run_anthropic_agent: right
class OutOfSteps(RuntimeError):
    pass

def run_anthropic_agent(client, messages, tools, functions, max_steps=5):
    def result_for(use):
        block = {"type": "tool_result", "tool_use_id": use.id}
        try:
            return block | {"content": json.dumps(functions[use.name](**use.input))}
        except Exception as error:
            return block | {"content": json.dumps({"error": type(error).__name__}), "is_error": True}

    for _ in range(max_steps):
        reply = client.messages.create(
            model=course.MODEL, max_tokens=1024, system="Be brief.", messages=messages, tools=tools
        )
        blocks = [block.model_dump(exclude_none=True) for block in reply.content]
        messages.append({"role": "assistant", "content": blocks})
        if reply.stop_reason != "tool_use":
            return "\n".join(block["text"] for block in blocks if "text" in block)
        uses = [block for block in reply.content if block.type == "tool_use"]
        messages.append({"role": "user", "content": list(map(result_for, uses))})
    raise OutOfSteps(max_steps)

# %% run_anthropic_agent: right
def run_anthropic_agent(
    client, messages: list, tools: list, functions: dict, max_steps: int = 5
) -> str:
    """The five-step loop, on Anthropic's client."""
    for step in range(max_steps):
        response = client.messages.create(
            model=course.MODEL, max_tokens=2000, messages=messages, tools=tools
        )
        messages.append({"role": "assistant", "content": response.content})
        if response.stop_reason != "tool_use":
            text = ""
            for block in response.content:
                if block.type == "text":
                    text = text + block.text + " "
            return text
        results = []
        for block in response.content:
            if block.type == "tool_use":
                try:
                    results.append(
                        {
                            "type": "tool_result",
                            "tool_use_id": block.id,
                            "content": json.dumps(functions[block.name](**block.input)),
                        }
                    )
                except Exception as error:
                    results.append(
                        {
                            "type": "tool_result",
                            "tool_use_id": block.id,
                            "content": type(error).__name__,
                            "is_error": True,
                        }
                    )
        messages.append({"role": "user", "content": results})
    raise RuntimeError("too many")


# %% make_strict: right
import copy

def make_strict(schema):
    result = copy.deepcopy(schema)
    waiting = [result]
    while waiting:
        part = waiting.pop()
        waiting += [
            *part.get("properties", {}).values(),
            *([part["items"]] if "items" in part else []),
        ]
        for name, child in part.get("properties", {}).items():
            if name not in part.get("required", []):
                child["type"] = [child["type"], "null"]
                child.get("enum", []).append(None)
        if "properties" in part:
            part["required"], part["additionalProperties"] = sorted(part["properties"]), False
    return result

# %% make_strict: right
def make_strict(schema):
    strict = dict(schema)
    if "items" in schema:
        strict["items"] = make_strict(schema["items"])
    if schema.get("type") == "object":
        properties = {}
        for name, part in schema.get("properties", {}).items():
            properties[name] = make_strict(part)
            if name not in schema.get("required", []):
                properties[name] = {"anyOf": [{"type": "null"}, properties[name]]}
        strict.update(properties=properties, required=list(properties), additionalProperties=False)
    return strict

# %% make_strict: right
import copy

def make_strict(schema):
    schema = copy.deepcopy(schema)
    if schema.get("type") == "object":
        required = schema.get("required", [])
        for name, part in schema["properties"].items():
            part = make_strict(part)
            if name not in required:
                part = {"anyOf": [part, {"type": "null"}]}
            schema["properties"][name] = part
        schema["required"] = list(schema["properties"])
        schema["additionalProperties"] = False
    if schema.get("type") == "array":
        schema["items"] = make_strict(schema["items"])
    return schema

# %% make_strict: right
def make_strict(schema):
    schema = json.loads(json.dumps(schema))
    if schema.get("type") == "object":
        required = schema.get("required", [])
        for name, part in schema["properties"].items():
            part = make_strict(part)
            if name not in required:
                part = {"anyOf": [{"type": "null"}, part]}
            schema["properties"][name] = part
        schema["required"] = sorted(schema["properties"])
        schema["additionalProperties"] = False
    if schema.get("type") == "array":
        schema["items"] = make_strict(schema["items"])
    return schema

# %% make_strict: wrong: at any depth
def make_strict(schema):
    strict = dict(schema)
    if "items" in schema:
        strict["items"] = make_strict(schema["items"])
    if schema.get("type") == "object":
        properties = {}
        for name, part in schema.get("properties", {}).items():
            properties[name] = part
            if name not in schema.get("required", []):
                properties[name] = {"anyOf": [properties[name], {"type": "null"}]}
        strict.update(properties=properties, required=list(properties), additionalProperties=False)
    return strict

# %% make_strict: wrong: changed what it was given
def make_strict(schema):
    strict = schema
    if "items" in schema:
        strict["items"] = make_strict(schema["items"])
    if schema.get("type") == "object":
        properties = {}
        for name, part in schema.get("properties", {}).items():
            properties[name] = make_strict(part)
            if name not in schema.get("required", []):
                properties[name] = {"anyOf": [properties[name], {"type": "null"}]}
        strict.update(properties=properties, required=list(properties), additionalProperties=False)
    return strict

# %% make_strict: wrong: must now also accept null
def make_strict(schema):
    strict = dict(schema)
    if "items" in schema:
        strict["items"] = make_strict(schema["items"])
    if schema.get("type") == "object":
        properties = {}
        for name, part in schema.get("properties", {}).items():
            properties[name] = make_strict(part)
            if False:
                properties[name] = {"anyOf": [properties[name], {"type": "null"}]}
        strict.update(properties=properties, required=list(properties), additionalProperties=False)
    return strict

# %% make_strict: wrong: and only that
def make_strict(schema):
    strict = dict(schema)
    if "items" in schema:
        strict["items"] = make_strict(schema["items"])
    if schema.get("type") == "object":
        properties = {}
        for name, part in schema.get("properties", {}).items():
            properties[name] = make_strict(part)
            if True:
                properties[name] = {"anyOf": [properties[name], {"type": "null"}]}
        strict.update(properties=properties, required=list(properties), additionalProperties=False)
    return strict

# %% make_strict: wrong: it changed what it was given
import copy

def make_strict(schema):
    schema = schema.copy()
    if schema.get("type") == "object":
        required = schema.get("required", [])
        for name, part in schema["properties"].items():
            part = make_strict(part)
            if name not in required:
                part = {"anyOf": [part, {"type": "null"}]}
            schema["properties"][name] = part
        schema["required"] = list(schema["properties"])
        schema["additionalProperties"] = False
    if schema.get("type") == "array":
        schema["items"] = make_strict(schema["items"])
    return schema

# %% make_strict: wrong: an API would refuse this as a strict schema
import copy

def make_strict(schema):
    schema = copy.deepcopy(schema)
    if schema.get("type") == "object":
        required = schema.get("required", [])
        for name, part in schema["properties"].items():
            part = make_strict(part)
            if name not in required:
                part = {"anyOf": [{"type": part["type"]}, {"type": "null"}]}
            schema["properties"][name] = part
        schema["required"] = list(schema["properties"])
        schema["additionalProperties"] = False
    if schema.get("type") == "array":
        schema["items"] = make_strict(schema["items"])
    return schema

# %% make_strict: wrong: A dict does not have that key. Is it
import copy

def make_strict(schema):
    schema = copy.deepcopy(schema)
    if schema.get("type") == "object":
        required = schema["required"]
        for name, part in schema["properties"].items():
            part = make_strict(part)
            if name not in required:
                part = {"anyOf": [part, {"type": "null"}]}
            schema["properties"][name] = part
        schema["required"] = list(schema["properties"])
        schema["additionalProperties"] = False
    if schema.get("type") == "array":
        schema["items"] = make_strict(schema["items"])
    return schema

# %% make_strict: wrong: an API would refuse this as a strict schema
def make_strict(schema):
    strict = dict(schema)
    if "items" in schema:
        strict["items"] = make_strict(schema["items"])
    if schema.get("type") == "object":
        properties = {}
        for name, part in schema.get("properties", {}).items():
            properties[name] = make_strict(part) if name in ("items", "address") else part
            if name not in schema.get("required", []):
                properties[name] = {"anyOf": [properties[name], {"type": "null"}]}
        strict.update(properties=properties, required=list(properties), additionalProperties=False)
    return strict

# %% make_strict: right
import copy

def make_strict(schema):
    schema = copy.deepcopy(schema)
    if schema.get("type") == "array":
        schema["items"] = make_strict(schema["items"])
    if schema.get("type") == "object":
        for name in schema["properties"]:
            part = schema["properties"][name] = make_strict(schema["properties"][name])
            if name not in schema.get("required", ()):
                part["type"] = [part["type"], "null"]
                if "enum" in part:
                    part["enum"].append(None)
        schema["required"] = sorted(schema["properties"])
        schema["additionalProperties"] = False
    return schema

# %% assemble_calls: right
def assemble_calls(chunks):
    pieces = [
        piece
        for chunk in chunks
        if chunk.choices
        for piece in chunk.choices[0].delta.tool_calls or ()
    ]
    return [
        {
            "id": head.id,
            "name": head.function.name,
            "arguments": json.loads(
                "".join(p.function.arguments or "" for p in pieces if p.index == head.index)
            ),
        }
        for head in pieces
        if head.id
    ]

# %% assemble_calls: right
def assemble_calls(chunks):
    calls = {}
    for chunk in chunks:
        for choice in chunk.choices:
            for fragment in choice.delta.tool_calls or []:
                if fragment.id:
                    calls[fragment.index] = {
                        "id": fragment.id,
                        "name": fragment.function.name,
                        "arguments": "",
                    }
                calls[fragment.index]["arguments"] += fragment.function.arguments or ""
    return [call | {"arguments": json.loads(call["arguments"])} for call in calls.values()]

# %% assemble_calls: right
def assemble_calls(chunks):
    calls = {}
    for chunk in chunks:
        for choice in chunk.choices:
            for fragment in choice.delta.tool_calls or []:
                if fragment.index not in calls:
                    calls[fragment.index] = {
                        "id": fragment.id,
                        "name": fragment.function.name,
                        "arguments": "",
                    }
                calls[fragment.index]["arguments"] += fragment.function.arguments or ""
    for call in calls.values():
        call["arguments"] = json.loads(call["arguments"])
    return [calls[i] for i in sorted(calls)]

# %% assemble_calls: right
def assemble_calls(chunks):
    calls = {}
    for chunk in chunks:
        for choice in chunk.choices:
            for fragment in choice.delta.tool_calls or []:
                if fragment.index not in calls:
                    calls[fragment.index] = {
                        "id": fragment.id,
                        "name": fragment.function.name,
                        "arguments": "",
                    }
                calls[fragment.index]["arguments"] += fragment.function.arguments or ""
    for call in calls.values():
        call["arguments"] = json.loads(call["arguments"])
    return list(calls.values())

# %% assemble_calls: wrong: still a string
def assemble_calls(chunks):
    calls = {}
    for chunk in chunks:
        for choice in chunk.choices:
            for fragment in choice.delta.tool_calls or []:
                if fragment.index not in calls:
                    calls[fragment.index] = {
                        "id": fragment.id,
                        "name": fragment.function.name,
                        "arguments": "",
                    }
                calls[fragment.index]["arguments"] += fragment.function.arguments or ""
    return [call | {"arguments": call["arguments"]} for call in calls.values()]

# %% assemble_calls: wrong: incomplete or mixed up
def assemble_calls(chunks):
    calls = {}
    for chunk in chunks:
        for choice in chunk.choices:
            for fragment in choice.delta.tool_calls or []:
                if fragment.index not in calls:
                    calls[fragment.index] = {
                        "id": fragment.id,
                        "name": fragment.function.name,
                        "arguments": "",
                    }
                calls[max(calls)]["arguments"] += fragment.function.arguments or ""
    return [call | {"arguments": json.loads(call["arguments"])} for call in calls.values()]

# %% assemble_calls: wrong: may have no choices
def assemble_calls(chunks):
    calls = {}
    for chunk in chunks:
        for choice in [chunk.choices[0]]:
            for fragment in choice.delta.tool_calls or []:
                if fragment.index not in calls:
                    calls[fragment.index] = {
                        "id": fragment.id,
                        "name": fragment.function.name,
                        "arguments": "",
                    }
                calls[fragment.index]["arguments"] += fragment.function.arguments or ""
    return [call | {"arguments": json.loads(call["arguments"])} for call in calls.values()]

# %% assemble_calls: wrong: A chunk may have no choices, a delta no
def assemble_calls(chunks):
    calls = {}
    for chunk in chunks:
        for choice in chunk.choices:
            for fragment in choice.delta.tool_calls or []:
                if fragment.index not in calls:
                    calls[fragment.index] = {
                        "id": fragment.id,
                        "name": fragment.function.name,
                        "arguments": "",
                    }
                calls[fragment.index]["arguments"] += fragment.function.arguments
    for call in calls.values():
        call["arguments"] = json.loads(call["arguments"])
    return [calls[i] for i in sorted(calls)]

# %% assemble_calls: wrong: the arguments are still a string
def assemble_calls(chunks):
    calls = {}
    for chunk in chunks:
        for choice in chunk.choices:
            for fragment in choice.delta.tool_calls or []:
                if fragment.index not in calls:
                    calls[fragment.index] = {
                        "id": fragment.id,
                        "name": fragment.function.name,
                        "arguments": "",
                    }
                calls[fragment.index]["arguments"] += fragment.function.arguments or ""
    for call in calls.values():
        call["arguments"] = call["arguments"]
    return [calls[i] for i in sorted(calls)]

# %% assemble_calls: wrong: it parsed arguments that were incomplete or mixed up
def assemble_calls(chunks):
    calls = {}
    for chunk in chunks:
        for choice in chunk.choices:
            for fragment in choice.delta.tool_calls or []:
                if fragment.index not in calls:
                    calls[fragment.index] = {
                        "id": fragment.id,
                        "name": fragment.function.name,
                        "arguments": "",
                    }
                calls[max(calls)]["arguments"] += fragment.function.arguments or ""
    for call in calls.values():
        call["arguments"] = json.loads(call["arguments"])
    return [calls[i] for i in sorted(calls)]

# %% assemble_calls: right
from collections import defaultdict

def assemble_calls(chunks):
    parts = defaultdict(list)
    for chunk in chunks:
        for fragment in (chunk.choices and chunk.choices[0].delta.tool_calls) or ():
            parts[fragment.index].append(fragment)
    return [
        {
            "index": index,
            "id": each[0].id,
            "name": each[0].function.name,
            "arguments": json.loads("".join(f.function.arguments or "" for f in each) or "{}"),
        }
        for index, each in sorted(parts.items())
    ]

# %% assemble_calls: wrong: first one included
def assemble_calls(chunks) -> list[dict]:
    """Put streamed calls back together, from all of their fragments."""
    calls = {}  # from each index to its call so far
    for chunk in chunks:
        for choice in chunk.choices:
            for fragment in choice.delta.tool_calls or []:
                if fragment.index not in calls:
                    calls[fragment.index] = {
                        "id": fragment.id,
                        "name": fragment.function.name,
                        "arguments": "",
                    }
                else:
                    calls[fragment.index]["arguments"] += fragment.function.arguments or ""
    return [c | {"arguments": json.loads(c["arguments"])} for c in calls.values()]


# %% assemble_calls: right
# From release 0.1.0, whose text gave a first fragment no JSON.
def assemble_calls(chunks) -> list[dict]:
    """Put streamed calls back together."""
    calls = {}  # from each index to its call so far
    for chunk in chunks:
        for choice in chunk.choices:
            for fragment in choice.delta.tool_calls or []:
                if fragment.index not in calls:
                    calls[fragment.index] = {
                        "id": fragment.id,
                        "name": fragment.function.name,
                        "arguments": "",
                    }
                else:
                    calls[fragment.index]["arguments"] += fragment.function.arguments or ""
    return [c | {"arguments": json.loads(c["arguments"])} for c in calls.values()]


# %% make_strict: right
def make_strict(schema):
    import copy

    s = copy.deepcopy(schema)
    if "items" in s:
        s["items"] = make_strict(s["items"])
    if s.get("type") == "object":
        req = s.get("required", [])
        P = s.setdefault("properties", {})
        for n in P:
            P[n] = make_strict(P[n])
            if n not in req:
                P[n]["type"] = [P[n]["type"], "null"]
                if "enum" in P[n]:
                    P[n]["enum"].append(None)
        s["required"] = sorted(P)
        s["additionalProperties"] = False
    return s


# %% make_strict: wrong: the whole of a property's schema
def make_strict(schema: dict) -> dict:
    """A copy of the schema that follows the two rules."""
    strict = dict(schema)
    if "items" in schema:
        strict["items"] = make_strict(schema["items"])
    if schema.get("type") == "object":
        properties = {}
        for name, part in schema.get("properties", {}).items():
            properties[name] = make_strict(part)
        strict["properties"] = properties
        for n in properties:
            if n not in schema.get("required", []):
                properties[n] = {"anyOf": [{"type": properties[n]["type"]}, {"type": "null"}]}
        strict["required"] = list(properties)
        strict["additionalProperties"] = False
    return strict
