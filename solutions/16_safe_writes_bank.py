"""Model-written answers that test the checks of lesson 16. See docs/adding-an-exercise.md."""

# %% with_retries: right
def with_retries(action, sleep=time.sleep, attempts=4):
    for attempt in range(attempts):
        try:
            return action()
        except (TimeoutError, PaymentError) as error:
            if isinstance(error, PaymentError) and not (error.status == 429 or error.status >= 500):
                raise
            if attempt == attempts - 1:
                raise
            sleep(getattr(error, "retry_after", None) or 2**attempt)

# %% with_retries: right
import random

def with_retries(action, sleep=time.sleep, attempts=4):
    delay = 1.0
    while True:
        attempts -= 1
        try:
            return action()
        except Exception as error:
            status = getattr(error, "status", 0)
            if not attempts or not (isinstance(error, TimeoutError) or status == 429 or status >= 500):
                raise error
            sleep(max(delay, getattr(error, "retry_after", 0) or 0) * random.uniform(1, 1.5))
            delay *= 2

# %% with_retries: wrong: not transient
def with_retries(action, sleep=time.sleep, attempts=4):
    for attempt in range(attempts):
        try:
            return action()
        except (TimeoutError, PaymentError) as error:
            if False:
                raise
            if attempt == attempts - 1:
                raise
            sleep(getattr(error, "retry_after", None) or 2**attempt)

# %% with_retries: wrong: gave up on a transient
def with_retries(action, sleep=time.sleep, attempts=4):
    for attempt in range(attempts):
        try:
            return action()
        except (TimeoutError, PaymentError) as error:
            if isinstance(error, PaymentError) and not (error.status >= 500):
                raise
            if attempt == attempts - 1:
                raise
            sleep(getattr(error, "retry_after", None) or 2**attempt)

# %% with_retries: wrong: gave up on a transient
def with_retries(action, sleep=time.sleep, attempts=4):
    for attempt in range(attempts):
        try:
            return action()
        except PaymentError as error:
            if isinstance(error, PaymentError) and not (error.status == 429 or error.status >= 500):
                raise
            if attempt == attempts - 1:
                raise
            sleep(getattr(error, "retry_after", None) or 2**attempt)

# %% with_retries: wrong: not transient
def with_retries(action, sleep=time.sleep, attempts=4):
    for attempt in range(attempts):
        try:
            return action()
        except Exception as error:
            if isinstance(error, PaymentError) and not (error.status == 429 or error.status >= 500):
                raise
            if attempt == attempts - 1:
                raise
            sleep(getattr(error, "retry_after", None) or 2**attempt)

# %% with_retries: wrong: wrong length
def with_retries(action, sleep=time.sleep, attempts=4):
    for attempt in range(attempts):
        try:
            return action()
        except (TimeoutError, PaymentError) as error:
            if isinstance(error, PaymentError) and not (error.status == 429 or error.status >= 500):
                raise
            if attempt == attempts - 1:
                raise
            sleep(getattr(error, "retry_after", None) or attempt + 1)

# %% with_retries: wrong: wrong length
def with_retries(action, sleep=time.sleep, attempts=4):
    for attempt in range(attempts):
        try:
            return action()
        except (TimeoutError, PaymentError) as error:
            if isinstance(error, PaymentError) and not (error.status == 429 or error.status >= 500):
                raise
            if attempt == attempts - 1:
                raise
            sleep(2**attempt)

# %% with_retries: wrong: AttributeError
def with_retries(action, sleep=time.sleep, attempts=4):
    for attempt in range(attempts):
        try:
            return action()
        except (TimeoutError, PaymentError) as error:
            if isinstance(error, PaymentError) and not (error.status == 429 or error.status >= 500):
                raise
            if attempt == attempts - 1:
                raise
            sleep(error.retry_after or 2**attempt)

# %% with_retries: wrong: did not come through
def with_retries(action, sleep=time.sleep, attempts=4):
    for attempt in range(attempts):
        try:
            return action()
        except (TimeoutError, PaymentError) as error:
            if isinstance(error, PaymentError) and not (error.status == 429 or error.status >= 500):
                raise
            sleep(getattr(error, "retry_after", None) or 2**attempt)

