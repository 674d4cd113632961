"""`auto`, this project's own fusion: three rules for everyone, and what a user's samples change.

    fused score = weights · (linear, curved, levels) + offset + personal_weight · shift

`linear` is logistic fusion, `curved` is logistic fusion of warped scores along a bent line, and `levels`
is the log-likelihood ratio of two `LevelModel`s. `shift` is how far the user's samples move `levels`, and is
0 without them. A fitted rule is plain numbers. `evaluation.training.auto_training` chooses its weights.

A rule that was trained with spoofs has a `defence`. All of the above then covers only the systems that judge
the voice, and the defence joins its score with the detectors'.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from fusion_core.arrays import Booleans, Floats, Integers
from fusion_core.fusion.baselines import LinearRule, fit_logistic
from fusion_core.fusion.defence import SpoofDefence
from fusion_core.fusion.variance_levels import LevelModel, SampleSummary, fit_levels
from fusion_core.fusion.warping import Warp, fit_quality_warp, fit_score_warp

# Ridge penalties, against a total of 1 for each trial of the scarcer class.
_LINEAR_PENALTY = 0.5
_CURVED_PENALTY = 1.0


@dataclass(frozen=True, eq=False)
class Calls:
    """N calls as a rule reads them: (N, R) scores, the same warped, and (N, Q) warped quality.

    A defended rule adds the (N,) log-likelihood ratios of its detector.
    """

    scores: Floats
    warped: Floats
    quality: Floats
    against_spoofs: Floats | None = None

    @property
    def linear_terms(self) -> Floats:
        return np.hstack([self.scores, self.quality])

    @property
    def curved_terms(self) -> Floats:
        """Each system bends where the classes meet, and a standard deviation to either side.

        So its low scores may count for less than its high ones, and its wild ones for less than either.
        """
        return np.hstack([self.warped, np.abs(self.warped), self.warped.clip(-1, 1), self.quality])


@dataclass(frozen=True, eq=False)
class AutoRule:
    """A fitted rule for R systems and Q measures of quality. Its scores are log-likelihood ratios.

    With `new_sitting`, a trial never comes from the sitting of one of its personal samples. The weights'
    defaults are where cross-validation starts from.
    """

    score_warps: tuple[Warp, ...]
    quality_warps: tuple[Warp, ...]
    linear: LinearRule
    curved: LinearRule
    client: LevelModel
    impostor: LevelModel
    new_sitting: bool
    blend: LinearRule = field(default_factory=lambda: LinearRule(np.array([0.4, 0.2, 0.4]), 0.0))
    personal_weight: float = 0.8
    defence: SpoofDefence | None = None

    def read(self, scores: Floats, quality: Floats) -> Calls:
        """Warp (N, R) scores and (N, Q) quality.

        A score that is NaN becomes what the trial's other scores predict, and such a quality is typical.
        """
        if self.defence is None:
            return self._read_voice(scores, quality)
        calls = self._read_voice(scores[:, self.defence.voice_systems], quality)
        return replace(calls, against_spoofs=self.defence.against_spoofs(scores))

    def _read_voice(self, scores: Floats, quality: Floats) -> Calls:
        calls = _read(scores, quality, self.score_warps, self.quality_warps)
        is_missing = np.isnan(scores)
        if is_missing.any():
            self._predict_missing(calls.warped, is_missing)
            for at, warp in enumerate(self.score_warps):
                calls.scores[is_missing[:, at], at] = warp.inverse(calls.warped[is_missing[:, at], at])
        return calls

    def opinions(self, calls: Calls) -> Floats:
        """(N, 3): the linear, curved and levels scores."""
        client, impostor = (
            model.log_density(model.deviations(calls.warped, calls.quality))
            for model in (self.client, self.impostor)
        )
        return np.column_stack(
            [self.linear(calls.linear_terms), self.curved(calls.curved_terms), client - impostor]
        )

    def shift(self, calls: Calls, client: SampleSummary, impostor: SampleSummary) -> Floats:
        """(..., N): what each class's personal samples add to the levels score."""

        def gain(model: LevelModel, samples: SampleSummary) -> Floats:
            deviations = model.deviations(calls.warped, calls.quality)
            expected = model.predict(samples, new_sitting=self.new_sitting)
            return model.log_density(deviations, *expected) - model.log_density(deviations)

        return gain(self.client, client) - gain(self.impostor, impostor)

    def fuse(self, calls: Calls, samples: tuple[SampleSummary, SampleSummary] | None = None) -> Floats:
        """The fused scores: for a user with these client and impostor samples, or else for anyone."""
        scores = self.blend(self.opinions(calls))
        if samples is not None:
            scores = scores + self.personal_weight * self.shift(calls, *samples)
        if self.defence is None or calls.against_spoofs is None:
            return scores
        return self.defence.against_both(scores, calls.against_spoofs)

    def _predict_missing(self, warped: Floats, is_missing: Booleans) -> None:
        """Fill in by linear regression on the systems that are present, over both classes together."""
        centre, gap = (self.client.mean + self.impostor.mean) / 2, self.client.mean - self.impostor.mean
        covariance = (self.client.covariance + self.impostor.covariance) / 2 + np.outer(gap, gap) / 4
        predict_missing(warped, is_missing, centre, covariance)


