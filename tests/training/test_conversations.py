import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from course.model.prompt import tokenizer
from training.batches import CONVERSATIONS, label
from training.evaluate import CASES
from training.packing import pack
from training.transcripts import BadTranscript, read
from training.verify import faults

TOOLS = "== shop\nreads: price(code: str) => The price.\n-- read\nuser: How much is A-1?\n"
TRAINING, SCORING = sorted(CONVERSATIONS.glob("*/*.txt")), sorted(CASES.glob("*.txt"))


def shop(tmp_path, lines):
    (tmp_path / "shop.txt").write_text(TOOLS + lines)
    return read(tmp_path / "shop.txt")[0]


@pytest.fixture(scope="module")
def toolsets():
    return {path: read(path) for path in TRAINING + SCORING}


def test_everything_written_is_sound(toolsets):
    assert not [fault for file in toolsets.values() for each in file for fault in faults(each)]


@pytest.mark.parametrize(
    ("lines", "fault"),
    [
        ('call: price(code="A-1") => 1200\nreply: It is 1,300.', "figures [1300.0]"),
        ('call: price(code="B-2") => 12\nreply: It is 12.', "is given B-2"),
        ("call: price(code=1) => 12\nreply: It is 12.", "does not fit"),
        ('call: cost(code="A-1") => 12\nreply: It is 12.', "no tool cost"),
        ('call: price(code="A-1") => 12', "reply is missing"),
    ],
)
def test_an_unsound_conversation_is_found(tmp_path, lines, fault):
    (found,) = faults(shop(tmp_path, lines))
    assert found.startswith("shop.txt:3") and fault in found


def test_a_line_that_cannot_be_read_is_named(tmp_path):
    with pytest.raises(BadTranscript, match=r"shop\.txt:5"):
        shop(tmp_path, "It is 12.")


def test_only_the_models_own_right_turns_are_taught(tmp_path):
    lines = 'slip: price(code="1") => unknown\ncall: price(code="A-1") => 12\nreply: It is 12.'
    toolset = shop(tmp_path, lines)
    taught = [token for token, weight in label(toolset, toolset.transcripts[0], "mcp") if weight]
    assert tokenizer().decode(taught, skip_special_tokens=False) == (
        '<tool_call>{"name": "price", "arguments": {"code": "A-1"}}</tool_call><|end_of_text|>'
        "It is 12.<|end_of_text|>"
    )


def test_the_subjects_of_the_lessons_experiments_stay_out():
    banned = r"list_tickets|support ticket|pod_logs|kubernetes|EMEA|best_region|Juniper Desks"
    texts = "\n".join(path.read_text(encoding="utf-8") for path in TRAINING)
    assert not re.findall(banned, texts, re.IGNORECASE)


def test_no_case_is_in_the_training_data(toolsets):
    def openings(paths):
        return {
            (case.exchanges[0].user, *sorted(toolset.tools))
            for path in paths
            for toolset in toolsets[path]
            for case in toolset.transcripts
            if toolset.tools
        }

    assert not openings(TRAINING) & openings(SCORING)


@settings(derandomize=True, max_examples=60)
@given(st.lists(st.lists(st.integers(0, 2), min_size=1, max_size=6), min_size=1, max_size=6))
def test_a_tree_holds_each_beginning_of_a_conversation_once(conversations):
    tree = pack([[(token, 1.0) for token in tokens] for tokens in conversations])
    paths = []
    for token, parent, position in zip(tree.tokens, tree.parents, tree.positions, strict=True):
        paths.append((*(paths[parent] if parent >= 0 else ()), token))
        assert position == len(paths[-1]) - 1
    beginnings = {tuple(each[: n + 1]) for each in conversations for n in range(len(each))}
    assert sorted(paths) == sorted(beginnings)
