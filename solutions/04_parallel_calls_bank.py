"""Model-written answers that test the checks of lesson 4. See docs/adding-an-exercise.md."""

# %% answer_all: right
def answer_all(calls, functions):
    messages = []
    for call in calls:
        result = functions[call.function.name](**json.loads(call.function.arguments))
        messages.append({"role": "tool", "content": json.dumps(result), "tool_call_id": call.id})
    return messages

# %% answer_all: right
answer_all = lambda calls, functions: list(map(answer_one, calls, [functions] * len(calls)))

# %% answer_all: right
def answer_all(calls, functions):
    results = []
    for call in calls:
        results.append(answer_one(call, functions))
    return results

# %% answer_all: wrong: only the first call
def answer_all(calls, functions):
    return [answer_one(call, functions) for call in calls[:1]]

# %% answer_all: wrong: answered twice
def answer_all(calls, functions):
    return [answer_one(calls[0], functions) for call in calls]

# %% answer_all: wrong: not made of tool messages
def answer_all(calls, functions):
    return [answer_one(call, functions)["content"] for call in calls]

# %% answer_all: wrong: the model asked for more tools than it got
def answer_all(calls, functions):
    results = []
    for call in calls:
        results.append(answer_one(call, functions))
        return results

# %% answer_all: wrong: a result does not hold what its tool returned
def answer_all(calls, functions):
    results = []
    for call in calls:
        results.append(tool_message(call, answer_one(call, functions)))
    return results

# %% answer_all: wrong: A function was called with arguments that do not
def answer_all(calls, functions):
    results = []
    for call in calls:
        results.append(answer_one(call))
    return results

# %% answer_in_threads: right
def answer_in_threads(calls, functions):
    with ThreadPoolExecutor(max_workers=len(calls)) as pool:
        return list(pool.map(lambda call: answer_one(call, functions), calls))

# %% answer_in_threads: right
import threading

def answer_in_threads(calls, functions):
    done = {}
    threads = [
        threading.Thread(target=lambda c=c: done.update({c.id: answer_one(c, functions)}))
        for c in calls
    ]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    return [done[c.id] for c in calls]

# %% answer_in_threads: right
def answer_in_threads(calls, functions):
    with ThreadPoolExecutor() as pool:
        futures = [pool.submit(answer_one, call, functions) for call in calls]
        return [future.result() for future in futures]

# %% answer_in_threads: right
def answer_in_threads(calls, functions):
    with ThreadPoolExecutor(max_workers=len(calls)) as pool:
        futures = [pool.submit(answer_one, call, functions) for call in calls]
        return [future.result() for future in futures]

# %% answer_in_threads: wrong: not all running at the same time
def answer_in_threads(calls, functions):
    with ThreadPoolExecutor() as pool:
        futures = [pool.submit(answer_one, call, functions).result() for call in calls]
        return futures

# %% answer_in_threads: wrong: order they finish
def answer_in_threads(calls, functions):
    with ThreadPoolExecutor() as pool:
        futures = [pool.submit(answer_one, call, functions) for call in calls]
        return [
            future.result()
            for future in __import__("concurrent.futures").futures.as_completed(futures)
        ]

# %% answer_in_threads: wrong: returned futures
def answer_in_threads(calls, functions):
    with ThreadPoolExecutor() as pool:
        futures = [pool.submit(answer_one, call, functions) for call in calls]
        return [future for future in futures]

# %% answer_in_threads: wrong: Write pool.submit(function, arguments). With brackets after it, the function
def answer_in_threads(calls, functions):
    with ThreadPoolExecutor() as pool:
        futures = [pool.submit(answer_one(call, functions)) for call in calls]
        return [future.result() for future in futures]

# %% answer_in_threads: wrong: it returned futures, not tool messages
def answer_in_threads(calls, functions):
    with ThreadPoolExecutor() as pool:
        futures = [pool.submit(answer_one, call, functions) for call in calls]
        return futures

# %% answer_in_threads: wrong: the calls were not all running at the same time
def answer_in_threads(calls, functions):
    with ThreadPoolExecutor(3) as pool:
        futures = [pool.submit(answer_one, call, functions) for call in calls]
        return [future.result() for future in futures]

# %% answer_in_threads: right
import threading

def answer_in_threads(calls, functions):
    messages = [None] * len(calls)

    def work(position):
        messages[position] = answer_one(calls[position], functions)

    threads = [threading.Thread(target=work, args=(n,)) for n in range(len(calls))]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    return messages

# %% answer_in_threads: wrong: an iterator
def answer_in_threads(calls, functions):
    with ThreadPoolExecutor() as pool:
        return pool.map(lambda call: answer_one(call, functions), calls)

