"""Counts the words to which `evalatin tag` gives features that their form cannot have.

The judge is Whitaker's Words, from Debian's `whitakers-words`. None of its data is in
the model. It lists every analysis of a form, and ours is impossible if none of those
has its case, number, person, tense and mood. Gender, voice and the lemma do not count.

A word is judged if we give it a case or a mood, and the judge has a declined or a finite
analysis of it. Proper nouns are not, since the judge takes most names for other words.

The texts are the first 10,000 words of eight works in the Latin Library.
"""

import argparse
import json
import os
import random
import re
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

WORKS = {
    "Terence": ["ter.andria.txt", "ter.adel.txt"],
    "Lucan": ["lucan/lucan1.txt", "lucan/lucan2.txt", "lucan/lucan3.txt"],
    "Suetonius, Augustus": ["suetonius/suet.aug.txt"],
    "Apuleius, Metamorphoses": [f"apuleius/apuleius{book}.txt" for book in (4, 5, 6)],
    "The Vulgate, Genesis": ["bible/genesis.txt"],
    "Augustine, Confessions": ["augustine/conf10.txt"],
    "Bede, History": ["bede/bede1.txt"],
    "Erasmus, Praise of Folly": ["erasmus/moriae.txt"],
}
WORDS_OF_EACH = 10_000

DATA = Path("/usr/share/whitakers-words")
# The judge reads its options from this file beside its data. It is to hide no
# rare analysis, and to guess none from prefixes, suffixes or other spellings.
OPTIONS_FILE = "WORD.MOD"
OPTIONS = [
    "TRIM_OUTPUT",
    "HAVE_OUTPUT_FILE",
    "WRITE_OUTPUT_TO_FILE",
    "DO_UNKNOWNS_ONLY",
    "WRITE_UNKNOWNS_TO_FILE",
    "IGNORE_UNKNOWN_NAMES",
    "IGNORE_UNKNOWN_CAPS",
    "DO_COMPOUNDS",
    "DO_FIXES",
    "DO_TRICKS",
    "DO_DICTIONARY_FORMS",
    "SHOW_AGE",
    "SHOW_FREQUENCY",
    "DO_EXAMPLES",
    "DO_ONLY_MEANINGS",
    "DO_STEMS_FOR_UNKNOWN",
]
# No Latin word, so the judge's answer to it parts those to two forms.
SEPARATOR = "zzzzz"

DECLINED = re.compile(
    r"^\S+ +(N|ADJ|PRON|NUM|VPAR|SUPINE) +(\d) (\d) (\w+) +(\w) ", re.MULTILINE
)
CONJUGATED = re.compile(
    r"^\S+ +V +\d \d (\w+) +(?:ACTIVE|PASSIVE|X)? +(IND|SUB|IMP) (\d) (\w)",
    re.MULTILINE,
)
TENSES = {
    ("Pres", "Imp"): "PRES",
    ("Past", "Imp"): "IMPF",
    ("Fut", "Imp"): "FUT",
    ("Past", "Perf"): "PERF",
    ("Pqp", "Perf"): "PLUP",
    ("Fut", "Perf"): "FUTP",
}
# The judge's variants of its fifth class of pronouns: ego, tu, nos or vos, and se.
PERSONS = {"1": "1", "2": "2", "3": "12", "4": "3"}
ANY = "X"


class Analysis(NamedTuple):
    """In the judge's notation. A declined form has no tense, and a finite one no case."""

    case: str
    number: str
    persons: str
    tense: str = ""
    mood: str = ""

    def allows(self, ours: "Analysis") -> bool:
        return (
            self.case in (ours.case, ANY if ours.case else "")
            and (self.number in (ours.number, ANY) or not ours.number)
            and ours.persons in self.persons
            and (self.tense, self.mood) == (ours.tense, ours.mood)
        )


class Word(NamedTuple):
    form: str
    lemma: str
    tag: str
    feats: str
    context: str


def our_analysis(feats: str) -> Analysis | None:
    """None for a word that is neither declined nor a finite verb."""
    values = dict(item.split("=") for item in feats.split("|") if "=" in item)
    number = values.get("Number", "")[:1]
    person = values.get("Person", "")
    if "Mood" in values:
        tense = TENSES.get((values.get("Tense", ""), values.get("Aspect", "")), "none")
        return Analysis("", number, person, tense, values["Mood"].upper())
    if "Case" in values:
        return Analysis(values["Case"].upper(), number, person)
    return None


