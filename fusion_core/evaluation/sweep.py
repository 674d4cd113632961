"""P2 Fig. 2: the error rate as the relevance factor goes from local fusion to global."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from fusion_core.arrays import Floats
from fusion_core.errors import InputError
from fusion_core.evaluation.fused import FusedTrials
from fusion_core.evaluation.methods import suitable_fits
from fusion_core.evaluation.protocol import Block, Progress, Protocol, Rule, Training, user_count
from fusion_core.evaluation.tables import Tables
from fusion_core.fusion.adapted import Gaussian, ScoreModel, adapt, fused_score
from fusion_core.metrics.curves import DetCurve, thinned_curve
from fusion_core.metrics.rates import SortedScores, eer, upright
from fusion_core.scores.trials import Trials
from fusion_core.settings import PAPER_SETTINGS, Settings
from fusion_core.threads import one_thread

# Local, then four steps to each doubling about the paper's r = 1 and fewer farther out, then global.
_OCTAVES = (-7, -6, -5, *np.arange(-4, -2, 0.5), *np.arange(-2, 3, 0.25), *np.arange(3, 7, 0.5), 7, 8, 9, 10)
RELEVANCES = (
    0.0,
    *(float(f"{2.0**octave:.{4 if octave % 1 == 0 and octave >= -4 else 2}g}") for octave in _OCTAVES),
    math.inf,
)
# Coarser than a still curve's, because a page holds one curve for every r.
_CURVE_STEP = 0.1
# Factors are adapted to together while their Gaussians hold about this many numbers, and so fit the cache.
_BATCH_SIZE = 60_000


@dataclass(frozen=True, eq=False)
class RelevanceSweep:
    """Adapted fusion's EER and DET curve at each relevance factor, and other EERs on the same trials.

    The counts are of the trials tested, out of `given_trials`.
    `left_out` and `refusals` are as in `Findings`. A reversed system is measured with its sign changed.
    """

    relevances: tuple[float, ...]
    eers: Floats
    curves: tuple[DetCurve, ...]
    system_eers: Mapping[str, float]
    system_curves: Mapping[str, DetCurve]
    method_eers: Mapping[str, float]
    client_trials: int
    impostor_trials: int
    users: int
    given_trials: int
    left_out: Mapping[str, str]
    refusals: Mapping[str, str]

    @property
    def best_relevance(self) -> float:
        """The factor with the lowest EER. It is chosen on the very trials that it is measured on."""
        return self.relevances[int(np.argmin(self.eers))]

    @property
    def best_system(self) -> str:
        """The single system with the lowest EER."""
        return min(self.system_eers, key=self.system_eers.__getitem__)


@one_thread()
def sweep_relevance(
    trials: Trials,
    *,
    development: Trials | None = None,
    enrolment: Trials | None = None,
    relevances: Sequence[float] = RELEVANCES,
    methods: Collection[str] = (),
    settings: Settings = PAPER_SETTINGS,
    max_trials: int | None = None,
    progress: Progress | None = None,
) -> RelevanceSweep:
    """P2 section 4.2 at many relevance factors, all with the same personal samples.

    `methods` names other methods to measure beside it. Beyond `max_trials`, an even sample of the trials
    is tested, though personal samples still come from all. Scores are fused in single precision.
    """
    for relevance in relevances:
        replace(settings, relevance=relevance)  # Refuses a negative factor, or NaN.
    tables = Tables.of(trials, development, enrolment)

    def fit_all(training: Training) -> Rule:
        return lambda block: _fuse_at_each(relevances, block, training.crowd)

    try:
        protocol = Protocol.with_samples(tables, settings)
        protocol = protocol if max_trials is None else protocol.thinned(max_trials)
        fits = suitable_fits(methods, protocol.tables)
        fused = FusedTrials.of(tables, protocol, {"sweep": fit_all, **fits}, progress)
    except InputError as error:
        raise InputError(f"Fusion cannot be adapted to these users: {error}.") from error

    impostors = len(fused.trials) - int(np.count_nonzero(fused.trials.is_client))

    def measure(scores: Floats) -> tuple[float, DetCurve]:
        classes = (scores[..., impostors:], scores[..., :impostors])
        ordered = SortedScores(*(np.sort(each, axis=None).astype(float) for each in classes))
        return ordered.equal_error().rate, thinned_curve(ordered, step=_CURVE_STEP)

    eers, curves = zip(*map(measure, fused.scores["sweep"]), strict=True)
    systems = (upright(scores, fused.trials.is_client) for scores in fused.trials.scores.T)
    system_eers, system_curves = zip(*map(measure, systems), strict=True)
    return RelevanceSweep(
        relevances=tuple(relevances),
        eers=np.array(eers),
        curves=curves,
        system_eers=dict(zip(trials.systems, system_eers, strict=True)),
        system_curves=dict(zip(trials.systems, system_curves, strict=True)),
        method_eers={
            name: eer(client=scores[..., impostors:], impostor=scores[..., :impostors])
            for name, scores in fused.scores.items()
            if name in fits
        },
        client_trials=len(fused.trials) - impostors,
        impostor_trials=impostors,
        users=user_count(fused.trials),
        given_trials=len(trials),
        left_out=tables.redundant_systems(),
        refusals=fused.refusals,
    )


def _fuse_at_each(relevances: Sequence[float], block: Block, crowd: ScoreModel) -> Floats:
    """(A, draws, n) adapted scores at A relevance factors. Single precision halves the time."""
    scores, local, crowd = block.scores.astype(np.float32), _single(block.local), _single(crowd)
    factors = np.array(relevances, np.float32)[:, None, None, None]
    batches = np.array_split(
        factors, min(len(factors), 1 + len(factors) * local.client.mean.size // _BATCH_SIZE)
    )
    return np.concatenate([fused_score(scores, adapt(local, crowd, relevance=batch)) for batch in batches])


def _single(model: ScoreModel) -> ScoreModel:
    classes = (model.client, model.impostor)
    return ScoreModel(
        *(Gaussian(g.mean.astype(np.float32), g.variance.astype(np.float32), g.count) for g in classes)
    )
