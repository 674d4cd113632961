"""The gate that keeps a test with two voices from matching, and questions such an enrolment."""

from types import SimpleNamespace

import numpy as np
import pytest

from fusion_core import enrol, verify
from fusion_core.audio.decoding import read_recording
from fusion_core.examples import DIFFERENT_VOICE, ENROLMENT, SAME_VOICE
from fusion_core.experiments.verdict.mixtures import fit_gate
from fusion_core.verdict.recordings import Recording, load_recording
from fusion_core.verdict.two_voices import Blocks, VoiceGate, split

CLIENT, SAME, DIFFERENT = (
    [load_recording(clip.path) for clip in clips] for clips in (ENROLMENT, SAME_VOICE, DIFFERENT_VOICE)
)


def joined(*recordings):
    return Recording("joined.wav", np.concatenate([recording.samples for recording in recordings]))


@pytest.fixture(scope="module")
def voiceprint():
    return enrol(CLIENT[:4])


@pytest.mark.parametrize(
    ("test", "second_voice"),
    [
        ([*SAME, CLIENT[4], DIFFERENT[0]], "different-voice-1.mp3"),
        ([DIFFERENT[0], *SAME, *CLIENT[4:]], "different-voice-1.mp3"),
        ([joined(*SAME, *CLIENT[4:], *SAME, *CLIENT[4:], *SAME), DIFFERENT[1]], "different-voice-2.mp3"),
        ([joined(SAME[0], DIFFERENT[1], SAME[1], CLIENT[4])], "part of joined.wav"),
    ],
)
def test_a_second_voice_stops_a_match_and_is_named(voiceprint, test, second_voice):
    verdict = verify(voiceprint, test)
    assert verdict.fused_llr >= verdict.lines.match and verdict.llr == 0
    assert (verdict.decision, verdict.score, verdict.second_voice) == ("unsure", 0, (second_voice,))
    assert f"two voices: the one in {second_voice}" in verdict.explanation
    assert verdict.to_dict()["second_voice"] == verdict.second_voice and "each person" in verdict.advice[0]


def test_two_voices_are_named_where_there_was_no_match_to_stop(voiceprint):
    verdict = verify(voiceprint, [*DIFFERENT, SAME[0]])
    assert verdict.decision != "match" and verdict.second_voice == ("same-voice-1.mp3",)


def test_one_voice_passes_however_it_is_cut(voiceprint):
    for test in (SAME[:1], [*SAME, *CLIENT[4:]], joined(*SAME, *CLIENT[4:])):
        assert verify(voiceprint, test).decision == "match"
    assert not voiceprint.second_voice and not verify(voiceprint, DIFFERENT).second_voice


@pytest.mark.parametrize(
    ("enrolment", "second_voice"),
    [
        ([*CLIENT, DIFFERENT[0]], "different-voice-1.mp3"),
        ([joined(*CLIENT[:3], *DIFFERENT)], "part of joined.wav"),
    ],
)
def test_an_enrolment_with_two_voices_is_questioned(enrolment, second_voice):
    voiceprint = enrol(enrolment)
    assert voiceprint.second_voice == (second_voice,)
    assert f"all one person? The voice in {second_voice}" in verify(voiceprint, SAME).notes[0]


def test_two_people_who_take_turns_to_enrol_are_both_named():
    turns = [CLIENT[0], DIFFERENT[0], CLIENT[1], DIFFERENT[1], CLIENT[2]]
    assert enrol(turns).second_voice == ("different-voice-1.mp3", "different-voice-2.mp3")


def test_readers_keep_their_matches_and_gain_none_with_a_stranger(shared):
    rows = (shared / "speech" / "LibriSpeech" / "speakers.csv").read_text().split()
    readers = [row.split(",")[0] for row in rows if row.endswith("F,evaluation")][:6]
    speech = []
    for reader in readers:
        paths = sorted(shared.glob(f"speech/LibriSpeech/*/{reader}/*/*.opus"))[:4]
        whole = np.concatenate([read_recording(path) for path in paths])[: 10 * 48_000]
        speech.append([Recording(reader, piece) for piece in np.array_split(whole, 10)])
    own, mixed = [], []
    for place, pieces in enumerate(speech):
        voiceprint = enrol(pieces[:6])
        own.append(verify(voiceprint, pieces[6:]).decision)
        mixed += [verify(voiceprint, [*pieces[7:], speech[place - step][6]]) for step in (1, 2)]
    assert set(own) == {"match"}
    assert sum(each.fused_llr >= each.lines.match for each in mixed) >= len(mixed) / 2
    assert "match" not in [each.decision for each in mixed]


def test_the_features_of_each_split_agree_with_a_loop():
    rng = np.random.default_rng(0)
    vectors, sources = rng.normal(size=(2, 7, 5)), np.array([0, 0, 0, 1, 1, 2, 2])
    client = SimpleNamespace(
        vectors=rng.normal(size=(2, 5)), seconds=4.0, settling_seconds=np.array([12.0, 5.0])
    )
    splits = split(Blocks(vectors, sources), client)
    runs = {(start, end) for start in range(7) for end in range(start + 2, 8) if end - start <= 5}
    assert len(splits.features) == 2 * len(runs) and set(zip(splits.starts, splits.ends, strict=True)) == runs

    def mean(pairs):
        return np.mean([np.vecdot(vectors[:, i], vectors[:, j]) for i, j in pairs], axis=0)

    def closeness(side):
        return np.mean([np.vecdot(vectors[:, i], client.vectors) for i in side], axis=0) * [2, 1.5]

    for start, end, is_outside, features in zip(*vars(splits).values(), strict=True):
        suspect = [i for i in range(7) if (start <= i < end) != is_outside]
        rest = [i for i in range(7) if i not in suspect]
        weight = np.sqrt(len(suspect) * len(rest) / 7)
        across = mean((i, j) for i in suspect for j in rest)
        within = mean((i, j) for side in (suspect, rest) for i in side for j in side if i != j)
        cuts = sum(0 < cut < 7 and sources[cut - 1] == sources[cut] for cut in (start, end))
        sides = weight * np.r_[closeness(suspect), closeness(rest)]
        assert features == pytest.approx([*(weight * np.r_[across, within, 1]), cuts, 1, *sides])


def test_the_odds_are_averaged_over_the_splits_and_too_little_speech_is_one_voice():
    gate = VoiceGate([2.0, 1.0], threshold=0.0)
    assert gate.log_odds(np.array([[1, 0], [0, -1]])) == pytest.approx(np.log((np.e**2 + 1 / np.e) / 2))
    assert not gate.hears_two(split(Blocks(np.ones((2, 3, 5)), np.zeros(3, int))).features)


def test_a_fitted_gate_finds_the_one_odd_split_and_stops_a_hundredth_of_single_voices():
    rng = np.random.default_rng(0)

    def example(is_mixed):
        features = np.column_stack([rng.normal(size=(20, 2)), np.ones(20)])
        features[rng.integers(20), 1] += 6 * is_mixed
        return features, is_mixed

    gate = fit_gate([example(number % 2 == 1) for number in range(2000)], np.zeros(3), 0.01)
    single, mixed = (
        np.mean([gate.hears_two(example(kind)[0]) for _ in range(2000)]) for kind in (False, True)
    )
    assert single == pytest.approx(0.01, abs=0.007) and mixed > 0.98
