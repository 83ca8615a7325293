from collections.abc import Sequence
from os import PathLike
from typing import TypeAlias, TypedDict, final

_Path: TypeAlias = str | PathLike[str]
_Options: TypeAlias = tuple[_Path, _Path | None]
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
]

VERSION: str

class Error(Exception): ...

class _Rendered(TypedDict):
    text: str
    markdown: str
    latex: str
    csv: str
    json: str
    html: str
    notes: list[str]

@final
class Model:
    def __new__(cls, path: _Path | None) -> Model: ...
    def tag(
        self, text: object, flags: Sequence[str]
    ) -> tuple[_Rendered, list[list[_Word]], str]: ...

def announce(command: _Path | None, onnx_package: _Path | None) -> None: ...
def main(arguments: Sequence[str]) -> int: ...
def tables(arguments: Sequence[str], options: _Options) -> _Rendered: ...
def score(
    system: object, gold: object, name: str, options: _Options
) -> tuple[_Rendered, list[tuple[str, list[tuple[str, float]]]]]: ...
def blind_texts(options: _Options) -> list[tuple[str, list[list[str]]]]: ...
def training_sentences(options: _Options) -> list[list[tuple[str, ...]]]: ...
