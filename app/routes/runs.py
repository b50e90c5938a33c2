"""Running a model."""

from fastapi import Request, Response

from somlab.app.answers.budget import reporting_seconds
from somlab.app.answers.run_lines import lines_and_pauses
from somlab.app.costs.requests import run_cost
from somlab.app.schemas.requests import RunRequest
from somlab.app.serving.responses import Streamed
from somlab.app.serving.routing import STREAM, api_router

router = api_router()


@router.post("/api/run", response_class=Response, responses=STREAM)
async def run(body: RunRequest, request: Request) -> Response:
    """A run's frames, one line each, as they are computed."""
    limits = request.app.state.limits
    return Streamed(lines_and_pauses(body, limits), run_cost(body, reporting_seconds(limits)))
