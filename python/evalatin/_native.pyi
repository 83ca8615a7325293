from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from typing import TypeAlias, TypedDict, TypeVar, final

_T = TypeVar("_T")
_Path: TypeAlias = str | PathLike[str]
_Source: TypeAlias = tuple[_Path, _Path | None, _Choice]
_Word: TypeAlias = tuple[
    str,
    str,
    str,
    str,
    float | None,
    list[tuple[str, str, float]],
    str | None,
    int | None,
    int | None,
    str | None,
    bool,
    float | None,
    list[tuple[str, float]],
]

VERSION: str

class Error(Exception): ...

class _Choice(TypedDict):
    splits: list[str]
    metrics: list[str]
    subtypes: bool
    allow_broken_trees: bool

class _Rendered(TypedDict):
    columns: list[str]
    rows: list[list[str | int | float | None]]
    text: str
    markdown: str
    latex: str
    csv: str
    json: str
    html: str
    notes: list[str]

class _Account(TypedDict):
    file: str
    tagged: int
    passed_over: dict[str, int]
    unknown_elements: list[str]
    not_loaded: list[str]

class _Tagged(TypedDict):
    preview: _Rendered
    sentences: list[list[_Word]]
    files: list[str]
    conllu: str
    accounts: list[_Account]
    failures: list[str]

@final
class Lexicon:
    def __new__(cls, path: _Path) -> Lexicon: ...

@final
class Model:
    def __new__(cls, path: _Path | None) -> Model: ...
    def tag(
        self, text: object, options: Mapping[str, object], wrap: Callable[[_Tagged], _T]
    ) -> _T: ...
    def tag_tei(
        self, text: object, options: Mapping[str, object]
    ) -> tuple[bytes, list[str]]: ...
    def tag_files(
        self,
        paths: Sequence[_Path],
        out: _Path,
        format: str,
        jobs: int | None,
        options: Mapping[str, object],
    ) -> tuple[list[_Path], list[str]]: ...

def announce(command: _Path | None, onnx_package: _Path | None) -> None: ...
def main(arguments: Sequence[str]) -> int: ...
def compare(
    systems: Sequence[_Path], options: Mapping[str, object], source: _Source
) -> _Rendered: ...
def score(
    system: object, gold: object, name: str, source: _Source
) -> tuple[_Rendered, list[tuple[str, list[tuple[str, float]]]]]: ...
def blind_texts(source: _Source) -> list[tuple[str, list[list[str]]]]: ...
def training_sentences(source: _Source) -> list[list[tuple[str, ...]]]: ...
