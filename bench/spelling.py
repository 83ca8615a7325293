"""Measures the lemmas that `evalatin tag` gives for later spellings.

Each FILE is CoNLL-U with gold lemmas. It is tagged as it is, and then as a medieval scribe
would spell it. Punctuation does not count, and neither do case, u/v and i/j.
"""

import argparse
import re
import subprocess
from pathlib import Path

CHANGES = [
    ("[ao]e", "e"),
    ("Ae", "E"),
    ("y", "i"),
    ("(?<=[mn]i)h(?=i)", "ch"),
    ("mn", "mpn"),
    ("(?<=[^stx])ti(?=[aeiou])", "ci"),
]
WORD = re.compile(r"^(\d+\t)([^\t]+)\t([^\t]+)\t([^\t]+)", re.MULTILINE)
FOLDED = str.maketrans("vj", "ui")


def respelt(word: re.Match[str]) -> str:
    form = word[2]
    for classical, medieval in CHANGES:
        form = re.sub(classical, medieval, form)
    return f"{word[1]}{form}\t{word[3]}\t{word[4]}"


def accuracy(evalatin: Path, gold: str) -> float:
    command = [str(evalatin), "tag", "--from=conllu"]
    tagged = subprocess.check_output(command, input=gold, text=True)
    pairs = zip(WORD.findall(gold), WORD.findall(tagged), strict=True)
    is_right = [
        right[2].lower().translate(FOLDED) == given[2].lower().translate(FOLDED)
        for right, given in pairs
        if right[3] != "PUNCT"
    ]
    return 100 * sum(is_right) / len(is_right)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("evalatin", type=Path)
    parser.add_argument("files", type=Path, nargs="+", metavar="FILE")
    arguments = parser.parse_args()
    for path in arguments.files:
        gold = path.read_text()
        texts = gold, WORD.sub(respelt, gold)
        as_it_is, medieval = (accuracy(arguments.evalatin, text) for text in texts)
        print(f"{path.name}: {as_it_is:.2f}, respelt {medieval:.2f}")


if __name__ == "__main__":
    main()
