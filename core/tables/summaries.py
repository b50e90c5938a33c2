"""Rows that sum up the others, known by their arithmetic: totals, subtotals, means and the like."""

import re
from typing import Any

import numpy as np

from somlab.core.arrays import Floats, Ints
from somlab.core.tables.columns import Column

_NAMES = {
    "sum": "totals?|sum|summe|gesamt",
    "count": "count|n",
    "mean": "mean|average|avg|mittelwert|moyenne|média|promedio",
    "median": "median",
    "min": "min|minimum",
    "max": "max|maximum",
    "variance": "var|variance",
    "deviation": r"s\.?d|std|st[d.]* ?dev|deviation",
}
_NAME = re.compile("|".join(rf"\b(?P<{key}>{words})\b" for key, words in _NAMES.items()), re.I)
_TOTAL = re.compile(r"totals?\b")
_DECIMALS = re.compile(r"[.,](\d+)\D*$")
_MOST_STATISTICS = 10
# Among fewer rows, a point is too often the sum of the others by chance.
_FEWEST_ROWS = 5
# A sum of rounded values is not quite the rounded sum.
_TOLERANCE = 1e-3


def find_summaries(columns: list[Column]) -> list[int]:
    """The indices of those rows, in order."""
    numeric = [column for column in columns if column.kind == "number"]
    if not numeric or len(numeric[0].cells) < 3:
        return []
    texts = [column for column in columns if column.kind == "text" or column.n_problems]
    values = np.column_stack([column.numbers.values for column in numeric])
    # Rows with gaps, and values near the largest float, simply fail to match.
    with np.errstate(all="ignore"):
        found = set(_subtotals(values, texts))
        rows = np.delete(np.arange(len(values)), list(found))
        found.update(
            _named_statistics(values, rows, numeric, texts)
            or _unnamed_statistic(values, rows, numeric[0].row_numbers)
        )
        rows = rows[: len(values) - len(found)]
        if _is_unnamed_total(values[rows[0]], values[rows[1:]]):
            found.add(rows[0])
    return sorted(map(int, found))


def _subtotals(values: Floats, texts: list[Column]) -> Ints:
    """The rows called totals that add up those since the last such row."""
    called: set[int] = set()
    for column in texts:
        if "total" in "".join(column.cells).lower():
            called.update(at for at, cell in enumerate(column.cells) if _TOTAL.search(cell.lower()))
    ends = np.array(sorted(called), dtype=np.int64)
    starts = np.append(0, ends + 1)[:-1]
    sums = np.add.reduceat(np.nan_to_num(values), np.column_stack([starts, ends]).ravel())[::2]
    return np.asarray(ends[(starts < ends) & _matches(values[ends], sums)])


def _named_statistics(
    values: Floats, rows: Ints, numeric: list[Column], texts: list[Column]
) -> list[int]:
    """The last rows, if each is the statistic that it names. Max may also be a person."""
    last = rows[2:][-_MOST_STATISTICS:]
    names = [_statistic_named(at, texts) for at in last]
    for first in (first for first, name in enumerate(names) if name):
        statistics = _statistics(values[rows[: first - len(last)]])
        for at, name in zip(last[first:], names[first:], strict=True):
            forms = statistics.get(name, [])
            if not any(_matches(values[at], form, _rounding(at, numeric)) for form in forms):
                break
            # What follows a mean is more statistics, whatever they are called.
            if name == "mean" or at == last[-1]:
                return list(last[first:])
    return []


def _statistic_named(at: int, texts: list[Column]) -> str:
    """A name that other rows share, such as the N of Y and N, is a class."""
    for column in texts:
        if (found := _NAME.search(column.cells[at])) and column.cells.count(column.cells[at]) == 1:
            return found.lastgroup or ""
    return ""


def _unnamed_statistic(values: Floats, rows: Ints, row_numbers: list[int]) -> list[int]:
    """The last row, if it is the others' total or mean."""
    if len(rows) <= _FEWEST_ROWS:
        return []
    last, above = values[rows[-1]], values[rows[:-1]]
    # A symmetric drawing may end at its centre, so a mean must stand apart, below an empty row.
    usual_gap, gap = np.diff([row_numbers[at] for at in rows[-3:]])
    is_mean = gap > usual_gap and _matches(last, _mean(above))
    return [rows[-1]] if is_mean or _is_unnamed_total(last, above) else []


def _is_unnamed_total(row: Floats, others: Floats) -> bool:
    if len(others) < _FEWEST_ROWS or not _matches(row, np.nansum(others, axis=0)):
        return False
    return bool((np.abs(row) > 2 * np.fmax.reduce(np.abs(others))).any())


def _mean(values: Floats) -> Floats:
    return np.asarray(np.nansum(values, axis=0) / (~np.isnan(values)).sum(axis=0))


def _statistics(values: Floats) -> dict[str, list[Floats]]:
    """For each name, the forms in which spreadsheets compute it."""
    count, mean = (~np.isnan(values)).sum(axis=0), _mean(values)
    squares = np.nansum((values - mean) ** 2, axis=0)
    variances = [squares / count, squares / (count - 1)]
    return {
        "sum": [mean * count],
        "count": [count],
        "mean": [mean],
        "median": [np.nanmedian(np.where(count, values, 0), axis=0)],
        "min": [np.fmin.reduce(values)],
        "max": [np.fmax.reduce(values)],
        "variance": variances,
        "deviation": list(np.sqrt(variances)),
    }


def _rounding(at: int, numeric: list[Column]) -> Floats:
    """Half a unit in the last place that each of the row's cells shows."""
    shown = (_DECIMALS.search(column.cells[at]) for column in numeric)
    return np.array([0.5 * 0.1 ** (len(found[1]) if found else 0) for found in shown])


def _matches(rows: Floats, statistics: Floats, rounding: Floats | float = 0.0) -> Any:
    """For one row or each of several, whether all the numbers that it has are the statistic's."""
    is_close = np.abs(rows - statistics) <= _TOLERANCE * np.abs(rows) + rounding
    return is_close.any(axis=-1) & (is_close | np.isnan(rows)).all(axis=-1)