# %% with_retries: wrong: waited after the last call
def with_retries(action, sleep=time.sleep, attempts=4):
    for attempt in range(attempts):
        try:
            return action()
        except (TimeoutError, PaymentError) as error:
            if isinstance(error, PaymentError) and not (error.status == 429 or error.status >= 500):
                raise
            sleep(getattr(error, "retry_after", None) or 2**attempt)
            last = error
    raise last

# %% with_retries: wrong: too many calls
def with_retries(action, sleep=time.sleep, attempts=4):
    for attempt in range(attempts + 1):
        try:
            return action()
        except (TimeoutError, PaymentError) as error:
            if isinstance(error, PaymentError) and not (error.status == 429 or error.status >= 500):
                raise
            if attempt == attempts:
                raise
            sleep(getattr(error, "retry_after", None) or 2**attempt)

# %% with_retries: wrong: Only a PaymentError has
def with_retries(action, sleep=time.sleep, attempts: int = 4):
    """Call action(), and try again after a transient failure."""
    for attempt in range(attempts):
        try:
            return action()
        except (TimeoutError, PaymentError) as error:
            if attempt == attempts - 1 or (error.status < 500 and error.status != 429):
                raise
            sleep(error.retry_after or 2**attempt)

# %% refund_tool: right
def refund_tool(payments, ticket_id, sleep=time.sleep):
    def refund(order_id, amount_usd):
        key = f"refund:{ticket_id}:{order_id}"
        try:
            return with_retries(lambda: payments.refund(order_id, amount_usd, key=key), sleep=sleep)
        except PaymentError as error:
            if error.status == 400:
                return {"error": f"Refused. {error}"}
        except TimeoutError:
            pass
        return {"error": "It may have been paid."}

    return refund

# %% refund_tool: right
import hashlib

def refund_tool(payments, ticket_id, sleep=time.sleep):
    def refund(order_id, amount_usd):
        key = hashlib.sha256(json.dumps([ticket_id, order_id]).encode()).hexdigest()
        try:
            return with_retries(lambda: payments.refund(order_id, amount_usd, key), sleep, 6)
        except PaymentError as error:
            if error.status == 400:
                return {"error": f"Refused. {error}"}
        except TimeoutError:
            pass
        return {"error": "We don't know whether the money went out."}

    return refund

# %% refund_tool: wrong: same order twice
import uuid

def refund_tool(payments, ticket_id, sleep=time.sleep):
    def refund(order_id, amount_usd):
        key = str(uuid.uuid4())
        try:
            return with_retries(lambda: payments.refund(order_id, amount_usd, key=key), sleep=sleep)
        except PaymentError as error:
            if error.status == 400:
                return {"error": f"Refused. {error}"}
        except TimeoutError:
            pass
        return {"error": "It may have been paid."}

    return refund

# %% refund_tool: wrong: not the amount
def refund_tool(payments, ticket_id, sleep=time.sleep):
    def refund(order_id, amount_usd):
        key = f"refund:{ticket_id}:{order_id}:{amount_usd}"
        try:
            return with_retries(lambda: payments.refund(order_id, amount_usd, key=key), sleep=sleep)
        except PaymentError as error:
            if error.status == 400:
                return {"error": f"Refused. {error}"}
        except TimeoutError:
            pass
        return {"error": "It may have been paid."}

    return refund

# %% refund_tool: wrong: taken for a repeat
def refund_tool(payments, ticket_id, sleep=time.sleep):
    def refund(order_id, amount_usd):
        key = ticket_id
        try:
            return with_retries(lambda: payments.refund(order_id, amount_usd, key=key), sleep=sleep)
        except PaymentError as error:
            if error.status == 400:
                return {"error": f"Refused. {error}"}
        except TimeoutError:
            pass
        return {"error": "It may have been paid."}

    return refund

# %% refund_tool: wrong: taken for a repeat
def refund_tool(payments, ticket_id, sleep=time.sleep):
    def refund(order_id, amount_usd):
        key = str(order_id)
        try:
            return with_retries(lambda: payments.refund(order_id, amount_usd, key=key), sleep=sleep)
        except PaymentError as error:
            if error.status == 400:
                return {"error": f"Refused. {error}"}
        except TimeoutError:
            pass
        return {"error": "It may have been paid."}

    return refund

