"""Rough CPU seconds that a race, a sweep or a comparison of the starts will take."""

from collections.abc import Iterable

from somlab.app.costs import learning as costs
from somlab.app.schemas.data import DataRequest
from somlab.app.schemas.models import GsomSettings, SomSettings
from somlab.app.schemas.studies import StartsRequest
from somlab.core import GSOM, INITIALIZATIONS, SOM
from somlab.core.studies.racing import Lineup
from somlab.core.studies.starts import winner_only_som

_SCORING_A_POINT = 1 * costs.US


def _settings(model: SOM | GSOM) -> SomSettings | GsomSettings:
    settings = GsomSettings if isinstance(model, GSOM) else SomSettings
    return settings.model_construct(**vars(model))


def run_seconds(request: DataRequest, model: SOM | GSOM) -> float:
    return costs.fit_seconds(costs.sizes(request), _settings(model))


def race_seconds(request: DataRequest, lineups: Iterable[Lineup]) -> float:
    return costs.setup_seconds(request) + sum(
        len(lineup.seeds) * run_seconds(request, lineup.random)
        + sum(run_seconds(request, rival.model) for rival in lineup.rivals.values())
        for lineup in lineups
    )


def race_turn_seconds(request: DataRequest, lineups: Iterable[Lineup]) -> float:
    """The longest stretch that cannot pause: preparing the points, or placing a rival's nodes."""
    size = costs.sizes(request)
    models = (rival.model for lineup in lineups for rival in lineup.rivals.values())
    placing = max(costs.start_seconds(size, _settings(model)) for model in models)
    return costs.setup_seconds(request) + placing


def split_seconds(request: StartsRequest) -> float:
    """Every start on one split."""
    size = costs.sizes(request)
    model = request.model or _settings(winner_only_som(max(request.n_classes, 1)))
    fits = (
        costs.fit_seconds(size, model.model_copy(update={"init": name}))
        + size.points * _SCORING_A_POINT
        for name in request.starts or INITIALIZATIONS
    )
    return costs.setup_seconds(request) + sum(fits)
