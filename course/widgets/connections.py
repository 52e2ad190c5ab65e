"""Connections: apps × services without a shared protocol, apps + services with one."""

import ipywidgets
from markupsafe import Markup

from course.errors import CourseError
from course.widgets.markup import counted, drawing, heading, join, tag
from course.widgets.panel import Panel, row

MOST = 10
WIDTH, BOX, PITCH = 380, 80, 36
LEFT, MIDDLE, RIGHT = BOX, WIDTH / 2, WIDTH - BOX


class Connections(Panel):
    def __init__(self, apps: int, services: int) -> None:
        if not (1 <= apps <= MOST and 1 <= services <= MOST):
            raise CourseError(f"apps and services must each be between 1 and {MOST}.")
        super().__init__("connections")
        self.apps = ipywidgets.IntSlider(apps, min=1, max=MOST, description="Apps")
        self.services = ipywidgets.IntSlider(services, min=1, max=MOST, description="Services")
        self._title = heading("Connections", "How many pieces must someone write?")
        self._diagrams = ipywidgets.HTML()
        self.on_change(self._draw, self.apps, self.services)
        self.arrange(ipywidgets.HTML(self._title), row(self.apps, self.services), self._diagrams)
        self._draw()

    def _draw(self) -> None:
        self._diagrams.value = _comparison(self.apps.value, self.services.value)

    def still(self) -> Markup:
        return join([self._title, Markup(self._diagrams.value)])


def _comparison(apps: int, services: int) -> Markup:
    height = max(apps, services) * PITCH
    centre = height / 2
    app_ys, service_ys = (
        [centre + (n - (count - 1) / 2) * PITCH for n in range(count)] for count in (apps, services)
    )
    boxes = [_box(BOX / 2, y, f"App {n}") for n, y in enumerate(app_ys, 1)]
    boxes += [_box(WIDTH - BOX / 2, y, f"Service {n}") for n, y in enumerate(service_ys, 1)]
    tangle = [tag("line", x1=LEFT, y1=a, x2=RIGHT, y2=s) for a in app_ys for s in service_ys]
    spokes = [tag("line", x1=LEFT, y1=y, x2=MIDDLE - 28, y2=centre) for y in app_ys]
    spokes += [tag("line", x1=MIDDLE + 28, y1=centre, x2=RIGHT, y2=y) for y in service_ys]

    def side(hue: str, title: str, total: str, shapes: list[Markup]) -> Markup:
        lines = tag("g", shapes, stroke="gray")
        diagram = drawing(
            ".diagram", (0, 0, WIDTH, height), lines, boxes, role="img", aria_label=total
        )
        return tag(f".card.{hue}", tag(".label", title), tag("b.figure", total), diagram)

    product = f"{apps} × {services} = {counted(apps * services, 'connection')}"
    addition = f"{apps} + {services} = {apps + services} pieces"
    return tag(
        ".columns",
        side("user", "Every pair has its own plug", product, tangle),
        side("code", "One plug shape", addition, [*spokes, _box(MIDDLE, centre, "MCP", ".hub")]),
    )


def _box(x: float, y: float, name: str, kind: str = "") -> Markup:
    width = 60 if kind else BOX - 2
    frame = tag(
        f"rect{kind}",
        x=x - width / 2,
        y=y - 13,
        width=width,
        height=26,
        rx=7,
        fill="none",
        stroke="gray",
    )
    return join(
        [frame, tag(f"text{kind}", name, " ", x=x, y=y, stroke="none", dominant_baseline="central")]
    )


def connections(apps: int = 3, services: int = 4) -> Connections:
    """Sliders for the number of apps and services, and the wiring that they need."""
    return Connections(apps, services)