# %% refund_tool: wrong: had no key
def refund_tool(payments, ticket_id, sleep=time.sleep):
    def refund(order_id, amount_usd):
        key = f"refund:{ticket_id}:{order_id}"
        try:
            return with_retries(lambda: payments.refund(order_id, amount_usd), sleep=sleep)
        except PaymentError as error:
            if error.status == 400:
                return {"error": f"Refused. {error}"}
        except TimeoutError:
            pass
        return {"error": "It may have been paid."}

    return refund

# %% refund_tool: wrong: uses hash()
def refund_tool(payments, ticket_id, sleep=time.sleep):
    def refund(order_id, amount_usd):
        key = str(hash((ticket_id, order_id)))
        try:
            return with_retries(lambda: payments.refund(order_id, amount_usd, key=key), sleep=sleep)
        except PaymentError as error:
            if error.status == 400:
                return {"error": f"Refused. {error}"}
        except TimeoutError:
            pass
        return {"error": "It may have been paid."}

    return refund

# %% refund_tool: wrong: may have been paid
def refund_tool(payments, ticket_id, sleep=time.sleep):
    def refund(order_id, amount_usd):
        key = f"refund:{ticket_id}:{order_id}"
        try:
            return with_retries(lambda: payments.refund(order_id, amount_usd, key=key), sleep=sleep)
        except PaymentError as error:
            if error.status == 400:
                return {"error": f"Refused. {error}"}
        except TimeoutError:
            pass
        return {"error": "The refund failed."}

    return refund

# %% refund_tool: wrong: may have been paid
def refund_tool(payments, ticket_id, sleep=time.sleep):
    def refund(order_id, amount_usd):
        key = f"refund:{ticket_id}:{order_id}"
        try:
            return with_retries(lambda: payments.refund(order_id, amount_usd, key=key), sleep=sleep)
        except PaymentError as error:
            if error.status:
                return {"error": f"Refused. {error}"}
        except TimeoutError:
            pass
        return {"error": "It may have been paid."}

    return refund

# %% refund_tool: wrong: why the service refused
def refund_tool(payments, ticket_id, sleep=time.sleep):
    def refund(order_id, amount_usd):
        key = f"refund:{ticket_id}:{order_id}"
        try:
            return with_retries(lambda: payments.refund(order_id, amount_usd, key=key), sleep=sleep)
        except PaymentError as error:
            if error.status == 400:
                return {"error": f"Refused."}
        except TimeoutError:
            pass
        return {"error": "It may have been paid."}

    return refund

# %% refund_tool: wrong: did not return the receipt
def refund_tool(payments, ticket_id, sleep=time.sleep):
    def refund(order_id, amount_usd):
        key = f"refund:{ticket_id}:{order_id}"
        try:
            return payments.refund(order_id, amount_usd, key=key)
        except PaymentError as error:
            if error.status == 400:
                return {"error": f"Refused. {error}"}
        except TimeoutError:
            pass
        return {"error": "It may have been paid."}

    return refund

# %% refund_tool: wrong: Catch PaymentError and TimeoutError
def refund_tool(payments, ticket_id, sleep=time.sleep):
    def refund(order_id, amount_usd):
        key = f"refund:{ticket_id}:{order_id}"
        try:
            return with_retries(lambda: payments.refund(order_id, amount_usd, key=key), sleep=sleep)
        except PaymentError as error:
            if error.status == 400:
                return {"error": f"Refused. {error}"}
        return {"error": "It may have been paid."}

    return refund

# %% refund_tool: wrong: a function that it can call again
def refund_tool(payments, ticket_id: str, sleep=time.sleep):
    """Make the refund tool for one support ticket."""

    def refund(order_id: int, amount_usd: float) -> dict:
        """Refund money to the customer who placed an order."""
        key = f"{ticket_id}/{order_id}"
        try:
            return with_retries(payments.refund(order_id, amount_usd, key=key), sleep)
        except (PaymentError, TimeoutError) as error:
            if isinstance(error, PaymentError) and error.status == 400:
                return {"error": str(error)}
            return {"error": "No receipt came. The refund may have been paid, so tell the user."}

    return refund

# %% run_or_pause: right
def run_or_pause(client, messages, tools, functions, risky, max_steps=5):
    for _ in range(max_steps):
        reply = client.chat.completions.create(model=course.MODEL, messages=messages, tools=tools).choices[0].message
        messages.append(reply.model_dump())
        calls = reply.tool_calls or []
        if risky & {call.function.name for call in calls}:
            return {"saved": json.dumps(messages)}
        for call in calls:
            messages.append(tool_message(call, functions[call.function.name](**json.loads(call.function.arguments))))
        if not calls:
            return {"answer": reply.content}
    raise RuntimeError("Out of steps.")

