"""Model-written answers that test the checks of lesson 2. See docs/adding-an-exercise.md."""

# %% divide_tool: right
number = lambda text: {"description": text, "type": "number"}
divide_tool = {
    "type": "function",
    "function": {
        "name": "divide",
        "description": "Works out a quotient",
        "parameters": {
            "type": "object",
            "required": ["b", "a"],
            "properties": {"b": number("Divisor"), "a": number("Dividend")},
        },
    },
}

# %% divide_tool: right
divide_tool = {
    "type": "function",
    "function": {
        "name": "divide",
        "description": "Divide a by b.",
        "parameters": {
            "type": "object",
            "properties": {
                "a": {
                    "type": "number",
                    "description": "The number to divide.",
                },
                "b": {
                    "type": "number",
                    "description": "What to divide it by.",
                },
            },
            "additionalProperties": False,
            "required": ("a", "b"),
        },
    },
}

# %% divide_tool: right
divide_tool = {
    "type": "function",
    "function": {
        "name": "divide",
        "description": "Divide a by b.",
        "parameters": {
            "type": "object",
            "properties": {
                "a": {"type": "number", "description": "The number to divide."},
                "b": {"type": "number", "description": "The number to divide by."},
            },
            "required": ["a", "b"],
        },
    },
}

# %% divide_tool: right
divide_tool = {
    "type": "function",
    "function": {
        "name": "divide",
        "description": "Divide a by b.",
        "parameters": {
            "type": "object",
            "properties": {
                "a": {"type": "number", "description": "The number to divide."},
                "b": {"type": "number", "description": "Divisor"},
            },
            "required": ["a", "b"],
        },
    },
}

# %% divide_tool: wrong: blanks left
divide_tool = {
    "type": "function",
    "function": {
        "name": "divide",
        "description": "Divide a by b.",
        "parameters": {
            "type": "object",
            "properties": {
                "a": {
                    "type": "number",
                    "description": "The number to divide.",
                },
                "b": {
                    "type": "number",
                    "description": "What to divide it by.",
                },
            },
            "required": ...,
        },
    },
}

# %% divide_tool: wrong: decimals too
divide_tool = {
    "type": "function",
    "function": {
        "name": "divide",
        "description": "Divide a by b.",
        "parameters": {
            "type": "object",
            "properties": {
                "a": {
                    "type": "integer",
                    "description": "The number to divide.",
                },
                "b": {
                    "type": "integer",
                    "description": "What to divide it by.",
                },
            },
            "required": ["a", "b"],
        },
    },
}

# %% divide_tool: wrong: would refuse
divide_tool = {
    "type": "function",
    "function": {
        "name": "divide",
        "description": "Divide a by b.",
        "parameters": {
            "type": "object",
            "properties": {
                "a": {
                    "type": "float",
                    "description": "The number to divide.",
                },
                "b": {
                    "type": "float",
                    "description": "What to divide it by.",
                },
            },
            "required": ["a", "b"],
        },
    },
}

# %% divide_tool: wrong: needs both
divide_tool = {
    "type": "function",
    "function": {
        "name": "divide",
        "description": "Divide a by b.",
        "parameters": {
            "type": "object",
            "properties": {
                "a": {
                    "type": "number",
                    "description": "The number to divide.",
                },
                "b": {
                    "type": "number",
                    "description": "What to divide it by.",
                },
            },
            "required": ["a"],
        },
    },
}

# %% divide_tool: wrong: an API would refuse this definition
divide_tool = {
    "type": "function",
    "function": {
        "name": "divide",
        "description": "Divide a by b.",
        "parameters": {
            "type": "object",
            "properties": {
                "a": {"type": "float", "description": "The number to divide."},
                "b": {"type": "float", "description": "The number to divide by."},
            },
            "required": ["a", "b"],
        },
    },
}

