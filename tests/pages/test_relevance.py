"""The relevance page, in a browser."""

import re

import pytest

from fusion_core.assessment import evaluate
from fusion_core.evaluation.sweep import RELEVANCES
from fusion_core.scores.simulated import simulate_population, simulate_study
from fusion_core.scores.writer import write_scores
from fusion_core.settings import Settings
from ui.scores.source import default_scores


def tiles(trials, development=None, **settings):
    results = evaluate(trials, development=development, settings=Settings(**settings)).main.results
    return " ".join(
        f"{name.title()} {results[name].eer.value:.2%}" for name in ("local", "adapted", "global")
    )


def upload(viewer, data):
    viewer.click("Upload your own scores")
    viewer.page.locator("input[type=file]").set_input_files(
        {"name": "mine.csv", "mimeType": "text/csv", "buffer": data}
    )
    viewer.page.wait_for_url("**had=upload")
    return viewer.settle()


def test_real_scores_give_the_commands_figures_and_every_chart_follows_the_held_thumb(visit):
    scores = default_scores()
    viewer = visit("relevance")
    assert viewer.readout("eers") == tiles(scores.trials, scores.development)
    assert viewer.plot("eer").locator(".scatterlayer .js-line").count() == 4

    viewer.hold("Relevance factor", 1)
    assert "at r = ∞" in viewer.settle().readout("sentence")
    assert "r=" not in viewer.page.url
    *_, crowd, adapted = viewer.traces("plane")
    assert adapted["x"] == crowd["x"]
    assert viewer.release().page.url.endswith("relevance?r=inf")
    *_, crowd, adapted, _ = viewer.click("Every threshold").traces("det")
    assert adapted["y"] == crowd["y"]

    viewer.click("Other methods").type("Relevance factor", 3.3).type("Personal client samples", 3)
    viewer.click("Systems, trials and seed").click("Words (n-gram)")
    assert "Auto fusion" in viewer.plot("eer").text_content()
    assert len(viewer.traces("eer")[-3]["x"]) == len(RELEVANCES) + 1
    rest = scores.trials.select([name for name in scores.trials.systems if name != "WORD_NGM"])
    assert viewer.readout("eers") == tiles(rest, scores.development, relevance=3.3, client_samples=3)


def test_simulated_users_who_are_alike_gain_nothing(visit):
    viewer = visit("relevance?data=simulated")
    assert viewer.readout("eers") == tiles(*simulate_study())
    assert "fewer errors than one rule for all" in viewer.readout("sentence")
    viewer.hold("How much users differ", 0)
    assert viewer.settle().readout("eers") == tiles(*simulate_study(difference=0))
    assert "more errors than one rule for all" in viewer.release().readout("sentence")


def test_a_link_picks_the_user_and_redrawing_moves_only_the_personal_lines(visit):
    viewer = visit("relevance?data=simulated&user=user+07&r=4")
    trials = simulate_study()[0]
    first = viewer.traces("plane")
    assert sorted(x for trace in first[:4] for x in trace["x"]) == sorted(
        trials.scores[trials.ids["user"] == "user 07", 0]
    )
    assert "4 client, trusted 50%" in viewer.readout("plane")
    *_, local, crowd, _ = viewer.click("Redraw the samples").traces("plane")
    assert local["x"] != first[-3]["x"]
    assert crowd["x"] == first[-2]["x"]
    assert "= 0.500" in viewer.click("Show the maths").page.locator(".katex annotation").first.text_content()
    assert "95% interval" in viewer.click("Every method at this r, with intervals").readout("gains")


def test_a_preset_finds_the_lowest_point_despite_a_mangled_link(visit):
    viewer = visit("relevance?data=simulated&r=-1&clients=x&user=<b>&draw=nan&difference=7").click(
        "Fewest errors"
    )
    *_, curve, _, dot = viewer.traces("eer")
    assert dot["y"] == [min(curve["y"])]


@pytest.mark.parametrize("data", ["noisy", "quiet", "simulated"])
def test_starved_of_samples_local_fusion_loses_for_the_user_shown(visit, data):
    viewer = visit(f"relevance?data={data}").click("Starved of samples")
    local, crowd = re.search(r"local (\d+)%.*global (\d+)%", viewer.readout("plane")).groups()
    assert int(local) > int(crowd)
    assert "A typical user" in viewer.text()


def test_the_typical_user_stays_while_the_samples_change(visit):
    def dots():
        return sorted(x for trace in viewer.traces("plane")[:4] for x in trace["x"])

    viewer = visit("relevance?data=simulated")
    before = dots()
    viewer.type("Personal client samples", 7)
    assert dots() == before


def test_an_upload_drives_the_page(visit):
    trials = simulate_population(users=12, systems=3, seed=9, prefix="<i>caller</i>")
    viewer = upload(visit("relevance?data=simulated"), write_scores(trials))
    assert viewer.readout("eers") == tiles(trials)
    assert "Your upload" in viewer.text()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"user,label,a\nann,client,1.5\nann,client,2.5", "impostor"),
        (b"label,a\nclient,1.5\nimpostor,0.5", "need a user column"),
    ],
)
def test_a_table_that_cannot_be_adapted_gets_its_cause(visit, data, cause):
    viewer = upload(visit("relevance"), data)
    assert re.search(cause, " ".join(viewer.page.get_by_test_id("stAlert").all_inner_texts()))
