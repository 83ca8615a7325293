"""Trains OpenNMT-py 1.0.0 and our lemma model at a small size, on the same pieces and sentences.

Usage: opennmt.py EVALATIN FOLDER [ours|theirs], where `training-step FOLDER nmt` has left its
model and its sentences. Both sides decode greedily, and are scored on the validation sentences.
"""

import json
import math
import os
import subprocess
import sys
from functools import cache
from pathlib import Path

from windows import START, cut, our_scores, windows

WIDTH = 128
BATCH = 64
EPOCHS = 8
# The rate is halved after this epoch and after each later one, which steadies the last weights.
FULL_RATE_EPOCHS = 5

Sentences = list[list[dict[str, str]]]


def ours(evalatin: str, folder: Path, steps: int) -> list[str]:
    """Our lemma for each validation word. `steps` are those of one epoch."""
    (folder / "small.toml").write_text(f"""
        extends = "nmt"
        network = {{ embeddings = {WIDTH}, hidden = {WIDTH} }}
        schedule.max_epochs = {EPOCHS}
        schedule.patience = {EPOCHS}
        schedule.halving = {{ start = {FULL_RATE_EPOCHS * steps}, every = {steps} }}
        tags.epoch_share = 0.01
        prediction = {{ beam = 1, n_best = 1 }}
    """)
    # A sweep without a grid is one trial, which labels the validation sentences.
    command = [evalatin, "sweep", "small.toml", "--jobs", "1"]
    environment = os.environ | {"EVALATIN_CACHE": "cache"}
    subprocess.run(command, cwd=folder, env=environment, check=True)
    (file,) = folder.glob("cache/steps/prediction-*/predictions.json")
    ((words,),) = json.loads(file.read_text())
    return [hypotheses[0]["lemma"] for hypotheses in words]


def theirs(folder: Path, data: dict[str, Sentences], steps: int) -> list[str]:
    """OpenNMT's lemma for each validation word."""
    scores = our_scores(folder)

    @cache
    def pieces(word: str) -> str:
        return word if word in ["<s>", "</s>"] else " ".join(cut(word, scores))

    for part in ["train", "validation"]:
        sources = [window for sentence in data[part] for window in windows(sentence)]
        targets = [[word["lemma"]] for sentence in data[part] for word in sentence]
        for side, lines in [("source", sources), ("target", targets)]:
            text = "".join(" ".join(map(pieces, line)) + "\n" for line in lines)
            (folder / f"{part}.{side}").write_text(text)

    last = EPOCHS * steps
    commands = [
        "preprocess -train_src train.source -train_tgt train.target -save_data onmt -overwrite",
        (
            f"train -data onmt -save_model onmt -seed 1 -word_vec_size {WIDTH} -rnn_size {WIDTH}"
            f" -optim adam -learning_rate 0.001 -batch_size {BATCH} -train_steps {last}"
            f" -start_decay_steps {FULL_RATE_EPOCHS * steps} -decay_steps {steps}"
            f" -save_checkpoint_steps {last} -report_every {steps}"
        ),
        f"translate -model onmt_step_{last}.pt -src validation.source -output lemmas -beam_size 1",
    ]
    # Its files are pickles, which this script has just had it write.
    environment = os.environ | {
        "TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD": "1",
        "OMP_NUM_THREADS": "1",
    }
    for command in commands:
        program = [sys.executable, "-m", *f"onmt.bin.{command}".split()]
        subprocess.run(program, cwd=folder, env=environment, check=True)
    written = (folder / "lemmas").read_text().splitlines()
    return [line.replace(" ", "").replace(START, "") for line in written]


def main() -> None:
    evalatin, folder = os.path.abspath(sys.argv[1]), Path(sys.argv[2])
    data = json.loads((folder / "data.json").read_text())
    steps = math.ceil(sum(map(len, data["train"])) / BATCH)
    seen = {word["form"] for sentence in data["train"] for word in sentence}
    words = [word for sentence in data["validation"] for word in sentence]
    for side in sys.argv[3:] or ["ours", "theirs"]:
        if side == "ours":
            lemmas = ours(evalatin, folder, steps)
        else:
            lemmas = theirs(folder, data, steps)
        for title, is_seen in [("seen", True), ("unseen", False)]:
            verdicts = [
                lemma == word["lemma"]
                for word, lemma in zip(words, lemmas, strict=True)
                if (word["form"] in seen) == is_seen
            ]
            share = sum(verdicts) / len(verdicts)
            print(f"{side}, {title} forms: {share:.2%} of {len(verdicts)}")


if __name__ == "__main__":
    main()
