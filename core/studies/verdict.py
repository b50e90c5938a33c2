"""A race's outcome in one sentence."""

from somlab.core.studies.statistics import Standing, wilson_interval


def verdict(against_pci: Standing, n_restarts: int, champion: str | None) -> str:
    """`champion` labels a rival that beat PCI and every restart, if there is one."""
    below, equal = round(against_pci.below * n_restarts), round(against_pci.equal * n_restarts)
    above = n_restarts - below - equal
    starts = f"{n_restarts:,} random start{'s' if n_restarts > 1 else ''}"
    wins = f"{f'{below:,}' if below else 'none'} of {starts} beat PCI"
    ending = f", and {champion} does best of all." if champion else "."

    if 2 * equal > n_restarts > 1:
        tie = "tie" if equal == n_restarts else "mostly tie"
        return f"PCI and RI {tie}: {equal:,} of {starts} end with the same FVU as PCI{ending}"
    # A side wins only if the interval of its share of the decided runs excludes a half.
    low, high = wilson_interval(below, below + above) if below + above else (0, 1)
    if low > 0.5:
        return f"RI beats PCI: {below:,} of {starts} end with a lower FVU{ending}"
    if high < 0.5:
        lower = f"only {below:,}" if below else "none"
        return f"PCI beats RI: {lower} of {starts} end with a lower FVU{ending}"
    return f"Too close to call: {wins}{ending}"
