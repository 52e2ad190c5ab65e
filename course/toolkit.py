"""Stand-ins for what other lessons build, so that each lesson can be taken alone."""

import inspect
import json
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Any, get_args, get_origin

import course
from course.checks.core import Derived, refuse_in
from course.errors import CourseError
from course.model.conversation import Call, Json
from course.model.dialects.chat import write_call, write_result, write_tool
from course.model.reading import plain, read

if TYPE_CHECKING:
    import openai


class Transcript(list[Json]):
    """A list of messages that remembers its tools. As a cell's last line, it shows the form."""

    tools: Sequence[Json] = ()

    @property
    def answer(self) -> str:
        return self[-1].get("content") or "" if self[-1]["role"] == "assistant" else ""

    @property
    def calls(self) -> list[tuple[str, Json]]:
        """The name and arguments of every call that the model asked for."""
        return [(call.name, call.parsed()) for turn in read(self).turns for call in turn.calls]

    def _ipython_display_(self) -> None:
        from IPython.display import display

        from course.widgets import form

        display(form(list(self), list(self.tools)))


def define(function: Callable[..., Any], description: str | None = None) -> Json:
    """A tool definition, from a function's name, docstring and type hints."""
    from pydantic import TypeAdapter

    refuse_in("define", "definition_from")
    schema = TypeAdapter(inspect.unwrap(function)).json_schema()
    del schema["additionalProperties"]
    for name, parameter in inspect.signature(function, eval_str=True).parameters.items():
        schema["properties"][name].pop("title", None)
        if get_origin(parameter.annotation) is Annotated:
            for note in get_args(parameter.annotation)[1:]:
                if isinstance(note, str):
                    schema["properties"][name]["description"] = note
    if description is None:
        description = inspect.getdoc(function) or ""
    return write_tool(function.__name__, description, Derived({"type": "object"} | schema))


def converse(
    question: str,
    tools: Sequence[Json | Callable[..., Any]] = (),
    functions: Mapping[str, Callable[..., Any]] | None = None,
    *,
    run: Callable[[Any], Any] | None = None,
    system: str | None = None,
    client: "openai.OpenAI | None" = None,
    max_steps: int = 6,
    **options: Any,
) -> Transcript:
    """Put a question to the model and run the tools it asks for, for at most `max_steps` replies.

    A tool is a function, or a definition whose function is in `functions`. Give `run` to handle
    each call yourself. Other options go to `chat.completions.create`.
    """
    refuse_in("converse", "run_agent", "run_forced", "run_trials")
    client = client or course.connect()
    known = {tool.__name__: tool for tool in tools if callable(tool)} | dict(functions or {})
    transcript = Transcript([{"role": "system", "content": system}] if system else [])
    transcript.append({"role": "user", "content": question})
    transcript.tools = [define(tool) if callable(tool) else tool for tool in tools]
    if tools:
        options["tools"] = transcript.tools
    _loop(client, transcript, run or (lambda call: _outcome(call, known)), max_steps, options)
    return transcript


def carry_on(
    client: "openai.OpenAI",
    messages: list[Any],
    tools: Sequence[Json],
    functions: Mapping[str, Callable[..., Any]],
    max_steps: int = 5,
) -> str:
    """Lesson 3's loop: append each reply and result to `messages`, and return the answer.

    A tool's exception comes through, and so does RuntimeError when the steps run out.
    """
    refuse_in("carry_on", "run_agent", "run_forced", "run_trials")

    def run(call: Any) -> Any:
        if call.function.name not in functions:
            return {"error": f"There is no tool {call.function.name}."}
        return functions[call.function.name](**json.loads(call.function.arguments))

    if not _loop(client, messages, run, max_steps, {"tools": tools} if tools else {}):
        raise RuntimeError(f"No answer after {max_steps} steps.")
    return messages[-1].get("content") or ""


def _loop(
    client: "openai.OpenAI",
    messages: list[Any],
    run: Callable[[Any], Any],
    max_steps: int,
    options: Json,
) -> bool:
    """True if the model answered within the steps."""
    for _ in range(max_steps):
        reply = client.chat.completions.create(
            model=course.MODEL, messages=list(messages), **options
        )
        message = reply.choices[0].message
        messages.append(plain(message))
        if not message.tool_calls:
            return True
        for call in message.tool_calls:
            messages.append(tool_message(call, run(call)))
    return False


def tool_message(call: Any, result: Any) -> Json:
    """The message that carries a result back. Text goes as it is, and anything else as JSON."""
    refuse_in("tool_message", "result_message")
    return write_result(
        call.id, result if isinstance(result, str) else json.dumps(result, ensure_ascii=False)
    )


def tool_call(name: str, arguments: Json | str, id: str = "call_1") -> Any:
    """A call as the openai client hands it over, for trying your code without a model."""
    from openai.types.chat import ChatCompletionMessageFunctionToolCall

    text = arguments if isinstance(arguments, str) else json.dumps(arguments)
    fields = write_call(Call(id, name, text))
    return ChatCompletionMessageFunctionToolCall.model_validate(fields)


def _outcome(call: Any, known: Mapping[str, Callable[..., Any]]) -> Any:
    name = call.function.name
    try:
        return known[name](**json.loads(call.function.arguments))
    except NotImplementedError as blank:
        message = f"The model asked for {name}, which rests on an unfinished exercise."
        raise CourseError(message) from blank
    except Exception as error:
        return {"error": f"{type(error).__name__}: {error}"}
