"""The form: a conversation as the model receives it, to step through."""

from functools import partial
from typing import Any

import ipywidgets
from markupsafe import Markup

from course.widgets.form.drawing import VIEWS, FormDrawing
from course.widgets.markup import heading, join
from course.widgets.panel import Panel, row, show

TITLE = heading("The form", "Everything the model sees, and who wrote it")


class Form(Panel):
    def __init__(self, drawing: FormDrawing) -> None:
        super().__init__("form/form")
        self._drawing = drawing
        last = len(drawing.content.moments) - 1
        self.position = ipywidgets.IntSlider(last, max=last, readout=False, description="Replay")
        self.view = ipywidgets.ToggleButtons(options=VIEWS)
        self._page = ipywidgets.HTML()
        self.on_change(self._draw, self.position, self.view)
        # Both wrap round: a disabled button would drop the keyboard's focus.
        back = self.button("‹ Back", partial(self._move, -1))
        self._next = self.button("", partial(self._move, 1), "primary", "onward")
        replay = row(self.position, back, self._next)
        show(replay, last > 0)
        self.arrange(row(ipywidgets.HTML(TITLE), self.view, kind="spread"), replay, self._page)
        self._draw()

    def _move(self, step: int) -> None:
        self.position.value = (self.position.value + step) % (self.position.max + 1)

    def _draw(self) -> None:
        self._page.value = self._drawing.draw(self.position.value, self.view.value)
        at_end = self.position.value == self.position.max
        self._next.description = "From the start" if at_end else "Next ›"

    def still(self) -> Markup:
        # The whole conversation, wherever the replay stands: it may be the answer's only copy.
        return join([TITLE, self._drawing.draw(view=self.view.value)])


def form(messages: Any, tools: Any = None, system: Any = None) -> Form:
    """Draw OpenAI, Anthropic or pydantic-ai messages, and mark whatever is broken in them."""
    if tools is None:
        tools = getattr(messages, "tools", None)  # a Transcript remembers its own
    return Form(FormDrawing(messages, tools, system))
