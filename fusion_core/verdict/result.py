"""A verdict with its working."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

from fusion_core.arrays import Floats
from fusion_core.fusion.utterances import UTTERANCE_METHODS, UtteranceFusion, UtteranceMethod, fuse_utterances
from fusion_core.verdict.calibration import Calibration, Decision, Lines, decide
from fusion_core.verdict.likeness import Evidence


@dataclass(frozen=True, eq=False)
class Findings:
    """What `verify` found, before it is put into words.

    `streams` is the (K, T) frame scores that P1's methods fuse. `typical[method]` is (2, 3, priors): the
    10th, 50th and 90th percentiles of that method's score for clients and for impostors, at each of
    `PRIOR_SCORES`. `replayed` names the tests that copy the enrolment, and `second_voice` those that seem to
    hold someone other than the rest of the test does.
    """

    evidence: Evidence
    band: str
    calibration: Calibration
    replayed: tuple[str, ...]
    second_voice: tuple[str, ...]
    streams: Floats
    prior_score: float
    prior_variance: float
    typical: Mapping[str, Floats]

    @property
    def lines(self) -> Lines:
        return self.calibration.lines(self.evidence)

    @property
    def score(self) -> float:
        """+1 or more is a match, and −1 or less is no match. A replay or two voices get 0 at most."""
        score = self.calibration.score(self.evidence)
        return min(score, 0.0) if self.replayed or self.second_voice else score

    @property
    def decision(self) -> Decision:
        return decide(self.score)

    @property
    def scores(self) -> dict[UtteranceMethod, float]:
        """P1's three fused scores. They are shown beside the decision, and take no part in it."""
        return {method: self.fused(method).score for method in UTTERANCE_METHODS}

    def fused(self, method: UtteranceMethod, *, prior_score: float | None = None) -> UtteranceFusion:
        """Fuse the frame scores again, with the enrolment's prior score or another."""
        prior_score = self.prior_score if prior_score is None else prior_score
        return fuse_utterances(
            self.streams, method=method, prior_score=prior_score, prior_variance=self.prior_variance
        )


@dataclass(frozen=True, eq=False)
class Verdict(Findings):
    """The findings in plain words: what the score means, what would settle an unsure case (the most useful
    first), and what was noticed in the recordings or done to them.
    """

    explanation: str
    advice: tuple[str, ...]
    notes: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        """Plain values, for JSON."""
        return {
            "decision": self.decision,
            "score": self.score,
            "scores": self.scores,
            "explanation": self.explanation,
            "advice": self.advice,
            "notes": self.notes,
            "replayed": self.replayed,
            "second_voice": self.second_voice,
            "band": self.band,
            **asdict(self.evidence),
            "lines": asdict(self.lines),
            "prior_score": self.prior_score,
            "prior_variance": self.prior_variance,
        }
