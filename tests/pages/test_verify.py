"""The page that verifies a voice, in a real browser."""

import csv
import io
import time

import numpy as np
import pytest
import soundfile

from fusion_core import enrol, verify
from fusion_core.audio.decoding import read_recording
from fusion_core.audio.samples import RATE
from fusion_core.examples import DIFFERENT_VOICE, ENROLMENT, SAME_VOICE
from ui.text import signed
from ui.views.verify.examples import example_verdict

OTHERS = "Add other people's recordings"
ROLES = ("enrolment", "test", "other")
_CLICK_AGAIN_WHEN_REDRAWN = """([x, y]) => new Promise((done) => {
  const click = () => document.elementFromPoint(x, y).closest("button")?.click();
  const first = document.elementFromPoint(x, y);
  const text = first.closest("button").innerText;
  new MutationObserver((_, observer) => {
    if (document.body.innerText.includes(text.split("\\n").at(-1))) return;
    observer.disconnect();
    click();
    done();
  }).observe(document.body, { childList: true, subtree: true, characterData: true });
  click();
})"""


def upload(viewer, role, files):
    viewer.page.locator('input[type="file"]').nth(ROLES.index(role)).set_input_files(files)
    last = files[-1]["name"] if isinstance(files[-1], dict) else files[-1].name
    removers(viewer).filter(has_text=last).first.wait_for()
    return viewer.settle()


def paths(clips):
    return [clip.path for clip in clips]


def wav(name, samples):
    file = io.BytesIO()
    soundfile.write(file, samples, RATE, format="WAV")
    return {"name": name, "mimeType": "audio/wav", "buffer": file.getvalue()}


def box(viewer, role):
    return viewer.page.get_by_test_id("stColumn").filter(
        has=viewer.page.locator(f".st-key-voice_inputs_{role}")
    )


def removers(viewer):
    return viewer.page.locator('[data-testid="stButton"] button:visible').filter(has_text="close")


def wait_for_card(viewer, words):
    viewer.page.locator('.live-readout[data-name="verdict"]').filter(has_text=words).wait_for()
    return viewer.settle().readout("verdict")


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
    assert viewer.traces("weights-sorted")[1]["y"] == pytest.approx(fused.weights[0], abs=0.006)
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
    assert "enrolment-1" not in viewer.click("Forget everything").text()


def test_a_pair_shows_sorted_and_unsorted_fusion_on_the_first_screen(visit):
    viewer = visit("verify?case=yours")
    assert viewer.page.get_by_role("button", name="Record:").locator("visible=true").count() == 2
    assert "waiting for the first recording and the second" in viewer.readout("verdict")
    assert "Example: " in viewer.text()
    upload(upload(viewer, "enrolment", paths(ENROLMENT[:1])), "test", paths(DIFFERENT_VOICE[:1]))
    scores = verify(enrol(ENROLMENT[0].path), DIFFERENT_VOICE[0].path).scores
    assert shown_scores(viewer) == pytest.approx(list(scores.values()), abs=2e-3)
    assert "Example: " not in viewer.text()
    places = [plot.bounding_box() for plot in viewer.page.locator(".live-chart .plot").all()]
    assert [place["y"] + place["height"] < 768 for place in places if place["y"] < 768] == [True, True]


