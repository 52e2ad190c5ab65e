"""Model-written answers that test the checks of lesson 5. See docs/adding-an-exercise.md."""

# %% read_file: right
import os

def read_file(name, folder=DATA_FOLDER):
    try:
        with open(os.path.join(folder, name)) as file:
            return {"content": file.read()}
    except OSError:
        return {"error": f"{name}? I have only {os.listdir(folder)}"}

# %% read_file: right
def read_file(name, folder=DATA_FOLDER):
    files = {path.name: path for path in folder.glob("*")}
    if name not in files:
        return {"error": "Missing: " + name + "\nHere: " + "\n".join(files)}
    return dict(content=files[name].read_text())

# %% read_file: right
def read_file(name, folder=DATA_FOLDER):
    if (folder / name).is_file():
        return {"content": (folder / name).read_text()}
    names = [path.name for path in folder.iterdir()]
    return {"error": f"There is no file {name}. Try one of {names}."}

# %% read_file: right
def read_file(name, folder=DATA_FOLDER):
    try:
        return {"content": (folder / name).read_text()}
    except FileNotFoundError:
        pass
    names = [path.name for path in folder.iterdir()]
    return {"error": f"There is no file {name}. Try one of {names}."}

# %% read_file: wrong: full path
def read_file(name, folder=DATA_FOLDER):
    if (folder / name).is_file():
        return {"content": (folder / name).read_text()}
    names = ", ".join(sorted(str(path) for path in folder.iterdir()))
    return {"error": f"There is no file {name}. Try one of these: {names}."}

# %% read_file: wrong: does not list the files
def read_file(name, folder=DATA_FOLDER):
    if (folder / name).is_file():
        return {"content": (folder / name).read_text()}
    names = ", ".join(sorted(path.name for path in folder.iterdir()))
    return {"error": f"There is no file {name}. Try one of these: another."}

# %% read_file: wrong: error dict
def read_file(name, folder=DATA_FOLDER):
    if True:
        return {"content": (folder / name).read_text()}
    names = ", ".join(sorted(path.name for path in folder.iterdir()))
    return {"error": f"There is no file {name}. Try one of these: {names}."}

# %% read_file: wrong: a file that exists should come back as its
def read_file(name, folder=DATA_FOLDER):
    if (DATA_FOLDER / name).is_file():
        return {"content": (DATA_FOLDER / name).read_text()}
    names = [path.name for path in DATA_FOLDER.iterdir()]
    return {"error": f"There is no file {name}. Try one of {names}."}

# %% read_file: wrong: the error gives away the folder's full path
def read_file(name, folder=DATA_FOLDER):
    if (folder / name).is_file():
        return {"content": (folder / name).read_text()}
    names = [path for path in folder.iterdir()]
    return {"error": f"There is no file {name}. Try one of {names}."}

# %% read_file: wrong: the error does not say which file is missing
def read_file(name, folder=DATA_FOLDER):
    if (folder / name).is_file():
        return {"content": (folder / name).read_text()}
    names = [path.name for path in folder.iterdir()]
    return {"error": f"There is no such file. Try one of {names}."}

# %% read_file: right
def read_file(name, folder=DATA_FOLDER):
    files = {path.name: path for path in folder.iterdir() if path.is_file()}
    if name not in files:
        return {"error": f"{name!r} not found.", "available": sorted(files)}
    return {"name": name, "content": files[name].read_text(encoding="utf-8")}

# %% safe_dispatch: wrong: a try of its own
def safe_dispatch(call, tools, functions):
    name = call.function.name
    try:
        tool = next(t["function"] for t in tools if t["function"]["name"] == name)
        arguments = json.loads(call.function.arguments)
        validate(instance=arguments, schema=tool["parameters"])
        return functions[name](**arguments)
    except StopIteration:
        return {"error": f"Choose from {sorted(functions)}"}
    except json.JSONDecodeError as error:
        return {"error": f"Bad json: {error}"}
    except ValidationError as error:
        return {"error": f"{list(error.path)} {error.message}"}
    except Exception as error:
        return {"error": f"{error.__class__.__name__} in {name}"}

