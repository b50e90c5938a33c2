"""Seeds, and the generators that they start."""

import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from numpy.random import RandomState

from somlab.core.checks import check_integer

N_SEEDS = 2**32
Seed = int | RandomState | None

# Making a generator takes longer than a small fit; seeding an old one does not.
_idle: list[RandomState] = []


def check_seed(random_state: Any) -> int:
    """The seed itself, or a fresh one: drawn from the generator, if that is what was given."""
    if random_state is None:
        return secrets.randbelow(N_SEEDS)
    if isinstance(random_state, RandomState):
        return int(random_state.randint(N_SEEDS, dtype="int64"))
    return check_integer("random_state", random_state, 0, N_SEEDS - 1)


def seeds_from(first: int, count: int) -> list[int]:
    """A seed for each run, fixed beforehand, so that no result depends on who computes it."""
    return [(first + number) % N_SEEDS for number in range(count)]


@contextmanager
def seeded(seed: int | Sequence[int]) -> Iterator[RandomState]:
    """Lend a `RandomState(seed)`, whose stream NumPy keeps the same for ever."""
    try:
        generator = _idle.pop()
    except IndexError:
        generator = RandomState()
    generator.seed(seed)
    yield generator
    _idle.append(generator)
