import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.decomposition import PCA

from somlab.core import InputError, StepwisePCA, Stop, principal_components

# Sums of squares: 8 along x and 2 along y.
CROSS = np.array([[2.0, 0], [-2, 0], [0, 1], [0, -1]])


@pytest.mark.parametrize("shape", [(50, 1), (50, 4), (5, 30)])
def test_exact_components_match_scikit_learn(shape):
    X = np.random.RandomState(0).randn(*shape) + 1e6
    ours, theirs = principal_components(X), PCA(svd_solver="full").fit(X)
    assert_allclose(ours.components[:3], theirs.components_[:3], atol=1e-7)
    assert ours.fvu == pytest.approx(1 - theirs.explained_variance_ratio_[0])


def test_one_step_by_hand():
    first, second, *_, last = StepwisePCA([[0, 0], [1, 1]]).steps(CROSS)
    x, y = second.nodes[1] - second.nodes[0]
    assert y / x == pytest.approx(2 / 8)
    assert first.fvu == pytest.approx(0.5)
    assert last.stop is Stop.ALIGNED
    assert last.fvu == pytest.approx(0.2, abs=1e-5)


def test_the_first_fvu_is_to_the_line_as_given():
    assert next(StepwisePCA([[7, 1], [8, 1]]).steps(CROSS)).fvu == pytest.approx(6 / 10)


@pytest.mark.parametrize("X", [CROSS, CROSS[:2]], ids=["cross", "collinear"])
def test_a_start_at_right_angles_stalls_and_says_so(X):
    *_, last = StepwisePCA([[0, 0], [0, 1]]).steps(X)
    assert last.stop is Stop.STALLED
    assert np.isfinite(last.nodes).all()


def test_the_default_start_has_some_way_to_go():
    frames = list(StepwisePCA().steps(CROSS))
    assert len(frames) > 4
    assert frames[-1].stop is Stop.ALIGNED


def test_the_step_limit():
    assert [f.stop for f in StepwisePCA(max_steps=1).steps(CROSS)] == [None, Stop.MAX_STEPS]


@pytest.mark.parametrize(
    ("init", "message"), [([[1, 1], [1, 1]], "same place"), ([[1, 1]], "two points on a line")]
)
def test_a_start_that_is_no_line_is_refused(init, message):
    with pytest.raises(InputError, match=message):
        StepwisePCA(init).steps(CROSS)
