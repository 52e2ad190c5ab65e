"""Write a conversation, turn by turn, as OpenAI messages."""

import json
from random import Random

from training.generator.requests import Call, roughen
from training.generator.values import Json
from training.generator.wording import capital, phrase, words


class Dialogue:
    """An assistant message with `taught` false is context only: a slip to recover from."""

    def __init__(self, rng: Random, system: str = "") -> None:
        self.rng = rng
        self.messages: list[Json] = [{"role": "system", "content": system}] if system else []
        self.shape = rng.choices(["json", "tight", "indent", "text", "bare"], [8, 2, 1, 2, 4])[0]
        self.manner = "{text}"

    def fork(self) -> "Dialogue":
        other = Dialogue(self.rng)
        other.messages, other.manner = list(self.messages), self.manner
        return other

    def ask(self, text: str) -> "Dialogue":
        return self.user(roughen(self.rng, text))

    def user(self, text: str) -> "Dialogue":
        self.messages.append({"role": "user", "content": text})
        return self

    def say(self, text: str) -> "Dialogue":
        content = self.manner.replace("{text}", capital(text))
        self.messages.append({"role": "assistant", "content": content})
        return self

    def call_raw(self, calls: list[tuple[str, Json]], taught: bool = True) -> "Dialogue":
        tool_calls = [
            {
                "id": f"call_{len(self.messages)}_{index}",
                "type": "function",
                "function": {"name": name, "arguments": json.dumps(arguments)},
            }
            for index, (name, arguments) in enumerate(calls)
        ]
        self.messages.append({"role": "assistant", "tool_calls": tool_calls, "taught": taught})
        return self

    def call(self, *calls: Call, taught: bool = True) -> "Dialogue":
        return self.call_raw([(c.tool.name, c.tool.arguments(c.values)) for c in calls], taught)

    def results(self, *contents: str) -> "Dialogue":
        for call, content in zip(self.messages[-1]["tool_calls"], contents, strict=True):
            self.messages.append({"role": "tool", "tool_call_id": call["id"], "content": content})
        return self

    def run(self, *calls: Call, taught: bool = True) -> "Dialogue":
        return self.call(*calls, taught=taught).results(*map(self.result_of, calls))

    def report(self, *calls: Call) -> "Dialogue":
        return self.say(" ".join(call.answer() for call in calls))

    def finish(self, calls: list[Call], share: float) -> "Dialogue":
        """Only a share of conversations go on to the answer, which is the easier thing to learn."""
        return self.run(*calls).report(*calls) if self.rng.random() < share else self.call(*calls)

    def cut(self) -> "Dialogue":
        """Teach only how the last reply begins: whether it calls, and which tool."""
        self.messages[-1] = self.messages[-1] | {"cut": True}
        return self

    def result_of(self, call: Call) -> str:
        if self.shape == "json" and len(self.messages) % 2 == self.rng.randrange(5):
            return self.written(call.tool.arguments(call.values) | call.outcome)
        return self.written(call.outcome)

    def written(self, outcome: Json) -> str:
        if self.shape == "bare" and len(outcome) == 1:
            (value,) = outcome.values()
            if self.rng.random() < 0.3:
                return json.dumps({"result": value}, ensure_ascii=False)
            return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        if self.shape == "text":
            return ", ".join(f"{words(name)}: {value}" for name, value in outcome.items())
        return json.dumps(
            outcome,
            ensure_ascii=False,
            indent=2 if self.shape == "indent" else None,
            separators=(",", ":") if self.shape == "tight" else None,
        )

    def error(self, tool: str, text: str, retry: bool = False) -> str:
        if self.rng.random() < 0.35:
            return json.dumps({"error": text}, ensure_ascii=False)
        if retry and self.rng.random() < 0.3:
            return f"{text}\n\nFix the errors and try again."
        return phrase(self.rng, "error", tool=tool, text=text)
