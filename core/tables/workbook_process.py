"""A script that reads one sheet: arguments and answer are pickled on standard input and output.

calamine lays a sheet out as a full rectangle, so one value far from the table can cost gigabytes,
and it ends the whole process if it cannot have them (https://github.com/tafia/calamine/issues/693).
So it runs in a process of its own, which imports nothing else of SOM Lab in order to start quickly.
"""

import contextlib
import io
import math
import pickle
import re
import sys
from itertools import chain
from typing import Any

from python_calamine import (
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

_NUMERAL = re.compile(r"\s*-?[\d.,]+\s*")


def read(data: bytes, wanted: str | None, most_cells: float, most_text: float) -> dict[str, Any]:
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    sheets.sort(key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)
    names = [sheet.name for sheet in sheets]
    if wanted is None:
        sheet = _first_table(book, names, most_cells)
    elif wanted in names:
        sheet = book.get_sheet_by_name(wanted, load_merged_cells=False)
    elif wanted in [str(number) for number in range(1, len(names) + 1)]:
        sheet = book.get_sheet_by_name(names[int(wanted) - 1], load_merged_cells=False)
    else:
        return {"sheets": names}

    answer = {
        "sheets": names,
        "name": sheet.name,
        "shape": (sheet.height, sheet.width),
        "first_row": sheet.start[0] + 1 if sheet.start else 1,
    }
    if sheet.height * sheet.width > most_cells:
        return answer
    cells = [tuple(map(_text, row)) for row in sheet.to_python(preserve_errors=True)]
    n_characters = sum(map(len, chain.from_iterable(cells)))
    return answer | (
        {"cells": cells} if n_characters <= most_text else {"n_characters": n_characters}
    )


def _first_table(book: CalamineWorkbook, names: list[str], most_cells: float) -> CalamineSheet:
    """The first sheet with a block of numbers; failing that, the one with most numbers."""
    counts = []
    for name in names:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        if len(names) == 1 or sheet.height * sheet.width > most_cells:
            return sheet
        numbers = [sum(map(_is_number, row)) for row in sheet.to_python(nrows=200)]
        if sum(count > 1 for count in numbers) >= 3:
            return sheet
        counts.append(sum(numbers))
    return book.get_sheet_by_name(names[counts.index(max(counts))], load_merged_cells=False)


def _is_number(cell: object) -> bool:
    return bool(_NUMERAL.fullmatch(cell)) if isinstance(cell, str) else type(cell) in (int, float)


def _text(cell: object) -> str:
    if type(cell) is float:
        return repr(cell).removesuffix(".0")
    return "#N/A" if isinstance(cell, CellError) else str(cell)


def _cap_resources(n_bytes: float) -> None:
    if sys.platform != "win32" and math.isfinite(n_bytes):
        import resource

        # macOS may refuse, and a lower cap may already stand.
        for kind, cap in ((resource.RLIMIT_CORE, 0), (resource.RLIMIT_AS, int(n_bytes))):
            with contextlib.suppress(ValueError, OSError):
                resource.setrlimit(kind, (cap, cap))


if __name__ == "__main__":
    memory, *arguments = pickle.load(sys.stdin.buffer)
    _cap_resources(memory)
    try:
        result = read(*arguments)
    except PasswordError:
        result = {"is_locked": True}
    pickle.dump(result, sys.stdout.buffer)
