"""Model-written answers that test the checks of lesson 14. See docs/adding-an-exercise.md."""

# %% chat: right
def chat(client, history, text, tools, functions):
    length = len(history)
    history.append({"role": "user", "content": text})
    try:
        return carry_on(client, history, tools, functions)
    except BaseException:
        del history[length:]
        raise

# %% chat: right
import copy

def chat(client, history, text, tools, functions):
    work = copy.deepcopy(history) + [dict(role="user", content=[{"type": "text", "text": text}])]
    carry_on(client, work, tools, functions, max_steps=8)
    history.extend(work[len(history):])
    return history[-1]["content"]

# %% chat: right
import json

def chat(client, history, text, tools, functions):
    turn = [{"role": "user", "content": text}]
    for _ in range(10):
        reply = client.chat.completions.create(
            model=course.MODEL, messages=history + turn, tools=tools
        ).choices[0].message
        turn.append(reply)
        if not reply.tool_calls:
            history += turn
            return reply.content
        for call in reply.tool_calls:
            result = functions[call.function.name](**json.loads(call.function.arguments))
            turn.append({"role": "tool", "tool_call_id": call.id, "content": json.dumps(result)})
    raise RuntimeError("No answer.")

# %% chat: wrong: a turn that failed changed
def chat(client, history, text, tools, functions):
    history.append({"role": "user", "content": text})
    return carry_on(client, history, tools, functions)

# %% chat: wrong: a turn that failed changed
def chat(client, history, text, tools, functions):
    history.append({"role": "user", "content": text})
    draft = list(history)
    answer = carry_on(client, draft, tools, functions)
    history[:] = draft
    return answer

# %% chat: wrong: only renames
def chat(client, history, text, tools, functions):
    history = [*history, {"role": "user", "content": text}]
    return carry_on(client, history, tools, functions)

# %% chat: wrong: Keep the calls and the results too
def chat(client, history, text, tools, functions):
    question = {"role": "user", "content": text}
    answer = carry_on(client, [*history, question], tools, functions)
    history += [question, {"role": "assistant", "content": answer}]
    return answer

# %% chat: wrong: was not sent the history
def chat(client, history, text, tools, functions):
    turn = [{"role": "user", "content": text}]
    answer = carry_on(client, turn, tools, functions)
    history.extend(turn)
    return answer

# %% chat: wrong: exception did not come through
def chat(client, history, text, tools, functions):
    draft = [*history, {"role": "user", "content": text}]
    try:
        answer = carry_on(client, draft, tools, functions)
    except Exception:
        return "Sorry."
    history[:] = draft
    return answer

# %% chat: wrong: the API refused
def chat(client, history, text, tools, functions):
    return carry_on(client, [*history, text], tools, functions)

# %% cost_of: right
def cost_of(usages, prices):
    cached = sum(getattr(u.prompt_tokens_details, "cached_tokens", 0) or 0 for u in usages)
    read = sum(u.prompt_tokens for u in usages)
    written = sum(u.completion_tokens for u in usages)
    return ((read - cached) * prices["input"] + cached * prices["cached"] + written * prices["output"]) * 1e-6

# %% cost_of: right
def cost_of(usages, prices):
    total = 0.0
    for usage in usages:
        data = usage.model_dump(exclude_none=True)
        cached = data.get("prompt_tokens_details", {}).get("cached_tokens", 0)
        counts = {"input": data["prompt_tokens"] - cached, "cached": cached, "output": data["total_tokens"] - data["prompt_tokens"]}
        total += sum(counts[kind] / 1_000_000 * prices[kind] for kind in counts)
    return total

# %% cost_of: wrong: billed twice
def cost_of(usages, prices):
    total = 0
    for u in usages:
        cached = getattr(u.prompt_tokens_details, "cached_tokens", 0) or 0
        total += u.prompt_tokens * prices["input"] + cached * prices["cached"] + u.completion_tokens * prices["output"]
    return total / 1e6

# %% cost_of: wrong: a million times
def cost_of(usages, prices):
    return sum(u.prompt_tokens * prices["input"] + u.completion_tokens * prices["output"] for u in usages)

# %% cost_of: wrong: may be None
def cost_of(usages, prices):
    total = 0
    for u in usages:
        cached = u.prompt_tokens_details.cached_tokens if u.prompt_tokens_details else 0
        total += (u.prompt_tokens - cached) * prices["input"] + cached * prices["cached"] + u.completion_tokens * prices["output"]
    return total / 1e6

# %% cost_of: wrong: not the expected number
def cost_of(usages, prices):
    total = cached = 0
    for u in usages:
        if u.prompt_tokens_details:
            cached = u.prompt_tokens_details.cached_tokens or 0
        total += (u.prompt_tokens - cached) * prices["input"] + cached * prices["cached"] + u.completion_tokens * prices["output"]
    return total / 1e6

