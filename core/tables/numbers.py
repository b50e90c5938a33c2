"""Numbers as people write them: with either decimal mark, digit groups, units and gaps."""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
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
# Infinities stand for the two kinds of bad cell, since neither is a usable value.
_WORD, _AMBIGUOUS_CELL = math.inf, -math.inf

_PLAIN_SIGNS = str.maketrans("−–－＋．，\u00a0\u202f\u2009’dD", "---+.,   'ee", "\u200b\ufeff")
UNITS = r"[%$€£¥]|EUR|USD|GBP|[kcmµn]?[mg]|[mµ]?[lLs]|min|h|°[CF]?|lbs?|ft|in|k?Hz"
_UNIT = re.compile(rf"^[+-]?([$€£¥])|(?<=[\d\s])({UNITS})$")
_LONGEST = 400
_GROUP_MARK = {".": ",", ",": "."}
_EITHER_WAY = r"[+-]?[1-9]\d{0,2}[.,]\d{3}"


def _number_pattern(mark: str) -> str:
    groups = rf"[1-9]\d{{0,2}}(?:[ '{_GROUP_MARK[mark]}]\d{{3}})+"
    return rf"[+-]?(?:(?:{groups}|\d+)(?:[{mark}]\d+|\.(?!\d))?|[{mark}]\d+)(?:[eE][+-]?\d+)?"


def _any_line(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"^ *+{pattern} *+$", re.MULTILINE)


_NUMBER = {mark: re.compile(_number_pattern(mark)) for mark in _GROUP_MARK}
_AMBIGUOUS = re.compile(_EITHER_WAY)
_TWO_POINTS = re.compile(r"\.\d{3}\.\d{3}")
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
    if len(cell) > _LONGEST:
        return False
    if _NUMBER["."].fullmatch(cell):
        return True
    plain = _plain(
        _UNIT.sub(lambda found: found[0].rstrip("$€£¥") if found[1] else "", cell.strip())
    )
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
    doubtful = [separator in (";", "\t") and _looks_grouped(cells) for cells in columns]
    if not any(doubtful) and not any(map(_has_commas_or_groups, columns)):
        return [_parse(cells, ".", trusts_groups=False) for cells in columns]

    texts = ["\n".join(cells) if _has_numbers(cells) else "" for cells in columns]
    shown = list(map(_marks_shown, texts))
    in_table = set().union(*shown)
    parsed = []
    for cells, text, in_column, is_doubtful in zip(columns, texts, shown, doubtful, strict=True):
        marks = in_column or in_table
        if len(marks) == 1:
            [mark] = marks
        elif marks or is_doubtful:
            # Whichever mark is not chosen here is reported wherever it is ambiguous.
            mark = "," if "." in text and not in_column else "."
        else:
            mark = "," if separator == ";" and "," in text else "."
        # In a workbook, text in one column says nothing of the true numbers in another.
        is_known = marks == {mark} and bool(in_column or separator)
        # Among 0.5 and 1.25, 1,234 is as likely a slip of the finger as a thousand.
        trusts = is_known and (mark not in text or bool(_SHOWS_GROUPS[mark].search(text)))
        parsed.append(_parse(cells, mark, trusts_groups=trusts))
    return parsed


def _has_commas_or_groups(cells: list[str]) -> bool:
    text = "\n".join(cells)
    return "," in text or bool(_TWO_POINTS.search(text))


def _looks_grouped(cells: list[str]) -> bool:
    """12.500 beside 870. As decimals, they would be written 12.5 and 870, or 12.500 and 870.000."""
    sample = [cell.strip().lstrip("+-") for cell in cells[:: len(cells) // 200 + 1]]
    marked = [cell for cell in sample if "." in cell or "," in cell]
    if not marked or not all(map(_AMBIGUOUS.fullmatch, marked)):
        return False
    wholes = [int(cell) for cell in sample if len(cell) <= 3 and cell.isdecimal() and int(cell)]
    is_padded = any(cell.endswith("0") for cell in marked)
    return bool(wholes) and (
        is_padded or max(wholes) > 2 * max(int(cell[:-4]) + 1 for cell in marked)
    )


def _has_numbers(cells: list[str]) -> bool:
    sample = cells[:: len(cells) // 50 + 1]
    return 2 * sum(map(is_word, sample)) <= len(sample)


def _marks_shown(text: str) -> set[str]:
    """The decimal marks that some line of the text proves."""
    possible = [mark for mark in _GROUP_MARK if mark in text or _SHOWS_GROUPS[mark].search(text)]
    return {mark for mark in possible if _SHOWS_MARK[mark].search(text)}


def _plain(cell: str) -> str:
    return cell.translate(_PLAIN_SIGNS).strip()


def _without_unit(cells: list[str]) -> list[str]:
    """Drop a unit that the column shares. A lone one stays, and is a word."""
    sample = [cell.strip() for cell in cells[:100] if is_number(cell)]
    units = [found[1] or found[2] for cell in sample if (found := _UNIT.search(cell))]
    if not units or units.count(units[0]) < 0.8 * len(sample):
        return cells
    return [cell.replace(units[0], "", 1).strip() for cell in cells]


def _parse(cells: list[str], mark: str, *, trusts_groups: bool) -> Numbers:
    parse_cell = cache(partial(_parse_cell, mark=mark, trusts_groups=trusts_groups))
    text = "".join(cells)
    # Python would read 1_2 as 12.
    is_plain = "_" not in text and (mark == "." or "." not in text) and _has_numbers(cells)
    parsed = _parse_quickly(cells, mark, parse_cell) if is_plain else map(parse_cell, cells)
    values = np.fromiter(parsed, np.float64, len(cells))
    words, ambiguous = np.flatnonzero(values == _WORD), np.flatnonzero(values == _AMBIGUOUS_CELL)
    values[words] = values[ambiguous] = math.nan
    return Numbers(values, words, ambiguous)


def _parse_quickly(
    cells: list[str], mark: str, parse_cell: Callable[[str], float]
) -> Iterator[float]:
    for cell in cells:
        try:
            value = float(cell if mark == "." else cell.replace(",", "."))
        except ValueError:
            yield parse_cell(cell)
        else:
            yield value if value != _AMBIGUOUS_CELL else _WORD


def _parse_cell(cell: str, mark: str, trusts_groups: bool) -> float:
    if len(cell) > _LONGEST:
        return _WORD
    plain = cell if _NUMBER[mark].fullmatch(cell) else _plain(cell)
    if not trusts_groups and _GROUP_MARK[mark] in plain and _AMBIGUOUS.fullmatch(plain):
        return _AMBIGUOUS_CELL
    for decimal in (mark, _GROUP_MARK[mark]):
        if _NUMBER[decimal].fullmatch(plain):
            digits = plain.replace(_GROUP_MARK[decimal], "").replace(" ", "").replace("'", "")
            value = float(digits.replace(",", "."))
            return value if math.isfinite(value) else _WORD
    return math.nan if is_missing(cell) else _WORD
