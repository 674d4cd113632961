"""A test against an enrolment: each system's score, and the measures that say how far to trust them."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from fusion_core.arrays import Floats
from fusion_core.fusion.utterances import fuse_utterances
from fusion_core.verdict.hearing import Sample, expected_cosines, likeness
from fusion_core.verdict.sides import Enrolled, Speech

# A centred view lacks the recording's average spectrum, and with it most of the microphone.
SYSTEMS = ("ivector", "ivector_centred", "supervector", "supervector_centred", "sorted", "pitch")
# What other people's recordings show. All three are 0 without any.
CROWD_MEASURES = ("others", "others_likeness", "rival_lead")

# PLDA learned from sentences with this much speech. Neighbouring frames repeat each other, so the noise
# falls more slowly than the duration grows, and what one sitting has in common never averages out.
_SENTENCE_SECONDS, _NOISE_EXPONENT, _MOST_SECONDS = 2.8, 0.4, 20.0


@dataclass(frozen=True)
class Evidence:
    """All that a decision rests on. `system_scores` and `measures` are what the fusion combines.

    `likeness` is near 1 for one voice and near 0 for unrelated ones, and `crowd` is the mean likeness of any
    other people to the enrolment. `strangeness` is how far either side's fit to the background model lies
    from the usual, in standard deviations. `variety` is the lower of the two sides'.
    """

    band: str
    system_scores: Mapping[str, float]
    measures: Mapping[str, float]
    likeness: float
    enrolment_seconds: float
    test_seconds: float
    strangeness: float
    variety: float
    crowd: float | None = None

    @property
    def terms(self) -> dict[str, float]:
        return {**self.system_scores, **self.measures}

    @property
    def has_rival(self) -> bool:
        """Whether the test is more like one of the other people than like the client."""
        return self.measures["rival_lead"] > 0


def compare(enrolment: Enrolled, speech: Speech, streams: Floats, others: Sequence[Speech] = ()) -> Evidence:
    """In the widest band that all have. `streams` are the test's frame scores from the client's model."""
    band = enrolment.band_for(speech, *others)
    enrolled, test = enrolment.samples[band], speech.sample(band)
    systems, model = speech.systems, enrolment.model
    noise = _noise(enrolled), _noise(test)
    pairs = zip(systems.bands[band].ivectors, enrolled.ivectors, test.ivectors, strict=True)
    ivectors = np.array([each.plda.llr(first, second, noise=noise) for each, first, second in pairs])
    cosines = np.vecdot(enrolled.vectors, test.vectors)
    # Both kinds of score spread out with duration faster than their evidence grows.
    spread = np.sqrt(expected_cosines(enrolled, test, systems.settling[band]))
    paper = fuse_utterances(
        streams, method="sorted", prior_score=model.prior_score, prior_variance=model.prior_variance
    )
    # A wrong octave must not outvote the other systems.
    pitch = math.asinh(systems.pitch.plda.llr(enrolled.pitch, test.pitch, noise=noise))
    scores = [*(ivectors / spread)[::-1], *(cosines / spread)[::-1], paper.score, pitch]
    centred, whole = (enrolled.misfit + test.misfit) / 2
    measures = {
        "enrolment_length": math.log(enrolled.seconds),
        "test_length": math.log(test.seconds),
        "clarity_gap": abs(enrolled.clarity_db - test.clarity_db),
        # These three notice an unfamiliar microphone, room or accent, which makes any two voices alike.
        "colouring": float(centred - whole),
        "enrolment_steadiness": enrolled.steadiness,
        "test_steadiness": test.steadiness,
    }
    evidence = Evidence(
        band=band,
        system_scores=dict(zip(SYSTEMS, map(float, scores), strict=True)),
        measures=measures | dict.fromkeys(CROWD_MEASURES, 0.0),
        likeness=likeness(enrolled, test, enrolled),
        enrolment_seconds=enrolled.seconds,
        test_seconds=test.seconds,
        strangeness=float(np.abs([enrolled.misfit, test.misfit]).max()),
        variety=min(enrolled.variety, test.variety),
    )
    return (
        _with_others(evidence, enrolled, test, [each.sample(band) for each in others]) if others else evidence
    )


def _with_others(evidence: Evidence, enrolled: Sample, test: Sample, others: Sequence[Sample]) -> Evidence:
    """Add how alike the set-up makes other people, and by how much the test is closer to one of them."""
    trust = len(others) / (len(others) + 1)
    crowd = float(np.mean([likeness(enrolled, other, enrolled) for other in others]))
    lead = max(likeness(test, other, enrolled) for other in others) - evidence.likeness
    measures = dict(zip(CROWD_MEASURES, (trust, trust * crowd, max(lead, 0.0)), strict=True))
    return replace(evidence, measures={**evidence.measures, **measures}, crowd=crowd)


def _noise(sample: Sample) -> float:
    return (_SENTENCE_SECONDS / min(sample.seconds, _MOST_SECONDS)) ** _NOISE_EXPONENT