def predict_missing(values: Floats, is_missing: Booleans, centre: Floats, covariance: Floats) -> None:
    """Fill in (N, R) values in place, by regression on those present, given the moments of all R."""
    for lacking, rows in gap_patterns(is_missing):
        present = ~lacking
        slopes = np.linalg.solve(covariance[np.ix_(present, present)], covariance[np.ix_(present, lacking)])
        values[np.ix_(rows, lacking)] = centre[lacking] + (values[rows] - centre)[:, present] @ slopes


def gap_patterns(is_missing: Booleans) -> Iterator[tuple[Booleans, Integers]]:
    """Each (R,) pattern of missing scores among (N, R), with the rows that have it."""
    rows = np.flatnonzero(is_missing.any(axis=1))
    rows = rows[np.lexsort(is_missing[rows].T)]
    changes = np.flatnonzero((is_missing[rows[1:]] != is_missing[rows[:-1]]).any(axis=1)) + 1
    return ((is_missing[some[0]], some) for some in np.split(rows, changes) if len(some))


def fit_auto(
    scores: Floats,
    is_client: Booleans,
    *,
    quality: Floats,
    users: Integers,
    sittings: Integers,
    new_sitting: bool,
) -> AutoRule:
    """Every part but the weights, from (N, R) scores, (N, Q) quality, and (N,) users and sittings."""
    score_warps = tuple(fit_score_warp(column, is_client) for column in scores.T)
    quality_warps = tuple(fit_quality_warp(column) for column in quality.T)
    calls = _read(scores, quality, score_warps, quality_warps)
    per_scarce_trial = len(scores) / np.bincount(is_client).min()
    linear = fit_logistic(calls.linear_terms, is_client, penalty=_LINEAR_PENALTY * per_scarce_trial)
    curved = fit_logistic(calls.curved_terms, is_client, penalty=_CURVED_PENALTY * per_scarce_trial)
    client, impostor = (
        fit_levels(calls.warped[rows], calls.quality[rows], users[rows], sittings[rows])
        for rows in (is_client, ~is_client)
    )
    return AutoRule(score_warps, quality_warps, linear, curved, client, impostor, new_sitting)


def _read(
    scores: Floats, quality: Floats, score_warps: tuple[Warp, ...], quality_warps: tuple[Warp, ...]
) -> Calls:
    """Scores are held within the range that training saw."""
    low, high = np.array([warp.knots[[0, -1]] for warp in score_warps]).T
    return Calls(
        scores.clip(low, high), _warped(scores, score_warps), np.nan_to_num(_warped(quality, quality_warps))
    )


def _warped(columns: Floats, warps: tuple[Warp, ...]) -> Floats:
    warped = np.empty(columns.shape)
    for at, warp in enumerate(warps):
        warped[:, at] = warp(columns[:, at])
    return warped
