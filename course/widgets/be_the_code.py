"""Be the code: the real model asks, and the student types each result by hand."""

from typing import Any

import course
from course.errors import CourseError
from course.widgets.markup import heading
from course.widgets.panel import column, row, show, text_box
from course.widgets.role_play import RolePlay


class BeTheCode(RolePlay):
    def __init__(self, question: str, tools: list[Any]) -> None:
        title = heading("Be the code", "The real model asks. You type each result, true or not")
        super().__init__(title, question, tools)
        self._results = column()
        self._send = self.button("Send to the model", self._send_form, "primary", once=True)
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


def be_the_code(question: str, tools: list[Any]) -> BeTheCode:
    """The real model asks, and the student types the results."""
    return BeTheCode(question, tools)
