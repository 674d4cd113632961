"""The your_scores page, in a real browser."""

import io
import re
from pathlib import Path

import numpy as np
import pytest

from fusion_core import eer
from fusion_core.assessment import evaluate
from fusion_core.scores.reading.reader import read_scores
from tests.commands.test_evaluate_frames import KEY as FRAME_KEY
from tests.commands.test_evaluate_frames import TABLE, studied
from ui.scores.source import default_scores
from ui.text import with_system_labels

IS_CLIENT = np.arange(600) % 60 < 15
SCORES = (np.random.default_rng(0).normal(size=(2, 600)) + 2 * IS_CLIENT).round(3)
IDS = [f"user{row // 60} call{row}" for row in range(600)]
KEY = [
    f"{ids} {'target' if is_client else 'nontarget'}" for ids, is_client in zip(IDS, IS_CLIENT, strict=True)
]


def kaldi(scores):
    return [f"{ids} {score}" for ids, score in zip(IDS, scores, strict=True)]


def rate(scores):
    return f"{eer(client=scores[IS_CLIENT], impostor=scores[~IS_CLIENT]):.2%}"


def upload(viewer, files):
    viewer.page.locator("input[type=file]").first.set_input_files(
        [
            {"name": name, "mimeType": "text/plain", "buffer": "\n".join(rows).encode()}
            for name, rows in files.items()
        ]
    )
    viewer.page.locator("[class*=st-key-score_remove]").get_by_text(list(files)[-1]).first.wait_for()
    return viewer.settle()


def reads(viewer, key, text):
    """Wait until a readout has this text. On a busy machine it can come after the page has gone quiet."""
    loosely = re.compile(r"\s*".join(map(re.escape, text.split())))
    viewer.page.locator(f'.live-readout[data-name="{key}"]').filter(has_text=loosely).wait_for()


def download(viewer, label):
    with viewer.page.expect_download() as started:
        viewer.page.get_by_role("button", name=label).click()
    return Path(started.value.path()).read_bytes()


def test_the_shipped_scores_follow_the_threshold(visit):
    trials = default_scores().trials
    scores = trials.select(["MFCC_GMM"]).scores[:, 0]
    viewer = visit("your_scores?show=MFCC_GMM")
    assert (
        f"MFCC_GMM {eer(client=scores[trials.is_client], impostor=scores[~trials.is_client]):.2%}"
        in viewer.readout("figures")
    )
    before = viewer.readout("rates")
    viewer.hold("Threshold", 0.7)
    viewer.settle()
    held = viewer.readout("rates")
    assert held != before
    assert "threshold=" not in viewer.page.url
    viewer.release()
    assert visit(viewer.page.url.rpartition("/")[2]).readout("rates") == held


def test_the_answer_comes_first_and_the_groups_follow_the_threshold(visit):
    shipped = default_scores()
    evaluation = evaluate(shipped.trials, development=shipped.development, enrolment=shipped.enrolment)
    viewer = visit("your_scores")
    reads(viewer, "recommendation", with_system_labels(evaluation.advice.headline))
    reads(viewer, "rates", f"{evaluation.recommendation.choice.miss:.2%}")
    reads(viewer, "groups", f"{evaluation.groups[0].groups['women']['miss'].rate.value:.2%}")
    for part in (viewer.plot("det"), viewer.slider("Threshold")):
        box = part.bounding_box()
        assert box["y"] + box["height"] < 768

    accents = np.where(np.arange(600) < 300, "north", "south")
    rows = [f"{row},{accent}" for row, accent in zip(lab(), ["accent", *accents], strict=True)]
    reads(upload(viewer.open("your_scores?show=a"), {"lab.csv": rows}), "recommendation", "On lab.csv")
    north = SCORES[0][IS_CLIENT & (accents == "north")]
    reads(viewer.type("Threshold", 1.5), "groups", f"{(north < 1.5).sum()} of {len(north)}")
    viewer.click("Costs and fusion settings").page.get_by_label("Clients among all trials, %").fill("50")
    viewer.page.keyboard.press("Enter")
    reads(viewer, "recommendation", "clients in 50% of trials")


def test_development_scores_dropped_with_the_trials_move_at_a_click(visit):
    others = [lab()[0], *(f"other{row}" for row in lab()[1:])]
    viewer = upload(visit("your_scores"), {"lab.csv": lab(), "dev.csv": others})
    shows(viewer, "it belongs under development scores").click("Use dev.csv as development scores")
    reads(viewer, "reading", "Development: 150 client and 450 impostor trials.")


