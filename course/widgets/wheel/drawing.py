"""Draws next-token probabilities as a wheel, with a table beside it."""

from dataclasses import dataclass
from math import cos, sin, tau

from markupsafe import Markup

from course.model.prompt import END_OF_TURN
from course.widgets.markup import bar, drawing, join, tag

RADIUS, HOLE = 100, 38
TURNS = 2  # whole turns before a spin settles

Odds = list[tuple[str, float]]


@dataclass(frozen=True)
class Pick:
    """A token that was written, and the odds it was drawn from."""

    odds: Odds
    choice: int

    @property
    def token(self) -> str:
        return self.odds[self.choice][0]

    @property
    def probability(self) -> float:
        return self.odds[self.choice][1]


def visible(token: str) -> str:
    return (
        "end of reply"
        if token == END_OF_TURN
        else token.replace(" ", "␣").replace("\n", "↵") or "∅"
    )


def percent(probability: float) -> str:
    if probability > 0.999:
        return ">99.9%"
    return "<0.1%" if probability < 0.001 else f"{probability:.1%}"


def draw_wheel(odds: Odds, landing: int | None = None) -> Markup:
    """The wheel at rest, or spinning until slice number `landing` is under the pointer."""
    rest = max(0.0, 1 - sum(probability for _, probability in odds))
    entries = [
        (str(n + 1), f"slice{n % 8}", visible(token), p) for n, (token, p) in enumerate(odds)
    ]
    entries.append(("", "plain", "all others (a spin skips them)", rest))
    slices, lanes, start, turn = [], [], 0.0, None
    for number, (rank, hue, name, share) in enumerate(entries):
        slices.append(_slice(start, share, hue, rank))
        lanes.append(
            tag(
                f".odds.{hue}" + (".landed" if number == landing else ""),
                tag("b.rank", rank),
                " ",
                tag("code" if rank else "span.muted", name),
                " ",
                tag("span.track", bar("", 0, share)),
                tag("span.number", percent(share)),
            )
        )
        if number == landing:
            turn = f"--turn:{TURNS + 1 - start - share / 2:.4f}turn"
        start += share
    wheel = drawing(
        ".wheel",
        (-106, -114, 212, 220),
        tag("g.spinning" if turn else "g", slices, style=turn),
        tag("path.pointer", d="M-8-112H8L0-94z"),
        tag("text.hub", "next", y=-7),
        tag("text.hub", " token", y=7),
        aria_hidden="true",  # the table says the same
    )
    return tag(".dial", wheel, tag(".table", lanes))


def _slice(start: float, share: float, hue: str, rank: str) -> Markup:
    # A slice is a dash in a thick circle's outline, which also works for a whole turn.
    middle, angle = (RADIUS + HOLE) / 2, (start + share / 2) * tau
    gap = 0.003 if 0.006 < share < 0.997 else 0
    arc = tag(
        f"circle.{hue}",
        r=middle,
        fill="none",
        stroke="silver",
        pathLength=1,
        stroke_width=RADIUS - HOLE,
        stroke_dasharray=f"{share - gap:.4f} 2",
        transform=f"rotate({start * 360 - 90:.2f})",
    )
    label = tag("text", rank, x=f"{middle * sin(angle):.1f}", y=f"{-middle * cos(angle):.1f}")
    return join([arc, label if share > 0.035 else None])
