"""MFCC_SVM: the same frames, compared by the generalised linear discriminant sequence kernel."""

import numpy as np

from fusion_core.arrays import Floats
from fusion_core.models.svm import unit_length
from fusion_core.systems.levels.speech import BackgroundSides
from fusion_core.systems.levels.subsystem import Subsystem, svm_subsystem
from fusion_core.systems.supervectors import nuisance_directions


def train(background: BackgroundSides, *, seed: int) -> Subsystem:
    mapped = background.feature_mapping
    sides = [mapped(speech.cepstra) for speech in background.speech]
    frame_std = np.concatenate(sides).std(axis=0)

    def expanded(frames: Floats) -> Floats:
        # Frames of unit length, or the cubes of a few extreme ones would outweigh the rest.
        return mean_monomials(unit_length(frames / frame_std))

    # The two halves of a side differ in what is said, and in nothing that tells speakers apart.
    halves = np.array([expanded(half) for frames in sides for half in np.array_split(frames, 2)])
    std = halves.std(axis=0)
    nuisance = nuisance_directions(halves / std, np.arange(len(halves)) // 2, seed=seed)

    def vector(frames: Floats) -> Floats:
        scaled = expanded(frames) / std
        return scaled - nuisance @ scaled @ nuisance

    return svm_subsystem(lambda speech: vector(mapped(speech.cepstra)), background)


def mean_monomials(frames: Floats) -> Floats:
    """The mean over (T, D) frames of every product of one to three features (P2's reference 2).

    The kernel is the inner product of two such means, under a diagonal covariance from the background.
    """
    terms = np.vstack([np.ones(len(frames), frames.dtype), frames.T])
    first, second = np.triu_indices(len(terms))
    products = (terms[first] * terms[second]) @ terms.T / len(frames)
    return products[second[:, None] <= np.arange(len(terms))][1:]
