"""Spreading seeded runs over workers."""

from joblib import effective_n_jobs

from somlab.core.checks import check_integer
from somlab.core.errors import InputError


def check_n_jobs(n_jobs: int | None) -> int | None:
    if n_jobs is not None and check_integer("n_jobs", n_jobs, -(2**31)) == 0:
        raise InputError("n_jobs must not be 0; use 1 for one worker, or -1 for all cores.")
    return n_jobs


def share_out(seeds: list[int], n_jobs: int | None) -> list[list[int]]:
    """A stretch of the seeds for each worker, in order."""
    size = -(-len(seeds) // effective_n_jobs(check_n_jobs(n_jobs)))
    return [seeds[start : start + size] for start in range(0, len(seeds), size)]
