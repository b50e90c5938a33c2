"""A table as it was read, and the points that a choice of its columns and rows gives."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from somlab.core.errors import InputError
from somlab.core.lazy import lazy
from somlab.core.tables.columns import Column, class_name, tidy
from somlab.core.tables.grid import Grid, Role, quoted, some_of
from somlab.core.tables.numbers import DecimalMark, parse_columns
from somlab.core.tables.roles import default_roles
from somlab.core.tables.summaries import find_summaries

Name = str | int
Names = Name | Iterable[Name]
"""One name or several. A column may also be given by its number, counted from 1."""


@dataclass(frozen=True, eq=False)
class Data:
    """The chosen points, in the file's units and order."""

    points: NDArray[np.float64] = field(repr=False)
    features: list[str]
    source_rows: NDArray[np.intp] = field(repr=False)
    """Each point's row in the file, as an editor or spreadsheet numbers it."""
    label: str | None = None
    class_names: list[str] = field(default_factory=list)
    classes: NDArray[np.intp] | None = field(default=None, repr=False)
    """Each point's index into `class_names`; masked (None in `tolist()`) where it has no label."""
    dropped_rows: int = 0
    """Rows left out because they lack a chosen feature."""
    filtered_rows: int = 0
    """Rows left out because their label was not among those to keep."""


@dataclass(frozen=True)
class Choice:
    features: list[Column]
    label: Column | None

    def role(self, column: Column) -> Role:
        if column is self.label:
            return "label"
        return "feature" if column in self._feature_set else "ignored"

    @lazy
    def _feature_set(self) -> set[Column]:
        return set(self.features)

    def data(self, keep: Names | None = None) -> Data:
        if not self.features:
            raise InputError("No column of numbers is chosen as a feature. Choose at least one.")
        is_wanted = self._wanted(keep)
        for column in self.features:
            # A stray word in a row that the filter leaves out harms nothing.
            if problems := column.problems(1, is_wanted):
                raise InputError(problems[0].message)

        points = np.column_stack([column.numbers.values for column in self.features])
        is_used = is_wanted & ~np.isnan(points).any(axis=1)
        if not is_used.any():
            emptiest = max(self.features, key=lambda column: column.n_missing)
            raise InputError(
                f"No row has a value for every feature. Column {quoted(emptiest.name)} lacks "
                "the most; leave it out."
            )
        class_names, classes = [], None
        if self.label:
            names, indices = self.label.classes
            present = np.unique(indices[is_used & (indices >= 0)])
            class_names = [names[index] for index in present]
            classes = np.where(indices < 0, -1, np.searchsorted(present, indices))[is_used]
            if (classes < 0).any():  # A bare -1 would be scored as a class of its own.
                classes = np.ma.masked_less(classes, 0)
        return Data(
            points[is_used],
            [column.name for column in self.features],
            np.array(self.features[0].row_numbers, dtype=np.intp)[is_used],
            self.label.name if self.label else None,
            class_names,
            classes,
            dropped_rows=int(is_wanted.sum() - is_used.sum()),
            filtered_rows=int((~is_wanted).sum()),
        )

    def notes(self) -> list[str]:
        """Labels are never merged, since a and A may be two classes; but a slip is pointed out."""
        seen: dict[str, str] = {}
        for name in self.label.classes[0][:1_000] if self.label else []:
            plain = re.sub(r"[\s_]+|\.$", "", unicodedata.normalize("NFKC", name).casefold())
            if (twin := seen.setdefault(plain, name)) != name:
                return [f"The labels {quoted(twin)} and {quoted(name)} count as two classes."]
        return []

    def _wanted(self, keep: Names | None) -> NDArray[np.bool_]:
        if keep is None:
            return np.ones(len(self.features[0].cells), dtype=np.bool_)
        if self.label is None:
            raise InputError("Rows can be kept by their label only if a column is the label.")
        names, indices = self.label.classes
        index_of = {name: index for index, name in enumerate(names)}
        wanted = [class_name(value) or value for value in _listed(keep)]
        for value in wanted:
            if value not in index_of:
                raise InputError(
                    f"No row has the label {quoted(value)}. The labels are {some_of(names)}."
                )
        if not wanted:
            raise InputError("No label is kept. Keep at least one.")
        return np.isin(indices, [index_of[value] for value in wanted])


