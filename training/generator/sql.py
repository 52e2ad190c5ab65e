"""A SELECT over a table that only the tool's description tells of."""

import json
from random import Random

from training.generator.dialogue import Dialogue
from training.generator.records import Record
from training.generator.tools import Entry, Style, Tool, dress
from training.generator.values import kind_of
from training.generator.wording import choose, fill, phrase, words


def database(rng: Random) -> tuple[list[Tool], list[Dialogue]]:
    record = Record.draw(rng)
    specs = dict([record.key, record.group, *record.fields])
    if rng.random() < 0.4:
        specs["month"] = "@month"
    kinds = {name: kind_of(rng, spec) for name, spec in specs.items()}
    # Column names often differ from the words that people use.
    column = {name: phrase(rng, "column", name=name) for name in kinds} | {"month": "month"}
    numbers = [name for name, _ in record.fields if kinds[name].schema["type"] != "string"]
    filters = [name for name in list(kinds)[1:] if name not in numbers]
    table = record.name(rng, "table")

    def described(name: str) -> str:
        note = kinds[name].hint or ", ".join(map(repr, kinds[name].schema.get("enum", [])))
        return f"{column[name]} ({note})" if note else column[name]

    columns = ", ".join(map(described, kinds))
    layout = record.text(rng, "table layout", table=table, columns=columns)
    purpose, inside = phrase(rng, "sql purpose"), rng.random() < 0.12
    parameter = ["query/sql", "x", "(SQL query|SELECT statement|query to run)"]
    entry = Entry(phrase(rng, "sql name"), purpose, [parameter])
    others = [Record.draw(rng)] * (rng.random() < 0.25)
    entries = [
        entry,
        *(other.getter(rng, other.fields[:1]) for other in others if other.one != record.one),
    ]
    tools = dress(rng, entries, Style.draw(rng))
    function, name = tools[0].definition["function"], tools[0].parameters["query"].name
    if inside:
        function["parameters"]["properties"][name]["description"] = f"SQL. {layout}"
    else:
        function["description"] = f"{purpose} {layout} {phrase(rng, 'sql remark')}".strip()

    def condition(field: str) -> tuple[str, str]:
        value = kinds[field].draw()
        if field in numbers:
            said, sign = phrase(rng, "comparison").split(" => ")
            return (
                f" with {words(field)} {said} {value.said}",
                f"{column[field]} {sign} {value.passed}",
            )
        placed = field in (record.group[0], "month")
        said = phrase(rng, "placed" if placed else "filtered", what=words(field), value=value.said)
        return f" {said}", f"{column[field]} = '{value.passed}'"

    talks = []
    for _ in range(6):
        number = rng.choice(numbers)
        fields = rng.sample([*filters, *filters, number], rng.choice([0, 1, 1, 1, 1, 2, 2]))
        parts = [condition(field) for field in dict.fromkeys(fields)]
        where = " WHERE " + " AND ".join(sql for _, sql in parts) if parts else ""
        item = kinds[record.key[0]].draw()
        slots = {
            "where": "".join(said for said, _ in parts),
            "what": words(number),
            "item": item.said,
        }
        slots |= {
            "table": table,
            "filter": where,
            "column": column[number],
            "id": column[record.key[0]],
        }
        question, query, header, answer = record.text(rng, "sql", result="{result}", **slots).split(
            " => "
        )
        result = {"COUNT(*)": rng.randint(2, 400), slots["id"]: item.passed}.get(
            header, kinds[number].draw().passed * (rng.randint(2, 64) if "SUM" in header else 1)
        )
        result = round(result, 2) if isinstance(result, float) else result
        shapes = [
            [{header: result}],
            [[result]],
            {"columns": [header], "rows": [[result]]},
            {"rows": [[result]]},
        ]
        talk = Dialogue(rng).ask(question)
        if rng.random() < 0.1 and slots["column"] in query:
            guess = choose(rng, "(value|amount|total)")
            talk.call_raw(
                [(tools[0].name, {name: query.replace(slots["column"], guess)})], taught=False
            )
            talk.results(
                talk.error(
                    tools[0].name,
                    f"no such column: {guess}. Columns: {', '.join(column[k] for k in kinds)}",
                    True,
                )
            )
        talk.call_raw([(tools[0].name, {name: query})])
        if rng.random() < 0.5:
            talk.results(json.dumps(rng.choice(shapes))).say(fill(answer, {"result": result}))
        talks.append(talk)
    return tools, talks
