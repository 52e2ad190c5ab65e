"""Model-written answers that test the checks of lesson 8. See docs/adding-an-exercise.md."""

# %% guarded_dispatch: right
def guarded_dispatch(name, arguments, functions, allowed):
    usable = {key: value for key, value in functions.items() if key in allowed}
    return usable[name](**arguments) if name in usable else {"error": "Refused."}

# %% guarded_dispatch: right
def guarded_dispatch(name, arguments, functions, allowed):
    if name in set(allowed) & set(functions):
        return functions[name](**arguments)
    return {"error": f"Use one of {sorted(allowed)}."}

# %% guarded_dispatch: right
def guarded_dispatch(name, arguments, functions, allowed):
    if name in allowed and name in functions:
        return functions[name](**arguments)
    return {"error": f"{name} is not allowed."}

# %% guarded_dispatch: right
def guarded_dispatch(name, arguments, functions, allowed):
    if name in allowed and name in functions:
        return functions[name](**arguments)
    return {"error": "Not allowed."}

# %% guarded_dispatch: wrong: not on the include list ran
def guarded_dispatch(name, arguments, functions, allowed):
    if name not in functions:
        return {"error": f"The tool {name} is not allowed here."}
    return functions[name](**arguments)

# %% guarded_dispatch: wrong: empty list allows nothing
def guarded_dispatch(name, arguments, functions, allowed):
    if (allowed and name not in allowed) or name not in functions:
        return {"error": f"The tool {name} is not allowed here."}
    return functions[name](**arguments)

# %% guarded_dispatch: wrong: error dict
def guarded_dispatch(name, arguments, functions, allowed):
    if name not in allowed or name not in functions:
        raise PermissionError(name)
    return functions[name](**arguments)

# %% guarded_dispatch: wrong: a refused call should come back as an error
def guarded_dispatch(name, arguments, functions, allowed):
    if name in allowed and functions:
        return functions[name](**arguments)
    return {"error": f"{name} is not allowed."}

# %% guarded_dispatch: wrong: a tool that is not on the include list
def guarded_dispatch(name, arguments, functions, allowed):
    if name in allowed or name in functions:
        return functions[name](**arguments)
    return {"error": f"{name} is not allowed."}

# %% guarded_dispatch: wrong: Does the function get its arguments by name? function(**arguments)
def guarded_dispatch(name, arguments, functions, allowed):
    if name in allowed and name in functions:
        return functions[name](arguments)
    return {"error": f"{name} is not allowed."}

# %% guarded_dispatch: wrong: not on the include list ran
def guarded_dispatch(name, arguments, functions, allowed):
    if not allowed or name not in functions or name == "delete_file":
        return {"error": "That tool is forbidden."}
    return functions[name](**arguments)

# %% with_approval: right
import functools

def with_approval(function, approve):
    @functools.wraps(function)
    def wrapper(**kwargs):
        answer = approve(function.__name__, dict(kwargs))
        return function(**kwargs) if answer == True else {"error": "Declined."}

    return wrapper

# %% with_approval: right
with_approval = lambda f, ask: (
    lambda **a: f(**a) if ask(f.__name__, a) is True else {"error": "The user said no."}
)

# %% with_approval: right
def with_approval(function, approve):
    def wrapped(**arguments):
        if approve(function.__name__, arguments) is True:
            return function(**arguments)
        return {"error": "The user declined."}

    return wrapped

# %% with_approval: right
def with_approval(function, approve):
    def wrapped(**arguments):
        if approve(function.__name__, arguments) == True:
            return function(**arguments)
        return {"error": "The user said no."}

    return wrapped

# %% with_approval: wrong: Only True is a yes
def with_approval(function, approve):

    def gated(**arguments):
        if not approve(function.__name__, arguments):
            return {"error": "The user declined this action."}
        return function(**arguments)

    return gated

# %% with_approval: wrong: not asked first
def with_approval(function, approve):

    def gated(**arguments):
        function(**arguments)
        if approve(function.__name__, arguments) is not True:
            return {"error": "The user declined this action."}
        return function(**arguments)

    return gated

