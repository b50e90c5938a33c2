"""`somlab reproduce`."""

import os
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from somlab.core.errors import InputError

# Threads share one interpreter lock, so more than a few only wait for each other.
MOST_DEFAULT_JOBS = 4
_COLORS = {"holds": "green", "holds in part": "yellow", "does not hold": "red"}


def reproduce(
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="The folder for report.html and the CSV files.")
    ] = Path("reproduction"),
    quick: Annotated[
        bool, typer.Option("--quick", help="A tenth of the restarts and splits.")
    ] = False,
    paper: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only akinduko, or only haripriya.")
    ] = None,
    table: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="Only this part; may be repeated. Akinduko: 1 to 8, fig1, fig2, races, path. "
            "Haripriya: I to IV, rates.",
        ),
    ] = None,
    jobs: Annotated[
        int | None,
        typer.Option(min=1, help=f"Threads. By default a core each, up to {MOST_DEFAULT_JOBS}."),
    ] = None,
) -> None:
    """Repeat both papers' experiments, and write a report with our values beside theirs."""
    # Each experiment is small, and idle BLAS threads would spin on the cores that others need.
    os.environ.setdefault("OMP_NUM_THREADS", "1")

    from joblib import cpu_count
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress
    from rich.table import Table

    from somlab import core
    from somlab.app.report.files import write_files
    from somlab.core.studies.papers.claims import claims
    from somlab.core.studies.papers.reproduction import choose_parts

    parts = choose_parts(paper, table)
    _prepare(out)
    terminal = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(
        *columns, console=terminal, transient=True, disable=not terminal.is_terminal
    ) as bar:
        task = bar.add_task("Experiments", total=None)
        found = core.reproduce(
            tables=parts,
            quick=quick,
            n_jobs=jobs or min(cpu_count(), MOST_DEFAULT_JOBS),
            progress=lambda done, total: bar.update(task, completed=done, total=total),
        )
    try:
        report = write_files(found, out)
    except OSError as error:
        raise _cannot_write(error) from None

    summary = Table.grid(padding=(0, 2))
    for claim in claims(found):
        summary.add_row(f"[{_COLORS[claim.outcome]}]{claim.outcome}", claim.statement)
    Console().print(summary)
    if quick:
        typer.echo("A quick run: a close verdict may differ from that of the full one.")
    for reason in found.unavailable.values():
        typer.echo(f"Left out: {reason}", err=True)
    typer.echo(f"Report: {report}")


def _prepare(folder: Path) -> None:
    """Find out now, and not after the computing, if the results cannot be saved."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise _cannot_write(error) from None


def _cannot_write(error: OSError) -> InputError:
    return InputError(f"Cannot write to {error.filename}: {error.strerror}. Choose another --out.")
