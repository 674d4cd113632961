"""The live verdict's fusion: an ordinary trained model for each band, and the two lines that decide."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

import numpy as np

from fusion_core.arrays import Floats
from fusion_core.scores.trials import Trials
from fusion_core.trained.model import Model
from fusion_core.trained.storage import load_model, save_model
from fusion_core.verdict.evidence import CROWD_MEASURES, SYSTEMS, Evidence
from fusion_core.verdict.result import OTHERS, QUALITY, Lines
from fusion_core.verdict.store import load_json, save_json

# Tunes and tones hold fewer of the background model's sounds than a sentence does, and vary less.
_LEAST_VARIETY, _MOST_STEADINESS = 22.0, 1.0


@dataclass(frozen=True, eq=False)
class BandFusion:
    """A `model` of the systems that earned a weight, and of the measures.

    A system's `neutral` score lies midway between clients' and impostors'. A measure counts only within the
    `ranges` that the model has seen.
    """

    model: Model
    neutral: Mapping[str, float]
    ranges: Mapping[str, Sequence[float]]

    @property
    def unweighted(self) -> tuple[str, ...]:
        return tuple(name for name in SYSTEMS if name not in self.model.used)

    def llrs(self, rows: Sequence[Mapping[str, float]]) -> Floats:
        """One for each row of `Evidence.terms`."""
        names = self.model.used
        low, high = np.array([self.ranges.get(name, (-np.inf, np.inf)) for name in names]).T
        scores = np.array([[row[name] for name in names] for row in rows]).reshape(-1, len(names))
        trials = Trials(names, scores.clip(low, high), np.zeros(len(rows), bool))
        return self.model.decide(trials, self.model.settings).llr

    def shares(self, evidence: Evidence) -> dict[str, float]:
        """What each part adds to the log-likelihood ratio, when they join one by one.

        The systems start from their neutral scores. What the ratio is even then counts as `QUALITY`.
        """
        alone = {**evidence.measures, **dict.fromkeys(CROWD_MEASURES, 0.0), **self.neutral}
        rows = [alone]
        for name in SYSTEMS:
            rows.append({**rows[-1], name: evidence.system_scores[name]})
        start, *steps, others = np.diff(self.llrs([*rows, evidence.terms]), prepend=0).tolist()
        shares = {**dict(zip(SYSTEMS, steps, strict=True)), QUALITY: start}
        return shares if evidence.crowd is None else shares | {OTHERS: others}


@dataclass(frozen=True, eq=False)
class VerdictFusion:
    """`most_odds` is as far as its trials can vouch for, and `most_strangeness` as strange as speech gets."""

    bands: Mapping[str, BandFusion]
    lines: Lines
    most_odds: float
    most_strangeness: float

    def llrs(self, evidence: Sequence[Evidence]) -> Floats:
        """Before any gate."""
        llrs, bands = np.empty(len(evidence)), np.array([each.band for each in evidence])
        for band in set(bands):
            llrs[bands == band] = self.bands[band].llrs(
                [each.terms for each in evidence if each.band == band]
            )
        return llrs

    def is_unlike_speech(self, evidence: Evidence) -> bool:
        """Two noises or two tunes are far more alike than any two voices, and must not match."""
        steadiness = min(evidence.measures[f"{side}_steadiness"] for side in ("enrolment", "test"))
        is_monotonous = evidence.variety < _LEAST_VARIETY or steadiness > _MOST_STEADINESS
        return is_monotonous or evidence.strangeness > self.most_strangeness

    def save(self, folder: Path) -> None:
        for band, fusion in self.bands.items():
            save_model(fusion.model, folder / f"fusion-{band}.json")
        bands = {band: {"neutral": each.neutral, "ranges": each.ranges} for band, each in self.bands.items()}
        save_json(vars(self) | {"bands": bands, "lines": asdict(self.lines)}, folder / "calibration.json")

    @classmethod
    def load(cls, folder: Path) -> Self:
        content = load_json(folder / "calibration.json")
        bands = {
            band: BandFusion(load_model(folder / f"fusion-{band}.json"), **fields)
            for band, fields in content["bands"].items()
        }
        return cls(bands, Lines(**content["lines"]), content["most_odds"], content["most_strangeness"])
