import numpy as np
import pytest

from fusion_core.audio.samples import RATE
from fusion_core.examples import SAME_VOICE
from fusion_core.verdict.meter import read_meter
from fusion_core.verdict.recordings import load_recording

SPEECH = load_recording(SAME_VOICE[1].path)


@pytest.mark.parametrize(("gain", "level"), [(0.005, "quiet"), (0.1, "good"), (1.15, "good"), (4, "clipped")])
def test_the_level_of_speech(gain, level):
    assert read_meter(np.clip(gain * SPEECH.samples, -1, 1)).level == level


def test_it_counts_the_speech_that_a_verdict_would_and_no_steady_noise():
    assert read_meter(0.1 * SPEECH.samples).speech_seconds == pytest.approx(SPEECH.speech_seconds)
    assert read_meter(np.random.default_rng(0).normal(0, 0.1, 3 * RATE)).speech_seconds == 0


def test_a_speaker_who_moves_back_is_told_that_it_helped():
    reading = read_meter(np.r_[np.clip(6 * SPEECH.samples, -1, 1), np.resize(0.5 * SPEECH.samples, 3 * RATE)])
    assert (reading.level, reading.level_now) == ("clipped", "good")


@pytest.mark.parametrize("length", [0, 100, RATE])
def test_silence_is_too_quiet(length):
    reading = read_meter(np.zeros(length, np.float32))
    assert (reading.speech_seconds, reading.level) == (0, "quiet")
