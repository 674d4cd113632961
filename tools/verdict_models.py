"""Make `voices.npz` and `calibration.json`: `python -m tools.verdict_models LIBRISPEECH OTHER_CORPUS`.

The models learn from LibriSpeech's background speakers alone. So the other corpus, on which they are
calibrated along with the development speakers, is as new to them as a user's recordings will be.
"""

import argparse
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np

from fusion_core.arrays import Floats
from fusion_core.experiments.corpus.pieces import ENROLMENT_SECONDS, first_pieces
from fusion_core.experiments.corpus.speakers import Speaker, read_corpus
from fusion_core.experiments.runner import Runner
from fusion_core.experiments.verdict.trials import (
    AS_RECORDED,
    PHONE_LINE,
    SET_UPS,
    STANDARD_SENTENCES,
    calibrate,
    groups,
    run_trials,
    usable_speech,
)
from fusion_core.fusion.utterances import UTTERANCE_METHODS, even_streams, scores_by_prior
from fusion_core.systems.gmm_ubm import PortableGmmUbm, centred_features, train_portable
from fusion_core.systems.supervector_system import SupervectorSystem, train_supervector_system
from fusion_core.verdict import store
from fusion_core.verdict.bands import BANDS, TELEPHONE, WIDE
from fusion_core.verdict.calibration import percentiles
from fusion_core.verdict.likeness import usual_settling

SEED = 0
_SECONDS_A_SPEAKER = 60


def corpus_arguments(description: str | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("librispeech", type=Path, help="a corpus with background and development speakers")
    parser.add_argument("other", type=Path, help="a corpus of another accent and set-up")
    parser.add_argument("--models", type=Path, default=store.MODELS_FOLDER, help="the models' folder")
    return parser.parse_args()


def main() -> None:
    args = corpus_arguments(__doc__)
    with Runner(args.models) as runner:
        corpus = read_corpus(args.librispeech, runner)
        development = corpus.with_role("development")
        background = runner.map(
            _speech, corpus.with_role("background"), _SECONDS_A_SPEAKER, description="Reading"
        )
        unheard = runner.map(_speech, development, ENROLMENT_SECONDS, description="Reading")
        systems = dict(
            zip(BANDS, runner.map(_train, list(BANDS), background, description="Training"), strict=True)
        )
        settling = {band: usual_settling(system, unheard) for band, system in systems.items()}
        trained = store.VerdictModels(systems, settling, train_portable(background, seed=SEED))
        store.save_models(trained, args.models)

        # Calibration sees the models as they were saved, in half precision.
        models = store.load_models(args.models)
        corpora = (development, read_corpus(args.other, runner).speakers)
        trials = [each for some in corpora for each in run_trials(some, models, runner, seed=SEED)]
        typical = {
            band: _typical(corpora, condition, models.gmm_ubm, runner)
            for band, condition in ((WIDE, AS_RECORDED), (TELEPHONE, PHONE_LINE))
        }
        store.save_json(asdict(store.Reference(calibrate(trials), typical)), args.models / "calibration.json")


def _speech(speaker: Speaker, seconds: float) -> list[Floats]:
    return [piece.samples for piece in first_pieces(list(speaker.utterances), seconds, [])[0]]


def _train(band: str, background: list[list[Floats]]) -> SupervectorSystem:
    return train_supervector_system(background, seed=SEED, band=BANDS[band])


def _typical(
    corpora: Sequence[Sequence[Speaker]], condition: str, gmm_ubm: PortableGmmUbm, runner: Runner
) -> dict[str, Floats]:
    """What P1's methods give to clients and to impostors, by prior score."""
    every_group = [group for speakers in corpora for group in groups(speakers)]
    results = runner.map(_paper_scores, every_group, condition, gmm_ubm, description="Fusing")
    classes = [percentiles(np.concatenate(parts)) for parts in zip(*results, strict=True)]
    return {method: np.stack(classes)[:, :, place] for place, method in enumerate(UTTERANCE_METHODS)}


def _paper_scores(group: list[Speaker], condition: str, gmm_ubm: PortableGmmUbm) -> tuple[Floats, Floats]:
    """(trials, methods, priors) for clients, and for same-sex impostors."""
    speech, channel = usable_speech(group, SEED), SET_UPS[condition][1]
    tests = [
        (speaker, [centred_features(channel(piece.samples, 0, place)) for piece in pair])
        for place, (speaker, each) in enumerate(speech.items())
        for pair in each.tests
    ]
    clients: list[Floats] = []
    impostors: list[Floats] = []
    for user, each in speech.items():
        model = gmm_ubm.enrol(
            [centred_features(piece.samples) for piece in each.enrolment[: STANDARD_SENTENCES[0]]]
        )
        for speaker, test in tests:
            if speaker.sex == user.sex:
                streams = even_streams([model.frame_scores(frames) for frames in test])
                scores = scores_by_prior(streams, store.PRIOR_SCORES, model.prior_variance)
                (clients if speaker is user else impostors).append(np.stack(list(scores.values())))
    return np.stack(clients), np.stack(impostors)


if __name__ == "__main__":
    main()
