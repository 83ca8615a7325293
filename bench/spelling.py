"""Measures the lemmas that `evalatin tag` gives for later spellings.

Each FILE is CoNLL-U with gold lemmas. It is tagged as it is, and then as a medieval scribe
would spell it. Punctuation does not count, and neither do case, u/v and i/j.

A file must pass the guard: `evalatin reproduce` refuses to score the built-in model on a
text that it has learnt.
"""

import argparse
import re
import subprocess
import tempfile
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


def without(pattern: re.Pattern[str], gold: str) -> str:
    """The sentences of which no comment matches."""

    def is_kept(sentence: str) -> bool:
        comments = (line for line in sentence.splitlines() if line.startswith("#"))
        return not any(map(pattern.search, comments))

    sentences = gold.strip().split("\n\n")
    return "".join(f"{sentence}\n\n" for sentence in sentences if is_kept(sentence))


def pass_the_guard(evalatin: Path, gold: str) -> None:
    """Exits if the model has learnt the text, and prints a caution if it has learnt some."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "la_bench-ud-test.conllu").write_text(gold)
        command = [str(evalatin), "reproduce", "joint-shipped", "--format=csv"]
        command += [f"--manifest={folder}", f"--submissions={folder}/submissions"]
        run = subprocess.run(command, capture_output=True, text=True, check=False)
    if run.returncode != 0:
        raise SystemExit(run.stderr.strip())
    for line in run.stderr.splitlines():
        if "has learnt" in line:
            print(line)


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
    parser.add_argument(
        "--without",
        type=re.compile,
        metavar="REGEX",
        help="leave out each sentence with a comment that matches",
    )
    arguments = parser.parse_args()
    for path in arguments.files:
        gold = path.read_text()
        if arguments.without:
            gold = without(arguments.without, gold)
        pass_the_guard(arguments.evalatin, gold)
        texts = gold, WORD.sub(respelt, gold)
        as_it_is, medieval = (accuracy(arguments.evalatin, text) for text in texts)
        print(f"{path.name}: {as_it_is:.2f}, respelt {medieval:.2f}")


if __name__ == "__main__":
    main()
