import copy
import json
import re
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from course.model.prompt import count_tokens, render
from course.model.reading import read
from course.model.scripted import ScriptedModel, ask
from course.toolkit import Transcript
from course.widgets import form
from course.widgets.form.drawing import VIEWS
from course.widgets.form.parts import FormParts
from course.widgets.markup import pretty
from tests.widgets.samples import (
    PARALLEL,
    QUESTION,
    SALES,
    asks,
    call,
    live,
    press,
    result,
    shown,
    static,
    tool,
    words,
)


def lit(panel):
    (step,) = re.findall(r'aria-current="step"[^>]*><b[^>]*>(\d)', live(panel))
    return int(step)


def rows(panel):
    return [words("<" + row) for row in live(panel).split('<div class="tc-row ')[1:]]


def test_stepping_lights_each_step_and_shows_only_what_was_written_by_then():
    panel = form(PARALLEL, [SALES])
    assert lit(panel) == 5
    press(panel, "From the start")
    seen = []
    for _ in range(4):
        text = shown(panel)
        seen.append((lit(panel), "call_1" in text, "412000" in text, "writes its reply" in text))
        press(panel, "Next ›")
    assert seen == [
        (1, False, False, True),
        (2, True, False, False),
        (3, True, False, False),
        (4, True, True, True),
    ]
    assert "EMEA fell" in shown(panel)


def test_results_are_tied_by_id_not_by_position():
    swapped = [*PARALLEL[:2], PARALLEL[3], PARALLEL[2]]
    results = rows(form(swapped))[2]
    assert re.search(r"B sales_total call_2total 538000.*A sales_total call_1total 412000", results)
    assert "tc-row tc-code tc-tied" not in live(form(swapped))
    assert "tc-row tc-code tc-tied" in live(form(PARALLEL))


@pytest.mark.parametrize("length", [2, 3])
def test_calls_still_waiting_are_your_turn_and_no_break(length):
    panel = form(PARALLEL[:length], [SALES])
    assert lit(panel) == 3
    assert shown(panel).count("No result yet") == 4 - length
    assert "refuse" not in shown(panel)


@pytest.mark.parametrize(
    ("messages", "row", "complaint"),
    [
        ([QUESTION, PARALLEL[2]], 1, "must follow the assistant message"),
        ([*PARALLEL[:3], PARALLEL[4]], 1, "none for call_2"),
        ([*PARALLEL[:3], result("call_9", "1")], 2, "call_9"),
        ([*PARALLEL[:3], result("call_2", {"total": 1})], 2, "not a dict"),
        ([QUESTION, "hello"], 1, "must be a dict"),
    ],
)
def test_a_break_is_marked_where_it_happens(messages, row, complaint):
    panel = form(messages)
    assert "would refuse" in shown(panel)
    assert [n for n, text in enumerate(rows(panel)) if "✗" in text] == [row]
    assert complaint in rows(panel)[row]


def test_a_transcript_brings_its_own_tools():
    transcript = Transcript([QUESTION])
    transcript.tools = [SALES]
    assert "sales_total(region, month)" in shown(form(transcript))


def test_a_broken_tool_is_named():
    assert "'sales total'" in shown(form([QUESTION], [tool("sales total")]))


@pytest.mark.parametrize("system", [None, "Be brief."])
@pytest.mark.parametrize("tools", [None, [SALES]])
@pytest.mark.parametrize("order", [(0, 1, 2, 3), (0, 1, 3, 2), (0, 1, 2, 3, 4, 0), (0, 2)])
def test_the_parts_add_up_to_the_real_prompt(order, tools, system):
    messages = [PARALLEL[n] for n in order]
    conversation = read(messages, tools, system)
    story, prompt = FormParts(conversation), render(conversation)
    assert "".join(part.prompt for part in story.parts) + story.reply_slot == prompt
    assert f"{count_tokens(prompt)} tokens, all read" in shown(form(messages, tools, system))


def test_views_show_a_snapshot_of_the_students_own_data():
    messages = copy.deepcopy(PARALLEL)
    panel = form(messages, [SALES])
    messages[0]["content"] = "changed later"
    panel.view.value = "JSON"
    assert '"tool_call_id": "call_2"' in shown(panel)
    assert QUESTION["content"] in shown(panel)
    panel.view.value = "Prompt text"
    assert '<tool_call>{"name": "sales_total"' in shown(panel)


def test_it_reads_anthropics_objects():
    client = ScriptedModel(ask("sales_total", region="EMEA")).connect_anthropic()
    reply = client.messages.create(model="m", max_tokens=50, messages=[QUESTION])
    failure = {
        "type": "tool_result",
        "tool_use_id": reply.content[0].id,
        "content": "No month",
        "is_error": True,
    }
    panel = form(
        [
            QUESTION,
            {"role": "assistant", "content": reply.content},
            {"role": "user", "content": [failure]},
        ]
    )
    assert re.search("Your code 1 result.*A sales_total.*Sent as an error", rows(panel)[2])


def test_it_reads_pydantic_ais_messages():
    from pydantic_ai import messages as m

    panel = form(
        [
            m.ModelRequest([m.UserPromptPart("7 + 8?")]),
            m.ModelResponse([m.ToolCallPart("add", {"a": 7, "b": 8}, "c1")]),
            m.ModelRequest([m.ToolReturnPart("add", 15, "c1")]),
        ]
    )
    assert "A add c115" in rows(panel)[2]
    panel.view.value = "JSON"
    assert "7 + 8?" in rows(panel)[0]


@pytest.mark.parametrize("view", VIEWS)
def test_text_stays_text(view):
    markup = '"><blink>'
    messages = [
        {"role": "user", "content": markup},
        asks(call(markup, markup, **{markup: markup})),
        result(markup, markup),
    ]
    panel = form(messages, [tool(markup, markup, **{markup: {}})], markup)
    panel.view.value = view
    assert "<blink" not in live(panel) + static(panel)
    assert markup in shown(panel)


values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=30),
    lambda inner: (
        st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=8), inner, max_size=4)
    ),
    max_leaves=10,
)
spoiled = st.builds(
    lambda message, key, value: message | {key: value},
    st.sampled_from(PARALLEL),
    st.sampled_from(["role", "content", "tool_calls", "tool_call_id", "type"]),
    values,
)


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.lists(st.sampled_from(PARALLEL) | spoiled | values, max_size=6) | values, values)
def test_anything_can_be_drawn_at_every_moment_in_every_view(messages, tools):
    panel = form(messages, tools)
    for view in VIEWS:
        for position in range(panel.position.max + 1):
            panel.view.value = view
            assert panel.status.value == ""
            panel.position.value = position
            assert panel.status.value == ""


@settings(derandomize=True, deadline=None)
@given(values)
def test_indented_json_means_the_same(data):
    assert json.loads(pretty(data, 10)) == data


def test_the_static_picture_holds_the_conversation():
    assert "EMEA fell from $538,000" in words(static(form(PARALLEL, [SALES])))


def test_drawing_imports_no_heavy_library():
    script = f"import sys, course.widgets; course.widgets.form({PARALLEL}); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"openai", "anthropic", "mcp", "jsonschema", "pydantic_ai", "numpy"} & set(loaded)
