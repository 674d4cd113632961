"""A few trials from samples to the decision, a frame and a centre at a time, beside `enrol` and `verify`.

Only the trained arrays, the mel filters, the pitch system and the simulated channels are shared with the
code under test.
"""

from functools import cache
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from python_speech_features import get_filterbanks
from scipy.fft import dct
from scipy.special import logsumexp, softmax
from scipy.stats import multivariate_normal, norm

from fusion_core import Fusion, enrol, verify
from fusion_core.audio.decoding import read_recording
from fusion_core.audio.handsets import phone_line
from fusion_core.examples import DIFFERENT_VOICE, ENROLMENT, SAME_VOICE
from fusion_core.systems.prosody import voiced_frames
from fusion_core.verdict.store import MODELS_FOLDER, load_json

ARRAYS = {name: array.astype(float) for name, array in np.load(MODELS_FOLDER / "voices.npz").items()}
CALIBRATION = load_json(MODELS_FOLDER / "calibration.json")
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
    offsets = adapted_means(frames, softmax(log_densities(frames, prefix), axis=1), means, 4) - means
    centres = zip(offsets, whitening, ARRAYS[f"{prefix}.ubm.weights"], strict=True)
    whole = np.concatenate([offset @ matrix * np.sqrt(weight) for offset, matrix, weight in centres])
    whole -= ARRAYS[f"{prefix}.origin"]
    return unit(whole - sum((whole @ row) * row for row in nuisance))


def ivector(frames, prefix):
    means, whitening, loadings = (ARRAYS[f"{prefix}.{name}"] for name in ("means", "whitening", "loadings"))
    precision, projection = np.eye(loadings.shape[2]), 0
    for centre, share in enumerate(softmax(log_densities(frames, prefix), axis=1).T):
        precision += share.sum() * loadings[centre].T @ loadings[centre]
        projection += share @ (frames - means[centre]) @ whitening[centre] @ loadings[centre]
    return unit(np.linalg.inv(precision) @ projection - ARRAYS[f"{prefix}.ivector_origin"])


def plda(first, second, seconds, prefix):
    """The two vectors' joint density if they share a speaker, over that if they do not."""
    pair = (np.array([first, second]) - ARRAYS[f"{prefix}.centre"]) @ ARRAYS[f"{prefix}.axes"]
    noise = np.diag([(2.8 / min(each, 20)) ** 0.4 for each in seconds])
    return sum(
        multivariate_normal.logpdf(values, cov=noise + variance)
        - multivariate_normal.logpdf(values, cov=noise + variance * np.eye(2))
        for values, variance in zip(pair.T, ARRAYS[f"{prefix}.speaker_variances"], strict=True)
    )


def pitch_measures(recordings):
    octaves, periodicity = np.concatenate([voiced_frames(samples) for samples in recordings]).T
    step = np.log(np.median(abs(octaves[1:] - octaves[:-1])) + 0.001)
    return (
        np.array([*np.percentile(octaves, [15, 50, 85]), step, periodicity.mean()]) / ARRAYS["pitch.scales"]
    )


def clarity(recordings, band):
    swings = []
    for samples in recordings:
        energies = mel_energies(samples, length=512, hop=160, filters=56, low=100, high=7000)
        level = 10 * np.log10((energies[:, 50:] if band == "wide" else energies[:, :40]).mean(axis=1))
        swings.append(np.percentile(level, 98) - np.percentile(level, 5))
    return np.average(swings, weights=[len(samples) for samples in recordings])


class Side:
    def __init__(self, recordings, band):
        views, prefixes = two_views(recordings, band), [f"{band}.0", f"{band}.1"]
        self.seconds = views.shape[1] / 100
        self.vectors = list(map(vector, views, prefixes))
        self.ivectors = list(map(ivector, views, prefixes))
        fits = [logsumexp(each, axis=1).mean() for each in map(log_densities, views, prefixes)]
        self.misfit = (fits - ARRAYS[f"{band}.usual_fit"]) / ARRAYS[f"{band}.fit_std"]
        count = min(max(round(self.seconds / 2.5), 2), 8)
        self.steadiness, self.settling = 0, []
        for view, prefix in enumerate(prefixes):
            parts = [vector(part, prefix) for part in np.array_split(views[view], count)]
            cosines = [first @ second for first, second in combinations(parts, 2)]
            usual = 1 / (1 + ARRAYS[f"{band}.settling"][view] / (self.seconds / count))
            self.steadiness += max(np.mean(cosines) - usual, 0)
            self.settling.append(self.seconds / count * (1 / max(np.mean([usual, *cosines]), usual) - 1))


