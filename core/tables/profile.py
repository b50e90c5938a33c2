"""What a table's rows usually look like, judged from a sample of them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from somlab.core.errors import InputError
from somlab.core.tables.grid import Row, quoted
from somlab.core.tables.numbers import is_missing, is_number, is_word

_NOT_DATA = re.compile(r"\s*(?:(?:#+|%+|//)(?:\s|$)|#[a-zA-Z]+:?(?:\s|$)|```|:?-{4,}|={3,})")
_SAMPLED_CELLS = 4_000


@dataclass(frozen=True)
class Profile:
    """What the rows well below any title look like."""

    sample: list[Row]
    width: int
    numeric: list[int]
    filled: list[int]
    """The numeric columns that rarely lack a value."""

    def count(self, row: Row) -> tuple[int, int]:
        """How many numbers and words a row has where numbers belong."""
        cells = [row[column] for column in self.numeric if column < len(row)]
        return sum(map(is_number, cells)), sum(map(is_word, cells))

    def is_full(self, row: Row) -> bool:
        has_all = all(column < len(row) and is_number(row[column]) for column in self.filled)
        return has_all and not is_remark(row) and self.count(row)[0] > 0


def profile_of(cells: list[Row]) -> Profile:
    n_sampled = max(10, min(200, _SAMPLED_CELLS // len(cells[len(cells) // 2])))
    candidates = cells[:n_sampled] + cells[n_sampled:][:: -(len(cells) // n_sampled + 1)][::-1]
    sample = [row for row in candidates if not is_remark(row) and any(map(is_number, row))]
    if not sample:
        raise InputError(
            f"No rows of numbers were found. The file begins {quoted(' '.join(cells[0][:20]))}."
        )
    lengths = Counter(map(len, reversed(sample)))
    width = max(lengths, key=lambda length: (lengths[length], length))
    numeric, filled = [], []
    for column in range(width):
        values = [row[column] for row in sample if column < len(row)]
        n_numbers = sum(map(is_number, values))
        if n_numbers and n_numbers >= sum(map(is_word, values)):
            numeric.append(column)
            filled += [column] * (n_numbers > len(sample) / 2)
    return Profile(sample, width, numeric, filled)


def usual_rows(profile: Profile) -> list[Row]:
    return [row for row in profile.sample if len(row) == profile.width]


def filled_length(row: Sequence[str]) -> int:
    return max((at + 1 for at, cell in enumerate(row) if cell.strip()), default=0)


def is_remark(row: Row) -> bool:
    first = row[0] or "".join(row[:2])
    return bool(_NOT_DATA.match(first)) and not is_missing(first)  # Such as Excel's #NV.
