"""One call of a student's function, and the ways to say what was wrong with it."""

import copy
import difflib
import inspect
import operator
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NoReturn

from course.checks.failure import CheckFailed
from course.checks.mistakes import MISSING_AWAIT, builtins_used, likely_mistake, students_line
from course.checks.time_limits import Endless, run_coroutine, stopping_endless_loops, unwrapped
from course.checks.values import MISSING, error_text, includes, same, show, show_call

# No case provokes these, so they are never a failure that the answer should have caught.
SLIPS = (AttributeError, ImportError, NameError, TypeError)


class Trial:
    """Make one with `attempt` or `attempt_async`."""

    # Every call of an answer goes through this. The grader puts in one that hides the caller.
    call: Callable[..., Any] = operator.call

    def __init__(self, function: Any, shown: str) -> None:
        self.function = function
        self.evidence = {"We tried": shown}
        self.value: Any = MISSING
        self.error: BaseException | None = None

    def fail(self, headline: str, advice: str = "", expected: str | None = None) -> NoReturn:
        evidence = dict(self.evidence)
        if self.error:
            evidence["It raised"] = f"{type(self.error).__name__}: {self.error}"[:400]
            if line := students_line(self.error):
                evidence["At your line"] = line
        elif self.value is not MISSING:
            evidence["It returned"] = show(self.value)
        if expected:
            evidence["Expected"] = expected
        raise CheckFailed(headline, advice, evidence)

    def require(
        self, condition: Any, headline: str, advice: str = "", expected: str | None = None
    ) -> None:
        if not condition:
            self.fail(headline, advice, expected)

    def finished(self, headline: str = "", advice: str = "") -> None:
        """Fail if it raised. A headline says that the case was made to raise, as a test."""
        if self.error and headline and not isinstance(self.error, SLIPS):
            self.fail(headline, advice)
        if self.error:
            advice = "Read the error, and start from the line that raised it."
            self.fail(
                f"your code raised {type(self.error).__name__}.",
                likely_mistake(self.error) or advice,
            )

    def explain(self, pattern: str, advice: str) -> None:
        """Fail with this advice if it raised something that matches "ErrorType: message"."""
        if self.error and re.search(pattern, f"{type(self.error).__name__}: {self.error}"):
            self.fail(f"your code raised {type(self.error).__name__}.", advice)

    def returned(self, headline: str = "", advice: str = "") -> Any:
        """The value, after failing if it raised or gave nothing back."""
        self.finished(headline, advice)
        if self.value is None and "print" in builtins_used(self.function):
            self.fail(
                "it returned None.",
                "print shows a value to you. Only return hands it to the code that called.",
            )
        self.require(
            self.value is not None, "it returned None.", "Does every path end in a return?"
        )
        if pending := list(_awaitables(self.value)):
            for coroutine in filter(inspect.iscoroutine, pending):
                coroutine.close()
            self.fail("it returned work that has not been done yet.", MISSING_AWAIT)
        return self.value

    def returned_pair(self, advice: str, expected: str | None = None) -> tuple[Any, Any]:
        value = self.returned()
        is_pair = isinstance(value, tuple | list) and len(value) == 2
        self.require(is_pair, "it should return two things.", advice, expected)
        return value[0], value[1]

    def returned_function(self) -> Any:
        advice = "Define one inside, and return it without calling it."
        self.require(callable(self.returned()), "it should return a function.", advice)
        return self.value

    def expect(self, expected: Any, headline: str, advice: str = "") -> None:
        wrapped = same(self.returned(), {"result": expected})
        self.require(
            not wrapped,
            "the result is wrapped in a dict.",
            "Here, return it as it is.",
            show(expected),
        )
        self.require(same(self.value, expected), headline, advice, show(expected))

    def expect_entries(self, expected: dict[str, Any], headline: str, advice: str = "") -> None:
        """Like `expect`, for a dict that may hold more, short of an error."""
        value, wanted = self.returned(), show(expected)
        self.require(isinstance(value, dict), "it did not return a dict.", expected=wanted)
        refuses = value.get("error") or ("error" in value and not value.keys() >= expected.keys())
        self.require(not refuses, headline, advice, wanted)
        for key in expected:
            self.require_key(key, headline, "The dict lacks a key that it should have.", wanted)
        self.require(includes(value, expected), headline, advice, wanted)

    def require_key(self, key: str, headline: str, advice: str, expected: str) -> None:
        if isinstance(self.value, dict) and key in self.value:
            return
        keys = [str(each).lower() for each in self.value] if isinstance(self.value, dict) else []
        if difflib.get_close_matches(key, keys, cutoff=0.75):
            headline = "a key of the dict is not quite the one asked for."
            advice = "Look at the key's spelling. Capitals count."
        self.fail(headline, advice, expected)

    def expect_error(self, headline: str, advice: str = "", if_raised: str = "") -> str:
        """Require {"error": message}, and give all the text that the model would read."""
        value = self.returned(headline, if_raised or advice)
        wanted = '{"error": "a sentence that says what went wrong"}'
        if isinstance(value, str):
            advice = 'It returned a bare string. An error is a dict: {"error": ...}.'
        self.require_key("error", headline, advice, wanted)
        self.require(value["error"] is not None, headline, advice, wanted)
        self.require(
            isinstance(value["error"], str),
            "the error is not a string.",
            "For an exception, use str(error)." if isinstance(value["error"], Exception) else "",
            wanted,
        )
        self.require(
            error_text(value).lower().strip(".!") not in ("", "error"),
            "the error message says nothing.",
            "Write a sentence that a reader could act on.",
        )
        return " ".join(map(str, value.values()))

    def expect_raised(self, kind: type[Exception], headline: str, advice: str = "") -> None:
        """Require an exception of this class, or of a subclass."""
        if isinstance(self.error, SLIPS):
            self.finished()
        self.require(isinstance(self.error, kind), headline, advice, kind.__name__)

    @contextmanager
    def catching(self) -> Iterator[None]:
        from course.model.scripted import Runaway

        if not callable(self.function):
            self.fail(
                f"the answer is a {type(self.function).__name__}, not a function.",
                "Keep the def line as it was given.",
            )
        try:
            with stopping_endless_loops():
                yield
        except Endless:
            self.fail(
                "it never finishes, so the check stopped it.",
                "Look at each while loop. Can a round go by in which nothing changes?",
            )
        except (Exception, BaseExceptionGroup, SystemExit, Runaway) as error:
            self.note(error)

    def note(self, error: BaseException) -> None:
        """Keep what the answer raised, for the check to judge."""
        self.error = unwrapped(error)
        if isinstance(self.error, CheckFailed):
            raise self.error
        if isinstance(self.error, NotImplementedError):
            where = {"It stopped at": students_line(self.error)}
            raise CheckFailed(
                "this exercise, or one that it uses, is not written yet.",
                "Put your code in place of `raise NotImplementedError()`, and run that cell again.",
                where,
            )


