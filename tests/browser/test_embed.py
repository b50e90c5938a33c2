import pytest
from playwright.sync_api import expect

from somlab.core import SOM, make_pattern
from tests.browser.driver import FRAME, AppletDriver, accessibility_violations, fragment
from tests.browser.hosting import HOSTILE, HOSTILE_DATA, course_site, overflow
from tests.browser.own_data import iris_scene

HORSESHOE = make_pattern("horseshoe", scatter=0.05)
FEW = {"controls": ["play", "start", "readout"]}
SANDBOX = 'sandbox="allow-scripts"'


@pytest.fixture(scope="module")
def visit():
    with course_site() as visit:
        yield visit


def iframe(url, extra="", width=700, height=520, **scene):
    size = f'width="{width}" height="{height}" style="border:0;display:block"'
    return f'<iframe title="SOM" src="{url}/embed{fragment(**scene)}" {size} {extra}></iframe>'


def test_three_sandboxed_frames_behind_nginx_are_each_their_own(visit, new_page, nginx_url):
    page, answers = new_page(), []
    page.on("response", lambda answer: answers.append(answer))
    body = "<input autofocus aria-label=Notes>" + "".join(
        iframe(nginx_url, SANDBOX, embed=FEW | extra, view={"speed": 4})
        for extra in ({}, {"title": "Second"}, {"autoplay": True})
    )
    first, second, third = visit(page, body)
    first.ready()
    assert page.evaluate("document.activeElement.tagName") == "INPUT"
    assert overflow(first.frame) == [0, 0]
    assert first.canvas.bounding_box()["width"] > 670

    first.choose("RI").click("Play").settled()
    assert first.fvus == [
        SOM(init="ri", random_state=first.model["random_state"]).fit(HORSESHOE).fvu_
    ]
    assert second.ready().model == {"kind": "som"}
    expect(third.step).to_have_text("Step 0")
    runs = [answer for answer in answers if answer.url.endswith("/api/run")]
    assert all(answer.url.startswith(nginx_url) for answer in answers[1:])
    assert {answer.headers.get("transfer-encoding") for answer in runs} == {"chunked"}

    # The sandbox forbids a new tab, so the link is offered as text.
    first.frame.get_by_role("link", name="Open in SOM Lab").click()
    link = first.frame.get_by_role("textbox").input_value()
    assert AppletDriver(new_page()).go(link).fvus == first.fvus
    first.click("Close")

    first.canvas.hover()
    page.mouse.wheel(0, 2000)
    expect(third.status).to_contain_text("Converged")


def test_a_long_run_shows_through_nginx_before_it_ends(visit, new_page, nginx_url):
    data = {"pattern": {"name": "spiral", "scatter": 0.05, "n_points": 20_000}}
    body = iframe(nginx_url, SANDBOX, data=data, methods=[{"model": {"kind": "gsom"}}], embed=FEW)
    [embed] = visit(new_page(), body)
    embed.ready().read("""applet.onRender(() => {
        const {last, finished} = applet.player;
        if (last > 0 && !finished) window.sawPart = true;
    })""")
    embed.click("Play").until("window.sawPart || applet.player.finished")
    assert embed.read("window.sawPart")


def test_autoplay_yields_to_slides_and_to_reduced_motion(visit, new_page, server_url):
    body = iframe(server_url, embed={"autoplay": True}, view={"speed": 0.25})
    [embed] = visit(page := new_page(), body)
    expect(embed.button("Pause")).to_be_visible()
    for message, button in (("slide:stop", "Play"), ("slide:start", "Pause")):
        page.evaluate("message => frames[0].postMessage(message, '*')", message)
        expect(embed.button(button)).to_be_visible()

    page.emulate_media(reduced_motion="reduce")
    [calm] = visit(page, body)
    calm.ready().page.wait_for_timeout(300)
    expect(calm.step).to_have_text("Step 0")


