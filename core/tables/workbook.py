"""Excel and OpenDocument workbooks."""

import io
import math
import pickle
import re
import subprocess
import sys
import zipfile
from dataclasses import dataclass
from pathlib import Path

from somlab.core.errors import InputError, LimitError
from somlab.core.tables.grid import SPARE_ROWS, Row, Rows, collect, quoted, some_of
from somlab.core.tables.limits import MB, TableLimits

_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_SCRIPT = Path(__file__).with_name("workbook_process.py")
_BYTES_A_CELL = 250
_MOST_SECONDS = 30
_DAMAGED = (
    "The file is damaged, or is an archive or document rather than a workbook. "
    "Save the table again as .xlsx or CSV."
)


class SheetError(InputError):
    """One sheet cannot be read, but the workbook has others to choose from."""

    def __init__(self, cause: InputError, sheet: str, sheets: list[str]) -> None:
        super().__init__(f"Sheet {quoted(sheet)}: {cause}")
        self.sheet, self.sheets = sheet, sheets


@dataclass(frozen=True)
class Sheet:
    sheets: list[str]
    name: str
    shape: tuple[int, int]
    first_row: int
    n_characters: int = 0
    cells: list[Row] | None = None
    """None if they were too many to hand over."""

    def rows(self, limits: TableLimits) -> Rows:
        if self.cells is None:
            limits.check_unpacked(self.n_characters)
            limits.check_shape(*self.shape)
        return collect(enumerate(self.cells or [], self.first_row), limits)


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLE))


def read_sheet(data: bytes, sheet: str | None, limits: TableLimits) -> Sheet:
    """The sheet of that name or number, or else the first that holds a table."""
    if data.startswith(_ZIP):
        limits.check_unpacked(_unpacked_size(data))
    most_cells = limits.max_cells + min(limits.max_cells, limits.max_columns * SPARE_ROWS)
    most_text = limits.max_unpacked_mb * MB
    memory = 100 * MB + most_text + _BYTES_A_CELL * limits.max_cells
    try:
        process = subprocess.run(
            [sys.executable, "-P", _SCRIPT],
            input=pickle.dumps((memory, data, sheet, most_cells, most_text)),
            capture_output=True,
            timeout=_MOST_SECONDS if math.isfinite(memory) else None,
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise LimitError(
            f"The workbook took more than {_MOST_SECONDS} seconds to read. Save the sheet as CSV."
        ) from None
    if re.search(rb"memory allocation|MemoryError|Cell limit exceeded", process.stderr):
        raise LimitError(
            "The workbook needs too much memory to read: it is damaged, or a sheet has very many "
            "cells or a value far from the table. Copy the table alone to a new workbook."
        )
    if process.returncode:
        raise InputError(_DAMAGED)

    answer = pickle.loads(process.stdout)
    if "is_locked" in answer:
        raise InputError("The workbook is locked with a password. Save a copy without one.")
    if "name" not in answer:
        known = some_of(answer["sheets"])
        raise InputError(f"There is no sheet {quoted(sheet or '')}. The sheets are {known}.")
    return Sheet(**answer)


def _unpacked_size(data: bytes) -> int:
    """As declared. A false declaration is caught by the cap on the reading process's memory."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return sum(member.file_size for member in archive.infolist())
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise InputError(_DAMAGED) from None
