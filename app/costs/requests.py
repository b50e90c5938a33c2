"""The cost of each kind of request, which chooses its lane or refuses it."""

import math

from somlab.app.costs.learning import (
    MS,
    NS,
    SAMPLE,
    US,
    Sizes,
    fit_seconds,
    fvu_seconds,
    line_seconds,
    n_steps,
    search_seconds,
    setup_seconds,
    sizes,
    start_seconds,
    step_seconds,
)
from somlab.app.scene import Scene
from somlab.app.schemas.data import DataRequest
from somlab.app.schemas.export import ExportRequest
from somlab.app.schemas.models import GsomSettings, SomSettings
from somlab.app.schemas.requests import InspectRequest, RunRequest
from somlab.app.schemas.studies import StartsRequest
from somlab.app.work import Cost, unbroken
from somlab.core import GSOM, INITIALIZATIONS, SOM
from somlab.core.studies.racing import Lineup
from somlab.core.studies.starts import winner_only_som

# Reading settings, and working out what they will cost.
PLANNING = unbroken(20 * MS)
# Points are held a few times over. A map is also held as text, until the client has read it.
_BYTES_A_CELL, _BYTES_A_MAP_CELL = 40, 150


def _held_bytes(size: Sizes, n_nodes: int = 0) -> int:
    return (size.cells + size.points) * _BYTES_A_CELL + n_nodes * size.columns * _BYTES_A_MAP_CELL


def points_cost(size: Sizes) -> Cost:
    """Making points from a recipe, or checking them, and writing them out."""
    return unbroken(size.cells * 500 * NS, _held_bytes(size))


def scene_cost(scene: Scene) -> Cost:
    return points_cost(Sizes(*scene.data.shape))


def run_cost(request: RunRequest, reporting_allowed: float) -> Cost:
    """A whole stream, which is thinned so that its lines take at most `reporting_allowed`."""
    size, model = sizes(request), request.model
    writing = model.n_nodes * size.columns * 100 * NS
    starting = setup_seconds(request) + start_seconds(size, model)
    first_line = starting + line_seconds(request) + writing

    frames_a_step = size.points if request.per_sample else 1
    n_frames = min(n_steps(model) * frames_a_step, request.max_frames or math.inf)
    a_frame = 15 * US + step_seconds(size, model) / frames_a_step
    if request.per_sample:
        a_frame += model.n_nodes * size.columns * 3 * NS  # Each frame copies the nodes.
    restarts = request.n_restarts * (fit_seconds(size, model) + n_steps(model) * 10 * US)
    reporting = min(n_frames * line_seconds(request), reporting_allowed)
    seconds = first_line + restarts + (n_frames - 1) * a_frame + reporting
    return Cost(seconds, first_line, _held_bytes(size, model.n_nodes))


def inspection_cost(request: InspectRequest) -> Cost:
    size, k = sizes(request), len(request.nodes)
    a_part = 2 * fvu_seconds(size, request.model, k) + size.points * 300 * NS
    writing = k * size.columns * 300 * NS
    seconds = setup_seconds(request) + len(set(request.include)) * a_part + writing
    return unbroken(seconds, _held_bytes(size, k))


def diagnosis_cost(request: DataRequest) -> Cost:
    size = sizes(request)
    sample = Sizes(min(size.points, SAMPLE), min(size.columns, 16))
    seconds = setup_seconds(request) + 10 * MS + 2000 * search_seconds(sample, 56)
    return unbroken(seconds, _held_bytes(size))


def export_cost(request: ExportRequest) -> Cost:
    size, k = sizes(request), 0 if request.nodes is None else len(request.nodes)
    if request.what == "nodes":
        return unbroken(k * (size.columns + 3) * US, _held_bytes(size, k))
    locating = setup_seconds(request) + 2 * fvu_seconds(size, request.model, k) if k else 0
    return unbroken(locating + size.points * (size.columns + 3) * US, _held_bytes(size, k))


def _settings(model: SOM | GSOM) -> SomSettings | GsomSettings:
    settings = GsomSettings if isinstance(model, GSOM) else SomSettings
    return settings.model_construct(**vars(model))


def one_run_seconds(request: DataRequest, model: SOM | GSOM) -> float:
    return fit_seconds(sizes(request), _settings(model))


def races_cost(request: DataRequest, lineups: list[Lineup]) -> Cost:
    size, setup = sizes(request), setup_seconds(request)
    rivals = [_settings(rival.model) for lineup in lineups for rival in lineup.rivals.values()]
    restarts = sum(len(it.seeds) * one_run_seconds(request, it.random) for it in lineups)
    seconds = setup + restarts + sum(fit_seconds(size, rival) for rival in rivals)
    placing = max(start_seconds(size, rival) for rival in rivals)
    # A race's last line holds three maps.
    n_bytes = _held_bytes(size, 2 * max(rival.n_nodes for rival in rivals))
    return Cost(seconds, setup + placing, n_bytes)


def starts_cost(request: StartsRequest) -> Cost:
    size, setup = sizes(request), setup_seconds(request)
    model = request.model or _settings(winner_only_som(max(request.n_classes, 1)))
    fits = [
        fit_seconds(size, model.model_copy(update={"init": name})) + size.points * US
        for name in request.starts or INITIALIZATIONS
    ]
    n_bytes = _held_bytes(size, model.n_nodes)
    return Cost(request.splits * (setup + sum(fits)), setup + max(fits), n_bytes)
