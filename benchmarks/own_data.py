"""The page's longest task while it reads, learns and exports a table of the most rows."""

import json
import tempfile
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks.measuring import table
from tests.browser.driver import DESKTOP, AppletDriver, launch_chromium
from tests.browser.own_data import drop, load, previewed, saved
from tests.servers import running_server

ROWS = 200_000
CATEGORIES = ["disabled-by-default-devtools.timeline", "__metadata"]


def _write(path, n_features):
    random = np.random.default_rng(0)
    classes = random.integers(0, 4, ROWS)
    points = 2 * random.normal(size=(4, n_features))[classes]
    points += random.normal(size=points.shape)
    header = ",".join([*(f"f{column}" for column in range(n_features)), "class"])
    formats = ["%.4f"] * n_features + ["%d"]
    np.savetxt(path, np.column_stack([points, classes]), formats, ",", header=header, comments="")


def _longest_task(browser, applet, act):
    """In milliseconds of the main thread's CPU time, which other programs do not lengthen."""
    browser.start_tracing(page=applet.page, categories=CATEGORIES)
    act()
    applet.page.wait_for_timeout(1000)
    events = json.loads(browser.stop_tracing())["traceEvents"]
    main = {
        (event["pid"], event["tid"])
        for event in events
        if event["name"] == "thread_name" and event["args"]["name"] == "CrRendererMain"
    }
    return max(it.get("tdur", 0) for it in events if (it["pid"], it["tid"]) in main) / 1000


def _measure(browser, applet, path):
    acts = [
        lambda: (drop(applet, path), previewed(applet)),
        lambda: load(applet),
        lambda: applet.click("Play"),
        lambda: saved(applet.click("Export"), "Save SVG", path.parent),
        lambda: saved(applet.choose("Tables"), "Save CSV", path.parent),
    ]
    return [f"{_longest_task(browser, applet, act):.0f} ms" for act in acts]


def report():
    rows = []
    with (
        running_server() as server,
        sync_playwright() as playwright,
        tempfile.TemporaryDirectory() as folder,
    ):
        browser = launch_chromium(playwright)
        for n_features in (2, 9):
            _write(path := Path(folder) / "table.csv", n_features)
            applet = AppletDriver(browser.new_page(viewport=DESKTOP)).go(server.url)
            rows.append([f"{ROWS:,} × {n_features}", *_measure(browser, applet, path)])
            applet.page.close()
    return table(["Table", "Preview", "Load and learn", "Play", "Save SVG", "Save CSV"], rows)
