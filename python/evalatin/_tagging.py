"""`evalatin tag`, for text in memory and for files."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypedDict, overload

from . import _host, _native
from ._table import Table, data_frame

if TYPE_CHECKING:
    import pandas
    from typing_extensions import Unpack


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
    guessed: bool
    """Whether the model made the lemma up, since none of its sources has it."""
    feats_confidence: float | None
    """The probability of the features given the lemma and tag, if it was asked for."""
    feats_alternatives: list[tuple[str, float]]
    """Other features for that lemma and tag, each with its probability given them."""


class Account(NamedTuple):
    """What became of all the text of one input. Punctuation does not count."""

    file: str
    """The input's name."""
    tagged: int
    """How many words were tagged."""
    passed_over: dict[str, int]
    """How many were not, by the kinds of text that `include` takes."""
    unknown_elements: list[str]
    """The first few elements that TEI does not define. Their text was read."""
    not_loaded: list[str]
    """The first few entities and XIncludes whose text is in another file."""


class Tagged(Sequence[list[Word]]):
    """Sentences of words. It prints as a table of its first words."""

    files: list[str]
    """The name of each sentence's input, which for a folder is a file's path."""
    notes: list[str]
    """What the command would say of the input on stderr."""
    accounts: list[Account]
    """One for each input that was tagged to its end."""
    failures: list[str]
    """The error of each file in a folder that could not be tagged to its end."""

    def __init__(
        self, result: _native._Tagged, details: list[str], is_folder: bool
    ) -> None:
        self._sentences = [list(map(Word._make, it)) for it in result["sentences"]]
        self._conllu = result["conllu"]
        self._preview = Table(result["preview"])
        self._columns = [
            *(["file"] if is_folder else []),
            *["sentence", "id", "form", "lemma", "upos", *details],
            *["feats", "citation", "start", "end", "enclitic", "guessed"],
            *[f"feats_{name}" for name in details],
        ]
        self.files = result["files"]
        self.notes = self._preview.notes
        self.accounts = [Account(**account) for account in result["accounts"]]
        self.failures = result["failures"]

    def to_conllu(self) -> str:
        """What the command writes."""
        return self._conllu

    def to_pandas(self) -> pandas.DataFrame:
        """A row for each word. Sentences and words count from 1."""
        pairs = zip(self.files, self, strict=True)
        rows = [
            {"file": file, "sentence": number, "id": index, **word._asdict()}
            for number, (file, sentence) in enumerate(pairs, 1)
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


class TaggedFiles(NamedTuple):
    """What `Tagger.tag_files` has done."""

    outputs: list[Path]
    """The files that it wrote, in the order of their inputs."""
    notes: list[str]
    """What the command would say of the inputs on stderr."""


class TaggedTei(NamedTuple):
    """What `Tagger.tag_tei` returns."""

    document: bytes
    """The TEI with its labels, in the encoding that it came in. For a `str` that is UTF-8."""
    notes: list[str]
    """What the command would say of the input on stderr."""


class Options(TypedDict, total=False):
    """The flags of `evalatin tag`, as keyword arguments."""

    layout: str
    """The flag `--from`."""
    include: str | Iterable[str]
    exclude: str | Iterable[str]
    manifest: str | PathLike[str] | None
    conventions: str | None
    enclitics: str | None
    lemmas: str | None
    keep: str | Iterable[str]
    replace_features: bool
    """`False` is `--keep feats`."""
    replace_labels: bool
    lexicon: str | PathLike[str] | _native.Lexicon | None
    confidence: bool
    alternatives: int


def _listed(names: str | Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _complete(options: Options) -> dict[str, object]:
    """The options with their defaults, in the types that the library takes."""
    for name in options:
        if name not in Options.__annotations__:
            known = ", ".join(Options.__annotations__)
            message = f"unexpected keyword argument {name!r}; the options are {known}"
            raise TypeError(message)
    conventions = options.get("conventions")
    kept = _listed(options.get("keep", ()))
    lexicon = options.get("lexicon")
    if lexicon is not None and not isinstance(lexicon, _native.Lexicon):
        lexicon = _native.Lexicon(lexicon)
    return {
        **dict.fromkeys(Options.__annotations__),
        **options,
        "include": _listed(options.get("include", ())),
        "exclude": _listed(options.get("exclude", ())),
        # The conventions are named after years, which callers may give as numbers.
        "conventions": None if conventions is None else str(conventions),
        "keep": kept if options.get("replace_features", True) else [*kept, "feats"],
        "replace_labels": bool(options.get("replace_labels")),
        "lexicon": lexicon,
        "confidence": bool(options.get("confidence")),
        "alternatives": options.get("alternatives") or 0,
    }


class Tagger:
    """The built-in model, which is not for commercial use, or a file of `export-model`."""

    def __init__(self, model: str | PathLike[str] | None = None) -> None:
        _host.announce()
        self._model = _native.Model(model)

    def tag(
        self,
        text: str | PathLike[str] | Iterable[Iterable[str]],
        **options: Unpack[Options],
    ) -> Tagged:
        """Labels an edition or CoNLL-U, a file or folder of them, or sentences of forms.

        A `str` is always the text itself, so name a file with a `pathlib.Path`.
        The options are the command's flags; `layout` is `--from`. A file of a
        folder that fails gives a warning, and does not stop the others.
        """
        details = [name for name in ("confidence", "alternatives") if options.get(name)]
        is_folder = isinstance(text, PathLike) and Path(text).is_dir()
        tagged = self._model.tag(
            text, _complete(options), lambda result: Tagged(result, details, is_folder)
        )
        for failure in tagged.failures:
            warnings.warn(failure, stacklevel=2)
        return tagged

    def tag_tei(
        self, text: str | PathLike[str], **options: Unpack[Options]
    ) -> TaggedTei:
        """Writes `<w lemma pos msd>` and `<pc>` into a TEI document, as `--format tei`.

        A `str` is the document itself, and a `pathlib.Path` its file, which is not
        changed. The result is bytes, so that saving it alters no line end.
        """
        return TaggedTei(*self._model.tag_tei(text, _complete(options)))

    def tag_files(
        self,
        inputs: str | PathLike[str] | Iterable[str | PathLike[str]],
        out: str | PathLike[str],
        *,
        format: str = "conllu",
        jobs: int | None = None,
        **options: Unpack[Options],
    ) -> TaggedFiles:
        """Labels files and folders, and writes a file for each into the folder `out`.

        It streams, and uses all cores or `jobs` threads. A file that fails does not
        stop the others; once they are written, `evalatin.Error` names each failure.
        """
        paths = [inputs] if isinstance(inputs, str | PathLike) else list(inputs)
        flags = _complete(options)
        outputs, notes = self._model.tag_files(paths, out, format, jobs, flags)
        return TaggedFiles([Path(output) for output in outputs], notes)