# %% divide_tool: wrong: an API would refuse this definition
divide_tool = {
    "type": "function",
    "function": {
        "name": "divide",
        "description": "Divide a by b.",
        "parameters": {
            "type": "object",
            "properties": {
                "a": {"type": "number", "description": "The number to divide."},
                "b": {"type": "number", "description": "The number to divide by."},
            },
            "required": True,
        },
    },
}

# %% divide_tool: wrong: two parameters have the same description
divide_tool = {
    "type": "function",
    "function": {
        "name": "divide",
        "description": "Divide a by b.",
        "parameters": {
            "type": "object",
            "properties": {
                "a": {"type": "number", "description": "The number to divide."},
                "b": {"type": "number", "description": "The number to divide."},
            },
            "required": ["a", "b"],
        },
    },
}

# %% divide_tool: wrong: the course's own define
from typing import Annotated

from course.toolkit import define

def divide(a: Annotated[float, "The dividend."], b: Annotated[float, "The divisor."]):
    """Divide a by b."""

divide_tool = define(divide)

# %% divide_tool: wrong: a parameter has no description
properties = {name: {"type": "number", "description": name} for name in "ab"}
schema = {"type": "object", "properties": properties, "required": ["a", "b"]}
function = {"name": "divide", "description": "Divide a by b.", "parameters": schema}
divide_tool = {"type": "function", "function": function}

# %% orders_tool: right
properties = dict(
    limit=dict(
        type="integer",
        exclusiveMinimum=0,
        exclusiveMaximum=101,
        default=10,
        description="How many.",
    ),
    products=dict(type="array", items=dict(type="string"), description="Which."),
    region=dict(enum=["APAC", "AMER", "EMEA"], description="Where."),
)
schema = dict(type="object", properties=properties, required=["region"], additionalProperties=False)
orders_tool = dict(
    type="function",
    function=dict(name="find_orders", description="Finds orders.", parameters=schema),
)

# %% orders_tool: right
orders_tool = {
    "type": "function",
    "function": {
        "name": "find_orders",
        "description": "List the orders of one sales region.",
        "parameters": {
            "type": "object",
            "properties": {
                "region": {
                    "type": "string",
                    "enum": ["EMEA", "AMER", "APAC"],
                    "description": "The sales region.",
                },
                "products": {
                    "type": "array",
                    "items": {"type": "string"},
                    "description": "Keep only these products, such as desk lamp.",
                },
                "limit": {
                    "type": "number",
                    "multipleOf": 1,
                    "minimum": 1,
                    "maximum": 100,
                    "default": 10,
                    "description": "The most orders to return.",
                },
            },
            "required": ["region"],
        },
    },
}

# %% orders_tool: right
orders_tool = {
    "type": "function",
    "function": {
        "name": "find_orders",
        "description": "List a region's orders.",
        "parameters": {
            "type": "object",
            "properties": {
                "region": {
                    "type": "string",
                    "enum": ["EMEA", "AMER", "APAC"],
                    "description": "The sales region.",
                },
                "products": {
                    "type": "array",
                    "items": {"type": "string"},
                    "description": "Product names.",
                },
                "limit": {
                    "type": "integer",
                    "minimum": 1,
                    "maximum": 100,
                    "default": 10,
                    "description": "How many orders to list.",
                },
            },
            "required": ["region"],
        },
    },
}

# %% orders_tool: right
orders_tool = {
    "type": "function",
    "function": {
        "name": "find_orders",
        "description": "List a region's orders.",
        "parameters": {
            "type": "object",
            "properties": {
                "region": {
                    "type": "string",
                    "enum": ["EMEA", "AMER", "APAC"],
                    "description": "Region",
                },
                "products": {
                    "type": "array",
                    "items": {"type": "string"},
                    "description": "Product names.",
                },
                "limit": {
                    "type": "integer",
                    "minimum": 1,
                    "maximum": 100,
                    "default": 10,
                    "description": "How many orders to list.",
                },
            },
            "required": ["region"],
        },
    },
}

