"""What the class page says about the class as a whole."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from statistics import fmean

from autograder.lesson import Lesson
from autograder.report.results import Exercise, Result, StudentResults

LISTED = 10


@dataclass
class Tally:
    lesson: Lesson
    exercise: str
    solved: int = 0
    wrong: int = 0
    skipped: int = 0

    @property
    def total(self) -> int:
        return self.solved + self.wrong + self.skipped


@dataclass(frozen=True)
class Concern:
    student: StudentResults | None
    lesson: Lesson | None
    text: str
    has_no_score: bool = False


@dataclass
class Overview:
    lessons: list[Lesson]  # those that were set, or that anyone has worked on
    students: list[StudentResults] = field(default_factory=list)
    concerns: list[Concern] = field(default_factory=list)
    to_mark: Counter[Lesson] = field(default_factory=Counter)
    late: list[tuple[StudentResults, Result]] = field(default_factory=list)
    overruled: list[tuple[StudentResults, Lesson, Exercise]] = field(default_factory=list)
    _tallies: dict[tuple[Lesson, str], Tally] = field(default_factory=dict)
    _mistakes: Counter[tuple[Lesson, str, str]] = field(default_factory=Counter)

    def add(self, student: StudentResults) -> None:
        """Count a student in, and keep the scores but not the answers."""
        brief = replace(student, results=[replace(r, exercises=[]) for r in student.results])
        self.students.append(brief)
        lessons_by_status = defaultdict(list)
        for result in student.results:
            has_no_score = result.score is None and result.status != "missing"
            if texts := result.alarms + result.notes:
                text = " ".join(["Held."] * (result.status == "held") + texts)
                self.concerns.append(Concern(brief, result.lesson, text, has_no_score))
            elif has_no_score:
                lessons_by_status[result.status].append(result.lesson)
            if result.late_penalty:
                self.late.append((brief, replace(result, exercises=[])))
            self.overruled += [
                (brief, result.lesson, e) for e in result.exercises if e.is_overruled
            ]
            if result.status == "needs marking":
                self.to_mark[result.lesson] += 1
            if result.status != "blank":
                self._count(result)
        doubt = student.doubt
        for status, lessons in lessons_by_status.items():
            lesson = lessons[0] if len(lessons) == 1 else None
            if status == "unclear whose":
                status, doubt = f"{status}. {doubt}", ""
            self.concerns.append(Concern(brief, lesson, status, has_no_score=True))
        texts = [doubt, *(f"Not graded: {stray}." for stray in student.strays)]
        self.concerns += [Concern(brief, None, text) for text in texts if text]

    def _count(self, result: Result) -> None:
        for exercise in result.exercises:
            if exercise.is_written:
                continue
            key = result.lesson, exercise.name
            tally = self._tallies.setdefault(key, Tally(*key))
            if exercise.score >= exercise.max_score:
                tally.solved += 1
            elif not exercise.attempted:
                tally.skipped += 1
            else:
                tally.wrong += 1
                if exercise.headline:
                    self._mistakes[*key, exercise.headline] += 1

    @property
    def scored(self) -> list[Result]:
        results = (result for student in self.students for result in student.results)
        return [r for r in results if r.score is not None and r.lesson in self.lessons]

    def mean_share(self, lesson: Lesson | None = None) -> float | None:
        results = [r for r in self.scored if lesson in (None, r.lesson) and r.lesson.max_score]
        return fmean((r.score or 0) / r.lesson.max_score for r in results) if results else None

    @property
    def hardest(self) -> list[Tally]:
        unsolved = [tally for tally in self._tallies.values() if tally.solved < tally.total]
        return sorted(unsolved, key=lambda t: (t.solved / t.total, -t.wrong))[:LISTED]

    @property
    def commonest(self) -> list[tuple[tuple[Lesson, str, str], int]]:
        return self._mistakes.most_common(LISTED)