def attempt(function: Any, /, *args: Any, shown: str = "", **kwargs: Any) -> Trial:
    """Call a student's function. If it is async, run it to its end."""
    trial = Trial(function, shown or _shown(function, args, kwargs))
    with trial.catching():
        value = Trial.call(function, *args, **kwargs)
        trial.value = run_coroutine(value) if inspect.iscoroutinefunction(function) else value
    return trial


async def attempt_async(function: Any, /, *args: Any, shown: str = "", **kwargs: Any) -> Trial:
    """The same, inside an async check, for an answer that must be async."""
    trial = Trial(function, shown or _shown(function, args, kwargs))
    with trial.catching():
        value = Trial.call(function, *args, **kwargs)
        trial.require(
            inspect.isawaitable(value),
            "the function is not async.",
            f"Keep `async def` as it was given. {MISSING_AWAIT}",
        )
        trial.value = await value
    return trial


def attempt_on_copy(function: Any, /, *args: Any, shown: str = "") -> Trial:
    """Call a function that must leave its arguments as they were."""
    given = copy.deepcopy(args)
    trial = attempt(function, *given, shown=shown)
    trial.returned()
    trial.require(
        given == args,
        "it changed what it was given.",
        "The caller still needs the original. Build new dicts and lists at each level that you "
        "change.",
    )
    trial.require(
        not any(trial.value is each for each in given if isinstance(each, dict | list)),
        "it returned the very object that it was given.",
        "Return a new one, so that the caller can change either without changing the other.",
    )
    return trial


def refuse_builtins(function: Any, names: set[str], headline: str, advice: str) -> None:
    if names & builtins_used(function):
        Trial(function, "reading your function").fail(headline, advice)


def recording(name: str, log: list[Any], result: Callable[..., Any]) -> Callable[..., Any]:
    """A tool that takes its arguments by name and notes each call as (name, arguments)."""

    def tool(**arguments: Any) -> Any:
        log.append((name, arguments))
        return result(**arguments)

    tool.__name__ = tool.__qualname__ = name
    return tool


def _shown(function: Any, args: Any, kwargs: Any) -> str:
    return show_call(getattr(function, "__name__", "it"), *args, **kwargs)


def _awaitables(value: Any) -> Iterator[Any]:
    if inspect.isawaitable(value):
        yield value
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _awaitables(item)
