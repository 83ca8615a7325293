"""Checks training on a GPU against the CPU, times it, and prints the tables for the docs.

It runs in the folder of `make gpu-bundle`, and needs only PyTorch 2.11. Without a GPU it
fails, unless `--emulated` asks for the GPU's code to run on the CPU.
"""

import argparse
import os
import sys
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import torch
from commands import Harness, jobs_on_one_card, life_cycle, write_task
from sides import Ours, Run, Timing, differences, largest_gap, time_baseline

HERE = Path(__file__).resolve().parent

RECIPES = ["bacon", "sdc", "ddc", "nmt", "joint-closed"]
WITH_BASELINE = ["bacon", "sdc", "ddc", "nmt"]
JOBS = 6

# Both sides work in fp32, but they add in another order.
LOSS_TOLERANCE = 1e-3
GRADIENT_TOLERANCE = 2e-2
# A network that has barely learnt has many near ties.
LEAST_AGREEMENT = 0.97

HEADINGS = [
    "Recipe",
    "Resumes across devices",
    "Labels as on the CPU",
    "Loss gap",
    "Gradient gap",
    "Steps a second",
    "PyTorch",
]


def rate(timing: Timing) -> float:
    return timing.steps / timing.wall


def row(cells: Sequence[str]) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def heading(cells: Sequence[str]) -> None:
    print()
    row(cells)
    print("|---" + "|--:" * (len(cells) - 1) + "|")


def compare_step(
    recipe: str, on_cpu: Run, run: Run, device: str, seconds: float
) -> tuple[bool, list[str]]:
    """Whether the device, the CPU and PyTorch agree on a batch, and the row's cells."""
    loss_gap = abs(run.loss - on_cpu.loss)
    gaps = [(loss_gap, largest_gap(run.gradients(), on_cpu.gradients()))]
    theirs = "-"
    if recipe in WITH_BASELINE:
        gaps.append(differences(on_cpu))
        baseline = rate(time_baseline(run, device, seconds))
        theirs = f"{baseline:.0f} ({rate(run.timing) / baseline:.2f}×)"
    agrees = all(
        loss <= LOSS_TOLERANCE * on_cpu.loss and gradient <= GRADIENT_TOLERANCE
        for loss, gradient in gaps
    )
    cells = [f"{gap:.1e}" for gap in gaps[0]]
    return agrees, [*cells, f"{rate(run.timing):.0f}", theirs]


def check(work: Path, has_gpu: bool, is_small: bool) -> list[str]:
    """Prints the tables, and returns what failed."""
    device = "cuda" if has_gpu else "emulated"
    name = torch.cuda.get_device_name() if has_gpu else "the CPU, in place of a GPU"
    small = ["network.hidden=16"] if is_small else []
    harness = Harness(HERE / "evalatin", Path(torch.__file__).parent, small)
    print(f"{harness.version()}, with PyTorch {torch.__version__} on {name}")

    def step(recipe: str, device: str, steps: int) -> Run:
        # The joint system analyses all its words first, and a step does not depend on how many.
        share = 0.1 if is_small or recipe == "joint-closed" else 1.0
        ours = Ours(HERE / "training-step", steps, 3.0, [*small, f"data.share={share}"])
        return ours.run(work / f"{recipe}-{device}", recipe, device, "fp32")

    task = write_task(work / "task", HERE / "cache", 300 if is_small else 3000)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        cycles = [
            pool.submit(life_cycle, harness, work / recipe, task, recipe, device)
            for recipe in RECIPES
        ]
        on_cpu = [pool.submit(step, recipe, "cpu", 0) for recipe in RECIPES]

    # Nothing else runs during a timing.
    failures = []
    heading(HEADINGS)
    for recipe, cycle, reference in zip(RECIPES, cycles, on_cpu, strict=True):
        resumes, agreement = cycle.result()
        run = step(recipe, device, 2 if is_small else 400)
        agrees, cells = compare_step(
            recipe, reference.result(), run, "cuda" if has_gpu else "cpu", 3.0
        )
        row([f"`{recipe}`", "yes" if resumes else "NO", f"{agreement:.1%}", *cells])
        checks = {
            "did not resume": resumes,
            "gave other labels than on the CPU": agreement >= LEAST_AGREEMENT,
            "has other losses or gradients than on the CPU": agrees,
        }
        failures += [f"{recipe} {fault}" for fault, ok in checks.items() if not ok]

    heading(["Jobs of `sdc` at once", "Seconds an epoch", "Epochs a minute"])
    for jobs in 1, JOBS:
        share = 0.002 if is_small else 0.2
        folder = work / f"jobs-{jobs}"
        seconds = jobs_on_one_card(harness, folder, HERE / "cache", device, jobs, share)
        row([str(jobs), f"{seconds:.1f}", f"{60 * jobs / seconds:.1f}"])
    return failures + [f"a worker warned: {text}" for text in sorted(harness.warnings)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--small", action="store_true", help="tiny networks, to try the script itself"
    )
    parser.add_argument(
        "--emulated", action="store_true", help="run the GPU's code on the CPU"
    )
    arguments = parser.parse_args()
    if not (arguments.emulated or torch.cuda.is_available()):
        sys.exit(
            "PyTorch finds no GPU. To try the script without one, give --emulated."
        )
    # PyTorch's side of a timing has the precision of ours.
    torch.backends.cudnn.allow_tf32 = False
    os.environ["EVALATIN_CACHE"] = str(HERE / "cache")
    torch.set_num_threads(1)
    started = time.monotonic()
    with tempfile.TemporaryDirectory() as work:
        failures = check(Path(work), not arguments.emulated, arguments.small)
    print(f"\nThe check took {time.monotonic() - started:.0f} s.")
    if failures:
        sys.exit("\n".join(failures))


if __name__ == "__main__":
    main()
