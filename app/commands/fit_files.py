"""The files that `somlab fit` writes."""

from pathlib import Path

from somlab.core import InputError
from somlab.core.tables.export import encode_csv
from somlab.core.tables.fitting import TableMap

_PICTURES = (".png", ".svg", ".pdf")


def check_outputs(source: Path | None, *outputs: Path | None) -> None:
    """Before the work is done. The last output is the plot."""
    taken = [source.resolve()] if source else []
    for path in filter(None, outputs):
        if any(path.resolve() == other or _is_same_file(path, other) for other in taken):
            raise InputError(f"Writing {path} would overwrite the data or another output.")
        if path.is_dir() or not path.parent.is_dir():
            raise InputError(f"Cannot write {path}: name a file in a folder that exists.")
        taken.append(path.resolve())
    if outputs[-1] and outputs[-1].suffix.lower() not in _PICTURES:
        raise InputError(f"The plot's name must end in one of {', '.join(_PICTURES)}.")


def _is_same_file(path: Path, other: Path) -> bool:
    return path.exists() and other.exists() and path.samefile(other)


def write_outputs(
    result: TableMap, map_file: Path | None, assignments: Path | None, plot: Path | None
) -> None:
    try:
        if map_file:
            map_file.write_bytes(encode_csv(result.nodes_csv()))
        if assignments:
            assignments.write_bytes(encode_csv(result.points_csv()))
        if plot:
            from matplotlib.figure import Figure

            figure = Figure(figsize=(8, 6), dpi=150, layout="constrained")
            result.plot(figure.add_subplot())
            figure.savefig(plot)
    except OSError as error:
        raise InputError(f"Cannot write {error.filename}: {str(error.strerror).lower()}.") from None
