"""The one reader behind the page, the API and the command line."""

import os
import re
from contextlib import nullcontext
from pathlib import Path
from typing import IO, Any

import chardet

from somlab.core.errors import InputError
from somlab.core.tables.declared import read_declared
from somlab.core.tables.delimited import split_text, unwrap_list
from somlab.core.tables.grid import quoted
from somlab.core.tables.json_rows import is_json, read_json
from somlab.core.tables.layout import lay_out
from somlab.core.tables.limits import MB, NO_LIMITS, TableLimits
from somlab.core.tables.numbers import DecimalMark
from somlab.core.tables.table import Table
from somlab.core.tables.workbook import SheetError, is_workbook, read_sheet


def read_table(
    source: str | os.PathLike[str] | bytes | IO[Any],
    *,
    sheet: str | int | None = None,
    header: bool | None = None,
    decimal: DecimalMark | None = None,
    limits: TableLimits = NO_LIMITS,
) -> Table:
    """Read a file, given by its path, as bytes or already open. The content tells the format.

    `sheet` is a sheet's name, or its number counted from 1. `header` and `decimal` settle what a
    file leaves open: whether its first row holds names, and how to read 1,234.
    """
    if decimal not in (None, ".", ","):
        raise InputError(f"The decimal mark must be “.” or “,”, not {quoted(str(decimal))}.")
    data = bytes(source) if isinstance(source, bytes | bytearray) else _read_file(source, limits)
    limits.check_file(len(data))
    if is_workbook(data):
        return _read_workbook(data, None if sheet is None else str(sheet), header, decimal, limits)

    text = unwrap_list(_decode(data), limits)
    grid = read_json(text, header, limits) if is_json(text) else read_declared(text, limits)
    if grid is None:
        rows, separator = split_text(text, decimal, limits)
        grid = lay_out(rows, separator, header, limits)
    return Table(grid, decimal)


def _read_file(source: str | os.PathLike[str] | IO[Any], limits: TableLimits) -> bytes:
    if not (isinstance(source, str | os.PathLike) or hasattr(source, "read")):
        raise InputError(
            f"read_table takes a file, not a {type(source).__name__}. "
            "An array or a DataFrame goes straight to SOM().fit."
        )
    data = bytearray()
    try:
        with (
            Path(source).expanduser().open("rb")
            if isinstance(source, str | os.PathLike)
            else nullcontext(source) as file
        ):
            while piece := file.read(MB):  # A pipe has no size to ask for.
                data += piece.encode() if isinstance(piece, str) else piece
                limits.check_file(len(data))
    except OSError as error:
        raise InputError(f"Cannot read {source}: {str(error.strerror).lower()}.") from None
    return bytes(data)


def _read_workbook(
    data: bytes,
    sheet: str | None,
    header: bool | None,
    decimal: DecimalMark | None,
    limits: TableLimits,
) -> Table:
    found = read_sheet(data, sheet, limits)
    try:
        grid = lay_out(found.rows(limits), None, header, limits)
    except InputError as error:
        if len(found.sheets) == 1:
            raise
        raise SheetError(error, found.name, found.sheets) from error
    return Table(grid, decimal, found.sheets, found.name)


def _decode(data: bytes) -> str:
    # Only the words tell encodings apart; long runs of numbers would drown them.
    words = data if data.isascii() else re.sub(rb"[-\d.,;\s]{4,}", b" ", data)
    found = chardet.detect(
        words, max_bytes=len(data) + 1, encoding_era=chardet.EncodingEra.MODERN_WEB
    )
    text = data.decode(found["encoding"] or "utf-8", errors="replace")
    if found["encoding"] is None and "\ufffd" in text:
        raise InputError(
            "The file is not text or a workbook. Save the table as CSV, .xlsx, JSON or ARFF."
        )
    # Fixed-width exports pad with NUL; joined files repeat their byte-order mark.
    return text.replace("\0", "").replace("\ufeff", "")
