"""A few trials from samples to the decision, a frame and a centre at a time, beside `enrol` and `verify`.

Only the trained arrays, the mel filters and the simulated channels are shared with the code under test.
"""

from functools import cache
from itertools import combinations

import numpy as np
import pytest
from python_speech_features import get_filterbanks
from scipy.fft import dct
from scipy.special import logsumexp, softmax
from scipy.stats import norm

from fusion_core import enrol, verify
from fusion_core.audio.decoding import read_recording
from fusion_core.audio.handsets import phone_line, through_gsm
from fusion_core.examples import DIFFERENT_VOICE, ENROLMENT, SAME_VOICE
from fusion_core.verdict.store import MODELS_FOLDER, load_json

ARRAYS = {name: array.astype(float) for name, array in np.load(MODELS_FOLDER / "voices.npz").items()}
LINES = load_json(MODELS_FOLDER / "calibration.json")["calibrations"]
# The number of cepstra and of filters, and the highest frequency.
BANDS = {"wide": (33, 56, 7000), "telephone": (25, 40, 3800)}


def mel_energies(samples, *, length, hop, filters, low, high):
    samples = 0.9 * samples.astype(float) / np.abs(samples).max()
    emphasised = samples[1:] - 0.97 * samples[:-1]
    bank = get_filterbanks(filters, 512, 16_000, low, high)
    frames = (emphasised[start : start + length] for start in range(0, len(emphasised) - length + 1, hop))
    return (
        np.array([bank @ np.abs(np.fft.rfft(frame * np.hamming(length), 512)) ** 2 for frame in frames])
        + 1e-10
    )


def loud_frames(energies, range_db):
    level = 10 * np.log10(energies.sum(axis=1))
    return level > max(np.percentile(level, 97) - range_db, np.percentile(level, 3) + 5)


def two_views(recordings, band):
    count, filters, high = BANDS[band]
    without_spectrum, with_spectrum = [], []
    for samples in recordings:
        energies = mel_energies(samples, length=512, hop=160, filters=filters, low=100, high=high)
        loud = loud_frames(energies, 30)
        cepstra = dct(np.log(energies + 1e-5 * energies[loud].mean()), norm="ortho")[:, : count + 1]
        average = cepstra[loud].mean(axis=0)
        for t, frame in enumerate(cepstra):
            if loud[max(t - 8, 0) : t + 9].any():
                slope = sum(k * cepstra[min(max(t + k, 0), len(cepstra) - 1), :12] for k in range(-2, 3)) / 10
                without_spectrum.append([*slope, *(frame - average)])
                with_spectrum.append([*slope, frame[0] - average[0], *frame[1:]])
    return np.array([without_spectrum, with_spectrum])


def log_densities(frames, prefix, means=None):
    """(T, C) the log of each centre's weight times its density."""
    weights, variances = ARRAYS[f"{prefix}.ubm.weights"], ARRAYS[f"{prefix}.ubm.variances"]
    means = ARRAYS[f"{prefix}.ubm.means"] if means is None else means
    return np.log(weights) + norm.logpdf(frames[:, None, : means.shape[1]], means, np.sqrt(variances)).sum(2)


def adapted_means(frames, shares, means, relevance_factor):
    rows = []
    for share, mean in zip(shares.T, means, strict=True):
        coefficient = share.sum() / (share.sum() + relevance_factor)
        rows.append(coefficient * (share @ frames) / max(share.sum(), 1e-300) + (1 - coefficient) * mean)
    return np.array(rows)


def unit(vector):
    return vector / np.sqrt(vector @ vector)


def vector(frames, prefix):
    means, whitening, nuisance = (ARRAYS[f"{prefix}.{name}"] for name in ("means", "whitening", "nuisance"))
    offsets = adapted_means(frames, softmax(log_densities(frames, prefix), axis=1), means, 12) - means
    whole = np.concatenate([offset @ matrix for offset, matrix in zip(offsets, whitening, strict=True)])
    whole -= ARRAYS[f"{prefix}.origin"]
    return unit(whole - sum((whole @ row) * row for row in nuisance))


def strangeness(views, band):
    fits = [logsumexp(log_densities(views[view], f"{band}.{view}"), axis=1).mean() for view in (0, 1)]
    return max(abs(fits - ARRAYS[f"{band}.usual_fit"]) / ARRAYS[f"{band}.fit_std"])


