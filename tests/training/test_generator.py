import json
import re

import jsonschema
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from course.model.prompt import render_chat
from training.evaluation.conversations import load
from training.generator.scenes import scene
from training.generator.wording import MATERIAL
from training.packing import pack


@pytest.fixture(scope="module")
def scenes():
    return [scene(f"{step}.0") for step in range(400)]


def replies(scenes):
    for drawn in scenes:
        for messages in drawn.conversations:
            yield from ((drawn, each) for each in messages if each["role"] == "assistant")


def test_a_seed_always_gives_the_same_scene():
    assert scene("7.0") == scene("7.0") != scene("8.0")


def test_every_taught_call_fits_its_schema_with_required_arguments_first(scenes):
    checked = 0
    for drawn, reply in replies(scenes):
        schemas = {tool["function"]["name"]: tool["function"]["parameters"] for tool in drawn.tools}
        for call in reply["tool_calls"] if reply.get("taught") else []:
            schema = schemas[call["function"]["name"]]
            arguments, required = (
                json.loads(call["function"]["arguments"]),
                schema.get("required", []),
            )
            jsonschema.Draft202012Validator(schema).validate(arguments)
            assert list(arguments)[: len(required)] == required
            checked += 1
    assert checked > 1000


def test_no_notation_leaks_into_what_is_said(scenes):
    for drawn in scenes:
        for messages in drawn.conversations:
            for message in messages:
                if message["role"] != "tool":
                    assert not re.search(r"[|^]|\{\w+\}| => ", message.get("content", ""))


def test_the_subjects_of_the_description_experiments_stay_out(scenes):
    texts = [path.read_text(encoding="utf-8") for path in MATERIAL.rglob("*.txt")]
    texts += [render_chat(each.conversations[0], each.tools) for each in scenes]
    banned = r"ticket|\bpods?\b|kubernetes|EMEA|sales_total|best_region|FROM (sales|orders)"
    assert not re.findall(banned, "\n".join(texts), re.IGNORECASE)


def test_held_out_tools_and_requests_are_not_in_the_material():
    material = "\n".join(path.read_text(encoding="utf-8") for path in MATERIAL.rglob("*.txt"))
    suite = load("held-out")
    assert not set(suite["tools"]) & set(re.findall(r"\w+", material))
    assert not [c for cases in suite["cases"].values() for c in cases if c["user"] in material]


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
