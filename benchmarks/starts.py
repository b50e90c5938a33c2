"""The `path` start against PCI and the best of 100 RI runs, at constant width 4."""

import time
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.stats import gmean
from sklearn.datasets import load_iris, load_wine, make_s_curve, make_swiss_roll
from sklearn.preprocessing import scale
from threadpoolctl import threadpool_limits

from benchmarks.measuring import table
from somlab.core import SOM, STANDARD_PATTERNS, make_pattern, warm_up
from somlab.core.arrays import Floats

SIZES = (10, 20, 50, 75, 100)


class Result(NamedTuple):
    name: str
    size: int
    to_pci: float
    to_best_ri: float
    time_to_ri: float
    best_ri_to_pci: float


def unseen_shapes() -> Iterator[tuple[str, Floats]]:
    """Data that played no part in the design of `path`."""
    generator = np.random.RandomState(0)
    t = generator.uniform(0, 2 * np.pi, 500)
    curves = {
        "figure of eight": [np.sin(t), np.sin(2 * t) / 2],
        "heart": [np.sin(t) ** 3, 0.8 * np.cos(t) - 0.3 * np.cos(2 * t) - 0.15 * np.cos(3 * t)],
        "flower": (1 + 0.4 * np.cos(5 * t)) * np.array([np.cos(t), np.sin(t)]),
        "zigzag": [t / 3, np.abs(t % 2 - 1)],
        "cross": (t / np.pi - 1) * np.eye(2)[:, np.arange(500) % 2],
        "helix": [np.cos(3 * t), np.sin(3 * t), t / 4],
        "trefoil": [
            np.sin(t) / 2 + np.sin(2 * t),
            np.cos(t) / 2 - np.cos(2 * t),
            np.sin(3 * t) / 2,
        ],
    }
    for name, curve in curves.items():
        yield name, np.transpose(curve) + 0.02 * generator.randn(500, len(curve))
    for name in ("square", "annulus", "blobs", "moons"):
        yield name, make_pattern(name)
    yield "Swiss roll", make_swiss_roll(500, random_state=0)[0]
    yield "S sheet", make_s_curve(500, random_state=0)[0]
    yield "Iris", load_iris().data
    yield "Wine", scale(load_wine().data)


def contest(name: str, X: Floats) -> Iterator[Result]:
    for size in SIZES:
        pci, begun = SOM(size).fit(X).fvu_, time.process_time()
        path, between = SOM(size, init="path").fit(X).fvu_, time.process_time()
        ri = SOM(size, init="ri", n_init=100, random_state=0).fit(X).fvu_
        time_ratio = (between - begun) / (time.process_time() - between)
        yield Result(name, size, path / pci, path / ri, time_ratio, ri / pci)


def summary(title: str, results: list[Result]) -> list[str]:
    losses = sum(result.to_best_ri > 1.05 for result in results)
    means = gmean([result[2:] for result in results])
    return [title, *(f"{mean:.2f}" for mean in means), f"{losses} of {len(results)}"]


def report() -> str:
    warm_up()
    recipes = STANDARD_PATTERNS.items()
    with threadpool_limits(1):
        standard = [r for key, how in recipes for r in contest(", ".join(key), make_pattern(**how))]
        unseen = [result for name, X in unseen_shapes() for result in contest(name, X)]
    rows = [summary("**20 standard patterns**", standard)]
    rows += [summary(f"{size} nodes", [r for r in standard if r.size == size]) for size in SIZES]
    for variant in dict.fromkeys(variant for _, variant in STANDARD_PATTERNS):
        rows.append(summary(variant, [r for r in standard if r.name.endswith(f" {variant}")]))
    rows.append(summary(f"**{len(unseen) // len(SIZES)} unseen data sets**", unseen))
    worst = sorted(standard + unseen, key=lambda result: -result.to_best_ri)[:8]

    header = ["Data", "FVU ÷ PCI's", "FVU ÷ best RI's", "Time ÷ 100 RI's", "Best RI's FVU ÷ PCI's"]
    losses = "; ".join(f"{r.name} at {r.size} nodes ({r.to_best_ri:.2f})" for r in worst)
    return (
        f"{table([*header, 'Loses to best RI by over 5%'], rows)}\n\n"
        f"Its worst losses to the best RI run: {losses}."
    )
