"""What all schemas are built from."""

from collections.abc import Iterable

from pydantic import BaseModel, ConfigDict, GetPydanticSchema
from pydantic_core import core_schema


class Schema(BaseModel):
    """A misspelt setting is an error, never a silent default."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


def one_of(names: Iterable[str]) -> GetPydanticSchema:
    """For `Annotated[str, one_of(TABLE)]`: a new line in a core table is accepted here too."""
    return GetPydanticSchema(lambda *_: core_schema.literal_schema(list(names)))
