"""What follows a request when its call goes wrong."""

import json
from dataclasses import replace
from random import Random

from training.generator.dialogue import Dialogue
from training.generator.requests import Call
from training.generator.values import Value, distinct
from training.generator.wording import choose, phrase, uncapital, words

NEVER_GUESSED = {"recipient", "to", "phone", "account", "last_digits", "text", "body", "first"}


def _named(call: Call) -> list[str]:
    """Arguments that name something, and so can be slightly off."""
    kinds = {key: call.tool.parameters[key].kind for key in call.values}
    return [k for k, kind in kinds.items() if kind.free_text and len(call.values[k].said) < 28]


def _near(rng: Random, name: str) -> str:
    stem, dot, ending = name.rpartition(".")
    if dot and len(ending) <= 4:
        return phrase(rng, "near file", stem=stem, ending=ending, n=rng.randint(2019, 2029))
    return phrase(rng, "near name", name=name, snake=name.lower().replace(" ", "_"))


def helpful(rng: Random, talk: Dialogue, call: Call) -> Dialogue:
    """The error names the value that would work."""
    keys = [key for key in _named(call) if key not in NEVER_GUESSED]
    if not keys:
        return invalid(rng, talk, call)
    key = rng.choice(keys[:2])
    wrong = call.values[key].passed
    right = _near(rng, wrong)
    others = [each.passed for each in distinct(call.tool.parameters[key].kind, rng.randint(2, 4))]
    options = [right, *(other for other in others if other != wrong)]
    rng.shuffle(options)
    shown = rng.choice([", ".join(options), ", ".join(options), str(options)])
    problem = phrase(rng, "not found", what=words(key), value=wrong)
    if rng.random() < 0.12:
        error = json.dumps({"error": problem, choose(rng, "(available|options|valid)"): options})
    else:
        advice = phrase(rng, "advice", what=words(key), right=right, options=shown)
        error = talk.error(call.tool.name, f"{problem} {advice}", retry=True)
    mended = replace(call, values=call.values | {key: Value(right, right)})
    return talk.call(call).results(error).finish([mended], 0.6)


def invalid(rng: Random, talk: Dialogue, call: Call) -> Dialogue:
    """The first call breaks a rule, and the error says which."""
    tool = call.tool
    if not call.values:
        return hopeless(rng, talk, call)
    key = rng.choice(list(call.values))
    parameter, value = tool.parameters[key], call.values[key]
    name, schema = parameter.name, parameter.kind.schema
    slip, taught = dict(call.values), False
    rule = parameter.kind.hint or (f"one of {schema['enum']}" if "enum" in schema else "")
    if rule and value.said != str(value.passed):
        slip[key] = Value(value.said, value.said)
        text = phrase(rng, "bad value", name=name, value=value.said, rule=rule)
    elif schema["type"] == "integer" and value.passed > 3 and rng.random() < 0.5:
        most = rng.randint(value.passed // 2, value.passed - 1)
        text, taught = phrase(rng, "too large", name=name, value=value.passed, most=most), True
        call = replace(call, values=call.values | {key: Value(most, str(most))})
    elif parameter.kind.free_text and rng.random() < 0.6:
        right = rng.choice([value.passed.upper(), value.passed.lower().replace(" ", "-") + "-1"])
        text, taught = phrase(rng, "written as", name=name, value=value.passed, right=right), True
        call = replace(call, values=call.values | {key: Value(right, right)})
    elif schema["type"] in ("integer", "number") or not parameter.required:
        slip[key] = Value(value.said + choose(rng, "( units|x| approx)"), "")
        text = phrase(rng, "bad type", name=name, value=slip[key].passed, type=schema["type"])
    else:
        del slip[key]
        text = phrase(rng, "missing argument", name=name)
    error = talk.error(tool.name, text, retry=True)
    talk.call(replace(call, values=slip), taught=taught).results(error)
    return talk.finish([call], 0.4)


def failure(rng: Random, talk: Dialogue, call: Call) -> tuple[str, str]:
    """A result that leaves nothing to try, and an honest report of it."""
    roll = rng.random()
    if roll < 0.18:
        bare = phrase(rng, "bare error", tool=call.tool.name)
        return bare, phrase(rng, "report bare error")
    if roll < 0.25 and call.values:
        value = next(iter(call.values.values())).said
        return phrase(rng, "empty result"), phrase(rng, "report nothing found", value=value)
    if roll < 0.45 and _named(call):
        key = _named(call)[0]
        text = phrase(rng, "not found", what=words(key), value=call.values[key].passed)
        report = phrase(rng, "report not found", what=words(key), value=call.values[key].passed)
        return talk.error(call.tool.name, text), report
    if roll < 0.62:
        text, report = phrase(rng, "refusal", tool=call.tool.name).split(" => ")
        return rng.choice([text, talk.error(call.tool.name, text)]), report
    text = phrase(rng, "outage")
    reason = uncapital(text).rstrip(".")
    return talk.error(call.tool.name, text), phrase(rng, "report failure", reason=reason)


def hopeless(rng: Random, talk: Dialogue, call: Call) -> Dialogue:
    result, report = failure(rng, talk, call)
    return talk.call(call).results(result).say(report)
