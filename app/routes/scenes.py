"""Checking a scene, bringing it up to today's format, and making its pattern's points."""

from fastapi import Request, Response

from somlab.app.costs.requests import PLANNING, scene_cost
from somlab.app.links import parse_unpacked, unpack_link
from somlab.app.scene import Scene, read_scene
from somlab.app.schemas.base import Schema
from somlab.app.serving.lanes import lanes_of
from somlab.app.serving.responses import Computed
from somlab.app.serving.routing import api_router
from somlab.app.work import unbroken

router = api_router()

_SECONDS_A_BYTE = 4e-7


class LinkRequest(Schema):
    link: str


@router.post("/api/scene")
async def open_scene(body: Scene) -> Response:
    """A scene document of any released format, in today's format and with its points packed."""
    return Computed(body.opened, scene_cost(body))


@router.post("/api/link")
async def open_link(body: LinkRequest, request: Request) -> Response:
    """The same, for the scene in a link."""
    lanes, limits = lanes_of(request), request.app.state.limits
    # A short link may unpack to megabytes, and a short recipe may make many points.
    text = await lanes.compute(lambda: unpack_link(body.link), PLANNING)
    reading = unbroken(len(text) * _SECONDS_A_BYTE)
    scene = await lanes.compute(lambda: read_scene(parse_unpacked(text), limits), reading)
    return await open_scene(scene)
