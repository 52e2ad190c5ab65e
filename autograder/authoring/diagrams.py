"""Put each diagram into the cell that names it, so that a notebook needs no file beside it."""

import re
from base64 import b64encode
from pathlib import Path

from course.errors import CourseError

TAG = re.compile(r'<img data-diagram="([^"]*)"(?:"[^"]*"|[^">])*>')
ALT = re.compile(r'\salt="([^"]+)"')
WIDTH = 720


def with_diagrams(text: str, folder: Path) -> str:
    """Colab shows neither attachments nor SVG, so a picture goes in as a PNG's data address."""

    def embedded(tag: re.Match[str]) -> str:
        name, alt = tag[1], ALT.search(tag[0])
        if not (picture := folder / f"{name}.png").is_file():
            raise CourseError(f"There is no {picture}. `make diagrams NAMES={name}` draws it.")
        if not alt:
            raise CourseError(f'The diagram {name} needs alt="...", to say what it shows.')
        address = f"data:image/png;base64,{b64encode(picture.read_bytes()).decode()}"
        return f'<img data-diagram="{name}" alt="{alt[1]}" width="{WIDTH}" src="{address}">'

    return TAG.sub(embedded, text)
