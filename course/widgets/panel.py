"""The frame that every interactive widget stands in, and its controls."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import ipywidgets
from IPython.display import display, update_display
from markupsafe import Markup

from course.errors import CourseError
from course.widgets.markup import notice, picture, stylesheet, tag

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
DOUBLE_CLICK_SECONDS = 0.5
HOW_TO_WAKE = (
    "This is a saved picture. To bring its controls back, run the cells above it, then this one."
)


def styled(widget: Any, *classes: str) -> Any:
    for name in classes:
        widget.add_class(f"tc-{name}")
    return widget


def row(*children: Any, kind: str = "controls") -> Any:
    return styled(ipywidgets.HBox(children), kind)


def column(*children: Any, kind: str = "stack") -> Any:
    return styled(ipywidgets.VBox(children), kind)


def text_box(label: str, value: str = "", rows: int = 2, **options: Any) -> Any:
    """A box to type in, with its label above it."""
    box = ipywidgets.Textarea(value, description=harmless(label), rows=rows, **options)
    return styled(box, "field")


def harmless(label: str) -> str:
    """A control's label is HTML in ipywidgets 7 and text in 8, so no escaping suits both."""
    return label.replace("<", "‹").replace(">", "›").replace("$", "＄")


def show(widget: Any, visible: bool) -> None:
    widget.layout.display = None if visible else "none"


class Panel:
    """Displays as live controls where a kernel runs, and as `still()` where none does.

    These are two outputs, because JupyterLab never falls back from a widget to its HTML. The
    picture is redrawn after every action, so a saved notebook holds what the student last saw.
    It holds its ipywidgets instead of being one, because versions 7 and 8 display differently.
    """

    def __init__(self, styles: str) -> None:
        self._styles = styles
        self.widget = ipywidgets.VBox()
        self.widget.add_class("tc").add_class("tc-live")
        self._picture_id = f"tc-saved-{self.widget.model_id}"
        self._displayed: dict[str, str] | None = None
        hide_picture = f"<style>.tc.{self._picture_id} {{ display: none; }}</style>"
        sheets = str(stylesheet("controls", styles)) + hide_picture
        self._sheet = styled(ipywidgets.HTML(sheets), "styles")
        self.status = styled(ipywidgets.HTML(), "status")

    def still(self) -> Markup:
        """What the widget shows now, without its controls."""
        raise NotImplementedError

    def arrange(self, *children: Any) -> None:
        """Stack the children. The status line comes last, unless it is placed among them."""
        self.widget.children = tuple(dict.fromkeys([self._sheet, *children, self.status]))

    def button(
        self, label: str, action: Callable[[], None], *classes: str, once: bool = False
    ) -> Any:
        """With `once`, a double click acts once, and so do clicks made while it is at work."""
        button = styled(ipywidgets.Button(description=label), *classes)
        callback = self._reporting(action)
        button.on_click(_without_repeats(callback) if once else callback)
        return button

    def on_change(self, action: Callable[[], None], *controls: Any) -> None:
        for control in controls:
            control.observe(self._reporting(action), "value")

    @contextmanager
    def working(self, message: str) -> Iterator[None]:
        self.status.value = tag(".working", message, role="status")
        try:
            yield
        finally:
            self.status.value = ""

    def _reporting(self, action: Callable[[], None]) -> Callable[[object], None]:
        """Jupyter sends a callback's errors to a log that nobody opens. Show them here instead."""

        def callback(_event: object) -> None:
            self.status.value = ""
            try:
                action()
            except CourseError as error:
                self.status.value = notice("bad", str(error))
            except Exception as error:
                self.status.value = notice("bad", f"{type(error).__name__}: {error}")
            self._update_picture()

        return callback

    def _update_picture(self) -> None:
        if self._displayed and self._displayed != (latest := self._repr_mimebundle_()):
            self._displayed = latest
            update_display(latest, raw=True, display_id=self._picture_id)

    def _repr_mimebundle_(self, **_options: object) -> dict[str, str]:
        note = tag(".wake.muted", HOW_TO_WAKE)
        html = picture(self._styles, self.still(), note, classes=f"tc-saved {self._picture_id}")
        return {"text/html": str(html), "text/plain": f"<{type(self).__name__} widget>"}

    def _ipython_display_(self) -> None:
        view = {"version_major": 2, "version_minor": 0, "model_id": self.widget.model_id}
        display({WIDGET_VIEW: view, "text/plain": ""}, raw=True)
        self._displayed = self._repr_mimebundle_()
        display(self._displayed, raw=True, display_id=self._picture_id)


def _without_repeats(callback: Callable[[object], None]) -> Callable[[object], None]:
    """Clicks queue while the kernel is busy, so the pause runs from the end of the action."""
    finished = -math.inf

    def guarded(event: object) -> None:
        nonlocal finished
        if time.monotonic() - finished >= DOUBLE_CLICK_SECONDS:
            callback(event)
            finished = time.monotonic()

    return guarded
