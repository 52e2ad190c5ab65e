"""The error for trouble that a person can put right."""


class CourseError(Exception):
    """Its message names the cause and the way on, so it is shown without a traceback."""

    def _render_traceback_(self) -> list[str]:
        return str(self).splitlines()