# %% orders_tool: wrong: would refuse
orders_tool = {
    "type": "function",
    "function": {
        "name": "find_orders",
        "description": "List the orders of one sales region.",
        "parameters": {
            "type": "object",
            "properties": {
                "region": {
                    "type": "string",
                    "enum": ["EMEA", "AMER", "APAC"],
                    "description": "The sales region.",
                },
                "products": {
                    "type": "array",
                    "description": "Keep only these products, such as desk lamp.",
                },
                "limit": {
                    "type": "integer",
                    "minimum": 1,
                    "maximum": 100,
                    "default": 10,
                    "description": "The most orders to return.",
                },
            },
            "required": ["region"],
        },
    },
}

# %% orders_tool: wrong: Only region is required
orders_tool = {
    "type": "function",
    "function": {
        "name": "find_orders",
        "description": "List the orders of one sales region.",
        "parameters": {
            "type": "object",
            "properties": {
                "region": {
                    "type": "string",
                    "enum": ["EMEA", "AMER", "APAC"],
                    "description": "The sales region.",
                },
                "products": {
                    "type": "array",
                    "items": {"type": "string"},
                    "description": "Keep only these products, such as desk lamp.",
                },
                "limit": {
                    "type": "integer",
                    "minimum": 1,
                    "maximum": 100,
                    "default": 10,
                    "description": "The most orders to return.",
                },
            },
            "required": ["region", "limit"],
        },
    },
}

# %% orders_tool: wrong: "integer"
orders_tool = {
    "type": "function",
    "function": {
        "name": "find_orders",
        "description": "List the orders of one sales region.",
        "parameters": {
            "type": "object",
            "properties": {
                "region": {
                    "type": "string",
                    "enum": ["EMEA", "AMER", "APAC"],
                    "description": "The sales region.",
                },
                "products": {
                    "type": "array",
                    "items": {"type": "string"},
                    "description": "Keep only these products, such as desk lamp.",
                },
                "limit": {
                    "type": "number",
                    "minimum": 1,
                    "maximum": 100,
                    "default": 10,
                    "description": "The most orders to return.",
                },
            },
            "required": ["region"],
        },
    },
}

# %% orders_tool: wrong: shape of a tool definition
orders_tool = {
    "type": "function",
    "function": {
        "name": "find_orders",
        "description": "List the orders of one sales region.",
        "input_schema": {
            "type": "object",
            "properties": {
                "region": {
                    "type": "string",
                    "enum": ["EMEA", "AMER", "APAC"],
                    "description": "The sales region.",
                },
                "products": {
                    "type": "array",
                    "items": {"type": "string"},
                    "description": "Keep only these products, such as desk lamp.",
                },
                "limit": {
                    "type": "integer",
                    "minimum": 1,
                    "maximum": 100,
                    "default": 10,
                    "description": "The most orders to return.",
                },
            },
            "required": ["region"],
        },
    },
}

# %% orders_tool: wrong: an API would refuse this definition
orders_tool = {
    "type": "function",
    "function": {
        "name": "find_orders",
        "description": "List a region's orders.",
        "parameters": {
            "type": "object",
            "properties": {
                "region": {
                    "type": "string",
                    "enum": ["EMEA", "AMER", "APAC"],
                    "description": "The sales region.",
                },
                "products": {
                    "type": "list",
                    "items": {"type": "string"},
                    "description": "Product names.",
                },
                "limit": {
                    "type": "integer",
                    "minimum": 1,
                    "maximum": 100,
                    "default": 10,
                    "description": "How many orders to list.",
                },
            },
            "required": ["region"],
        },
    },
}

