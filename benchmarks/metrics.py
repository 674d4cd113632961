"""Error rates and costs, beside scikit-learn and llreval."""

from functools import partial

import numpy as np
from llreval.cllr import cllr, min_cllr
from llreval.pav_rocch import PAV, ROCCH
from scipy.special import logit
from sklearn.metrics import roc_curve

from benchmarks.timing import best_time, compare
from fusion_core.arrays import Floats, Integers
from fusion_core.metrics.costs import sorted_costs
from fusion_core.metrics.rates import SortedScores, eer
from fusion_core.settings import PAPER_SETTINGS


def our_figures(client: Floats, impostor: Floats) -> list[float]:
    scores = SortedScores.of(client=client, impostor=impostor)
    costs = sorted_costs(scores, PAPER_SETTINGS)
    return [costs.hull_eer, costs.min_cost, costs.cllr, costs.min_cllr, scores.equal_error().rate]


def llreval_figures(client: Floats, impostor: Floats, scores: Floats, labels: Integers) -> list[float]:
    pooled = PAV(scores, labels)
    hull, prior = ROCCH(pooled), PAPER_SETTINGS.client_prior
    return [hull.EER(), hull.Bayes_error_rate(logit(prior)) / prior, cllr(client, impostor), min_cllr(pooled)]


def main() -> None:
    rng = np.random.default_rng(0)
    for size, client_share in ((10**6, 0.1), (10**6, 0.5), (10**7, 0.1)):
        labels = (rng.random(size) < client_share).astype(int)
        scores = rng.normal(6 * labels - 3, np.sqrt(6))
        client, impostor = scores[labels == 1], scores[labels == 0]
        what, repeats = f"{size:,} scores, {client_share:.0%} clients", 3 if size <= 10**6 else 1
        compare(
            f"EER of {what}",
            ours=best_time(partial(eer, client=client, impostor=impostor)),
            peer=best_time(partial(roc_curve, labels, scores), repeats=repeats),
            peer_name="roc_curve",
        )
        ours, peer = (
            partial(our_figures, client, impostor),
            partial(llreval_figures, client, impostor, scores, labels),
        )
        np.testing.assert_allclose(ours()[:4], peer(), rtol=1e-4)
        compare(
            f"EER, minimum cost, Cllr and minimum Cllr of {what}",
            ours=best_time(ours, repeats=3),
            peer=best_time(peer, repeats=repeats),
            peer_name="llreval",
        )


if __name__ == "__main__":
    main()
