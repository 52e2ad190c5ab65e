"""Copy each student's chosen notebooks into the class folder, and record what was found."""

from pathlib import Path

from nbgrader.utils import parse_utc

from autograder.class_folder import ClassFolder
from autograder.intake.choose import INDEX, Choice, Recogniser, work_in
from autograder.intake.listing import File, Unreadable, files_in_folder
from autograder.intake.students import HandIns, new_id
from autograder.roster import HandIn, Sender, Student
from course.files import write_whole


def collect(hand_ins: HandIns, class_folder: ClassFolder, recogniser: Recogniser) -> None:
    """Students and lessons that are not in this download stay as they were."""
    hand_ins.disown({*recogniser.lessons, INDEX})
    roster = class_folder.roster()
    ids = {record.key: student_id for student_id, record in roster.items()}
    for student in hand_ins.students:
        if student.key not in ids:
            ids[student.key] = new_id(student.label, set(roster))
        record = roster.setdefault(ids[student.key], Student(key=student.key))
        record.label, record.name, record.canvas_id = student.label, student.name, student.canvas_id
    class_folder.save_roster(roster)  # before any folder is named after an id

    handed_in: set[str] = set()
    for student in hand_ins.students:
        student_id = ids[student.key]
        found = recogniser.sort(student.files)
        for lesson, choice in found.lessons.items():
            records, origin = roster[student_id].lessons, f"{hand_ins.path}/{choice.file.path}"
            earlier, target = (
                records.get(lesson, HandIn()),
                class_folder.submitted(student_id, lesson),
            )
            is_other_file = earlier.file and earlier.origin != origin
            if is_other_file and _would_bury_work(choice, target, recogniser):
                later = choice.problem or f"{choice.file.path} is blank"
                earlier.notes = [f"Kept the earlier {earlier.file}, because {later}."]
            else:
                records[lesson] = _take(choice, student, target, origin)
        roster[student_id].strays = [stray.problem for stray in found.strays]
        handed_in |= found.lessons.keys()
    for student in hand_ins.students:
        record = roster[ids[student.key]]
        _blame_strays(record, handed_in or set(recogniser.lessons), str(hand_ins.path))
    class_folder.save_roster(roster)


def _would_bury_work(choice: Choice, target: Path, recogniser: Recogniser) -> bool:
    """Students hand in whole folders, with blank copies of lessons that they did elsewhere."""
    lesson = recogniser.lessons[target.stem]
    if work_in(choice, lesson) or not target.exists():
        return False
    earlier = recogniser.sort(files_in_folder(target.parent)).lessons.get(lesson.name)
    return bool(earlier and work_in(earlier, lesson))


def _take(choice: Choice, student: Sender, target: Path, origin: str) -> HandIn:
    if choice.notebook is None:
        return HandIn(unreadable=choice.problem, origin=origin)
    notes = list(choice.notes)
    if any(choice.file.path.startswith(path) for path in student.late):
        notes.append("Canvas marks this hand-in as late.")
    if stamp := _nearest_timestamp(choice.file, student):
        try:
            when = parse_utc(stamp.read().decode("utf-8-sig").strip())
            write_whole(target.with_name("timestamp.txt"), when.isoformat(" "))
        except (Unreadable, ValueError, OverflowError):
            notes.append(f"{stamp.path} holds no date and time, so it was ignored.")
    for name, text in choice.notebook.modules.items():
        write_whole(target.with_name(name), text)
    write_whole(target, choice.file.read())
    return HandIn(file=choice.file.path, notes=notes, origin=origin)


def _nearest_timestamp(notebook: File, student: Sender) -> File | None:
    """nbgrader's record of when work came in. On a platform it could only be the student's own."""
    stamps = [
        file
        for file in student.files
        if file.name == "timestamp.txt"
        and notebook.parts[: len(file.parts) - 1] == file.parts[:-1]
        and student.key.startswith("folder")
    ]
    return max(stamps, key=lambda file: len(file.parts), default=None)


def _blame_strays(student: Student, expected: set[str], download: str) -> None:
    """A file that names no lesson may be any that the class handed in and this student did not."""
    lessons = student.lessons
    for lesson, record in list(lessons.items()):
        if record.guessed_from == download:
            del lessons[lesson]
    if student.strays:
        for lesson in expected - lessons.keys():
            lessons[lesson] = HandIn(unreadable=student.strays[0], guessed_from=download)