# %% safe_dispatch: right
def safe_dispatch(call, tools, functions):
    name = call.function.name
    schemas = {tool["function"]["name"]: tool["function"]["parameters"] for tool in tools}
    if name not in schemas:
        return {"error": f"There is no tool {name}. Use one of: {', '.join(schemas)}."}
    try:
        arguments = json.loads(call.function.arguments)
        validate(arguments, schemas[name])
    except json.JSONDecodeError:
        return {"error": "The arguments were not valid JSON. Send them again."}
    except ValidationError as error:
        return {"error": str(error)}
    try:
        return functions[name](**arguments)
    except Exception as error:
        return {"error": f"{name} failed with {type(error).__name__}."}

# %% safe_dispatch: right
def safe_dispatch(call, tools, functions):
    name = call.function.name
    if name not in functions:
        return {"error": f"No tool {name}. The tools are {list(functions)}."}
    try:
        arguments = json.loads(call.function.arguments)
    except json.JSONDecodeError:
        return {"error": "The arguments were not valid JSON."}
    for tool in tools:
        if tool["function"]["name"] == name:
            schema = tool["function"]["parameters"]
    try:
        validate(arguments, schema)
    except ValidationError as error:
        return {"error": f"{error.json_path}: {error.message}"}
    try:
        return functions[name](**arguments)
    except Exception as error:
        return {"error": f"{name} failed with {type(error).__name__}."}

# %% safe_dispatch: right
def safe_dispatch(call, tools, functions):
    name = call.function.name
    if name not in functions:
        return {"error": f"No tool {name}. The tools are {list(functions)}."}
    try:
        arguments = json.loads(call.function.arguments)
    except json.JSONDecodeError:
        return {"error": "Invalid json, send it again."}
    for tool in tools:
        if tool["function"]["name"] == name:
            schema = tool["function"]["parameters"]
    try:
        validate(arguments, schema)
    except ValidationError as error:
        return {"error": f"{error.json_path}: {error.message}"}
    try:
        return functions[name](**arguments)
    except Exception as error:
        return {"error": f"{name} failed with {type(error).__name__}."}

# %% safe_dispatch: wrong: held a password
def safe_dispatch(call, tools, functions):
    name = call.function.name
    schemas = {tool["function"]["name"]: tool["function"]["parameters"] for tool in tools}
    if name not in schemas:
        return {"error": f"There is no tool {name}. Use one of: {', '.join(schemas)}."}
    try:
        arguments = json.loads(call.function.arguments)
        validate(arguments, schemas[name])
    except json.JSONDecodeError:
        return {"error": "The arguments were not valid JSON. Send them again."}
    except ValidationError as error:
        return {"error": f"Invalid arguments at {error.json_path}: {error.message}"}
    try:
        return functions[name](**arguments)
    except Exception as error:
        return {"error": f"{name} failed with {error}."}

# %% safe_dispatch: wrong: break its schema
def safe_dispatch(call, tools, functions):
    name = call.function.name
    schemas = {tool["function"]["name"]: tool["function"]["parameters"] for tool in tools}
    if name not in schemas:
        return {"error": f"There is no tool {name}. Use one of: {', '.join(schemas)}."}
    try:
        arguments = json.loads(call.function.arguments)
        pass
    except json.JSONDecodeError:
        return {"error": "The arguments were not valid JSON. Send them again."}
    except ValidationError as error:
        return {"error": f"Invalid arguments at {error.json_path}: {error.message}"}
    try:
        return functions[name](**arguments)
    except Exception as error:
        return {"error": f"{name} failed with {type(error).__name__}."}

# %% safe_dispatch: wrong: tools that exist
def safe_dispatch(call, tools, functions):
    name = call.function.name
    schemas = {tool["function"]["name"]: tool["function"]["parameters"] for tool in tools}
    if name not in schemas:
        return {"error": f"There is no tool {name}. Use one of: the others."}
    try:
        arguments = json.loads(call.function.arguments)
        validate(arguments, schemas[name])
    except json.JSONDecodeError:
        return {"error": "The arguments were not valid JSON. Send them again."}
    except ValidationError as error:
        return {"error": f"Invalid arguments at {error.json_path}: {error.message}"}
    try:
        return functions[name](**arguments)
    except Exception as error:
        return {"error": f"{name} failed with {type(error).__name__}."}