def likeness(enrolment, test, band):
    enrolled, tested = two_views(enrolment, band), two_views(test, band)
    seconds, test_seconds = enrolled.shape[1] / 100, tested.shape[1] / 100
    count = min(max(round(seconds / 2.5), 2), 8)
    by_view = []
    for view in (0, 1):
        prefix = f"{band}.{view}"
        parts = [vector(part, prefix) for part in np.array_split(enrolled[view], count)]
        usual = 1 / (1 + ARRAYS[f"{band}.usual_settling_seconds"][view] / (seconds / count))
        agreement = max(
            np.mean([usual, *(first @ second for first, second in combinations(parts, 2))]), usual
        )
        settling = seconds / count * (1 / agreement - 1)
        client = vector(enrolled[view], prefix)
        if band == "telephone":
            client = unit(client + vector(two_views(map(through_gsm, enrolment), band)[view], prefix))
        expected = np.sqrt(seconds / (seconds + settling) * test_seconds / (test_seconds + settling))
        by_view.append(client @ vector(tested[view], prefix) / expected)
    return (
        np.mean(by_view),
        seconds,
        test_seconds,
        max(strangeness(each, band) for each in (enrolled, tested)),
    )


def score(enrolment, test, band, others):
    alike, seconds, test_seconds, strange = likeness(enrolment, test, band)
    lines = LINES[f"{band}, with other people" if others else band]
    if others:
        crowd = np.clip(np.mean([0.15, *(likeness(enrolment, [other], band)[0] for other in others)]), 0, 0.5)
        alike = (alike - crowd) / (1 - crowd)
    short = [max(np.sqrt(14 / seconds) - 1, 0), max(np.sqrt(4.5 / test_seconds) - 1, 0)]
    margin = 0.025 * max(strange - 2, 0) ** 2
    low = lines["no_match"] - np.dot(short, lines["no_match_slopes"]) - margin
    high = lines["match"] + np.dot(short, lines["match_slopes"]) + margin
    return -1 + 2 * (alike - low) / (high - low), strange


@cache
def speech(clips):
    return [read_recording(clip.path) for clip in clips]


@pytest.mark.parametrize(
    ("enrolment", "test", "handset", "others", "decision"),
    [
        (ENROLMENT, SAME_VOICE, None, (), "match"),
        (ENROLMENT[:2], DIFFERENT_VOICE[:1], None, (), "no match"),
        (ENROLMENT[:3], SAME_VOICE, "el1", (), "match"),
        (ENROLMENT[:2], SAME_VOICE[1:], None, DIFFERENT_VOICE[:1], "match"),
    ],
)
def test_the_decision(enrolment, test, handset, others, decision):
    paths = [[clip.path for clip in clips] for clips in (enrolment, test, others)]
    verdict = verify(enrol(paths[0]), paths[1], others=paths[2], handset=handset)
    heard = [phone_line(samples, handset) if handset else samples for samples in speech(test)]
    expected, strange = score(speech(enrolment), heard, verdict.band, speech(others))
    if handset:
        assert verdict.band == "telephone"
    elif len(test) == 1:
        wide, narrow = (likeness(speech(enrolment), heard, band)[0] for band in BANDS)
        assert verdict.band == ("telephone" if narrow >= max(wide + 0.12, 0.4) else "wide")
    assert (verdict.score, verdict.evidence.strangeness) == pytest.approx((expected, strange), abs=2e-3)
    assert (
        verdict.decision
        == decision
        == ("match" if expected >= 1 else "no match" if expected <= -1 else "unsure")
    )


def test_the_papers_three_scores():
    def features(samples):
        energies = mel_energies(samples, length=448, hop=224, filters=24, low=200, high=3700)
        frames = dct(np.log(energies), norm="ortho")[loud_frames(energies, 40), 1:13]
        return frames - frames.mean(axis=0)

    enrolled = np.concatenate([features(samples) for samples in speech(ENROLMENT[:3])])
    shares = softmax(log_densities(enrolled, "paper"), axis=1)
    means = adapted_means(enrolled, shares, ARRAYS["paper.ubm.means"], 16)
    first, second = (
        list(
            logsumexp(log_densities(frames, "paper", means), axis=1)
            - logsumexp(log_densities(frames, "paper"), axis=1)
        )
        for frames in map(features, speech(SAME_VOICE))
    )
    length = (len(first) + len(second)) // 2
    first, second = (first + second[length:])[:length], (second + first[length:])[:length]
    verdict = verify(enrol([clip.path for clip in ENROLMENT[:3]]), [clip.path for clip in SAME_VOICE])

    def fused(*streams):
        pairs = np.column_stack(streams)
        return np.mean(
            [
                softmax((pair - verdict.prior_score) ** 2 / (2 * verdict.prior_variance)) @ pair
                for pair in pairs
            ]
        )

    expected = [np.mean(first + second), fused(first, second), fused(sorted(first), sorted(second)[::-1])]
    assert list(verdict.scores.values()) == pytest.approx(expected, abs=1e-3)
    # The prior pools 110 background utterances with the client's three, so it lies near the impostors.
    assert -1 < verdict.prior_score < 0 < verdict.prior_variance < 0.5
