"""Conversations over an ordinary set of tools: call, call several, ask, decline or just talk."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random

from training.generator import mishaps, requests
from training.generator.dialogue import Dialogue
from training.generator.plain import small_talk
from training.generator.requests import Call, gist, single
from training.generator.tools import Entry, Tool
from training.generator.values import Value
from training.generator.wording import choose, fill, phrase, words


@dataclass
class Everyday:
    rng: Random
    start: Dialogue
    tools: list[Tool]
    absent: list[Tool]  # on the same subject, but not offered

    def branches(self, count: int) -> Iterator[Dialogue]:
        moves = {
            self.one_call: 22,
            self.same_tool_again: 28,
            self.two_tools: 5 * (len(self.tools) > 1),
            self.no_tool_fits: 6,
            self.value_missing: 7,
            self.goes_wrong: 11,
            self.follow_up: 8,
            self.chat: 4,
        }
        order = self.rng.sample(self.tools, len(self.tools))
        for index, move in enumerate(self.rng.choices(list(moves), list(moves.values()), k=count)):
            yield from move(self.start.fork(), order[index % len(order)])

    def choices(self, count: int) -> Iterator[Dialogue]:
        """Conversations cut short once the choice is made, which cost a third as much."""
        for _ in range(count):
            tool, roll = self.rng.choice(self.tools), self.rng.random()
            if roll < 0.4:
                text, call = single(self.rng, tool)
                yield self.start.fork().ask(text).call(call).cut()
            elif roll < 0.62 and (
                keys := askable(tool) or requests.required(tool) * tool.entry.is_order
            ):
                text = requests.lacking(self.rng, tool, self.rng.choice(keys))
                yield self.start.fork().ask(text).say("I need the").cut()
            else:
                move = self.chat if roll > 0.92 else self.no_tool_fits
                yield next(move(self.start.fork(), tool)).cut()

    def one_call(self, talk: Dialogue, tool: Tool) -> Iterator[Dialogue]:
        text, call = single(self.rng, tool)
        yield talk.ask(text).finish([call], 0.4)

    def same_tool_again(self, talk: Dialogue, tool: Tool) -> Iterator[Dialogue]:
        if not requests.required(tool):
            yield from self.one_call(talk, tool)
            return
        text, calls = requests.repeated(self.rng, tool)
        yield from self._several(talk.ask(text), calls)

    def two_tools(self, talk: Dialogue, tool: Tool) -> Iterator[Dialogue]:
        other = self.rng.choice([each for each in self.tools if each is not tool])
        (one, first), (two, second) = single(self.rng, tool), single(self.rng, other)
        yield from self._several(talk.ask(requests.joined(self.rng, [one, two])), [first, second])

    def _several(self, talk: Dialogue, calls: list[Call]) -> Iterator[Dialogue]:
        roll = self.rng.random()
        if roll < 0.12 and len(calls) < 4:  # the server let one call through at a time
            yield talk.fork().call(*calls)
            for call in calls:
                talk.run(call, taught=call is calls[-1])
            yield talk.report(*calls)
        elif roll < 0.17:
            result, report = mishaps.failure(self.rng, talk, calls[-1])
            talk.call(*calls).results(*map(talk.result_of, calls[:-1]), result)
            yield talk.say(" ".join([*(call.answer() for call in calls[:-1]), report]))
        else:
            yield talk.finish(calls, 0.3)

    def no_tool_fits(self, talk: Dialogue, tool: Tool) -> Iterator[Dialogue]:
        rng = self.rng
        if tool.entry.misfits and rng.random() < 0.4:
            line = fill(choose(rng, rng.choice(tool.entry.misfits)), requests.said(tool.draw()))
            text, _, answer = line.partition(" => ")
            yield talk.ask(text).say(answer or phrase(rng, "cannot"))
        else:
            wanted = rng.choice(self.absent)
            reply = phrase(rng, "no tool for", wanted=gist(rng, wanted))
            yield talk.ask(single(rng, wanted)[0]).say(reply)

    def value_missing(self, talk: Dialogue, tool: Tool) -> Iterator[Dialogue]:
        rng = self.rng
        if not (keys := askable(tool)):
            yield from self.one_call(talk, tool)
            return
        key = rng.choice(keys)
        text, call = single(rng, tool, without=key)
        what = words(tool.parameters[key].name if tool.style.naming != "camel" else key)
        talk.ask(text).say(phrase(rng, "ask for", what=what))
        if rng.random() < 0.6:
            call.values[key] = value = tool.parameters[key].kind.draw()
            talk.user(phrase(rng, "supply", what=what, value=value.said))
            talk.finish([call], 0.2)
        yield talk

    def goes_wrong(self, talk: Dialogue, tool: Tool) -> Iterator[Dialogue]:
        text, call = single(self.rng, tool)
        talk.ask(text)
        recover = self.rng.choice([mishaps.helpful, mishaps.helpful, mishaps.invalid])
        yield recover(self.rng, talk.fork(), call)
        yield mishaps.hopeless(self.rng, talk.fork(), call)

    def follow_up(self, talk: Dialogue, tool: Tool) -> Iterator[Dialogue]:
        rng = self.rng
        text, call = single(rng, tool)
        talk.ask(text).run(call).report(call)
        if keys := requests.scalars(tool, list(call.values)):
            key = rng.choice(keys[:2])
            value = tool.parameters[key].kind.draw()
            if value.passed != call.values[key].passed:
                again = Call(tool, call.values | {key: value}, tool.outcome())
                kind = "what about" if isinstance(value.passed, str) else "what if"
                more = talk.fork().ask(phrase(rng, kind, what=words(key), value=value.said))
                yield more.finish([again], 0.4)
        roll = rng.random()
        if roll < 0.3:
            thanks, reply = phrase(rng, "thanks").split(" => ")
            yield talk.user(thanks).say(reply)
        elif roll < 0.6:
            name = rng.choice(list(call.outcome))
            talk.user(phrase(rng, "remind me", what=words(name)))
            yield talk.say(phrase(rng, "reminder", what=words(name), value=call.outcome[name]))
        else:
            yield from self.one_call(talk, rng.choice(self.tools))

    def chat(self, talk: Dialogue, tool: Tool) -> Iterator[Dialogue]:
        yield small_talk(self.rng, talk)


def askable(tool: Tool) -> list[str]:
    """Required parameters that some wording can leave out."""
    wordings = tool.entry.requests
    return [k for k in requests.required(tool) if any(requests.omissible(w, k) for w in wordings)]


def with_standing_value(rng: Random, tool: Tool) -> list[Dialogue]:
    """The system prompt gives a value, which holds unless the user gives another."""
    key = rng.choice(askable(tool))
    value = tool.parameters[key].kind.draw()
    fact = phrase(rng, "standing value", what=words(key), value=value.said)
    start = Dialogue(rng, f"{phrase(rng, 'persona')} {fact}" if rng.random() < 0.6 else fact)
    talks = []
    for without in (key, key, None):
        text, call = single(rng, tool, without)
        talks.append(start.fork().ask(text).call(replace(call, values={key: value} | call.values)))
    return talks


def chained(rng: Random, talk: Dialogue, first: Tool, second: Tool, request: str) -> list[Dialogue]:
    """The second call needs what the first returns. Names tie results to parameters."""
    template, values = choose(rng, request), second.draw() | first.draw()
    opening = requests.call_for(first, template, values)
    closing = requests.call_for(second, template, values)
    for key in opening.outcome.keys() & second.parameters.keys():
        opening.outcome[key] = values[key].passed
        closing.values[key] = Value(values[key].passed, str(values[key].passed))
    talk.ask(fill(template, requests.said(values)))
    talks = [mishaps.hopeless(rng, talk.fork(), opening)] if rng.random() < 0.15 else []
    shown = [opening, closing] if rng.random() < 0.7 else [closing]
    return [*talks, talk.run(opening).run(closing).report(*shown)]


def output_tool(rng: Random, fields: list[list[str]]) -> Entry:
    """The tool through which pydantic-ai collects a typed answer."""
    return Entry("final_result", phrase(rng, "final result"), fields)