# %% safe_dispatch: wrong: Catch json.JSONDecodeError
def safe_dispatch(call, tools, functions):
    name = call.function.name
    schemas = {tool["function"]["name"]: tool["function"]["parameters"] for tool in tools}
    if name not in schemas:
        return {"error": f"There is no tool {name}. Use one of: {', '.join(schemas)}."}
    try:
        arguments = json.loads(call.function.arguments)
        validate(arguments, schemas[name])
    except KeyError:
        return {"error": "The arguments were not valid JSON. Send them again."}
    except ValidationError as error:
        return {"error": f"Invalid arguments at {error.json_path}: {error.message}"}
    try:
        return functions[name](**arguments)
    except Exception as error:
        return {"error": f"{name} failed with {type(error).__name__}."}

# %% safe_dispatch: wrong: the error passes on the exception's own text, which
def safe_dispatch(call, tools, functions):
    name = call.function.name
    if name not in functions:
        return {"error": f"No tool {name}. The tools are {list(functions)}."}
    try:
        arguments = json.loads(call.function.arguments)
    except json.JSONDecodeError:
        return {"error": "The arguments were not valid JSON."}
    for tool in tools:
        if tool["function"]["name"] == name:
            schema = tool["function"]["parameters"]
    try:
        validate(arguments, schema)
    except ValidationError as error:
        return {"error": f"{error.json_path}: {error.message}"}
    try:
        return functions[name](**arguments)
    except Exception as error:
        return {"error": f"{name} failed with {type(error).__name__}: {error}."}

# %% safe_dispatch: wrong: valid arguments were rejected
def safe_dispatch(call, tools, functions):
    name = call.function.name
    if name not in functions:
        return {"error": f"No tool {name}. The tools are {list(functions)}."}
    try:
        arguments = json.loads(call.function.arguments)
    except json.JSONDecodeError:
        return {"error": "The arguments were not valid JSON."}
    for tool in tools:
        if tool is tools[0]:
            schema = tool["function"]["parameters"]
    try:
        validate(arguments, schema)
    except ValidationError as error:
        return {"error": f"{error.json_path}: {error.message}"}
    try:
        return functions[name](**arguments)
    except Exception as error:
        return {"error": f"{name} failed with {type(error).__name__}."}

# %% safe_dispatch: wrong: the error shows the functions themselves
def safe_dispatch(call, tools, functions):
    name = call.function.name
    if name not in functions:
        return {"error": f"No tool {name}. The tools are {functions}."}
    try:
        arguments = json.loads(call.function.arguments)
    except json.JSONDecodeError:
        return {"error": "The arguments were not valid JSON."}
    for tool in tools:
        if tool["function"]["name"] == name:
            schema = tool["function"]["parameters"]
    try:
        validate(arguments, schema)
    except ValidationError as error:
        return {"error": f"{error.json_path}: {error.message}"}
    try:
        return functions[name](**arguments)
    except Exception as error:
        return {"error": f"{name} failed with {type(error).__name__}."}

# %% safe_dispatch: wrong: a tool that raises should come back as an error dict
def safe_dispatch(call, tools, functions):
    name = call.function.name
    schemas = {tool["function"]["name"]: tool["function"]["parameters"] for tool in tools}
    if name not in schemas:
        return {"error": f"There is no tool {name}. Use one of: {', '.join(schemas)}."}
    try:
        arguments = json.loads(call.function.arguments)
        validate(arguments, schemas[name])
    except json.JSONDecodeError:
        return {"error": "The arguments were not valid JSON. Send them again."}
    except ValidationError as error:
        return {"error": f"Invalid arguments at {error.json_path}: {error.message}"}
    try:
        return functions[name](**arguments)
    except KeyError as error:
        return {"error": f"{name} failed with {type(error).__name__}."}

# %% safe_dispatch: wrong: the exception's type
def safe_dispatch(call, tools, functions):
    name = call.function.name
    schemas = {tool["function"]["name"]: tool["function"]["parameters"] for tool in tools}
    if name not in schemas:
        return {"error": f"Use one of {list(schemas)}."}
    try:
        validate(arguments := json.loads(call.function.arguments), schemas[name])
    except json.JSONDecodeError:
        return {"error": "Not valid JSON."}
    except ValidationError as error:
        return {"error": f"{error.json_path}: {error.message}"}
    try:
        return functions[name](**arguments)
    except Exception:
        return {"error": f"{name} failed."}

