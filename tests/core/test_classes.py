import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import confusion_matrix, precision_recall_fscore_support

from somlab.core import InputError, class_scores, match_classes

LABELS = [0, 0, 0, 1, 1, 1, 1, 1]
Y = ["a", "a", "b", "a", "a", "a", "a", "b"]


def test_nodes_take_their_commonest_class_or_one_each():
    assert match_classes(LABELS, Y, 3) == ["a", "a", None]
    assert match_classes(LABELS, Y, 2, one_to_one=True) == ["b", "a"]


def test_scores_by_hand():
    scores = class_scores(LABELS, Y, ["b", "a"])
    assert scores.classes == ["a", "b"]
    assert_array_equal(scores.confusion, [[4, 2], [1, 1]])
    assert_allclose(scores.precision, [4 / 5, 1 / 3])
    assert_allclose(scores.recall, [4 / 6, 1 / 2])
    assert scores.micro_precision == 5 / 8


def test_scores_match_scikit_learn():
    labels, y = np.random.RandomState(0).randint(5, size=(2, 200))
    given = np.array(match_classes(labels, y - 1, 5))[labels]
    precision, recall, *_ = precision_recall_fscore_support(y - 1, given, zero_division=0)
    scores = class_scores(labels, y - 1)
    assert_array_equal(scores.confusion, confusion_matrix(y - 1, given))
    assert_allclose([scores.precision, scores.recall], [precision, recall])


@pytest.mark.parametrize("y", [[1, None, 2], [1, np.nan, 2], pd.Series(["p", pd.NA, "q"])])
def test_points_of_unknown_class_are_left_out(y):
    assert_array_equal(class_scores([0, 0, 1], y).confusion, np.eye(2))


def test_held_out_points_on_a_node_without_a_class_are_wrong():
    scores = class_scores([0, 1, 2], ["a", "a", "a"], ["a", None, "z"])
    assert scores.classes == ["a", "z"]
    assert (scores.micro_precision, scores.recall[0]) == (1 / 3, 1 / 3)


@pytest.mark.parametrize(
    ("labels", "y", "message"),
    [
        ([0, 1], ["a"], "2 points but 1 classes"),
        ([0, 1], [None, None], "No point has a class"),
        ([0, 2], ["a", "b"], "one of the map's nodes"),
        ([0, 1], np.eye(2), "one flat list"),
    ],
)
def test_what_cannot_be_scored_is_refused(labels, y, message):
    with pytest.raises(InputError, match=message):
        class_scores(labels, y, ["a", "b"])