# %% orders_tool: wrong: the schema accepts arguments that it should reject
orders_tool = {
    "type": "function",
    "function": {
        "name": "find_orders",
        "description": "List a region's orders.",
        "parameters": {
            "type": "object",
            "properties": {
                "region": {
                    "type": "string",
                    "enum": ["EMEA", "AMER", "APAC"],
                    "description": "The sales region.",
                },
                "products": {
                    "type": "array",
                    "items": {"type": "string"},
                    "description": "Product names.",
                },
                "limit": {
                    "type": "integer",
                    "min": 1,
                    "max": 100,
                    "default": 10,
                    "description": "How many orders to list.",
                },
            },
            "required": ["region"],
        },
    },
}

# %% orders_tool: wrong: the schema accepts arguments that it should reject
orders_tool = {
    "type": "function",
    "function": {
        "name": "find_orders",
        "description": "List a region's orders.",
        "parameters": {
            "type": "object",
            "properties": {
                "region": {
                    "type": "string",
                    "enum": ["EMEA", "AMER", "APAC"],
                    "description": "The sales region.",
                },
                "products": {
                    "type": "array",
                    "items": {"type": "string"},
                    "description": "Product names.",
                },
                "limit": {
                    "type": "number",
                    "minimum": 1,
                    "maximum": 100,
                    "default": 10,
                    "description": "How many orders to list.",
                },
            },
            "required": ["region"],
        },
    },
}

# %% orders_tool: right
from typing import Literal

from pydantic import BaseModel, Field

class FindOrders(BaseModel):
    region: Literal["EMEA", "AMER", "APAC"] = Field(description="Sales region")
    products: list[str] | None = Field(None, description="Product names")
    limit: int = Field(10, ge=1, le=100, description="Row cap")

schema = FindOrders.model_json_schema()
function = dict(name="find_orders", description="List a region's orders", parameters=schema)
orders_tool = dict(type="function", function=function)

# %% argument_problems: right
def argument_problems(definition, arguments):
    found = []
    for problem in Draft202012Validator(definition["function"]["parameters"]).iter_errors(
        arguments
    ):
        found.append(" ".join([*map(str, problem.path), problem.message]))
    return sorted(found)

# %% argument_problems: right
def argument_problems(definition, arguments):
    validator = Draft202012Validator(definition["function"]["parameters"])
    return [str(error) for error in validator.iter_errors(arguments)]

# %% argument_problems: right
def argument_problems(definition, arguments):
    validator = Draft202012Validator(definition["function"]["parameters"])
    problems = []
    for error in validator.iter_errors(arguments):
        problems.append(f"{error.json_path}: {error.message}")
    return problems

# %% argument_problems: right
def argument_problems(definition, arguments):
    validator = Draft202012Validator(definition["function"]["parameters"])
    problems = []
    for error in validator.iter_errors(arguments):
        problems.append(error.json_path + " | " + error.message)
    return problems

# %% argument_problems: wrong: not the whole definition
def argument_problems(definition, arguments):
    validator = Draft202012Validator({"properties": {}})
    return [f"{error.json_path}: {error.message}" for error in validator.iter_errors(arguments)]

# %% argument_problems: wrong: does not name its parameter
def argument_problems(definition, arguments):
    validator = Draft202012Validator(definition["function"]["parameters"])
    return [f" {error.message}" for error in validator.iter_errors(arguments)]

# %% argument_problems: wrong: first error
def argument_problems(definition, arguments):
    validator = Draft202012Validator(definition["function"]["parameters"])
    return [f"{error.json_path}: {error.message}" for error in validator.iter_errors(arguments)][:1]

# %% argument_problems: wrong: list of strings
def argument_problems(definition, arguments):
    validator = Draft202012Validator(definition["function"]["parameters"])
    return [error for error in validator.iter_errors(arguments)]

# %% argument_problems: wrong: a problem does not name its parameter
def argument_problems(definition, arguments):
    validator = Draft202012Validator(definition["function"]["parameters"])
    problems = []
    for error in validator.iter_errors(arguments):
        problems.append(error.message)
    return problems

