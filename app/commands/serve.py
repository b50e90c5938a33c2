"""`somlab serve`."""

import os
from pathlib import Path
from typing import Annotated

import typer


def serve(
    host: Annotated[str, typer.Option(help="0.0.0.0 lets other computers in.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=1, max=65535)] = 8000,
    workers: Annotated[int, typer.Option(min=1, help="Processes; at most one a core.")] = 1,
    root_path: Annotated[str, typer.Option(help="The prefix that a proxy strips.")] = "",
    lessons: Annotated[
        Path | None, typer.Option(exists=True, file_okay=False, help="A folder of your lessons.")
    ] = None,
) -> None:
    """Serve the applet."""
    import uvicorn

    if lessons:
        os.environ["SOMLAB_LESSONS"] = str(lessons.resolve())
    uvicorn.run(
        "somlab.app.server:create_app",
        factory=True,
        host=host,
        port=port,
        workers=workers,
        root_path=root_path,
        log_level="warning",
    )
