"""The slow half of P2's experiment: every side through its phone line and the four front ends, cached."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

from fusion_core.arrays import Floats
from fusion_core.audio.decoding import read_recording
from fusion_core.audio.features import mel_energies
from fusion_core.audio.handsets import HANDSETS, phone_line
from fusion_core.errors import InputError
from fusion_core.experiments.corpus.speakers import Corpus, Utterance
from fusion_core.experiments.multilevel.protocol import Protocol, Side, plan
from fusion_core.experiments.runner import Runner
from fusion_core.systems.levels.feature_mapping import train_feature_mapping
from fusion_core.systems.levels.speech import FEATURES, Background, Speech, centred_cepstra, listen

# The cache is stale when any of these changes. Raise the number after changing a front end's code.
_FRONT_END = (1, FEATURES, HANDSETS)
# Feature mapping learns from at most this many background sides, each through every handset.
_MAPPING_SIDES = 200
_MAPPING_FRAME_STEP = 2


def hear_corpus(corpus: Corpus, runner: Runner, *, seed: int) -> tuple[Protocol, dict[Side, Speech]]:
    """The protocol, and the speech of all its sides. If a side proves unusable, another replaces it."""
    heard: dict[Side, Speech] = {}
    unusable: set[Side] = set()
    while True:
        protocol = plan(corpus, seed=seed, unusable=unusable)
        waiting = [side for side, _, _ in protocol.uses() if side not in heard]
        if not waiting:
            runner.skip(*protocol.left_out)
            return protocol, heard
        results = runner.map(_hear, waiting, _FRONT_END, description="Recognising phones and words")
        for side, result in zip(waiting, results, strict=True):
            if isinstance(result, str):
                runner.skip(result)
                unusable.add(side)
            else:
                heard[side] = result


def hear_background(
    sides: Sequence[Side], heard: Mapping[Side, Speech], runner: Runner, *, seed: int
) -> Background:
    """The background's speech, and the feature mapping that its copies through every handset give."""
    some = [sides[at] for at in np.unique(np.linspace(0, len(sides) - 1, _MAPPING_SIDES).astype(int))]
    copies = runner.map(_through_every_handset, some, _FRONT_END, description="Learning the handsets")
    frames = {name: np.concatenate([copy[name] for copy in copies]) for name in HANDSETS}
    return Background(
        speech=[heard[side] for side in sides],
        speakers=[side.speaker for side in sides],
        feature_mapping=train_feature_mapping(frames, seed=seed),
    )


def _hear(side: Side, front_end: object) -> Speech | str:
    """The side's speech, or what is wrong with it."""
    try:
        samples = phone_line(_samples(side), side.handset, seed=side.noise_seed)
        return listen(samples, name=" + ".join(utterance.name for utterance in side.utterances))
    except InputError as error:
        return str(error)


def _through_every_handset(side: Side, front_end: object) -> dict[str, Floats]:
    samples = _samples(side)
    lines = {name: phone_line(samples, name, seed=side.noise_seed) for name in HANDSETS}
    return {
        name: centred_cepstra(mel_energies(line, FEATURES))[::_MAPPING_FRAME_STEP].copy()
        for name, line in lines.items()
    }


def _samples(side: Side) -> Floats:
    index, parts = side.part
    return np.array_split(np.concatenate([_recording(each) for each in side.utterances]), parts)[index]


# The parts of a long recording come one after another, and would each decode all of it.
@lru_cache(maxsize=1)
def _recording(utterance: Utterance) -> Floats:
    return read_recording(utterance.path, name=utterance.name)
