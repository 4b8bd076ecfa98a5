"""The report in headless Chromium."""

import io
import json
import shutil
from contextlib import contextmanager

import numpy as np
import pytest
from fake_run import particles, write_run
from matplotlib.image import imread
from slosh_analysis.cli import main
from slosh_analysis.program import scene_text

sync_api = pytest.importorskip("playwright.sync_api")

MARKUP = "</script><img src=x onerror=alert(1)><b>$data</b> &lt;"


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    with sync_api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--enable-unsafe-swiftshader"])


@contextmanager
def report_page(browser, folder):
    """Fails on any error in the page, and on any request for something outside it."""
    assert main(["report", str(folder)]) == 0
    address, faults = (folder / "report.html").as_uri(), []
    with browser.new_context(offline=True, viewport={"width": 800, "height": 600}) as context:
        page = context.new_page()
        page.set_default_timeout(120_000)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("request", lambda r: r.url.startswith((address, "data:", "blob:")) or faults.append(r.url))
        page.goto(address)
        yield page
    assert faults == []


@pytest.fixture(scope="module")
def page(browser, tmp_path_factory):
    folder = write_run(tmp_path_factory.mktemp("run") / "<i>run", dict.fromkeys([0, 0.5, 1], range(1000)))
    scene = {"tank": {"min": [0, 0, 0], "max": [2, 1, 1]}, "probe": [{"name": MARKUP, "kind": "level"}]}
    (folder / "scene.toml").write_text(scene_text(scene))
    (folder / "probes.csv").write_text(f"time,{MARKUP}\n0,nan\n0.5,0.3\n1,0.4\n")
    (folder / "stats.csv").write_text(
        "time,step,kinetic_energy,potential_energy,mean_compression\n0,0,0,9,0\n1,50,3,5,0.001\n2,"
    )
    (folder / "summary.json").write_text(json.dumps({"steps": 20, "phase_seconds": {"sort": 1, MARKUP: 2}}))
    with report_page(browser, folder) as page:
        yield page


def shown(page, path):
    return np.array(page.evaluate(f"Array.from(document.getElementById('view').data[0].{path})"))


def coloured_pixels(png):
    return np.count_nonzero(np.ptp(imread(png)[..., :3], axis=2) > 0.2)


def test_plots_of_a_run_in_progress(page):
    titles = ["Energy (J)", "Mean compression (%)", "Probes: level (m)", "Time by phase (s)"]
    assert page.locator("h2").all_text_contents() == titles
    assert page.locator(".chart").first.evaluate("chart => chart.data[0].y") == [9, 8]
    assert page.locator("dd").first.text_content() == "in progress"


def test_names_stay_text(page):
    assert page.locator("h1").text_content() == "<i>run"
    assert MARKUP in page.locator("pre").text_content()
    assert MARKUP in page.locator(".legendtext").all_text_contents()
    assert MARKUP in [label.strip() for label in page.locator(".ytick").all_text_contents()]


def test_the_slider_and_the_field_show_the_runs_values(page):
    page.fill("#time", "2")
    page.select_option("#field", "pressure (Pa)")
    assert page.locator("#clock").text_content() == "t = 1 s"
    expected = particles(range(1000), 1)
    np.testing.assert_allclose(np.sort(shown(page, "x")), np.sort(expected["position"][:, 0]), atol=1e-4)
    # The ids, and so the pressure, grow by 100 for each 0.1 m of z.
    np.testing.assert_allclose(shown(page, "marker.color"), 1000 * shown(page, "z") + 50, atol=55)


def test_point_size_and_screenshot(page):
    page.fill("#size", "1")
    small = coloured_pixels(io.BytesIO(page.locator("#view").screenshot()))
    page.fill("#size", "8")
    large = coloured_pixels(io.BytesIO(page.locator("#view").screenshot()))
    assert large > 2 * small > 0
    with page.expect_download() as download:
        page.click("#screenshot")
    with download.value.path().open("rb") as png:
        assert coloured_pixels(png) > large


def test_orbit_while_playing_then_pause(page):
    def bearing():
        eye = page.evaluate("document.getElementById('view').layout.scene.camera.eye")
        return np.arctan2(eye["y"], eye["x"])

    def await_next_frame():
        page.wait_for_function("was => time.value != was", arg=page.input_value("#time"))

    page.fill("#rate", "2")
    page.click("#play")
    before = bearing()
    page.locator("#view").hover()
    view = page.locator("#view").bounding_box()
    page.locator("#view").evaluate("view => new Promise(drawn => view.once('plotly_react', drawn))")
    page.mouse.down()
    page.mouse.move(view["x"] + view["width"] / 2 + 150, view["y"] + view["height"] / 2, steps=2)  # a flick
    await_next_frame()
    page.mouse.up()
    # The clock moves on while a drag holds the picture still, so wait for frames that were really drawn.
    for _ in range(2):
        page.locator("#view").evaluate("view => new Promise(drawn => view.once('plotly_react', drawn))")
    page.click("#play")
    assert abs(bearing() - before) > 0.05
    paused_at = page.input_value("#time")
    page.wait_for_timeout(700)
    assert (page.input_value("#time"), page.locator("#play").text_content()) == (paused_at, "Play")


def test_a_drag_just_after_a_new_frame_is_not_lost(page):
    # The events are made in the page, since those from outside could arrive too late to be lost.
    turn = page.evaluate("""() => {
      const scene = view._fullLayout.scene._scene, eye = () => scene.getCamera().eye;
      const point = (type, clientX, buttons) => scene.glplot.canvas.dispatchEvent(
          new MouseEvent(type, {clientX, clientY: 200, buttons, bubbles: true}));
      const before = eye();
      field.onchange();
      point("mousemove", 300, 0);
      point("mousedown", 300, 1);
      for (const start = performance.now(); performance.now() < start + 2;);
      point("mousemove", 400, 1);
      point("mouseup", 400, 0);
      return Math.atan2(eye().y, eye().x) - Math.atan2(before.y, before.x);
    }""")
    assert abs(turn) > 0.05


@pytest.mark.parametrize("snapshots", [{}, {0: []}])
def test_a_run_that_has_only_begun(snapshots, browser, tmp_path):
    (write_run(tmp_path, snapshots) / "stats.csv").write_text("time,step,kinetic_energy\n")
    with report_page(browser, tmp_path) as page:
        assert page.locator("#player" if snapshots else "#no-snapshots").is_visible()
