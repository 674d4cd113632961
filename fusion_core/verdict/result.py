"""A verdict with its working."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, Literal

from fusion_core.arrays import Floats
from fusion_core.fusion.utterances import UTTERANCE_METHODS, UtteranceFusion, UtteranceMethod, fuse_utterances
from fusion_core.verdict.evidence import Evidence

Decision = Literal["match", "unsure", "no match"]
DECISIONS: tuple[Decision, ...] = ("match", "unsure", "no match")
# Beside the systems' shares: the allowance for length and quality, and what other people's recordings add.
QUALITY, OTHERS = "quality", "others"


@dataclass(frozen=True)
class Lines:
    """The log-likelihood ratio at or under which a test is no match, and that from which it is a match."""

    no_match: float
    match: float

    def score(self, llr: float) -> float:
        """The ratio on a scale that has no evidence at 0, and the two lines at −1 and +1."""
        return llr / (self.match if llr > 0 else -self.no_match)

    def decide(self, llr: float) -> Decision:
        return "match" if llr >= self.match else "no match" if llr <= self.no_match else "unsure"


@dataclass(frozen=True, eq=False)
class Findings:
    """What `verify` found, before it is put into words.

    `shares` add up to the `fused_llr`: one for each system, then `QUALITY` and, if there were any, `OTHERS`.
    The systems in `unweighted` earned no weight. The calibration cannot vouch for odds past `most_odds`.

    Three gates can stop a match. `replayed` names the tests that copy the enrolment, `second_voice` those
    that seem to hold someone other than the rest do, and `is_unlike_speech` covers either side.

    `streams` is the (K, T) frame scores that P1's methods fuse. `typical[method]` is (2, 3, priors): the
    10th, 50th and 90th percentiles of that method's score for clients and for impostors, at each of
    `PRIOR_SCORES`.
    """

    evidence: Evidence
    shares: Mapping[str, float]
    unweighted: tuple[str, ...]
    lines: Lines
    most_odds: float
    replayed: tuple[str, ...]
    second_voice: tuple[str, ...]
    is_unlike_speech: bool
    streams: Floats
    prior_score: float
    prior_variance: float
    typical: Mapping[str, Floats]

    @property
    def band(self) -> str:
        return self.evidence.band

    @property
    def is_gated(self) -> bool:
        return bool(self.replayed or self.second_voice or self.is_unlike_speech)

    @property
    def fused_llr(self) -> float:
        """What the fusion gave, before the gates."""
        return sum(self.shares.values())

    @property
    def llr(self) -> float:
        """The natural log of how much likelier the test is from the client. Past a gate it is 0 at most."""
        return min(self.fused_llr, 0.0) if self.is_gated else self.fused_llr

    @property
    def score(self) -> float:
        """+1 or more is a match, and −1 or less is no match."""
        return self.lines.score(self.llr)

    @property
    def decision(self) -> Decision:
        return self.lines.decide(self.llr)

    @property
    def scores(self) -> dict[UtteranceMethod, float]:
        """P1's three fused scores. The sorted one is among the systems."""
        return {method: self.fused(method).score for method in UTTERANCE_METHODS}

    def fused(self, method: UtteranceMethod, *, prior_score: float | None = None) -> UtteranceFusion:
        """Fuse the frame scores again, with the enrolment's prior score or another."""
        prior_score = self.prior_score if prior_score is None else prior_score
        return fuse_utterances(
            self.streams, method=method, prior_score=prior_score, prior_variance=self.prior_variance
        )


@dataclass(frozen=True, eq=False)
class Verdict(Findings):
    """The findings in plain words: the odds, what they mean, what would settle an unsure case (the most
    useful first), and what was noticed in the recordings or done to them.
    """

    odds_words: str
    explanation: str
    advice: tuple[str, ...]
    notes: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        """Plain values, for JSON."""
        return {
            "decision": self.decision,
            "score": self.score,
            "llr": self.llr,
            "shares": self.shares,
            "scores": self.scores,
            "explanation": self.explanation,
            "advice": self.advice,
            "notes": self.notes,
            "replayed": self.replayed,
            "second_voice": self.second_voice,
            "is_unlike_speech": self.is_unlike_speech,
            **asdict(self.evidence),
            "has_rival": self.evidence.has_rival,
            "lines": asdict(self.lines),
            "prior_score": self.prior_score,
            "prior_variance": self.prior_variance,
        }
