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


def score(
    system: Path | Sentences,
    *,
    gold: Path | Sentences | None = None,
    name: str | None = None,
    manifest: Path = EVALATIN_2020,
    submissions: Path | None = None,
) -> Scores:
    """Scores a stored system, a folder, archive or file, or sentences in memory.

    Sentences are lists of `(form, lemma, upos)` or `(form, lemma, upos, feats)`, where
    `feats` is a string such as `"Case=Nom"` or a dict such as `{"Case": "Nom"}`. Tables
    call them `name`, by default `labels`. Without `gold`, they must be whole test texts.
    With it, the two are scored against each other, and the accuracy is under `all`.
    """
    if name is not None and isinstance(system, str | os.PathLike):
        message = "a stored system or a path has its own name; leave out `name`"
        raise _native.Error(message)
    source = (manifest, submissions)
    rendered, accuracy = _native.score(system, gold, name or "labels", source)
    return Scores(rendered, {task: dict(figures) for task, figures in accuracy})


def compare(
    *systems: Path,
    method: Literal["bootstrap", "randomisation"] | None = None,
    resamples: int | None = None,
    seed: int | None = None,
    pairs: bool = False,
    each_seed: bool = False,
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
    return Table(_native.compare(systems, options, (manifest, submissions)))


def blind_texts(*, manifest: Path = EVALATIN_2020) -> dict[str, list[list[str]]]:
    """The forms of each test text's sentences, by the name of the text."""
    return dict(_native.blind_texts((manifest, None)))


def training_sentences(
    *, manifest: Path = EVALATIN_2020
) -> list[list[tuple[str, ...]]]:
    """The task's training files, with their errata applied.

    A word is `(form, lemma, upos)`, or in a task that scores features
    `(form, lemma, upos, feats)`.
    """
    return _native.training_sentences((manifest, None))
