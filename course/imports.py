"""Spare the course's own programs an import that they never use."""

import sys


def skip_iri_grammar() -> None:
    """jsonschema spends over a second building this optional grammar, which no lesson uses."""
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
