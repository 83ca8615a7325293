"""Checks our training steps against plain PyTorch's, and times both on one core.

Usage: compare.py TRAINING_STEP, the program that is built from ours.rs
"""

import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import torch
from baselines import Json, Tagger, Transducer
from safetensors.torch import load_file
from torch import Tensor

STEPS = 60
ROUNDS = 5
TOLERANCE = 1e-4


def run_ours(program: str, folder: Path, recipe: str, precision: str) -> Json:
    command = [
        program,
        str(folder),
        recipe,
        str(STEPS),
        f"schedule.precision={precision}",
    ]
    report: Json = json.loads(
        subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
    )
    return report


def renamed(path: Path) -> dict[str, Tensor]:
    """Our tensors, under the names that PyTorch's modules give them."""

    def name(ours: str) -> str:
        lstm = re.fullmatch(r"(\w+)(?:\.(\d+)\.(\w+))?\.(\w+_[ih]h)", ours)
        if lstm is None:
            return ours if "." in ours else f"{ours}.weight"
        module, layer, way, part = lstm.groups()
        return f"{module}.{part}_l{layer or 0}" + (
            "_reverse" if way == "backward" else ""
        )

    return {name(ours): tensor for ours, tensor in load_file(path).items()}


def baseline(folder: Path, job: Json) -> Tagger | Transducer:
    model = json.loads((folder / "model.json").read_text())
    network = (
        Transducer(model) if "inventory" in model else Tagger(model, job["graphemes"])
    )
    network.load_state_dict(renamed(folder / "model.safetensors"))
    return network


def differences(folder: Path, job: Json, our_loss: float) -> tuple[float, float]:
    """Of the first batch's loss, and the largest of a gradient, relative to its largest value."""
    network = baseline(folder, job).eval()
    loss = network(network.collate(job["batches"][0]))
    loss.backward()
    gaps = []
    for name, ours in renamed(folder / "gradients.safetensors").items():
        theirs = network.get_parameter(name).grad
        assert theirs is not None
        gaps.append(float((ours - theirs).abs().max() / theirs.abs().max()))
    return abs(loss.item() - our_loss), max(gaps)


def time_baseline(folder: Path, job: Json) -> float:
    """The CPU time of all steps but the first. Unlike ours, it leaves out making the batches."""
    network, schedule = baseline(folder, job), job["schedule"]
    optimiser = torch.optim.Adam(network.parameters(), schedule["learning_rate"])
    finished = []
    for batch in [network.collate(examples) for examples in job["batches"]]:
        optimiser.zero_grad()
        network(batch).backward()
        if "clip" in schedule:
            torch.nn.utils.clip_grad_norm_(network.parameters(), schedule["clip"])
        optimiser.step()
        finished.append(time.process_time())
    return finished[-1] - finished[0]


def compare(program: str, folder: Path, recipe: str) -> bool:
    """Prints a recipe's figures, and returns whether the two implementations agree."""
    ours = run_ours(program, folder, recipe, "auto")
    job = json.loads((folder / "batches.json").read_text())
    loss_gap, gradient_gap = differences(folder, job, ours["loss"])
    print(
        f"{recipe}: losses differ by {loss_gap:.1e}, gradients by at most {gradient_gap:.1e}"
    )

    # The sides take turns, so that a busy host slows them alike.
    precisions = ["fp32", "bf16"] if ours["bf16"] else ["fp32"]
    times: dict[str, list[float]] = {}
    for _ in range(ROUNDS):
        times.setdefault("PyTorch, fp32", []).append(time_baseline(folder, job))
        for precision in precisions:
            seconds = run_ours(program, folder, recipe, precision)["seconds"]
            times.setdefault(f"ours, {precision}", []).append(seconds)
    examples = [example for batch in job["batches"][1:] for example in batch]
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
    return max(loss_gap, gradient_gap) <= TOLERANCE


def main() -> None:
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    os.environ.update(OMP_NUM_THREADS="1", MKL_NUM_THREADS="1")
    torch.set_num_threads(1)
    for recipe in ["sdc", "bacon"]:
        with tempfile.TemporaryDirectory() as folder:
            if not compare(sys.argv[1], Path(folder), recipe):
                sys.exit(f"{recipe} differs from PyTorch by more than {TOLERANCE}")


if __name__ == "__main__":
    main()
