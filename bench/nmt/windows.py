"""The input of the NMT models, for the programs that ours are compared with."""

from __future__ import annotations

import json
from pathlib import Path

START = "▁"
UNKNOWN_SCORE = -30.0


def windows(sentence: list[dict[str, str]]) -> list[list[str]]:
    """Each word's form between those of its neighbours."""
    forms = ["<s>", *(word["form"] for word in sentence), "</s>"]
    return [forms[start : start + 3] for start in range(len(sentence))]


def our_scores(folder: Path) -> dict[str, float]:
    """The log-probability of each piece of the model in a folder, but for the unknown piece."""
    model = json.loads((folder / "model.json").read_text())
    return dict(model["pieces"]["vocab"][1:])


def cut(word: str, scores: dict[str, float]) -> list[str]:
    """The likeliest pieces of a word. An unknown character is a piece of its own."""
    text = START + word
    best: list[tuple[float, list[str]]] = [(0, [])]
    for end in range(1, len(text) + 1):
        ways = [
            (best[start][0] + scores[piece], [*best[start][1], piece])
            for start in range(end)
            if (piece := text[start:end]) in scores
        ]
        unknown = (best[-1][0] + UNKNOWN_SCORE, [*best[-1][1], text[end - 1]])
        best.append(max(ways, key=lambda way: way[0], default=unknown))
    return best[-1][1]
