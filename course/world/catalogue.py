"""Every tool of the company's five services: too many to send to a model at once."""

import tomllib
from typing import Any

from course.model.dialects.chat import write_tool
from course.world.files import COMPANY

NOT_TEXT = {"amount_usd": "number", "limit": "integer", "quantity": "integer"}


def catalogue() -> list[dict[str, Any]]:
    """The 58 definitions. There is no code behind them."""
    data = tomllib.loads((COMPANY / "catalogue.toml").read_text(encoding="utf-8"))
    definitions = []
    for name, (description, *parameters) in data["tools"].items():
        properties = {
            each: {"type": NOT_TEXT.get(each, "string"), "description": data["parameters"][each]}
            for each in parameters
        }
        required = [each for each in parameters if each != "limit"]
        schema = {"type": "object", "properties": properties, "required": required}
        definitions.append(write_tool(name, description, schema))
    return definitions
