"""Checks each architecture on a GPU against the CPU, and times an epoch beside plain PyTorch.

It runs in the folder of `make gpu-bundle`, and needs only PyTorch 2.11. Without a GPU, the CPU
takes its place.
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path

import torch
from sides import Ours, Timing, differences, largest_gap, time_baseline

HERE = Path(__file__).resolve().parent

RECIPES = ["bacon", "sdc", "ddc", "nmt", "joint-closed"]
WITH_BASELINE = ["bacon", "sdc", "nmt"]

# cuDNN multiplies in TF32, which has ten bits of mantissa.
LOSS_TOLERANCE = 1e-3
GRADIENT_TOLERANCE = 2e-2

HEADINGS = [
    "Recipe",
    "CPU loss",
    "Device loss",
    "Gradient gap",
    "Agrees",
    "Epoch, ours",
    "Epoch, PyTorch",
]


def epoch_time(timing: Timing, epoch: int) -> str:
    scaled = f" (from {timing.steps} of {epoch} steps)" * (timing.steps < epoch - 1)
    return f"{timing.wall / timing.steps * epoch:.1f} s{scaled}"


def check(ours: Ours, folder: Path, recipe: str, device: str) -> tuple[bool, list[str]]:
    """Whether the device, the CPU and the baseline agree on a batch, and the table's row."""
    on_cpu = Ours(ours.program, steps=0).run(folder / "cpu", recipe, "cpu", "fp32")
    run = ours.run(folder / "device", recipe, device, "auto")
    gap = largest_gap(run.gradients(), on_cpu.gradients())
    gaps = [(abs(run.loss - on_cpu.loss), gap)]
    theirs = "-"
    if recipe in WITH_BASELINE:
        gaps.append(differences(on_cpu))
        theirs = epoch_time(time_baseline(run, device, ours.seconds), run.epoch)
    agrees = all(
        loss <= LOSS_TOLERANCE * on_cpu.loss and gradient <= GRADIENT_TOLERANCE
        for loss, gradient in gaps
    )
    figures = [f"{on_cpu.loss:.5f}", f"{run.loss:.5f}", f"{gap:.1e}"]
    times = [epoch_time(run.timing, run.epoch), theirs]
    return agrees, [recipe, *figures, "yes" if agrees else "NO", *times]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--steps", type=int, default=10_000, help="the most steps in a timing"
    )
    parser.add_argument(
        "--seconds", type=float, default=30, help="the most seconds in a timing"
    )
    limits = parser.parse_args()
    ours = Ours(HERE / "training-step", max(limits.steps, 1), limits.seconds)
    os.environ["EVALATIN_CACHE"] = str(HERE / "cache")
    torch.set_num_threads(1)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    name = torch.cuda.get_device_name() if device == "cuda" else "the CPU (no GPU)"
    print(f"PyTorch {torch.__version__} on {name}\n")
    print("|", " | ".join(HEADINGS), "|\n|" + " -- |" * len(HEADINGS))
    failed = []
    for recipe in RECIPES:
        with tempfile.TemporaryDirectory() as folder:
            agrees, row = check(ours, Path(folder), recipe, device)
        print("|", " | ".join(row), "|", flush=True)
        if not agrees:
            failed.append(recipe)
    if failed:
        sys.exit(f"the losses or gradients of {', '.join(failed)} do not agree")


if __name__ == "__main__":
    main()
