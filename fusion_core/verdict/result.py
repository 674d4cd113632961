"""A verdict with its working, and the plain words for it."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

from fusion_core.arrays import Floats
from fusion_core.fusion.utterances import UTTERANCE_METHODS, UtteranceFusion, UtteranceMethod, fuse_utterances
from fusion_core.verdict.bands import TELEPHONE
from fusion_core.verdict.calibration import (
    AMPLE_ENROLMENT_SECONDS,
    AMPLE_TEST_SECONDS,
    FAMILIAR_STRANGENESS,
    Calibration,
    Decision,
    Lines,
    decide,
    is_scant,
)
from fusion_core.verdict.likeness import Evidence


@dataclass(frozen=True, eq=False)
class Verdict:
    """What `verify` found.

    `streams` is the (K, T) frame scores that P1's methods fuse. `typical[method]` is (2, 3, priors): the
    10th, 50th and 90th percentiles of that method's score for clients and for impostors, at each of
    `PRIOR_SCORES`. `replayed` names the tests that copy the enrolment.
    """

    evidence: Evidence
    band: str
    calibration: Calibration
    replayed: tuple[str, ...]
    notes: tuple[str, ...]
    streams: Floats
    prior_score: float
    prior_variance: float
    typical: Mapping[str, Floats]

    @property
    def lines(self) -> Lines:
        return self.calibration.lines(self.evidence)

    @property
    def score(self) -> float:
        """+1 or more is a match, and −1 or less is no match. A replay gets 0 at most."""
        score = self.calibration.score(self.evidence)
        return min(score, 0.0) if self.replayed else score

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

    @property
    def explanation(self) -> str:
        """What the score means, in plain words."""
        if self.replayed:
            return (
                f"This is the enrolment played again: {', '.join(self.replayed)} copies it. A copy is bound "
                "to be alike, and says nothing of who is speaking now."
            )
        if self.decision == "unsure" and is_scant(self.evidence):
            return "There is too little speech to tell: over a few words, any two voices can seem alike."
        reading = {
            "match": "That is as close as a client's own speech usually comes.",
            "unsure": "The client on another day or microphone and a stranger with a similar voice can both "
            "land here.",
            "no match": "A client's own speech is seldom this far off.",
        }[self.decision]
        if self.evidence.has_rival:
            reading = "The caller sounds more like one of the other people than like the client."
        zero = "an unrelated voice" if self.evidence.crowd is None else "one of the other people"
        return (
            f"Likeness to the enrolled voice is {self.evidence.likeness:z.2f}, on a scale from 0 for {zero} "
            "to 1 for a perfect likeness. A match needs "
            f"{self.lines.match:.2f}, and {self.lines.no_match:z.2f} or less is no match. {reading}"
        ).replace("-", "−")

    @property
    def advice(self) -> tuple[str, ...]:
        """What would settle an unsure case, the most useful first."""
        if self.replayed:
            return ("Record new sentences for the test.",)
        if self.decision != "unsure":
            return ()
        evidence = self.evidence
        remedies = {
            f"Enrol about six sentences: there is only {evidence.enrolment_seconds:.0f} s of speech.": (
                evidence.enrolment_seconds < AMPLE_ENROLMENT_SECONDS
            ),
            f"Add test sentences: there is only {evidence.test_seconds:.1f} s of speech.": (
                evidence.test_seconds < AMPLE_TEST_SECONDS
            ),
            "Record in a quieter room, nearer the microphone: this is unlike the speech that the models "
            "learned from.": evidence.strangeness > FAMILIAR_STRANGENESS,
            "Use recordings of 16 kHz or more, with no phone line, hiss or heavy compression.": self.band
            == TELEPHONE,
            "Test again with more sentences, on the enrolment's microphone and in its room.": True,
            "Add a sentence each from a few other people, recorded in the same way.": evidence.crowd is None,
        }
        return tuple(remedy for remedy, applies in remedies.items() if applies)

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
            "band": self.band,
            **asdict(self.evidence),
            "lines": asdict(self.lines),
            "prior_score": self.prior_score,
            "prior_variance": self.prior_variance,
        }
