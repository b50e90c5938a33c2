"""One column of a table: its text, its numbers and its classes."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from somlab.core.lazy import lazy
from somlab.core.tables.grid import quoted
from somlab.core.tables.numbers import NO_VALUE, Numbers

# A spreadsheet may run a value that begins with one of these, and may begin a value after a
# semicolon or tab. An apostrophe in front keeps it text; one already there is kept by another.
_FORMULA = re.compile(r"(?:^|(?<=[;\t\r\n]))(?='* *[=+\-@])")
_PROTECTED = re.compile(r"(?:^|(?<=[;\t\r\n]))'(?='* *[=+\-@])")
_WHOLE = re.compile(r"(-?\d+)\.0+")


def protect(text: str) -> str:
    return _FORMULA.sub("'", text)


def tidy(text: str) -> str:
    """A name or label as it was meant, whatever padded, composed or protected it."""
    text = unicodedata.normalize("NFC", text.strip().replace("\u00a0", " "))
    return _PROTECTED.sub("", text) if "'" in text else text


@dataclass(frozen=True)
class Problem:
    row: int
    value: str
    message: str


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    cells: list[str]
    numbers: Numbers
    row_numbers: list[int]

    @lazy
    def values(self) -> NDArray[np.float64]:
        """The numbers that are present."""
        return self.numbers.values[~np.isnan(self.numbers.values)]

    @property
    def n_problems(self) -> int:
        return len(self.numbers.words) + len(self.numbers.ambiguous)

    @property
    def n_missing(self) -> int:
        return len(self.cells) - len(self.values) - self.n_problems

    @property
    def kind(self) -> Literal["number", "text", "empty"]:
        """A few stray words do not make a column text."""
        n_numbers = len(self.values) + len(self.numbers.ambiguous)
        if len(self.numbers.words) > n_numbers:
            return "text"
        return "number" if n_numbers else "empty"

    def problems(self, most: int, among: NDArray[np.bool_] | None = None) -> list[Problem]:
        """The first cells that keep the column from being a feature."""
        bad = np.union1d(self.numbers.words, self.numbers.ambiguous)
        problems = []
        for at in (bad if among is None else bad[among[bad]])[:most]:
            row, value = self.row_numbers[at], self.cells[at].strip()
            complaint = (
                "could be a decimal or thousands. Say which decimal mark the file uses."
                if at in self.numbers.ambiguous
                else "is not a number. Correct or empty the cell, or leave the column out."
            )
            message = f"Row {row}, column {quoted(self.name)}: {quoted(value)} {complaint}"
            problems.append(Problem(row, value[:200], message))
        return problems

    @lazy
    def classes(self) -> tuple[list[str], NDArray[np.intp]]:
        """The distinct values in order, and each row's index into them; -1 where it has none."""
        name_of = {cell: class_name(cell) for cell in set(self.cells)}
        names = sorted(set(name_of.values()) - {""}, key=_natural_order)
        index_of = {name: index for index, name in enumerate(names)} | {"": -1}
        indices = map(index_of.__getitem__, map(name_of.__getitem__, self.cells))
        return names, np.fromiter(indices, np.intp, len(self.cells))


def class_name(cell: str) -> str:
    name = tidy(cell)
    if name.lower() in NO_VALUE and name != "Na":  # Sodium.
        return ""
    return whole[1] if (whole := _WHOLE.fullmatch(name)) else name


def _natural_order(name: str) -> tuple[int, str, str]:
    is_whole = name.removeprefix("-").isdecimal() and len(name) < 19
    return (int(name), "", name) if is_whole else (10**19, name.casefold(), name)
