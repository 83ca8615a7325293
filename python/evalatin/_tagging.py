"""`evalatin tag`, for text in memory."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from os import PathLike
from typing import TYPE_CHECKING, NamedTuple, overload

from . import _host, _native
from ._table import Table, data_frame

if TYPE_CHECKING:
    import pandas


class Word(NamedTuple):
    """A word with its best labels."""

    form: str
    lemma: str
    upos: str
    confidence: float | None
    """The probability of the lemma and the tag together, if it was asked for."""
    alternatives: list[tuple[str, str, float]]
    """The lemma, tag and probability of other analyses, the likeliest first."""


class Tagged(Sequence[list[Word]]):
    """Sentences of words. It prints as a table of its first words."""

    def __init__(
        self,
        sentences: list[list[Word]],
        conllu: str,
        preview: Table,
        details: list[str],
    ) -> None:
        self._sentences = sentences
        self._conllu = conllu
        self._preview = preview
        self._columns = ["sentence", "id", "form", "lemma", "upos", *details]

    def to_conllu(self) -> str:
        """What the command writes."""
        return self._conllu

    def to_pandas(self) -> pandas.DataFrame:
        """A row for each word. Sentences and words count from 1."""
        rows = [
            {"sentence": number, "id": index, **word._asdict()}
            for number, sentence in enumerate(self, 1)
            for index, word in enumerate(sentence, 1)
        ]
        return data_frame(rows, self._columns)

    @overload
    def __getitem__(self, index: int) -> list[Word]: ...
    @overload
    def __getitem__(self, index: slice) -> list[list[Word]]: ...
    def __getitem__(self, index: int | slice) -> list[Word] | list[list[Word]]:
        return self._sentences[index]

    def __len__(self) -> int:
        return len(self._sentences)

    def __repr__(self) -> str:
        return repr(self._preview)

    def _repr_html_(self) -> str:
        return self._preview._repr_html_()


class Tagger:
    """The built-in model, which is not for commercial use, or a file of `export-model`."""

    def __init__(self, model: str | PathLike[str] | None = None) -> None:
        _host.announce()
        self._model = _native.Model(model)

    def tag(
        self,
        text: str | PathLike[str] | Iterable[Iterable[str]],
        *,
        confidence: bool = False,
        alternatives: int = 0,
    ) -> Tagged:
        """Labels running text or CoNLL-U, a file of either, or sentences of forms.

        A `str` is always the text itself, so name a file with a `pathlib.Path`.
        """
        preview, sentences, conllu = self._model.tag(text, confidence, alternatives)
        words = [list(map(Word._make, sentence)) for sentence in sentences]
        details = {"confidence": confidence, "alternatives": alternatives}
        asked = [name for name, is_asked in details.items() if is_asked]
        return Tagged(words, conllu, Table(preview), asked)