def test_each_fault_is_beside_its_box_without_waiting_for_the_other(visit):
    word = read_recording(ENROLMENT[0].path)[: RATE // 2]
    viewer = upload(visit("verify?case=yours"), "enrolment", [wav("word.wav", word)])
    fault = box(viewer, "enrolment").get_by_text("The enrolment is too short")
    assert fault.bounding_box()["y"] < 400
    upload(viewer, "test", paths(SAME_VOICE[:1]))
    assert "waiting for the first recording." in viewer.readout("verdict")
    upload(viewer, "enrolment", paths(ENROLMENT[1:]))
    assert not fault.count()
    card = viewer.readout("verdict")
    upload(viewer.click(OTHERS), "other", paths(ENROLMENT[1:2]))
    assert "is part of the enrolment" in viewer.page.get_by_test_id("stExpander").first.inner_text()
    assert viewer.readout("verdict") == card and "waiting" not in card


def test_the_saved_weights_are_each_utterances_own(visit):
    viewer = visit("verify")
    figure = viewer.page.locator('.live-chart[data-name="weights-sorted"]')
    figure.hover()
    with viewer.page.expect_download() as download:
        figure.get_by_text("CSV", exact=True).click()
    rows = list(csv.DictReader(download.value.path().read_text(encoding="utf-8-sig").splitlines()))
    for number, weights in enumerate(example_verdict("same").fused("sorted").weights, start=1):
        saved = [float(row["Weight"]) for row in rows if row["series"] == f"Utterance {number}"]
        assert saved == pytest.approx(weights, abs=0.02)


def test_a_second_caller_is_judged_alone_and_never_matches_with_the_first(visit):
    viewer = upload(visit("verify?case=yours"), "enrolment", paths(ENROLMENT))
    assert "Match." in wait_for_card(upload(viewer, "test", paths(SAME_VOICE)), "Match.")
    card = wait_for_card(upload(viewer, "test", paths(DIFFERENT_VOICE[:1])), "No match.")
    assert verify(enrol(paths(ENROLMENT)), DIFFERENT_VOICE[0].path).explanation in card
    card = wait_for_card(viewer.click("Same caller: judge together"), "two voices")
    assert "Unsure." in card and "different-voice-1.mp3" in card
    removers(viewer).filter(has_text="different-voice-1").click()
    assert "two voices" not in wait_for_card(viewer, "✓ Match.")
    assert "all one person?" in upload(viewer, "enrolment", paths(DIFFERENT_VOICE)).text()


@pytest.mark.parametrize("other_box", ["enrolment", "test"])
def test_a_slow_upload_survives_other_files_and_their_removal(visit, other_box):
    viewer = upload(visit("verify?case=yours").click(OTHERS), "other", paths(DIFFERENT_VOICE[:1]))
    held = []
    # The connection stalls on one upload, until the test lets it go on.
    viewer.page.route("**/upload_file/**", lambda route: held.append(route), times=1)
    viewer.page.locator('input[type="file"]').nth(1).set_input_files(paths(SAME_VOICE[:1]))
    viewer.page.get_by_test_id("stFileChipIconSpinner").wait_for()
    deadline = time.monotonic() + 60
    while not held and time.monotonic() < deadline:
        viewer.page.wait_for_timeout(50)
    if other_box == "test":
        viewer.page.locator('input[type="file"]').nth(1).set_input_files(paths(ENROLMENT[:1]))
    else:
        upload(viewer, other_box, paths(ENROLMENT[:1]))
    removers(viewer).filter(has_text="different-voice-1").click()
    removers(viewer).filter(has_text="different-voice-1").wait_for(state="detached")
    held[0].continue_()
    removers(viewer).filter(has_text="same-voice-1").wait_for()
    assert removers(viewer.settle()).count() == 2


def test_uploads_that_overlap_on_a_slow_connection_each_reach_their_own_box(visit):
    viewer = visit("verify?case=yours")
    network = viewer.page.context.new_cdp_session(viewer.page)
    slow = {"offline": False, "latency": 200, "downloadThroughput": -1, "uploadThroughput": 60_000}
    network.send("Network.enable")
    network.send("Network.emulateNetworkConditions", slow)
    zones = viewer.page.locator('input[type="file"]')
    for zone, clips in ((0, ENROLMENT[:4]), (1, SAME_VOICE[:1]), (0, ENROLMENT[4:]), (1, SAME_VOICE[1:])):
        zones.nth(zone).set_input_files(paths(clips))
    viewer.click("Phone line")
    for clip in (*ENROLMENT, *SAME_VOICE):
        place = box(viewer, "enrolment" if clip in ENROLMENT else "test")
        place.locator("[class*=voice_remove] button:visible").filter(has_text=clip.path.name).wait_for()
    assert removers(viewer.settle()).count() == len(ENROLMENT + SAME_VOICE)


def test_a_double_click_removes_one_file(visit):
    viewer = upload(visit("verify?case=yours"), "enrolment", paths(ENROLMENT[:4]))
    removers(viewer).first.dblclick()
    removers(viewer).filter(has_text="enrolment-1").wait_for(state="detached")
    assert removers(viewer.settle()).count() == 3
    # At its slowest, the second click comes just as the next file has moved under the pointer.
    removers(viewer).first.hover()
    place = removers(viewer).first.bounding_box()
    viewer.page.evaluate(_CLICK_AGAIN_WHEN_REDRAWN, [place["x"] + 20, place["y"] + place["height"] / 2])
    assert removers(viewer.settle()).count() == 2


def test_a_refusal_stays_until_it_is_removed_or_the_file_is_mended(visit):
    viewer = visit("verify?case=yours")
    upload(viewer, "test", [wav("quiet.wav", np.zeros(RATE)), wav("mute.wav", np.zeros(RATE))])
    upload(upload(viewer, "enrolment", paths(ENROLMENT[:1])), "test", paths(SAME_VOICE[:1]))
    assert "quiet.wav is silent" in viewer.text() and "mute.wav is silent" in viewer.text()
    upload(viewer, "test", [wav("quiet.wav", read_recording(SAME_VOICE[1].path))])
    viewer.page.get_by_text("quiet.wav is silent").wait_for(state="detached")
    removers(viewer).filter(has_text="mute.wav").click()
    viewer.page.get_by_text("mute.wav is silent").wait_for(state="detached")


def test_the_channel_of_a_call_is_chosen_beside_it_and_can_be_changed(visit):
    left, right = (
        np.concatenate([read_recording(c.path) for c in clips]) for clips in (DIFFERENT_VOICE, SAME_VOICE)
    )
    call = wav("call.wav", np.column_stack([np.r_[left, 0 * right], np.r_[0 * left, right]]))
    viewer = upload(upload(visit("verify?case=yours"), "test", [call]), "enrolment", paths(ENROLMENT))
    assert "Which channel" in viewer.text()
    wait_for_card(viewer.click("1"), "No match.")
    wait_for_card(viewer.click("Same voice").click("Your own").click("2"), "✓ Match.")
    assert "Which channel" not in viewer.text()


def test_a_readers_own_recordings_outscore_another_readers(visit, shared):
    own, other = (sorted(shared.glob(f"speech/LibriSpeech/*/{reader}/*/*.opus")) for reader in (19, 32))
    viewer = upload(visit("verify?case=yours"), "enrolment", own[:3])
    client = shown_scores(upload(viewer, "test", own[3:5]))
    assert "Match." in viewer.readout("verdict")
    viewer.click("Forget everything")
    impostor = shown_scores(upload(upload(viewer, "enrolment", own[:3]), "test", other[:2]))
    assert "No match." in viewer.readout("verdict")
    assert all(mine > theirs for mine, theirs in zip(client, impostor, strict=True))
