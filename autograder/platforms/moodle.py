"""Moodle: a folder, or a prefix, of `{name}_{participant}_assignsubmission_file`."""

import re
from dataclasses import replace

from autograder.intake.listing import File
from autograder.roster import Sender, tidy

NAMING = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)", re.DOTALL)


class Moodle:
    def sender(self, file: File) -> Sender | None:
        first, *rest = file.parts
        if not (match := NAMING.fullmatch(first)):
            return None
        name, number = tidy(match["name"]), match["id"]
        file = replace(file, parts=tuple(rest) or (match["file"] or first,))
        return Sender(f"moodle {number} {name}", f"{name}_{number}", name, files=[file])
