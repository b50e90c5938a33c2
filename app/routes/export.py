"""Tables out: the points or the nodes of a frame, as CSV."""

from typing import Annotated, Literal, Self

import numpy as np
from fastapi import Response
from pydantic import Field, ValidationInfo, model_validator

from somlab.app.answers.prepared import PreparedData
from somlab.app.limits import MB
from somlab.app.schemas.models import Resume, SomSettings
from somlab.app.schemas.points import Points
from somlab.app.schemas.requests import Index, ModelRequest
from somlab.app.serving.responses import Computed
from somlab.app.serving.routing import api_router
from somlab.core import InputError, Lattice, LimitError, make_lattice
from somlab.core.arrays import Floats
from somlab.core.checks import check_nodes
from somlab.core.tables import Data, nodes_csv, points_csv
from somlab.core.tables.export import encode_csv
from somlab.core.tables.fitting import locate

router = api_router()

Name = Annotated[str, Field(max_length=1_000)]


class ExportRequest(ModelRequest):
    what: Literal["points", "nodes"] = "points"
    nodes: Points | None = None
    resume: Resume | None = None
    features: list[Name] | None = Field(None, fail_fast=True)
    source_rows: list[Index] | None = Field(None, fail_fast=True)
    classes: list[Index | None] | None = Field(None, fail_fast=True)
    class_names: list[str] | None = Field(None, fail_fast=True)
    separator: Literal[",", "\t"] = ","

    @model_validator(mode="after")
    def _check_together(self, info: ValidationInfo) -> Self:
        n_points, n_columns = self.points.shape
        for name, length, of in (
            ("features", n_columns, "column"),
            ("source_rows", n_points, "point"),
            ("classes", n_points, "point"),
        ):
            if (given := getattr(self, name)) is not None and len(given) != length:
                raise InputError(f"“{name}” needs one entry for each {of}: {length:,} in all.")
        if self.what == "nodes" and self.nodes is None:
            raise InputError("There are no nodes to export. Run a map first.")
        classes = [index for index in self.classes or [] if index is not None]
        if self.class_names is not None and max(classes, default=-1) >= len(self.class_names):
            raise InputError("“classes” holds an index that “class_names” has no name for.")
        if limits := info.context:
            limits.check_map(0 if self.nodes is None else len(self.nodes), n_columns)
            # A name is sent once, but written for each of its points.
            lengths = [len(name) for name in self.class_names or []]
            if lengths and sum(lengths[index] for index in classes) > limits.max_file_mb * MB:
                raise LimitError(
                    f"The labels alone would fill more than {limits.max_file_mb:g} MB. "
                    "Use shorter class names."
                )
        return self


@router.post("/api/export", response_class=Response, responses={200: {"content": {"text/csv": {}}}})
async def export(body: ExportRequest) -> Response:
    """Points with their label, node and position along the curve; or the nodes."""

    def answer() -> Response:
        kind, media_type = (
            ("csv", "csv") if body.separator == "," else ("tsv", "tab-separated-values")
        )
        return Response(
            encode_csv(_text(body)),
            media_type=f"text/{media_type}",
            headers={"Content-Disposition": f'attachment; filename="{body.what}.{kind}"'},
        )

    n_nodes = 0 if body.nodes is None else len(body.nodes)
    seconds = body.points.size * (1e-6 + 1e-9 * n_nodes) + len(body.points) * 3e-6
    return Computed(answer, seconds=seconds if body.what == "points" else 0.1)


def _text(body: ExportRequest) -> str:
    if body.nodes is None:
        return points_csv(_data(body), separator=body.separator)
    lattice = _lattice(body, body.nodes)
    if body.what == "nodes":
        nodes = check_nodes(body.nodes, body.points.shape[1])
        return nodes_csv(nodes, _features(body), lattice, body.separator)
    if body.model.kind == "pca":
        return points_csv(_data(body), separator=body.separator)
    prepared = PreparedData(body)
    places = locate(prepared.points, prepared.in_learning_units(body.nodes, body.resume), lattice)
    return points_csv(_data(body), *places, body.separator)


def _lattice(body: ExportRequest, nodes: Floats) -> Lattice:
    """A chain or ring has as many nodes as were sent, since the user may add and remove them."""
    if not isinstance(body.model, SomSettings):
        return make_lattice(len(nodes))
    shape = len(nodes) if isinstance(body.model.shape, int) else body.model.shape
    lattice = make_lattice(shape, body.model.lattice)
    if lattice.n_nodes != len(nodes):
        raise InputError(f"The map has {lattice.n_nodes:,} nodes, but {len(nodes):,} were sent.")
    return lattice


def _features(body: ExportRequest) -> list[str]:
    n_columns = body.points.shape[1]
    numbered = [f"column {number}" for number in range(1, n_columns + 1)]
    return body.features or (["x", "y"] if n_columns == 2 else numbered)


def _data(body: ExportRequest) -> Data:
    rows = np.array(body.source_rows or range(1, len(body.points) + 1), dtype=np.intp)
    if body.classes is None:
        return Data(body.points, _features(body), rows)
    classes = np.array([-1 if index is None else index for index in body.classes], dtype=np.intp)
    names = body.class_names
    if names is None:
        numbers, classes = np.unique(classes, return_inverse=True)
        names = [str(number) if number >= 0 else "" for number in numbers]
    return Data(body.points, _features(body), rows, "label", names, classes)
