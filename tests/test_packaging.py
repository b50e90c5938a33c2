"""The package as people install it. Only SOM Lab is installed afresh; its dependencies are ours."""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import httpx2

from tests.servers import running_server

ROOT = Path(__file__).parent.parent
FOLDERS = ("app", "core", "static", "templates")


def run(*command, cwd):
    # In a git hook, variables such as GIT_DIR would point these commands at the real repository.
    env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    result = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr


def files_in(folder):
    return {
        path.relative_to(folder)
        for name in FOLDERS
        for path in (folder / name).rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }


def copy_docker_context(target):
    """The files that .dockerignore lets in, which must be enough to build from."""
    target.mkdir()
    for pattern in re.findall(r"^!(.+)", (ROOT / ".dockerignore").read_text(), re.MULTILINE):
        for path in ROOT.glob(pattern):
            if path.is_dir():
                shutil.copytree(
                    path, target / path.name, ignore=shutil.ignore_patterns("__pycache__")
                )
            else:
                shutil.copy(path, target)


def install(requirement, folder):
    """Installs into a new environment, and gives its folders of packages and of scripts."""
    venv.create(folder, symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", vars={"base": folder, "platbase": folder})
    packages, scripts = Path(paths["purelib"]), Path(paths["scripts"])
    # A plain path lends our dependencies without the hook that makes the checkout importable.
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--ignore-installed"]
    run(scripts / "python", "-m", "pip", "install", *offline, requirement, cwd=folder)
    return packages, scripts


def test_a_wheel_and_a_git_url_install_the_same_whole_package_which_serves(tmp_path):
    source = tmp_path / "source"
    copy_docker_context(source)
    expected = files_in(source)
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    run(*git, "init", cwd=source)
    run(*git, "add", "--force", ".", cwd=source)
    run(*git, "commit", "--no-gpg-sign", "--no-verify", "--message", "Test", cwd=source)
    # With no options, the wheel is built from the source distribution, which is so tested too.
    run(sys.executable, "-m", "build", "--no-isolation", cwd=source)

    (wheel,) = source.glob("dist/*.whl")
    for name, requirement in [("git", f"git+{source.as_uri()}"), ("wheel", wheel)]:
        packages, scripts = install(requirement, tmp_path / name)
        assert files_in(packages / "somlab") == expected
        assert {path.name for path in packages.iterdir() if not path.suffix} == {"somlab"}
        run(scripts / "somlab", "serve", "--help", cwd=tmp_path)

    source.rename(tmp_path / "moved")
    with (
        running_server(command=[scripts / "somlab"], cwd=tmp_path) as server,
        httpx2.Client(base_url=server.url, timeout=120) as client,
    ):
        assert client.get("/healthz").status_code == 200
        page = client.get("/")
        assert "<canvas" in page.text
        assert client.get(re.search(r'"([^"]*static/[^"]+\.js)"', page.text)[1]).status_code == 200
        points = client.post("/api/pattern", json={"name": "s"}).json()["points"]
        last = client.post("/api/run", json={"points": points}).text.splitlines()[-1]
        assert json.loads(last)["stop"] == "converged"
