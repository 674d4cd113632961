"""The choices behind an evaluation. The defaults are those of P2 section 4.2."""

import math
from dataclasses import dataclass

from fusion_core.errors import InputError

MAX_SAMPLES = 100
MAX_DRAWS = 20


@dataclass(frozen=True, kw_only=True)
class Settings:
    """With the data, these repeat an evaluation exactly.

    Each trial is fused `draws` times, each time with fresh personal samples of its user. With
    `strict_samples`, none comes from the trial's own chapter or impostor. `client_prior` and the two
    costs define the detection cost. Where there are spoofs, `spoof_share` is their share of the calls that
    are not a client's. Its default is ASVspoof 5's.
    """

    relevance: float = 1.0
    client_samples: int = 4
    impostor_samples: int = 9
    draws: int = 5
    strict_samples: bool = False
    same_sex: bool = True
    client_prior: float = 0.01
    miss_cost: float = 1.0
    false_accept_cost: float = 1.0
    spoof_share: float = 0.05 / 0.0595
    seed: int = 0

    def __post_init__(self) -> None:
        samples = f"a whole number from 0 to {MAX_SAMPLES}"
        for name, value, is_valid, remedy in (
            (
                "relevance factor",
                self.relevance,
                self.relevance >= 0,
                "0 (local) or more, up to inf (global)",
            ),
            ("number of client samples", n := self.client_samples, n in range(MAX_SAMPLES + 1), samples),
            ("number of impostor samples", n := self.impostor_samples, n in range(MAX_SAMPLES + 1), samples),
            ("number of draws", self.draws, self.draws in range(1, MAX_DRAWS + 1), f"1 to {MAX_DRAWS}"),
            ("client prior", p := self.client_prior, 0 < p < 1, "a fraction between 0 and 1: 1% is 0.01"),
            ("cost of a miss", c := self.miss_cost, 0 < c < math.inf, "a positive number"),
            ("cost of a false accept", c := self.false_accept_cost, 0 < c < math.inf, "a positive number"),
            ("share of spoofs", p := self.spoof_share, 0 < p < 1, "a fraction between 0 and 1: half is 0.5"),
            ("seed", self.seed, self.seed >= 0, "a whole number, 0 or more"),
        ):
            if not is_valid:
                raise InputError(f"The {name} cannot be {value}. Use {remedy}.")

    @property
    def threshold(self) -> float:
        """The log-likelihood ratio from which accepting costs least."""
        odds = (1 - self.client_prior) / self.client_prior
        return math.log(odds) + math.log(self.false_accept_cost) - math.log(self.miss_cost)


PAPER_SETTINGS = Settings()
# The a-DCF of ASVspoof 5: priors of 0.9405, 0.0095 and 0.05 for clients, impostors and spoofs.
ASVSPOOF5_SETTINGS = Settings(client_prior=0.9405, false_accept_cost=10.0)
