"""Make the verdict's models: `python -m tools.verdict_models LIBRISPEECH OTHER_CORPUS`.

The systems learn from LibriSpeech's background speakers alone. So the development speakers are new to them,
and the other corpus is as foreign as a user's recordings may be. The fusion and the gates are fitted there.
"""

import argparse
from collections.abc import Sequence
from dataclasses import asdict, replace
from itertools import permutations
from pathlib import Path

import numpy as np

from fusion_core.arrays import Floats
from fusion_core.experiments.corpus.speakers import Corpus, Speaker, read_corpus
from fusion_core.experiments.runner import Runner
from fusion_core.experiments.verdict.fitting import fit_verdict_fusion
from fusion_core.experiments.verdict.mixtures import fit_gates, run_mixtures
from fusion_core.experiments.verdict.rates import calibration_costs
from fusion_core.experiments.verdict.set_ups import (
    AS_RECORDED,
    PHONE_LINE,
    SET_UPS,
    groups,
    through,
    usable_speech,
)
from fusion_core.experiments.verdict.training import measure_settling, train_systems
from fusion_core.experiments.verdict.trials import SIZES, STANDARD, Plan, run_trials
from fusion_core.fusion.utterances import UTTERANCE_METHODS, even_streams, scores_by_prior
from fusion_core.systems.gmm_ubm import PortableGmmUbm
from fusion_core.verdict import store
from fusion_core.verdict.bands import TELEPHONE, WIDE

SEED = 0
# Each plan has other rooms, and other tests.
_PLANS = [Plan(dict.fromkeys(SET_UPS, SIZES), impostor_tests=2, seed=seed) for seed in (SEED, SEED + 1)]


def corpus_arguments(description: str | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("librispeech", type=Path, help="a corpus with background and development speakers")
    parser.add_argument("other", type=Path, help="a corpus of another accent and set-up")
    parser.add_argument("--models", type=Path, default=store.MODELS_FOLDER, help="the models' folder")
    return parser.parse_args()


def split_other(corpus: Corpus) -> tuple[list[Speaker], list[Speaker]]:
    """Its development speakers, and the evaluation speakers: every third, in order of sex and name."""
    ordered = sorted(corpus.speakers, key=lambda each: (each.sex, each.id))
    return [each for each in ordered if each not in ordered[2::3]], ordered[2::3]


def main() -> None:
    args = corpus_arguments(__doc__)
    with Runner(args.models) as runner:
        home, away = read_corpus(args.librispeech, runner), read_corpus(args.other, runner)
        background, development = home.with_role("background"), home.with_role("development")
        corpora = {home.name: development, away.name: split_other(away)[0]}
        systems = train_systems(background, runner, seed=SEED)
        systems = replace(systems, settling=measure_settling(systems, development))
        store.save_systems(systems, args.models)

        trials = {
            name: [each for plan in _PLANS for each in run_trials(some, systems, plan, runner)]
            for name, some in corpora.items()
        }
        fusion = fit_verdict_fusion([*trials[home.name], *trials[away.name]])
        fusion.save(args.models)
        across = {}
        for tested, fitted in permutations(trials):
            llrs = fit_verdict_fusion(trials[fitted]).llrs([each.evidence for each in trials[tested]])
            across[tested] = calibration_costs(trials[tested], llrs)
        store.save_json(across, args.models / "across.json")

        mixed = [
            each
            for some in corpora.values()
            for each in run_mixtures(some, systems, fusion, runner, seed=SEED)
        ]
        store.save_json(asdict(fit_gates(mixed)), args.models / "gate.json")
        typical = {
            band: _typical(list(corpora.values()), condition, systems.gmm_ubm, runner)
            for band, condition in ((WIDE, AS_RECORDED), (TELEPHONE, PHONE_LINE))
        }
        store.save_json(typical, args.models / "typical.json")


def _typical(
    corpora: Sequence[Sequence[Speaker]], condition: str, gmm_ubm: PortableGmmUbm, runner: Runner
) -> dict[str, Floats]:
    """The 10th, 50th and 90th percentiles of what P1's methods give to clients and impostors, by prior."""
    every_group = [group for speakers in corpora for group in groups(speakers)]
    results = runner.map(_paper_scores, every_group, condition, gmm_ubm, description="Fusing")
    classes = [
        np.percentile(np.concatenate(parts), [10, 50, 90], axis=0) for parts in zip(*results, strict=True)
    ]
    return {method: np.stack(classes)[:, :, place] for place, method in enumerate(UTTERANCE_METHODS)}


def _paper_scores(group: list[Speaker], condition: str, gmm_ubm: PortableGmmUbm) -> tuple[Floats, Floats]:
    """(trials, methods, priors) for clients, and for same-sex impostors."""
    speech, (enrolment_channel, channel) = usable_speech(group, SEED), SET_UPS[condition]
    tests = [
        (speaker, through(channel, pair, 0, place))
        for place, (speaker, each) in enumerate(speech.items())
        for pair in each.tests
    ]
    clients: list[Floats] = []
    impostors: list[Floats] = []
    for place, (user, each) in enumerate(speech.items()):
        enrolment = through(enrolment_channel, each.enrolment[: STANDARD[0]], 0, place)
        model = gmm_ubm.enrol([sound.paper_features for sound in enrolment])
        for speaker, test in tests:
            if speaker.sex == user.sex:
                streams = even_streams([model.frame_scores(sound.paper_features) for sound in test])
                scores = scores_by_prior(streams, store.PRIOR_SCORES, model.prior_variance)
                (clients if speaker is user else impostors).append(np.stack(list(scores.values())))
    return np.stack(clients), np.stack(impostors)


if __name__ == "__main__":
    main()
