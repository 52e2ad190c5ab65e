"""Tools made up around a kind of record: list then fetch, look up in two steps, act by enum."""

import json
from dataclasses import dataclass
from random import Random

from training.generator import mishaps
from training.generator.dialogue import Dialogue
from training.generator.everyday import Everyday, chained
from training.generator.requests import Call, single
from training.generator.tools import Entry, Style, Tool, dress, taking
from training.generator.values import Value, distinct
from training.generator.wording import listed, phrase, sections, words


@dataclass
class Record:
    one: str
    many: str
    key: list[str]  # name, spec
    group: list[str]
    fields: list[list[str]]

    @classmethod
    def draw(cls, rng: Random) -> "Record":
        heading, (line,) = rng.choice(list(sections("records.txt").items()))
        one, many = heading.split(", ")
        key, group, *fields = (field.split(": ") for field in line.split("; "))
        return cls(one, many, key, group, rng.sample(fields, len(fields)))

    def text(self, rng: Random, section: str, **more: object) -> str:
        """A phrase about this record, with slots left for its key and group."""
        names = {"one": self.one, "many": self.many, "key": words(self.key[0])}
        slots = {"x": f"{{{self.key[0]}}}", "g": f"{{{self.group[0]}}}"}
        return phrase(rng, section, **names, **slots, group=words(self.group[0]), **more)

    def name(self, rng: Random, section: str, **more: object) -> str:
        return self.text(rng, section, **more).replace(" ", "_")

    def getter(self, rng: Random, fields: list[list[str]]) -> Entry:
        what = listed([words(name) for name, _ in fields])
        facts = listed([f"{words(name)} {{{name}}}" for name, _ in fields])
        whole = len(fields) > 1
        return Entry(
            self.name(rng, "getter name", what="details" if whole else what),
            self.text(rng, "getter purpose", what=what),
            [[*self.key, f"{words(self.key[0])} of the {self.one}"]],
            fields,
            [self.text(rng, "getter request", what=what) for _ in range(6)],
            [self.text(rng, "getter answer", what=what, value=f"{{{fields[0][0]}}}")]
            if not whole
            else [self.text(rng, "details answer", facts=facts)],
        )


def attributes(rng: Random) -> tuple[list[Tool], list[Dialogue]]:
    """Near twins: tools that differ only in what they tell about a record."""
    record = Record.draw(rng)
    tools = dress(rng, [record.getter(rng, [field]) for field in record.fields], Style.draw(rng))
    count = rng.randint(1, len(tools) - 1)
    scene = Everyday(rng, Dialogue(rng), tools[:count], tools[count:])
    return scene.tools, [*scene.choices(6), *scene.branches(2)]


def monthly(rng: Random) -> tuple[list[Tool], list[Dialogue]]:
    """A figure for one group in one month."""
    record = Record.draw(rng)
    name, spec = next(field for field in record.fields if ".." in field[1])
    if rng.random() < 0.6:
        record.group = [record.group[0], phrase(rng, "group enum").replace(",", "|")]
    entry = Entry(
        record.name(rng, "getter name", what=name),
        record.text(rng, "monthly purpose", what=words(name)),
        [[*record.group, words(record.group[0])], ["month/month/period", "@month", "month"]],
        [[name, spec]],
        [record.text(rng, "monthly request", what=words(name), m="{month}") for _ in range(6)],
        [record.text(rng, "monthly answer", what=words(name), m="{month}", value=f"{{{name}}}")],
    )
    tool, *absent = dress(
        rng, [entry, Record.draw(rng).getter(rng, [["owner", "@person"]])], Style.draw(rng)
    )
    return [tool], list(Everyday(rng, Dialogue(rng), [tool], absent).branches(6))


def breakdown(rng: Random) -> tuple[list[Tool], list[Dialogue]]:
    """A result of several figures is an answer, not a list to work through with another tool."""
    record = Record.draw(rng)
    name, spec = next(field for field in record.fields if ".." in field[1])
    entry = Entry(
        record.name(rng, "breakdown name", what=name),
        record.text(rng, "breakdown purpose", what=words(name)),
        [[*record.group, words(record.group[0])]],
        [record.key, [name, spec]],
        [record.text(rng, "breakdown request", what=words(name)) for _ in range(3)],
    )
    tool, _ = tools = dress(rng, [entry, rng.choice(taking("@sentence"))[0]], Style.draw(rng))
    talks = []
    for _ in range(3):
        text, call = single(rng, tool)
        rows = [tool.outcome() for _ in range(rng.randint(2, 4))]
        figures = {row[record.key[0]]: row[name] for row in rows}
        talk = Dialogue(rng).ask(text).call(call).results(json.dumps(figures))
        talks.append(talk.say(listed([f"{key} has {n}" for key, n in figures.items()]) + "."))
    return tools, talks


