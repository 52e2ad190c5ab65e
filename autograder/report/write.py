"""Write the reports. They are made afresh on every run, so marks given by hand show up."""

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from nbgrader.api import Gradebook
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from autograder.class_folder import ClassFolder
from autograder.lesson import Lesson
from autograder.platforms import CANVAS
from autograder.report.overview import Concern, Overview
from autograder.report.results import class_results
from autograder.report.sheets import grades_csv, points
from course.files import write_whole

LONGEST_COLOURED = 10_000
LEXER, FORMATTER = PythonLexer(), HtmlFormatter(nowrap=True)


def write_reports(
    class_folder: ClassFolder,
    gradebook: Gradebook,
    lessons: list[Lesson],
    failures: dict[tuple[str, str], str],
    ownerless: list[str],
) -> str:
    """Returns a few lines for the terminal."""
    pages = Environment(
        loader=PackageLoader("autograder.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters |= {"points": points, "coloured": _coloured, "sentence": _sentence}
    root = class_folder.root
    overview = Overview(concerns=[Concern(None, None, f"Not graded: {x}.") for x in ownerless])
    for student in class_results(class_folder, gradebook, lessons, failures):
        page = pages.get_template("student.html").render(student=student)
        write_whole(root / "feedback" / student.id / "index.html", page)
        overview.add(student)
    write_whole(root / "grades.csv", grades_csv(overview.students))
    write_whole(root / "canvas.csv", CANVAS.marks(overview.students, lessons))
    active = {r.lesson for s in overview.students for r in s.results if r.status != "missing"}
    shown = [lesson for lesson in lessons if lesson in active]
    page = pages.get_template("class.html").render(overview=overview, lessons=shown, name=root.name)
    write_whole(root / "class.html", page)
    return (
        f"Students: {len(overview.students)}. To look at: {len(overview.concerns)}. "
        f"To mark by hand: {overview.to_mark.total()}.\n"
        f"  Class page  {root / 'class.html'}\n"
        f"  Marks       {root / 'grades.csv'} and canvas.csv\n"
        f"  Feedback    {root / 'feedback'}"
    )


def _coloured(code: str) -> str:
    # Pygments escapes the code. Plain strings are escaped by the template.
    return Markup(highlight(code, LEXER, FORMATTER)) if len(code) < LONGEST_COLOURED else code


def _sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:].rstrip('.')}."
