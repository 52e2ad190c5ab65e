"""Multiply by a frozen matrix in 8-bit integers, which a CPU does twice as fast as bfloat16.

Both sides are first turned by a Hadamard matrix. That leaves the product as it was, and spreads
the few huge activations of a language model so that rounding does not erase the rest.
"""

from functools import reduce
from typing import Any

import torch
from torch import Tensor

HADAMARD = (reduce(torch.kron, [torch.tensor([[1.0, 1.0], [1.0, -1.0]])] * 6) / 8).bfloat16()

Frozen = tuple[Tensor, Tensor, Tensor, Tensor]
"""Integers and scales for the forward product, then for the backward one."""


def quantise(rows: Tensor) -> tuple[Tensor, Tensor]:
    turned = (rows.reshape(-1, len(HADAMARD)) @ HADAMARD).view(rows.shape).float()
    scales = turned.abs().amax(-1, keepdim=True).clamp(min=1e-20) / 127
    return (turned * scales.reciprocal()).round().to(torch.int8), scales


def freeze(matrix: Tensor) -> Frozen:
    a, b, c, d = (part.T.contiguous() for side in (matrix, matrix.T) for part in quantise(side))
    return a, b, c, d


def multiply(x: Tensor, integers: Tensor, scales: Tensor) -> Tensor:
    rounded, row_scales = quantise(x)
    return (torch._int_mm(rounded, integers) * row_scales * scales).bfloat16()


class FrozenLinear(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, frozen: Frozen) -> Tensor:
        ctx.save_for_backward(*frozen[2:])
        return multiply(x, *frozen[:2])

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return multiply(gradient, *ctx.saved_tensors), None
