"""What be_the_model and be_the_code share: a form that grows as the student plays."""

from typing import Any

import ipywidgets
from markupsafe import Markup

from course.model.dialects.chat import write_result
from course.model.reading import plain
from course.widgets.form.drawing import FormDrawing
from course.widgets.markup import join
from course.widgets.panel import Panel, row


class RolePlay(Panel):
    """`messages` is the conversation so far, as Chat Completions dicts."""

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
