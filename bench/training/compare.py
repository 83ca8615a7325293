"""Checks our training steps against plain PyTorch's, and times both on one core.

Usage: compare.py TRAINING_STEP [RECIPE...], with the program that is built from ours.rs
"""

import os
import statistics
import sys
import tempfile
from pathlib import Path

import torch
from sides import Ours, Timing, differences, time_baseline

# Each has its paper's batch size. Bacon's needs so many steps for most of its rows to come into use.
STEPS = {"sdc": 200, "ddc": 200, "nmt": 40, "bacon": 600}
# PyTorch's steps do not change in cost, so it takes only as many as fit into this time.
BASELINE_SECONDS = 4
ROUNDS = 3
TOLERANCE = 1e-4


def compare(ours: Ours, folder: Path, recipe: str) -> bool:
    """Prints a recipe's figures, and returns whether the two implementations agree."""
    run = ours.run(folder, recipe, "cpu", "auto")
    loss_gap, gradient_gap = differences(run)
    print(
        f"{recipe}: losses differ by {loss_gap:.1e}, gradients by at most {gradient_gap:.1e}"
    )

    batches = run.job()["batches"][1:]

    def tokens_per_second(timing: Timing) -> float:
        examples = [example for batch in batches[: timing.steps] for example in batch]
        sizes = [
            len(example["keys"]) if "keys" in example else 1 for example in examples
        ]
        return sum(sizes) / timing.cpu

    # The sides take turns, so that a busy host slows them alike.
    for precision in ["fp32", "bf16"] if run.bf16 else ["fp32"]:
        rounds = []
        for _ in range(ROUNDS):
            theirs = time_baseline(run, "cpu", BASELINE_SECONDS, precision)
            our_run = ours.run(folder, recipe, "cpu", precision)
            rounds.append(
                [tokens_per_second(theirs), tokens_per_second(our_run.timing)]
            )
        their_rate, our_rate = map(statistics.median, zip(*rounds, strict=True))
        print(
            f"  {precision}, tokens per CPU-second: PyTorch {their_rate:.0f},"
            f" ours {our_rate:.0f} ({our_rate / their_rate:.2f}x)"
        )
    return loss_gap <= TOLERANCE and gradient_gap <= TOLERANCE


def main() -> None:
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    torch.set_num_threads(1)
    for recipe in sys.argv[2:] or STEPS:
        ours = Ours(Path(sys.argv[1]), STEPS[recipe])
        with tempfile.TemporaryDirectory() as folder:
            if not compare(ours, Path(folder), recipe):
                sys.exit(f"{recipe} differs from PyTorch by more than {TOLERANCE}")


if __name__ == "__main__":
    main()