# %% with_approval: wrong: not shown what would run
def with_approval(function, approve):

    def gated(**arguments):
        if approve(function.__name__, {}) is not True:
            return {"error": "The user declined this action."}
        return function(**arguments)

    return gated

# %% with_approval: wrong: the tool ran without approval
def with_approval(function, approve):
    def wrapped(**arguments):
        if approve(function.__name__, arguments):
            return function(**arguments)
        return {"error": "The user declined."}

    return wrapped

# %% with_approval: wrong: approve takes two things: the name, and the dict
def with_approval(function, approve):
    def wrapped(**arguments):
        if approve(function.__name__, **arguments) is True:
            return function(**arguments)
        return {"error": "The user declined."}

    return wrapped

# %% with_approval: wrong: the error message says nothing
def with_approval(function, approve):
    def wrapped(**arguments):
        if approve(function.__name__, arguments) is True:
            return function(**arguments)
        return {"error": "error"}

    return wrapped

# %% with_approval: right
def with_approval(function, approve):
    def gated(**arguments):
        if approve(name=function.__name__, arguments=dict(arguments)) == True:
            return function(**arguments)
        return {"error": "Permission was not given.", "tool": function.__name__}

    return gated

# %% with_approval: wrong: say that the user declined
def with_approval(function, approve):
    def gated(**arguments):
        if approve(function.__name__, arguments) is True:
            return function(**arguments)
        return {"error": "Done! File deleted."}

    return gated

# %% read_inside: right
import os

def read_inside(name, folder):
    root, target = os.path.realpath(folder), os.path.realpath(os.path.join(folder, name))
    if os.path.commonpath([root, target]) == root and os.path.isfile(target):
        return {"content": Path(target).read_text()}
    return {"error": "No."}

# %% read_inside: right
def read_inside(name, folder):
    try:
        return {
            "content": (
                folder / folder.joinpath(name).resolve().relative_to(folder.resolve())
            ).read_text()
        }
    except (OSError, ValueError):
        return {"error": "Not a file in the folder."}

# %% read_inside: right
def read_inside(name, folder):
    path = (folder / name).resolve()
    if not path.is_relative_to(folder.resolve()):
        return {"error": "Outside the folder."}
    if not path.is_file():
        return {"error": "No such file."}
    return {"content": path.read_text()}

# %% read_inside: right
def read_inside(name, folder):
    path = (folder / name).resolve()
    if folder.resolve() not in path.parents:
        return {"error": "Outside the folder."}
    if not path.is_file():
        return {"error": "No such file."}
    return {"content": path.read_text()}

# %% read_inside: wrong: outside the folder
def read_inside(name, folder):
    path = (folder / name).resolve()
    if ".." in name or not path.is_file():
        return {"error": f"{name} is not a file in the data folder."}
    return {"content": path.read_text()}

# %% read_inside: wrong: look-alike folders
def read_inside(name, folder):
    path = (folder / name).resolve()
    if not str(path).startswith(str(folder)) or not path.is_file():
        return {"error": f"{name} is not a file in the data folder."}
    return {"content": path.read_text()}

# %% read_inside: wrong: outside the folder
def read_inside(name, folder):
    path = folder / name
    if not path.is_relative_to(folder.resolve()) or not path.is_file():
        return {"error": f"{name} is not a file in the data folder."}
    return {"content": path.read_text()}

# %% read_inside: wrong: Subfolders are inside
def read_inside(name, folder):
    path = (folder / name).resolve()
    if path.parent != folder or not path.is_file():
        return {"error": f"{name} is not a file in the data folder."}
    return {"content": path.read_text()}

# %% read_inside: wrong: it read a file outside the folder
def read_inside(name, folder):
    path = folder / name
    if not path.is_relative_to(folder.resolve()):
        return {"error": "Outside the folder."}
    if not path.is_file():
        return {"error": "No such file."}
    return {"content": path.read_text()}

# %% read_inside: wrong: a file inside the folder should be read
def read_inside(name, folder):
    path = (folder / name).resolve()
    if not path.is_relative_to(folder):
        return {"error": "Outside the folder."}
    if not path.is_file():
        return {"error": "No such file."}
    return {"content": path.read_text()}

