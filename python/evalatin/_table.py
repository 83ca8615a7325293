"""Results that print, show in a notebook and become DataFrames."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas

    from ._native import _Rendered


class Table:
    """A table of results, as a command would print it."""

    def __init__(self, rendered: _Rendered) -> None:
        self._rendered = rendered

    @property
    def rows(self) -> list[dict[str, Any]]:
        """The rows of `--format json`, with None for a dash."""
        columns = self._rendered["columns"]
        return [dict(zip(columns, row, strict=True)) for row in self._rendered["rows"]]

    @property
    def notes(self) -> list[str]:
        """The notes about the input that the command would print on stderr."""
        return list(self._rendered["notes"])

    def to_pandas(self) -> pandas.DataFrame:
        """The rows as a DataFrame."""
        return data_frame(self.rows)

    def to_markdown(self) -> str:
        """As `--format markdown`."""
        return self._rendered["markdown"]

    def to_latex(self) -> str:
        """As `--format latex`."""
        return self._rendered["latex"]

    def to_csv(self) -> str:
        """As `--format csv`."""
        return self._rendered["csv"]

    def to_json(self) -> str:
        """As `--format json`."""
        return self._rendered["json"]

    def __repr__(self) -> str:
        return self._rendered["text"].rstrip("\n")

    def _repr_html_(self) -> str:
        return self._rendered["html"]


def data_frame(
    rows: list[dict[str, Any]], columns: list[str] | None = None
) -> pandas.DataFrame:
    try:
        import pandas
    except ModuleNotFoundError as error:
        message = "to_pandas needs pandas; run `pip install pandas`"
        raise ModuleNotFoundError(message, name="pandas") from error
    return pandas.DataFrame(rows, columns=columns)
