"""The tokens of each training step. They never depend on the files of a later stage."""

import re
from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from random import Random

from course.model.prompt import END_OF_TURN, render_chat, tokenizer
from training.messages import Style, definitions, draw_style, messages, with_final_tool
from training.packing import Labelled, Tree, pack
from training.transcripts import PICK, Toolset, Transcript, read

CONVERSATIONS = Path(__file__).parent / "conversations"
REPLY = re.compile(rf"assistant<\|end_of_role\|>(.*?{re.escape(END_OF_TURN)})", re.DOTALL)
# These stages correct the model that the earlier ones gave. Each goes over the listed ones again.
REVIEWS = {6: (1,), 7: (), 8: (5, 6, 7)}
STAGES = max(REVIEWS)
TOKENS_A_STEP = 800
FINAL_TOOL_SHARE = 0.2
# Choices and facts take few tokens and matter most. Wording is mostly chance.
NAME_WEIGHT, CHOICE_WEIGHT, FACT_WEIGHT, WORDING_WEIGHT = 4.0, 2.0, 1.2, 0.3
NAME = re.compile(r'(?<=<tool_call>\{"name": ")[^"]*')
WORD = re.compile(r" ?([\w']+)")
FILLERS = {"a", "an", "and", "at", "for", "in", "is", "it", "of", "on", "the", "to", "you"}
VERDICTS = {"yes", "no", "not", "couldn't", "can't", "didn't", "wasn't", "hasn't", "isn't"}


def label(toolset: Toolset, transcript: Transcript, style: Style) -> Labelled:
    sent = list(messages(toolset, transcript, style))
    text = render_chat(sent, definitions(toolset, style), reply_slot=False).removesuffix("\n")
    weights = [0.0] * len(text)
    told = " ".join(each["content"] for each in sent if each["role"] in ("system", "tool"))
    facts = VERDICTS | set(WORD.findall(told.lower())) - FILLERS
    replies = [message for message in sent if message["role"] == "assistant"]
    for message, reply in zip(replies, REPLY.finditer(text), strict=True):
        if not message.get("slip"):
            weights[slice(*reply.span(1))] = _weigh(reply[1], facts)
    if transcript.behaviour == PICK:
        text = text[: text.rindex('", "arguments"')]
        weights[text.rindex("<tool_call>")] = WORDING_WEIGHT  # or calling would become a habit
    encoded = tokenizer().encode(text)
    return [
        (token, weights[at]) for token, (at, _) in zip(encoded.ids, encoded.offsets, strict=True)
    ]


def _weigh(reply: str, facts: set[str]) -> list[float]:
    """The weight of each character. A token gets that of its first."""
    if reply.startswith("<tool_call>"):
        weights = [1.0] * len(reply)
        for name in NAME.finditer(reply):
            weights[slice(*name.span())] = [NAME_WEIGHT] * len(name[0])
    else:
        weights = [WORDING_WEIGHT] * len(reply)
        for word in WORD.finditer(reply):
            if word[1].lower() in facts:
                weights[slice(*word.span())] = [FACT_WEIGHT] * len(word[0])
    for choice in re.finditer("^|</tool_call>", reply):
        weights[choice.end()] = CHOICE_WEIGHT
    return weights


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
    folders = [CONVERSATIONS / f"stage-{each}" for each in (stage, *REVIEWS.get(stage, ()))]
    if not folders[0].is_dir():
        raise SystemExit(f"Stage {stage} has no conversations. Add some, and run this again.")
    files = [path for folder in folders for path in sorted(folder.glob("*.txt"))]
    toolsets, rng = [toolset for path in files for toolset in read(path)], Random(stage)
    # Twins share a step, where all that they have in common cancels and their difference is learnt.
    families = [list(twins) for _, twins in groupby(toolsets, attrgetter("name"))]
    rng.shuffle(families)
    trees: list[Tree] = []
    for twins in families:
        trees += [_tree(toolset, rng) for toolset in twins]
        if sum(len(tree.tokens) for tree in trees) >= TOKENS_A_STEP or twins is families[-1]:
            yield trees
            trees = []
