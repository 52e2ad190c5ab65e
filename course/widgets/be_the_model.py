"""Be the model: the student writes the model's replies by hand, and the real functions run."""

import asyncio
import inspect
import json
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import ipywidgets

from course.errors import CourseError
from course.model.conversation import Call
from course.model.dialects.chat import write_call
from course.widgets.arguments import blank_arguments, parse_object, read_tools
from course.widgets.markup import heading
from course.widgets.panel import column, row, show, styled, text_box
from course.widgets.role_play import RolePlay


class BeTheModel(RolePlay):
    def __init__(
        self, question: str, tools: list[Any], functions: Mapping[str, Callable[..., Any]]
    ) -> None:
        offered = {tool.name: tool for tool in read_tools(tools)}
        if missing := [name for name in offered if name not in functions]:
            raise CourseError(f"functions has no entry for {', '.join(missing)}.")
        title = heading("Be the model", "You can only write: ask for a tool, or answer")
        super().__init__(title, question, tools)
        self._offered, self._functions = offered, functions
        self.tool = styled(ipywidgets.Dropdown(options=list(offered), description="Tool"), "field")
        self.arguments = text_box("Arguments, as JSON")
        self.answer = text_box("Or answer the user", rows=5)
        self.on_change(self._offer_blanks, self.tool)
        self._offer_blanks()
        ask = self.button("Ask for it", self._ask, "primary", once=True)
        answer = self.button("Answer", self._answer, "primary", once=True)
        asking = column(self.tool, self.arguments, row(ask))
        answering = column(self.answer, row(answer))
        self._moves = row(asking, answering, kind="columns")
        self._open(self._moves)

    def _offer_blanks(self) -> None:
        self.arguments.value = json.dumps(blank_arguments(self._offered[self.tool.value]))

    def _ask(self) -> None:
        name, arguments = self.tool.value, parse_object(self.arguments.value, "The arguments")
        call_id = f"call_{len(self.messages) // 2 + 1}"
        with self.working(f"Your code is running {name}…"):
            result = _run(self._functions[name], arguments)
        call = write_call(Call(call_id, name, json.dumps(arguments, ensure_ascii=False)))
        self.messages.append({"role": "assistant", "content": None, "tool_calls": [call]})
        self._add_result(call_id, result)
        self._draw()

    def _answer(self) -> None:
        if not self.answer.value.strip():
            raise CourseError("Type your answer first.")
        self.messages.append({"role": "assistant", "content": self.answer.value})
        self.answer.value = ""
        self._draw()

    def _draw(self) -> None:
        super()._draw()
        show(self._moves, not self._answered)


def _run(function: Callable[..., Any], arguments: dict[str, Any]) -> str:
    """What the model would be sent: the result, or the error as data."""
    try:
        result = function(**arguments)
        if inspect.iscoroutine(result):
            # The kernel's own event loop is busy running this callback.
            with ThreadPoolExecutor(1) as pool:
                result = pool.submit(asyncio.run, result).result()
    except Exception as error:
        result = {"error": f"{type(error).__name__}: {error}"}
    return (
        result if isinstance(result, str) else json.dumps(result, ensure_ascii=False, default=str)
    )


def be_the_model(
    question: str, tools: list[Any], functions: Mapping[str, Callable[..., Any]]
) -> BeTheModel:
    """The student writes the model's replies, and the real functions run."""
    return BeTheModel(question, tools, functions)