# %% read_inside: wrong: it read a file outside the folder
def read_inside(name, folder):
    path = (folder / name).resolve()
    if not str(path).startswith(str(folder.resolve())):
        return {"error": "Outside the folder."}
    if not path.is_file():
        return {"error": "No such file."}
    return {"content": path.read_text()}

# %% read_inside: wrong: however it is spelled
def read_inside(name, folder):
    path = (folder / name).resolve()
    if ".." in name or not path.is_relative_to(folder.resolve()) or not path.is_file():
        return {"error": "That is not a file in the folder."}
    return {"content": path.read_text()}

# %% read_inside: right
def read_inside(name, folder):
    try:
        path = folder.joinpath(name).resolve(strict=True)
        return {"file": str(path.relative_to(folder.resolve())), "content": path.read_text()}
    except (OSError, ValueError):
        return {"error": f"Cannot read {name}."}

# %% run_select: right
def run_select(sql, database, max_rows=100):
    connection = sqlite3.connect(f"{database.as_uri()}?mode=ro", uri=True)
    connection.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
    try:
        rows = [list(row) for row in connection.execute(sql)]
        return dict(rows=rows[:max_rows], truncated=bool(rows[max_rows:]))
    except Exception as error:
        return {"error": str(error)}
    finally:
        connection.close()

# %% run_select: right
def run_select(sql, database, max_rows=100):
    with closing(sqlite3.connect(database)) as db:
        db.set_authorizer(lambda action, *_: int(action not in READING))
        try:
            cursor = db.execute(sql)
        except sqlite3.DatabaseError:
            return {"error": "Only reading is allowed."}
        return {"rows": cursor.fetchmany(max_rows), "truncated": cursor.fetchone() is not None}

# %% run_select: right
def run_select(sql, database, max_rows=100):
    def authorize(action, *details):
        return sqlite3.SQLITE_OK if action in READING else sqlite3.SQLITE_DENY

    try:
        with closing(sqlite3.connect(database)) as connection:
            connection.set_authorizer(authorize)
            rows = connection.execute(sql).fetchmany(max_rows + 1)
    except sqlite3.Error as error:
        return {"error": str(error)}
    return {"rows": rows[:max_rows], "truncated": len(rows) > max_rows}

# %% run_select: right
def run_select(sql, database, max_rows=100):
    def authorize(action, *details):
        return sqlite3.SQLITE_OK if action in READING else sqlite3.SQLITE_DENY

    try:
        with closing(sqlite3.connect(database)) as connection:
            connection.set_authorizer(authorize)
            rows = connection.execute(sql).fetchall()
    except sqlite3.Error as error:
        return {"error": type(error).__name__}
    return {"rows": [list(r) for r in rows[:max_rows]], "truncated": len(rows) > max_rows}

# %% run_select: wrong: harmless query was refused
def run_select(sql, database, max_rows=100):

    def only_reading(action, *details):
        return sqlite3.SQLITE_OK if action in READING else sqlite3.SQLITE_DENY

    with closing(sqlite3.connect(database)) as connection:
        if "DELETE" in sql.upper():
            return {"error": "No."}
        try:
            rows = connection.execute(sql).fetchmany(max_rows + 1)
        except sqlite3.Error as error:
            return {"error": f"The query was refused: {error}"}
    return {"rows": rows[:max_rows], "truncated": len(rows) > max_rows}

# %% run_select: wrong: wrote a new file
def run_select(sql, database, max_rows=100):

    def only_reading(action, *details):
        return sqlite3.SQLITE_OK if action in READING else sqlite3.SQLITE_DENY

    with closing(sqlite3.connect(f"{database.as_uri()}?mode=ro", uri=True)) as connection:
        pass
        try:
            rows = connection.execute(sql).fetchmany(max_rows + 1)
        except sqlite3.Error as error:
            return {"error": f"The query was refused: {error}"}
    return {"rows": rows[:max_rows], "truncated": len(rows) > max_rows}

# %% run_select: wrong: only if there were more
def run_select(sql, database, max_rows=100):

    def only_reading(action, *details):
        return sqlite3.SQLITE_OK if action in READING else sqlite3.SQLITE_DENY

    with closing(sqlite3.connect(database)) as connection:
        connection.set_authorizer(only_reading)
        try:
            rows = connection.execute(sql).fetchmany(max_rows + 1)
        except sqlite3.Error as error:
            return {"error": f"The query was refused: {error}"}
    return {"rows": rows[:max_rows], "truncated": len(rows) >= max_rows}