# %% answer_in_threads: wrong: needs its brackets
def answer_in_threads(calls: list, functions: dict) -> list[dict]:
    """Answer every call, each on its own thread."""
    with ThreadPoolExecutor() as pool:
        fs = [pool.submit(answer_one, c, functions) for c in calls]
        return [f.result for f in fs]


# %% answer_async: right
async def answer_async(calls, functions):
    results = await asyncio.gather(
        *(functions[c.function.name](**json.loads(c.function.arguments)) for c in calls)
    )
    return list(map(tool_message, calls, results))

# %% answer_async: right
async def answer_async(calls, functions):
    async with asyncio.TaskGroup() as group:
        tasks = {
            c.id: group.create_task(functions[c.function.name](**json.loads(c.function.arguments)))
            for c in calls
        }
    return [tool_message(c, tasks[c.id].result()) for c in calls]

# %% answer_async: right
async def answer_one_async(call, functions):
    arguments = json.loads(call.function.arguments)
    result = await functions[call.function.name](**arguments)
    return tool_message(call, result)

async def answer_async(calls, functions):
    return await asyncio.gather(*[answer_one_async(call, functions) for call in calls])

# %% answer_async: wrong: await missing
async def answer_async(calls, functions):

    async def one(call):
        arguments = json.loads(call.function.arguments)
        return tool_message(call, functions[call.function.name](**arguments))

    return await asyncio.gather(*[one(call) for call in calls])

# %% answer_async: wrong: await missing
async def answer_async(calls, functions):

    async def one(call):
        arguments = json.loads(call.function.arguments)
        return tool_message(call, await functions[call.function.name](**arguments))

    return asyncio.gather(*[one(call) for call in calls])

# %% answer_async: wrong: not all running at the same time
async def answer_async(calls, functions):

    async def one(call):
        arguments = json.loads(call.function.arguments)
        return tool_message(call, await functions[call.function.name](**arguments))

    return [await one(call) for call in calls]

# %% answer_async: wrong: not all running at the same time
async def answer_one_async(call, functions):
    arguments = json.loads(call.function.arguments)
    result = await functions[call.function.name](**arguments)
    return tool_message(call, result)

async def answer_async(calls, functions):
    return [await answer_one_async(call, functions) for call in calls]

# %% answer_async: wrong: gather takes coroutines one by one. Spread a list
async def answer_one_async(call, functions):
    arguments = json.loads(call.function.arguments)
    result = await functions[call.function.name](**arguments)
    return tool_message(call, result)

async def answer_async(calls, functions):
    return await asyncio.gather([answer_one_async(call, functions) for call in calls])

# %% answer_async: wrong: it returned work that has not been done yet
async def answer_one_async(call, functions):
    arguments = json.loads(call.function.arguments)
    result = await functions[call.function.name](**arguments)
    return tool_message(call, result)

async def answer_async(calls, functions):
    return asyncio.gather(*[answer_one_async(call, functions) for call in calls])

# %% answer_async: right
async def answer_async(calls, functions):
    async with asyncio.TaskGroup() as group:
        tasks = [
            group.create_task(functions[call.function.name](**json.loads(call.function.arguments)))
            for call in calls
        ]
    return [tool_message(call, task.result()) for call, task in zip(calls, tasks)]

# %% answer_despite_failures: right
async def answer_despite_failures(calls, functions):
    work = [functions[c.function.name](**json.loads(c.function.arguments)) for c in calls]
    results = await asyncio.gather(*work, return_exceptions=True)
    return [
        tool_message(c, {"error": repr(r)} if isinstance(r, Exception) else r)
        for c, r in zip(calls, results)
    ]

# %% answer_despite_failures: right
async def answer_despite_failures(calls, functions):

    async def one(call):
        try:
            result = await functions[call.function.name](**json.loads(call.function.arguments))
        except Exception as error:
            result = {"error": f"{call.function.name} failed: {error}"}
        return tool_message(call, result)

    return await asyncio.gather(*[one(call) for call in calls])

# %% answer_despite_failures: right
async def answer_safely(call, functions):
    arguments = json.loads(call.function.arguments)
    try:
        result = await functions[call.function.name](**arguments)
    except Exception as error:
        result = {"error": str(error)}
    return tool_message(call, result)

async def answer_despite_failures(calls, functions):
    return await asyncio.gather(*[answer_safely(call, functions) for call in calls])

# %% answer_despite_failures: right
async def answer_safely(call, functions):
    arguments = json.loads(call.function.arguments)
    try:
        result = await functions[call.function.name](**arguments)
    except Exception as error:
        result = {"error": f"The tool failed: {error}"}
    return tool_message(call, result)

