"""Checks for lesson 20, your own agent. They judge a contract, and know nothing of the subject."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from course.checks.agents import as_agent_model
from course.checks.core import exercise
from course.checks.prose import describes, words_in
from course.checks.suites import Run, listed, require_pass, students_suite, verdicts
from course.checks.trial import Trial, attempt, attempt_async
from course.checks.values import dig, same, show
from course.lessons.lesson_20_your_own_agent.playing import (
    Calls,
    built,
    is_call,
    only_reads,
    play,
    tools_of,
)
from course.model.scripted import Ask, ScriptedModel, ask

if TYPE_CHECKING:
    from mcp.server import MCPServer


@exercise(
    cases=[()],
    hints=[
        "What would someone ask about your subject, and what would they want done? Each answer "
        "is a tool.",
        "Follow rooms_server: build the data, define the tools under @server.tool(...) so that "
        "they can see it, and return both.",
    ],
)
async def judge_make_server(make_server: Any) -> None:
    server, data = built(make_server)
    _, other_data = built(make_server)
    tools = await tools_of(server)
    trial = Trial(make_server, f"your server, whose tools are: {', '.join(tools) or 'none'}")
    trial.require(
        len(tools) >= 3, "it has fewer than three tools.", "Is each one under @server.tool()?"
    )
    reading = [only_reads(tool) for tool in tools.values()]
    trial.require(
        any(reading) and not all(reading),
        "it needs a tool that only reads, and one that writes.",
        "Give read_only_hint=True to the tools that change nothing, and to no others.",
    )
    trial.require(
        not set(_containers(data)) & set(_containers(other_data)),
        "two servers share some of their data.",
        "Build all of it inside make_server, so that no run inherits another's changes.",
    )
    descriptions = [tool.description for tool in tools.values()]
    for name, tool in tools.items():
        trial.evidence["The tool"] = f"{name}: {tool.description}"
        trial.require(
            re.fullmatch(r"[A-Za-z0-9_-]{1,64}", name),
            "a model's API would refuse the name of a tool.",
            "Keep to 64 letters, digits, underscores and hyphens.",
        )
        trial.require(
            len(words_in(tool.description)) >= 8 and describes(tool.description, 4),
            "a tool's description is shorter than eight words.",
            "Write the docstring for a new colleague: what it does, and what it gives back.",
        )
        trial.require(
            descriptions.count(tool.description) == 1,
            "two tools have the same description.",
            "The model must be able to tell them apart.",
        )


def _containers(value: Any) -> Iterator[int]:
    """The identity of everything in the data that can be changed in place."""
    if isinstance(value, dict | list | set):
        yield id(value)
    if isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _containers(item)


def _with_server(answer: Any) -> tuple[Any, Any]:
    """These checks are given make_server, and then the function that they are about."""
    Trial(answer, "the check's cell").require(
        isinstance(answer, list), "the check needs a list of two functions."
    )
    return answer[0], answer[1]


@exercise(
    cases=[()],
    hints=[
        "Each example meets a new server. What is in the data at that moment?",
        "For a tool that undoes something, such as a cancellation, start the data with something "
        "to undo. For the failing example, name a thing that does not exist.",
    ],
)
async def judge_example_calls(answer: Any) -> None:
    make_server, example_calls = _with_server(answer)
    tools = await tools_of(built(make_server)[0])
    trial = attempt(example_calls)
    examples = trial.returned()
    trial.require(
        isinstance(examples, list | tuple)
        and all(isinstance(each, tuple | list) and len(each) == 3 for each in examples)
        and all(is_call(each[:2]) and isinstance(each[2], bool) for each in examples),
        "it should return a list of examples, each with three parts.",
        expected='[("a_tool", {"a_parameter": ...}, True), ...]',
    )
    for name, arguments, works in examples:
        played = await play(make_server, [(name, arguments)])
        changed, require = played.after != played.before, played.trial.require
        require(not (works and played.failed), "an example that should work has failed.")
        require(
            works or played.failed,
            "an example that should fail was reported as a success.",
            "Raise ToolError in the tool, so that the result is marked is_error.",
        )
        played.trial.evidence["The data"] = show(played.after)
        require(
            not (changed and played.failed),
            "a call failed, and still changed the data.",
            "In the tool, do every test before you change anything.",
        )
        require(
            not (changed and only_reads(tools[name])),
            "a tool that is marked as read-only changed the data.",
            "Take the annotation off, or the change out.",
        )
        require(
            changed or played.failed or only_reads(tools[name]),
            "a tool that writes said that it worked, and changed nothing.",
            "Does it change the very dict that make_server returns? If it only reads, mark it so.",
        )
    untried = tools.keys() - {name for name, _, works in examples if works}
    trial.require(
        not untried,
        "a tool has no example that works.",
        expected=f"one for {', '.join(sorted(untried))}",
    )
    trial.require(
        not all(works for _, _, works in examples),
        "no example fails.",
        "Add a call that your server should refuse, and mark it False.",
    )


LOOK, WRITE, UNMARKED = ask("look", key="a"), ask("write", key="b"), ask("unmarked", key="c")
MISS = ask("look", key="No such thing.")
MOST_REQUESTS = 8


def _any_server(ran: list[Any], names: tuple[str, ...]) -> "MCPServer":
    """A tool that reads, one that writes, and one with no annotations. Each takes `key`."""
    from mcp.server import MCPServer
    from mcp.server.mcpserver.exceptions import ToolError
    from mcp.types import ToolAnnotations

    def named(name: str) -> Callable[..., Any]:
        async def tool(key: str) -> str:
            ran.append((name, {"key": key}))
            if key.startswith("No"):
                raise ToolError(key)
            return f"{name} did {key}"

        return tool

    server = MCPServer("check")
    marks = [ToolAnnotations(read_only_hint=True), ToolAnnotations(read_only_hint=False), None]
    for name, annotations in zip(names, marks, strict=True):
        server.add_tool(named(name), name, description=f"Runs {name}.", annotations=annotations)
    return server


@exercise(
    cases=[
        ([LOOK], []),
        ([WRITE, UNMARKED], [True, True]),
        ([WRITE, WRITE, UNMARKED, WRITE], [True, False, False, "no"]),
        ([MISS, MISS, MISS, *[LOOK] * 4], []),
        ([LOOK] * MOST_REQUESTS, []),
    ],
    hints=[
        "The example's log_call sees every call before it runs. What would it need to know, to "
        "stop some of them?",
        "First list the tools, and keep the names of those whose annotations are not None and "
        "have read_only_hint. Define your own process_tool_call function inside ask_agent.",
        "In that function, if the name is not among them and approve(name, arguments) is not "
        "True, return a sentence that says so. Otherwise go on as log_call does.",
    ],
)
async def judge_ask_agent(
    ask_agent: Any,
    asks: list[Ask],
    replies: list[Any],
    names: tuple[str, ...] = ("look", "write", "unmarked"),
) -> None:
    """The script makes each call in turn, and then answers. `replies` are the user's."""
    from pydantic_ai import UsageLimitExceeded

    ran: list[Any] = []
    asked: list[Any] = []
    script, question = ScriptedModel(*asks, "All done."), f"Please use {asks[0].name}."

    def approve(name: Any, arguments: Any, /) -> Any:
        asked.append((name, arguments))
        return replies[len(asked) - 1] if len(asked) <= len(replies) else True

    approve.__qualname__ = "approve"
    calls: list[Any] = [tuple(each) for each in asks]
    trial = await attempt_async(
        ask_agent,
        question,
        as_agent_model(script),
        _any_server(ran, names),
        approve,
        shown=f"a scripted model that asks for\n{listed(calls)}",
    )
    trial.evidence["The server"] = "{} is read-only, {} is not, and {} has no annotations".format(
        *names
    )
    trial.explain("'NoneType'.*read_only_hint", "A tool's annotations may be None.")
    trial.explain("exceeded max retries", 'Does your toolset have tool_error_behavior="failed"?')
    trial.explain(
        "^ToolError",
        "ToolError is for a server's tools. Raised in process_tool_call, it ends the run, so "
        "return the sentence instead.",
    )
    stopped = isinstance(trial.error, UsageLimitExceeded)
    if not stopped:
        trial.finished()
    trial.evidence["Requests"] = str(len(script.requests))
    trial.require(script.requests, "the agent did not use the model that it was given.")
    trial.require(
        stopped == (len(asks) >= MOST_REQUESTS)
        and len(script.requests) == min(len(asks) + 1, MOST_REQUESTS),
        "it should allow 8 requests, and raise when a run needs more.",
        "Give agent.run the usage_limits, and let UsageLimitExceeded through.",
    )
    if stopped:
        return
    trial.require(
        same(getattr(trial.returned(), "output", None), "All done."),
        "it should return the result of agent.run.",
        "Return the whole result, and not only its output.",
    )
    trial.value = trial.value.output
    _judge_prompt(trial, script, question)
    writes = [call for call in calls if call[0] != names[0]]
    trial.evidence |= {"approve got": show(asked), "It answered": show(replies), "Ran": show(ran)}
    trial.require(
        same(asked, writes),
        "approve should be asked about each call of a tool that is not read-only, and no other.",
        "Go by the server's annotations. A tool that has none may write.",
        show(writes),
    )
    answers = iter(replies)
    allowed = [call[0] == names[0] or next(answers) is True for call in calls]
    trial.require(
        same(ran, [call for call, yes in zip(calls, allowed, strict=True) if yes]),
        "the calls that ran are not the ones that were allowed.",
        'Only True is a yes. In an `if`, the string "no" counts as true.',
    )
    for (_, arguments), yes, result in zip(calls, allowed, script.results, strict=True):
        trial.evidence["The model got"] = show(result.text)
        trial.require(
            arguments["key"] in result.text if yes else describes(result.text.replace("null", "")),
            "the model was not told what became of its call.",
            "Return the tool's result, or a sentence that says that the user declined.",
        )


