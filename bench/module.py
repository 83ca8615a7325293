"""The measurements of python.sh. Usage: module.py EVALATIN SUBMISSION CONLLU"""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import evalatin

ROUNDS = 5


def cpu_seconds() -> float:
    """Of this process and of its finished children."""
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def medians(calls: dict[str, Callable[[], object]]) -> dict[str, float]:
    """The calls take turns, so that a busy neighbour slows all alike."""
    seconds: dict[str, list[float]] = {name: [] for name in calls}
    for _ in range(ROUNDS):
        for name, call in calls.items():
            start = cpu_seconds()
            call()
            seconds[name].append(cpu_seconds() - start)
    return {name: statistics.median(rounds) for name, rounds in seconds.items()}


def main() -> None:
    executable, submission, conllu = sys.argv[1:]
    tagger = evalatin.Tagger()
    labels = tagger.tag(Path(conllu))
    words = sum(map(len, labels))

    scoring = medians(
        {
            "a folder": lambda: evalatin.score(submission),
            "a stored system": lambda: evalatin.score("joint-shipped"),
            "labels in memory": lambda: evalatin.score(labels),
        }
    )
    for name, seconds in scoring.items():
        print(f"score, {name:16} {seconds:.3f} CPU-s")

    others = medians(
        {
            "starting Python to import": lambda: subprocess.run(
                [sys.executable, "-c", "import evalatin"], check=True
            ),
            "Tagger()": evalatin.Tagger,
            "tag, one line": lambda: tagger.tag("Gallia est omnis divisa."),
            "compare, two systems": lambda: evalatin.compare("sdc", "lookup"),
            "blind_texts": evalatin.blind_texts,
            "training_sentences": evalatin.training_sentences,
        }
    )
    for name, seconds in others.items():
        print(f"{name:26} {seconds:.3f} CPU-s")

    # Each round loads the model anew, as the executable must.
    tagging = medians(
        {
            "the executable": lambda: subprocess.run(
                [executable, "tag", "--quiet", conllu],
                stdout=subprocess.DEVNULL,
                check=True,
            ),
            "the module": lambda: evalatin.Tagger().tag(Path(conllu)),
        }
    )
    for name, seconds in tagging.items():
        print(f"tag, {name:18} {words / seconds:.0f} tokens per CPU-second")


if __name__ == "__main__":
    main()
