"""Trains or runs UDPipe 1 (`pip install ufal.udpipe`) as an outside system.

adapter.py train MODEL < train.conllu
adapter.py tag MODEL < blind.conllu > labelled.conllu
"""

import argparse
import sys
from pathlib import Path

from ufal import udpipe  # type: ignore[import-not-found]


def train(model: Path, conllu: str) -> None:
    reader, sentences = udpipe.InputFormat.newConlluInputFormat(), udpipe.Sentences()
    sentence, error = udpipe.Sentence(), udpipe.ProcessingError()
    reader.setText(conllu)
    while reader.nextSentence(sentence, error):
        sentences.push_back(sentence)
        sentence = udpipe.Sentence()
    stop_at(error)
    none, tagger = udpipe.Trainer.NONE, "iterations=3"
    trained = udpipe.Trainer.train(
        "morphodita_parsito", sentences, udpipe.Sentences(), none, tagger, none, error
    )
    stop_at(error)
    model.write_bytes(trained)


def tag(model: Path, conllu: str) -> str:
    loaded = udpipe.Model.load(str(model))
    if not loaded:
        sys.exit(f"{model} is no UDPipe model")
    default, none = udpipe.Pipeline.DEFAULT, udpipe.Pipeline.NONE
    pipeline, error = (
        udpipe.Pipeline(loaded, "conllu", default, none, "conllu"),
        udpipe.ProcessingError(),
    )
    labelled: str = pipeline.process(conllu, error)
    stop_at(error)
    return labelled


def stop_at(error: udpipe.ProcessingError) -> None:
    if error.occurred():
        sys.exit(error.message)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["train", "tag"])
    parser.add_argument("model", type=Path)
    arguments = parser.parse_args()
    conllu = sys.stdin.buffer.read().decode()
    if arguments.action == "train":
        train(arguments.model, conllu)
    else:
        sys.stdout.buffer.write(tag(arguments.model, conllu).encode())


if __name__ == "__main__":
    main()
