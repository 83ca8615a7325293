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
    feats: str
    """As CoNLL-U writes them: `Case=Nom|Number=Sing`, or `_`."""
    confidence: float | None
    """The probability of the lemma and the tag together, if it was asked for."""
    alternatives: list[tuple[str, str, float]]
    """The lemma, tag and probability of other analyses, the likeliest first."""
    citation: str | None
    """Its book, chapter or line, if the edition marks them."""
    start: int | None
    """The index in the text of its token's first character."""
    end: int | None
    """The index after its token's last character."""
    enclitic: str | None
    """The enclitic that it ends in."""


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
        self._columns = [
            *["sentence", "id", "form", "lemma", "upos", *details],
            *["feats", "citation", "start", "end", "enclitic"],
        ]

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
        layout: str = "auto",
        manifest: str | PathLike[str] | None = None,
        conventions: str | None = None,
        enclitics: str | None = None,
        lemmas: str | None = None,
        keep: str | Iterable[str] = (),
        replace_features: bool = True,
        confidence: bool = False,
        alternatives: int = 0,
    ) -> Tagged:
        """Labels an edition or CoNLL-U, a file of either, or sentences of forms.

        A `str` is always the text itself, so name a file with a `pathlib.Path`.
        The other arguments are the command's flags; `layout` is `--from`, and
        `replace_features=False` is `--keep feats`.
        """
        kept = [keep] if isinstance(keep, str) else list(keep)
        options = {
            "layout": layout,
            # The conventions are named after years, which callers may give as numbers.
            "conventions": None if conventions is None else str(conventions),
            "enclitics": enclitics,
            "lemmas": lemmas,
            "keep": kept if replace_features else [*kept, "feats"],
            "confidence": bool(confidence),
            "alternatives": alternatives or 0,
        }
        preview, sentences, conllu = self._model.tag(text, manifest, options)
        words = [list(map(Word._make, sentence)) for sentence in sentences]
        details = {"confidence": confidence, "alternatives": alternatives}
        asked = [name for name, is_asked in details.items() if is_asked]
        return Tagged(words, conllu, Table(preview), asked)
