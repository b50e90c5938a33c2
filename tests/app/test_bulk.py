"""Large requests, which a real server passes to its second process."""

import json
import subprocess
import time

import httpx2
import numpy as np
import psutil
import pytest

from somlab.app.schemas.points import pack_points
from tests.servers import running_server

POINTS = np.random.default_rng(0).normal(size=(30_000, 3))
LARGE = {"points": pack_points(POINTS), "model": {"shape": 5, "max_steps": 3}}
ENDLESS = {**LARGE, "model": {"rule": "online", "max_steps": 3000}}


def second_process(server):
    children = psutil.Process(server.process.pid).children()
    (child,) = (child for child in children if child.status() != psutil.STATUS_ZOMBIE)
    return child


def cpu_seconds(process):
    return sum(process.cpu_times()[:2])


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def eventually(is_true):
    deadline = time.monotonic() + 20
    while not is_true():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/api/run", json.dumps(LARGE)),
        ("/api/run", json.dumps({**LARGE, "model": {"shape": 9999}})),
        ("/api/table?name=caf%C3%A9+%23+1.csv", "x,y\n" + "1.25,2.5\n3.5,4.75\n" * 40_000),
        ("/api/%0D%0A%20nowhere", " " * 600_000),
    ],
    ids=["stream", "refusal", "query", "odd-path"],
)
def test_the_answer_is_the_one_that_a_single_process_gives(server_url, client, path, body):
    forwarded = httpx2.post(server_url + path, content=body, timeout=120)
    direct = client.post(path, content=body)
    assert (forwarded.status_code, forwarded.content) == (direct.status_code, direct.content)
    for name in ("content-type", "access-control-allow-origin", "x-accel-buffering"):
        assert forwarded.headers.get_list(name) == direct.headers.get_list(name)


def test_the_second_process_stops_working_for_a_client_that_has_left(server):
    def is_idle():
        before = cpu_seconds(second_process(server))
        time.sleep(0.2)
        return cpu_seconds(second_process(server)) - before < 0.02

    with httpx2.stream("POST", f"{server.url}/api/run", json=ENDLESS, timeout=120) as response:
        assert json.loads(next(response.iter_lines()))["step"] == 0
    at_leaving = cpu_seconds(second_process(server))
    eventually(is_idle)
    assert cpu_seconds(second_process(server)) - at_leaving < 0.5


def test_the_second_process_is_replaced_if_it_dies_and_never_outlives_the_first():
    with (
        running_server(stderr=subprocess.DEVNULL) as server,
        httpx2.Client(base_url=server.url, timeout=120) as client,
    ):
        with client.stream("POST", "/api/run", json=ENDLESS) as response:
            lines = response.iter_lines()
            next(lines)
            killed = second_process(server)
            killed.kill()
            with pytest.raises(httpx2.TransportError):
                list(lines)
        assert client.post("/api/pattern", json={"name": "c"}).status_code == 200
        # Until the last of its threads has gone, the answer is a 503.
        eventually(lambda: '"stop":"max_steps"' in client.post("/api/run", json=LARGE).text)

        replacement = second_process(server)
        server.process.kill()
        eventually(lambda: has_ended(replacement))
