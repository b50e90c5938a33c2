"""The points or the nodes of a frame, as CSV."""

import numpy as np

from somlab.app.answers.prepared import PreparedData
from somlab.app.schemas.export import ExportRequest
from somlab.app.schemas.models import SomSettings
from somlab.core import InputError, Lattice, make_lattice
from somlab.core.arrays import Floats
from somlab.core.checks import check_nodes
from somlab.core.tables import Data, nodes_csv, points_csv
from somlab.core.tables.fitting import locate


def export_text(body: ExportRequest) -> str:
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
    if not isinstance(body.model, SomSettings):
        return make_lattice(len(nodes))
    lattice = make_lattice(body.model.shape_with(len(nodes)), body.model.lattice)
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
