"""The data that the library is timed on."""

import numpy as np

from somlab.core import make_pattern
from somlab.core.arrays import Floats


def spiral(n_points: int) -> Floats:
    return make_pattern("spiral", n_points=n_points, scatter=0.05, noise=0.1, random_state=11)


def manifold(n_points: int, n_features: int) -> Floats:
    """A cube bent by random waves into many columns, with noise of a tenth of their spread."""
    generator = np.random.RandomState(11)
    cube = generator.uniform(-1, 1, (n_points, 3))
    waves = np.sin(cube @ generator.randn(3, n_features) + generator.uniform(0, 7, n_features))
    return waves + 0.1 * waves.std(axis=0).mean() * generator.randn(n_points, n_features)


def noise(n_points: int, n_features: int) -> Floats:
    return np.random.RandomState(11).randn(n_points, n_features)
