import json
import re
from urllib.parse import parse_qs, urlparse

import numpy as np
import pytest

from fusion_core.experiments.multilevel_results import payoff_rows
from fusion_core.shipped import DATA_FOLDER
from fusion_core.systems.levels.catalogue import SUBSYSTEMS
from ui.text import system_label

FOLDER = DATA_FOLDER / "multilevel"
SUMMARY = json.loads((FOLDER / "noisy" / "summary.json").read_text())
ROWS = {(row["kind"], row["name"]): row for row in SUMMARY["tables"]}


def shows(viewer, rates):
    tiles = viewer.readout("tiles")
    return all(f"{name.title()} fusion {rates[name]:.2%}" in tiles for name in ("global", "local", "adapted"))


def click_point(viewer, chart, x, y):
    plot = viewer.plot(chart)
    plot.scroll_into_view_if_needed()
    across, down = plot.evaluate(
        "(plot, at) => ['xaxis', 'yaxis'].map((name) => plot._fullLayout[name])"
        ".map((axis, i) => axis._offset + axis.l2p(at[i]))",
        [x, y],
    )
    box = plot.bounding_box()
    viewer.page.mouse.move(box["x"] + across, box["y"] + down, steps=3)
    viewer.page.wait_for_selector(".hovertext")
    viewer.page.mouse.click(box["x"] + across, box["y"] + down)


def test_it_opens_on_the_clip_and_veils_a_level_that_is_not_fused(visit):
    viewer = visit("subsystems")
    rate = ROWS["individual", "WORD_NGM"]["eer"]["global"]
    assert f"n-gram {rate:.1%}" in viewer.plot("levels").text_content()
    assert viewer.plot("levels").evaluate("plot => plot.layout.shapes") == []
    viewer.click("Words (n-gram)")
    assert viewer.plot("levels").evaluate("plot => plot.layout.shapes.map((shape) => shape.y0)") == [0]


def test_the_runs_gains_and_losses_and_quiet_calls_are_one_click_away(visit):
    def drawn():
        traces = (trace for trace in viewer.traces("pays") if "customdata" in trace)
        return {(group, label): ratio for trace in traces for group, label, ratio, *_ in trace["customdata"]}

    viewer = visit("subsystems").click("When it pays")
    rows = {(row.group, row.label): row.ratio.value for row in payoff_rows(FOLDER)}
    assert drawn() == pytest.approx({row: ratio for row, ratio in rows.items() if "ZT-norm" not in row[0]})
    assert min(drawn().values()) < 1 < max(drawn().values())
    noisy = SUMMARY["conditions"]["all5"]["eer"]
    gain = 1 - noisy["adapted"] / min(noisy[system] for system in ROWS["all per level", "1234"]["systems"])
    assert f"On noisy LibriSpeech calls, adapted fusion makes {gain:.0%} fewer" in viewer.readout("evidence")
    viewer.click("Add ZT-norm, a rival to the paper's normalisation")
    assert drawn() == pytest.approx(rows)
    quiet = json.loads((FOLDER / "summary.json").read_text())["conditions"]["all5"]["eer"]
    viewer.page.get_by_test_id("stButtonGroup").get_by_text("Quiet calls").click()
    assert shows(viewer.settle().click("Alone and fused"), quiet)


def test_ticks_and_clicked_rows_give_the_runs_own_figures(visit):
    viewer = visit("subsystems?view=fused")
    assert shows(viewer, ROWS["all per level", "1234"]["eer"])
    viewer.page.get_by_role("button", name="Words (n-gram)").click()
    assert shows(viewer.settle(), ROWS["all per level", "123"]["eer"])

    viewer.click("The paper's tables")
    ours, all5, _ = (trace for trace in viewer.traces("tables") if trace["type"] == "scatter")
    assert all5["text"][-3:] == ["7.96", "8.11", "5.37"]
    cell = [details[0] for details in ours["customdata"]].index("Both of level 3")
    click_point(viewer, "tables", ours["x"][cell], ours["y"][cell])
    assert shows(viewer.settle().click("Alone and fused"), ROWS["unilevel", "3"]["eer"])
    assert parse_qs(urlparse(viewer.page.url).query)["systems"] == ROWS["unilevel", "3"]["systems"]


@pytest.mark.parametrize("condition", ["other_chapter", "strict_samples"])
def test_the_stricter_conditions_match_the_summary(visit, condition):
    results = SUMMARY["conditions"][condition]["comparisons"][-1]["results"]
    assert shows(
        visit(f"subsystems?view=fused&trials={condition}"), {each["name"]: each["eer"] for each in results}
    )


def test_a_click_in_the_zoo_opens_that_user(visit):
    viewer = visit("subsystems?view=users")
    gains = next(trace for trace in viewer.traces("zoo") if trace["name"] == "Gains")
    at = int(np.argmax(gains["y"]))
    click_point(viewer, "zoo", gains["x"][at], gains["y"][at])
    viewer.page.wait_for_url("**/relevance?*")
    viewer.settle()
    assert parse_qs(urlparse(viewer.page.url).query)["user"] == [gains["customdata"][at][0]]


def test_the_headline_gives_the_best_system_the_same_samples(visit):
    sentence = visit("subsystems").readout("sentence")
    [best] = (name for name in SUBSYSTEMS if f"best single system, {system_label(name)}" in sentence)
    rate = re.search(r"([\d.]+%) of that system adapted with the same samples", sentence)[1]
    assert f"Adapted {rate}" in visit(f"relevance?systems={best}").readout("eers")


def test_nothing_ticked_says_so(visit):
    assert "No system is ticked" in visit("subsystems?systems=(none)").readout("sentence")


@pytest.mark.parametrize("has_users", [True, False])
def test_an_upload_with_its_own_systems(visit, has_users):
    rng = np.random.default_rng(0)
    lines = ["user," * has_users + "label,<b>face</b>,voice,flat"] + [
        f"<i>{at % 12}," * has_users + f"{'client' if at < 120 else 'impostor'},"
        f"{rng.normal(2 * (at < 120)):.4f},{rng.normal(at < 120):.4f},0.5"
        for at in range(600)
    ]
    viewer = visit("subsystems?view=tables").click("Upload your own scores")
    file = {"name": "mine.csv", "mimeType": "text/csv", "buffer": "\n".join(lines).encode()}
    viewer.page.locator("input[type=file]").set_input_files(file)
    viewer.page.get_by_text("Yours", exact=True).wait_for()
    sentence = viewer.settle().readout("sentence")
    assert sentence.startswith(f"On mine.csv, {'adapted' if has_users else 'global'} fusion of 2 systems")
    assert "<b>face</b>" in sentence
    assert "<b>face</b>" in viewer.plot("tables").text_content()
    assert "Paper, ALL5" not in viewer.text()
    assert ("need a user column" in viewer.click("Who gains").text()) != has_users
    assert "flat" in viewer.text()
    assert "mine.csv" in viewer.click("When it pays").plot("pays").text_content()