# %% safe_dispatch: right
def safe_dispatch(call, tools, functions):
    name = call.function.name
    schemas = {tool["function"]["name"]: tool["function"]["parameters"] for tool in tools}
    if name not in schemas:
        return {"error": "Unknown tool.", "tools": list(schemas)}
    try:
        validate(arguments := json.loads(call.function.arguments), schemas[name])
    except ValidationError as error:
        return {"error": error.message, "parameter": list(error.absolute_path)}
    except ValueError as error:
        return {"error": f"Malformed JSON: {error}"}
    try:
        return functions[name](**arguments)
    except Exception as error:
        return {"error": f"{name}({arguments}) raised {type(error)}"}

# %% with_time_limit: right
import threading

def with_time_limit(function, arguments, seconds):
    box = []

    def work():
        try:
            box.append(function(**arguments))
        except Exception as error:
            box.append(error)

    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    thread.join(seconds)
    if thread.is_alive():
        return {"error": "Too slow. It has not been cancelled."}
    if isinstance(box[0], Exception):
        raise box[0]
    return box[0]

# %% with_time_limit: right
from concurrent.futures import wait

POOL = ThreadPoolExecutor()

def with_time_limit(function, arguments, seconds):
    future = POOL.submit(lambda: function(**arguments))
    return future.result() if wait([future], seconds).done else {"error": "timed out, outcome unknown"}

# %% with_time_limit: right
def with_time_limit(function, arguments, seconds):
    pool = ThreadPoolExecutor()
    future = pool.submit(function, **arguments)
    try:
        return future.result(timeout=seconds)
    except TimeoutError:
        return {"error": "The tool took too long. It may still finish."}
    finally:
        pool.shutdown(wait=False)

# %% with_time_limit: wrong: may still finish
def with_time_limit(function, arguments, seconds):
    pool = ThreadPoolExecutor()
    future = pool.submit(function, **arguments)
    try:
        return future.result(timeout=seconds)
    except TimeoutError:
        return {"error": "Timeout"}

# %% with_time_limit: wrong: only after waiting
def with_time_limit(function, arguments, seconds):
    pool = ThreadPoolExecutor()
    try:
        return pool.submit(function, **arguments).result(timeout=seconds)
    except TimeoutError:
        return {"error": f"No result after {seconds} seconds. The tool may still finish."}
    finally:
        pool.shutdown(wait=True)

# %% with_time_limit: wrong: catch TimeoutError
def with_time_limit(function, arguments, seconds):
    pool = ThreadPoolExecutor()
    try:
        return pool.submit(function, **arguments).result(timeout=seconds)
    except ValueError:
        return {"error": f"No result after {seconds} seconds. The tool may still finish."}
    finally:
        pool.shutdown(wait=False)

# %% with_time_limit: wrong: spreads a dict
def with_time_limit(function, arguments, seconds):
    pool = ThreadPoolExecutor()
    try:
        return pool.submit(function, arguments).result(timeout=seconds)
    except TimeoutError:
        return {"error": f"No result after {seconds} seconds. The tool may still finish."}
    finally:
        pool.shutdown(wait=False)

# %% with_time_limit: wrong: a tool that takes too long should come back
def with_time_limit(function, arguments, seconds):
    pool = ThreadPoolExecutor()
    future = pool.submit(function, **arguments)
    try:
        return future.result(timeout=3)
    except TimeoutError:
        return {"error": "The tool took too long. It may still finish."}
    finally:
        pool.shutdown(wait=False)

# %% with_time_limit: wrong: did not come through
def with_time_limit(function, arguments, seconds):
    pool = ThreadPoolExecutor()
    future = pool.submit(function, **arguments)
    try:
        return future.result(timeout=seconds)
    except Exception:
        return {"error": "The tool took too long. It may still finish."}
    finally:
        pool.shutdown(wait=False)

# %% with_time_limit: fitted: as long as `seconds`
def with_time_limit(function, arguments, seconds):
    pool = ThreadPoolExecutor()
    try:
        return pool.submit(function, **arguments).result(timeout=0.05)
    except TimeoutError:
        return {"error": f"No result after {seconds} seconds. The tool may still finish."}
    finally:
        pool.shutdown(wait=False)

