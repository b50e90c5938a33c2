"""A map of a table in one call, made as the page makes it."""

from dataclasses import dataclass, field

import numpy as np
from sklearn.base import clone

from somlab.core.arrays import Floats, Ints
from somlab.core.estimator import MapEstimator
from somlab.core.lattices import Lattice
from somlab.core.points import PointSet
from somlab.core.preparation import Preparation
from somlab.core.projection import project
from somlab.core.quality import assign, edge_lengths
from somlab.core.som import SOM
from somlab.core.tables.export import nodes_csv, points_csv
from somlab.core.tables.table import Data

DEFAULT_SCALE = "zscore"


@dataclass(frozen=True, eq=False)
class TableMap:
    data: Data
    preparation: Preparation
    prepared: PointSet = field(repr=False)
    """The points as the map saw them: scaled, and perhaps reduced."""
    model: MapEstimator
    """Fitted on `prepared`. It has `fvu_`, `labels_` and the rest."""

    @property
    def nodes(self) -> Floats:
        """In the table's own columns and units."""
        return self.preparation.inverse_transform(self.model.nodes_)

    def points_csv(self) -> str:
        return points_csv(self.data, *locate(self.prepared, self.model.nodes_, self.model.lattice_))

    def nodes_csv(self) -> str:
        return nodes_csv(self.nodes, self.data.features, self.model.lattice_)


def fit_table(
    data: Data,
    model: MapEstimator | None = None,
    *,
    scale: str = DEFAULT_SCALE,
    reduce: str = "none",
) -> TableMap:
    """Prepare the chosen points and fit a copy of `model`, by default `SOM()`, to them.

    Start nodes given as the model's `init` are in the table's own columns and units.
    """
    preparation = Preparation(scale, reduce).fit(data.points)
    prepared = PointSet(preparation.transform(data.points))
    fitted = SOM() if model is None else clone(model)
    if not (isinstance(fitted.init, str) or callable(fitted.init)):
        fitted.set_params(init=preparation.transform(fitted.init))
    return TableMap(data, preparation, prepared, fitted.fit(prepared))


def locate(points: PointSet, nodes: Floats, lattice: Lattice) -> tuple[Ints, Floats | None]:
    """Each point's node and, on a line, how far along it the point lies, from 0 to 1."""
    labels = assign(points, nodes)
    if len(lattice.triangles):
        return labels, None
    along = project(points, nodes, lattice.shape, lattice.name).position
    length = edge_lengths(nodes, lattice.pieces).sum()
    return labels, np.clip(along / length, 0, 1) if along is not None and length else np.zeros(
        len(labels)
    )
