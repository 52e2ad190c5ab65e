import json
from types import SimpleNamespace

import jsonschema
import pytest
from openai.types.chat import ChatCompletionMessage

from training.evaluate import SUITES
from training.evaluation import bfcl
from training.evaluation.conversations import definition, load, parse_call, play, run_sql

TOOLS = {"pollen": {"does": "Pollen count.", "takes": {"town": "string"}}}
CASE = {
    "tools": ["pollen"],
    "user": "Bath and Ely?",
    "together": True,
    "calls": {'pollen(town="Bath")': "12", 'pollen(town="Ely")': "3400"},
    "says": [12, 3400],
}


def replying(*replies):
    """A stand-in client. A reply is text, or a list of towns to call for."""

    def message(reply):
        if isinstance(reply, str):
            return ChatCompletionMessage(role="assistant", content=reply)
        functions = [{"name": "pollen", "arguments": json.dumps({"town": town})} for town in reply]
        calls = [{"id": "c", "type": "function", "function": each} for each in functions]
        return ChatCompletionMessage(role="assistant", tool_calls=calls)

    queue = (SimpleNamespace(choices=[SimpleNamespace(message=message(r))]) for r in replies)
    completions = SimpleNamespace(create=lambda **_: next(queue))
    return SimpleNamespace(chat=SimpleNamespace(completions=completions))


@pytest.mark.parametrize(
    ("replies", "fault"),
    [
        ([["Ely", "bath"], "12 and 3,400."], ""),
        ([["Bath", "Ely"], "112 and 3400."], "the answer lacks 12"),
        (["12 and 3400."], "never called"),
        ([["Bath", "Ely", "York"]], "unexpected call"),
        ([["Bath", "Ely"], ["Ely"]], "unexpected call"),
        ([["Bath"], ["Ely"]], "did not make independent calls together"),
        ([["Bath", "Ely"], "12, 3400 <tool_call>"], "the answer has <tool_call>"),
    ],
)
def test_a_conversation_passes_only_when_calls_and_answer_are_right(replies, fault):
    found = play(replying(*replies), "any", CASE, TOOLS).fault
    assert found.startswith(fault) and bool(found) == bool(fault)


@pytest.mark.parametrize("name", SUITES)
def test_every_expected_call_fits_an_offered_tool(name):
    suite = load(name)
    for case in (case for cases in suite["cases"].values() for case in cases):
        for turn in [case, *case.get("then", [])]:
            for tool, wanted in map(parse_call, turn.get("calls", {})):
                assert tool in case["tools"]
                first = {k: v[0] if isinstance(v, tuple) else v for k, v in wanted.items()}
                schema = definition(tool, suite["tools"][tool])["function"]["parameters"]
                jsonschema.Draft202012Validator(schema).validate(first)


def test_a_models_sql_cannot_write_a_file(tmp_path):
    assert "error" in json.loads(run_sql("", f"ATTACH '{tmp_path / 'new.db'}' AS other"))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("calls", "right"),
    [
        ([("a_b", {"n": 2}), ("a_b", {"n": 1.0, "unit": "Sq. M"})], True),
        ([("a_b", {"n": 1})], False),
        ([("a_b", {"n": 1}), ("a_b", {"n": 1})], False),
        ([("a_b", {"n": True}), ("a_b", {"n": 2})], False),
        ([("a_b", {"n": 1}), ("a_b", {"n": 2, "extra": 0})], False),
        ([("a_b", {}), ("a_b", {"n": 2})], False),
    ],
)
def test_bfcl_wants_each_expected_call_once(calls, right):
    truth = [{"a.b": {"n": [1], "unit": ["sq m", ""]}}, {"a.b": {"n": [2]}}]
    assert bfcl.is_right(calls, truth) is right
