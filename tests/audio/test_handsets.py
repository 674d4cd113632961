import signal
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from fusion_core.audio.decoding import read_recording
from fusion_core.audio.handsets import HANDSETS, phone_line, through_gsm, through_handset
from fusion_core.audio.samples import RATE
from fusion_core.errors import InputError
from fusion_core.examples import ENROLMENT

SPEECH = read_recording(ENROLMENT[0].path)


def tones_heard(handset, played_hz):
    """Decibels at each whole frequency, after one second of these tones."""
    tones = np.sin(2 * np.pi * np.outer(np.arange(RATE) / RATE, played_hz)).sum(axis=1)
    return 20 * np.log10(np.abs(np.fft.rfft(through_handset(tones, handset))) + 1e-9)


@pytest.mark.parametrize("name", HANDSETS)
def test_the_response_that_is_drawn_is_the_one_that_is_heard(name):
    hz = np.array([300, 700, 1300, 2500, 3300])
    heard = tones_heard(replace(HANDSETS[name], drive=0), hz)[hz]
    drawn = HANDSETS[name].response_db(hz)
    np.testing.assert_allclose(heard - heard[1], drawn - drawn[1], atol=0.3)


@pytest.mark.parametrize("name", ["cb1", "cb2", "cb3", "cb4", "el1", "el2", "el3", "el4", "senh"])
def test_carbon_buttons_add_harmonics_and_electrets_do_not(name):
    heard = tones_heard(HANDSETS[name], [700])
    assert (heard[1400] - heard[700] > -45) == name.startswith("cb")


def test_gsm_is_lossy_narrow_and_in_step():
    heard = through_gsm(SPEECH)
    assert 0.85 < np.corrcoef(heard, SPEECH)[0, 1] < 0.995
    power = np.abs(np.fft.rfft(heard)) ** 2
    assert power[int(0.6 * len(power)) :].sum() < 1e-5 * power.sum()


@pytest.mark.parametrize("length", [4001, 5120, 5121, 61 * RATE + 1])
def test_length_is_kept(length):
    assert phone_line(np.resize(SPEECH, length), "cb3").shape == (length,)


def test_the_seed_fixes_the_hiss():
    first, again, other = (phone_line(SPEECH, "pt1", seed=seed) for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_unknown_handset():
    with pytest.raises(InputError, match="Choose from: cb1"):
        phone_line(SPEECH, "cb9")


INTERRUPTED = """
import signal, time
import numpy as np
from fusion_core.audio.decoding import read_recording
from fusion_core.audio.handsets import through_gsm
from fusion_core.audio.samples import wav_bytes
from fusion_core.examples import ENROLMENT

signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGALRM, lambda *_: signal.raise_signal(signal.SIGINT))
for delay in np.linspace(0.001, 0.04, 40):
    try:
        signal.setitimer(signal.ITIMER_REAL, delay)
        while signal.getitimer(signal.ITIMER_REAL)[0]:
            wav_bytes(through_gsm(read_recording(ENROLMENT[0].path)))
        time.sleep(1)
        print("swallowed")
    except KeyboardInterrupt:
        print("heard")
"""


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a timer that raises a signal")
def test_ctrl_c_is_never_swallowed_by_a_codec():
    printed = subprocess.check_output([sys.executable, "-c", INTERRUPTED], text=True, timeout=300)
    assert printed.split() == ["heard"] * 40
