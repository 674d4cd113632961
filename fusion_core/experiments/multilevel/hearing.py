"""The slow half of P2's experiment: every side through its phone line and the four front ends, cached."""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from fusion_core.arrays import Floats
from fusion_core.audio.features import mel_energies
from fusion_core.audio.handsets import HANDSETS, phone_line
from fusion_core.audio.noise import with_babble
from fusion_core.errors import InputError
from fusion_core.experiments.corpus.speakers import Corpus
from fusion_core.experiments.corpus.stretches import read_stretches
from fusion_core.experiments.multilevel.protocol import MOST_BABBLE_SPEAKERS, Side, SidePlan, plan
from fusion_core.experiments.runner import Runner
from fusion_core.systems.levels.feature_mapping import train_feature_mapping
from fusion_core.systems.levels.speech import FEATURES, BackgroundSides, HeardSide, centred_cepstra, listen

# Feature mapping learns from at most this many background sides, each through every handset.
_MAPPING_SIDES = 200
_MAPPING_FRAME_STEP = 2


def hear_corpus(corpus: Corpus, runner: Runner, *, seed: int) -> tuple[SidePlan, dict[Side, HeardSide]]:
    """The protocol, and the speech of its sides, quiet and noisy. Another replaces an unusable side."""
    heard: dict[Side, HeardSide] = {}
    unusable: set[str] = set()
    while True:
        protocol = plan(corpus, seed=seed, unusable=unusable)
        waiting = [side for side, _, _ in protocol.uses() if side not in heard]
        # Noisy calls come last, when the voices of their babble are known to be usable.
        waiting = waiting or [side for side in protocol.noisy_tests().values() if side not in heard]
        if not waiting:
            runner.skip(*protocol.left_out)
            return protocol, heard
        results = runner.map(_hear, waiting, description="Recognising phones and words")
        for side, result in zip(waiting, results, strict=True):
            if isinstance(result, str):
                runner.skip(result)
                unusable.add(side.name)
            else:
                heard[side] = result


def hear_background(
    protocol: SidePlan, heard: Mapping[Side, HeardSide], runner: Runner, *, seed: int
) -> BackgroundSides:
    """The background's speech, and the feature mapping that its copies through every handset give."""
    sides = protocol.background
    some = [sides[at] for at in np.unique(np.linspace(0, len(sides) - 1, _MAPPING_SIDES).astype(int))]
    copies = runner.map(_through_every_handset, some, description="Learning the handsets")
    frames = {name: np.concatenate([copy[name] for copy in copies]) for name in HANDSETS}
    return BackgroundSides(
        speech=[heard[side] for side in sides],
        speakers=[side.speaker for side in sides],
        feature_mapping=train_feature_mapping(frames, seed=seed),
    )


def call_samples(side: Side) -> Floats:
    """What all the subsystems hear: the speech and any babble, through the handset and then GSM."""
    samples = read_stretches(side.stretches)
    if side.babble:
        voices = [_babbling_voice(voice) for voice in side.babble]
        samples = with_babble(samples, voices, signal_to_noise_db=side.snr_db, seed=side.noise_seed)
    return phone_line(samples, side.handset, seed=side.noise_seed)


def _hear(side: Side) -> HeardSide | str:
    """The side's speech, or what is wrong with it."""
    try:
        return listen(call_samples(side), name=" + ".join(each.utterance.name for each in side.stretches))
    except InputError as error:
        return str(error)


def _through_every_handset(side: Side) -> dict[str, Floats]:
    samples = read_stretches(side.stretches)
    lines = {name: phone_line(samples, name, seed=side.noise_seed) for name in HANDSETS}
    return {
        name: centred_cepstra(mel_energies(line, FEATURES))[::_MAPPING_FRAME_STEP].copy()
        for name, line in lines.items()
    }


@lru_cache(maxsize=MOST_BABBLE_SPEAKERS)
def _babbling_voice(side: Side) -> Floats:
    return read_stretches(side.stretches)