def test_frame_scores_get_the_three_fusions_and_give_way_to_other_files(visit):
    viewer = upload(visit("your_scores"), {"frames.csv": [TABLE.drop(columns="label").to_csv(index=False)]})
    upload(shows(viewer, "Add a label column, or a key"), {"key.csv": [FRAME_KEY.to_csv(index=False)]})
    sorted_rate = f"{studied(TABLE).comparison.results['sorted'].eer.value:.2%}"
    reads(viewer, "recommendation", f"{sorted_rate} with sorted fusion")
    assert sorted_rate in download(viewer, "Report").decode()
    assert len(read_scores(io.BytesIO(download(viewer, "Fused scores"))).trials) == 60
    viewer.page.get_by_test_id("stHeader").get_by_text("Adapted fusion").locator("visible=true").first.click()
    viewer.page.get_by_text("The relevance factor", exact=True).locator("visible=true").click()
    shows(viewer, "Your upload holds frame scores")
    reads(viewer, "sentence", default_scores().name)
    viewer.page.get_by_role("link", name="Your scores").first.click()
    viewer.settle().click("key.csv").click("frames.csv")
    reads(viewer, "recommendation", default_scores().name)


def test_kaldi_files_are_evaluated_kept_private_and_taken_away(visit):
    viewer = upload(visit("your_scores?show=gmm"), {"gmm.txt": kaldi(SCORES[0]), "svm.txt": kaldi(SCORES[1])})
    shows(viewer, "Add the key")
    upload(viewer, {"trials": KEY[::-1]})
    reads(viewer, "reading", "150 client and 450 impostor trials. Users: 10. Systems: gmm, svm.")
    reads(viewer, "figures", f"svm {rate(SCORES[1])}")
    viewer.type("Threshold", 1.5)
    reads(viewer, "rates", f"Misses {(SCORES[0][IS_CLIENT] < 1.5).mean():.2%}")
    reads(viewer, "rates", f"False accepts {(SCORES[0][~IS_CLIENT] >= 1.5).mean():.2%}")
    assert viewer.traces("histogram")[-1]["x"] == [1.5, 1.5]
    assert "gmm.txt" not in visit("your_scores").text()

    fused = evaluate(read_scores(io.BytesIO(download(viewer, "Fused scores"))).trials)
    reads(viewer, "figures", f"Global fusion {fused.to_dict()['eer']['global (system)']:.2%}")
    assert rate(SCORES[1]) in download(viewer, "Report").decode()
    assert download(viewer, "Figures (CSV)").startswith(b'"trials","name","kind","eer"')

    conclusion = viewer.readout("conclusion")
    viewer.click("Move the relevance factor on these scores")
    assert "svm" in viewer.text()
    viewer.page.get_by_role("link", name="Your scores").first.click()
    assert viewer.settle().readout("conclusion") == conclusion
    assert "svm" in viewer.click("See which users gain").text()


def test_a_reversed_sign_is_flipped_only_at_a_click(visit):
    viewer = upload(visit("your_scores"), {"distance.txt": kaldi(-SCORES[0]), "trials": KEY})
    reads(viewer, "figures", f"distance {rate(-SCORES[0])}")
    viewer.click("Flip the sign")
    reads(viewer, "figures", f"distance {rate(SCORES[0])}")
    assert "Flip the sign, or" not in viewer.text()


def test_an_ambiguous_file_is_a_question_and_columns_can_be_corrected(visit):
    files = {"whole.txt": ["11 21 35", "11 22 4"], "key.txt": ["11 21 target", "11 22 nontarget"]}
    viewer = upload(visit("your_scores"), files)
    shows(viewer, "Which is meant?")
    viewer.click("Read as enrolment, probe, score")
    reads(viewer, "figures", "whole 0.00%")
    viewer.click("Correct the columns of whole.txt").click("Undo my corrections")
    shows(viewer, "Which is meant?")
    viewer.click("Read it this way")
    reads(viewer, "figures", "whole 0.00%")


def test_names_stay_text(visit):
    name = "<img src=x> **a** [b](http:c) :smile: $d$ %{x}"
    rows = [f"user,label,{name}", *(f"u,{int(y)},{-s}" for y, s in zip(IS_CLIENT, SCORES[0], strict=True))]
    viewer = upload(visit("your_scores"), {"*a*.csv": rows})
    reads(viewer, "sentence", "On *a*.csv")
    assert name in viewer.readout("figures")
    assert name in viewer.plot("det").locator(".legendtext").all_text_contents()
    assert f"{name}: impostors outscore" in viewer.text().replace("\u2060", "")
    assert viewer.page.get_by_test_id("stMain").locator("img").count() == 0