def two_steps(rng: Random) -> tuple[list[Tool], list[Dialogue]]:
    record = Record.draw(rng)
    best, what = phrase(rng, "superlative"), words(record.fields[0][0])
    by = rng.choice([record.group, record.group, ["month", "@month"], ["year", "1995..2028"]])
    record.group = by
    finder = Entry(
        record.name(rng, "finder name", best=best),
        record.text(rng, "finder purpose", best=best),
        [[*by, words(by[0])]],
        [record.key],
        [record.text(rng, "finder request", best=best) for _ in range(3)],
        [record.text(rng, "finder answer", best=best)],
    )
    entries = [finder, *(record.getter(rng, [field]) for field in record.fields[:3])]
    first, second, *rest = dress(rng, entries, Style.draw(rng))
    tools = [first, second, *rest[: rng.randint(0, 1)]]
    start, talks = Dialogue(rng), []
    for _ in range(2):
        request = record.text(rng, "two-step request", best=best, what=what)
        talks += chained(rng, start.fork(), first, second, request)
    scene = Everyday(rng, start, tools, rest[1:])
    return tools, [*talks, *scene.one_call(start.fork(), first), *scene.branches(1)]


def list_then_each(rng: Random) -> tuple[list[Tool], list[Dialogue]]:
    """An explicit request always gets a call for each item, a vague one if the tools say so."""
    record = Record.draw(rng)
    key, fields = record.key[0], record.fields[: rng.choice([1, 1, 2])]
    what = listed([words(name) for name, _ in fields])
    grouped = rng.random() < 0.5
    lister = Entry(
        record.name(rng, "lister name"),
        record.text(rng, "lister purpose in group" if grouped else "lister purpose"),
        [[*record.group, words(record.group[0])]] * grouped,
    )
    listing, getter = tools = dress(rng, [lister, record.getter(rng, fields)], Style.draw(rng))
    if insists := rng.random() < 0.55:
        told = rng.choice([getter, getter, listing])
        section = "call for each" if told is getter else "then call for each"
        sentence = record.text(rng, section, lister=listing.name, getter=getter.name)
        told.definition["function"]["description"] += " " + sentence
    start, talks = Dialogue(rng, phrase(rng, "persona") if rng.random() < 0.2 else ""), []
    for want in ("each", rng.choice(["each", "list"]), "vague"):
        values = listing.draw()
        where = "".join(f" {phrase(rng, 'within')} {value.said}" for value in values.values())
        items = distinct(getter.parameters[key].kind, rng.choice([2, 3, 3, 4, 5]))
        talk = start.fork().ask(record.text(rng, f"{want} request", what=what, where=where))
        talk.call(Call(listing, values, {})).results(_listing(rng, talk, record, items))
        calls = [Call(getter, {key: item}, getter.outcome()) for item in items]
        if want == "list" or (want == "vague" and not insists):
            names = listed([item.passed for item in items])
            talk.say(record.text(rng, "list answer", count=len(items), names=names))
        elif rng.random() < 0.15 and len(calls) < 4:
            talks.append(talk.fork().call(*calls))
            for call in calls:
                talk.run(call, taught=call is calls[-1])
            talk.report(*calls)
        elif rng.random() < 0.6:
            talk.run(*calls).report(*calls)
        else:
            talk.call(*calls)
        talks.append(talk)
    if rng.random() < 0.5:
        talks += Everyday(rng, start, [getter], []).one_call(start.fork(), getter)
    return tools, talks


def _listing(rng: Random, talk: Dialogue, record: Record, items: list[Value]) -> str:
    rows: list[object] = [item.passed for item in items]
    if rng.random() < 0.15:
        return rng.choice(["\n", ", "]).join(map(str, rows))
    if rng.random() < 0.45:
        key = rng.choice([record.key[0], "id"])
        extra = Tool(
            rng, Entry("", "", results=record.fields[-1:] * rng.randint(0, 1)), Style.draw(rng)
        )
        rows = [{key: row, **extra.outcome()} for row in rows]
    return json.dumps(rows) if rng.random() < 0.4 else talk.written({record.many: rows})


def by_action(rng: Random) -> tuple[list[Tool], list[Dialogue]]:
    """One tool with an `action` enum."""
    record = Record.draw(rng)
    actions = dict(line.split(": ") for line in rng.sample(sections("phrases.txt")["action"], 3))
    spec = "|".join(f"{name}={line.split('; ')[0]}" for name, line in actions.items())
    entry = Entry(
        record.name(rng, "manager name"),
        record.text(rng, "manager purpose", actions=", ".join(actions)),
        [["action", f"<{spec}>", "action to take"], [*record.key, words(record.key[0])]],
        [["status", "ok|done|success"]],
        [record.text(rng, "action request", verb="{action}") for _ in range(4)],
    )
    (tool,) = dress(rng, [entry], Style.draw(rng))
    talks = []
    for _ in range(4):
        values = tool.draw()
        forms = (line.split("; ") for line in actions.values())
        done = next(past for verbs, past in forms if values["action"].said in verbs.split("/"))
        item = values[record.key[0]].said
        request = rng.choice(entry.requests).format(
            action=values["action"].said, **{record.key[0]: item}
        )
        talk, call = Dialogue(rng).ask(request), Call(tool, values, tool.outcome())
        if rng.random() < 0.3:
            talks.append(mishaps.hopeless(rng, talk, call))
        else:
            talks.append(
                talk.run(call).say(phrase(rng, "action done", one=record.one, x=item, done=done))
            )
    return [tool], talks
