"""SmolLM2 with a LoRA adapter, arranged for speed on one CPU core.

The frozen weights are 8-bit integers, attention follows a tree of conversations, and the vocabulary
is scored only where there is something to learn.
"""

import json
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar, cast

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn import functional

from training.int8 import Frozen, FrozenLinear, freeze
from training.packing import Tree

BASE = "HuggingFaceTB/SmolLM2-360M-Instruct"
REVISION = "a10cc1512eabd3dde888204e902eca88bddb4951"
LAYERS, WIDTH, HEAD, ROPE_BASE, EPSILON = 32, 960, 64, 100_000, 1e-5
RANK, ALPHA = 16, 32
QUERY_BLOCK = 128
# Projections that read the same input are computed as one.
FUSED = (
    ("self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"),
    ("self_attn.o_proj",),
    ("mlp.gate_proj", "mlp.up_proj"),
    ("mlp.down_proj",),
)

Projection = tuple[Frozen, list[Tensor], list[Tensor]]
"""The frozen matrix, and LoRA's A and B matrices for each of its parts."""

Function = TypeVar("Function", bound=Callable[..., object])


def compiled(function: Function) -> Function:
    return cast(Function, torch.compile(function, dynamic=True))


def project(x: Tensor, projection: Projection) -> Tensor:
    frozen, downs, ups = projection
    low = functional.linear(x, torch.cat(downs).bfloat16()) * (ALPHA / RANK)
    parts = zip(low.split(RANK, -1), ups, strict=True)
    change = torch.cat([functional.linear(part, up.bfloat16()) for part, up in parts], -1)
    return FrozenLinear.apply(x, frozen) + change


def normalise(x: Tensor, gain: Tensor) -> Tensor:
    return (x * torch.rsqrt(x.square().mean(-1, keepdim=True) + EPSILON) * gain).bfloat16()


@compiled
def before_attention(x: Tensor, gain: Tensor, qkv: Projection, turn: Tensor) -> list[Tensor]:
    heads = project(normalise(x, gain), qkv).view(-1, 25, HEAD)
    first, second = heads[:, :20].chunk(2, -1)
    cos, sin = turn
    turned = torch.cat([first * cos - second * sin, second * cos + first * sin], -1).bfloat16()
    return [part.contiguous() for part in (turned[:, :15], turned[:, 15:], heads[:, 20:])]


@compiled
def after_attention(x: Tensor, read: Tensor, gain: Tensor, rest: list[Projection]) -> Tensor:
    output, gate_and_up, down = rest
    x = x + project(read, output)
    gate, up = project(normalise(x, gain), gate_and_up).chunk(2, -1)
    return x + project(functional.silu(gate) * up, down)


def attention_blocks(tree: Tree) -> list[tuple[Tensor, Tensor]]:
    """For each block of queries, the keys that any of them sees, and who sees which."""
    sees = torch.eye(len(tree.tokens), dtype=torch.bool)
    for node, parent in enumerate(tree.parents):
        if parent >= 0:
            sees[node] |= sees[parent]
    blocks = []
    for rows in sees.tensor_split(1 + len(sees) // QUERY_BLOCK):
        keys = rows.any(0).nonzero()[:, 0]
        blocks.append((keys, torch.where(rows[:, keys], 0.0, -torch.inf).bfloat16()))
    return blocks


@compiled
def attend_block(q: Tensor, k: Tensor, v: Tensor, mask: Tensor) -> Tensor:
    # Plain matrix products: on a CPU they are four times as fast as torch's fused attention.
    grouped = q.view(-1, 5, 3, HEAD).permute(1, 2, 0, 3).reshape(5, -1, HEAD)
    scores = (grouped @ k.permute(1, 2, 0)).view(5, 3, *mask.shape)
    shares = (scores.float() * HEAD**-0.5 + mask).softmax(-1).bfloat16()
    read = shares.flatten(1, 2) @ v.transpose(0, 1)
    return read.view(15, -1, HEAD).transpose(0, 1).reshape(-1, WIDTH)


def attend(q: Tensor, k: Tensor, v: Tensor, blocks: list[tuple[Tensor, Tensor]]) -> Tensor:
    return torch.cat(
        [
            attend_block(queries, k.index_select(0, keys), v.index_select(0, keys), mask)
            for queries, (keys, mask) in zip(q.tensor_split(len(blocks)), blocks, strict=True)
        ]
    )


@compiled
def surprise(x: Tensor, embedding: Tensor, tokens: Tensor) -> Tensor:
    logits = functional.linear(x, embedding).float()
    return functional.cross_entropy(logits, tokens, reduction="none")


class Network:
    def __init__(self) -> None:
        self.base = load_file(hf_hub_download(BASE, "model.safetensors", revision=REVISION))
        self.adapter: dict[str, Tensor] = {}
        self.layers = [
            [self._adapt([f"model.layers.{layer}.{name}" for name in names]) for names in FUSED]
            for layer in range(LAYERS)
        ]

    def _adapt(self, names: list[str]) -> Projection:
        frozen = [self.base.pop(f"{name}.weight") for name in names]
        downs, ups = [], []
        for name, matrix in zip(names, frozen, strict=True):
            outputs, inputs = matrix.shape
            downs.append(torch.empty(RANK, inputs).uniform_(-(inputs**-0.5), inputs**-0.5))
            ups.append(torch.zeros(outputs, RANK))
            self.adapter[f"base_model.model.{name}.lora_A.weight"] = downs[-1].requires_grad_()
            self.adapter[f"base_model.model.{name}.lora_B.weight"] = ups[-1].requires_grad_()
        return freeze(torch.cat(frozen)), downs, ups

    def losses(self, tree: Tree) -> Tensor:
        """The weighted cross-entropy of each token that the model is to write."""
        tokens, weights = torch.tensor(tree.tokens), torch.tensor(tree.weights)
        speeds = ROPE_BASE ** (-torch.arange(0, HEAD, 2) / HEAD)
        angles = torch.tensor(tree.positions)[:, None, None] * speeds
        turn = torch.stack([angles.cos(), angles.sin()])
        blocks = attention_blocks(tree)
        embedding = self.base["model.embed_tokens.weight"]
        x = embedding[tokens].float().requires_grad_()  # so that one compiled graph serves all
        for layer, (qkv, *rest) in enumerate(self.layers):
            name = f"model.layers.{layer}"
            q, k, v = before_attention(x, self.base[f"{name}.input_layernorm.weight"], qkv, turn)
            gain = self.base[f"{name}.post_attention_layernorm.weight"]
            x = after_attention(x, attend(q, k, v, blocks), gain, rest)
        taught = weights.nonzero()[:, 0]
        before = normalise(x[torch.tensor(tree.parents)[taught]], self.base["model.norm.weight"])
        return surprise(before, embedding, tokens[taught]) * weights[taught]

    def save(self, folder: Path) -> None:
        """Write the adapter in peft's format."""
        folder.mkdir(parents=True, exist_ok=True)
        halves = {name: matrix.detach().half() for name, matrix in self.adapter.items()}
        save_file(halves, folder / "adapter_model.safetensors")
        config = {
            "peft_type": "LORA",
            "task_type": "CAUSAL_LM",
            "base_model_name_or_path": BASE,
            "revision": REVISION,
            "r": RANK,
            "lora_alpha": ALPHA,
            "target_modules": [name.split(".")[1] for names in FUSED for name in names],
        }
        (folder / "adapter_config.json").write_text(json.dumps(config, indent=2) + "\n")
