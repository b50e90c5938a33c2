"""Numbers as people write them: with either decimal mark, digit groups, units and gaps."""

import math
import re
from dataclasses import dataclass
from itertools import repeat
from typing import Literal

import numpy as np
from numpy.typing import NDArray

DecimalMark = Literal[".", ","]

NO_VALUE = frozenset({"", "?", "na", "n/a", "#n/a", "<na>", "nan", "null"})
"""In any letter case, these are missing in any column."""
_NO_NUMBER = NO_VALUE | {
    *("-", "--", "---", "–", "—", ".", "..", "...", "n.a.", "n.a", "none", "nil", "missing"),
    *("\\n", "-nan", "#na", "#nv", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"),
}
_AS_NAN = dict.fromkeys(("", "NA", "?"), "nan")

_PLAIN_SIGNS = str.maketrans("−–－＋．，\u00a0\u202f\u2009’dD", "---+.,   'ee", "\u200b\ufeff")
_UNIT = re.compile(r"^[+-]?([$€£¥])|([%$€£¥])$")
_GROUP_MARK = {".": ",", ",": "."}
_EITHER_WAY = r"[+-]?[1-9]\d{0,2}[.,]\d{3}"


def _number_pattern(mark: str) -> str:
    groups = rf"[1-9]\d{{0,2}}(?:[ '{_GROUP_MARK[mark]}]\d{{3}})+"
    return rf"[+-]?(?:(?:{groups}|\d+)(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][+-]?\d+)?"


def _any_line(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"^ *+{pattern} *+$", re.MULTILINE)


_NUMBER = {mark: re.compile(_number_pattern(mark)) for mark in _GROUP_MARK}
_AMBIGUOUS = re.compile(_EITHER_WAY)
_SHOWS_MARK = {
    mark: _any_line(rf"(?=.*[.,])(?!{_EITHER_WAY} *$){_number_pattern(mark)}")
    for mark in _GROUP_MARK
}
_SHOWS_GROUPS = {
    mark: _any_line(rf"[+-]?\d+[{group}]\d{{3}}[.,][\d.,]*") for mark, group in _GROUP_MARK.items()
}


@dataclass(frozen=True)
class Numbers:
    values: NDArray[np.float64]
    """NaN where the cell is missing, a word or ambiguous."""
    words: NDArray[np.intp]
    ambiguous: NDArray[np.intp]


def is_missing(cell: str) -> bool:
    return cell.strip().lower() in _NO_NUMBER


def is_number(cell: str) -> bool:
    plain = _plain(_UNIT.sub("", cell.strip()))
    return any(pattern.fullmatch(plain) for pattern in _NUMBER.values())


def is_word(cell: str) -> bool:
    return not is_missing(cell) and not is_number(cell)


def parse_columns(
    columns: list[list[str]], separator: str | None, decimal: DecimalMark | None
) -> list[Numbers]:
    """1,234 and 1.234 can be read two ways, so the rest of the column or table decides."""
    columns = [_without_unit(cells) for cells in columns]
    if decimal:
        return [_parse(cells, decimal, trusts_groups=True) for cells in columns]
    if not any("," in "".join(cells) for cells in columns):
        return [_parse(cells, ".", trusts_groups=False) for cells in columns]

    shown = [_marks_shown("\n".join(cells)) for cells in columns]
    # Numbers that were stored as numbers say nothing of how those stored as text were written.
    in_table = set().union(*shown) if separator else set(_GROUP_MARK)
    parsed = []
    for cells, in_column in zip(columns, shown, strict=True):
        text, marks = "\n".join(cells), in_column or in_table
        is_comma = marks == {","} or (not marks and separator == ";" and "," in text)
        mark = "," if is_comma else "."
        # Among 0.5 and 1.25, 1,234 is as likely a slip of the finger as a thousand.
        trusts = marks == {mark} and (mark not in text or bool(_SHOWS_GROUPS[mark].search(text)))
        parsed.append(_parse(cells, mark, trusts_groups=trusts))
    return parsed


def _marks_shown(text: str) -> set[str]:
    """The decimal marks that some line of the text proves."""
    possible = [mark for mark in _GROUP_MARK if mark in text or _SHOWS_GROUPS[mark].search(text)]
    return {mark for mark in possible if _SHOWS_MARK[mark].search(text)}


def _plain(cell: str) -> str:
    return cell.translate(_PLAIN_SIGNS).strip()


def _without_unit(cells: list[str]) -> list[str]:
    """Drop a currency or percent sign that the column shares. A lone one stays, and is a word."""
    sample = [cell.strip() for cell in cells[:100] if is_number(cell)]
    units = [found[1] or found[2] for cell in sample if (found := _UNIT.search(cell))]
    if not units or units.count(units[0]) < 0.8 * len(sample):
        return cells
    return [cell.replace(units[0], "", 1).strip() for cell in cells]


def _parse(cells: list[str], mark: str, *, trusts_groups: bool) -> Numbers:
    # Infinities stand for the two kinds of bad cell, since neither is a usable value.
    try:
        values = _parse_plain(cells, mark)
    except ValueError:
        known = {cell: _parse_cell(cell, mark, trusts_groups) for cell in set(cells)}
        values = np.fromiter(map(known.__getitem__, cells), np.float64, len(cells))
    words, ambiguous = np.flatnonzero(values == math.inf), np.flatnonzero(values == -math.inf)
    values[words] = values[ambiguous] = math.nan
    return Numbers(values, words, ambiguous)


def _parse_plain(cells: list[str], mark: str) -> NDArray[np.float64]:
    text = "".join(cells)
    if "_" in text or _GROUP_MARK[mark] in text:  # Python would read 1_2 as 12.
        raise ValueError
    plain = map(_AS_NAN.get, cells, cells)
    if mark == ",":
        plain = map(str.replace, plain, repeat(","), repeat("."))
    values = np.fromiter(map(float, plain), np.float64, len(cells))
    values[np.isinf(values)] = math.inf
    return values


def _parse_cell(cell: str, mark: str, trusts_groups: bool) -> float:
    plain = cell if _NUMBER[mark].fullmatch(cell) else _plain(cell)
    if not trusts_groups and _GROUP_MARK[mark] in plain and _AMBIGUOUS.fullmatch(plain):
        return -math.inf
    for decimal in (mark, _GROUP_MARK[mark]):
        if _NUMBER[decimal].fullmatch(plain):
            digits = plain.replace(_GROUP_MARK[decimal], "").replace(" ", "").replace("'", "")
            value = float(digits.replace(",", "."))
            return value if math.isfinite(value) else math.inf
    return math.nan if is_missing(cell) else math.inf
