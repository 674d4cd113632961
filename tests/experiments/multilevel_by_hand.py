"""P2's seven subsystems as slow loops, from a call's samples to its final scores.

Only what has a literal test of its own is borrowed: the front ends, GMM training, the feature mapping, the
slope tokens and the nuisance directions.
"""

import math
from collections import Counter
from functools import cache
from itertools import combinations_with_replacement, pairwise

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.special import softmax
from scipy.stats import norm
from sklearn.svm import SVC

from fusion_core.audio.decoding import read_recording
from fusion_core.audio.features import cepstra, is_speech, mel_energies, slopes
from fusion_core.audio.handsets import HANDSETS, phone_line
from fusion_core.models.gmm import train_gmm
from fusion_core.systems.levels.feature_mapping import train_feature_mapping
from fusion_core.systems.levels.prosody_slope import slope_tokens
from fusion_core.systems.levels.speech import FEATURES, listen
from fusion_core.systems.supervectors import nuisance_directions


def clean(side):
    return np.concatenate([read_recording(stretch.utterance.path) for stretch in side.stretches])


def hear(side):
    speech = clean(side)
    if side.babble:
        random, babble = np.random.default_rng(side.noise_seed), np.zeros_like(speech)
        for voice in map(clean, side.babble):
            babble += voice[(np.arange(len(speech)) - random.integers(len(voice))) % len(voice)] / voice.std()
        speech = speech + babble * (speech.std() / babble.std() * 10 ** (-side.snr_db / 20))
    return listen(phone_line(speech, side.handset, seed=side.noise_seed), name=side.name)


def feature_mapping(background):
    def frames(side, handset):
        energies = mel_energies(phone_line(clean(side), handset, seed=side.noise_seed), FEATURES)
        spoken = cepstra(energies, FEATURES)[is_speech(energies, range_db=40)]
        return (spoken - spoken.sum(axis=0) / len(spoken)).astype(np.float16)[::2]

    return train_feature_mapping(
        {name: np.concatenate([frames(side, name) for side in background]) for name in HANDSETS}, seed=0
    )


