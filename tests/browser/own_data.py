"""Handing tables to the page, and taking files from it, as a user does."""

import contextlib
import io
import re

from playwright.sync_api import expect
from sklearn.datasets import load_iris

CLIPBOARD = ["clipboard-read", "clipboard-write"]


def iris_scene(shape=(5, 7), lattice="hexagonal", **view):
    iris = load_iris()
    data = {
        "name": "Iris",
        "points": iris.data.tolist(),
        "features": iris.feature_names,
        "classes": iris.target.tolist(),
        "class_names": iris.target_names.tolist(),
        "preparation": {"scale": "zscore"},
    }
    model = {"shape": shape, "lattice": lattice, "width": 2}
    return {"data": data, "methods": [{"model": model}], "view": {"map": "u_matrix"} | view}


def previewed(applet):
    """Waits for the reader's answer, and gives the line that sums it up."""
    summary = applet.frame.locator(".preview-dialog .summary")
    expect(summary).not_to_have_text("Reading…")
    return summary.inner_text()


def choose_file(applet, path):
    applet.click("Open data…")
    with applet.page.expect_file_chooser() as chooser:
        applet.click("Choose a file…")
    chooser.value.set_files(path)


def drop(applet, path, last_place=(300, 200)):
    """A real drag from the desktop, which only the DevTools protocol can make."""
    session = applet.page.context.new_cdp_session(applet.page)
    data = {"items": [], "files": [str(path)], "dragOperationsMask": 1}
    for kind, (x, y) in [("dragEnter", (300, 200)), ("dragOver", (300, 200)), ("drop", last_place)]:
        session.send("Input.dispatchDragEvent", {"type": kind, "x": x, "y": y, "data": data})
    session.detach()


def paste(applet, text):
    applet.page.evaluate("text => navigator.clipboard.writeText(text)", text)
    applet.page.keyboard.press("ControlOrMeta+v")


def load(applet):
    """Presses Load, and waits until the map has learned."""
    previewed(applet)
    applet.read("void (globalThis.before = applet.scene.data)")
    applet.click("Load").until("applet.scene.data !== globalThis.before")
    return applet.settled()


def set_role(applet, column, role):
    applet.frame.get_by_label(f"Role of {column}", exact=True).select_option(label=role)
    return previewed(applet)


def saved(applet, button, folder):
    with applet.page.expect_download() as download:
        applet.click(button)
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def python_code(applet):
    applet.click("Export").choose("Python")
    code = applet.frame.get_by_label("Python code").input_value()
    applet.click("Close")
    return code


def run_python(code, folder):
    """The figure at the end of each line that the code prints, and its variables."""
    variables, printed = {}, io.StringIO()
    with contextlib.chdir(folder), contextlib.redirect_stdout(printed):
        exec(code, variables)
    return [float(it) for it in re.findall(r"FVU (\S+)\n", printed.getvalue())], variables


def overflows(applet):
    """Whether the page, or a dialog on it, scrolls sideways."""
    boxes = "[document.documentElement, ...document.querySelectorAll('dialog, dialog > .body')]"
    return applet.frame.evaluate(f"{boxes}.some(it => it.scrollWidth > it.clientWidth + 1)")
