"""How long a new process takes: to print help, to compile, and to start from the cache."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.measuring import duration, table

HELP = "from somlab.app.cli import app; app(['--help'])"
IMPORT = "from somlab.core import SOM"
WARM_UP = "from somlab.core import warm_up; warm_up()"


def report() -> str:
    with tempfile.TemporaryDirectory() as cache:

        def seconds(code: str) -> float:
            begun, environment = time.perf_counter(), os.environ | {"NUMBA_CACHE_DIR": cache}
            command = [sys.executable, "-c", code]
            subprocess.run(command, env=environment, stdout=subprocess.DEVNULL, check=True)
            return time.perf_counter() - begun

        def compiled() -> dict[Path, float]:
            return {path: path.stat().st_mtime for path in Path(cache).rglob("*.nbc")}

        rows = [["Process", "Wall time", "Kernels compiled"]]
        for name, code, repeats in [
            ("`somlab --help`", HELP, 3),
            ("Import `SOM`", IMPORT, 3),
            ("Import and `warm_up()`, first start", WARM_UP, 1),
            ("Import and `warm_up()`, later starts", WARM_UP, 3),
        ]:
            before = compiled()
            best = min(seconds(code) for _ in range(repeats))
            rows.append([name, duration(best), str(len(compiled().items() - before.items()))])
    return table(rows[0], rows[1:])
