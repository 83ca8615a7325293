"""Checks our training steps against plain PyTorch's, and times both on one core.

Usage: compare.py TRAINING_STEP, the program that is built from ours.rs
"""

import os
import statistics
import sys
import tempfile
from pathlib import Path

import torch
from sides import Ours, differences, time_baseline

STEPS = 60
ROUNDS = 5
TOLERANCE = 1e-4


def compare(ours: Ours, folder: Path, recipe: str) -> bool:
    """Prints a recipe's figures, and returns whether the two implementations agree."""
    run = ours.run(folder, recipe, "cpu", "auto")
    loss_gap, gradient_gap = differences(run)
    print(
        f"{recipe}: losses differ by {loss_gap:.1e}, gradients by at most {gradient_gap:.1e}"
    )

    # The sides take turns, so that a busy host slows them alike.
    times: dict[str, list[float]] = {}
    for _ in range(ROUNDS):
        times.setdefault("PyTorch, fp32", []).append(time_baseline(run, "cpu").cpu)
        for precision in ["fp32", "bf16"] if run.bf16 else ["fp32"]:
            seconds = ours.run(folder, recipe, "cpu", precision).timing.cpu
            times.setdefault(f"ours, {precision}", []).append(seconds)
    examples = [example for batch in run.job()["batches"][1:] for example in batch]
    tokens = sum(
        len(example["keys"]) if "keys" in example else 1 for example in examples
    )
    rates = {
        side: tokens / statistics.median(seconds) for side, seconds in times.items()
    }
    for side, rate in rates.items():
        print(
            f"  {side:14} {rate:6.0f} tokens per CPU-second {rate / rates['PyTorch, fp32']:5.2f}x"
        )
    return loss_gap <= TOLERANCE and gradient_gap <= TOLERANCE


def main() -> None:
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    torch.set_num_threads(1)
    for recipe, settings in [("sdc", ["schedule=fast"]), ("bacon", [])]:
        ours = Ours(Path(sys.argv[1]), STEPS, settings=settings)
        with tempfile.TemporaryDirectory() as folder:
            if not compare(ours, Path(folder), recipe):
                sys.exit(f"{recipe} differs from PyTorch by more than {TOLERANCE}")


if __name__ == "__main__":
    main()
