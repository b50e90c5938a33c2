import json

import numpy as np
import pytest

from somlab.core import SOM, diagnose, make_pattern, measures

POINTS = [[0, 1], [0, -1], [1, 0], [4, 1], [4, -1]]
NODES = [[0, 0], [4, 0]]
HORSESHOE = make_pattern("horseshoe", n_points=150, scatter=0.05) * [1, 50]


def post(client, include, **fields):
    body = {"points": POINTS, "nodes": NODES, "include": include, **fields}
    return client.post("/api/inspect", json=body)


def inspect(client, part, **fields):
    response = post(client, [part], **fields)
    assert response.status_code == 200, response.text
    assert list(response.json()) == [part]
    return response.json()[part]


def lines(client, **body):
    return [json.loads(line) for line in client.post("/api/run", json=body).text.splitlines()]


def test_the_update_s_terms_by_hand(client):
    update = inspect(client, "update", model={"width": 2}, node=0)
    assert (update["width"], update["counts"], update["weights"]) == (2, [3, 2], [1, 0.5])
    assert np.allclose(update["sums"], [[1, 0], [8, 0]])
    assert np.allclose(update["means"], [[1 / 3, 0], [4, 0]])
    assert np.allclose([*update["numerator"], update["denominator"]], [5, 0, 4])
    assert np.allclose(update["targets"], [[5 / 4, 0], [8.5 / 3.5, 0]])


@pytest.mark.parametrize("preparation", [{}, {"scale": "zscore"}])
@pytest.mark.parametrize(
    "model",
    [{"schedule": "shrink-each-step"}, {"shape": [3, 4], "neighborhood": "gaussian", "width": 1}],
)
def test_the_targets_are_the_next_frame(client, model, preparation):
    fields = {"points": HORSESHOE.tolist(), "model": model, "preparation": preparation}
    _, line, following = lines(client, **fields, max_frames=3)
    update = inspect(client, "update", **fields, nodes=line["nodes"], resume=line["resume"], node=2)
    assert (update["targets"], update["width"]) == (following["nodes"], line["width"])
    assert np.allclose(np.divide(update["numerator"], update["denominator"]), update["targets"][2])


@pytest.mark.parametrize(
    "model",
    [{}, {"lattice": "ring"}, {"shape": [2, 3]}, {"kind": "gsom"}, {"kind": "pca"}],
    ids=str,
)
def test_the_residuals_add_up_to_the_fvu(client, model):
    fields = {"points": HORSESHOE.tolist(), "model": model}
    line = lines(client, **fields, max_frames=4)[-1]
    residuals = inspect(client, "residuals", **fields, nodes=line["nodes"])
    corners = np.array(line["nodes"])[residuals["nodes"]]
    feet = np.einsum("pc,pcd->pd", residuals["weights"], corners)
    total = np.sum((HORSESHOE - HORSESHOE.mean(axis=0)) ** 2)
    assert np.sum((HORSESHOE - feet) ** 2) / total == pytest.approx(line["fvu"])
    assert inspect(client, "measures", **fields, nodes=line["nodes"])["fvu"] == line["fvu"]


def test_measures_are_the_library_s(client):
    nodes = SOM((3, 3), lattice="hexagonal").fit(HORSESHOE).nodes_
    model = {"shape": [3, 3], "lattice": "hexagonal"}
    answer = inspect(
        client, "measures", points=HORSESHOE.tolist(), nodes=nodes.tolist(), model=model
    )
    assert answer == measures(HORSESHOE, nodes, (3, 3), "hexagonal")._asdict()


def test_maps_and_class_scores_by_hand(client):
    classes = [0, 0, 5, 5, None]
    maps = inspect(client, "maps", classes=classes)
    assert maps == {"u_matrix": [4, 4], "hits": [3, 2], "majority": [0, 5]}
    assert inspect(client, "classes", classes=classes) == {
        "classes": [0, 5],
        "confusion": [[2, 0], [1, 1]],
        "precision": [2 / 3, 1],
        "recall": [1, 0.5],
        "micro_precision": 0.75,
    }


@pytest.mark.parametrize(
    ("part", "fields"),
    [
        ("update", {"model": {"kind": "pca"}}),
        ("maps", {"model": {"kind": "pca"}}),
        ("update", {"model": {"rule": "online"}}),
        ("classes", {}),
        ("classes", {"classes": [None] * 5}),
    ],
)
def test_a_part_that_does_not_apply_is_null(client, part, fields):
    assert inspect(client, part, **fields) is None


@pytest.mark.parametrize(
    ("include", "fields", "status", "words"),
    [
        (["labels"], {}, 422, "“include” should be 'residuals'"),
        (["update"], {"node": 2}, 422, "node must be from 0 to 1"),
        (["classes"], {"classes": [1]}, 422, "5 points but 1 classes"),
        (["maps"], {"model": {"shape": [2, 2]}}, 422, "4 nodes, but 2 were given"),
        (["maps"], {"nodes": [[0, 0]] * 2501}, 413, "at most 2,500"),
        (
            ["classes"],
            {"points": [[i, 0] for i in range(1001)], "classes": list(range(1001))},
            413,
            "1,001 classes",
        ),
    ],
    ids=lambda value: str(value)[:30],
)
def test_refusals_name_the_cause(client, include, fields, status, words):
    response = post(client, include, **fields)
    assert response.status_code == status
    assert words in response.json()["error"]


@pytest.mark.parametrize(("name", "kind"), [("c", "quasilinear"), ("spiral", "nonlinear")])
def test_the_diagnosis_is_the_library_s(client, name, kind):
    points = make_pattern(name)
    answer = client.post("/api/diagnose", json={"points": points.tolist()}).json()
    expected = diagnose(points)
    assert answer["kind"] == kind
    assert answer["curve"] == expected.curve.tolist()
    assert answer["backward"] == list(expected.backward)
    assert (answer["recommended"], answer["reason"]) == (expected.recommended, expected.reason)


def test_the_diagnosed_curve_comes_back_in_original_units(client):
    body = {"points": (HORSESHOE + 1000).tolist(), "preparation": {"scale": "minmax"}}
    curve = np.array(client.post("/api/diagnose", json=body).json()["curve"]) - 1000
    assert np.allclose(np.ptp(curve, axis=0), np.ptp(HORSESHOE, axis=0), rtol=0.3)
