"""Be the model, or be the code: the student plays one side of the loop by hand."""

import asyncio
import inspect
import json
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import ipywidgets
from markupsafe import Markup

import course
from course.errors import CourseError
from course.model.conversation import Call
from course.model.dialects.chat import write_call, write_result
from course.model.reading import plain
from course.widgets.arguments import blank_arguments, parse_object, read_tools
from course.widgets.form.drawing import FormDrawing
from course.widgets.markup import heading, join
from course.widgets.panel import Panel, column, row, show, styled, text_box


class Roleplay(Panel):
    """A form that grows. `messages` is the conversation so far, as Chat Completions dicts."""

    def __init__(self, title: Markup, question: str, tools: list[Any]) -> None:
        super().__init__("form/form")
        self.messages: list[dict[str, Any]] = [{"role": "user", "content": question}]
        self._title, self._tools = title, plain(tools)
        self._page = ipywidgets.HTML()
        self._restart = self.button("Start again", self._start_again)

    def _open(self, *controls: Any) -> None:
        top = row(ipywidgets.HTML(self._title), self._restart, kind="spread")
        self.arrange(top, self._page, *controls)
        self._draw()

    def _start_again(self) -> None:
        del self.messages[1:]
        self._draw()

    def _draw(self) -> None:
        self._page.value = FormDrawing(self.messages, self._tools).draw()

    def _add_result(self, call_id: str, content: str) -> None:
        self.messages.append(write_result(call_id, content))

    @property
    def _answered(self) -> bool:
        return self.messages[-1]["role"] == "assistant" and not self.messages[-1].get("tool_calls")

    def still(self) -> Markup:
        return join([self._title, Markup(self._page.value)])


class BeTheModel(Roleplay):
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
        asking = column(
            self.tool, self.arguments, row(self.button("Ask for it", self._ask, "primary"))
        )
        answering = column(self.answer, row(self.button("Answer", self._answer, "primary")))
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


class BeTheCode(Roleplay):
    def __init__(self, question: str, tools: list[Any]) -> None:
        title = heading("Be the code", "The real model asks. You type each result, true or not")
        super().__init__(title, question, tools)
        self._results = column()
        self._send = self.button("Send to the model", self._send_form, "primary")
        self._open(self._results, row(self._send))

    @property
    def _calls(self) -> list[dict[str, Any]]:
        return self.messages[-1].get("tool_calls") or []

    def _send_form(self) -> None:
        typed = [box.value for box in self._results.children]
        if not all(text.strip() for text in typed):
            raise CourseError("Every call needs a result. Type one in each box.")
        for call, text in zip(self._calls, typed, strict=True):
            self._add_result(call["id"], text)
        self._draw()
        with self.working("The model is reading the form…"):
            request: dict[str, Any] = {"model": course.MODEL, "messages": self.messages}
            if self._tools:
                request["tools"] = self._tools
            reply = course.connect().chat.completions.create(**request).choices[0].message
        self.messages.append(reply.model_dump(exclude_none=True))
        self._draw()

    def _draw(self) -> None:
        super()._draw()
        self._results.children = [
            text_box(f"Result of {call['function']['name']} {call['function']['arguments']}")
            for call in self._calls
        ]
        show(self._results, bool(self._calls))
        show(self._send, not self._answered)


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


def be_the_code(question: str, tools: list[Any]) -> BeTheCode:
    """The real model asks, and the student types the results."""
    return BeTheCode(question, tools)
