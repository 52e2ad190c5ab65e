"""What a failed check raises, and how it reads."""

import textwrap
from collections.abc import Mapping

WIDTH = 92


class CheckFailed(AssertionError):
    """The headline and advice never quote a case, so they can be shown for hidden ones too."""

    def __init__(
        self, headline: str, advice: str = "", evidence: Mapping[str, str] | None = None
    ) -> None:
        super().__init__(headline)
        self.exercise = ""
        self.headline = headline
        self.advice = advice
        self.evidence = dict(evidence or {})

    def __str__(self) -> str:
        margin = max(map(len, self.evidence), default=0) + 3
        rows = [
            f"  {label if number == 0 else '':{margin}}{line}"
            for label, text in self.evidence.items()
            for number, line in enumerate(wrapped(text, WIDTH - margin))
        ]
        advice = [f"  {line}" for line in wrapped(self.advice)]
        headline = wrapped(f"✗ {self.exercise}: {self.headline}")
        parts = (headline, rows, [*advice, f'  More help: hint("{self.exercise}")'])
        return "\n\n".join("\n".join(part) for part in parts if part)

    def _render_traceback_(self) -> list[str]:
        return str(self).splitlines()


def wrapped(text: str, width: int = WIDTH) -> list[str]:
    return [
        part
        for line in text.splitlines()
        for part in textwrap.wrap(line, width, break_on_hyphens=False)
    ]
