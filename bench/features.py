"""Measures the lemmas and features that `evalatin tag` gives for a treebank's words.

A feature counts where the gold has one value for it. Gender counts on nouns, names,
adjectives, determiners and participles, Person and Mood on finite verbs, and Number
not on reflexives. Lemmas are compared with case, u/v and i/j folded.

The last row is the share of words whose case, number, gender, person and tense are the
same under `--conventions 2020` and `ud`.
"""

import argparse
import re
import subprocess
from pathlib import Path
from typing import NamedTuple

from spelling import FOLDED, pass_the_guard, without

FEATURES = ["Case", "Number", "Gender", "Person", "Mood"]
WITH_GENDER = {"NOUN", "PROPN", "ADJ", "DET"}


class Word(NamedTuple):
    lemma: str
    tag: str
    features: dict[str, str]

    def is_scored_on(self, name: str) -> bool:
        """Whether a feature of this gold word counts."""
        verb_form = self.features.get("VerbForm")
        if name not in self.features or "," in self.features[name]:
            return False
        if name == "Gender":
            return self.tag in WITH_GENDER or verb_form == "Part"
        if name in ("Person", "Mood"):
            return verb_form == "Fin"
        return name != "Number" or "Reflex" not in self.features


def words(conllu: str) -> list[Word]:
    rows = [line.split("\t") for line in re.findall(r"^\d+\t.*", conllu, re.MULTILINE)]
    return [
        Word(
            lemma.lower().translate(FOLDED),
            tag,
            dict(item.split("=") for item in features.split("|") if "=" in item),
        )
        for _, _, lemma, tag, _, features, *_ in rows
    ]


def report(name: str, verdicts: list[bool]) -> None:
    share = 100 * sum(verdicts) / len(verdicts)
    print(f"{name:21} {share:6.2f} of {len(verdicts)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("evalatin", type=Path)
    parser.add_argument("file", type=Path, help="CoNLL-U with gold labels")
    parser.add_argument(
        "--without",
        type=re.compile,
        metavar="REGEX",
        help="leave out each sentence with a comment that matches",
    )
    parser.add_argument("--model", help="a model's file, in place of the built-in one")
    arguments = parser.parse_args()
    gold = arguments.file.read_text()
    if arguments.without:
        gold = without(arguments.without, gold)
    command = [str(arguments.evalatin.resolve()), "tag", "--from=conllu"]
    if arguments.model:
        command.append(f"--model={arguments.model}")
    else:
        pass_the_guard(arguments.evalatin, gold)

    tagged, as_ud = (
        words(subprocess.check_output(command + options, input=gold, text=True))
        for options in ([], ["--conventions=ud"])
    )
    rows = zip(words(gold), tagged, as_ud, strict=True)
    triples = [row for row in rows if row[0].tag != "PUNCT"]
    report("Lemma", [right.lemma == given.lemma for right, given, _ in triples])
    for name in FEATURES:
        verdicts = [
            right.features[name] == given.features.get(name)
            for right, given, _ in triples
            if right.is_scored_on(name)
        ]
        report(name, verdicts)
    names = ["Case", "Number", "Gender", "Person", "Tense"]
    are_same = [
        all(given.features.get(name) == other.features.get(name) for name in names)
        for _, given, other in triples
    ]
    report("Same under 2020 and ud", are_same)


if __name__ == "__main__":
    main()
