"""`enrol` and `verify` as a user meets them."""

import io
import json
import shutil
import subprocess

import numpy as np
import pytest
import soundfile

from fusion_core import InputError, enrol, fuse_utterances, load_recording, verify
from fusion_core.audio.decoding import read_recording
from fusion_core.audio.samples import RATE, wav_bytes
from fusion_core.cli import main
from fusion_core.examples import DIFFERENT_VOICE, ENROLMENT, SAME_VOICE

CLIENT, SAME, DIFFERENT = (
    [clip.path for clip in clips] for clips in (ENROLMENT, SAME_VOICE, DIFFERENT_VOICE)
)


@pytest.fixture(scope="module")
def voiceprint():
    return enrol(CLIENT)


def converted(path, ending, folder):
    if not shutil.which("ffmpeg"):
        pytest.skip("needs ffmpeg on the PATH")
    *options, suffix = ending.split()
    target = folder / f"{path.stem}.{suffix}"
    subprocess.run(["ffmpeg", "-y", "-v", "error", "-i", path, *options, target], check=True)
    return target


def test_the_same_voice_matches_and_another_does_not(voiceprint):
    same, different = verify(voiceprint, SAME), verify(voiceprint, DIFFERENT)
    assert (same.decision, different.decision) == ("match", "no match")
    assert same.score >= 1 and different.score <= -1
    assert list(same.scores) == ["equal", "zero-sum", "sorted"]
    assert all(same.scores[method] > different.scores[method] for method in same.scores)
    assert not same.notes and not same.advice


def test_the_working_fuses_again_with_another_prior(voiceprint):
    verdict = verify(voiceprint, SAME)
    again = fuse_utterances(
        verdict.streams, method="sorted", prior_score=1, prior_variance=verdict.prior_variance
    )
    assert verdict.fused("sorted", prior_score=1).score == again.score < verdict.scores["sorted"]
    assert verdict.scores["equal"] == pytest.approx(verdict.streams.mean(), abs=1e-6)


def test_paths_open_files_and_a_lone_recording_are_all_taken(voiceprint):
    expected = verify(voiceprint, SAME[:1]).score
    with SAME[0].open("rb") as file:
        assert verify(voiceprint, file).score == verify(voiceprint, [file]).score == expected
    assert verify(voiceprint, str(SAME[0])).score == expected


@pytest.mark.parametrize(("count", "streams"), [(1, 2), (2, 2), (3, 2), (4, 4)])
def test_an_odd_number_of_tests_is_cut_in_two_and_says_so(count, streams):
    verdict = verify(enrol(CLIENT[:4]), [*SAME, *CLIENT[4:]][:count])
    assert len(verdict.streams) == streams
    assert any("two equal parts" in note for note in verdict.notes) == bool(count % 2)


@pytest.mark.parametrize(
    "ending",
    [
        "-c:a pcm_u8 wav",
        "-ar 8000 -c:a pcm_mulaw wav",
        "-ar 8000 -c:a gsm_ms wav",
        "-ar 12000 flac",
        "-ar 96000 -ac 2 -af volume=-40dB flac",
        "-af adelay=4000,apad=pad_dur=6 m4a",
        "-b:a 12k webm",
    ],
)
def test_format_and_level_leave_the_decision_alone(voiceprint, ending, tmp_path):
    for paths, decision in ((SAME, "match"), (DIFFERENT, "no match")):
        assert verify(voiceprint, [converted(path, ending, tmp_path) for path in paths]).decision == decision


@pytest.mark.parametrize("ending", ["-c:a adpcm_ima_wav wav", "-b:a 16k mp3"])
def test_a_rough_format_may_cost_the_match_but_never_reverses_it(voiceprint, ending, tmp_path):
    same, different = (
        verify(voiceprint, [converted(path, ending, tmp_path) for path in paths])
        for paths in (SAME, DIFFERENT)
    )
    assert same.decision != "no match" and different.decision == "no match"


