"""A scene is one set of tools and several conversations over it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from random import Random

from training.generator import everyday, mishaps, records
from training.generator.calculator import calculator
from training.generator.dialogue import Dialogue
from training.generator.plain import mental_arithmetic, small_talk
from training.generator.references import by_reference
from training.generator.requests import gist, single
from training.generator.sql import database
from training.generator.tools import Entry, Style, Tool, domains, dress, families, taking
from training.generator.values import Json
from training.generator.wording import phrase

Cast = tuple[list[Tool], list[Dialogue]]


@dataclass
class Scene:
    tools: list[Json]
    conversations: list[list[Json]]


def _catalogue() -> list[Entry]:
    return [entry for entries in domains().values() for entry in entries]


def _related(rng: Random) -> list[Entry]:
    (entries,) = rng.choices(list(domains().values()), [len(each) for each in domains().values()])
    return rng.sample(entries, len(entries))


def _opening(rng: Random) -> Dialogue:
    roll = rng.random()
    if roll < 0.05:
        rule, manner = phrase(rng, "manner", word=phrase(rng, "catchword"), text="{text}").split(
            " => "
        )
        start = Dialogue(rng, f"{phrase(rng, 'persona')} {rule}")
        start.manner = manner
        return start
    return Dialogue(rng, phrase(rng, "persona") if roll < 0.25 else "")


def ordinary(rng: Random) -> Cast:
    count = rng.choices([1, 2, 3, 4, 5, 6, 8], [44, 23, 19, 8, 3, 2, 1])[0]
    related = _related(rng)
    near = related[: min(rng.choice([count, count, rng.randint(1, count)]), len(related) - 2)]
    far = rng.sample(
        [entry for entry in _catalogue() if entry not in related], count - len(near) + 1
    )
    style = Style.draw(rng)
    tools = dress(rng, near + far[1:], style)
    absent = [Tool(rng, entry, style) for entry in [*related[len(near) :][:4], far[0]]]
    # The hardest requests to turn down are those that supply the values a tool takes.
    specs = [spec for _, spec, _ in near[0].parameters if spec.startswith("@")]
    alike = [entry for spec in specs for entry, _ in taking(spec) if entry not in near + far]
    absent += [Tool(rng, entry, style) for entry in rng.sample(alike, min(len(alike), 3))]
    scene = everyday.Everyday(rng, _opening(rng), tools, absent)
    return tools, [*scene.choices(5), *scene.branches(2 + min(count, 4))]


def family(rng: Random) -> Cast:
    """Up to eight tools with the same parameter, whose names often say nothing."""
    entries, style = rng.choice(families()), Style.draw(rng)
    if rng.random() < 0.6:
        style = replace(style, naming="opaque")
    tools = dress(rng, rng.sample(entries, len(entries)), style)
    count = rng.choice([1, 1, 2, 3, 4, 5, 6, 7, 8])
    absent = tools[count:] or [Tool(rng, rng.choice(domains()["travel"]), style)]
    scene = everyday.Everyday(rng, _opening(rng), tools[:count], absent)
    asked = [single(rng, tool) for tool in scene.tools]
    direct = [scene.start.fork().ask(text).finish([call], 0.25) for text, call in asked]
    return scene.tools, [*direct, *scene.choices(3), *scene.branches(3)]


def chain(rng: Random) -> Cast:
    second = rng.choice([entry for entry in _catalogue() if entry.chains])
    name, _ = rng.choice(second.chains)
    first = next(entry for entry in _catalogue() if entry.name == name)
    stranger = rng.choice([entry for entry in _catalogue() if entry not in (first, second)])
    *tools, absent = dress(rng, [first, second, stranger], Style.draw(rng))
    start, talks = _opening(rng), []
    wordings = [request for before, request in second.chains if before == name]
    for request in rng.choices(wordings, k=2):
        talks += everyday.chained(rng, start.fork(), tools[0], tools[1], request)
    return tools, [*talks, *everyday.Everyday(rng, start, tools, [absent]).branches(2)]


def troubled(rng: Random) -> Cast:
    """One tool, often over files, and requests that go wrong in each way."""
    entry, _ = rng.choice(taking(phrase(rng, "troubled spec")))
    if rng.random() < 0.35:
        entry = domains()["files"][0]
    (tool,) = dress(rng, [entry], Style.draw(rng))
    start, talks = _opening(rng), []
    for _ in range(3):
        text, call = single(rng, tool)
        talk = start.fork().ask(text)
        talks += [go(rng, talk.fork(), call) for go in (mishaps.helpful, mishaps.hopeless)]
    return [tool], talks


def standing_value(rng: Random) -> Cast:
    while True:
        tools = dress(rng, _related(rng)[: rng.randint(1, 2)], Style.draw(rng))
        if everyday.askable(tools[0]):
            return tools, everyday.with_standing_value(rng, tools[0])


def typed_output(rng: Random) -> Cast:
    """The answer goes to `final_result`: from a tool's result, or from the request itself."""
    entry, style = rng.choice(_catalogue()), Style("pydantic", "snake", "", rng.random() < 0.7)
    tool = Tool(rng, entry, style)
    free = [key for key, each in tool.parameters.items() if each.required and "." not in key]
    kinds = {key: tool.parameters[key].kind for key in free}
    known = [
        each
        for each in entry.parameters
        if (kind := kinds.get(each[0].split("/")[0]))
        and not kind.hint
        and "enum" not in kind.schema
    ]
    extract = len(known) > 1 and rng.random() < 0.3
    fields = known if extract else [*known[: rng.randint(0, 1)], *([*r, ""] for r in entry.results)]
    final = Tool(rng, everyday.output_tool(rng, fields), style)
    talks = []
    for _ in range(3):
        text, call = single(rng, tool)
        talk = Dialogue(rng).ask(text)
        if not extract:
            talk.run(call)
        facts = {key: value.passed for key, value in call.values.items()} | call.outcome
        arguments = {each.name: facts[key] for key, each in final.parameters.items()}
        talks.append(talk.call_raw([(final.name, arguments)]))
    return [final] if extract else [tool, final], talks


