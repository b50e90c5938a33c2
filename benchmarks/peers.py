"""`SOM.fit` against other libraries: the same data, start, neighbourhood, steps and threads."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import fastersom
import minisom
import numba
import numpy as np
import python_som
import torch
from sklearn.cluster import KMeans
from sklearn.datasets import load_digits
from threadpoolctl import threadpool_limits

from benchmarks.measuring import best_time, duration, table, versions
from benchmarks.workloads import manifold, noise, spiral
from somlab.core import SOM, node_fvu
from somlab.core.arrays import Floats

# The Gaussian is the one neighbourhood that all the libraries have.
SIGMA, STEPS = 2.0, 20

Grid = tuple[int, int]
Fit = Callable[[Floats, Floats, Grid, int], Floats]


def constant(value: float, step: int, steps: int) -> float:
    return value


def fit_fastersom(X: Floats, start: Floats, grid: Grid, steps: int) -> Floats:
    som = fastersom.SOM(*grid, steps, SIGMA, SIGMA, init=start, device="cpu")
    return som.fit(X).weights_


def fit_python_som(X: Floats, start: Floats, grid: Grid, steps: int) -> Floats:
    som = python_som.SOM(
        *grid, X.shape[1], neighborhood_radius=SIGMA, neighborhood_radius_decay=constant
    )
    som.get_weights()[:] = start.reshape(*grid, -1)
    som.train(X, steps, mode="batch")
    return som.get_weights().reshape(start.shape)


def fit_minisom(X: Floats, start: Floats, grid: Grid, steps: int) -> Floats:
    som = minisom.MiniSom(*grid, X.shape[1], SIGMA, learning_rate=1, decay_function=constant)
    som._sigma_decay_function = constant  # Its constructor offers no constant width.
    som.get_weights()[:] = start.reshape(*grid, -1)
    som.train_batch_offline(X, steps)
    return som.get_weights().reshape(start.shape)


def fit_kmeans(X: Floats, start: Floats, grid: Grid, steps: int) -> Floats:
    return KMeans(len(start), init=start, max_iter=steps, tol=0).fit(X).cluster_centers_


@dataclass
class Case:
    X: Floats
    grid: Grid
    target: int | None
    note: str = ""
    restarts: int = 1

    def __post_init__(self) -> None:
        seeds = range(self.restarts)
        self.starts = [next(self.som(random_state=seed).steps(self.X)).nodes for seed in seeds]
        # We stop when no point changes node, and peers do not; so they are given our step count.
        self.results = list(self.som().restarts(self.X, seeds))

    def som(self, max_steps: int = STEPS, random_state: int = 0, n_init: int = 1) -> SOM:
        return SOM(
            self.grid, init="ri", neighborhood="gaussian", width=SIGMA, max_steps=max_steps,
            random_state=random_state, n_init=n_init,
        )  # fmt: skip

    def run_ours(self) -> None:
        self.som(n_init=self.restarts).fit(self.X)

    def run_peer(self, fit: Fit) -> list[Floats]:
        runs = zip(self.starts, self.results, strict=True)
        return [fit(self.X, start, self.grid, ours.step) for start, ours in runs]

    def disagreement(self, fit: Fit) -> float:
        """The relative difference in the distance to the nodes; over restarts, the median."""
        runs = zip(self.run_peer(fit), self.results, strict=True)
        return float(np.median([abs(node_fvu(self.X, a) / b.node_fvu - 1) for a, b in runs]))

    def time_minisom(self) -> float:
        """It loops over the points in Python, so one step is timed, checked and multiplied up."""
        begun = time.process_time()
        nodes = fit_minisom(self.X, self.starts[0], self.grid, 1)
        seconds = time.process_time() - begun
        np.testing.assert_allclose(nodes, self.som(max_steps=1).fit(self.X).nodes_, atol=1e-3)
        return seconds * sum(ours.step for ours in self.results)

    def __str__(self) -> str:
        rows, cols = self.grid
        parts = [
            f"{self.restarts} restarts" if self.restarts > 1 else "",
            "{:,} × {} {}".format(*self.X.shape, self.note).strip(),
            f"{cols} nodes" if rows == 1 else f"{rows} × {cols}",
        ]
        return ", ".join(part for part in parts if part)


def row(case: Case) -> list[str]:
    def time_peer(fit: Fit, clock: Callable[[], float] = time.process_time) -> float:
        return best_time(partial(case.run_peer, fit), budget=0.8, at_least=1, clock=clock)

    rivals = (fit_fastersom, fit_python_som)
    cores = numba.config.NUMBA_NUM_THREADS
    torch.set_num_threads(1)
    numba.set_num_threads(1)
    with threadpool_limits(1):
        gaps = [case.disagreement(fit) for fit in rivals]
        if max(gaps) > 0.01:
            raise AssertionError(f"The libraries disagree on {case}: {gaps}")
        ours = best_time(case.run_ours)
        theirs = [time_peer(fit) for fit in rivals]
        slowest, kmeans = case.time_minisom(), time_peer(fit_kmeans)
    torch.set_num_threads(cores)
    numba.set_num_threads(cores)
    threaded = [time_peer(fit, time.perf_counter) for fit in rivals]

    lead = min(*theirs, slowest) / ours
    verdict = "" if case.target is None or lead >= case.target else " (missed)"
    return [
        str(case),
        *map(duration, [ours, *theirs, slowest, kmeans]),
        f"**{lead:.1f}×**",
        "none" if case.target is None else f"{case.target}×{verdict}",
        f"{min(*theirs, *threaded) / ours:.1f}×",
        ", ".join(f"{gap:.0e}" if gap else "0" for gap in gaps),
    ]


def report() -> str:
    cases = [
        Case(spiral(500), (1, 20), 5),
        Case(spiral(2000), (1, 100), 5),
        Case(spiral(100_000), (1, 100), 5),
        Case(spiral(500), (1, 20), 15, restarts=100),
        Case(spiral(500), (1, 100), 15, restarts=100),
        Case(manifold(4177, 8), (20, 20), 2, "manifold"),
        Case(manifold(20_000, 64), (20, 20), 2, "manifold"),
        Case(noise(20_000, 64), (20, 20), None, "noise"),
        Case(load_digits().data, (20, 20), None, "digits"),
    ]
    header = ["Work", "SOM Lab", "fastersom", "python-som", "MiniSom", "KMeans", "Lead", "Target"]
    header += ["Lead if peers use all cores", "Difference"]
    used = versions("fastersom", "torch", "python-som", "minisom", "scikit-learn")
    return f"{table(header, map(row, cases))}\n\nWith {used}."
