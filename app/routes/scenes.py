"""Checking a scene, bringing it up to today's format, and making its pattern's points."""

from fastapi import Request, Response

from somlab.app.links import decode_link
from somlab.app.scene import Scene, read_scene
from somlab.app.schemas.base import Schema
from somlab.app.serving.responses import Computed
from somlab.app.serving.routing import api_router

router = api_router()


class LinkRequest(Schema):
    link: str


@router.post("/api/scene")
async def open_scene(body: Scene) -> Response:
    """A scene document of any released format, in today's format and with its points packed."""
    n_points, n_columns = body.data.shape
    return Computed(body.opened, seconds=5e-7 * n_points * n_columns)


@router.post("/api/link")
async def open_link(body: LinkRequest, request: Request) -> Response:
    """The same, for the scene in a link."""
    limits = request.app.state.limits
    return Computed(lambda: read_scene(decode_link(body.link), limits).opened(), seconds=0.1)
