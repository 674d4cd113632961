"""The page that verifies a voice, in a real browser."""

import pytest

from fusion_core import enrol, verify
from fusion_core.examples import ENROLMENT, SAME_VOICE
from ui.text import signed
from ui.views.verify.examples import example_verdict

ROLES = ("enrolment", "test", "other")


def upload(viewer, role, files):
    viewer.page.locator('input[type="file"]').nth(ROLES.index(role)).set_input_files(files)
    last = files[-1]["name"] if isinstance(files[-1], dict) else files[-1].name
    viewer.page.locator('[data-testid="stButton"], [data-testid="stAlert"]').filter(
        has_text=last[-12:]
    ).first.wait_for()
    return viewer.settle()


def shown_scores(viewer):
    marks = [trace for trace in viewer.traces("scores") if trace["mode"] == "markers"]
    return [mark["x"][0] for mark in marks]


def test_opens_on_a_match_with_the_other_voice_one_click_away(visit):
    viewer = visit("verify")
    verdict = example_verdict("same")
    assert f"Match. {verdict.explanation}" in viewer.readout("verdict")
    assert shown_scores(viewer) == pytest.approx(list(verdict.scores.values()), abs=2e-3)
    assert "synthetic voice" in viewer.text()
    assert "No match." in viewer.click("Different voice").readout("verdict")
    assert example_verdict("different", "el1").explanation in viewer.click("Phone line").readout("verdict")
    assert "Impostors matched" in viewer.click("How far can the verdict be trusted?").text()


def test_the_prior_fuses_again_while_it_is_held(visit):
    viewer = visit("verify")
    card = viewer.readout("verdict")
    viewer.hold("Prior score", 3 / 4)
    fused = example_verdict("same").fused("sorted", prior_score=1)
    assert f"to {signed(fused.score)}" in viewer.settle().readout("sentence")
    assert shown_scores(viewer)[2] == pytest.approx(fused.score, abs=1e-4)
    assert viewer.traces("weights-sorted")[-2]["y"] == pytest.approx(fused.weights[0], abs=0.006)
    assert viewer.release().page.url.endswith("prior=1")
    assert viewer.readout("verdict") == card


def test_two_uploads_give_a_verdict_and_a_bad_file_loses_nothing(visit):
    viewer = visit("verify?case=yours")
    upload(viewer, "enrolment", [ENROLMENT[0].path])
    upload(viewer, "test", [{"name": "**notes**.wav", "mimeType": "audio/wav", "buffer": b"hello" * 99}])
    assert "**notes**.wav is not audio" in viewer.text()
    upload(viewer, "test", [SAME_VOICE[0].path])
    assert verify(enrol(ENROLMENT[0].path), SAME_VOICE[0].path).explanation in viewer.readout("verdict")
    assert "cut into two equal parts" in viewer.readout("verdict")
    assert "enrolment-1" not in visit("verify?case=yours").text()
    assert "enrolment-1" in viewer.click("Same voice").click("Your own").text()
    assert "enrolment-1" not in viewer.click("Forget my recordings").text()


def test_the_microphone_adds_a_recording(visit):
    viewer = visit("verify?case=yours", permissions=["microphone"])
    viewer.page.get_by_role("button", name="Record", exact=True).first.click()
    viewer.page.wait_for_timeout(2500)
    viewer.page.get_by_role("button", name="Stop recording").click()
    # The browser's stand-in microphone only beeps: taken or refused, it has reached the decoder.
    viewer.page.get_by_text("Recording 1").first.wait_for()
    assert "not audio" not in viewer.settle().text()


def test_a_readers_own_recordings_outscore_another_readers(visit, shared):
    own, other = (sorted(shared.glob(f"speech/LibriSpeech/*/{reader}/*/*.opus")) for reader in (19, 32))
    viewer = upload(visit("verify?case=yours"), "enrolment", own[:3])
    client = shown_scores(upload(viewer, "test", own[3:5]))
    assert "Match." in viewer.readout("verdict")
    viewer.click("Forget my recordings")
    impostor = shown_scores(upload(upload(viewer, "enrolment", own[:3]), "test", other[:2]))
    assert "No match." in viewer.readout("verdict")
    assert all(mine > theirs for mine, theirs in zip(client, impostor, strict=True))
