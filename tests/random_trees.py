"""Holds every count of `evalatin score` to UD's `udeval`, on seeded random trees.

Usage: random_trees.py EVALATIN UDEVAL

The two files of a pair have the same text. They differ in their tokens, multiword tokens,
sentence ends, labels and trees, yet agree often enough that every metric has right words.
"""

import random
import subprocess
import sys
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

SEEDS = range(12)
SYLLABLES = 1500

CHOICES = {
    "lemma": ["a", "b", "_"],
    "upos": ["NOUN", "VERB", "ADP"],
    "xpos": ["x", "y", "_"],
    # UD's scorer ignores InflClass, and the order of features.
    "feats": ["_", "Case=Nom", "Case=Nom|Mood=Ind", "Mood=Ind|Case=Nom", "InflClass=A"],
    "deprel": ["nsubj", "nsubj:pass", "obl", "case", "aux", "aux:pass", "punct", "odd"],
}


@dataclass(frozen=True)
class Word:
    form: str
    rank: float
    lemma: str
    upos: str
    xpos: str
    feats: str
    deprel: str
    ends_sentence: bool


def random_word(rng):
    labels = {name: rng.choice(values) for name, values in CHOICES.items()}
    form = rng.choice(["ar", "ma", "Ma", "que", "ne"])
    return Word(form, rng.random(), **labels, ends_sentence=rng.random() < 0.12)


def with_mistakes(word, rng, rate):
    other = random_word(rng)
    names = ["rank", "ends_sentence", *CHOICES]
    changes = {name: getattr(other, name) for name in names if rng.random() < rate}
    return replace(word, **changes)


def tokens(words, rng, rate):
    """Each token is a list of words. Some neighbours merge, or share a multiword token."""
    result = []
    for word in words:
        if not result or rng.random() > rate:
            result.append([word])
        elif rng.random() < 0.5:
            result[-1].append(word)
        else:
            last = result[-1][-1]
            result[-1][-1] = replace(last, form=last.form + word.form)
    return result


def head(words, index):
    """The nearest word of a higher rank, which gives a tree with one root."""
    higher = [at for at, word in enumerate(words) if word.rank > words[index].rank]
    return 1 + min(higher, key=lambda at: abs(at - index), default=-1)


def sentence(sentence_tokens):
    words = [word for token in sentence_tokens for word in token]
    lines = []
    index = 0
    for token in sentence_tokens:
        if len(token) > 1:
            form = "".join(word.form for word in token)
            lines.append(f"{index + 1}-{index + len(token)}\t{form}" + "\t_" * 8)
        for word in token:
            labels = [word.form, word.lemma, word.upos, word.xpos, word.feats]
            columns = [index + 1, *labels, head(words, index), word.deprel, "_", "_"]
            lines.append("\t".join(map(str, columns)))
            index += 1
    return "\n".join(lines) + "\n\n"


def conllu(all_tokens):
    sentences = [[]]
    for token in all_tokens:
        sentences[-1].append(token)
        if token[-1].ends_sentence:
            sentences.append([])
    return "".join(sentence(one) for one in sentences if one)


def counts(*command):
    table = subprocess.run(
        command, check=True, stdout=subprocess.PIPE, text=True
    ).stdout
    rows = table.replace(" ", "").splitlines()
    return [row for row in rows if not row.startswith(("ELAS", "EULAS"))]


def main(evalatin, udeval):
    for seed in SEEDS:
        rng = random.Random(seed)
        mistakes = rng.choice([0.02, 0.1, 0.3])
        merges = [0, 0.05, 0.3][seed % 3]
        words = [random_word(rng) for _ in range(SYLLABLES)]
        guesses = [with_mistakes(word, rng, mistakes) for word in words]
        with tempfile.TemporaryDirectory() as folder:
            files = [Path(folder, "gold.conllu"), Path(folder, "system.conllu")]
            for file, side in zip(files, [words, guesses], strict=True):
                file.write_text(conllu(tokens(side, rng, merges)))
            theirs = counts(udeval, "--counts", *files)
            assert len(theirs) == 15, theirs
            for task in ["ud-latin-perseus", "evalatin-2024"]:
                ours = counts(evalatin, "score", "-qvc", "--manifest", task, *files)
                assert ours == theirs, f"seed {seed}, {task}:\n{ours}\n{theirs}"


if __name__ == "__main__":
    main(*sys.argv[1:])
