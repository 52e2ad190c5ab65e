"""AdamW for LoRA, with the strongest directions of each layer's input turned down.

Those few directions are alike for all tokens. Left alone, they take most of each step, and the
model loses skills that it had, such as telling tools apart, faster than it gains new ones.
"""

import torch
from torch import Tensor

DIRECTIONS = 192

Damper = tuple[Tensor, Tensor]
"""Directions, as columns, and the share of each that is taken away."""


def damper(inputs: Tensor) -> Damper:
    """What makes the strongest directions of these rows equally strong."""
    _, strengths, directions = torch.svd_lowrank(inputs, DIRECTIONS)
    return directions, 1 - strengths[-1] / strengths


def damped(rows: Tensor, by: Damper | None) -> Tensor:
    if by is None:
        return rows.clone()
    directions, shares = by
    return rows - (rows @ directions * shares) @ directions.T


class Optimiser:
    """It steps free matrices, and keeps each of the adapter's equal to its own, damped."""

    def __init__(self, adapter: dict[str, Tensor], dampers: dict[str, Damper]) -> None:
        self.adapter, self.dampers = adapter, dampers
        self.free = {name: matrix.detach().clone() for name, matrix in adapter.items()}
        self.adam = torch.optim.AdamW(self.free.values(), betas=(0.9, 0.98), fused=True)
        self.set_adapter()

    def step(self, rate: float) -> None:
        for name, matrix in self.adapter.items():
            assert matrix.grad is not None
            self.free[name].grad, matrix.grad = damped(matrix.grad, self.dampers.get(name)), None
        torch.nn.utils.clip_grad_norm_(self.free.values(), 1.0, error_if_nonfinite=True)
        self.adam.param_groups[0]["lr"] = rate
        self.adam.step()
        self.set_adapter()

    def set_adapter(self) -> None:
        for name, matrix in self.adapter.items():
            matrix.data.copy_(damped(self.free[name], self.dampers.get(name)))