async def answer_despite_failures(calls, functions):
    return await asyncio.gather(*[answer_safely(call, functions) for call in calls])

# %% answer_despite_failures: wrong: lost every result
async def answer_despite_failures(calls, functions):

    async def one(call):
        try:
            result = await functions[call.function.name](**json.loads(call.function.arguments))
        except ValueError as error:
            result = {"error": str(error)}
        return tool_message(call, result)

    return await asyncio.gather(*[one(call) for call in calls])

# %% answer_despite_failures: wrong: does not say what went wrong
async def answer_despite_failures(calls, functions):

    async def one(call):
        try:
            result = await functions[call.function.name](**json.loads(call.function.arguments))
        except Exception as error:
            result = {"error": "failed"}
        return tool_message(call, result)

    return await asyncio.gather(*[one(call) for call in calls])

# %% answer_despite_failures: wrong: use str(error)
async def answer_despite_failures(calls, functions):

    async def one(call):
        try:
            result = await functions[call.function.name](**json.loads(call.function.arguments))
        except Exception as error:
            result = {"error": error}
        return tool_message(call, result)

    return await asyncio.gather(*[one(call) for call in calls])

# %% answer_despite_failures: wrong: one tool's failure lost every result
async def answer_safely(call, functions):
    arguments = json.loads(call.function.arguments)
    try:
        result = await functions[call.function.name](**arguments)
    except ValueError as error:
        result = {"error": str(error)}
    return tool_message(call, result)

async def answer_despite_failures(calls, functions):
    return await asyncio.gather(*[answer_safely(call, functions) for call in calls])

# %% answer_despite_failures: wrong: the answer is not made of tool messages
async def answer_safely(call, functions):
    arguments = json.loads(call.function.arguments)
    try:
        result = await functions[call.function.name](**arguments)
    except Exception as error:
        return {"error": str(error)}
    return tool_message(call, result)

async def answer_despite_failures(calls, functions):
    return await asyncio.gather(*[answer_safely(call, functions) for call in calls])

# %% answer_despite_failures: wrong: use str(error)
async def answer_safely(call, functions):
    arguments = json.loads(call.function.arguments)
    try:
        result = await functions[call.function.name](**arguments)
    except Exception as error:
        result = {"error": error}
    return tool_message(call, result)

async def answer_despite_failures(calls, functions):
    return await asyncio.gather(*[answer_safely(call, functions) for call in calls])

# %% answer_despite_failures: wrong: one tool's failure lost every result
async def answer_despite_failures(calls, functions):

    async def one(call):
        try:
            result = await functions[call.function.name](**json.loads(call.function.arguments))
        except (ValueError, TimeoutError) as error:
            result = {"error": str(error)}
        return tool_message(call, result)

    return await asyncio.gather(*[one(call) for call in calls])

# %% answer_despite_failures: right
async def answer_despite_failures(calls, functions):
    work = [functions[c.function.name](**json.loads(c.function.arguments)) for c in calls]
    results = await asyncio.gather(*work, return_exceptions=True)
    return [
        tool_message(c, {"error": repr(r), "tool": c.function.name} if isinstance(r, Exception) else r)
        for c, r in zip(calls, results)
    ]

# %% waves: right
import graphlib

def waves(needs):
    sorter, plan = graphlib.TopologicalSorter(needs), []
    sorter.prepare()
    while sorter.is_active():
        plan.append(list(sorter.get_ready()))
        sorter.done(*plan[-1])
    return plan

# %% waves: right
def waves(needs):
    if not needs:
        return []
    first = sorted(name for name, before in needs.items() if not before)
    if not first:
        raise ValueError("circle")
    return [
        first,
        *waves(
            {
                n: [b for b in before if b not in first]
                for n, before in needs.items()
                if n not in first
            }
        ),
    ]

# %% waves: right
def waves(needs):
    done = []
    result = []
    while len(done) < len(needs):
        wave = []
        for name in needs:
            if name not in done and all(n in done for n in needs[name]):
                wave.append(name)
        if not wave:
            raise ValueError("A circle.")
        done += wave
        result.append(wave)
    return result

# %% waves: right
def waves(needs):
    done = []
    result = []
    while len(done) < len(needs):
        wave = []
        for name in needs:
            if name not in done and all(n in done for n in needs[name]):
                wave.append(name)
        if not wave:
            raise ValueError("A circle.")
        done += wave
        result.append(sorted(wave, reverse=True))
    return result

# %% waves: wrong: longer than it has to
def waves(needs):
    done, plan = set(), []
    while len(done) < len(needs):
        ready = [name for name in needs if name not in done and set(needs[name]) <= done]
        if not ready:
            raise ValueError("These calls wait for each other.")
        ready = ready[:1]
        plan.append(ready)
        done.update(ready)
    return plan

