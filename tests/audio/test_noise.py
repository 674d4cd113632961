import numpy as np
import pytest

from fusion_core.audio.noise import estimated_snr, with_babble


def tone(hz, seconds, level=1.0):
    return (level * np.sin(2 * np.pi * hz * np.arange(16000 * seconds) / 16000)).astype(np.float32)


@pytest.mark.parametrize("ratio", [3, 15])
def test_babble_has_the_ratio_asked_for_and_every_voice_equally_to_the_end(ratio):
    speech = tone(100, 3)
    voices = [tone(300, 1, level=0.01), tone(700, 5, level=9)]
    babble = with_babble(speech, voices, signal_to_noise_db=ratio, seed=0) - speech
    assert 10 * np.log10(speech.var() / babble.var()) == pytest.approx(ratio, abs=0.01)
    last_second = np.abs(np.fft.rfft(babble[-16000:]))
    assert last_second[300] == pytest.approx(last_second[700], rel=0.01)


def test_the_seed_draws_where_each_voice_starts():
    voice = np.random.default_rng(0).normal(size=8000).astype(np.float32)
    first, again, other = (
        with_babble(tone(100, 1), [voice], signal_to_noise_db=6, seed=n) for n in (1, 1, 2)
    )
    assert np.array_equal(first, again)
    assert not np.allclose(first, other)


def test_the_estimate_is_the_mean_power_over_that_of_the_pauses():
    assert estimated_snr(np.repeat([2.0, 249.5], [20, 80])) == pytest.approx(20)
