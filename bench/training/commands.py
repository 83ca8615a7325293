"""Runs `evalatin` and its worker as a user would, for `check_gpu.py`."""

import hashlib
import json
import os
import re
import shutil
import signal
import statistics
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

# Enough that a run is not over before its second kill arrives.
EPOCHS = 12

MANIFEST = """\
format = 1
name = "check"
title = "a few pages of EvaLatin 2020's training set"
annotated = "labelled"
training = [{ file = "train.conllu" }]
splits = [{ name = "test", title = "Test", texts = [{ name = "Text", gold = "test.conllu" }] }]
raw = [{ source = "raw", format = "plain" }]
sources.labelled = { credit = "CIRCSE", licence = "CC BY-NC-SA 4.0", from.folder = "." }

[sources.raw]
credit = "CIRCSE"
licence = "CC BY-NC-SA 4.0"
from.folder = "."
checksums = "raw.sha256"
"""


@dataclass
class Harness:
    """The command, the PyTorch that it should use, and settings for all its runs."""

    program: Path
    torch: Path
    settings: list[str]
    warnings: set[str] = field(default_factory=set)
    """Whatever a worker has written to its log, which a sound one leaves empty."""

    def version(self) -> str:
        return subprocess.check_output([self.program, "-V"], text=True).strip()

    def run(self, home: Path, arguments: list[str], *, kill: bool = False) -> str:
        """Its stderr. With `kill`, it and its worker die as soon as an epoch has ended."""
        home.mkdir(parents=True, exist_ok=True)
        settings = [f"--set={setting}" for setting in self.settings]
        environment = {"EVALATIN_CACHE": str(home), "LIBTORCH": str(self.torch)}
        log = ""
        with subprocess.Popen(
            [self.program, *arguments, *settings, "--jobs=1"],
            cwd=home,
            env=os.environ | environment,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        ) as process:
            for line in process.stderr or []:
                log += line
                if kill and re.search(r"epoch \d+ in ", line):
                    os.killpg(process.pid, signal.SIGKILL)
                    break
        if process.returncode != (-signal.SIGKILL if kill else 0):
            raise SystemExit(f"evalatin {' '.join(arguments)} failed:\n{log}")
        logs = (path.read_text() for path in home.glob("steps/*/worker.log"))
        self.warnings.update(filter(None, logs))
        return log


def write_task(folder: Path, cache: Path, words: int) -> Path:
    """A task of about so many words to train on, and a third as many to label."""
    source = next(cache.rglob("Seneca_DeClementia.conllu"))
    sentences = source.read_text().split("\n\n")
    forms = [re.findall(r"^\d+\t(\S+)", text, re.MULTILINE) for text in sentences]
    count = len(sentences) * words // sum(map(len, forms))
    raw = "".join(" ".join(sentence) + ".\n" for sentence in forms[:count])
    files = {
        "manifest.toml": MANIFEST,
        "train.conllu": "\n\n".join(sentences[:count]) + "\n\n",
        "test.conllu": "\n\n".join(sentences[count : count + count // 3]) + "\n\n",
        "raw.txt": raw,
        "raw.sha256": f"{hashlib.sha256(raw.encode()).hexdigest()}  raw.txt\n",
    }
    folder.mkdir()
    for name, text in files.items():
        (folder / name).write_text(text)
    return folder


def life_cycle(
    harness: Harness, home: Path, task: Path, recipe: str, device: str
) -> tuple[bool, float]:
    """Kills a run on the device and again on the CPU, and finishes it on the device.

    Returns whether each went on from the other's checkpoint, and the share of words that
    the model labels alike on the two.
    """

    def reproduce(device: str, *, kill: bool = False) -> str:
        flags = [f"--manifest={task}", f"--device={device}"]
        epochs = [
            f"--set=schedule.{key}={EPOCHS}" for key in ("max_epochs", "patience")
        ]
        return harness.run(home, ["reproduce", recipe, *flags, *epochs], kill=kill)

    def take_labels() -> list[tuple[object, object]]:
        (folder,) = home.glob("steps/prediction-*")
        ((words,),) = json.loads((folder / "predictions.json").read_text())
        shutil.rmtree(folder)
        return [(best["lemma"], best["upos"]) for best, *_ in words]

    reproduce(device, kill=True)
    logs = [reproduce("cpu", kill=True), reproduce(device)]
    on_device = take_labels()
    reproduce("cpu")
    same = [a == b for a, b in zip(on_device, take_labels(), strict=True)]
    return all("resuming after epoch" in log for log in logs), statistics.fmean(same)


def jobs_on_one_card(
    harness: Harness, folder: Path, cache: Path, device: str, jobs: int, share: float
) -> float:
    """The mean seconds of the second of three epochs, when all jobs are under way."""

    def second_epoch(seed: int) -> float:
        home = folder / str(seed)
        home.mkdir(parents=True)
        (home / "data").symlink_to(cache / "data")
        sizes = [f"--set=data.share={share}", "--set=schedule.max_epochs=3"]
        harness.run(
            home, ["train", "sdc", f"--device={device}", f"--seed={seed}", *sizes]
        )
        (training,) = home.glob("steps/training-*/training.json")
        return float(json.loads(training.read_text())["epochs"][1]["seconds"])

    with ThreadPoolExecutor(jobs) as pool:
        return statistics.fmean(pool.map(second_epoch, range(1, jobs + 1)))