class Table:
    """What `read_table` returns. `select` turns it into points."""

    def __init__(
        self,
        grid: Grid,
        decimal: DecimalMark | None = None,
        sheets: Sequence[str] = (),
        sheet: str | None = None,
    ) -> None:
        self.sheets, self.sheet = list(sheets), sheet
        self.columns = _parse(grid, decimal)
        if grid.may_hold_summaries and (summaries := find_summaries(self.columns)):
            grid = grid.without(summaries, "as a summary of the others")
            self.columns = _parse(grid, decimal)
        self.has_header, self.notes = grid.has_header, grid.notes
        self.row_numbers = grid.row_numbers
        roles = dict(zip(self.columns, default_roles(grid, self.columns), strict=True))
        self.ignored = {column.name: why for column, (_, why) in roles.items() if why}
        """The columns that are ignored by default, each with the reason."""
        self._default = Choice(
            [column for column, (role, _) in roles.items() if role == "feature"],
            next((column for column, (role, _) in roles.items() if role == "label"), None),
        )

    def __repr__(self) -> str:
        roles = ", ".join(f"{c.name} ({self._default.role(c)})" for c in self.columns)
        return f"<Table of {len(self.row_numbers):,} rows: {roles}>"

    def select(
        self,
        features: Names | None = None,
        *,
        label: Name | None = None,
        ignore: Names = (),
        keep: Names | None = None,
    ) -> Data:
        """The points. What is not given is chosen by default; `label=""` chooses no label.

        `ignore` takes columns away from the others, and `keep` names the labels of the rows to use.
        """
        return self.choose(features, label=label, ignore=ignore).data(keep)

    def choose(
        self, features: Names | None = None, *, label: Name | None = None, ignore: Names = ()
    ) -> Choice:
        ignored = set(map(self.column, _listed(ignore)))
        chosen = self._default.features
        if features is not None:
            chosen = list(dict.fromkeys(map(self.column, _listed(features))))
        if label is None:
            by_default = self._default.label
            label_column = None if by_default in {*chosen, *ignored} else by_default
        else:
            label_column = None if label == "" else self.column(label)
            if features is not None and label_column in chosen:
                name = quoted(str(label))
                raise InputError(f"Column {name} cannot be both a feature and the label.")
        return Choice(
            [c for c in chosen if c is not label_column and c not in ignored], label_column
        )

    def column(self, name: Name) -> Column:
        """By its name or, failing that, by its number or its name in another letter case."""
        name = tidy(str(name))
        if column := self._by_name.get(name) or self._by_alias.get(name.casefold()):
            return column
        known = f"The columns are {some_of(list(self._by_name))}"
        numbering = ", and count from 1" * (name == "0")
        raise InputError(f"There is no column {quoted(name)}. {known}{numbering}.")

    @lazy
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    @lazy
    def _by_alias(self) -> dict[str, Column]:
        by_case = {column.name.casefold(): column for column in reversed(self.columns)}
        return by_case | {str(number): column for number, column in enumerate(self.columns, 1)}


def _parse(grid: Grid, decimal: DecimalMark | None) -> list[Column]:
    numbers = parse_columns(grid.columns, grid.separator, decimal)
    parts = zip(_distinct(grid.names), grid.columns, numbers, strict=True)
    return [Column(name, cells, parsed, grid.row_numbers) for name, cells, parsed in parts]


def _listed(names: Names) -> list[str]:
    is_one = isinstance(names, str) or not isinstance(names, Iterable)
    listed: Any = [names] if is_one else names
    return [name for name in map(str, listed) if name]


def _distinct(names: list[str]) -> list[str]:
    distinct: dict[str, None] = {}
    repeats: Counter[str] = Counter()
    for number, name in enumerate(names, 1):
        unique = name = " ".join(tidy(name).split())[:200] or f"column {number}"
        while unique in distinct:
            repeats[name] += 1
            unique = f"{name} ({repeats[name] + 1})"
        distinct[unique] = None
    return list(distinct)
