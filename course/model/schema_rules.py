"""The part of the rulebook that judges a JSON Schema."""

from collections.abc import Iterator
from typing import Any

from course.model.conversation import Json, Limits
from course.model.dialects.reader import as_dict, as_list

JSON_TYPES = ("string", "number", "integer", "boolean", "array", "object", "null")


def schema_faults(schema: Json, strict: bool, limits: Limits) -> list[str]:
    parts = list(_parts(schema))
    malformed = [why for path, part in parts for why in _malformed(path, part, limits)]
    if malformed or not strict:
        return malformed
    return [
        f"under strict, {why}"
        for path, part in parts
        for why in _not_strict(path, as_dict(part), limits)
    ]


def misfits(value: Any, schema: Json) -> list[str]:
    """Why a value does not fit a schema. No reference is ever fetched."""
    from jsonschema import Draft202012Validator, SchemaError
    from referencing import Registry
    from referencing.exceptions import Unresolvable

    try:
        Draft202012Validator.check_schema(schema)
        validator = Draft202012Validator(schema, registry=Registry())
        return [error.message for error in validator.iter_errors(value)]
    except SchemaError as error:
        return [f"the schema is itself wrong: {error.message}"]
    except Unresolvable as error:
        return [f"the schema refers to {error.ref}, which is not in it"]


def _parts(schema: Any, path: str = "the schema") -> Iterator[tuple[str, Any]]:
    """A schema and every schema inside it."""
    yield path, schema
    fields = as_dict(schema)
    for key in ("properties", "$defs", "definitions"):
        for name, part in as_dict(fields.get(key)).items():
            yield from _parts(part, repr(name))
    if "items" in fields:
        yield from _parts(fields["items"], f"the items of {path}")
    for key in ("anyOf", "oneOf", "allOf"):
        for part in as_list(fields.get(key)):
            yield from _parts(part, path)


def _types(schema: Json) -> list[Any]:
    declared = schema.get("type", [])
    return declared if isinstance(declared, list) else [declared]


def _malformed(path: str, schema: Any, limits: Limits) -> Iterator[str]:
    if not isinstance(schema, dict):
        if not isinstance(schema, bool):
            yield f'{path} must be a schema such as {{"type": "string"}}, not {schema!r}.'
        return
    for kind in _types(schema):
        if kind not in JSON_TYPES:
            yield f"{path} has the type {kind!r}. JSON's types are {', '.join(JSON_TYPES)}."
    is_bare_array = "array" in _types(schema) and not {"items", "prefixItems"} & schema.keys()
    if is_bare_array and limits.complete_schemas:
        yield f'{path} is an array, so it needs "items".'
    for key, expected in (("properties", dict), ("required", list), ("enum", list)):
        if not isinstance(schema.get(key, expected()), expected):
            yield f'"{key}" in {path} must be a {expected.__name__}.'


def _not_strict(path: str, schema: Json, limits: Limits) -> Iterator[str]:
    for key in limits.not_in_strict:
        if key in schema:
            yield f'{path} cannot have "{key}".' + (' Use "anyOf".' if key == "oneOf" else "")
    if "object" not in _types(schema):
        return
    if schema.get("additionalProperties") is not False:
        yield f'{path} needs "additionalProperties": false.'
    if limits.strict_requires_all:
        properties, required = list(schema.get("properties", {})), schema.get("required", [])
        for name in properties:
            if name not in required:
                yield f'every property must be in "required", and {name!r} is not.'
        for name in required:
            if name not in properties:
                yield f'"required" names {name!r}, which is not a property of {path}.'
