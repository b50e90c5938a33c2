"""The application: routes, static files and the middleware round them."""

import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware

from somlab.app.limits import Limits
from somlab.app.routes import (
    analysis,
    export,
    health,
    lessons,
    options,
    pages,
    papers,
    replays,
    runs,
    scenes,
    studies,
    tables,
)
from somlab.app.serving.bulk import BulkProcess, ForwardBulk
from somlab.app.serving.errors import answer_errors_in_sentences
from somlab.app.serving.headers import ResponseHeaders
from somlab.app.serving.intake import BoundedIntake
from somlab.app.serving.lanes import Lanes
from somlab.app.serving.prefix import EitherPrefix
from somlab.app.serving.static_files import CachedStaticFiles
from somlab.app.templating import STATIC_FOLDER
from somlab.core import warm_up

ROUTERS = [
    analysis.router,
    health.router,
    lessons.router,
    options.router,
    pages.router,
    papers.router,
    replays.router,
    runs.router,
    scenes.router,
    studies.router,
    tables.router,
    export.router,
]


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    warm_up()
    if app.state.bulk:
        app.state.bulk.start()
    try:
        yield
    finally:
        app.state.lanes.close()
        if app.state.bulk:
            app.state.bulk.stop()


def create_app(
    limits: Limits | None = None, lessons_folder: Path | None = None, *, forwards_bulk: bool = False
) -> FastAPI:
    """What is not given comes from the environment, which is how it reaches every worker."""
    limits = limits or Limits.from_environment()
    if lessons_folder is None and (folder := os.environ.get("SOMLAB_LESSONS")):
        lessons_folder = Path(folder)
    can_be_bulk = max(limits.max_file_mb, limits.max_request_mb) > limits.max_inline_mb
    bulk = BulkProcess() if forwards_bulk and can_be_bulk else None

    app = FastAPI(
        title="SOM Lab",
        version=version("somlab"),
        docs_url=None,  # These two pages load their scripts from other hosts.
        redoc_url=None,
        redirect_slashes=False,  # Behind a proxy, a redirect would name the wrong host.
        lifespan=_lifespan,
        middleware=[
            Middleware(EitherPrefix),
            Middleware(ResponseHeaders),
            Middleware(
                CORSMiddleware,
                allow_origins=["*"],
                allow_methods=["GET", "POST"],
                allow_headers=["*"],
                max_age=86_400,
            ),
            Middleware(BoundedIntake, limits),
            *([Middleware(ForwardBulk, bulk, limits)] if bulk else []),
        ],
    )
    app.state.limits = limits
    app.state.bulk = bulk
    app.state.lanes = Lanes(limits)
    app.state.lessons_folder = lessons_folder
    answer_errors_in_sentences(app)
    app.mount("/static", CachedStaticFiles(STATIC_FOLDER), name="static")
    for router in ROUTERS:
        app.include_router(router)
    return app
