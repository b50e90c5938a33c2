"""Making an offline replay."""

import time
from collections.abc import Iterator
from typing import Any

from fastapi import Request, Response
from fastapi.responses import HTMLResponse

from somlab.app.replay.page import ReplayPage
from somlab.app.scene import Scene
from somlab.app.serving.responses import TURN_SECONDS, Computed
from somlab.app.serving.routing import api_router

router = api_router()


class _ReplayFile(Computed):
    """Built a turn at a time, so that it shares its lane and stops when the client leaves."""

    def __init__(self, page: ReplayPage) -> None:
        super().__init__(lambda: self._turns(page), seconds=page.seconds)
        self.longest_turn = page.longest_turn

    @staticmethod
    def _turns(page: ReplayPage) -> Iterator[tuple[str, str]]:
        work = page.build()
        try:
            while True:
                deadline = time.perf_counter() + TURN_SECONDS
                while time.perf_counter() < deadline:
                    next(work)
                yield "html", ""
        except StopIteration as finished:
            yield "html", finished.value

    def _as_response(self, result: Any) -> Response:
        headers = {"Content-Disposition": 'attachment; filename="replay.html"'}
        return HTMLResponse(result["html"], headers=headers)


@router.post("/api/replay", response_class=HTMLResponse)
async def replay(body: Scene, request: Request) -> Response:
    """One HTML file that replays a scene's runs with no server."""
    state, (n_points, n_columns) = request.app.state, body.data.shape
    # The cost is known only once a pattern's points are made, which is itself work for a lane.
    seconds = 5e-7 * n_points * n_columns * len(body.methods)
    with state.lanes.admit(seconds, seconds) as job:
        page = await job.turn(lambda: ReplayPage(body, state.limits))
    return _ReplayFile(page)
