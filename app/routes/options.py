"""What there is to choose from, and the built-in patterns."""

from typing import Any

from fastapi import Request, Response

from somlab.app.answers.options import options
from somlab.app.costs.learning import Sizes
from somlab.app.costs.requests import points_cost
from somlab.app.schemas.requests import PatternRequest
from somlab.app.serving.responses import Computed
from somlab.app.serving.routing import api_router
from somlab.core import make_pattern

router = api_router()


@router.get("/api/options")
async def get_options(request: Request) -> dict[str, Any]:
    """Every setting's default, range and choices, and this server's limits."""
    return options(request.app.state.limits)


@router.post("/api/pattern")
async def pattern(body: PatternRequest) -> Response:
    """The points of a built-in pattern."""
    cost = points_cost(Sizes(body.n_points, 2))
    return Computed(lambda: {"points": make_pattern(**dict(body))}, cost)
