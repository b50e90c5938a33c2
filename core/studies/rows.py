"""Results as CSV."""

import csv
import io
from collections.abc import Iterable, Mapping
from typing import Any

from somlab.core.tables.columns import protect

Row = dict[str, Any]


def rows_to_csv(rows: Iterable[Mapping[str, Any]]) -> str:
    """A column for each key that occurs. Floats read back exactly; None is an empty cell."""
    safe = [
        {key: protect(value) if isinstance(value, str) else value for key, value in row.items()}
        for row in rows
    ]
    text = io.StringIO()
    writer = csv.DictWriter(text, list(dict.fromkeys(key for row in safe for key in row)))
    writer.writeheader()
    writer.writerows(safe)
    return text.getvalue()
