"""Requests that speak of a value without giving it, so that another tool must be called first."""

from dataclasses import replace
from random import Random

from training.generator.dialogue import Dialogue
from training.generator.requests import Call, said, single
from training.generator.tools import Entry, Style, Tool, dress, taking
from training.generator.values import Value, distinct
from training.generator.wording import choose, fill, sections, words


def by_reference(rng: Random) -> tuple[list[Tool], list[Dialogue]]:
    references = sections("references.txt").items()
    spec, line = rng.choice([(spec, line) for spec, lines in references for line in lines])
    heading, parameter, field, wording = line.split(" => ")
    name, purpose = heading.split(": ")
    parameters = [] if parameter == "-" else [parameter.split(": ")]
    source = Entry(name, purpose, [[*each, words(each[0])] for each in parameters])
    users = rng.sample(taking(spec), min(len(taking(spec)), rng.choice([1, 1, 2])))
    finder, *tools = dress(rng, [source, *(entry for entry, _ in users)], Style.draw(rng))
    talks = []
    for index in range(3):
        tool, key = tools[index % len(tools)], users[index % len(tools)][1]
        values = finder.draw()
        reference = Value(None, fill(choose(rng, wording), said(values)))
        text, call = single(rng, tool, given={key: reference})
        talk = Dialogue(rng).ask(text).call(Call(finder, values, {}))
        if index < 2:
            several = field.startswith("*")
            drawn = distinct(tool.parameters[key].kind, rng.randint(2, 4) if several else 1)
            found = [each.passed for each in drawn]
            talk.results(talk.written({field.lstrip("*"): found if several else found[0]}))
            calls = [
                replace(call, values=call.values | {key: each}, outcome=tool.outcome())
                for each in drawn
            ]
            talk.finish(calls, 0.5)
        talks.append(talk)
    text, call = single(rng, tools[0])
    return [finder, *tools], [*talks, Dialogue(rng).ask(text).call(call).cut()]
