import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from somlab.core import PATTERNS, STANDARD_PATTERNS, InputError, make_pattern, principal_components


@given(st.sampled_from(list(PATTERNS)), st.integers(1, 300), st.floats(0, 1), st.floats(0, 1))
def test_every_recipe_fills_its_count_inside_the_frame(name, n_points, scatter, noise):
    X = make_pattern(name, n_points=n_points, scatter=scatter, noise=noise)
    assert X.shape == (n_points, 2)
    assert 0 <= X.min() <= X.max() <= 100


def test_scatter_moves_each_point_within_a_disc():
    moves = np.linalg.norm(make_pattern("s", scatter=0.05) - make_pattern("s"), axis=1)
    assert moves.max() == pytest.approx(4, abs=0.05)
    assert np.mean(moves < 2) == pytest.approx(1 / 4, abs=0.05)


def test_noise_is_the_last_share_of_the_points():
    radii = np.linalg.norm(make_pattern("circle", noise=0.1) - 50, axis=1)
    assert_array_equal(radii[:450].round(1), 40)
    assert radii[450:].std() > 10


def test_the_horseshoes_first_component_runs_along_its_arms():
    assert principal_components(make_pattern("horseshoe")).components[0, 1] > 0.99


def test_there_are_twenty_different_standard_patterns():
    assert len({make_pattern(**recipe).tobytes() for recipe in STANDARD_PATTERNS.values()}) == 20


@pytest.mark.parametrize("recipe", [{"n_points": 0}, {"scatter": -1}, {"noise": 2}])
def test_a_bad_recipe_is_refused_by_name(recipe):
    with pytest.raises(InputError, match=next(iter(recipe))):
        make_pattern("c", **recipe)
