"""Spreading a study over workers."""

from somlab.core.checks import check_integer
from somlab.core.errors import InputError
from somlab.core.seeds import N_SEEDS


def check_n_jobs(n_jobs: int | None) -> int | None:
    if n_jobs is not None and check_integer("n_jobs", n_jobs, -(2**31)) == 0:
        raise InputError("n_jobs must not be 0; use 1 for one worker, or -1 for all cores.")
    return n_jobs


def seeds_from(first: int, count: int) -> list[int]:
    """A seed for each job, fixed beforehand, so that no result depends on who computes it."""
    return [(first + number) % N_SEEDS for number in range(count)]