# %% argument_problems: wrong: Is the validator given the schema under "parameters", not
def argument_problems(definition, arguments):
    validator = Draft202012Validator(definition)
    problems = []
    for error in validator.iter_errors(arguments):
        problems.append(f"{error.json_path}: {error.message}")
    return problems

# %% argument_problems: wrong: it returned None
def argument_problems(definition, arguments):
    validator = Draft202012Validator(definition["function"]["parameters"])
    problems = []
    for error in validator.iter_errors(arguments):
        problems.append(f"{error.json_path}: {error.message}")
        return problems

# %% argument_problems: right
class Problem(str):
    pass

def argument_problems(definition, arguments):
    errors = Draft202012Validator(definition["function"]["parameters"]).iter_errors(arguments)
    return sorted(Problem(f"{'.'.join(map(str, e.path)) or 'arguments'}: {e.message}") for e in errors)

# %% definition_from: right
def definition_from(function):
    given = inspect.signature(function).parameters.values()
    schema = {
        "type": "object",
        "properties": {
            p.name: {"type": JSON_TYPES[p.annotation], "description": p.name} for p in given
        },
    }
    if needed := [p.name for p in given if p.default is p.empty]:
        schema["required"] = needed
    return {
        "type": "function",
        "function": dict(name=function.__name__, description=function.__doc__, parameters=schema),
    }

# %% definition_from: right
def definition_from(function):
    properties, required = {}, []
    for name, parameter in inspect.signature(function).parameters.items():
        properties[name] = {"type": JSON_TYPES.get(function.__annotations__[name], "string")}
        if parameter.default is inspect.Parameter.empty:
            required.append(name)
    return {
        "type": "function",
        "function": {
            "name": function.__name__,
            "description": inspect.getdoc(function),
            "parameters": {"type": "object", "properties": properties, "required": required},
        },
    }

# %% definition_from: right
def definition_from(function):
    properties = {}
    required = []
    for name, parameter in inspect.signature(function).parameters.items():
        properties[name] = {"type": JSON_TYPES[parameter.annotation]}
        if parameter.default is inspect.Parameter.empty:
            required.append(name)
    return {
        "type": "function",
        "function": {
            "name": function.__name__,
            "description": inspect.getdoc(function),
            "parameters": {"type": "object", "properties": properties, "required": required},
        },
    }

# %% definition_from: right
def definition_from(function):
    properties = {}
    required = []
    for name, parameter in inspect.signature(function).parameters.items():
        properties[name] = {"type": JSON_TYPES[parameter.annotation]}
        if parameter.default is inspect.Parameter.empty:
            required.append(name)
        else:
            properties[name]["default"] = parameter.default
    return {
        "type": "function",
        "function": {
            "name": function.__name__,
            "description": inspect.getdoc(function),
            "parameters": {"type": "object", "properties": properties, "required": required},
        },
    }

# %% definition_from: wrong: are defaults too
def definition_from(function):
    properties, required = {}, []
    for name, parameter in inspect.signature(function).parameters.items():
        properties[name] = {"type": JSON_TYPES[parameter.annotation]}
        if not parameter.default or parameter.default is inspect.Parameter.empty:
            required.append(name)
    return {
        "type": "function",
        "function": {
            "name": function.__name__,
            "description": inspect.getdoc(function),
            "parameters": {"type": "object", "properties": properties, "required": required},
        },
    }

# %% definition_from: wrong: would refuse
def definition_from(function):
    properties, required = {}, []
    for name, parameter in inspect.signature(function).parameters.items():
        properties[name] = {"type": parameter.annotation.__name__}
        if parameter.default is inspect.Parameter.empty:
            required.append(name)
    return {
        "type": "function",
        "function": {
            "name": function.__name__,
            "description": inspect.getdoc(function),
            "parameters": {"type": "object", "properties": properties, "required": required},
        },
    }

