"""Compares our subword pieces with those that SentencePiece learns from the same lines.

Usage: pieces.py FOLDER, where `training-step FOLDER nmt` has left its model and its sentences

It also runs under Python 3.8, the last for which SentencePiece 0.1.85 has a wheel.
"""

from __future__ import annotations

import json
import sys
from pathlib import Path

import sentencepiece  # type: ignore[import-not-found]
from windows import cut, our_scores, windows


def main() -> None:
    folder = Path(sys.argv[1])
    data = json.loads((folder / "data.json").read_text())
    count = json.loads((folder / "model.json").read_text())["network"]["pieces"]
    with (folder / "lines.txt").open("w") as lines:
        for sentence in data["train"]:
            for window, word in zip(windows(sentence), sentence):
                print(" ".join(window), word["lemma"], sep="\n", file=lines)
    sentencepiece.SentencePieceTrainer.Train(
        f"--input={folder}/lines.txt --model_prefix={folder}/theirs"
        f" --vocab_size={count} --num_threads=1"
    )
    theirs = sentencepiece.SentencePieceProcessor()
    theirs.Load(f"{folder}/theirs.model")
    ours = our_scores(folder)
    # Its first three pieces are symbols.
    their_pieces = [theirs.IdToPiece(number) for number in range(3, count)]
    shared = sum(piece in ours for piece in their_pieces)
    print(f"pieces that we have too: {shared} of {len(their_pieces)}")

    seen = {word["form"] for sentence in data["train"] for word in sentence}
    forms = [word["form"] for sentence in data["validation"] for word in sentence]
    unseen = [form for form in forms if form not in seen]
    for title, words in [("validation words", forms), ("unseen ones", unseen)]:
        pairs = [(cut(word, ours), theirs.EncodeAsPieces(word)) for word in words]
        alike = sum(our_cut == their_cut for our_cut, their_cut in pairs)
        lengths = [sum(map(len, cuts)) / len(words) for cuts in zip(*pairs)]
        print(
            f"{title} cut alike: {alike} of {len(words)} ({alike / len(words):.1%});"
            f" pieces a word: ours {lengths[0]:.2f}, theirs {lengths[1]:.2f}"
        )


if __name__ == "__main__":
    main()
