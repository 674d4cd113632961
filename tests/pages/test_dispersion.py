"""The dispersion page, and through it the live sliders and charts that every page uses."""

import csv
import io

import pytest

from fusion_core import dispersion

CLIENT_MEAN = "Client mean, utterance 1"


def gap(prior, **options):
    return f"{dispersion(prior, method='sorted', **options):.2f}"


def cursor(viewer):
    dot = viewer.traces("gap")[-1]
    return dot["x"][0], dot["y"][0]


def test_on_a_phone_the_main_slider_stays_beside_its_charts(visit):
    viewer = visit("dispersion", size=(390, 800))
    assert viewer.plot("densities").bounding_box()["y"] < viewer.slider(CLIENT_MEAN).bounding_box()["y"]
    viewer.plot("densities").scroll_into_view_if_needed()
    box = viewer.slider("Prior score").bounding_box()
    assert 0 < box["y"] < 800 - box["height"]
    assert box["width"] > 300


def test_opens_by_its_link_on_the_papers_numbers(visit):
    viewer = visit("dispersion")
    assert "from 2.00 to 3.27" in viewer.readout("sentence")
    assert "gap 2.67" in viewer.plot("densities").text_content()
    assert viewer.page.get_by_test_id("stSidebar").count() == 0


def test_a_handle_moves_its_curve_its_slider_and_the_gap_before_python_hears_of_it(visit):
    viewer = visit("dispersion?prior=0.5")

    def drag(name, to):
        plot = viewer.plot("densities")
        across = plot.evaluate("({_fullLayout: {xaxis}}, at) => xaxis._offset + xaxis.d2p(at)", to)
        grip = viewer.page.locator(f'.handles [data-slider="{name}"]')
        grip.hover()
        viewer.page.mouse.down()
        viewer.page.mouse.move(plot.bounding_box()["x"] + across, grip.bounding_box()["y"], steps=5)
        return viewer.settle()

    drag("client1", 2.5)
    assert f"to {gap(0.5, client_means=(2.5, 0.8))}" in viewer.readout("sentence")
    curve = next(trace for trace in viewer.traces("densities") if trace.get("name") == "Clients, utterance 1")
    assert curve["x"][curve["y"].index(max(curve["y"]))] == 2.5
    assert viewer.slider(CLIENT_MEAN).input_value() == "2.5"
    assert "client1" not in viewer.page.url
    assert "client1=2.5" in viewer.release().page.url
    drag("impostor2", -5).release()
    drag("prior", -1)
    expected = gap(-1, client_means=(2.5, 0.8), impostor_means=(-1.3, -3))
    assert f"gap {expected}" in viewer.plot("densities").text_content()


def test_a_link_opens_the_tab_of_its_setting_and_then_the_viewer_chooses(visit):
    assert visit("dispersion?ratio=1.6").traces("eer")
    viewer = (
        visit("dispersion").click("Spreads and simulation").type("Impostors' spread, times clients'", 1.6)
    )
    assert viewer.traces("densities")
    viewer.open("dispersion?pairing=spoken")
    assert viewer.click("Opposite").traces("cloud")
    assert viewer.click("As spoken").click("Bell curves").traces("densities")
    assert visit(viewer.page.url.rpartition("/")[2]).traces("densities")
    assert "to 3.27" not in viewer.click("The gap").type(CLIENT_MEAN, 2).readout("sentence")


def test_personal_priors_come_with_the_average_that_is_told_the_same(visit):
    viewer = visit("dispersion?priors=personal")
    at_zero = {trace["name"]: trace["y"][40] for trace in viewer.traces("eer") if len(trace["y"]) > 40}
    assert at_zero["Average less the prior"] < at_zero["Sorted"] < at_zero["Equal weight"]
    assert f"same personal priors, gets {at_zero['Average less the prior']:.1%}" in viewer.readout("sentence")


def test_everything_follows_the_held_thumb_and_the_link_follows_the_release(visit):
    viewer = visit("dispersion?view=gap")
    viewer.hold("Prior score", 5 / 8)
    viewer.settle()
    assert "At a prior of 1, " in viewer.readout("sentence")
    assert "to 2.77" in viewer.readout("sentence")
    assert cursor(viewer) == pytest.approx((1, 2.7672), abs=1e-4)
    assert "prior" not in viewer.page.url
    viewer.release()
    assert viewer.page.url.endswith("dispersion?view=gap&prior=1")
    assert visit("dispersion?prior=1").readout("sentence") == viewer.readout("sentence")
    viewer.page.go_back()
    assert viewer.settle().slider("Prior score").input_value() == "0"


