"""The server's limits, as the file reader takes them."""

from dataclasses import fields

from somlab.app.limits import Limits
from somlab.core.tables import TableLimits


def table_limits(limits: Limits) -> TableLimits:
    return TableLimits(**{field.name: getattr(limits, field.name) for field in fields(TableLimits)})
