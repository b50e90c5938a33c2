"""The exact, pruned searches: a point's nearest node, and its nearest place between nodes."""

from somlab.core.search.blocks import Blocks, make_blocks
from somlab.core.search.nearest import nearest_nodes, second_nearest_nodes
from somlab.core.search.surface import nearest_feet
from somlab.core.search.tallies import distances_to_own_node, sums_and_counts

__all__ = [
    "Blocks",
    "distances_to_own_node",
    "make_blocks",
    "nearest_feet",
    "nearest_nodes",
    "second_nearest_nodes",
    "sums_and_counts",
]