def test_a_run_on_a_transparent_slide_starts_again_when_it_shows(visit, new_page, server_url):
    growing = [{"model": {"kind": "gsom"}}]
    body = iframe(server_url, embed={"autoplay": True}, methods=growing, step=2)
    [embed] = visit(page := new_page(), body)
    expect(embed.button("Pause")).to_be_visible()
    embed.until("applet.player.finished && (applet.player.step = 400)")
    page.evaluate("frames[0].postMessage('slide:start', '*')")
    embed.until("applet.player.playing && applet.player.step < 400", seconds=2)


def test_play_stays_in_a_phone_frame_with_a_card_beside_the_canvas(open_applet):
    scene = {"view": {"explain": True}, "embed": FEW}
    embed = open_applet("/embed", scene=scene, viewport={"width": 360, "height": 520})
    expect(embed.frame.locator("#companions")).to_be_visible()
    expect(embed.button("Play")).to_be_in_viewport(ratio=1)


def test_a_narrow_frame_asks_once_for_the_height_it_needs(visit, new_page, server_url):
    [embed] = visit(page := new_page(), iframe(server_url, 'class="resizes"', width=320))
    embed.ready()
    page.wait_for_function("heights.length && frames.length")
    page.wait_for_timeout(400)
    [height] = page.evaluate("heights")
    assert height > 520
    assert overflow(embed.frame) == [0, 0]
    page.evaluate("document.querySelector('iframe').width = 700")
    page.wait_for_function("heights.at(-1) === 520")


def test_reset_outlives_a_reload_and_the_autosave_is_untouched(open_applet, server_url):
    embed = open_applet("/embed", scene={"step": 3, "embed": {"title": "Mine"}}, viewport=FRAME)
    authored, entries = embed.page.url, embed.read("history.length")
    embed.drag((5, 50), (15, 60)).choose("RI")
    drawn = len(embed.points)
    embed.page.wait_for_timeout(600)
    assert embed.page.url != authored
    embed.page.reload()
    assert len(embed.ready().points) == drawn > 500
    embed.click("Reset").until("applet.scene.data.pattern")
    expect(embed.step).to_contain_text("Step 3")
    assert embed.settled().model == {"kind": "som"}
    assert embed.read("history.length") == entries
    stored = "[sessionStorage.length, localStorage.length, await indexedDB.databases()]"
    assert embed.read(stored) == [0, 0, []]


def test_a_link_that_fails_shows_no_other_scene(new_page, server_url):
    page = new_page(FRAME)
    page.goto(f"{server_url}/embed{fragment()[:-9]}")
    expect(page.get_by_role("alert")).to_contain_text("cut off")
    expect(page.locator("canvas")).to_be_hidden()
    assert accessibility_violations(page) == []
    AppletDriver(page).go(f"{server_url}/embed{fragment()}")


@pytest.mark.parametrize(
    ("controls", "scheme"),
    [(None, "light"), (["play", "start"], "dark"), (["timeline", "readout", "width"], "light")],
)
def test_it_fits_is_accessible_and_keeps_text_as_text(open_applet, controls, scheme):
    brief = {"title": HOSTILE, "task": HOSTILE, "controls": controls}
    scene = {"data": HOSTILE_DATA, "embed": brief} if controls else {"embed": brief}
    embed = open_applet("/embed", scene=scene, viewport=FRAME, color_scheme=scheme)
    expect(embed.page.get_by_role("heading", level=1)).to_have_text(HOSTILE)
    expect(embed.page.locator("#task")).to_have_text(HOSTILE)
    expect(embed.page.locator("#injected")).to_have_count(0)
    assert overflow(embed.page) == [0, 0]
    assert accessibility_violations(embed.page) == []
    embed.page.set_viewport_size({"width": 320, "height": 520})
    assert overflow(embed.page)[0] == 0


def test_a_sparse_panel_opens_only_its_first_fold_even_if_that_loads_late(open_applet):
    scene = iris_scene() | {"embed": {"controls": ["play", "more"]}}
    embed = open_applet("/embed", scene, viewport=FRAME)
    expect(embed.frame.locator("details[open] > summary")).to_have_text(["Scaling and reduction"])
