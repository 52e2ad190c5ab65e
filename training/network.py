"""Granite with a LoRA adapter, arranged for speed on one CPU core.

The frozen weights are 8-bit integers, attention follows a tree of conversations, the lowest layers
need no backward pass, and the vocabulary is scored only where there is something to learn.
"""

import json
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import TypeVar, cast

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn import functional

from course.model.local import convert as granite
from course.model.local.convert import HEADS, KEY_HEADS, LAYERS, WIDTH
from course.model.local.weights import BASE_MODEL, BASE_REVISION, base_weights
from training.int8 import QUICK, Frozen, FrozenLinear, freeze
from training.packing import Tree

HEAD, GROUP = WIDTH // HEADS, HEADS // KEY_HEADS
RANK, ALPHA = 16, 32
ADAPTED_LAYERS = range(8, LAYERS)
QUERY_BLOCK = 96
# Projections that read the same input are computed as one.
FUSED = (
    ("self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"),
    ("self_attn.o_proj",),
    ("shared_mlp.input_linear",),
    ("shared_mlp.output_linear",),
)

Projection = tuple[Frozen, list[Tensor], list[Tensor], list[Tensor]]
"""The frozen matrix; LoRA's A and B for each part, if it is adapted; and inputs, if kept."""

Function = TypeVar("Function", bound=Callable[..., object])


def compiled(function: Function) -> Function:
    return cast(Function, torch.compile(function, dynamic=True))


def project(x: Tensor, projection: Projection) -> Tensor:
    frozen, downs, ups, seen = projection
    product: Tensor = FrozenLinear.apply(x, frozen)
    if not downs:
        return product
    if not torch.compiler.is_compiling() and seen:
        seen.append(x)
    low = functional.linear(x.to(QUICK), torch.cat(downs).to(QUICK)) * (ALPHA / RANK)
    parts = zip(low.split(RANK, -1), ups, strict=True)
    return product + torch.cat([functional.linear(part, up.to(QUICK)) for part, up in parts], -1)


def normalise(x: Tensor, gain: Tensor) -> Tensor:
    return x * torch.rsqrt(x.square().mean(-1, keepdim=True) + granite.EPSILON) * gain


@compiled
def before_attention(x: Tensor, gain: Tensor, qkv: Projection, turn: Tensor) -> list[Tensor]:
    heads = project(normalise(x, gain), qkv).view(-1, HEADS + 2 * KEY_HEADS, HEAD)
    first, second = heads[:, :-KEY_HEADS].chunk(2, -1)
    cos, sin = turn
    turned = torch.cat([first * cos - second * sin, second * cos + first * sin], -1)
    queries = turned[:, :HEADS] * granite.ATTENTION_SCALE
    parts = queries, turned[:, HEADS:], heads[:, -KEY_HEADS:]
    return [part.to(QUICK).contiguous() for part in parts]


@compiled
def after_attention(x: Tensor, read: Tensor, gain: Tensor, rest: list[Projection]) -> Tensor:
    output, gate_and_up, down = rest
    x = x + project(read.float(), output) * granite.RESIDUAL_SCALE
    gate, up = project(normalise(x, gain), gate_and_up).chunk(2, -1)
    return x + project(functional.silu(gate) * up, down) * granite.RESIDUAL_SCALE