# %% with_time_limit: wrong: may still finish
def with_time_limit(function, arguments, seconds):
    try:
        return ThreadPoolExecutor().submit(function, **arguments).result(timeout=seconds)
    except TimeoutError:
        return {"error": "Timed out. Nothing happened, it is safe to retry."}

# %% with_time_limit: wrong: did not come through
def with_time_limit(function, arguments, seconds):
    try:
        return ThreadPoolExecutor().submit(function, **arguments).result(timeout=seconds)
    except TimeoutError:
        return {"error": "Timed out, and it may still finish."}
    except Exception as error:
        return {"error": str(error)}

# %% guard_repeats: right
def guard_repeats(function, limit=2):
    seen = []

    def wrapper(**kwargs):
        if seen.count(kwargs) >= limit:
            return {"error": "Stop repeating yourself."}
        seen.append(kwargs)
        return function(**kwargs)

    return wrapper

# %% guard_repeats: right
class guard_repeats:
    def __init__(self, function, limit=2):
        self.function, self.limit, self.history = function, limit, []

    def __call__(self, **arguments):
        self.history.append(repr(sorted(arguments.items())))
        return (
            {"error": "Again? Ask the user."}
            if self.history.count(self.history[-1]) > self.limit
            else self.function(**arguments)
        )

# %% guard_repeats: right
def guard_repeats(function, limit=2):
    counts = {}

    def guarded(**arguments):
        key = json.dumps(arguments, sort_keys=True)
        counts[key] = counts.get(key, 0) + 1
        if counts[key] > limit:
            return {"error": "You already tried this. Try something else."}
        return function(**arguments)

    return guarded

# %% guard_repeats: right
def guard_repeats(function, limit=2):
    counts = {}

    def guarded(**arguments):
        key = json.dumps(
            {k: sorted(v) if isinstance(v, list) else v for k, v in arguments.items()},
            sort_keys=True,
        )
        counts[key] = counts.get(key, 0) + 1
        if counts[key] > limit:
            return {"error": "You already tried this. Try something else."}
        return function(**arguments)

    return guarded

# %% guard_repeats: wrong: allow `limit` runs
def guard_repeats(function, limit=2):
    counts = {}

    def guarded(**arguments):
        key = json.dumps(arguments, sort_keys=True)
        counts[key] = counts.get(key, 0) + 1
        if counts[key] >= limit:
            return {"error": "You have tried exactly this already. Change it, or tell the user."}
        return function(**arguments)

    return guarded

# %% guard_repeats: wrong: another order
def guard_repeats(function, limit=2):
    counts = {}

    def guarded(**arguments):
        key = json.dumps(arguments)
        counts[key] = counts.get(key, 0) + 1
        if counts[key] > limit:
            return {"error": "You have tried exactly this already. Change it, or tell the user."}
        return function(**arguments)

    return guarded

# %% guard_repeats: wrong: Count each set of arguments apart
def guard_repeats(function, limit=2):
    counts = {}

    def guarded(**arguments):
        key = function.__name__
        counts[key] = counts.get(key, 0) + 1
        if counts[key] > limit:
            return {"error": "You have tried exactly this already. Change it, or tell the user."}
        return function(**arguments)

    return guarded

# %% guard_repeats: wrong: a call within the limit did not give the
def guard_repeats(function, limit=2):
    counts = {}

    def guarded(**arguments):
        key = json.dumps(arguments, sort_keys=True)
        counts[key] = counts.get(key, 0) + 1
        if counts[key] >= limit:
            return {"error": "You already tried this. Try something else."}
        return function(**arguments)

    return guarded

# %% guard_repeats: wrong: a call past the limit still ran
def guard_repeats(function, limit=2):

    def guarded(**arguments):
        counts = {}
        key = json.dumps(arguments, sort_keys=True)
        counts[key] = counts.get(key, 0) + 1
        if counts[key] > limit:
            return {"error": "You already tried this. Try something else."}
        return function(**arguments)

    return guarded

# %% guard_repeats: wrong: the error message says nothing
def guard_repeats(function, limit=2):
    counts = {}

    def guarded(**arguments):
        key = json.dumps(arguments, sort_keys=True)
        counts[key] = counts.get(key, 0) + 1
        if counts[key] > limit:
            return {"error": "error"}
        return function(**arguments)

    return guarded

# %% guard_repeats: right
from collections import Counter
from functools import wraps

