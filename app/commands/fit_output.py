"""What `somlab fit` prints and writes."""

import sys
from pathlib import Path
from typing import Any

from somlab.core import INITIALIZATIONS, InputError, class_scores, measures
from somlab.core.tables import Table
from somlab.core.tables.export import encode_csv
from somlab.core.tables.fitting import TableMap
from somlab.core.tables.table import Choice

_PICTURES = (".png", ".svg", ".pdf")
_MOST_NAMES = 12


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


def summarize(
    result: TableMap, settings: dict[str, Any], table: Table, choice: Choice
) -> dict[str, Any]:
    data, model, lattice = result.data, result.model, result.model.lattice_
    micro_precision = None
    if data.classes is not None and 0 < len(data.class_names) <= 1_000:
        classes = [None if index < 0 else index for index in data.classes.tolist()]
        micro_precision = class_scores(model.labels_, classes).micro_precision
    return {
        "rows": len(data.points),
        "dropped_rows": data.dropped_rows,
        "filtered_rows": data.filtered_rows,
        "sheet": table.sheet,
        "features": data.features,
        "label": data.label,
        "class_names": data.class_names,
        "ignored": {
            column.name: table.ignored.get(column.name, "not chosen")
            for column in table.columns
            if choice.role(column) == "ignored"
        },
        "notes": table.notes + choice.notes(),
        "means": data.points.mean(axis=0),
        "preparation": result.preparation.get_params(),
        "model": settings,
        "lattice": lattice.name,
        "shape": lattice.shape,
        "steps": model.n_iter_,
        "stop": model.stop_,
        **measures(result.prepared, model.nodes_, lattice.shape, lattice.name)._asdict(),
        "pca_fvu": result.prepared.pca.fvu,
        "micro_precision": micro_precision,
        "nodes": result.nodes,
    }


def describe(summary: dict[str, Any]) -> str:
    rows = [f"{summary['rows']:,} used"]
    for key, why in (("dropped_rows", "lack a feature"), ("filtered_rows", "have other labels")):
        rows += [f"{summary[key]:,} left out that {why}"] * bool(summary[key])
    shape, settings = summary["shape"], summary["model"]
    size = shape if isinstance(shape, int) else " × ".join(map(str, shape))
    start = INITIALIZATIONS[settings["init"]]
    is_seeded = start.random or settings.get("rule") == "online"
    precision = summary["micro_precision"]
    lines = [
        ("Sheet", summary["sheet"]),
        ("Rows", ", ".join(rows)),
        ("Features", _some(summary["features"])),
        ("Label", summary["label"] and f"{summary['label']}: {_some(summary['class_names'])}"),
        ("Ignored", _some([f"{name} ({why})" for name, why in summary["ignored"].items()])),
        *(("Note", note) for note in summary["notes"]),
        ("Prepared", "scale {scale}, reduce {reduce}".format(**summary["preparation"])),
        ("Map", f"{settings['kind'].upper()}, {size} nodes, {summary['lattice']} lattice"),
        ("Start", start.label + f", seed {settings['random_state']}" * is_seeded),
        ("Steps", f"{summary['steps']:,}. {summary['stop'].explanation}"),
        ("FVU", f"{summary['fvu']:.2%} (first principal component: {summary['pca_fvu']:.2%})"),
        ("Node FVU", f"{summary['node_fvu']:.2%}"),
        ("Topology", f"{summary['topographic_error']:.2%} topographic error"),
        ("Classes", precision and f"{precision:.2%} micro-precision"),
    ]
    return "\n".join(f"{name:<9} {_showable(text)}" for name, text in lines if text)


def _some(names: list[str]) -> str:
    more = len(names) - _MOST_NAMES
    return ", ".join(names[:_MOST_NAMES]) + f" and {more:,} more" * (more > 0)


def _showable(text: str) -> str:
    """A label must not steer the terminal, or fail in its encoding."""
    text = "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)
    encoding = sys.stdout.encoding or "utf-8"
    return text.encode(encoding, "backslashreplace").decode(encoding)
