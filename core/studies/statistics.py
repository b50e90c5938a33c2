"""How a sample of random restarts stands against one rival."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from somlab.core.arrays import Floats

_RELATIVE_TIE, _ABSOLUTE_TIE = 1e-6, 1e-12
_Z_95 = 1.959963984540054

Interval = tuple[float, float]


@dataclass(frozen=True)
class Standing:
    """The shares of restarts whose FVU is below a rival's, or equal to it, with 95% intervals."""

    below: float
    below_interval: Interval
    equal: float
    equal_interval: Interval
    # The restarts needed to beat the rival with 90% and 95% probability; None if none did.
    restarts_90: int | None
    restarts_95: int | None


def ties(fvus: Floats | float, rival: float) -> NDArray[np.bool_]:
    """Two runs that reach the same map differ by rounding alone."""
    return np.asarray(np.abs(fvus - rival) <= max(_RELATIVE_TIE * rival, _ABSOLUTE_TIE))


def beats(fvus: Floats | float, rival: float) -> NDArray[np.bool_]:
    return ~ties(fvus, rival) & (fvus < rival)


def standing(fvus: Floats, rival: float) -> Standing:
    n, n_below, n_equal = len(fvus), int(beats(fvus, rival).sum()), int(ties(fvus, rival).sum())
    return Standing(
        n_below / n,
        wilson_interval(n_below, n),
        n_equal / n,
        wilson_interval(n_equal, n),
        restarts_needed(n_below / n, 0.9),
        restarts_needed(n_below / n, 0.95),
    )


def wilson_interval(count: int, n: int) -> Interval:
    """The 95% interval for a share. Unlike the normal one, it has a width at 0 and at 1."""
    center = (count + _Z_95**2 / 2) / (n + _Z_95**2)
    half = _Z_95 * math.sqrt(count * (n - count) / n + _Z_95**2 / 4) / (n + _Z_95**2)
    return center - half if count else 0.0, center + half if count < n else 1.0


def restarts_needed(share: float, probability: float) -> int | None:
    """The least m with (1 − share)^m ≤ 1 − probability."""
    if share == 0:
        return None
    if share >= probability:
        return 1
    # The margin keeps rounding from adding a restart where the two sides are equal.
    return math.ceil(math.log1p(-probability) / math.log1p(-share) - 1e-9)


def deviation(values: Floats) -> float | None:
    """The sample standard deviation, which one value does not have."""
    return float(values.std(ddof=1)) if len(values) > 1 else None
