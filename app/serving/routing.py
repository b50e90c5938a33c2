"""The router for the API: it reads JSON bodies within the limits, large ones off the event loop."""

from collections.abc import Callable, Coroutine
from functools import partial
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.routing import APIRoute
from pydantic import TypeAdapter
from pydantic_core import from_json

from somlab.app.limits import USE_THE_LIBRARY, Limits
from somlab.app.schemas.validation import in_sentences
from somlab.app.serving.errors import Problem
from somlab.app.serving.intake import SMALL_BODY_BYTES
from somlab.app.serving.lanes import lanes_of
from somlab.core.errors import InputError, LimitError

_REFUSALS: dict[int | str, dict[str, Any]] = {
    413: {"model": Problem, "description": "Past a limit of this server"},
    422: {"model": Problem, "description": "The input cannot be used"},
    503: {"model": Problem, "description": "Busy; try again after `Retry-After` seconds"},
}
STREAM: dict[int | str, dict[str, Any]] = {
    200: {"description": "One JSON object a line", "content": {"application/x-ndjson": {}}}
}


def _check_parsed_size(body: bytes, limits: Limits) -> None:
    """Parsed JSON takes up to 30 times its bytes, so count its parts before building any.

    The margins leave room for nodes and labels; the exact limits are checked after parsing.
    """
    n_containers = body.count(b"[") + body.count(b"{") + body.count(b":")
    if n_containers > 2 * limits.max_rows + limits.max_nodes + 10_000:
        excess = f"{limits.max_rows:,} rows"
    elif body.count(b",") > 2 * limits.max_cells + limits.max_rows + 10_000:
        excess = f"{limits.max_cells:,} cells"
    else:
        return
    raise LimitError(
        f"The data have more than {excess}, the most that this server takes. "
        f"Take a sample of the rows; {USE_THE_LIBRARY}."
    )


def _read(body: bytes, schema: TypeAdapter[Any], limits: Limits) -> Any:
    _check_parsed_size(body, limits)
    try:
        document = from_json(body)
    except ValueError as error:
        raise InputError(f"The request is not valid JSON: {error}.") from None
    with in_sentences():
        return schema.validate_python(document, context=limits)


class _ReadRequest(Request):
    """Hands FastAPI a body that is already validated, whatever type the client gave it."""

    def __init__(self, request: Request, document: Any) -> None:
        headers = [item for item in request.scope["headers"] if item[0] != b"content-type"]
        request.scope["headers"] = [*headers, (b"content-type", b"application/json")]
        super().__init__(request.scope, request.receive)
        self.document = document

    async def body(self) -> bytes:
        return b"{}"

    async def json(self) -> Any:
        return self.document


async def _read_request(request: Request, schema: TypeAdapter[Any]) -> Request:
    body = b"".join([chunk async for chunk in request.stream()])
    read = partial(_read, body, schema, request.app.state.limits)
    if len(body) <= SMALL_BODY_BYTES:
        return _ReadRequest(request, read())
    return _ReadRequest(request, await lanes_of(request).heavy.run(read))


class LimitedRoute(APIRoute):
    """Validates a JSON body with the server's limits as pydantic's context."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()
        body_type = self.body_field.field_info.annotation if self.body_field else None
        if body_type is None or body_type is bytes:
            return handle
        schema: TypeAdapter[Any] = TypeAdapter(body_type)

        async def read_and_handle(request: Request) -> Response:
            return await handle(await _read_request(request, schema))

        return read_and_handle


def api_router() -> APIRouter:
    return APIRouter(route_class=LimitedRoute, responses=_REFUSALS)