# %% run_or_pause: right
def run_or_pause(client, messages, tools, functions, risky, max_steps=5):
    for _ in range(max_steps):
        reply = client.chat.completions.create(model=course.MODEL, messages=messages, tools=tools).choices[0].message
        messages.append(reply)
        calls = reply.tool_calls or []
        if risky & {call.function.name for call in calls}:
            return {"saved": json.dumps(messages, indent=2, default=lambda m: m.to_dict()), "answer": None}
        for call in calls:
            messages.append(tool_message(call, functions[call.function.name](**json.loads(call.function.arguments))))
        if not calls:
            return {"answer": reply.content, "saved": None}
    raise RuntimeError("Out of steps.")

# %% run_or_pause: wrong: Append reply.model_dump
def run_or_pause(client, messages, tools, functions, risky, max_steps=5):
    for _ in range(max_steps):
        reply = client.chat.completions.create(model=course.MODEL, messages=messages, tools=tools).choices[0].message
        messages.append(reply)
        calls = reply.tool_calls or []
        if risky & {call.function.name for call in calls}:
            return {"saved": json.dumps(messages)}
        for call in calls:
            messages.append(tool_message(call, functions[call.function.name](**json.loads(call.function.arguments))))
        if not calls:
            return {"answer": reply.content}
    raise RuntimeError("Out of steps.")

# %% run_or_pause: wrong: as JSON text
def run_or_pause(client, messages, tools, functions, risky, max_steps=5):
    for _ in range(max_steps):
        reply = client.chat.completions.create(model=course.MODEL, messages=messages, tools=tools).choices[0].message
        messages.append(reply.model_dump())
        calls = reply.tool_calls or []
        if risky & {call.function.name for call in calls}:
            return {"saved": messages}
        for call in calls:
            messages.append(tool_message(call, functions[call.function.name](**json.loads(call.function.arguments))))
        if not calls:
            return {"answer": reply.content}
    raise RuntimeError("Out of steps.")

# %% run_or_pause: wrong: not the whole conversation
def run_or_pause(client, messages, tools, functions, risky, max_steps=5):
    for _ in range(max_steps):
        reply = client.chat.completions.create(model=course.MODEL, messages=messages, tools=tools).choices[0].message
        messages.append(reply.model_dump())
        calls = reply.tool_calls or []
        if risky & {call.function.name for call in calls}:
            return {"saved": json.dumps(messages[:-1])}
        for call in calls:
            messages.append(tool_message(call, functions[call.function.name](**json.loads(call.function.arguments))))
        if not calls:
            return {"answer": reply.content}
    raise RuntimeError("Out of steps.")

# %% run_or_pause: wrong: ran without approval
def run_or_pause(client, messages, tools, functions, risky, max_steps=5):
    for _ in range(max_steps):
        reply = client.chat.completions.create(model=course.MODEL, messages=messages, tools=tools).choices[0].message
        messages.append(reply.model_dump())
        calls = reply.tool_calls or []
        if risky & {call.function.name for call in calls[:1]}:
            return {"saved": json.dumps(messages)}
        for call in calls:
            messages.append(tool_message(call, functions[call.function.name](**json.loads(call.function.arguments))))
        if not calls:
            return {"answer": reply.content}
    raise RuntimeError("Out of steps.")

# %% run_or_pause: wrong: not even its harmless ones
def run_or_pause(client, messages, tools, functions, risky, max_steps=5):
    for _ in range(max_steps):
        reply = client.chat.completions.create(model=course.MODEL, messages=messages, tools=tools).choices[0].message
        messages.append(reply.model_dump())
        calls = reply.tool_calls or []
        for call in calls:
            if call.function.name in risky:
                return {"saved": json.dumps(messages)}
            messages.append(tool_message(call, functions[call.function.name](**json.loads(call.function.arguments))))
        if not calls:
            return {"answer": reply.content}
    raise RuntimeError("Out of steps.")

