"""Multiply by a frozen matrix in 8-bit integers, which a CPU does twice as fast as floats.

Both sides are first turned by a Hadamard matrix. That leaves the product as it was, and spreads
the few huge activations of a language model so that rounding does not erase the rest.
"""

from functools import reduce
from typing import Any

import torch
from torch import Tensor

HADAMARD = reduce(torch.kron, [torch.tensor([[1.0, 1.0], [1.0, -1.0]])] * 5) / 32**0.5
# AVX2 adds pairs of products in 16 bits, so one side has to keep to 7.
WEIGHT_LIMIT, INPUT_LIMIT = 127, 63
# For the products that are not in integers. Without its instructions, bfloat16 is the slower.
QUICK = torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32

Frozen = tuple[Tensor, Tensor, Tensor, Tensor]
"""A place in `_packed` and scales for the forward product, then for the backward one."""

_packed: list[Tensor] = []  # oneDNN's own layout, which torch.compile cannot take as an input


def _quantise(rows: Tensor, limit: int) -> tuple[Tensor, Tensor]:
    turned = (rows.reshape(-1, len(HADAMARD)) @ HADAMARD.to(rows.dtype)).view(rows.shape).float()
    scales = turned.abs().amax(-1, keepdim=True).clamp(min=1e-20) / limit
    return (turned * scales.reciprocal()).round(), scales


def _pack(matrix: Tensor) -> tuple[Tensor, Tensor]:
    rounded, scales = _quantise(matrix.float().contiguous(), WEIGHT_LIMIT)
    _packed.append(torch.ops.onednn.qlinear_prepack(rounded.to(torch.int8), None))
    return torch.tensor([len(_packed) - 1]), scales.flatten()


def freeze(matrix: Tensor) -> Frozen:
    return *_pack(matrix), *_pack(matrix.T)


def _integer_product(shifted: Tensor, place: Tensor, scales: Tensor) -> Tensor:
    matrix = _packed[int(place)], scales, torch.zeros(len(scales), dtype=torch.long)
    as_floats: Any = None, 1.0, 0, torch.float32, "none", [], ""
    product: Tensor = torch.ops.onednn.qlinear_pointwise(
        shifted, 1.0, INPUT_LIMIT, *matrix, *as_floats
    )
    return product


_product = torch.library.custom_op("training::product", _integer_product, mutates_args=())
_product.register_fake(lambda shifted, _, scales: scales.new_empty(shifted.size(0), *scales.shape))


def _multiply(x: Tensor, place: Tensor, scales: Tensor) -> Tensor:
    rounded, row_scales = _quantise(x.to(QUICK), INPUT_LIMIT)
    return _product((rounded + INPUT_LIMIT).to(torch.uint8), place, scales) * row_scales


class FrozenLinear(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, frozen: Frozen) -> Tensor:
        ctx.save_for_backward(*frozen[2:])
        return _multiply(x, *frozen[:2])

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return _multiply(gradient, *ctx.saved_tensors), None
