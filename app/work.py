"""Work that can be paused, and what it is expected to cost."""

from collections.abc import Generator, Iterable
from typing import NamedTuple, TypeVar

T = TypeVar("T")
# Yields wherever the work may pause or be dropped, and returns its result.
Work = Generator[None, None, T]


class Cost(NamedTuple):
    seconds: float  # Of CPU time, in all.
    longest_turn: float  # The longest stretch that cannot pause.
    n_bytes: float = 0  # Held from the first turn to the last.


def unbroken(seconds: float, n_bytes: float = 0) -> Cost:
    """The cost of work that cannot pause."""
    return Cost(seconds, seconds, n_bytes)


def total(costs: Iterable[Cost]) -> Cost:
    seconds, turns, n_bytes = zip(*costs, strict=True)
    return Cost(sum(seconds), max(turns), sum(n_bytes))


def in_order(works: Iterable[Work[T]]) -> Work[list[T]]:
    results = []
    for work in works:
        results.append((yield from work))
    return results


def finish(work: Work[T]) -> T:
    """The result, with no pauses."""
    try:
        while True:
            next(work)
    except StopIteration as finished:
        result: T = finished.value
        return result
