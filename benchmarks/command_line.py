"""How long `somlab serve` takes to be ready, and `somlab fit` to finish."""

import asyncio
import subprocess
import tempfile
import time
from pathlib import Path

from benchmarks.load import HEALTH, as_csv, fetch, noise
from benchmarks.measuring import best_time, duration, table
from tests.servers import SOMLAB, running_server


def serve_row(name, cache):
    start = time.perf_counter()
    with running_server(env={"NUMBA_CACHE_DIR": cache}) as server:
        listening = time.perf_counter() - start
        assert asyncio.run(fetch(server, HEALTH)).status == 200
        ready = time.perf_counter() - start
    return [f"`somlab serve`, {name}", f"{duration(listening)}; `/healthz` at {duration(ready)}"]


def fit_row(folder, n_rows, n_columns):
    file = Path(folder, "points.csv")
    file.write_bytes(as_csv(noise(n_rows, n_columns)))
    command = [*SOMLAB, "fit", file, "--json"]
    seconds = best_time(
        lambda: subprocess.run(command, stdout=subprocess.DEVNULL, check=True),
        clock=time.perf_counter,
    )
    return [f"`somlab fit`, {n_rows:,} × {n_columns} CSV", duration(seconds)]


def report():
    with tempfile.TemporaryDirectory() as folder:
        rows = [serve_row(name, folder) for name in ("first start", "later starts")]
        rows += [fit_row(folder, *size) for size in ((500, 2), (20_000, 10), (200_000, 10))]
    return table(["Command", "Wall time"], rows)
