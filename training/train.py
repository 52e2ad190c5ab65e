"""Train the adapter: `python -m training.train FOLDER`. Run it again to resume."""

import argparse
import hashlib
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import torch

from course.files import replacing
from training.batches import STAGES, batches
from training.network import Network, save
from training.optimiser import Damper, Optimiser, damper
from training.packing import Tree

PEAK_RATE, WARM_UP = 2e-4, 6
AVERAGE_DECAY = 0.97  # what is saved is a running average, which is steadier than the last step
SAMPLE_STEPS = 3  # whose tokens show which directions to damp
SAVE_EVERY = 10


def schedule() -> Iterator[tuple[int, float, list[Tree]]]:
    """Each step's stage, learning rate and batch. The rate falls to nothing in the last stage."""
    for stage in range(1, STAGES + 1):
        steps = list(batches(stage))
        for position, trees in enumerate(steps):
            warming = (position + 1) / WARM_UP if stage == 1 else 1
            cooling = 1 - position / len(steps) if stage == STAGES else 1
            yield stage, PEAK_RATE * min(warming, cooling), trees


class Run:
    def __init__(self, folder: Path) -> None:
        torch.manual_seed(0)
        self.folder, self.checkpoint = folder, folder / "checkpoint.pt"
        self.network = Network()
        adapter = self.network.adapter
        self.fingerprints: list[str] = []  # of each step taken
        if self.checkpoint.exists():
            self.fingerprints, self.average, dampers, free, state = torch.load(self.checkpoint)
            self.optimiser = Optimiser(adapter, dampers)
            for name, values in free.items():
                self.optimiser.free[name].copy_(values)
            self.optimiser.adam.load_state_dict(state)
            self.optimiser.set_adapter()
        else:
            self.optimiser = Optimiser(adapter, self._dampers())
            self.average = {name: matrix.detach().clone() for name, matrix in adapter.items()}

    def _dampers(self) -> dict[str, Damper]:
        sample = [tree for trees in islice(batches(1), SAMPLE_STEPS) for tree in trees]
        dampers: dict[str, Damper] = {}
        for names, rows in self.network.inputs(sample):
            dampers |= dict.fromkeys(names, damper(rows))
        return dampers

    def learn(self, trees: list[Tree], rate: float) -> float:
        weight, total = sum(sum(tree.weights) for tree in trees), 0.0
        for tree in trees:
            loss = self.network.losses(tree).sum() / weight
            loss.backward()
            total += loss.item()
        self.optimiser.step(rate)
        for name, matrix in self.network.adapter.items():
            self.average[name].lerp_(matrix.detach(), 1 - AVERAGE_DECAY)
        return total

    def save(self) -> None:
        save(self.average, self.folder)
        learnt = self.optimiser.dampers, self.optimiser.free, self.optimiser.adam.state_dict()
        state = self.fingerprints, self.average, *learnt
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