# %% run_or_pause: wrong: no call was risky
def run_or_pause(client, messages, tools, functions, risky, max_steps=5):
    for _ in range(max_steps):
        reply = client.chat.completions.create(model=course.MODEL, messages=messages, tools=tools).choices[0].message
        messages.append(reply.model_dump())
        calls = reply.tool_calls or []
        if {"refund"} & {call.function.name for call in calls}:
            return {"saved": json.dumps(messages)}
        for call in calls:
            messages.append(tool_message(call, functions[call.function.name](**json.loads(call.function.arguments))))
        if not calls:
            return {"answer": reply.content}
    raise RuntimeError("Out of steps.")

# %% run_or_pause: wrong: did not return a dict
def run_or_pause(client, messages, tools, functions, risky, max_steps=5):
    for _ in range(max_steps):
        reply = client.chat.completions.create(model=course.MODEL, messages=messages, tools=tools).choices[0].message
        messages.append(reply.model_dump())
        calls = reply.tool_calls or []
        if risky & {call.function.name for call in calls}:
            return {"saved": json.dumps(messages)}
        for call in calls:
            messages.append(tool_message(call, functions[call.function.name](**json.loads(call.function.arguments))))
        if not calls:
            return reply.content
    raise RuntimeError("Out of steps.")

# %% settle: right
def settle(saved, approved, functions, risky, log):
    messages, results = json.loads(saved), []
    for call in messages[-1]["tool_calls"]:
        name, arguments = call["function"]["name"], json.loads(call["function"]["arguments"])
        allowed = name not in risky or call["id"] in approved
        if name in risky:
            log(name, arguments, allowed)
        result = functions[name](**arguments) if allowed else {"error": "The manager said no."}
        results.append({"role": "tool", "tool_call_id": call["id"], "content": json.dumps(result)})
    return messages + results

# %% settle: right
def settle(saved, approved, functions, risky, log):
    *earlier, last = json.loads(saved)
    reply = ChatCompletionMessage.model_validate(last)
    waiting = [call for call in reply.tool_calls if call.function.name in risky]
    for call in waiting:
        log(name=call.function.name, arguments=json.loads(call.function.arguments), allowed=call.id in approved)

    def outcome(call):
        if call in waiting and call.id not in approved:
            return {"error": "Not approved.", "retry": False}
        return functions[call.function.name](**json.loads(call.function.arguments))

    return [*earlier, reply, *(tool_message(call, outcome(call)) for call in reply.tool_calls)]

# %% settle: wrong: ran without approval
def settle(saved, approved, functions, risky, log):
    messages, results = json.loads(saved), []
    for call in messages[-1]["tool_calls"]:
        name, arguments = call["function"]["name"], json.loads(call["function"]["arguments"])
        allowed = name not in risky or bool(approved)
        if name in risky:
            log(name, arguments, allowed)
        result = functions[name](**arguments) if allowed else {"error": "The manager said no."}
        results.append({"role": "tool", "tool_call_id": call["id"], "content": json.dumps(result)})
    return messages + results

# %% settle: wrong: did not each run once
def settle(saved, approved, functions, risky, log):
    messages, results = json.loads(saved), []
    for call in messages[-1]["tool_calls"]:
        name, arguments = call["function"]["name"], json.loads(call["function"]["arguments"])
        allowed = call["id"] in approved
        if name in risky:
            log(name, arguments, allowed)
        result = functions[name](**arguments) if allowed else {"error": "The manager said no."}
        results.append({"role": "tool", "tool_call_id": call["id"], "content": json.dumps(result)})
    return messages + results

# %% settle: wrong: ran before it was logged
def settle(saved, approved, functions, risky, log):
    messages, results = json.loads(saved), []
    for call in messages[-1]["tool_calls"]:
        name, arguments = call["function"]["name"], json.loads(call["function"]["arguments"])
        allowed = name not in risky or call["id"] in approved
        result = functions[name](**arguments) if allowed else {"error": "The manager said no."}
        if name in risky:
            log(name, arguments, allowed)
        results.append({"role": "tool", "tool_call_id": call["id"], "content": json.dumps(result)})
    return messages + results

# %% settle: wrong: Log the declined ones too
def settle(saved, approved, functions, risky, log):
    messages, results = json.loads(saved), []
    for call in messages[-1]["tool_calls"]:
        name, arguments = call["function"]["name"], json.loads(call["function"]["arguments"])
        allowed = name not in risky or call["id"] in approved
        if name in risky and allowed:
            log(name, arguments, allowed)
        result = functions[name](**arguments) if allowed else {"error": "The manager said no."}
        results.append({"role": "tool", "tool_call_id": call["id"], "content": json.dumps(result)})
    return messages + results

