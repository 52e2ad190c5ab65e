"""Train the adapter: `python -m training.train FOLDER`. Run it again to resume."""

import argparse
import hashlib
import time
from collections.abc import Iterator
from pathlib import Path

import torch

from course.files import replacing
from training.batches import batches
from training.network import Network, save
from training.packing import Tree

STAGES = 5
PEAK_RATE, WARM_UP = 4e-4, 10
AVERAGE_DECAY = 0.95  # what is saved is a running average, which is steadier than the last step
SAVE_EVERY = 10


def schedule() -> Iterator[tuple[int, float, list[Tree]]]:
    """Each step's stage, learning rate and batch. The rate falls to nothing in the last stage."""
    for stage in range(1, STAGES + 1):
        if not (steps := list(batches(stage))):
            raise SystemExit(f"Stage {stage} has no conversations. Add some, and run this again.")
        for position, trees in enumerate(steps):
            warming = (position + 1) / WARM_UP if stage == 1 else 1
            cooling = 1 - position / len(steps) if stage == STAGES else 1
            yield stage, PEAK_RATE * min(warming, cooling), trees


class Run:
    def __init__(self, folder: Path) -> None:
        torch.manual_seed(0)
        self.folder, self.checkpoint = folder, folder / "checkpoint.pt"
        self.network = Network()
        self.matrices = list(self.network.adapter.values())
        self.average = [matrix.detach().clone() for matrix in self.matrices]
        self.optimiser = torch.optim.AdamW(self.matrices, betas=(0.9, 0.98), fused=True)
        self.fingerprints: list[str] = []  # of each step taken
        if self.checkpoint.exists():
            self.fingerprints, saved, self.average, state = torch.load(self.checkpoint)
            for matrix, values in zip(self.matrices, saved, strict=True):
                matrix.data.copy_(values)
            self.optimiser.load_state_dict(state)

    def learn(self, trees: list[Tree], rate: float) -> float:
        weight, total = sum(sum(tree.weights) for tree in trees), 0.0
        for tree in trees:
            loss = self.network.losses(tree).sum() / weight
            loss.backward()
            total += loss.item()
        torch.nn.utils.clip_grad_norm_(self.matrices, 1.0, error_if_nonfinite=True)
        self.optimiser.param_groups[0]["lr"] = rate
        self.optimiser.step()
        self.optimiser.zero_grad()
        for average, matrix in zip(self.average, self.matrices, strict=True):
            average.lerp_(matrix.detach(), 1 - AVERAGE_DECAY)
        return total

    def save(self) -> None:
        save(dict(zip(self.network.adapter, self.average, strict=True)), self.folder)
        state = self.fingerprints, self.matrices, self.average, self.optimiser.state_dict()
        with replacing(self.checkpoint) as partial:
            torch.save(state, partial)


def train(folder: Path) -> None:
    run = Run(folder)
    for step, (stage, rate, trees) in enumerate(schedule(), 1):
        fingerprint = hashlib.sha256(repr((rate, trees)).encode()).hexdigest()
        if step <= len(run.fingerprints):
            # So a run that was resumed is the run that the command gives from the start.
            if fingerprint != run.fingerprints[step - 1]:
                raise SystemExit(f"Stage {stage} has changed since step {step}. Use a new folder.")
            continue
        began, loss = time.perf_counter(), run.learn(trees, rate)
        tokens, seconds = sum(len(tree.tokens) for tree in trees), time.perf_counter() - began
        print(f"{stage=} {step=} {loss=:.3f} {tokens=} {seconds=:.1f}", flush=True)
        run.fingerprints.append(fingerprint)
        if step % SAVE_EVERY == 0:
            run.save()
    run.save()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the adapter and its checkpoint go")
    train(parser.parse_args().folder)
