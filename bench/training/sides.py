"""Runs a recipe's training step on either side: ours, or plain PyTorch's."""

import json
import math
import os
import re
import subprocess
import time
from dataclasses import dataclass, field
from pathlib import Path

import torch
from baselines import Json, Tagger, Transducer, Translator, moved
from torch import Tensor

Tensors = dict[str, Tensor]


@dataclass
class Timing:
    """Of all steps but the first, in seconds."""

    steps: int
    cpu: float
    wall: float


@dataclass
class Run:
    """What our side reports, and the folder where it left its model and batches."""

    folder: Path
    loss: float
    epoch: int
    bf16: bool
    timing: Timing

    def job(self) -> Json:
        job: Json = json.loads((self.folder / "batches.json").read_text())
        return job

    def gradients(self) -> Tensors:
        return read(self.folder / "gradients.safetensors")


@dataclass
class Ours:
    """The program that is built from ours.rs, the limits of a timing, and any settings."""

    program: Path
    steps: int
    seconds: float = math.inf
    settings: list[str] = field(default_factory=list)

    def run(self, folder: Path, recipe: str, device: str, precision: str) -> Run:
        folder.mkdir(exist_ok=True)
        limits = [str(self.steps), str(self.seconds)]
        settings = [*self.settings, f"schedule.precision={precision}"]
        libraries = [str(Path(torch.__file__).with_name("lib"))]
        libraries += filter(None, [os.environ.get("LD_LIBRARY_PATH")])
        environment = os.environ | {
            "LD_LIBRARY_PATH": ":".join(libraries),
            "OMP_NUM_THREADS": "1",
            "MKL_NUM_THREADS": "1",
            "RAYON_NUM_THREADS": "1",
        }
        output = subprocess.check_output(
            [str(self.program), str(folder), recipe, device, *limits, *settings],
            env=environment,
        )
        report = json.loads(output)
        # Those are for operations.sh.
        report.pop("counts", None)
        return Run(folder, timing=Timing(**report.pop("timing")), **report)


def read(path: Path) -> Tensors:
    """Reads safetensors of fp32, since a host with PyTorch alone lacks that package."""
    data = bytearray(path.read_bytes())
    start = 8 + int.from_bytes(data[:8], "little")
    values = torch.frombuffer(data[start:], dtype=torch.float32)
    return {
        name: values[slice(*(at // 4 for at in entry["data_offsets"]))].view(
            entry["shape"]
        )
        for name, entry in json.loads(data[8:start]).items()
    }


def renamed(ours: Tensors) -> Tensors:
    """Our tensors, under the names that PyTorch's modules give them."""

    def name(ours: str) -> str:
        lstm = re.fullmatch(
            r"(\w+|tagger\.lstm)(?:\.(\d+)(?:\.(\w+))?)?\.(\w+_[ih]h)", ours
        )
        if lstm is None:
            return ours if "." in ours else f"{ours}.weight"
        module, layer, way, part = lstm.groups()
        return f"{module}.{part}_l{layer or 0}" + "_reverse" * (way == "backward")

    theirs = {name(key): tensor for key, tensor in ours.items()}
    if "feeding.weight" in theirs:
        parts = [theirs["decoder.weight_ih_l0"], theirs.pop("feeding.weight")]
        theirs["decoder.weight_ih_l0"] = torch.cat(parts, 1)
    return theirs


def largest_gap(ours: Tensors, theirs: Tensors) -> float:
    """The largest difference in any tensor, relative to that tensor's largest value."""
    gaps = [
        (ours[name] - tensor).abs().max() / tensor.abs().max().clamp(min=1e-6)
        for name, tensor in theirs.items()
    ]
    return float(torch.stack(gaps).max())


def baseline(run: Run, job: Json) -> Tagger | Transducer | Translator:
    model = json.loads((run.folder / "model.json").read_text())
    network: Tagger | Transducer | Translator
    weights = renamed(read(run.folder / "model.safetensors"))
    if "inventory" in model:
        network = Transducer(model)
    elif "pieces" in model:
        network = Translator(model, weights)
    else:
        network = Tagger(model, job["graphemes"])
    network.load_state_dict(weights)
    return network


def differences(run: Run) -> tuple[float, float]:
    """Between the two sides on the first batch: of the loss, and the largest of a gradient."""
    job = run.job()
    network = baseline(run, job).eval()
    loss = network(network.collate(job["batches"][0]))
    names, weights = zip(*network.named_parameters(), strict=True)
    theirs = dict(zip(names, torch.autograd.grad(loss, weights), strict=True))
    return abs(loss.item() - run.loss), largest_gap(renamed(run.gradients()), theirs)


def time_baseline(
    run: Run, device: str, seconds: float = math.inf, precision: str = "fp32"
) -> Timing:
    """Unlike our side's time, it leaves out making the batches."""
    job = run.job()
    network, schedule = baseline(run, job).to(device), job["schedule"]
    rule = {"adam": torch.optim.Adam, "adadelta": torch.optim.Adadelta}
    optimiser = rule[schedule["optimiser"]](
        network.parameters(), schedule["learning_rate"]
    )

    def step(batch: object) -> None:
        optimiser.zero_grad()
        with torch.autocast(device, torch.bfloat16, enabled=precision == "bf16"):
            loss = network(moved(batch, device))
        loss.backward()
        if "clip" in schedule:
            torch.nn.utils.clip_grad_norm_(network.parameters(), schedule["clip"])
        optimiser.step()

    def clocks() -> tuple[float, float]:
        if device == "cuda":
            torch.cuda.synchronize()
        return time.process_time(), time.perf_counter()

    first, *others = map(network.collate, job["batches"])
    step(first)
    (cpu, wall), steps = clocks(), 0
    for batch in others:
        step(batch)
        steps += 1
        if time.perf_counter() - wall > seconds:
            break
    cpu_end, wall_end = clocks()
    return Timing(steps, cpu_end - cpu, wall_end - wall)
