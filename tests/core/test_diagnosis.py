import numpy as np
import pytest

from somlab.core import STANDARD_PATTERNS, diagnose, make_pattern, principal_components

TABLE_1 = dict.fromkeys(["c", "s"], "quasilinear")
TABLE_1 |= dict.fromkeys(["circle", "horseshoe", "spiral"], "nonlinear")


@pytest.mark.parametrize("variant", ["clear", "scattered"])
@pytest.mark.parametrize("name", TABLE_1)
def test_agrees_with_the_paper_at_any_rotation(name, variant):
    X = make_pattern(**STANDARD_PATTERNS[name, variant])
    for angle in np.radians(np.arange(0, 360, 37)):
        turn = [[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]]
        assert diagnose(X @ turn).kind == TABLE_1[name]


def test_one_arm_of_a_horseshoe_runs_backwards():
    X = make_pattern("horseshoe")
    result = diagnose(X)
    assert result.doubling_back == pytest.approx(0.5, abs=0.05)
    assert len(set(result.curve[1:][result.backward, 0] > 50)) == 1
    assert (result.recommended, result.pca_fvu) == ("path", principal_components(X).fvu)


def test_a_thin_cloud_is_linear_to_the_stated_accuracy():
    X = np.random.RandomState(0).randn(3000, 3) * [20, 1, 1]
    assert (diagnose(X).kind, diagnose(X).recommended) == ("linear", "pci")
    assert diagnose(X, accuracy=0.001).kind == "quasilinear"


def test_a_thick_band_is_not_mistaken_for_a_hairpin():
    assert diagnose(np.random.RandomState(0).rand(500, 2) * [3, 1]).kind == "quasilinear"


@pytest.mark.parametrize("variant", ["noised", "scattered-and-noised"])
@pytest.mark.parametrize("name", TABLE_1)
def test_noise_does_not_change_the_verdict(name, variant):
    assert diagnose(make_pattern(**STANDARD_PATTERNS[name, variant])).kind == TABLE_1[name]
