"""What an evaluation finds when the trials have spoofs. Rates are fractions."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

from fusion_core.metrics.intervals import Estimate, ratio
from fusion_core.metrics.spoofing import SpoofRates


@dataclass(frozen=True)
class AttackRates:
    """The EER of clients against one attack, and the share of it accepted at the SASV-EER's threshold."""

    eer: float
    accepted: float


@dataclass(frozen=True, eq=False)
class SpoofResult:
    """One system or fusion on three classes.

    `rates` has the a-DCF of ASVspoof 5, and the two costs are the same measure at the user's settings.
    `sasv_eer` adds an interval, and `threshold` is where it is reached. A system that `is_reversed`
    was measured with its sign changed, since a trained fusion learns the sign too.
    """

    name: str
    label: str
    is_fusion: bool
    rates: SpoofRates
    sasv_eer: Estimate
    threshold: float
    min_cost: float
    actual_cost: float
    attacks: Mapping[str, AttackRates]
    is_reversed: bool = False

    def figures(self) -> dict[str, Any]:
        """The numbers, flat: a row of a table."""
        return {
            "name": self.name,
            "kind": "fusion" if self.is_fusion else "system",
            "sign_reversed": self.is_reversed,
            **asdict(self.rates),
            **self.sasv_eer.figures("sasv_eer"),
            "threshold": self.threshold,
            "min_cost": self.min_cost,
            "actual_cost": self.actual_cost,
        }


@dataclass(frozen=True, eq=False)
class SpoofComparison:
    """Systems, then fusions, all measured on every trial and spoof.

    `attacks` counts the spoofs of each kind, and `unseen_attacks` names those that training did not meet.
    `is_defended` says that the fusions had spoofs to learn from. `adapted_users` had personal samples.
    """

    client_trials: int
    impostor_trials: int
    spoof_trials: int
    users: int
    adapted_users: int
    attacks: Mapping[str, int]
    unseen_attacks: tuple[str, ...]
    is_defended: bool
    results: Mapping[str, SpoofResult]

    @property
    def systems(self) -> list[SpoofResult]:
        """The single systems' results."""
        return [each for each in self.results.values() if not each.is_fusion]

    @property
    def best_system(self) -> SpoofResult:
        """The single system with the lowest SASV-EER."""
        return min(self.systems, key=lambda each: each.sasv_eer.value)

    def ratio(self, name: str, baseline: str) -> Estimate:
        """One result's SASV-EER over another's, paired: under 1 is a gain."""
        return ratio(self.results[name].sasv_eer, self.results[baseline].sasv_eer)

    def to_dict(self) -> dict[str, Any]:
        """Plain values."""
        rivals = (self.best_system.name, "logistic", "auto_global")
        pairs = [
            (a, b)
            for a in ("auto_global", "auto")
            for b in rivals
            if a != b and {a, b} <= self.results.keys()
        ]
        return {
            "trials": {
                "client": self.client_trials,
                "impostor": self.impostor_trials,
                "spoof": self.spoof_trials,
            },
            "users": self.users,
            "adapted_users": self.adapted_users,
            "defended": self.is_defended,
            "results": [each.figures() for each in self.results.values()],
            "gains": [{"name": a, "baseline": b, **self.ratio(a, b).figures("ratio")} for a, b in pairs],
            "attacks": [
                {
                    "attack": attack,
                    "trials": count,
                    "unseen": attack in self.unseen_attacks,
                    "eer": {name: each.attacks[attack].eer for name, each in self.results.items()},
                    "accepted": {name: each.attacks[attack].accepted for name, each in self.results.items()},
                }
                for attack, count in self.attacks.items()
            ],
        }