def test_the_phone_line_narrows_the_band_and_lowers_the_likeness(voiceprint):
    phoned = verify(voiceprint, SAME, handset="el1")
    assert (phoned.band, phoned.decision) == ("telephone", "match")
    assert phoned.evidence.likeness < verify(voiceprint, SAME).evidence.likeness
    with pytest.raises(InputError, match="no handset named"):
        verify(voiceprint, SAME, handset="tin can")


@pytest.mark.parametrize("ending", ["mp3", "-ss 0.713 -t 2 -b:a 16k opus", "-ar 8000 -c:a gsm_ms wav"])
def test_a_replay_of_the_enrolment_never_matches(voiceprint, ending, tmp_path):
    copy = converted(CLIENT[2], ending, tmp_path)
    verdict = verify(voiceprint, [SAME[0], copy])
    assert (verdict.decision, verdict.replayed) == ("unsure", (copy.name,))
    assert copy.name in verdict.explanation and verdict.advice == ("Record new sentences for the test.",)


def test_a_recording_given_twice_counts_once(voiceprint):
    verdict = verify(enrol([*CLIENT, CLIENT[0]]), [*SAME, SAME[1]])
    assert verdict.score == verify(voiceprint, SAME).score
    assert sum("counted once" in note for note in verdict.notes) == 2


