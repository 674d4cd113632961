"""Fitting the verdict's fusion and its lines, on trials of speakers whom the systems have not heard."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd

from fusion_core.experiments.verdict.trials import VerdictTrial
from fusion_core.trained.estimator import Fusion
from fusion_core.trained.verdict_fusion import BandFusion, VerdictFusion
from fusion_core.verdict.evidence import SYSTEMS
from fusion_core.verdict.result import Lines

# The share of impostors that may be matched, and of clients that may be refused, over all the conditions.
ERRORS_ALLOWED = 0.01
_RARE = 0.001


def fit_verdict_fusion(trials: Sequence[VerdictTrial]) -> VerdictFusion:
    evidence, is_client = [each.evidence for each in trials], np.array([each.is_client for each in trials])
    bands = {
        band: _fit_band([each for each in trials if each.evidence.band == band])
        for band in sorted({each.band for each in evidence})
    }
    # Trials of the same two people are much alike, so n pairs can show a rate of 1 in n at best.
    pairs = len({frozenset((each.user, each.speaker)) for each in trials if not each.is_client})
    most_odds = pairs - pairs % 10 ** (len(str(pairs)) - 1)
    most_strangeness = float(np.quantile([each.strangeness for each in evidence], 1 - _RARE))
    llrs = VerdictFusion(bands, Lines(0, 0), most_odds, most_strangeness).llrs(evidence)
    # Each line stands at whole odds, which a sentence can name.
    against, in_favour = (
        math.log(math.ceil(math.exp(np.quantile(wrong, 1 - ERRORS_ALLOWED))))
        for wrong in (-llrs[is_client], llrs[~is_client])
    )
    lines = Lines(no_match=-against, match=in_favour)
    return VerdictFusion(bands, lines, most_odds, most_strangeness)


def _fit_band(trials: Sequence[VerdictTrial]) -> BandFusion:
    """A system whose weight comes out below zero only repeats the others' errors, and is left out."""
    table = pd.DataFrame([each.evidence.terms for each in trials])
    is_client, users = np.array([each.is_client for each in trials]), [each.user for each in trials]
    systems, measures = list(SYSTEMS), table.columns.drop(list(SYSTEMS)).tolist()
    low, high = (table[measures].quantile(share) for share in (_RARE, 1 - _RARE))
    table[measures] = table[measures].clip(low, high, axis=1)
    while True:
        model = Fusion("logistic").fit(table[systems + measures], is_client, users=users).model_
        weakest = min(systems, key=lambda name: model.contributions[name].weight)
        if model.contributions[weakest].weight > 0:
            break
        systems.remove(weakest)
    neutral = table[list(SYSTEMS)].groupby(is_client).mean().mean()
    return BandFusion(model, neutral.to_dict(), {name: [low[name], high[name]] for name in measures})
