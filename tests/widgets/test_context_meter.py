import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from course.context import tokens_in, tokens_shared
from course.errors import CourseError
from course.model.prompt import count_tokens, render_chat
from course.widgets import context_meter
from course.world.chats import long_chat
from tests.widgets.samples import PARALLEL, SALES, live, shown, static, words

CHAT = long_chat(3)


def last_turn(messages):
    return messages[max(n for n, each in enumerate(messages) if each["role"] == "user") :]


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.text() | st.sampled_from(["<|end_of_text|>", " \n"]), min_size=1, max_size=3))
def test_counting_turn_by_turn_gives_the_count_of_the_whole_prompt(texts):
    messages = [{"role": "user", "content": text} for text in texts]
    whole = count_tokens(render_chat(messages, [SALES]))
    assert tokens_in(messages, [SALES]) == tokens_shared(messages, messages, [SALES]) == whole


def test_each_reply_is_a_request_whose_prefix_is_the_request_before():
    (readings,) = context_meter(CHAT, [SALES]).readings.values()
    sizes = [tokens_in(CHAT[:end], [SALES]) for end in range(2, 13, 2)]
    assert [each.turn for each in readings] == [1, 1, 2, 2, 3, 3]
    assert [each.tokens for each in readings] == sizes
    assert [each.shared for each in readings] == [0, *sizes[:-1]]


def test_the_controls_choose_the_way_and_the_turns():
    meter = context_meter(CHAT, ways={"<b>Last</b>": last_turn}, context=1500)
    assert "✓ Every request fits" in shown(meter) and "tc-removed" in live(meter)
    assert "<b>Last" not in live(meter)
    meter.way.value = "Keep everything"
    assert "✗ In turn 2 it no longer fits" in shown(meter)
    meter.turns.value = 1
    total = tokens_in(CHAT[:2]) + tokens_in(CHAT[:4])
    assert f"{total:,} tokens read in 1 turn and 2 requests" in words(static(meter))


def test_a_way_that_parts_a_result_from_its_call_is_marked_and_spoils_nothing():
    def last_message(messages):
        del messages[:-1]
        return messages

    meter = context_meter(PARALLEL, [SALES], {"One": last_message, "All": list})
    assert "the API would refuse it" in shown(meter)
    assert meter.readings["All"] == meter.readings["Keep everything"]


@pytest.mark.parametrize(
    ("options", "says"),
    [
        ({"messages": CHAT[:2]}, "and a reply to it"),
        ({"messages": [7]}, "cannot read"),
        ({"ways": [list]}, "ways must map"),
        ({"ways": {"Trim": CHAT}}, "ways must map"),
        ({"ways": {"Trim": lambda messages: None}}, "must return a list"),
        ({"ways": {"Trim": lambda messages: [messages]}}, "spoilt"),
        ({"context": 0}, "at least 1"),
    ],
)
def test_bad_input_names_its_cause(options, says):
    with pytest.raises(CourseError, match=says):
        context_meter(**{"messages": CHAT} | options)