def gmm_scorer(frames_of, background):
    pooled = np.concatenate([frames_of(each) for each in background])
    ubm = train_gmm(pooled, min(256, 1 + len(pooled) // 100), seed=0, iterations=12)

    @cache
    def posteriors(speech):
        frames = frames_of(speech)
        densities = norm.logpdf(frames[:, None], ubm.means, np.sqrt(ubm.variances)).sum(axis=2)
        return softmax(np.log(ubm.weights) + densities, axis=1).T

    def score(enrolment, test):
        own, frames, total = np.concatenate([frames_of(each) for each in enrolment]), frames_of(test), 0
        shares = np.hstack([posteriors(each) for each in enrolment]), posteriors(test)
        for mean, variance, enrolled, tested in zip(ubm.means, ubm.variances, *shares, strict=True):
            adapted = (enrolled @ own + 16 * mean) / (enrolled.sum() + 16)
            total += tested @ ((frames - mean) / variance) @ (adapted - mean)
        return total / len(frames)

    return score


def background_probabilities(bags):
    kept = [gram for gram, count in Counter(g for bag in bags for g in set(bag)).items() if count >= 2]
    counts = Counter(gram for bag in bags for gram in bag if gram in kept)
    return {gram: count / counts.total() for gram, count in counts.items()}


def ngram_scorer(bag_of, background, smoothing):
    chances = background_probabilities([bag_of(each) for each in background])

    def score(enrolment, test):
        own = Counter(gram for each in enrolment for gram in bag_of(each) if gram in chances)
        return np.mean(
            [
                math.log((own[gram] + smoothing) / (own.total() * chances[gram] + smoothing))
                for gram in bag_of(test)
                if gram in chances
            ]
        )

    return score


def svm_scorer(vector_of, background):
    centre = np.mean([vector_of(each) for each in background], axis=0)

    def unit(speech):
        vector = vector_of(speech) - centre
        return vector / np.linalg.norm(vector)

    def score(enrolment, test):
        labels = [1] * len(enrolment) + [0] * len(background)
        machine = SVC(kernel="linear", C=10).fit([unit(each) for each in (*enrolment, *background)], labels)
        return machine.decision_function([unit(test)])[0]

    return score


def sequence_kernel_vector(frames_of, background):
    std = np.concatenate([frames_of(each) for each in background]).std(axis=0)
    triples = np.array(list(combinations_with_replacement(range(len(std) + 1), 3))[1:])

    def expanded(frames):
        terms = (np.append(1, frame / np.linalg.norm(frame)) for frame in frames / std)
        return sum(a[triples[:, 0]] * a[triples[:, 1]] * a[triples[:, 2]] for a in terms) / len(frames)

    halves = np.array([expanded(half) for each in background for half in np.array_split(frames_of(each), 2)])
    spread = halves.std(axis=0)
    nuisance = nuisance_directions(halves / spread, np.repeat(range(len(background)), 2), seed=0)

    def vector(speech):
        scaled = expanded(frames_of(speech)) / spread
        return scaled - nuisance.T @ (nuisance @ scaled)

    return vector


def phone_vector(background):
    chances = background_probabilities([phones(each) for each in background])

    def vector(speech):
        counts = Counter(gram for gram in phones(speech) if gram in chances)
        return np.array(
            [counts[g] / counts.total() / (p + 1 / len(chances)) ** 0.5 for g, p in chances.items()]
        )

    return vector


def with_pairs(tokens):
    return [*tokens, *pairwise(tokens)]


def phones(speech):
    lengths = [sum(end - start > edge for edge in (6, 9, 13)) for start, end in speech.phones.spans]
    return [*with_pairs(speech.phones.labels), *zip(speech.phones.labels, lengths, strict=True)]


@cache
def prosody(speech):
    voiced = speech.pitch > 0
    level = np.column_stack([speech.log_pitch, speech.log_energy - speech.log_energy[voiced].mean()])
    columns = [*level.T]
    for pitch, energy in (slopes(level).T, slopes(slopes(level)).T, gaussian_filter1d(level.T, 5, order=1)):
        columns += [np.arcsinh(pitch / 0.01), energy]
    return np.column_stack(columns)[voiced].astype(np.float32)


def standard(score, others):
    return (score - np.mean(others)) / np.std(others)


def t_normed(score, cohort):
    return lambda enrolment, test: standard(score(enrolment, test), [score(own, test) for own in cohort])


def z_normed(score, cohort):
    def normed(enrolment, test):
        others = [score(enrolment, each) for own in cohort if own is not enrolment for each in own]
        return standard(score(enrolment, test), others)

    return normed


def scorers(sides):
    """For each system, `score(enrolment, test)` under the paper's normalisation and under the rival's."""
    heard, mapping = [hear(side) for side in sides], feature_mapping(sides)
    cohort = [
        [speech for speech, side in zip(heard, sides, strict=True) if side.speaker == speaker]
        for speaker in {side.speaker for side in sides}
    ]

    @cache
    def spectrum(speech):
        return mapping(speech.cepstra)

    raw = {
        "MFCC_GMM": gmm_scorer(spectrum, heard),
        "MFCC_SVM": svm_scorer(cache(sequence_kernel_vector(spectrum, heard)), heard),
        "PHONE_SVM": svm_scorer(phone_vector(heard), heard),
        "PHONE_NGM": ngram_scorer(phones, heard, 2),
        "PROSODY_SLOPE": ngram_scorer(cache(lambda speech: with_pairs(slope_tokens(speech))), heard, 2),
        "PROSODY_GMM": gmm_scorer(prosody, heard),
        "WORD_NGM": ngram_scorer(lambda speech: with_pairs(speech.words.labels), heard, 0.5),
    }
    paper = raw | {"MFCC_GMM": t_normed(raw["MFCC_GMM"], cohort)}
    rival = {
        name: score if "SVM" in name else t_normed(z_normed(score, cohort), cohort)
        for name, score in raw.items()
    }
    return paper, rival