# %% settle: wrong: begins with the saved messages
def settle(saved, approved, functions, risky, log):
    messages, results = json.loads(saved), []
    for call in messages[-1]["tool_calls"]:
        name, arguments = call["function"]["name"], json.loads(call["function"]["arguments"])
        allowed = name not in risky or call["id"] in approved
        if name in risky:
            log(name, arguments, allowed)
        result = functions[name](**arguments) if allowed else {"error": "The manager said no."}
        results.append({"role": "tool", "tool_call_id": call["id"], "content": json.dumps(result)})
    return results

# %% settle: wrong: more tools than it got results for
def settle(saved, approved, functions, risky, log):
    messages, results = json.loads(saved), []
    for call in messages[-1]["tool_calls"]:
        name, arguments = call["function"]["name"], json.loads(call["function"]["arguments"])
        allowed = name not in risky or call["id"] in approved
        if name in risky:
            log(name, arguments, allowed)
        result = functions[name](**arguments) if allowed else {"error": "The manager said no."}
        if allowed:
            results.append({"role": "tool", "tool_call_id": call["id"], "content": json.dumps(result)})
    return messages + results

# %% settle: wrong: an error that says so
def settle(saved, approved, functions, risky, log):
    messages, results = json.loads(saved), []
    for call in messages[-1]["tool_calls"]:
        name, arguments = call["function"]["name"], json.loads(call["function"]["arguments"])
        allowed = name not in risky or call["id"] in approved
        if name in risky:
            log(name, arguments, allowed)
        result = functions[name](**arguments) if allowed else {"error": "It failed."}
        results.append({"role": "tool", "tool_call_id": call["id"], "content": json.dumps(result)})
    return messages + results

# %% resume_agent: right
async def resume_agent(agent, stored, waiting, approved):
    results = DeferredToolResults()
    for call_id in waiting:
        results.approvals[call_id] = call_id in approved
    history = ModelMessagesTypeAdapter.validate_json(stored)
    return await agent.run(None, message_history=history, deferred_tool_results=results)

# %% resume_agent: right
from pydantic_ai import ToolApproved, ToolDenied

async def resume_agent(agent, stored, waiting, approved):
    results = DeferredToolResults()
    for call_id in waiting:
        results.approvals[call_id] = ToolApproved() if call_id in approved else ToolDenied("No.")
    history = ModelMessagesTypeAdapter.validate_json(stored)
    return await agent.run(None, message_history=history, deferred_tool_results=results)

# %% resume_agent: wrong: not the approved ones
async def resume_agent(agent, stored, waiting, approved):
    results = DeferredToolResults()
    for call_id in waiting:
        results.approvals[call_id] = True
    history = ModelMessagesTypeAdapter.validate_json(stored)
    return await agent.run(None, message_history=history, deferred_tool_results=results)

# %% resume_agent: wrong: for no other
async def resume_agent(agent, stored, waiting, approved):
    results = DeferredToolResults()
    for call_id in [*waiting, *approved]:
        results.approvals[call_id] = call_id in approved
    history = ModelMessagesTypeAdapter.validate_json(stored)
    return await agent.run(None, message_history=history, deferred_tool_results=results)

# %% resume_agent: wrong: no new question
async def resume_agent(agent, stored, waiting, approved):
    results = DeferredToolResults()
    for call_id in waiting:
        results.approvals[call_id] = call_id in approved
    history = ModelMessagesTypeAdapter.validate_json(stored)
    return await agent.run("Go on.", message_history=history, deferred_tool_results=results)

# %% resume_agent: wrong: whole result
async def resume_agent(agent, stored, waiting, approved):
    results = DeferredToolResults()
    for call_id in waiting:
        results.approvals[call_id] = call_id in approved
    history = ModelMessagesTypeAdapter.validate_json(stored)
    return (await agent.run(None, message_history=history, deferred_tool_results=results)).output

# %% resume_agent: wrong: await
async def resume_agent(agent, stored, waiting, approved):
    results = DeferredToolResults()
    for call_id in waiting:
        results.approvals[call_id] = call_id in approved
    history = ModelMessagesTypeAdapter.validate_json(stored)
    return agent.run(None, message_history=history, deferred_tool_results=results)
