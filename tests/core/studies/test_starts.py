from itertools import permutations

import numpy as np
import pytest
from sklearn.datasets import load_iris

from somlab.core import SOM, InputError, Preparation, compare_starts

X, y = load_iris(return_X_y=True)


def plain_scores(seed, init):
    """One split, written out."""
    order = np.random.RandomState(seed).permutation(150)
    test, train = order[:30], order[30:]
    scaled = (X - X[train].min(axis=0)) / np.ptp(X[train], axis=0)
    som = SOM(
        3, init=init, rule="online", neighborhood="winner",
        learning_rate=0.9, learning_rate_decay=0.5, max_steps=10, random_state=seed,
    ).fit(scaled[train])  # fmt: skip
    best = max(permutations(range(3)), key=lambda p: (np.take(p, som.labels_) == y[train]).sum())
    winners = som.predict(scaled[test])
    return [np.mean(guess == y[test]) for guess in (np.take(best, winners), winners)]


def test_each_split_agrees_with_a_plain_version():
    result = compare_starts(X, y, splits=3, random_state=5)
    assert list(result.matched) == ["pci", "ri", "kpci", "fcmi", "path"]
    assert result.baseline == 1 / 3
    for name in result.matched:
        found = [result.matched[name].values, result.by_index[name].values]
        assert np.transpose(found).tolist() == [plain_scores(seed, name) for seed in (5, 6, 7)]


def test_classes_may_be_words_and_may_be_missing():
    words = [*np.array(["a", "b", "c"])[y], None, float("nan")]
    padded = np.vstack([X, [[99] * 4] * 2])
    options = {"starts": ["ri"], "splits": 2}
    expected = compare_starts(X, y, **options).rows()
    assert compare_starts(padded, words, n_jobs=2, **options).rows() == expected


def test_a_larger_map_gives_each_node_its_commonest_class():
    result = compare_starts(X, y, SOM((4, 4), width=1), preparation=Preparation("zscore"), splits=2)
    assert "path" not in result.matched
    assert not result.by_index
    assert result.matched["pci"].mean > 0.8


def test_the_verdict_admits_when_nothing_was_learnt():
    lopsided = np.arange(150) % 10 == 0
    assert compare_starts(X, lopsided, starts="pci", splits=3).verdict.startswith("No start finds")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"y": y[:9]}, "150 points but 9 classes"),
        ({"y": np.zeros(150)}, "at least 2 different classes"),
        ({"y": y[:, None]}, "one flat list"),
        ({"y": y, "starts": []}, "at least one start"),
        ({"y": y, "starts": ["gsom"]}, "A start must be one of"),
        ({"y": y, "splits": 0}, "splits must be at least 1"),
    ],
)
def test_bad_input_is_named(arguments, words):
    with pytest.raises(InputError, match=words):
        compare_starts(X, **arguments)


def test_a_preparation_of_another_kind_is_refused_by_name():
    with pytest.raises(InputError, match="must be a Preparation"):
        compare_starts([[n, n % 3] for n in range(6)], "ababab", preparation="zscore")
