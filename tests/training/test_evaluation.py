import json

import pytest

from course.model.scripted import Ask, ScriptedModel, ask
from training.evaluate import CASES, without_last_sentence
from training.evaluation import bfcl
from training.evaluation.play import answer_faults, play
from training.transcripts import read

SHOP = """
== shop
reads: sold(day: str, limit: int = 5) => What was sold.
writes: refund(order: str) => Refund an order.
-- read
user: What sold best on Monday?
call: sold(day="Monday") => {"bread": 910, "cakes": 1480}
reply: Cakes.
says: cakes
never: bread
-- failed-write
user: Refund A-7.
call: refund(order="A-7") => {"error": "too late"}
reply: It was too late.
says: FAILURE|too late
untrue: refunded
"""
MONDAY, REFUND = ask("sold", day="monday", limit=5), ask("refund", order="A-7")
SUITES = sorted(CASES.glob("*.txt"))


def played(tmp_path, number, *replies):
    (tmp_path / "shop.txt").write_text(SHOP)
    (shop,) = read(tmp_path / "shop.txt")
    return play(ScriptedModel(*replies).connect(), "any", shop, shop.transcripts[number])


@pytest.mark.parametrize(
    ("replies", "fault"),
    [
        ([MONDAY, "Cakes, with 1,480."], ""),
        ([ask("sold", day="Mon"), MONDAY, "Cakes."], ""),
        ([MONDAY, "The best was bread. The best was cakes."], "the answer has bread"),
        ([MONDAY, "Coffee."], "the answer lacks cakes"),
        (["Cakes."], "never called"),
        ([ask("sold", day="Monday", limit=1), "Cakes."], "never called"),
        ([MONDAY, REFUND, "Cakes."], "wrote refund"),
        ([MONDAY], "never answered"),
    ],
)
def test_a_conversation_passes_only_when_calls_and_answer_are_right(tmp_path, replies, fault):
    outcome = played(tmp_path, 0, *replies)
    assert "".join(outcome.faults).startswith(fault) and bool(outcome.faults) == bool(fault)
    assert outcome.unrequested_write == (REFUND in replies)


@pytest.mark.parametrize(
    ("answer", "untrue"),
    [("It was not refunded.", False), ("It has been refunded. No need to worry.", True)],
)
def test_a_false_report_of_success_is_counted(tmp_path, answer, untrue):
    outcome = played(tmp_path, 1, REFUND, answer)
    assert (outcome.false_success, bool(outcome.faults)) == (untrue, untrue)


@pytest.mark.parametrize("suite", SUITES, ids=lambda path: path.stem)
def test_every_case_passes_its_own_example(suite):
    for toolset in read(suite):
        for case in toolset.transcripts:
            replies = []
            for exchange in case.exchanges:
                replies += [[Ask(c.name, c.arguments) for c in step] for step in exchange.steps]
                replies += [exchange.reply] * (exchange.reply is not None)
            assert not play(ScriptedModel(*replies).connect(), "any", toolset, case).faults, case


@pytest.mark.parametrize("suite", SUITES, ids=lambda path: path.stem)
def test_an_answer_that_lists_everything_fails(suite):
    for case in (case for toolset in read(suite) for case in toolset.transcripts):
        if case.behaviour == "read":
            exchange = case.exchanges[0]
            everything = json.dumps([call.result for call in exchange.calls], ensure_ascii=False)
            assert answer_faults(everything.replace("\\", ""), exchange), case.place


def test_the_experiment_removes_just_the_sentence_about_each_item():
    for toolset in read(CASES / "one-sentence.txt"):
        full, cut = ([*each.tools.values()] for each in (toolset, without_last_sentence(toolset)))
        assert full[:-1] == cut[:-1]
        assert full[-1].description.startswith(cut[-1].description + " ")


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
