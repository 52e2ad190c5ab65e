"""The evaluation board: rival descriptions, compared over repeated runs."""

from collections.abc import Callable, Mapping

from IPython.core.getipython import get_ipython
from IPython.display import HTML, DisplayHandle
from markupsafe import Markup

from course.errors import CourseError
from course.stats import wilson_interval
from course.widgets.markup import bar, heading, notice, picture, tag


class EvaluationBoard:
    """`results` maps each label to its outcomes, in the order they came."""

    def __init__(self, trials: Mapping[str, Callable[[], bool]], runs: int) -> None:
        if not trials or not all(callable(trial) for trial in trials.values()):
            raise CourseError(
                "trials must map each label to a function that takes no arguments, "
                'such as {"vague": lambda: passes(vague)}.'
            )
        if runs < 1:
            raise CourseError(f"runs must be at least 1, not {runs}.")
        self.results: dict[str, list[bool]] = {label: [] for label in trials}
        self._trials, self._runs = trials, runs
        self._running = False
        self._progress = DisplayHandle()
        self._cell: int | None = None

    def run(self) -> None:
        """Take the trials in turn, so that a stop part-way still leaves a fair comparison."""
        self._running = True
        self._cell = _current_cell()
        if self._cell is not None:
            self._progress.display(HTML(self.html()))
        try:
            for _ in range(self._runs):
                for label in self._trials:
                    self.results[label].append(self._outcome(label))
                    self._redraw(self.html())
        except KeyboardInterrupt:
            pass  # the stop button keeps the runs so far
        finally:
            self._running = False
            self._redraw(self.html())

    def _outcome(self, label: str) -> bool:
        outcome = self._trials[label]()
        if outcome not in (True, False):
            raise CourseError(f"The trial {label!r} must return True or False, not {outcome!r}.")
        return bool(outcome)

    def _redraw(self, html: str) -> None:
        if self._cell is not None:
            self._progress.update(HTML(html))

    def html(self) -> str:
        done, total = sum(map(len, self.results.values())), self._runs * len(self.results)
        state = "Running" if self._running else "Finished" if done == total else "Stopped early"
        progress = tag(
            ".track.progress.code",
            bar("", 0, done / total),
            role="progressbar",
            aria_label="Runs so far",
            aria_valuenow=done,
            aria_valuemax=total,
        )
        axis = tag(".axis", (tag("span", f"{percent}% ") for percent in (0, 50, 100)))
        board = picture(
            "evaluation_board",
            heading("Evaluation board", f"{state}: {done} of {total} runs"),
            progress if self._running else None,
            (_lane(label, outcomes) for label, outcomes in self.results.items()),
            tag(".lane", tag(".muted", "Success rate and 95% interval"), axis),
            None if self._running else self._verdict(),
        )
        return str(board)

    def _verdict(self) -> Markup | None:
        if len(self.results) < 2 or not all(self.results.values()):
            return None
        intervals = {
            label: wilson_interval(sum(outcomes), len(outcomes))
            for label, outcomes in self.results.items()
        }
        best, *others = sorted(intervals, key=intervals.__getitem__, reverse=True)
        close = [f"“{label}”" for label in others if intervals[label][1] >= intervals[best][0]]
        if not close:
            return notice("good", f"“{best}” is ahead: its interval overlaps no other.")
        return notice(
            "plain",
            f"The interval of “{best}” overlaps that of {' and '.join(close)}. "
            "More runs would narrow them.",
        )

    def _repr_html_(self) -> str:
        if self._cell == _current_cell():
            self._redraw("")  # this copy replaces the one that showed the progress
        return self.html()


def _current_cell() -> int | None:
    shell = get_ipython()
    return None if shell is None else int(shell.execution_count)


def _lane(label: str, outcomes: list[bool]) -> Markup:
    successes, runs = sum(outcomes), len(outcomes)
    low, high = wilson_interval(successes, runs)
    marks = "".join("✓" if outcome else "✗" for outcome in outcomes)
    rate = bar(".dot", successes / runs, 0) if runs else None
    return tag(
        ".lane",
        tag("", tag("b", str(label)), tag(".runs", marks)),
        tag(".track", bar(".interval", low, high - low), rate),
        tag(
            ".number", tag("b", f"{successes} of {runs}"), tag(".muted", f"{low:.0%} to {high:.0%}")
        ),
    )


def evaluation_board(trials: Mapping[str, Callable[[], bool]], runs: int = 12) -> EvaluationBoard:
    """Call each trial `runs` times, and show how often it returned True."""
    board = EvaluationBoard(trials, runs)
    board.run()
    return board