def their_analyses(answer: str) -> Iterator[Analysis]:
    for kind, group, variant, case, number in DECLINED.findall(answer):
        is_personal = kind == "PRON" and group == "5"
        yield Analysis(case, number, PERSONS[variant] if is_personal else "3")
    for tense, mood, person, number in CONJUGATED.findall(answer):
        yield Analysis("", number, person, tense, mood)


def ask_the_judge(forms: list[str]) -> dict[str, list[Analysis]]:
    with tempfile.TemporaryDirectory() as folder:
        for file in DATA.iterdir():
            Path(folder, file.name).symlink_to(file)
        options = "".join(f"{option} N\n" for option in OPTIONS)
        Path(folder, OPTIONS_FILE).write_text(options)
        Path(folder, "in").write_text("".join(f"{it}\n{SEPARATOR}\n" for it in forms))
        command = ["whitakers-words", "in", "out"]
        variables = {**os.environ, "WHITAKERS_WORDS_DATADIR": folder}
        subprocess.run(
            command, cwd=folder, env=variables, capture_output=True, check=True
        )
        answers = Path(folder, "out").read_text(errors="replace").split(SEPARATOR)[:-1]
    pairs = zip(forms, answers, strict=True)
    return {form: list(their_analyses(answer)) for form, answer in pairs}


def tagged_words(evalatin: Path, options: list[str], files: list[Path]) -> list[Word]:
    text = "\n\n".join(file.read_text() for file in files)
    command = [str(evalatin), "tag", "--from=text", "--format=jsonl", *options]
    words = []
    for line in subprocess.check_output(command, input=text, text=True).splitlines():
        sentence = [it for it in json.loads(line)["words"] if it["upos"] != "PUNCT"]
        for index, word in enumerate(sentence):
            around = sentence[max(index - 3, 0) : index + 4]
            context = " ".join(other["form"] for other in around)
            words.append(
                Word(
                    word["form"].lower(),
                    word["lemma"],
                    word["upos"],
                    word["feats"],
                    context,
                )
            )
    return words[:WORDS_OF_EACH]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("evalatin", type=Path)
    parser.add_argument("--model", help="a model's file, in place of the built-in one")
    parser.add_argument(
        "--sample",
        type=int,
        default=0,
        metavar="N",
        help="print N of the disagreements",
    )
    arguments = parser.parse_args()
    options = [f"--model={arguments.model}"] if arguments.model else []
    # `fetch` prints the paths of the gold files, and the cache has the raw texts nearby.
    gold = subprocess.check_output([arguments.evalatin, "fetch", "--raw"], text=True)
    [library] = Path(gold.splitlines()[0]).parents[2].glob("latin-library-*")

    works = {}
    for work, names in WORKS.items():
        files = [library / name for name in names]
        works[work] = tagged_words(arguments.evalatin, options, files)
    forms = {word.form for words in works.values() for word in words}
    judge = ask_the_judge(sorted(it for it in forms if it.isascii() and it.isalpha()))

    counts = {work: Counter[str]() for work in [*works, "All"]}
    disagreements = []
    for work, words in works.items():
        for word in words:
            ours = our_analysis(word.feats)
            theirs = judge.get(word.form, [])
            outcomes = ["words"]
            if ours and theirs and word.tag != "PROPN":
                outcomes.append("judged")
                if not any(analysis.allows(ours) for analysis in theirs):
                    outcomes.append("impossible")
                    disagreements.append(word)
            if re.search(r"Gender=\w+,", word.feats):
                outcomes.append("several genders")
            counts[work].update(outcomes)
            counts["All"].update(outcomes)
    for work, count in counts.items():
        share = 100 * count["impossible"] / count["judged"]
        print(
            f"{work:26} {count['words']:6} words, {count['judged']:6} judged,"
            f" {count['impossible']:4} impossible ({share:.2f}%),"
            f" {count['several genders']:5} with several genders"
        )
    size = min(arguments.sample, len(disagreements))
    for word in random.Random(1).sample(disagreements, size):
        print(*word, sep="\t")


if __name__ == "__main__":
    main()
