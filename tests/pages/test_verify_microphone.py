"""The microphone and the stage, in a browser whose stand-in microphone plays real speech."""

import re
import time

import numpy as np
import pytest
import soundfile
from axe_playwright_python.sync_playwright import Axe

from benchmarks.driving import Viewer
from fusion_core.audio.decoding import read_recording
from fusion_core.audio.samples import RATE, seconds
from fusion_core.examples import ENROLMENT, SAME_VOICE
from tests.pages.test_every_page import STREAMLITS
from tests.pages.test_verify import box, paths, removers, upload, wav
from tools.browser_processing import hearing

_NOTE_TRACKS = """{
  const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
  window.tracks = [];
  navigator.mediaDevices.getUserMedia = async (asked) => {
    const stream = await open(asked);
    tracks.push(...stream.getTracks());
    window.settings = tracks.at(-1).getSettings();
    return stream;
  };
}"""
# Messages to Python are lost from when `window.isCut` is set.
_CUT_THE_LINE = """() => {
  const send = WebSocket.prototype.send;
  WebSocket.prototype.send = function (message) {
    if (window.isCut) window.lost = true;
    else send.call(this, message);
  };
  window.isCut = true;
}"""


class Speaker(Viewer):
    def start(self, label, samples):
        soundfile.write(self.sound, samples, RATE)
        self.page.get_by_role("button", name=f"Record: {label}").click()
        self.page.get_by_role("button", name=f"Stop: {label}").wait_for()
        self.said_by = time.monotonic() + seconds(samples)
        return self

    def finish(self):
        self.page.wait_for_timeout(1000 * max(0, self.said_by - time.monotonic()))
        self.page.get_by_role("button", name="Stop:").click()
        self.page.locator('.microphone:not([data-state="idle"])').wait_for(state="detached")
        return self.settle()

    def wait_for(self, words):
        self.page.get_by_text(words).first.wait_for()
        return self

    def is_listening(self):
        return self.page.evaluate("tracks.some((track) => track.readyState === 'live')")


@pytest.fixture
def speaker(browser, server, tmp_path):
    with hearing(browser.browser_type, tmp_path / "microphone.wav") as launched:
        viewer = Speaker(launched, server, permissions=["microphone"])
        viewer.sound = tmp_path / "microphone.wav"
        viewer.page.add_init_script(_NOTE_TRACKS)
        yield viewer
        assert not viewer.faults()


@pytest.fixture
def read(shared):
    """`read(reader, first, length)` gives that many seconds of a reader, from their `first` recording on."""

    def speech(reader, first, length):
        files = sorted(shared.glob(f"speech/LibriSpeech/*/{reader}/*/*.opus"))[first : first + 3]
        return 0.4 * np.concatenate([read_recording(file) for file in files])[: length * RATE]

    return speech


def on_stage(viewer):
    return upload(viewer, "enrolment", paths(ENROLMENT)).click("Take the first call")


def test_a_volunteer_enrols_and_calls_and_is_learned_and_forgotten(speaker, read):
    assert "never saved" in speaker.open("verify?case=stage").text()
    speaker.start("the volunteer", read(19, 0, 20)).wait_for("of speech: enough")
    settings = speaker.page.evaluate("settings")
    assert [settings[name] for name in ("echoCancellation", "noiseSuppression", "autoGainControl")] == [
        False
    ] * 3
    speaker.finish().click("Take the first call")
    assert not speaker.is_listening()

    speaker.start("the caller", read(19, 3, 7)).finish()
    speaker.wait_to_read("verdict", "✓ Match")
    assert "Add it to the enrolment" not in speaker.click("Someone else").text()
    assert "fooled" in speaker.text()
    speaker.click("The volunteer").click("Add it to the enrolment").click("Next caller")

    speaker.start("the caller", read(32, 0, 6)).finish().wait_to_read("verdict", "No match")
    assert re.search(r"from call 1 .+ alone: −.+ After learning: −", speaker.readout("bought"))
    assert "2 right, 0 unsure, 0 wrong" in speaker.click("Someone else").readout("standing")
    speaker.page.get_by_role("button", name="1 ✓ Match").click()
    speaker.wait_to_read("verdict", "Call 1")

    address = speaker.settle().page.locator("audio").get_attribute("src")
    assert speaker.page.request.get(address).ok
    assert "Match" not in speaker.click("Forget everything").text()
    assert "Volunteer: press Record" in speaker.readout("script")
    assert not speaker.page.request.get(address).ok