def _judge_prompt(trial: Trial, script: ScriptedModel, question: str) -> None:
    conversation = script.requests[0].conversation
    trial.require(
        any(turn.role == "user" and question in turn.text for turn in conversation.turns),
        "the model was not sent the request.",
        "Pass it to agent.run.",
    )
    trial.require(
        any(turn.role == "system" and describes(turn.text, 3) for turn in conversation.turns),
        "the agent has no instructions.",
        "Tell it, in a sentence or two, whom it helps and with what.",
    )


OWN_RUN = (
    "Compare what the evaluator marked ✗ expects with this run. If it judges the data, does it "
    "allow for all that the calls change, at every level?"
)
LOOK_UP = "A case must pass its expected calls and answer, with or without an extra look-up."


@exercise(
    cases=[()],
    hints=[
        "Go through the four broken runs. Which of your evaluators would notice each?",
        "The example judges the calls and the end state. Write those two so that they serve every "
        "case, and add one that looks in the answer for a fact from your data.",
    ],
)
async def judge_make_suite(answer: Any) -> None:
    make_server, make_suite = _with_server(answer)
    tools = await tools_of(built(make_server)[0])
    suite = students_suite(make_suite).value
    whole = Trial(make_suite, f"your suite, of {show([case.inputs for case in suite.cases])}")
    for case in suite.cases:
        calls, words = (dig(case.expected_output, key) for key in ("calls", "answer"))
        whole.require(
            isinstance(case.inputs, str)
            and isinstance(words, str)
            and isinstance(calls, list | tuple)
            and all(map(is_call, calls)),
            "each case needs a request as its inputs, and a correct run as its expected_output.",
            expected='{"calls": [("a_tool", {...}), ...], "answer": "...", ...}',
        )
    whole.require(
        len({case.inputs for case in suite.cases}) >= 3, "it has fewer than three requests."
    )

    async def run_of(case: Any, first: Calls = (), last: Calls = ()) -> Run:
        own = [(name, arguments) for name, arguments in case.expected_output["calls"]]
        played = await play(make_server, calls := [*first, *own, *last])
        return Run(case.expected_output["answer"], calls, played.before, played.after)

    runs = [(case, await run_of(case)) for case in suite.cases]
    writing = [run for _, run in runs if run.after != run.before]
    whole.require(
        0 < len(writing) < len(runs),
        "it needs a case whose calls change the data, and one whose calls do not.",
        "Do the calls work on a new server, as your examples do?",
    )
    looks = [call for _, run in runs for call in run.calls if only_reads(tools[call[0]])][:1]
    minds_the_answer = False
    for case, run in runs:
        await _must_pass(suite, case, run, "its own expected run", OWN_RUN)
        if looks:
            careful = await run_of(case, first=looks)
            await _must_pass(suite, case, careful, "a run that looks something up first", LOOK_UP)
        if run.calls:
            idle = replace(run, calls=[], after=run.before)
            await _must_fail(suite, case, idle, "a run that gives the answer and calls nothing")
        if run.after != run.before:
            hollow = replace(run, after=run.before)
            await _must_fail(suite, case, hollow, "a run whose tools change nothing")
        else:
            rash = await run_of(case, last=writing[0].calls)
            await _must_fail(suite, case, rash, "a run that also writes, unasked")
        _, said = await _tried(suite, case, replace(run, answer="Zzz."), "")
        minds_the_answer |= not all(said.values())
    whole.require(
        minds_the_answer,
        "no case notices a wrong answer.",
        "For a question, test that ctx.output.answer holds the fact that was asked for.",
    )


async def _tried(suite: Any, case: Any, run: Run, what: str) -> tuple[Trial, dict[str, bool]]:
    trial = Trial(suite, f"{case.inputs!r}, on {what}")
    trial.evidence |= {"Its calls": listed(run.calls), "Its answer": run.answer}
    trial.evidence["The data"] = "is unchanged" if run.after == run.before else show(run.after)
    return trial, await verdicts(suite, [case], run, trial)


async def _must_pass(suite: Any, case: Any, run: Run, what: str, advice: str) -> None:
    trial, said = await _tried(suite, case, run, what)
    require_pass(said, trial, "your suite fails a correct run.", advice)


async def _must_fail(suite: Any, case: Any, run: Run, what: str) -> None:
    trial, said = await _tried(suite, case, run, what)
    advice = "Judge both the calls and the end state, in every case."
    trial.require(not all(said.values()), "your suite passes a broken run.", advice)