def test_other_sliders_move_the_picture_before_release(visit):
    viewer = visit("dispersion").click("Spreads and simulation")
    viewer.hold("Prior variance", 1)
    viewer.wait_to_read("sentence", f"to {gap(0, prior_variance=5)}")
    viewer.release().hold("Prior score", 5 / 8)
    viewer.wait_to_read("sentence", f"to {gap(1, prior_variance=5)}")


def test_after_a_long_wild_drag_the_page_and_the_link_agree_with_the_thumb(visit):
    viewer = visit("dispersion").click("Spreads and simulation")
    viewer.hold("Prior variance", 0.5)
    box = viewer.slider("Prior variance").bounding_box()
    for turn in range(12):
        viewer.page.mouse.move(box["x"] + box["width"] * (0.1, 0.9)[turn % 2], box["y"] + 10, steps=20)
    viewer.page.mouse.up()
    variance = viewer.slider("Prior variance").input_value()
    viewer.page.wait_for_url(f"**variance={variance}")
    assert f"to {gap(0, prior_variance=float(variance))}" in viewer.settle().readout("sentence")


def test_a_sketched_frame_is_where_plotly_then_draws_it(visit):
    viewer = visit("dispersion?view=gap")
    boxes = """() => [...document.querySelectorAll('[data-name=gap] :is(.point, .js-line)')]
        .filter((shape) => shape.closest('.scatterlayer'))
        .map((shape) => shape.getBoundingClientRect().x)"""
    before = viewer.page.evaluate(boxes)
    sketched = viewer.slider("Prior score").evaluate(
        f"(range) => {{ range.value = 2; range.dispatchEvent(new Event('input')); return ({boxes})(); }}"
    )
    assert sketched != before
    assert viewer.settle().page.evaluate(boxes) == pytest.approx(sketched, abs=0.1)


def test_keyboard_typed_values_and_presets(visit):
    viewer = visit("dispersion?view=gap")
    for _ in range(5):
        viewer.slider("Prior score").press("ArrowRight")
    assert viewer.settle().page.url.endswith("prior=0.5")
    viewer.type("Prior score", "−0,123")
    assert cursor(viewer) == pytest.approx((-0.123, dispersion(-0.123, method="sorted")))
    assert "Type a number from -4 to 4" in viewer.type("Prior score", 99).text()
    viewer.type("Prior score", 2).click("Widest gap")
    assert viewer.slider("Prior score").input_value() == "0"
    viewer.click("Error rate").click("Personal").click("Reset")
    assert viewer.page.url.endswith("/dispersion?view=errors")
    assert "one shared prior" in viewer.text()


def test_touch_moves_the_slider(visit):
    viewer = visit("dispersion", size=(390, 844), has_touch=True, is_mobile=True)
    track = viewer.slider("Prior score")
    track.tap(position={"x": track.bounding_box()["width"] - 2, "y": 16})
    assert viewer.settle().page.url.endswith("prior=4")


def test_a_mangled_link_falls_back_to_the_defaults(visit):
    viewer = visit("dispersion?prior=nan&std=-4&variance=%00&pairing=<b>&seed=1e99&what=ever")
    assert "from 2.00 to 3.27" in viewer.readout("sentence")


def test_charts_keep_their_zoom_and_hidden_traces(visit):
    viewer = visit("dispersion?view=gap").click("Spreads and simulation")
    plot = viewer.plot("gap")
    plot.locator(".legendtoggle").nth(1).click()
    box = plot.bounding_box()
    viewer.page.mouse.move(box["x"] + 150, box["y"] + 60)
    viewer.page.mouse.down()
    viewer.page.mouse.move(box["x"] + 330, box["y"] + 170, steps=4)
    viewer.release()
    zoomed = plot.evaluate("plot => plot.layout.xaxis.range")
    assert -4 < zoomed[0] < zoomed[1] < 4
    viewer.type("Prior score", 0.33).type("Prior variance", 2)
    assert plot.evaluate("plot => plot.layout.xaxis.range") == zoomed
    assert viewer.traces("gap")[1]["visible"] == "legendonly"
    viewer.click("Reset zoom")
    assert plot.evaluate("plot => plot.layout.xaxis.range") == [-4, 4]


def test_a_chart_saves_its_data_and_picture(visit):
    viewer = visit("dispersion?view=gap")

    def saved(kind):
        with viewer.page.expect_download() as download:
            viewer.page.get_by_label(f"Save as {kind}: The gap between").click()
        return download.value.path().read_bytes()

    rows = list(csv.DictReader(io.StringIO(saved("CSV").decode("utf-8-sig"))))
    [row] = [row for row in rows if row["series"] == "Sorted" and row["Prior score"] == "1"]
    assert float(row["Gap"]) == pytest.approx(2.7672, abs=1e-4)
    assert b"simulated" in saved("SVG")
    assert saved("PNG").startswith(b"\x89PNG")