def test_a_few_words_are_less_evidence_against_a_stranger(voiceprint):
    words = wav_bytes(read_recording(DIFFERENT[0])[RATE : 5 * RATE // 2])
    assert verify(voiceprint, DIFFERENT).llr + 1 < verify(enrol(CLIENT[0]), words).llr < 0


@pytest.mark.parametrize("harmonics", [0, 1, 14])
def test_two_noises_or_two_tunes_never_match(harmonics):
    def sound(seed):
        rng = np.random.default_rng(seed)
        loudness = np.repeat(rng.random(50) > 0.4, RATE // 5) + 0.001
        phase = 2 * np.pi * np.repeat(rng.choice([220, 262, 330, 392, 440], 50), RATE // 5).cumsum() / RATE
        tune, noise = sum(np.sin(k * phase) / k for k in range(1, harmonics + 1)), rng.normal(size=len(phase))
        return wav_bytes((tune if harmonics else noise) * loudness + 1e-4 * noise)

    verdict = verify(enrol(sound(1)), sound(2))
    assert verdict.fused_llr > verdict.lines.match and verdict.is_unlike_speech
    assert (verdict.decision, verdict.llr) == ("unsure", 0) and "like speech" in verdict.explanation


def test_the_evidence_adds_up_to_the_odds_in_the_sentence(voiceprint):
    for paths, likelier in ((SAME, "the client"), (DIFFERENT, "someone else")):
        verdict = verify(voiceprint, paths)
        assert verdict.llr == pytest.approx(sum(verdict.shares.values())) and "others" not in verdict.shares
        assert f"times likelier to be {likelier}" in verdict.odds_words in verdict.explanation
        assert all((verdict.shares[name] == 0) == (name in verdict.unweighted) for name in verdict.shares)


def test_other_people_are_checked(voiceprint):
    assert verify(voiceprint, SAME, others=DIFFERENT).decision == "match"
    alone, known = (verify(voiceprint, DIFFERENT[0], others=others) for others in ((), DIFFERENT[1]))
    assert known.llr == pytest.approx(alone.llr + known.shares["others"]) and known.shares["others"] < 0
    assert "more like one of the other people" in known.explanation
    assert "matches the enrolled voice" in verify(voiceprint, DIFFERENT, others=SAME[0]).notes[0]
    with pytest.raises(InputError, match=r"enrolment-1\.mp3 is part of the enrolment"):
        verify(voiceprint, SAME, others=CLIENT[0])


def wav(samples):
    file = io.BytesIO()
    soundfile.write(file, samples, RATE, format="WAV")
    return file.getvalue()


@pytest.mark.parametrize(
    ("recordings", "cause"),
    [
        ([], "There is no"),
        ([b""], "recording 1 is empty"),
        ([b"speaker,score\n" * 50], "not audio"),
        ([wav(np.zeros(RATE))], "silent"),
        ([wav(0.5 * np.sin(np.arange(3 * RATE) / 5))], "no speech"),
        ([wav(np.random.default_rng(0).normal(0, 0.1, 3 * RATE))], "no speech"),
        ([wav(read_recording(SAME[0])[RATE : RATE + RATE // 2])], "too short"),
        (SAME * 51, "limit of 100"),
    ],
)
def test_bad_recordings_name_their_cause(voiceprint, recordings, cause):
    with pytest.raises(InputError, match=cause):
        enrol(recordings)
    with pytest.raises(InputError, match=cause):
        verify(voiceprint, recordings)


def test_the_command_prints_the_verdict(voiceprint, capsys):
    words = ["verify", "--enrol", *map(str, CLIENT), "--test"]
    assert main([*words, *map(str, SAME), "--json"]) == 0
    printed, verdict = json.loads(capsys.readouterr().out), verify(voiceprint, SAME)
    assert (printed["decision"], printed["score"], printed["scores"]) == (
        "match",
        verdict.score,
        verdict.scores,
    )
    assert main([*words, *map(str, DIFFERENT), "--handset", "el2"]) == 0
    printed, verdict = capsys.readouterr().out, verify(voiceprint, DIFFERENT, handset="el2")
    assert printed.startswith(verdict.decision.capitalize()) and verdict.score < 0
    assert f"All together {verdict.llr:+.2f}" in " ".join(printed.split())
    assert main([*words, "missing.wav"]) == 2
    assert "missing.wav cannot be opened" in capsys.readouterr().err


@pytest.fixture
def call(tmp_path):
    """A call recorder's file: the other voice on the left, and then the client on the right."""
    left, right = (np.concatenate([read_recording(path) for path in paths]) for paths in (DIFFERENT, SAME))
    soundfile.write(
        tmp_path / "call.wav", np.column_stack([np.r_[left, 0 * right], np.r_[0 * left, right]]), RATE
    )
    return tmp_path / "call.wav"


def test_a_call_with_a_voice_on_each_channel_gets_a_question_that_can_be_answered(voiceprint, call):
    with pytest.raises(InputError, match="Which channel"):
        verify(voiceprint, call)
    assert [verify(voiceprint, load_recording(call, channel=n)).decision for n in (1, 2)] == [
        "no match",
        "match",
    ]


def test_the_command_takes_a_channel_for_all_files_for_a_role_or_for_one(call, capsys):
    def printed(enrolment, *channels):
        main(
            [
                "verify",
                "--enrol",
                *map(str, enrolment),
                "--test",
                str(call),
                *(f"--channel={c}" for c in channels),
            ]
        )
        return "".join(capsys.readouterr())

    assert "--channel test=1" in printed(CLIENT)
    assert printed(CLIENT, 2).startswith("Match")
    assert printed(CLIENT, 2, "test=1").startswith("No match")
    assert printed(CLIENT, "call.wav=2", "test=1").startswith("Match")
    assert "played again" in printed([call], 1)
    assert printed([call], "enrol=2", "test=1").startswith("No match")
    assert "no channel 3" in printed(CLIENT, 3)
    assert "names cal.wav" in printed(CLIENT, "cal.wav=2")


def test_strangers_who_share_an_accent_and_a_set_up_are_kept_out(shared):
    folder = shared / "speech" / "speechocean762"
    women = sorted(
        line.split(",")[0] for line in (folder / "speakers.csv").read_text().split() if line.endswith("F")
    )
    files = [sorted((folder / speaker).iterdir()) for speaker in women[2::3]]
    decisions = np.array(
        [
            [verify(print_, other[6:8]).decision for other in files]
            for print_ in (enrol(own[:6]) for own in files)
        ]
    )
    clients, impostors = decisions.diagonal(), decisions[~np.eye(len(files), dtype=bool)]
    assert (impostors == "match").sum() <= 4 and (impostors == "no match").mean() >= 0.5
    assert "no match" not in clients and (clients == "match").mean() >= 0.75
