"""Adapted fusion with one system: two bell curves, and the threshold where they cross."""

import numpy as np

from fusion_core.fusion.adapted import ScoreModel
from fusion_core.teaching.user_plane import DRAWS, Planes, UserPlane


def threshold(model: ScoreModel) -> float:
    """The score at which P2 eq. 1, for one system, rises through zero.

    Bells of unequal width cross once more, far out in the tails, where eq. 1 falls.
    """
    client, impostor = model.client, model.impostor
    distance = client.mean - impostor.mean
    # Eq. 1 is a·x² + b·x + c, with x measured from the impostors' mean.
    a = (1 / impostor.variance - 1 / client.variance) / 2
    b = distance / client.variance
    c = (np.log(impostor.variance / client.variance) - distance * b) / 2
    return float(impostor.mean - 2 * c / (b + np.sqrt(b * b - 4 * a * c)))


def user_at(planes: Planes, quantile: float) -> UserPlane:
    """The user at this quantile of the mean client score on the first system.

    Their draw is the one whose samples' means and spreads are nearest to their average over all draws.
    """
    everyone = [planes.plane(user) for user in planes.users]
    everyone.sort(key=lambda plane: plane.scores[plane.is_client, 0].mean())
    user = everyone[round(quantile * (len(everyone) - 1))].user
    draws = [planes.plane(user, draw=draw) for draw in range(DRAWS)]
    fitted = [(plane.local.client[0], plane.local.impostor[0]) for plane in draws]
    traits = np.array([[(bell.mean, bell.variance**0.5) for bell in bells] for bells in fitted])
    return draws[np.square(traits - traits.mean(axis=0)).sum(axis=(1, 2)).argmin()]