def expected_cosine(first, second, settling):
    return np.sqrt(first.seconds / (first.seconds + settling) * second.seconds / (second.seconds + settling))


def terms(enrolment, test, others, band):
    """All but P1's score, which the last test follows."""
    client, caller, *crowd = (Side(each, band) for each in (enrolment, test, *([one] for one in others)))
    seconds, found = (client.seconds, caller.seconds), {}
    for view, ending in enumerate(["_centred", ""]):
        spread = np.sqrt(expected_cosine(client, caller, ARRAYS[f"{band}.settling"][view]))
        ivectors = client.ivectors[view], caller.ivectors[view]
        found["ivector" + ending] = plda(*ivectors, seconds, f"{band}.{view}") / spread
        found["supervector" + ending] = client.vectors[view] @ caller.vectors[view] / spread

    def likeness(first, second):
        views = zip(first.vectors, second.vectors, client.settling, strict=True)
        return np.mean([one @ two / expected_cosine(first, second, settling) for one, two, settling in views])

    clarities, misfit = (
        [clarity(each, band) for each in (enrolment, test)],
        (client.misfit + caller.misfit) / 2,
    )
    return found | {
        "pitch": np.arcsinh(plda(pitch_measures(enrolment), pitch_measures(test), seconds, "pitch")),
        "enrolment_length": np.log(client.seconds),
        "test_length": np.log(caller.seconds),
        "clarity_gap": np.ptp(clarities),
        "colouring": misfit[0] - misfit[1],
        "enrolment_steadiness": client.steadiness,
        "test_steadiness": caller.steadiness,
        "others": len(crowd) / (len(crowd) + 1),
        "others_likeness": sum(likeness(client, other) for other in crowd) / (len(crowd) + 1),
        "rival_lead": max([0, *(likeness(caller, other) - likeness(client, caller) for other in crowd)]),
    }


@cache
def speech(clips):
    return [read_recording(clip.path) for clip in clips]


@pytest.mark.parametrize(
    ("enrolment", "test", "handset", "others", "decision"),
    [
        (ENROLMENT, SAME_VOICE, None, (), "match"),
        (ENROLMENT[:3], SAME_VOICE, "el1", (), "match"),
        (ENROLMENT[:2], DIFFERENT_VOICE[:1], None, DIFFERENT_VOICE[1:], "no match"),
    ],
)
def test_the_decision(enrolment, test, handset, others, decision):
    paths = [[clip.path for clip in clips] for clips in (enrolment, test, others)]
    verdict = verify(enrol(paths[0]), paths[1], others=paths[2], handset=handset)
    heard = [phone_line(samples, handset) if handset else samples for samples in speech(test)]
    band = "telephone" if handset else "wide"
    expected = terms(speech(enrolment), heard, speech(others), band) | {"sorted": verdict.scores["sorted"]}
    assert verdict.band == band and verdict.evidence.terms == pytest.approx(expected, rel=2e-3, abs=2e-3)

    ranges = CALIBRATION["bands"][band]["ranges"]
    row = pd.DataFrame([expected | {name: np.clip(expected[name], *ranges[name]) for name in ranges}])
    fusion = Fusion.load(MODELS_FOLDER / f"fusion-{band}.json")
    [llr] = fusion.decision_function(row[fusion.feature_names_in_])
    line = CALIBRATION["lines"]["match" if llr > 0 else "no_match"]
    assert (verdict.llr, verdict.score) == pytest.approx((llr, llr / abs(line)), abs=0.01)
    assert verdict.decision == decision and abs(llr) > abs(line)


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
