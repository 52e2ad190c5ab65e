"""The tokens of each training step. They depend only on the files of that step's stage."""

import re
from collections.abc import Iterator
from pathlib import Path
from random import Random

from course.model.prompt import END_OF_TURN, render_chat, tokenizer
from training.messages import Style, definitions, draw_style, messages, with_final_tool
from training.packing import Labelled, Tree, pack
from training.transcripts import Toolset, Transcript, read

CONVERSATIONS = Path(__file__).parent / "conversations"
REPLY = re.compile(rf"assistant<\|end_of_role\|>(.*?{re.escape(END_OF_TURN)})", re.DOTALL)
TOKENS_A_STEP = 800
FINAL_TOOL_SHARE = 0.2
# Whether to call, and whether to call again, take one token each, and matter most.
CHOICE_WEIGHT, PROSE_WEIGHT = 2.0, 0.5


def label(toolset: Toolset, transcript: Transcript, style: Style) -> Labelled:
    sent = list(messages(toolset, transcript, style))
    text = render_chat(sent, definitions(toolset, style), reply_slot=False).removesuffix("\n")
    weights = [0.0] * len(text)
    replies = [message for message in sent if message["role"] == "assistant"]
    for message, reply in zip(replies, REPLY.finditer(text), strict=True):
        if not message.get("slip"):
            start, end = reply.span(1)
            weights[start:end] = [1.0 if "tool_calls" in message else PROSE_WEIGHT] * (end - start)
            for choice in re.finditer("^|</tool_call>", reply[1]):
                weights[start + choice.end()] = CHOICE_WEIGHT
    encoded = tokenizer().encode(text)
    return [
        (token, weights[at]) for token, (at, _) in zip(encoded.ids, encoded.offsets, strict=True)
    ]


def _tree(toolset: Toolset, rng: Random) -> Tree:
    style = draw_style(rng)
    # Writers put the reading tools first, and position must not stand in for the description.
    toolset.tools = dict(rng.sample(list(toolset.tools.items()), len(toolset.tools)))
    return pack(
        label(*with_final_tool(toolset, transcript), "pydantic-ai")
        if transcript.schema and rng.random() < FINAL_TOOL_SHARE
        else label(toolset, transcript, style)
        for transcript in toolset.transcripts
    )


def batches(stage: int) -> Iterator[list[Tree]]:
    files = sorted((CONVERSATIONS / f"stage-{stage}").glob("*.txt"))
    toolsets, rng = [toolset for path in files for toolset in read(path)], Random(stage)
    rng.shuffle(toolsets)
    trees: list[Tree] = []
    for toolset in toolsets:
        trees.append(_tree(toolset, rng))
        if sum(len(tree.tokens) for tree in trees) >= TOKENS_A_STEP or toolset is toolsets[-1]:
            yield trees
            trees = []
