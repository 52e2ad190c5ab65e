"""Train the adapter: `python -m training.train FOLDER`. Run it again to resume."""

import argparse
import re
import time
from pathlib import Path

import torch
from transformers import AutoTokenizer

from course.model.prompt import render_chat
from training.generator.scenes import scene
from training.generator.values import Json
from training.network import BASE, REVISION, Network
from training.packing import Labelled, Tree, pack

TOKENIZER = AutoTokenizer.from_pretrained(BASE, revision=REVISION).backend_tokenizer
REPLY = re.compile(r"<\|im_start\|>assistant\n(.*?(<\|im_end\|>|\Z))", re.DOTALL)
OPENING = re.compile(r'.*\n(<tool_call>\{"name": "[^"]*",|[^\s<]+ [^\s<]+)')
STEPS, TOKENS_A_STEP, LONGEST_TREE = 900, 700, 2000
PEAK_RATE, WARM_UP, COOLING_SHARE = 6e-4, 15, 0.5
# Whether to call, which tool, and whether to call again take few tokens, and matter most.
CHOICE_WEIGHT, PROSE_WEIGHT = 3.0, 0.3
SAVE_EVERY = 20


def label(messages: list[Json], tools: list[Json]) -> Labelled:
    text = render_chat(messages, tools, reply_slot=False).removesuffix("\n")
    if messages[-1].get("cut"):
        start = text.rindex("<|im_start|>")
        opening = OPENING.match(text, start)
        text = text[: opening.end()] if opening else text
    weights = [0.0] * len(text)
    replies = [message for message in messages if message["role"] == "assistant"]
    for message, reply in zip(replies, REPLY.finditer(text), strict=True):
        if message.get("taught", True):
            start, end = reply.span(1)
            weights[start:end] = [1.0 if "tool_calls" in message else PROSE_WEIGHT] * (end - start)
            weights[start] = CHOICE_WEIGHT
            if reply[1].startswith("I "):  # the next word tells asking from declining
                weights[start + 1] = CHOICE_WEIGHT / 2
            for name in re.finditer(r'(?<=<tool_call>\{"name": ")[^"]*', reply[1]):
                weights[start + name.start() : start + name.end()] = [CHOICE_WEIGHT] * len(name[0])
            for call in re.finditer("</tool_call>", reply[1]):
                weights[start + call.end()] = CHOICE_WEIGHT
    encoded = TOKENIZER.encode(text)
    return [
        (token, weights[at]) for token, (at, _) in zip(encoded.ids, encoded.offsets, strict=True)
    ]


def batch(step: int) -> list[Tree]:
    trees: list[Tree] = []
    while sum(len(tree.tokens) for tree in trees) < TOKENS_A_STEP:
        drawn = scene(f"{step}.{len(trees)}")
        labelled = [label(messages, drawn.tools) for messages in drawn.conversations]
        while len(labelled) > 1 and len(pack(labelled).tokens) > LONGEST_TREE:
            labelled.pop()
        trees.append(pack(labelled))
    return trees


def rate(step: int, steps: int) -> float:
    return PEAK_RATE * min((step + 1) / WARM_UP, 1, (steps - step) / (steps * COOLING_SHARE))


def train(folder: Path, steps: int) -> None:
    torch.manual_seed(0)
    network = Network()
    matrices = list(network.adapter.values())
    optimiser = torch.optim.AdamW(matrices, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    checkpoint, done = folder / "checkpoint.pt", 0
    if checkpoint.exists():
        done, saved, state = torch.load(checkpoint)
        for matrix, values in zip(matrices, saved, strict=True):
            matrix.data.copy_(values)
        optimiser.load_state_dict(state)
    for step in range(done, steps):
        began, trees, total = time.perf_counter(), batch(step), 0.0
        weight = sum(sum(tree.weights) for tree in trees)
        for tree in trees:
            loss = network.losses(tree).sum() / weight
            loss.backward()
            total += loss.item()
        torch.nn.utils.clip_grad_norm_(matrices, 1.0, error_if_nonfinite=True)
        optimiser.param_groups[0]["lr"] = rate(step, steps)
        optimiser.step()
        optimiser.zero_grad()
        tokens, seconds = sum(len(tree.tokens) for tree in trees), time.perf_counter() - began
        print(f"step {step + 1} loss {total:.3f} tokens {tokens} seconds {seconds:.1f}", flush=True)
        if (step + 1) % SAVE_EVERY == 0 or step + 1 == steps:
            network.save(folder)
            torch.save((step + 1, matrices, optimiser.state_dict()), folder / "checkpoint.new")
            (folder / "checkpoint.new").replace(checkpoint)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the adapter and its checkpoint go")
    parser.add_argument("--steps", type=int, default=STEPS)
    train(**vars(parser.parse_args()))
