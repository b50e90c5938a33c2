"""Making an offline replay."""

from fastapi import Request, Response
from fastapi.responses import HTMLResponse

from somlab.app.costs.requests import scene_cost
from somlab.app.replay.page import ReplayPage
from somlab.app.scene import Scene
from somlab.app.serving.lanes import lanes_of
from somlab.app.serving.responses import Computed
from somlab.app.serving.routing import api_router
from somlab.app.work import Work, total

router = api_router()


def _file(page: ReplayPage) -> Work[Response]:
    html = yield from page.build()
    return HTMLResponse(html, headers={"Content-Disposition": 'attachment; filename="replay.html"'})


@router.post("/api/replay", response_class=HTMLResponse)
async def replay(body: Scene, request: Request) -> Response:
    """One HTML file that replays a scene's runs with no server."""
    # The cost is known only once a pattern's points are made, which is itself work for a lane.
    planning = total(scene_cost(body) for _ in body.methods)
    limits = request.app.state.limits
    page = await lanes_of(request).compute(lambda: ReplayPage(body, limits), planning)
    return Computed(_file(page), page.cost)