# %% waves: wrong: should raise ValueError
def waves(needs):
    done, plan = set(), []
    while len(done) < len(needs):
        ready = [name for name in needs if name not in done and set(needs[name]) <= done]
        if not ready:
            break
        plan.append(ready)
        done.update(ready)
    return plan

# %% waves: wrong: never finishes
def waves(needs):
    done, plan = set(), []
    while len(done) < len(needs):
        ready = [name for name in needs if name not in done and set(needs[name]) <= done]
        if not ready:
            pass
        plan.append(ready)
        done.update(ready)
    return plan

# %% waves: wrong: before its inputs are ready
def waves(needs):
    done, plan = set(), []
    while len(done) < len(needs):
        ready = [
            name
            for name in needs
            if name not in done and (not needs[name] or set(needs[name]) & done)
        ]
        if not ready:
            raise ValueError("These calls wait for each other.")
        plan.append(ready)
        done.update(ready)
    return plan

# %% waves: wrong: a call runs before its inputs are ready
def waves(needs):
    done = []
    result = []
    while len(done) < len(needs):
        wave = []
        for name in needs:
            if name not in done and all(n in done for n in needs[name]):
                wave.append(name)
                done.append(name)
        if not wave:
            raise ValueError("A circle.")
        result.append(wave)
    return result

# %% waves: wrong: a call runs before its inputs are ready
def waves(needs):
    done = []
    result = []
    while len(done) < len(needs):
        wave = []
        for name in needs:
            if name not in done and (not needs[name] or any(n in done for n in needs[name])):
                wave.append(name)
        if not wave:
            raise ValueError("A circle.")
        done += wave
        result.append(wave)
    return result

# %% waves: wrong: a call appears in more than one wave
def waves(needs):
    done = []
    result = []
    while len(done) < len(needs):
        wave = []
        for name in needs:
            if name not in done and all(n in done for n in needs[name]):
                wave.append(name)
        if not wave:
            raise ValueError("A circle.")
        done.append(wave)
        result.append(wave)
    return result

# %% waves: wrong: the waves do not hold exactly the calls given
def waves(needs):
    done, plan = set(), []
    while len(done) < len(needs) and len(plan) < 3:
        ready = [name for name in needs if name not in done and set(needs[name]) <= done]
        if not ready:
            raise ValueError("These calls wait for each other.")
        plan.append(ready)
        done.update(ready)
    return plan

# %% waves: right
from graphlib import TopologicalSorter

def waves(needs):
    sorter, plan = TopologicalSorter(needs), []
    sorter.prepare()
    while sorter.is_active():
        plan.append(sorter.get_ready())
        sorter.done(*plan[-1])
    return plan

# %% waves: right
from graphlib import TopologicalSorter

def waves(needs):
    t = TopologicalSorter(needs)
    t.prepare()
    out = []
    while t.is_active():
        r = t.get_ready()
        out.append(list(r))
        t.done(*r)
    return out

# %% waves: wrong: can be put in order
def waves(needs: dict[str, list[str]]) -> list[list[str]]:
    """Sort calls into the fewest turns."""
    done, plan = [], []
    while len(done) < len(needs):
        ready = []
        for n in needs:
            if n not in done and all(o in done for o in needs[n]):
                ready.append(n)
            if not ready:
                raise ValueError("circle")
        plan.append(ready)
        done.extend(ready)
    return plan


# %% waves: wrong: left out of `ready`
def waves(needs: dict[str, list[str]]) -> list[list[str]]:
    """Sort calls into the fewest turns."""
    done, plan = [], []
    while len(done) < len(needs):
        ready = []
        ready = [n for n in needs if all(o in done for o in needs[n])]
        if not ready:
            raise ValueError
        plan.append(ready)
        done.extend(ready)
    return plan


# %% answer_despite_failures: right
async def answer_despite_failures(calls, functions):
    rs = await asyncio.gather(
        *(functions[c.function.name](**json.loads(c.function.arguments)) for c in calls),
        return_exceptions=True,
    )
    return [
        tool_message(c, {"error": f"{type(r).__name__}: {r}"} if isinstance(r, Exception) else r)
        for c, r in zip(calls, rs)
    ]

# %% answer_async: right
async def answer_async(calls, functions):
    async with asyncio.TaskGroup() as g:
        ts = [
            g.create_task(functions[c.function.name](**json.loads(c.function.arguments)))
            for c in calls
        ]
    return [tool_message(c, t.result()) for c, t in zip(calls, ts)]