# %% definition_from: wrong: course's own define
from course.toolkit import define

def definition_from(function):
    return define(function)

# %% definition_from: wrong: the wrong parameters are required
def definition_from(function):
    properties = {}
    required = []
    for name, parameter in inspect.signature(function).parameters.items():
        properties[name] = {"type": JSON_TYPES[parameter.annotation]}
        if parameter.default is not inspect.Parameter.empty:
            required.append(name)
    return {
        "type": "function",
        "function": {
            "name": function.__name__,
            "description": inspect.getdoc(function),
            "parameters": {"type": "object", "properties": properties, "required": required},
        },
    }

# %% definition_from: wrong: an API would refuse this definition
def definition_from(function):
    properties = {}
    required = []
    for name, parameter in inspect.signature(function).parameters.items():
        properties[name] = JSON_TYPES[parameter.annotation]
        if parameter.default is inspect.Parameter.empty:
            required.append(name)
    return {
        "type": "function",
        "function": {
            "name": function.__name__,
            "description": inspect.getdoc(function),
            "parameters": {"type": "object", "properties": properties, "required": required},
        },
    }

# %% definition_from: wrong: the name is not the function's
def definition_from(function):
    properties = {}
    required = []
    for name, parameter in inspect.signature(function).parameters.items():
        properties[name] = {"type": JSON_TYPES[parameter.annotation]}
        if parameter.default is inspect.Parameter.empty:
            required.append(name)
    return {
        "type": "function",
        "function": {
            "name": name,
            "description": inspect.getdoc(function),
            "parameters": {"type": "object", "properties": properties, "required": required},
        },
    }

# %% definition_from: right
from typing import get_type_hints

def definition_from(function):
    hints, schema = get_type_hints(function), {"type": "object", "properties": {}}
    for name, parameter in inspect.signature(function).parameters.items():
        schema["properties"][name] = {"type": JSON_TYPES[hints[name]]}
        if parameter.default is parameter.empty:
            schema.setdefault("required", []).append(name)
        else:
            schema["properties"][name]["default"] = parameter.default
    parts = {"name": function.__name__, "description": function.__doc__, "parameters": schema}
    return {"type": "function", "function": parts}

# %% argument_problems: right
def argument_problems(definition, arguments):
    v = Draft202012Validator(definition["function"]["parameters"])
    return sorted(
        f"{'.'.join(map(str, e.absolute_path)) or 'arguments'} - {e.message}"
        for e in v.iter_errors(arguments)
    )

# %% argument_problems: wrong: validator made from
validator = Draft202012Validator(multiply_tool["function"]["parameters"])


def argument_problems(definition: dict, arguments: dict) -> list[str]:
    """What is wrong with these arguments for this tool definition."""
    return [e.json_path + e.message for e in validator.iter_errors(arguments)]


# %% definition_from: right
def definition_from(function):
    p = {}
    r = []
    for name, x in inspect.signature(function).parameters.items():
        p[name] = {"type": JSON_TYPES[x.annotation]}
        if x.default == inspect.Parameter.empty:
            r.append(name)
        else:
            p[name]["default"] = x.default
    s = {"type": "object", "properties": p, "additionalProperties": False}
    if r:
        s["required"] = r
    return {
        "type": "function",
        "function": {"name": function.__name__, "description": function.__doc__, "parameters": s},
    }


# %% definition_from: wrong: parameters are not the function's
def reorder(product: str, units: int = 10):
    """Order more of a product."""


def definition_from(function) -> dict:
    """The tool definition of a typed function."""
    ps = inspect.signature(reorder).parameters
    return {
        "type": "function",
        "function": {
            "name": function.__name__,
            "description": function.__doc__,
            "parameters": {
                "type": "object",
                "properties": {n: {"type": JSON_TYPES[p.annotation]} for n, p in ps.items()},
                "required": [n for n, p in ps.items() if p.default is p.empty],
            },
        },
    }
