"""Make data/models: `python -m tools.verdict_models LIBRISPEECH OTHER_CORPUS`.

The models learn from LibriSpeech's background speakers alone. So the other corpus, on which they are
calibrated along with the development speakers, is as new to them as a user's recordings will be.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from fusion_core.arrays import Floats
from fusion_core.experiments.corpus.speakers import Speaker, read_corpus
from fusion_core.experiments.runner import Runner
from fusion_core.experiments.sorted.trials import ENROLMENT_SECONDS, first_pieces
from fusion_core.experiments.verdict.trials import (
    AS_RECORDED,
    CONDITIONS,
    PHONE_LINE,
    STANDARD_SENTENCES,
    calibrate,
    groups,
    run_trials,
    usable_speech,
)
from fusion_core.fusion.utterances import UTTERANCE_METHODS
from fusion_core.verdict import store
from fusion_core.verdict.bands import BANDS, TELEPHONE, WIDE
from fusion_core.verdict.calibration import percentiles
from fusion_core.verdict.frame_scores import (
    PRIOR_SCORES,
    Background,
    paper_features,
    scores_by_prior,
    train_background,
)
from fusion_core.verdict.likeness import Listener, train_listener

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
        listeners = runner.map(_train, list(BANDS), background, unheard, description="Training")
        trained = store.Models(
            dict(zip(BANDS, listeners, strict=True)), train_background(background, seed=SEED)
        )
        store.save_models(trained, args.models)

        # Calibration sees the models as they were saved, in half precision.
        models = store.load_models(args.models)
        corpora = (development, read_corpus(args.other, runner).speakers)
        trials = [each for some in corpora for each in run_trials(some, models.listeners, runner, seed=SEED)]
        typical = {
            band: _typical(corpora, condition, models.background, runner)
            for band, condition in ((WIDE, AS_RECORDED), (TELEPHONE, PHONE_LINE))
        }
        store.save_reference(store.Reference(calibrate(trials), typical), args.models)


def _speech(speaker: Speaker, seconds: float) -> list[Floats]:
    return [piece.samples for piece in first_pieces(list(speaker.utterances), seconds, [])[0]]


def _train(band: str, background: list[list[Floats]], unheard: list[list[Floats]]) -> Listener:
    return train_listener(background, unheard, BANDS[band], seed=SEED)


def _typical(
    corpora: Sequence[Sequence[Speaker]], condition: str, background: Background, runner: Runner
) -> dict[str, Floats]:
    """What P1's methods give to clients and to impostors, by prior score."""
    every_group = [group for speakers in corpora for group in groups(speakers)]
    results = runner.map(_paper_scores, every_group, condition, background, description="Fusing")
    classes = [percentiles(np.concatenate(parts)) for parts in zip(*results, strict=True)]
    return {method: np.stack(classes)[:, :, place] for place, method in enumerate(UTTERANCE_METHODS)}


def _paper_scores(group: list[Speaker], condition: str, background: Background) -> tuple[Floats, Floats]:
    """(trials, methods, priors) for clients, and for same-sex impostors."""
    speech, channel = usable_speech(group, SEED), CONDITIONS[condition][1]
    tests = [
        (speaker, [paper_features(channel(piece.samples, 0, place)) for piece in pair])
        for place, (speaker, each) in enumerate(speech.items())
        for pair in each.tests
    ]
    clients: list[Floats] = []
    impostors: list[Floats] = []
    for user, each in speech.items():
        model = background.enrol(
            [paper_features(piece.samples) for piece in each.enrolment[: STANDARD_SENTENCES[0]]]
        )
        for speaker, test in tests:
            if speaker.sex == user.sex:
                scores = scores_by_prior(model.streams(test), PRIOR_SCORES, model.prior_variance)
                (clients if speaker is user else impostors).append(np.stack(list(scores.values())))
    return np.stack(clients), np.stack(impostors)


if __name__ == "__main__":
    main()