def guard_repeats(function, limit=2):
    seen = Counter()

    @wraps(function)
    def guarded(*given, **arguments):
        seen[key := json.dumps([given, arguments], sort_keys=True)] += 1
        if seen[key] <= limit:
            return function(*given, **arguments)
        return {"error": f"Already tried {limit} times.", "hint": "Take a different approach."}

    return guarded

# %% read_file: right
def read_file(name, folder=DATA_FOLDER):
    try:
        return {"content": (folder / name).read_text()}
    except OSError:
        return {"error": name + " is missing", "files": [p.name for p in folder.iterdir()]}

# %% read_file: wrong: path.name
def read_file(name: str, folder: Path = DATA_FOLDER) -> dict:
    """Read a file from the folder."""
    if name in folder.iterdir():
        return {"content": (folder / name).read_text()}
    return {"error": f"No {name}. Try {[p.name for p in folder.iterdir()]}"}


# %% safe_dispatch: right
def safe_dispatch(call, tools, functions):
    name = call.function.name
    schemas = {tool["function"]["name"]: tool["function"]["parameters"] for tool in tools}
    if name not in functions:
        return {"error": "pick from " + str(list(functions))}
    try:
        a = json.loads(call.function.arguments)
    except ValueError:
        return {"error": "could not parse the json"}
    try:
        validate(a, schemas[name])
    except ValidationError as error:
        return {"error": error.json_path + " | " + error.message}
    try:
        return functions[name](**a)
    except Exception as e:
        return {"error": name + " " + str(type(e))}

# %% safe_dispatch: wrong: schemas[name]
def safe_dispatch(call, tools: list, functions: dict):
    """Run one call. Whatever goes wrong comes back as {"error": ...}."""
    name = call.function.name
    schemas = {tool["function"]["name"]: tool["function"]["parameters"] for tool in tools}
    if name not in functions:
        return {"error": "No such tool. These exist: " + str(list(functions))}
    try:
        arguments = json.loads(call.function.arguments)
        validate(arguments, schemas)
    except json.JSONDecodeError:
        return {"error": "That was not valid JSON"}
    except ValidationError as error:
        return {"error": error.json_path + " | " + error.message}
    try:
        return functions[name](**arguments)
    except Exception as error:
        return {"error": name + " " + type(error).__name__}


# %% safe_dispatch: wrong: the dict that json.loads gave
def safe_dispatch(call, tools: list, functions: dict):
    """Run one call. Whatever goes wrong comes back as {"error": ...}."""
    name = call.function.name
    schemas = {tool["function"]["name"]: tool["function"]["parameters"] for tool in tools}
    if name not in functions:
        return {"error": "No such tool. These exist: " + str(list(functions))}
    try:
        arguments = json.loads(call.function.arguments)
        validate(call.function.arguments, schemas[name])
    except json.JSONDecodeError:
        return {"error": "That was not valid JSON"}
    except ValidationError as error:
        return {"error": error.json_path + " | " + error.message}
    try:
        return functions[name](**arguments)
    except Exception as error:
        return {"error": name + " " + type(error).__name__}


# %% with_time_limit: right
def with_time_limit(function, arguments, seconds):
    import concurrent.futures as cf

    pool = cf.ThreadPoolExecutor(1)
    f = pool.submit(function, **arguments)
    pool.shutdown(wait=False)
    if cf.wait([f], seconds).done:
        return f.result()
    return {
        "error": "Timed out, but it could yet complete in the background; check before retrying."
    }

# %% with_time_limit: wrong: has been shut down
pool = ThreadPoolExecutor()
pool.shutdown(wait=False)


def with_time_limit(function, arguments: dict, seconds: float):
    """Call function(**arguments), but wait only so long."""
    future = pool.submit(function, **arguments)
    try:
        return future.result(timeout=seconds)
    except TimeoutError:
        return {"error": "Too slow, it may still finish"}


# %% guard_repeats: right
def guard_repeats(function, limit=2):
    counts = {}

    def guarded(**arguments):
        key = json.dumps(arguments, sort_keys=True)
        if key not in counts:
            counts[key] = 0
        if counts[key] >= limit:
            return {"error": "Repeated call. Use different arguments."}
        counts[key] += 1
        return function(**arguments)

    return guarded
