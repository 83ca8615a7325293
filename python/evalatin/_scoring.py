"""`score` and `compare`, and the task's data for training and testing your own system."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Literal, TypeAlias

from . import _native
from ._table import Table

if TYPE_CHECKING:
    from ._native import _Choice, _Rendered

Path: TypeAlias = str | os.PathLike[str]
# Each word starts with its form, lemma and tag, and then its features if it has any.
# A parser's words go on with their head and relation.
Sentences: TypeAlias = Iterable[Iterable[Sequence[object]]]

EVALATIN_2020 = "evalatin-2020"


class Scores(Table):
    """A system's accuracy, with the table of `evalatin score`."""

    accuracy: dict[str, dict[str, float]]
    """Unrounded percentages by task, and then by split or text: `["pos"]["classical"]`."""

    def __init__(
        self, rendered: _Rendered, accuracy: dict[str, dict[str, float]]
    ) -> None:
        super().__init__(rendered)
        self.accuracy = accuracy


def _listed(names: str | Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _choice(
    split: str | Iterable[str] = (),
    metrics: str | Iterable[str] = (),
    subtypes: bool = False,
    allow_broken_trees: bool = False,
) -> _Choice:
    return {
        "splits": _listed(split),
        "metrics": _listed(metrics),
        "subtypes": bool(subtypes),
        "allow_broken_trees": bool(allow_broken_trees),
    }


def score(
    system: Path | Sentences,
    *,
    gold: Path | Sentences | None = None,
    name: str | None = None,
    split: str | Iterable[str] = (),
    metrics: str | Iterable[str] = (),
    subtypes: bool = False,
    allow_broken_trees: bool = False,
    manifest: Path = EVALATIN_2020,
    submissions: Path | None = None,
) -> Scores:
    """Scores a stored system, a folder, archive or file, or sentences in memory.

    Sentences are lists of `(form, lemma, upos)` or `(form, lemma, upos, feats)`, where
    `feats` is a string such as `"Case=Nom"` or a dict such as `{"Case": "Nom"}`. Tables
    call them `name`, by default `labels`. Without `gold`, they must be whole test texts.
    With it, the two are scored against each other, and the accuracy is under `all`.
    `split` chooses splits of the test set, or with `"validation"` replaces it.

    A parser's words are `(form, lemma, upos, feats, head, deprel)`, where `head` is an
    int that counts from 1, or 0 for the root. `metrics`, `subtypes` and
    `allow_broken_trees` are the command's `--metric`, `--subtypes` and
    `--allow-broken-trees`.
    """
    if name is not None and isinstance(system, str | os.PathLike):
        message = "a stored system or a path has its own name; leave out `name`"
        raise _native.Error(message)
    if split and gold is not None:
        message = "`gold` takes the place of the task's texts; leave out `split`"
        raise _native.Error(message)
    choice = _choice(split, metrics, subtypes, allow_broken_trees)
    source = (manifest, submissions, choice)
    rendered, accuracy = _native.score(system, gold, name or "labels", source)
    return Scores(rendered, {task: dict(figures) for task, figures in accuracy})


def compare(
    *systems: Path,
    method: Literal["bootstrap", "randomisation"] | None = None,
    resamples: int | None = None,
    seed: int | None = None,
    pairs: bool = False,
    each_seed: bool = False,
    split: str | Iterable[str] = (),
    metrics: str | Iterable[str] = (),
    subtypes: bool = False,
    allow_broken_trees: bool = False,
    manifest: Path = EVALATIN_2020,
    submissions: Path | None = None,
) -> Table:
    """Ranks stored systems or folders, with intervals and paired significance tests.

    No systems means all stored ones. An option that is None has the command's default.
    """
    options = {
        "method": method,
        "resamples": resamples,
        "seed": seed,
        "pairs": bool(pairs),
        "each_seed": bool(each_seed),
    }
    choice = _choice(split, metrics, subtypes, allow_broken_trees)
    source = (manifest, submissions, choice)
    return Table(_native.compare(systems, options, source))


def blind_texts(
    *, split: str | Iterable[str] = (), manifest: Path = EVALATIN_2020
) -> dict[str, list[list[str]]]:
    """The forms of each test text's sentences, by the name of the text."""
    return dict(_native.blind_texts((manifest, None, _choice(split))))


def training_sentences(
    *, split: Literal["validation"] | None = None, manifest: Path = EVALATIN_2020
) -> list[list[tuple[str, ...]]]:
    """The task's training files, with their errata applied.

    A word is `(form, lemma, upos)`, or in a task that scores features
    `(form, lemma, upos, feats)`. With `split="validation"`, that split's sentences are
    left out.
    """
    return _native.training_sentences((manifest, None, _choice(split or ())))