def tool_search(rng: Random) -> Cast:
    """A request that no offered tool fits goes to the tool that finds more."""
    parameter = ["query/keywords", "x", "(words|keywords) that describe the task"]
    seeker = Entry(phrase(rng, "seeker name"), phrase(rng, "seeker purpose"), [parameter])
    style = replace(Style.draw(rng), naming="snake")
    search, offered, *hidden = dress(rng, [seeker, *rng.sample(_catalogue(), 4)], style)
    text, call = single(rng, offered)
    talks = [Dialogue(rng).ask(text).call(call)]
    for tool in hidden:
        talk, wanted = Dialogue(rng).ask(single(rng, tool)[0]), gist(rng, tool)
        talks.append(talk.call_raw([(search.name, {search.parameters["query"].name: wanted})]))
    return [search, offered], talks


def no_tools(rng: Random) -> Cast:
    start = _opening(rng)
    talks = [small_talk(rng, start.fork()) for _ in range(3)]
    talks += [mental_arithmetic(rng, start.fork()) for _ in range(5)]
    tool = Tool(rng, rng.choice(domains()[phrase(rng, "live domain")]), Style.draw(rng))
    reply = phrase(rng, "no access", wanted=gist(rng, tool))
    return [], [*talks, start.fork().ask(single(rng, tool)[0]).say(reply)]


MIX: dict[Callable[[Random], Cast], float] = {
    ordinary: 44,
    by_reference: 11,
    family: 20,
    troubled: 6,
    records.monthly: 3,
    records.breakdown: 6,
    chain: 3,
    standing_value: 4,
    typed_output: 2.5,
    tool_search: 0.7,
    no_tools: 5,
    calculator: 5,
    database: 7,
    records.attributes: 4,
    records.two_steps: 3,
    records.list_then_each: 6,
    records.by_action: 1.5,
}


def scene(seed: str) -> Scene:
    rng = Random(seed)
    tools, talks = rng.choices(list(MIX), list(MIX.values()))[0](rng)
    definitions = [tool.definition for tool in rng.sample(tools, len(tools))]
    return Scene(definitions, [talk.messages for talk in talks])
