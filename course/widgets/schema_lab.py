"""The schema lab: a definition beside the arguments it accepts, and what it costs."""

import json
from collections.abc import Iterable
from functools import partial
from typing import Any

import ipywidgets
from markupsafe import Markup

from course.errors import CourseError
from course.model.conversation import Tool
from course.model.prompt import tool_tokens
from course.model.reading import plain, read
from course.model.rulebook import faults
from course.widgets.arguments import blank_arguments, parse_object
from course.widgets.markup import counted, heading, join, notice, pretty, shorten, tag
from course.widgets.panel import Panel, column, row, text_box

TITLE = heading("Schema lab", "Edit either side, and see what the schema lets through")


class SchemaLab(Panel):
    def __init__(self, tool: Any, examples: Iterable[dict[str, Any]]) -> None:
        super().__init__("schema_lab")
        self._examples = [plain(example) for example in examples]
        self._first_cost: int | None = None
        tools = read([], [tool]).tools
        start = self._examples[0] if self._examples else blank_arguments(tools[0]) if tools else {}
        self.definition = text_box("Definition", pretty(plain(tool)), rows=20)
        self.arguments = text_box("Arguments", pretty(start), rows=6)
        self._cost, self._verdict = ipywidgets.HTML(), ipywidgets.HTML()
        self._example_verdicts = [ipywidgets.HTML() for _ in self._examples]
        samples = [
            row(self.button(f"Edit {n + 1}", partial(self._load, n)), verdict, kind="sample")
            for n, verdict in enumerate(self._example_verdicts)
        ]
        sides = column(self.definition, self._cost), column(self.arguments, self._verdict, *samples)
        self.arrange(ipywidgets.HTML(TITLE), row(*sides, kind="columns"))
        self.on_change(self._judge, self.definition, self.arguments)
        self._judge()

    def _load(self, number: int) -> None:
        self.arguments.value = pretty(self._examples[number])

    def _judge(self) -> None:
        tool = None
        try:
            definition = parse_object(self.definition.value, "The definition")
            tool = _sound_tool(definition)
            self._cost.value = self._price(tool_tokens(definition))
        except CourseError as error:
            self._cost.value = notice("bad", str(error))
        self._verdict.value = _verdict(tool, self.arguments.value)
        for example, verdict in zip(self._examples, self._example_verdicts, strict=True):
            text = json.dumps(example, ensure_ascii=False)
            verdict.value = _verdict(tool, text, tag("pre", shorten(text, 120)))

    def _price(self, tokens: int) -> Markup:
        self._first_cost = self._first_cost or tokens
        change = tokens - self._first_cost
        since = f" ({change:+} since you began)" if change else ""
        cost = tag("b", counted(tokens, "token"))
        return notice("good", "A valid definition. It costs ", cost, f" in every request{since}.")

    def still(self) -> Markup:
        def side(box: Any, *verdicts: Any) -> Markup:
            text = tag(".card.plain", tag(".label", box.description), tag("pre", box.value))
            return tag(".stack", text, (Markup(verdict.value) for verdict in verdicts))

        right = side(self.arguments, self._verdict, *self._example_verdicts)
        return join([TITLE, tag(".columns", side(self.definition, self._cost), right)])


def _sound_tool(definition: dict[str, Any]) -> Tool:
    from jsonschema import Draft202012Validator, SchemaError

    conversation = read([{"role": "user", "content": "Hello"}], [definition])
    if found := faults(conversation):
        raise CourseError("\n".join(fault.message for fault in found))
    tool = conversation.tools[0]
    try:
        Draft202012Validator.check_schema(tool.parameters)
    except SchemaError as error:
        raise CourseError(f"The schema is wrong at {error.json_path}: {error.message}") from None
    return tool


def _verdict(tool: Tool | None, text: str, quote: Markup | None = None) -> Markup:
    if tool is None:
        return notice("plain", quote, "No verdict until the definition is valid.")
    try:
        problems = _problems(tool, parse_object(text, "The arguments"))
    except CourseError as error:
        problems = [str(error)]
    if problems:
        return notice("bad", quote, tag("b", "Refused. "), "\n".join(problems))
    return notice("good", quote, tag("b", "Accepted."))


def _problems(tool: Tool, arguments: dict[str, Any]) -> list[str]:
    from jsonschema import Draft202012Validator
    from referencing import Registry
    from referencing.exceptions import Unresolvable

    # With an empty registry, a $ref to a web address is never fetched.
    validator = Draft202012Validator(tool.parameters, registry=Registry())
    try:
        return [
            f"{'.'.join(map(str, error.path))}: {error.message}" if error.path else error.message
            for error in validator.iter_errors(arguments)
        ]
    except Unresolvable as error:
        return [f"The schema refers to {error.ref}, which is not in the definition."]


def schema_lab(tool: Any, examples: Iterable[dict[str, Any]] = ()) -> SchemaLab:
    """An editable definition and editable arguments. `examples` are argument dicts to judge."""
    return SchemaLab(tool, examples)
