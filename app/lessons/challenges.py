"""A challenge: goals to reach in a scene, by changing only what the lesson allows."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from somlab.app.lessons.checks import Check
from somlab.app.limits import Limits
from somlab.app.scene import Control, Method, Scene
from somlab.app.schemas.data import PreparationSettings
from somlab.app.schemas.models import KINDS, SomSettings
from somlab.app.work import Cost, Work, in_order, total

# What a student may be allowed to change: its name in the page, and the controls that change it.
_NAMED: dict[str, tuple[str, tuple[Control, ...]]] = {
    "points": ("the points", ("tools",)),
    "start": ("the nodes' places", ("tools",)),
    "kind": ("the method", ("method",)),
    "init": ("the start", ("start",)),
    "random_state": ("the seed", ("start", "seed")),
    "shape": ("the number of nodes", ("nodes",)),
    "max_nodes": ("Most nodes", ("nodes",)),
    "fvu_threshold": ("the FVU goal", ("nodes",)),
    "width": ("the width", ("width",)),
    "neighborhood": ("the neighbourhood", ("more",)),
    "n_init": ("Best of", ("more",)),
    "max_steps": ("Most steps", ("more",)),
    "scale": ("the scaling", ("more",)),
    "reduce": ("the reduction", ("more",)),
}
CHANGEABLE: dict[str, tuple[str, tuple[Control, ...]]] = _NAMED | {
    name: (f"the {name.replace('_', ' ')}", ("more",))
    for settings in KINDS.values()
    for name in settings.model_fields
    if name not in _NAMED
}


@dataclass(frozen=True)
class Challenge:
    task: str
    goals: list[Check]
    may_change: list[str]
    hint: str | None
    success: str | None
    solution: dict[str, Any] | None
    line: int

    @property
    def controls(self) -> list[Control]:
        return [control for name in self.may_change for control in CHANGEABLE[name][1]]

    @property
    def changes_data(self) -> bool:
        return bool({"points", *PreparationSettings.model_fields} & set(self.may_change))

    @property
    def judges_end(self) -> bool:
        return any(goal.term.step is None for goal in self.goals)

    @property
    def rule(self) -> str:
        return f"Change only {_listed(self.may_change)}."

    def foul(self, given: Scene, tried: Scene) -> str | None:
        """Why the attempt does not count, if it does not."""
        if len(given.methods) != len(tried.methods):
            return f"You added or removed a method. {self.rule}"
        fouls = [it for it in dict.fromkeys(_changes(given, tried)) if it not in self.may_change]
        if not fouls:
            return None
        way_back = "Press Start over" if fouls == ["start"] else "Put that back"
        return f"You changed {_listed(fouls)}. {self.rule} {way_back}, or reset the scene."

    def cost(self, tried: Scene, limits: Limits) -> Cost:
        return total(goal.cost(tried, limits) for goal in self.goals)

    def judge(self, given: Scene, tried: Scene, limits: Limits) -> Work[dict[str, Any]]:
        foul = self.foul(given, tried)
        findings = yield from in_order(it.test(tried, limits) for it in self.goals if not foul)
        return {
            "solved": not foul and all(finding.holds for finding in findings),
            "foul": foul,
            "goals": [finding._asdict() for finding in findings],
        }


def _listed(names: list[str]) -> str:
    *first, last = (CHANGEABLE[name][0] for name in names)
    return f"{', '.join(first)} and {last}" if first else last


def _changes(given: Scene, tried: Scene) -> Iterator[str]:
    same_points = np.array_equal(given.data.resolve(), tried.data.resolve())
    if not same_points or given.data.classes != tried.data.classes:
        yield "points"
    yield from _differences(dict(given.data.preparation), dict(tried.data.preparation))
    for before, after in zip(given.methods, tried.methods, strict=True):
        yield from _differences(_settings(before), _settings(after))


def _differences(before: dict[str, Any], after: dict[str, Any]) -> Iterator[str]:
    return (name for name in before if name in after and before[name] != after[name])


def _settings(method: Method) -> dict[str, Any]:
    """What decides a run, written the same however the page happens to spell it."""
    model, nodes = method.model, method.start.nodes if method.start else None
    settings = dict(model) | {"start": None if nodes is None else nodes.tolist()}
    if isinstance(model, SomSettings):
        is_chain = isinstance(model.shape, int)
        settings["lattice"] = model.lattice or ("chain" if is_chain else "square")
        if is_chain and nodes is not None:
            settings["shape"] = len(nodes)
    if "random_state" in settings:
        settings["random_state"] = settings["random_state"] or 0
    return settings
