"""Formats whose header declares the columns: ARFF, ESOM's .lrn, and SOM_PAK with SOM Toolbox."""

import re
from collections.abc import Iterator
from itertools import islice

from somlab.core.errors import InputError
from somlab.core.tables.delimited import lines_of, split_spaces
from somlab.core.tables.grid import Grid, Role, Rows, collect, quoted, to_columns
from somlab.core.tables.limits import TableLimits
from somlab.core.tables.numbers import is_missing, is_number

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ARFF_START = re.compile(r"@attribute\s+\S.*?(?:\s(?:numeric|real|integer)|\{)", re.IGNORECASE)
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.+)", re.IGNORECASE)
_ARFF_VALUE = re.compile(rf"(?:^|[,\t])\s*+((?:\d++ ++)?(?:{_QUOTED})|[^,\t]*)")
_LRN_ROLES: dict[str, Role] = {"1": "feature", "3": "label"}
_SOM_PAK_HEADER = re.compile(r"(\d{1,6})(?:\s+(?:hexa|rect)\b.*)?")
_SOM_PAK_QUALIFIER = re.compile(r"(?:weight|fixed)=")


def read_declared(text: str, limits: TableLimits) -> Grid | None:
    """None if the text is in none of these formats."""
    head = [line for _, line in islice(_lines(text[:200_000], "#", limits), 2_000)]
    if any(map(_ARFF_START.match, head)):
        return _read_arff(text, limits)
    if len(head) > 2 and all(re.fullmatch(r"%[\d\s]+", line) for line in head[:3]):
        return _read_lrn(text, limits)
    if len(head) > 1 and (header := _SOM_PAK_HEADER.fullmatch(head[0])):
        n_features = int(header[1])
        values = head[1].split()[:n_features]
        is_vector = all(is_number(value) or is_missing(value) or value == "x" for value in values)
        # A column of whole numbers also begins with one number alone.
        if is_vector and len(values) == n_features and (n_features > 1 or "\n#n" in text):
            return _read_som_pak(text, n_features, limits)
    return None


def _lines(text: str, comment: str, limits: TableLimits) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(lines_of(text, limits), 1):
        if (line := line.strip()) and not line.startswith(comment):
            yield number, line


def _read_arff(text: str, limits: TableLimits) -> Grid:
    lines = _lines(text, "%", limits)
    names, kinds = [], []
    for number, line in lines:
        if line.lower().startswith("@data"):
            break
        if attribute := _ATTRIBUTE.match(line):
            names.append(_unquote(attribute[1]))
            kinds.append(attribute[2].lower() if attribute[2][0] != "{" else attribute[2])
            limits.check_shape(0, len(names))
        elif not line.startswith("@"):
            raise InputError(f"Row {number} should be an @attribute or @data: {quoted(line)}.")
    if not names or any(kind.startswith("relational") for kind in kinds):
        raise InputError("The ARFF file declares no attributes, or relational ones.")

    zeros = [_arff_values(kind[1:].rstrip("}"), 1)[0] if kind[0] == "{" else "0" for kind in kinds]
    zeros = list(map(_unquote, zeros))
    rows = collect(((number, _arff_row(number, line, zeros)) for number, line in lines), limits)
    is_numeric = [kind.startswith(("numeric", "real", "integer")) for kind in kinds]
    roles: dict[int, Role] = {at: "ignored" for at in range(len(names)) if not is_numeric[at]}
    if nominal := [at for at, kind in enumerate(kinds) if kind[0] == "{"]:
        roles[max(nominal, key=lambda at: (names[at].lower() == "class", at))] = "label"
    return _grid(names, rows, roles, limits)


def _arff_row(number: int, line: str, zeros: list[str]) -> list[str]:
    line = line.rpartition("{")[0].rstrip(", ") if re.search(r",\s*\{[\d.]+\}$", line) else line
    if not line.startswith("{"):
        if "'" in line or '"' in line or "\t" in line:
            return list(map(_unquote, _arff_values(line, len(zeros) + 2)))
        return line.split("," if "," in line else None, len(zeros) + 1)
    row = zeros.copy()
    for entry in filter(None, _arff_values(line.strip("{} "), len(zeros) + 1)):
        column, _, value = entry.partition(" ")
        if not re.fullmatch(r"\d{1,9}", column) or int(column) >= len(row):
            raise InputError(f"Row {number} has {quoted(entry)}, which names no attribute.")
        row[int(column)] = _unquote(value)
    return row


def _arff_values(line: str, most: int) -> list[str]:
    return [found[1] for found in islice(_ARFF_VALUE.finditer(line), most)]


def _unquote(value: str) -> str:
    value = value.strip()
    if len(value) > 1 and value[0] == value[-1] and value[0] in "'\"":
        return re.sub(r"\\(.)", r"\1", value[1:-1])
    return value


def _read_lrn(text: str, limits: TableLimits) -> Grid:
    lines = _lines(text, "#", limits)
    n_rows, _, types = (split_spaces(line[1:], limits) for _, line in islice(lines, 3))
    limits.check_shape(0, len(types))

    def split(line: str) -> list[str]:
        most = len(types) + 1
        by_tabs = line.split("\t", most)
        return by_tabs if len(by_tabs) == len(types) else line.split(maxsplit=most)

    rows = collect(
        ((number, split(line.removeprefix("%").strip())) for number, line in lines), limits
    )
    names = [""] * len(types)
    if rows.cells and not is_number(rows.cells[0][0]):
        names = [*rows.cells.pop(0), *names][: len(types)]
        del rows.numbers[0]
    roles = {at: _LRN_ROLES.get(kind, "ignored") for at, kind in enumerate(types)}
    grid = _grid(names, rows, roles, limits)
    if n_rows != [str(len(rows.cells))]:
        declared = quoted(" ".join(n_rows))
        grid.notes.append(f"The header declares {declared} rows; the file has {len(rows.cells)}.")
    return grid


def _read_som_pak(text: str, n_features: int, limits: TableLimits) -> Grid:
    def named(tag: str) -> list[str]:
        found = re.search(rf"(?:^|\r)#{tag}[^\S\r\n]([^\r\n]*)", text, re.MULTILINE)
        return split_spaces(found[1], limits) if found else []

    label_names = named("l") or ["label"]
    n_plain = n_features + len(label_names) - 1

    def split(line: str) -> list[str]:
        words = split_spaces(line, limits)
        row = ["" if value == "x" else value for value in words[:n_features]]
        row += [word for word in words[n_features:] if not _SOM_PAK_QUALIFIER.match(word)]
        return [*row[:n_plain], " ".join(row[n_plain:])] if len(row) > n_plain else row

    limits.check_shape(0, n_features)
    lines = islice(_lines(text, "#", limits), 1, None)
    rows = collect(((number, split(line)) for number, line in lines), limits)
    names = (named("n") + [""] * n_features)[:n_features]
    roles: dict[int, Role] = dict.fromkeys(range(n_features), "feature")
    if any(len(row) > n_features for row in rows.cells):
        names += label_names
        roles |= dict.fromkeys(range(n_features, len(names)), "ignored")
        roles[n_features] = "label"
    return _grid(names, rows, roles, limits)


def _grid(names: list[str], rows: Rows, roles: dict[int, Role], limits: TableLimits) -> Grid:
    columns = to_columns(rows, len(names), limits)
    return Grid(names, columns, rows.numbers, roles=roles, separator=" ")
