"""Find the table among a file's rows: titles and a header above it, comments and totals below."""

import re
from collections import Counter
from dataclasses import dataclass

from somlab.core.errors import InputError
from somlab.core.tables.grid import Grid, Rows, quoted, to_columns
from somlab.core.tables.limits import TableLimits
from somlab.core.tables.numbers import is_missing, is_number, is_word

_COMMENT_MARK = re.compile(r"\s*(?:#+|%+|//)\s+(?!of )")
_NOT_DATA = re.compile(r"\s*(?:(?:#+|%+|//)(?:\s|$)|#[a-zA-Z]+:?(?:\s|$)|```|:?-{4,}|={3,})")
_SUMMARY = re.compile(r"(grand )?totals?|sum|summe|mean|average|median|st\.? ?dev|std", re.I)
_UNITS = re.compile(r"[\[(].*[\])]|[kcmµn]?[mgls]|°[CF]|%|-|units?|years?|min|h|[$€£]", re.I)
_YEAR = re.compile(r"(19|20)\d\d")
_SAMPLED_CELLS = 4_000


@dataclass(frozen=True)
class _Shape:
    """What the rows well below any title look like."""

    sample: list[list[str]]
    width: int
    numeric: list[int]
    filled: list[int]
    """The numeric columns that rarely lack a value."""

    def count(self, row: list[str]) -> tuple[int, int]:
        """How many numbers and words a row has where numbers belong."""
        cells = [row[column] for column in self.numeric if column < len(row)]
        return sum(map(is_number, cells)), sum(map(is_word, cells))

    def is_full(self, row: list[str]) -> bool:
        has_all = all(column < len(row) and is_number(row[column]) for column in self.filled)
        return has_all and not _is_remark(row) and self.count(row)[0] > 0

    def column(self, column: int) -> list[str]:
        return [row[column].strip() for row in self.sample if column < len(row)]


