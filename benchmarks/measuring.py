"""Timing, and the Markdown in which every part reports."""

import os
import platform
import time
from collections.abc import Callable, Iterable, Sequence
from importlib.metadata import version


def best_time(
    work: Callable[[], object],
    *,
    budget: float = 0.5,
    at_least: int = 3,
    clock: Callable[[], float] = time.process_time,
) -> float:
    """The seconds of the quickest call, out of `at_least` calls and `budget` seconds of them.

    The default is CPU time, which other work on the machine disturbs least.
    """
    times: list[float] = []
    while len(times) < at_least or sum(times) < budget:
        start = clock()
        work()
        times.append(clock() - start)
    return min(times)


def duration(seconds: float) -> str:
    value, unit = (seconds, "s") if seconds >= 0.9995 else (seconds * 1000, "ms")
    return f"{value:.3g} {unit}"


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def versions(*packages: str) -> str:
    return ", ".join(f"{package} {version(package)}" for package in packages)


def machine() -> str:
    from llvmlite.binding import get_host_cpu_name

    return (
        f"{os.cpu_count()} cores ({get_host_cpu_name()}), {platform.system()}, "
        f"Python {platform.python_version()}, {versions('numpy', 'numba')}."
    )