def attention_blocks(tree: Tree) -> list[tuple[Tensor, Tensor]]:
    """For each block of queries, the keys that any of them sees, and who sees which."""
    sees = torch.eye(len(tree.tokens), dtype=torch.bool)
    for node, parent in enumerate(tree.parents):
        if parent >= 0:
            sees[node] |= sees[parent]
    blocks = []
    for rows in sees.tensor_split(1 + len(sees) // QUERY_BLOCK):
        keys = rows.any(0).nonzero()[:, 0]
        blocks.append((keys, torch.where(rows[:, keys], 0.0, -torch.inf).to(QUICK)))
    return blocks


def attend_block(q: Tensor, k: Tensor, v: Tensor, mask: Tensor) -> Tensor:
    """Written out, this is three times as fast as torch's own attention for a CPU."""
    by_key_head = q.transpose(0, 1).reshape(KEY_HEADS, -1, HEAD)
    scores = (by_key_head @ k.permute(1, 2, 0)).view(HEADS, *mask.shape) + mask
    read = scores.softmax(-1).view(KEY_HEADS, -1, len(k)) @ v.transpose(0, 1)
    return read.view(HEADS, -1, HEAD).transpose(0, 1).flatten(1)


def attend(q: Tensor, k: Tensor, v: Tensor, blocks: list[tuple[Tensor, Tensor]]) -> Tensor:
    return torch.cat(
        [
            attend_block(queries, k.index_select(0, keys), v.index_select(0, keys), mask)
            for queries, (keys, mask) in zip(
                q.split([len(mask) for _, mask in blocks]), blocks, strict=True
            )
        ]
    )


@compiled
def surprise(x: Tensor, vocabulary: Frozen, tokens: Tensor) -> Tensor:
    logits = FrozenLinear.apply(x / granite.LOGIT_DIVISOR, vocabulary)
    return functional.cross_entropy(logits, tokens, reduction="none")


class Network:
    def __init__(self) -> None:
        self.base = load_file(base_weights(None))
        self.adapter: dict[str, Tensor] = {}
        self.layers = [[self._adapt(layer, names) for names in FUSED] for layer in range(LAYERS)]
        self.vocabulary = freeze(self.base["model.embed_tokens.weight"])

    def _adapt(self, layer: int, parts: tuple[str, ...]) -> Projection:
        frozen = {
            f"model.layers.{layer}.{part}": self.base.pop(f"model.layers.{layer}.{part}.weight")
            for part in parts
        }
        downs, ups = [], []
        for name, matrix in frozen.items() if layer in ADAPTED_LAYERS else ():
            outputs, inputs = matrix.shape
            downs.append(torch.empty(RANK, inputs).uniform_(-(inputs**-0.5), inputs**-0.5))
            ups.append(torch.zeros(outputs, RANK))
            self.adapter[f"base_model.model.{name}.lora_A.weight"] = downs[-1].requires_grad_()
            self.adapter[f"base_model.model.{name}.lora_B.weight"] = ups[-1].requires_grad_()
        return freeze(torch.cat(list(frozen.values()))), downs, ups, []

    def inputs(self, trees: list[Tree]) -> Iterator[tuple[list[str], Tensor]]:
        """What each adapted projection reads for these trees, with the names of its A matrices."""
        adapted = [each for layer in ADAPTED_LAYERS for each in self.layers[layer]]
        for _, downs, _, seen in adapted:
            seen.append(downs[0].detach()[:0])  # no rows yet, but no longer an empty list
        with torch.no_grad(), torch.compiler.set_stance("force_eager"):
            for tree in trees:
                self.losses(tree)
        names = {id(matrix): name for name, matrix in self.adapter.items()}
        for _, downs, _, seen in adapted:
            yield [names[id(down)] for down in downs], torch.cat(seen)
            seen.clear()

    def losses(self, tree: Tree) -> Tensor:
        """The weighted cross-entropy of each token that the model is to write."""
        tokens, weights = torch.tensor(tree.tokens), torch.tensor(tree.weights)
        speeds = granite.ROPE_BASE ** (-torch.arange(0, HEAD, 2) / HEAD)
        angles = torch.tensor(tree.positions)[:, None, None] * speeds
        turn = torch.stack([angles.cos(), angles.sin()])
        blocks = attention_blocks(tree)
        x = self.base["model.embed_tokens.weight"][tokens].float() * granite.EMBEDDING_SCALE
        for layer, (qkv, *rest) in enumerate(self.layers):
            if layer == ADAPTED_LAYERS.start:
                x.requires_grad_()  # so that one compiled graph serves all the adapted layers
            name = f"model.layers.{layer}"
            q, k, v = before_attention(x, self.base[f"{name}.input_layernorm.weight"], qkv, turn)
            gain = self.base[f"{name}.post_attention_layernorm.weight"]
            x = after_attention(x, attend(q, k, v, blocks), gain, rest)
        taught = weights.nonzero()[:, 0]
        before = normalise(x[torch.tensor(tree.parents)[taught]], self.base["model.norm.weight"])
        return surprise(before, self.vocabulary, tokens[taught]) * weights[taught]


def save(adapter: Mapping[str, Tensor], folder: Path) -> None:
    """Write an adapter in peft's format."""
    folder.mkdir(parents=True, exist_ok=True)
    halves = {name: matrix.detach().half() for name, matrix in adapter.items()}
    save_file(halves, folder / "adapter_model.safetensors")
    config = {
        "peft_type": "LORA",
        "task_type": "CAUSAL_LM",
        "base_model_name_or_path": BASE_MODEL,
        "revision": BASE_REVISION,
        "r": RANK,
        "lora_alpha": ALPHA,
        "target_modules": [name.split(".")[1] for names in FUSED for name in names],
        "layers_to_transform": list(ADAPTED_LAYERS),
    }
    (folder / "adapter_config.json").write_text(json.dumps(config, indent=2) + "\n")