def lay_out(rows: Rows, separator: str | None, header: bool | None, limits: TableLimits) -> Grid:
    """`header` says whether the table's first row holds names; None leaves that to its look."""
    if not rows.cells:
        raise InputError("The file is empty.")
    limits.check_shape(0, len(rows.cells[len(rows.cells) // 2]) - 1)
    shape = _measure(rows.cells)
    start, names_at = _find_start(rows, shape, header)
    names = [] if names_at is None else _align(rows, names_at, shape, separator)
    left_out = [at for at in range(start) if at != names_at or not names]
    notes = _note(rows, left_out, "above the table")
    if names and all(is_number(name) for name in names if name):
        notes.append(f"Row {rows.numbers[start - 1]} was read as the names of the columns.")

    end = _find_end(rows.cells, start, shape)
    notes += _note(rows, list(range(end, len(rows.cells))), "below the table")
    repeated = None if names_at is None or shape.is_full(rows.cells[names_at]) else names_at
    body = _body(rows, start, end, None if repeated is None else rows.cells[repeated], shape)

    width = max(_filled_length(names), *map(_filled_length, _usual_rows(shape)))
    if separator is None:
        width = max(map(len, body.cells), default=0)
    columns = to_columns(body, width, limits)
    names = (names + [""] * width)[:width]
    used = [at for at in range(width) if names[at] or "".join(columns[at]).strip()]
    return Grid(
        [names[at] for at in used],
        [columns[at] for at in used],
        body.numbers,
        has_header=any(names),
        notes=notes,
        separator=separator,
    )


def _measure(cells: list[list[str]]) -> _Shape:
    n_sampled = max(10, min(200, _SAMPLED_CELLS // len(cells[len(cells) // 2])))
    spread = cells[len(cells) // 2 : n_sampled * 100] or cells[len(cells) // 2 :]
    candidates = cells[:n_sampled] + spread[:: len(spread) // n_sampled + 1]
    sample = [row for row in candidates if not _is_remark(row) and any(map(is_number, row))]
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
    return _Shape(sample, width, numeric, filled)


def _usual_rows(shape: _Shape) -> list[list[str]]:
    return [row for row in shape.sample if len(row) == shape.width]


def _filled_length(row: list[str]) -> int:
    return max((at + 1 for at, cell in enumerate(row) if cell.strip()), default=0)


def _is_remark(row: list[str]) -> bool:
    return bool(_NOT_DATA.match(row[0] or "".join(row[:2])))


def _find_start(rows: Rows, shape: _Shape, header: bool | None) -> tuple[int, int | None]:
    """The first row of data, and the row of names."""
    cells = rows.cells
    start = next((at for at, row in enumerate(cells[:2000]) if shape.is_full(row)), None)
    if start is None:
        start = next((at for at, row in enumerate(cells) if any(map(is_number, row))), 0)
    first_full = start
    if header is None and len(cells) > start + 1 and _is_numeric_header(cells, start, shape):
        return start + 1, start

    while start > 0 and _is_flawed_data(cells[start - 1], shape):
        start -= 1
    above = [at for at in range(max(0, start - 10), start) if _could_be_names(cells[at], shape)]
    names_at = max(above, key=lambda at: _merit(rows, at, shape), default=None)
    if names_at is None:
        # With no header to mark the start, a blank line parts a title from the table.
        for at in range(start, first_full):
            if rows.numbers[at + 1] > rows.numbers[at] + 1 and shape.count(cells[at])[1]:
                start = at + 1
        return (start + 1, start) if header else (start, None)
    return (names_at, None) if header is False else (start, names_at)


def _is_flawed_data(row: list[str], shape: _Shape) -> bool:
    """A row with gaps or a stray word, as opposed to a title or a header."""
    if _is_remark(row) or row[0].strip() in ("source_row", "node"):
        return False
    numbers, words = shape.count(row)
    if len(row) != shape.width:
        return words == 0 and numbers > 1
    if words:
        years = sum(bool(_YEAR.fullmatch(cell.strip())) for cell in row)
        return numbers - years >= words or (numbers > 0 and years > 0 and _has_years(shape))
    return numbers > 0 or any(row[column].strip() for column in shape.numeric)


def _has_years(shape: _Shape) -> bool:
    return any(_YEAR.fullmatch(cell.strip()) for cell in shape.sample[-1])


def _is_numeric_header(cells: list[list[str]], at: int, shape: _Shape) -> bool:
    """The 0, 1, 2 that pandas writes, or years, above columns that hold something else."""
    if at > 0 and _could_be_names(cells[at - 1], shape) and len(cells[at - 1]) >= shape.width:
        return False
    names = [cells[at][column].strip() for column in shape.filled]
    below = [
        row[c].strip() for row in cells[at + 1 : at + 50] for c in shape.filled if c < len(row)
    ]
    if len(names) < 2 or len(set(names)) < len(names):
        return False
    if all(map(_YEAR.fullmatch, names)):
        return not any(map(_YEAR.fullmatch, below))
    is_count = names == [str(number) for number in range(len(names))]
    return is_count and sum(cell.lstrip("-").isdigit() for cell in below) < 0.5 * len(below)


def _could_be_names(row: list[str], shape: _Shape) -> bool:
    names = [name for name in _uncomment(row) if name.strip(" -=:`")]
    return len(names) > 0.5 * len(shape.filled) and not row[0].startswith("```")


def _merit(rows: Rows, at: int, shape: _Shape) -> tuple[bool, bool, int, int]:
    """Of a title, group names, column names and units, the names fill and tell apart the most."""
    row = _uncomment(rows.cells[at])
    names = [name.strip() for name in row if name.strip()]
    is_units = all(map(_UNITS.fullmatch, names))
    fits = _filled_length(row) <= shape.width + 1 and len(row) >= shape.width - 1
    return fits, not is_units, min(len(set(names)), shape.width), at


def _uncomment(row: list[str]) -> list[str]:
    if row[0] in ("#", "%") and len(row) > 1 and row[1] and row[0] + row[1] != "#":
        return row
    return [_COMMENT_MARK.sub("", row[0], count=1) if _is_remark(row) else row[0], *row[1:]]


def _align(rows: Rows, at: int, shape: _Shape, separator: str | None) -> list[str]:
    """The header's names, one a column; none if the row turns out to be a title."""
    names = [name.strip() for name in _uncomment(rows.cells[at])]
    width = max(map(_filled_length, _usual_rows(shape)))
    if separator == " " and names[0] in ("#", "%", "//") and len(names) != width:
        del names[0]
    if len(names) >= width:
        return [] if separator == " " and len(names) > width else names
    if len(names) == width - 1:
        first = [row[0].strip() for row in rows.cells[at + 1 : at + 100]]
        if len(set(first)) == len(first) and all(c.isdigit() or is_word(c) for c in first):
            return ["", *names]  # R writes no name above its row names.
    if separator == "," and len(names) > 1 and not _is_remark(rows.cells[at]):
        values = [cell.strip().lstrip("-") for row in shape.sample for cell in row]
        if all(value.isdigit() for value in values if is_number(value)):
            raise InputError(
                f"Row {rows.numbers[at]} names {len(names)} columns, but the rows below have "
                f"{width} values. If the commas are decimal marks, part the columns by semicolons."
            )
    return names if len(names) == width - 1 else []


def _find_end(cells: list[list[str]], start: int, shape: _Shape) -> int:
    end = len(cells)
    while end > max(start + 1, len(cells) - 20) and _is_footer(cells, end - 1, shape):
        end -= 1
    return end


def _is_footer(cells: list[list[str]], at: int, shape: _Shape) -> bool:
    row = cells[at]
    column, first = next((at, cell.strip()) for at, cell in enumerate(row) if cell.strip())
    if _SUMMARY.fullmatch(first.rstrip(":")):
        return not any(other[column : column + 1] == [row[column]] for other in cells[:at])
    if _is_remark(row):
        return True
    numbers, words = shape.count(row)
    is_lone = _filled_length(row) == column + 1 and shape.width > 1
    is_prose = is_lone and (" " in first or ":" in first) and not is_missing(first)
    return numbers == 0 and (is_prose or words > 1)


def _body(rows: Rows, start: int, end: int, header: list[str] | None, shape: _Shape) -> Rows:
    """Without the comments, and the headers that joined files repeat."""
    cells, numbers = rows.cells[start:end], rows.numbers[start:end]
    suspects = {"#", "%", "/", "`", "=", header[0][:1] if header else "#"}
    left_out = {
        at
        for at, row in enumerate(cells)
        if row[0][:1] in suspects and (row == header or _is_comment(row, shape))
    }
    if not left_out:
        return Rows(cells, numbers)
    kept = [at for at in range(len(cells)) if at not in left_out]
    return Rows([cells[at] for at in kept], [numbers[at] for at in kept])


def _is_comment(row: list[str], shape: _Shape) -> bool:
    """A label may begin with # too, but then the row is whole."""
    is_labelled = 0 not in shape.numeric and len(row) == shape.width and shape.count(row)[0] > 0
    return _is_remark(row) and not is_labelled


def _note(rows: Rows, left_out: list[int], place: str) -> list[str]:
    left_out = [at for at in left_out if not _is_remark(rows.cells[at])]
    if not left_out:
        return []
    first, last = rows.numbers[left_out[0]], rows.numbers[left_out[-1]]
    which = f"row {first}" if first == last else f"rows {first} to {last}"
    return [f"Skipped {which} {place}: {quoted(' '.join(rows.cells[left_out[0]][:20]))}."]