@pytest.mark.parametrize(("gain", "words"), [(0.01, "Too quiet"), (20, "Clipped")])
def test_a_bad_level_is_said_while_speaking_and_stays_beside_the_recording(speaker, read, gain, words):
    speaker.open("verify?case=yours").start("first recording", np.clip(gain * read(19, 1, 20), -1, 1))
    box(speaker, "enrolment").get_by_role("status").filter(has_text=words).wait_for()
    speaker.said_by -= 17
    assert f"Recording 1. {words}" in box(speaker.finish(), "enrolment").inner_text()


def test_a_refused_microphone_is_explained_and_can_be_allowed_after_all(speaker, read):
    speaker.page.context.clear_permissions()
    speaker.open("verify?case=stage").page.get_by_role("button", name="Record:").click()
    speaker.wait_for("was refused the microphone")
    assert "Caller 1" in on_stage(speaker).readout("script")
    speaker.page.context.grant_permissions(["microphone"])
    speaker.start("the caller", read(19, 1, 3)).finish().wait_to_read("verdict", "Call 1")


def test_a_recording_survives_other_controls_and_a_lost_message(speaker, read):
    upload(speaker.open("verify?case=yours"), "enrolment", paths(ENROLMENT[:2]))
    speaker.start("second recording", read(19, 1, 6))
    removers(speaker).filter(has_text="enrolment-1").click()
    removers(speaker).filter(has_text="enrolment-1").wait_for(state="detached")
    speaker.page.evaluate(_CUT_THE_LINE)
    speaker.page.wait_for_function("window.lost && !(window.isCut = false)")
    name = removers(speaker.finish()).filter(has_text="Recording 1").inner_text()
    assert int(name.split()[-2]) >= 6
    assert "waiting" not in speaker.readout("verdict")


@pytest.mark.parametrize("button", ["Forget everything", "Same voice"])
def test_leaving_a_recording_half_way_closes_the_microphone(speaker, read, button):
    speaker.open("verify?case=stage").start("the volunteer", read(19, 1, 20)).wait_for("Good level")
    speaker.page.get_by_text(button, exact=True).click()
    speaker.page.wait_for_function("tracks.every((track) => track.readyState === 'ended')")
    assert "0 of 12 s" in speaker.settle().click("On stage").text()


def test_a_call_that_fails_is_no_attempt_and_is_not_carried_into_the_next(visit):
    viewer = on_stage(visit("verify?case=stage"))
    word = read_recording(SAME_VOICE[0].path)[: RATE // 2]
    assert "too short" in upload(viewer, "enrolment", [wav("word.wav", word)]).text()
    viewer.page.locator('input[type="file"]').set_input_files(paths(SAME_VOICE))
    viewer.wait_to_read("verdict", "Call 1")
    assert "word.wav" not in viewer.settle().text()
    assert "replay" in viewer.click("Next caller").click("Replay the enrolment").readout("verdict")
    viewer.click("Next caller").click("Phone line").click("Replay call 1")
    assert "Call 3, by phone" in viewer.readout("verdict")


@pytest.mark.parametrize("dark", [False, True])
def test_axe_finds_no_fault_with_the_stage(visit, dark):
    viewer = on_stage(visit("verify?case=stage", dark=dark))
    for step in ("Replay the enrolment", "Next caller"):
        found = Axe().run(
            viewer.click(step).page,
            context={"exclude": [[selector] for selector in STREAMLITS]},
            options={"runOnly": ["wcag2a", "wcag2aa"], "resultTypes": ["violations"]},
        )
        assert not [(fault["id"], fault["nodes"][0]["html"][:200]) for fault in found.response["violations"]]
