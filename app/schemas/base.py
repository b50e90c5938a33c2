"""What all schemas are built from."""

from collections.abc import Iterable
from typing import Any

from pydantic import (
    BaseModel,
    ConfigDict,
    GetPydanticSchema,
    ValidatorFunctionWrapHandler,
    WrapValidator,
)
from pydantic_core import core_schema

from somlab.core.errors import InputError


class Schema(BaseModel):
    """A misspelt setting is an error, never a silent default."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


def one_of(names: Iterable[str]) -> GetPydanticSchema:
    """For `Annotated[str, one_of(TABLE)]`: a new line in a core table is accepted here too."""
    return GetPydanticSchema(lambda *_: core_schema.literal_schema(list(names)))


def or_else(sentence: str) -> WrapValidator:
    """For a value with several forms: one sentence, in place of a complaint about each form."""

    def read(value: Any, validate: ValidatorFunctionWrapHandler) -> Any:
        try:
            return validate(value)
        except ValueError:
            raise InputError(sentence) from None

    return WrapValidator(read)
