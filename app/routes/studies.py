"""Comparing the starts: the race, the sweep, and micro-precision on labelled points."""

from fastapi import Request, Response

from somlab.app.answers.study_lines import race_lines, starts_lines, sweep_lines
from somlab.app.costs.requests import PLANNING, races_cost, starts_cost
from somlab.app.schemas.studies import RaceRequest, StartsRequest, SweepRequest
from somlab.app.serving.lanes import lanes_of
from somlab.app.serving.responses import Streamed
from somlab.app.serving.routing import STREAM, api_router
from somlab.core.studies.racing import Lineup
from somlab.core.studies.sweeping import sweep_lineups

router = api_router()


@router.post("/api/race", response_class=Response, responses=STREAM)
async def race(body: RaceRequest) -> Response:
    """Random starts against the other starts: a line for each run, then the statistics."""
    lineup = Lineup(body.model.estimator(), body.restarts, body.rivals)
    return Streamed(race_lines(body, lineup), races_cost(body, [lineup]))


@router.post("/api/sweep", response_class=Response, responses=STREAM)
async def sweep(body: SweepRequest, request: Request) -> Response:
    """A race for each map size and schedule, one line each."""

    def plan() -> Response:
        model = body.model.estimator()
        lineups = sweep_lineups(model, body.shapes, body.schedules, body.restarts, body.rivals)
        for lineup in lineups:
            request.app.state.limits.check_map(lineup.lattice.n_nodes, body.points.shape[1])
        return Streamed(sweep_lines(body, lineups), races_cost(body, lineups))

    return await lanes_of(request).compute(plan, PLANNING)


@router.post("/api/starts", response_class=Response, responses=STREAM)
async def starts(body: StartsRequest) -> Response:
    """The starts' micro-precision on held-out points: a line for each split, then the result."""
    return Streamed(starts_lines(body), starts_cost(body))
