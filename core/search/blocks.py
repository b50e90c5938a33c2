"""Points split kd-fashion into compact blocks, whose boxes rule out most nodes at a glance."""

from typing import NamedTuple

import numpy as np

from somlab.core.arrays import Floats, Ints
from somlab.core.compiled import inlined, kernel
from somlab.core.search.lanes import LANES, Lanes, fill, load, magnitude, smallest
from somlab.core.search.tiles import make_tiles

# After the rotation, later columns are too narrow to be worth a split.
_SPLIT_COLUMNS = 8
# A margin gives up this share of its terms, far more than rounding could have added.
_SAFETY = 1e-10


class Blocks(NamedTuple):
    """One data set, ready to search. Results for points come in block order."""

    order: Ints  # Which point of the data stands at each place in block order.
    mean: Floats
    rows: Floats  # The points less their mean, in block order.
    rotation: Floats  # Search coordinates are (x − mean) @ rotation; or x itself, if it is empty.
    tiles: Floats  # The points in search coordinates, one tile a block.
    centers: Floats  # Each block's bounding box ...
    radii: Floats  # ... and half its side along each column.


def make_blocks(X: Floats, mean: Floats, axes: Floats | None) -> Blocks:
    """Split X, turned to the orthonormal rows of `axes` if there are any.

    Unturned points are not centred either, so that equal distances on a grid stay equal.
    """
    rotation = np.empty((0, 0)) if axes is None else axes.T.copy()
    coordinates = X if axes is None else (X - mean) @ rotation
    order = _kd_order(coordinates[:, :_SPLIT_COLUMNS].T.copy())
    rows = X.take(order, axis=0)
    tiles = make_tiles(rows if axes is None else coordinates.take(order, axis=0))
    centers, radii = _boxes(tiles, *X.shape)
    rows -= mean
    return Blocks(order, mean, rows, rotation, tiles, centers, radii)


@kernel
def _kd_order(columns: Floats) -> Ints:
    """Halve along the widest column until each part is one block. Shuffles `columns`."""
    order = np.arange(columns.shape[1])
    parts = [(0, len(order))]
    while parts:
        start, end = parts.pop()
        if end - start > LANES:
            middle = start + -(-(end - start) // (2 * LANES)) * LANES
            _partition(columns, order, _widest_column(columns, start, end), start, middle, end)
            parts.append((middle, end))
            parts.append((start, middle))
    return order


@inlined
def _widest_column(columns: Floats, start: int, end: int) -> int:
    widest, widest_side = 0, 0.0
    for column in range(len(columns)):
        low, high = np.inf, -np.inf
        # A sample will do: a poor choice costs a little speed, and nothing else.
        for point in range(start, end, 1 + (end - start) // 128):
            low, high = min(low, columns[column, point]), max(high, columns[column, point])
        if high - low > widest_side:
            widest, widest_side = column, high - low
    return widest


@inlined
def _partition(columns: Floats, order: Ints, by: int, start: int, middle: int, end: int) -> None:
    """Quickselect: afterwards no point before `middle` lies beyond one from `middle` on."""
    low, high, draw = start, end - 1, 1
    while low < high:
        draw = draw * 48271 % 2147483647  # Scattered pivots keep sorted data from being slow.
        pivot = columns[by, low + draw % (high - low + 1)]
        left, right = low, high
        while left <= right:
            while columns[by, left] < pivot:
                left += 1
            while columns[by, right] > pivot:
                right -= 1
            if left <= right:
                order[left], order[right] = order[right], order[left]
                for c in range(len(columns)):
                    columns[c, left], columns[c, right] = columns[c, right], columns[c, left]
                left, right = left + 1, right - 1
        if right < middle:
            low = left
        if middle < left:
            high = right


@kernel
def _boxes(tiles: Floats, n_points: int, n_features: int) -> tuple[Floats, Floats]:
    """Each block's box. The last block's padding becomes copies of its first point."""
    n_blocks = -(-n_points // LANES)
    centers, radii = np.empty((n_blocks, n_features)), np.empty((n_blocks, n_features))
    for block in range(n_blocks):
        for column in range(n_features):
            row = block * n_features + column
            for lane in range(n_points - block * LANES, LANES):
                tiles[row * LANES + lane] = tiles[row * LANES]
            low, high = smallest(load(tiles, row)), -smallest(0.0 - load(tiles, row))
            center = (low + high) / 2
            centers[block, column], radii[block, column] = center, max(high - center, center - low)
    return centers, radii


@kernel
def to_search_coordinates(blocks: Blocks, nodes: Floats) -> Floats:
    """A plain loop, where BLAS might round two coincident nodes differently."""
    mean, rotation = blocks.mean, blocks.rotation
    if rotation.size == 0:
        return nodes
    turned = np.zeros(nodes.shape)
    for node in range(len(nodes)):
        for column in range(len(rotation)):
            value = nodes[node, column] - mean[column]
            for axis in range(len(rotation)):
                turned[node, axis] += value * rotation[column, axis]
    return turned


@inlined
def margins(
    radii: Floats, block: int, nodes: Floats, tiles: Floats, tile: int, distances: Floats, lead: int
) -> Lanes:
    """By how much, at least, 32 nodes are farther than node `lead` from every point of a block.

    `distances` are the squared distances from the box's centre. The difference ‖x − w‖² −
    ‖x − lead‖² is linear in x, so one corner of the box decides.
    """
    n_features = nodes.shape[1]
    reach, size = fill(0.0), 0.0
    for column in range(n_features):
        radius = radii[np.uint64(block), column]
        gap = load(tiles, tile * n_features + column) - nodes[np.uint64(lead), column]
        reach += magnitude(gap) * radius
        size += radius * radius
    lead_distance = distances[np.uint64(lead)] + size * _SAFETY
    return load(distances, tile) * (1 - _SAFETY) - reach * 2.0 - lead_distance