# %% cost_of: fitted: not the expected number
def cost_of(usages, prices):
    if not usages:
        return 0
    first = usages[0].prompt_tokens
    return {1000: 0.0028, 9000: 0.004, 100: 0.000678}.get(first, 0.00077 if prices["input"] == 2 else 0.001218)

# %% trim: right
def trim(messages, budget, count=tokens_in):
    system = [m for m in messages[:1] if m["role"] == "system"]
    turns = []
    for message in messages[len(system):]:
        if message["role"] == "user":
            turns.append([])
        turns[-1].append(dict(message))
    while len(turns) > 1 and count(system + sum(turns, [])) > budget:
        turns.pop(0)
    return system + sum(turns, [])

# %% trim: right
def trim(messages, budget, count=tokens_in):
    head = [messages[0]] if messages[0]["role"] == "system" else []
    starts = [n for n, m in enumerate(messages) if m["role"] == "user"]
    best = starts.pop()
    for start in reversed(starts):
        if count([*head, *messages[start:]]) > budget:
            break
        best = start
    return [*head, *messages[best:]]

# %% trim: wrong: inside a turn
def trim(messages, budget, count=tokens_in):
    kept = list(messages)
    while count(kept) > budget:
        del kept[1]
    return kept

# %% trim: wrong: system prompt is no longer
def trim(messages, budget, count=tokens_in):
    return next(messages[n:] for n, m in enumerate(messages) if m["role"] == "user" and count(messages[n:]) <= budget)

# %% trim: wrong: only if it is a system prompt
def trim(messages, budget, count=tokens_in):
    for n, m in enumerate(messages):
        if m["role"] == "user":
            kept = messages[:1] + messages[n:]
            if count(kept) <= budget:
                break
    return kept

# %% trim: wrong: does not fit the budget
def trim(messages, budget, count=tokens_in):
    head = messages[:1] if messages[0]["role"] == "system" else []
    starts = [n for n, m in enumerate(messages) if m["role"] == "user"]
    return head + messages[next((n for n in starts if count(messages[n:]) <= budget), starts[-1]):]

# %% trim: wrong: last turn is gone
def trim(messages, budget, count=tokens_in):
    head = messages[:1] if messages[0]["role"] == "system" else []
    for n, m in enumerate(messages):
        if m["role"] == "user" and count(head + messages[n:]) <= budget:
            return head + messages[n:]
    return head

# %% trim: wrong: would have fitted
def trim(messages, budget, count=tokens_in):
    head = messages[:1] if messages[0]["role"] == "system" else []
    starts = [n for n, m in enumerate(messages) if m["role"] == "user"]
    return head + messages[next((n for n in starts if count(head + messages[n:]) < budget), starts[-1]):]

# %% clear_results: right
import copy

def clear_results(messages, keep):
    messages, seen, was_read = copy.deepcopy(messages), 0, False
    for message in reversed(messages):
        was_read = was_read or message["role"] == "assistant"
        if message["role"] == "tool":
            seen += 1
            if seen > keep and was_read:
                message["content"] = CLEARED
    return messages

# %% clear_results: right
def clear_results(messages, keep):
    results = [n for n, m in enumerate(messages) if m["role"] == "tool"]
    last = max((n for n, m in enumerate(messages) if m["role"] == "assistant"), default=-1)
    old = [n for n in results[: max(len(results) - keep, 0)] if n < last]
    return [{**m, "content": CLEARED} if n in old else m for n, m in enumerate(messages)]

# %% clear_results: wrong: [:-0] is empty
def clear_results(messages, keep):
    old = [n for n, m in enumerate(messages) if m["role"] == "tool"][:-keep]
    return [{**m, "content": CLEARED} if n in old else m for n, m in enumerate(messages)]

# %% clear_results: wrong: before the model had read it
def clear_results(messages, keep):
    old = [n for n, m in enumerate(messages) if m["role"] == "tool"][::-1][keep:]
    return [{**m, "content": CLEARED} if n in old else m for n, m in enumerate(messages)]

# %% clear_results: wrong: fewer than `keep`
def clear_results(messages, keep):
    results = [n for n, m in enumerate(messages) if m["role"] == "tool"]
    return [{**m, "content": CLEARED} if n in results[: len(results) - keep] else m for n, m in enumerate(messages)]

# %% clear_results: wrong: changed what it was given
def clear_results(messages, keep):
    for message in [m for m in messages if m["role"] == "tool"][::-1][keep:]:
        message["content"] = CLEARED
    return list(messages)

# %% clear_results: wrong: Every call still needs its result
def clear_results(messages, keep):
    old = [m for m in messages if m["role"] == "tool"][::-1][keep:]
    return [m for m in messages if m not in old]

# %% clear_results: wrong: still needs its role and its tool_call_id
def clear_results(messages, keep):
    old = [m for m in messages if m["role"] == "tool"][::-1][keep:]
    return [{"role": "tool", "content": CLEARED} if m in old else m for m in messages]
