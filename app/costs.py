"""Rough CPU seconds that a request will take, from its sizes alone."""

from somlab.app.limits import Limits
from somlab.app.schemas.data import DataRequest
from somlab.app.schemas.requests import InspectRequest, RunRequest


def line_seconds(request: RunRequest) -> float:
    return 1e-4 + 1e-9 * request.points.size * request.model.n_nodes / 10


def run_seconds(request: RunRequest, limits: Limits) -> float:
    return min(100 * line_seconds(request), limits.max_cpu_seconds)


def inspection_seconds(request: InspectRequest) -> float:
    return 1e-9 * request.points.size * len(request.nodes)


def diagnosis_seconds(request: DataRequest) -> float:
    return 1e-6 * request.points.size
