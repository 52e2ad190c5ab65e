"""The frame that every interactive widget stands in, and its controls."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import ipywidgets
from markupsafe import Markup

from course.errors import CourseError
from course.widgets.markup import notice, picture, stylesheet, tag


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

    It holds its ipywidgets instead of being one, because versions 7 and 8 display differently.
    """

    def __init__(self, styles: str) -> None:
        self._styles = styles
        self._sheet = styled(ipywidgets.HTML(stylesheet(styles)), "styles")
        self.status = styled(ipywidgets.HTML(), "status")
        self.widget = ipywidgets.VBox()
        self.widget.add_class("tc")

    def still(self) -> Markup:
        """What the widget shows now, without its controls."""
        raise NotImplementedError

    def arrange(self, *children: Any) -> None:
        """Stack the children. The status line comes last, unless it is placed among them."""
        self.widget.children = tuple(dict.fromkeys([self._sheet, *children, self.status]))

    def button(self, label: str, action: Callable[[], None], *classes: str) -> Any:
        button = styled(ipywidgets.Button(description=label), *classes)
        button.on_click(self._reporting(action))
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

        return callback

    def _repr_mimebundle_(self, **_options: object) -> dict[str, object]:
        view = {"version_major": 2, "version_minor": 0, "model_id": self.widget.model_id}
        return {
            "application/vnd.jupyter.widget-view+json": view,
            "text/html": str(picture(self._styles, self.still())),
            "text/plain": f"<{type(self).__name__} widget>",
        }
