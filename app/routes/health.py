"""Readiness. A worker listens only once its own kernels are warm."""

from fastapi import APIRouter, Request

from somlab.app.serving.errors import unavailable

router = APIRouter()


@router.get("/healthz")
async def healthz(request: Request) -> dict[str, str]:
    """Answers once the server can take any request without compiling."""
    if (bulk := request.app.state.bulk) and not await bulk.port():
        raise unavailable("The part of the server that takes large data could not start.")
    return {"status": "ok"}
