import os
import signal
import socket
import subprocess
import sys
import time

import httpx2
import pytest
from typer.testing import CliRunner

from somlab.app.cli import COMMANDS, app
from somlab.app.server import create_app
from somlab.app.serving import startup
from tests.servers import SOMLAB, running_server

NUMERICS = {"numpy", "numba", "scipy", "sklearn", "pandas", "matplotlib", "fastapi"}


def serve(*arguments):
    # The runner puts back the variables that it is told of, which `serve` may set.
    untouched = {"SOMLAB_MAX_ROWS": None, "OMP_NUM_THREADS": None}
    return CliRunner().invoke(app, ["serve", *map(str, arguments)], env=untouched)


@pytest.mark.parametrize(
    "command", [[], *([command.__name__.replace("_", "-")] for command in COMMANDS)], ids=str
)
def test_help_imports_no_numerics(command):
    traced = [sys.executable, "-X", "importtime", *SOMLAB[1:], *command, "--help"]
    result = subprocess.run(traced, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "typer" in imported
    assert imported & NUMERICS == set()


def test_a_busy_port_is_reported_in_a_sentence():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = serve("--port", taken.getsockname()[1])
    assert result.exit_code == 1
    assert "Choose another --port" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--limit", "rows=5"], "no limit called rows"),
        (["--limit", "max-rows"], "whole number above 0"),
        (["--root-path", "https://example.edu/som"], "only the path"),
        (["--lessons", "no-such-folder"], "does not exist"),
    ],
)
def test_a_mistyped_option_is_named(arguments, words):
    result = serve(*arguments)
    assert result.exit_code != 0
    assert words in result.stderr


def test_a_long_compile_is_explained_and_a_quick_load_is_not(monkeypatch, capsys):
    startup._compile_kernels()
    capsys.readouterr()
    startup._compile_kernels()
    assert capsys.readouterr().out == ""
    monkeypatch.setattr(startup, "_LOADING_SECONDS", 0)
    monkeypatch.setattr(startup, "warm_up", lambda: time.sleep(0.2))
    startup._compile_kernels()
    assert "Compiling" in capsys.readouterr().out


def test_the_lessons_folder_reaches_a_worker(monkeypatch, tmp_path):
    monkeypatch.setenv("SOMLAB_LESSONS", str(tmp_path))
    assert create_app().state.lessons_folder == tmp_path


@pytest.mark.skipif(sys.platform == "win32", reason="sends Ctrl+C as a POSIX signal")
def test_it_prints_the_address_and_stops_quietly_on_ctrl_c():
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with running_server(**output, start_new_session=True) as server:
        assert httpx2.get(f"{server.url}/healthz", timeout=120).json() == {"status": "ok"}
        os.killpg(server.process.pid, signal.SIGINT)
        said, complaints = server.process.communicate(timeout=30)
    assert f"open {server.url}/" in said
    assert (complaints, server.process.returncode) == ("", 0)
