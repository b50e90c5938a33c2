"""Links, reloads and the autosave."""

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.driver import AppletDriver, fragment, horseshoe_stroke

MAKE_LINK = "(await import('./static/js/scene/link.js')).makeLink(applet.shownMoment)"


def state(applet):
    return applet.read("applet.player.position"), applet.model, applet.fvus, applet.picture()


def new_tab(applet, url):
    return AppletDriver(applet.page.context.new_page()).go(url)


def test_a_link_restores_an_edited_comparison_exactly(applet, new_page):
    applet.compare().click("Re-roll").unfold("Layers").tick("Voronoi cells")
    applet.click("Step forward").click("Step forward").settled()
    applet.select("Class", "A").drag((10, 10), (20, 60))
    applet.click("Nodes").drag(applet.nodes[3], (80, 80), pane=1).click("Zoom out")
    applet.click("Step forward").settled()

    opened = AppletDriver(new_page()).go(applet.read(MAKE_LINK))
    np.testing.assert_array_equal(opened.points, applet.points)
    assert state(opened) == state(applet)
    assert opened.finish().fvus == applet.finish().fvus


def test_a_link_made_before_an_edits_mark_holds_the_scene_as_it_was(open_applet, new_page):
    applet = open_applet(scene={"step": 5}).drag((10, 10), (20, 60)).click("Step back").settled()
    assert state(AppletDriver(new_page()).go(applet.read(MAKE_LINK))) == state(applet)


def test_links_are_short(open_applet):
    applet = open_applet().choose("RI").click("Re-roll").type_number("Nodes", 75).finish()
    assert len(applet.read(MAKE_LINK)) < 300

    # Points in no order, all over the canvas, are the worst case.
    points = np.random.default_rng(0).uniform((-20, 0), (120, 100), (500, 2)).round(1)
    applet = open_applet(scene={"data": {"points": points.tolist()}})
    link = applet.read(MAKE_LINK)
    assert len(link) < 3000
    np.testing.assert_array_equal(new_tab(applet, link).points, points)


def test_a_reload_keeps_each_tabs_own_drawing(applet, server_url):
    first = applet.click("Clear").drag(*horseshoe_stroke()).points
    other = new_tab(applet, server_url)
    np.testing.assert_array_equal(other.points, first)
    second = other.drag((10, 10), (90, 10)).points

    for tab, points in [(applet, first), (other, second)]:
        tab.page.reload()
        np.testing.assert_array_equal(tab.ready().points, points)


def test_an_old_tab_never_overwrites_a_newer_drawing(applet, server_url):
    newer = new_tab(applet, server_url).click("Clear").drag(*horseshoe_stroke())
    drawing = newer.points
    np.testing.assert_array_equal(new_tab(applet, server_url).points, drawing)
    newer.page.close()

    applet.finish().page.reload()
    np.testing.assert_array_equal(new_tab(applet, server_url).points, drawing)
    applet.ready().choose("RI").click("Bring it back").until("!applet.scene.data.pattern")
    np.testing.assert_array_equal(applet.points, drawing)


def test_a_link_wins_over_the_autosave_and_never_loses_it(applet, server_url):
    drawing = applet.click("Clear").drag(*horseshoe_stroke()).points
    linked = new_tab(applet, server_url + "/" + fragment())
    assert len(linked.finish().points) == 500
    np.testing.assert_array_equal(new_tab(applet, server_url).points, drawing)

    edited = linked.drag((10, 10), (20, 10)).points
    linked.click("Bring it back").until(f"applet.scene.data.ids.length === {len(drawing)}")
    np.testing.assert_array_equal(linked.points, drawing)
    linked.click("Undo").page.reload()
    np.testing.assert_array_equal(linked.ready().points, edited)


def test_a_link_pasted_into_an_open_tab_opens_and_can_be_undone(applet, server_url):
    drawing = applet.drag((10, 10), (20, 10)).points
    applet.page.goto(server_url + "/" + fragment(data={"pattern": {"name": "c"}}, step=3))
    applet.until("applet.scene.data.pattern?.name === 'c'")
    expect(applet.step).to_contain_text("Step 3")
    np.testing.assert_array_equal(applet.click("Undo").points, drawing)


@pytest.mark.parametrize(
    ("link", "words"),
    [(fragment()[:-9], "cut off"), (fragment(version=2), "newer SOM Lab")],
    ids=["cut", "newer"],
)
def test_a_bad_link_says_why_and_leaves_the_autosave(applet, server_url, link, words):
    drawing = applet.drag((10, 10), (20, 10)).points
    opened = new_tab(applet, f"{server_url}/{link}")
    expect(opened.notice).to_contain_text(words)
    np.testing.assert_array_equal(opened.points, drawing)
    np.testing.assert_array_equal(new_tab(applet, server_url).points, drawing)
