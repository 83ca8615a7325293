"""`score` and `compare`, and the task's data for training and testing your own system."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Literal, TypeAlias

from . import _native
from ._table import Table

if TYPE_CHECKING:
    from ._native import _Rendered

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


def _choice(
    metrics: str | Iterable[str] = (),
    subtypes: bool = False,
    allow_broken_trees: bool = False,
) -> tuple[list[str], bool, bool]:
    names = [metrics] if isinstance(metrics, str) else list(metrics)
    return names, bool(subtypes), bool(allow_broken_trees)


def score(
    system: Path | Sentences,
    *,
    gold: Path | Sentences | None = None,
    name: str | None = None,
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

    A parser's words are `(form, lemma, upos, feats, head, deprel)`, where `head` is an
    int that counts from 1, or 0 for the root. `metrics`, `subtypes` and
    `allow_broken_trees` are the command's `--metric`, `--subtypes` and
    `--allow-broken-trees`.
    """
    if name is not None and isinstance(system, str | os.PathLike):
        message = "a stored system or a path has its own name; leave out `name`"
        raise _native.Error(message)
    source = (manifest, submissions, _choice(metrics, subtypes, allow_broken_trees))
    rendered, accuracy = _native.score(system, gold, name or "labels", source)
    return Scores(rendered, {task: dict(figures) for task, figures in accuracy})


def compare(
    *systems: Path,
    method: Literal["bootstrap", "randomisation"] | None = None,
    resamples: int | None = None,
    seed: int | None = None,
    pairs: bool = False,
    each_seed: bool = False,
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
    source = (manifest, submissions, _choice(metrics, subtypes, allow_broken_trees))
    return Table(_native.compare(systems, options, source))


def blind_texts(*, manifest: Path = EVALATIN_2020) -> dict[str, list[list[str]]]:
    """The forms of each test text's sentences, by the name of the text."""
    return dict(_native.blind_texts((manifest, None, _choice())))


def training_sentences(
    *, manifest: Path = EVALATIN_2020
) -> list[list[tuple[str, ...]]]:
    """The task's training files, with their errata applied.

    A word is `(form, lemma, upos)`, or in a task that scores features
    `(form, lemma, upos, feats)`.
    """
    return _native.training_sentences((manifest, None, _choice()))