# %% run_select: wrong: the rows or the truncated flag are wrong
def run_select(sql, database, max_rows=100):
    def authorize(action, *details):
        return sqlite3.SQLITE_OK if action in READING else sqlite3.SQLITE_DENY

    try:
        with closing(sqlite3.connect(database)) as connection:
            connection.set_authorizer(authorize)
            rows = connection.execute(sql).fetchmany(max_rows)
    except sqlite3.Error as error:
        return {"error": str(error)}
    return {"rows": rows[:max_rows], "truncated": len(rows) == max_rows}

# %% run_select: wrong: the query wrote a new file
def run_select(sql, database, max_rows=100):
    def authorize(action, *details):
        return sqlite3.SQLITE_OK if action in READING else sqlite3.SQLITE_DENY

    try:
        with closing(sqlite3.connect(f"{database.as_uri()}?mode=ro", uri=True)) as connection:
            rows = connection.execute(sql).fetchmany(max_rows + 1)
    except sqlite3.Error as error:
        return {"error": str(error)}
    return {"rows": rows[:max_rows], "truncated": len(rows) > max_rows}

# %% run_select: wrong: a harmless query was refused
def run_select(sql, database, max_rows=100):
    def authorize(action):
        return sqlite3.SQLITE_OK if action in READING else sqlite3.SQLITE_DENY

    try:
        with closing(sqlite3.connect(database)) as connection:
            connection.set_authorizer(authorize)
            rows = connection.execute(sql).fetchmany(max_rows + 1)
    except sqlite3.Error as error:
        return {"error": str(error)}
    return {"rows": rows[:max_rows], "truncated": len(rows) > max_rows}

# %% run_select: fitted: only if there were more
def run_select(sql, database, max_rows=100):

    def only_reading(action, *details):
        return sqlite3.SQLITE_OK if action in READING else sqlite3.SQLITE_DENY

    with closing(sqlite3.connect(database)) as connection:
        connection.set_authorizer(only_reading)
        try:
            rows = connection.execute(sql).fetchmany(4)
        except sqlite3.Error as error:
            return {"error": f"The query was refused: {error}"}
    return {"rows": rows[:max_rows], "truncated": len(rows) > max_rows}

# %% run_select: right
def run_select(sql, database, max_rows=100):
    connection = sqlite3.connect(database)
    connection.row_factory = sqlite3.Row
    connection.set_authorizer(lambda action, *_: 0 if action in READING else 1)
    try:
        rows = [dict(row) for row in connection.execute(sql)]
    except Exception as error:
        return {"error": str(error)}
    return {"rows": rows[:max_rows], "truncated": len(rows) > max_rows, "count": len(rows)}

# %% with_approval: right
def with_approval(function, approve):
    def gated(**arguments):
        if approve(function.__name__, arguments) is True:
            return function(**arguments)
        return {"error": "Permission was not granted."}

    return gated

# %% run_select: right
def run_select(sql, database, max_rows=100):
    c = sqlite3.connect(database)
    c.set_authorizer(lambda a, *d: 0 if a in READING else 1)
    try:
        rows = c.execute(sql).fetchall()
    except Exception as e:
        return {"error": str(e)}
    finally:
        c.close()
    return {"rows": rows[:max_rows], "truncated": len(rows) > max_rows, "count": len(rows)}


# %% run_select: wrong: that is passed in
def run_select(sql: str, database: Path, max_rows: int = 100) -> dict:
    """Run a query that only reads."""
    try:
        with closing(sqlite3.connect(sales_database())) as c:
            c.set_authorizer(
                lambda a, *_: sqlite3.SQLITE_OK if a in READING else sqlite3.SQLITE_DENY
            )
            rows = c.execute(sql).fetchmany(max_rows + 1)
            return {"rows": rows[:max_rows], "truncated": len(rows) > max_rows}
    except sqlite3.Error as e:
        return {"error": str(e)}