def lab(second=SCORES[1]):
    rows = zip(IDS, IS_CLIENT, SCORES[0], second, strict=True)
    return ["user,probe,label,a,b", *(f"{ids.replace(' ', ',')},{int(y)},{a},{b}" for ids, y, a, b in rows)]


def shows(viewer, text):
    viewer.page.get_by_test_id("stMain").get_by_text(text).first.wait_for()
    return viewer.settle()


def test_a_mended_file_replaces_the_faulty_one_unless_both_are_wanted(visit):
    viewer = upload(visit("your_scores"), {"lab.csv": lab(["#VALUE!", "", *SCORES[1][2:]])})
    reads(viewer, "reading", "b has no score in lab.csv, rows 2, 3.")
    shows(upload(viewer, {"lab.csv": lab()}), "replaced the earlier file")
    reads(viewer, "reading", "150 client and 450 impostor trials. Users: 10. Systems: a, b.")
    reads(viewer, "conclusion", "On lab.csv: ")
    reads(viewer.click("Keep both"), "reading", "Systems: lab (1) a, lab (1) b, lab (2) a, lab (2) b.")

    viewer.page.reload()
    shows(viewer, "These are not your scores")
    for headline in ("sentence", "figures", "conclusion"):
        reads(viewer, headline, default_scores().name)


def test_an_error_names_the_file_to_remove_and_a_double_click_removes_only_that(visit):
    files = {"bad.txt": [*kaldi(SCORES[1]), "user1"], "gmm.txt": kaldi(SCORES[0]), "trials": KEY}
    viewer = upload(visit("your_scores"), files)
    shows(viewer, "remove bad.txt")
    box = viewer.page.locator("[class*=st-key-score_remove]").get_by_text("bad.txt").first.bounding_box()
    for _ in range(2):
        viewer.page.mouse.click(box["x"] + 5, box["y"] + 5)
        viewer.settle()
    reads(viewer, "reading", "Systems: gmm.")


def test_development_scores_survive_another_upload_a_question_and_unticking(visit):
    viewer = visit("your_scores")
    held = []
    viewer.page.route("**/upload_file/**", lambda route: held.append(route), times=1)
    others = [
        f"other{ids} {score} {key.split()[-1]}" for ids, score, key in zip(IDS, SCORES[0], KEY, strict=True)
    ]
    viewer.page.locator("input[type=file]").nth(1).set_input_files(
        {"name": "old.txt", "mimeType": "text/plain", "buffer": "\n".join(others).encode()}
    )
    while not held:
        viewer.page.wait_for_timeout(50)
    upload(viewer, {"lab.csv": lab()})
    held[0].continue_()
    shows(viewer, "old is a").click("old is a")
    reads(viewer, "reading", "old is taken to be the system a.")

    tick = viewer.page.locator("[class*=st-key-score_correction][class*=systems]").get_by_text(
        "a", exact=True
    )
    tick.click()
    shows(viewer, "There are no scores of b")
    tick.click()
    reads(shows(viewer, "Who bears the errors"), "reading", "old is taken to be the system a.")


@pytest.mark.parametrize(
    ("case", "answer", "figure"),
    [
        ("pyeer-histogram", "The lines count the scores of 0, 1, 2 and so on", "x 16.67%"),
        (
            "class-files-other-names",
            "genuini_1.dat holds the clients and impostori_1.dat the impostors",
            "25.00%",
        ),
        ("cm-four-columns", "Count the spoofs as impostors", "cm 25.00%"),
    ],
)
def test_a_question_is_answered_with_a_click(visit, case, answer, figure):
    folder = Path(__file__).parents[1] / "scores" / "cases" / case
    viewer = upload(
        visit("your_scores"), {path.name: [path.read_text()] for path in sorted(folder.iterdir())}
    )
    reads(viewer.click(answer), "figures", figure)


def test_the_door_to_relevance_keeps_the_data_and_the_settings(visit):
    viewer = visit("relevance?data=simulated")
    viewer.page.get_by_role("link", name="Your scores").first.click()
    shows(viewer, "Costs and fusion settings").click("Costs and fusion settings")
    box = viewer.page.get_by_label("Personal client samples")
    box.fill("2")
    box.press("Enter")
    viewer.page.wait_for_url("**client_samples=2**")
    viewer.settle().click("Move the relevance factor on these scores")
    viewer.page.wait_for_url("**/relevance?*clients=2**")
    reads(viewer.settle(), "sentence", default_scores().name)
