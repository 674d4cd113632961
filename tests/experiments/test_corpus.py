from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
import soundfile

from fusion_core.audio.decoding import read_recording
from fusion_core.audio.samples import RATE, wav_bytes
from fusion_core.errors import InputError
from fusion_core.examples import DIFFERENT_VOICE, SAME_VOICE
from fusion_core.experiments.corpus.pieces import cut_speech
from fusion_core.experiments.corpus.speaker_list import Listing, read_speaker_list
from fusion_core.experiments.corpus.speakers import Corpus, Speaker, _deal_roles, read_corpus
from fusion_core.experiments.runner import Runner

SECOND = wav_bytes(np.sin(np.arange(RATE)))


@pytest.fixture(autouse=True)
def one_process(monkeypatch):
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")


def lay_out(folder, names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(SECOND)


def read(folder, seed=0):
    with Runner(folder.parent / "out") as runner:
        return read_corpus(folder, runner, seed=seed), runner.skipped


def test_a_folder_for_each_speaker(tmp_path):
    lay_out(tmp_path / "c", ["ann/1.WAV", "ann/may/deep/2.wav", "ann/._1.wav", "ann/notes.txt", "bo/1.wav"])
    (tmp_path / "c/bo/broken.flac").write_bytes(b"not audio")
    corpus, skipped = read(tmp_path / "c")
    ann, bo = corpus.speakers
    assert (ann.id, list(ann.chapters), ann.seconds, bo.seconds) == ("ann", ["", "may/deep"], 2, 1)
    assert [problem.split()[0] for problem in skipped] == ["bo/broken.flac"]


def test_no_file_that_could_be_speech_is_passed_over_in_silence(tmp_path):
    lay_out(tmp_path / "c", ["ann/1.wav", "ann/2.3gp", "ann/3.vox", "ann/4.vox", "ann/1.txt", "loose.wav"])
    corpus, skipped = read(tmp_path / "c")
    assert [each.name for each in corpus.speakers[0].utterances] == ["ann/1.wav", "ann/2.3gp"]
    assert [problem.split(":")[0] for problem in skipped] == ["ann/3.vox and 1 more of its kind", "loose.wav"]


def test_a_call_with_a_voice_on_each_channel_is_named_and_left_out(tmp_path):
    first, second = (read_recording(clips[0].path)[: 3 * RATE] for clips in (SAME_VOICE, DIFFERENT_VOICE))
    turns = np.column_stack([np.append(first, 0 * second), np.append(0 * first, second)])
    (tmp_path / "c/ann").mkdir(parents=True)
    soundfile.write(tmp_path / "c/ann/call.wav", turns, RATE)
    speech = cut_speech(read(tmp_path / "c")[0].speakers[0], seed=0)
    assert not speech.enrolment
    assert "ann/call.wav" in speech.problems[0]
    assert "channel" in speech.problems[0]


def test_rotated_roles_test_everybody_once_and_stay_level_in_sex():
    speakers = [Speaker(f"s{number}", "FM"[number % 2], "", ()) for number in range(48)]
    corpus = Corpus("c", tuple(_deal_roles(speakers, 0)), roles_given=False)
    tested = [speaker.id for each in corpus.rotations() for speaker in each.with_role("evaluation")]
    assert sorted(tested) == sorted(speaker.id for speaker in speakers)
    for each in corpus.rotations():
        sizes = [
            len(each.with_role(role)) for role in ("evaluation", "background", "development", "impostor")
        ]
        assert sizes == [16, 16, 8, 8]
        assert 3 <= sum(speaker.sex == "F" for speaker in each.with_role("impostor")) <= 5
    assert len(replace(corpus, roles_given=True).rotations()) == 1


@pytest.mark.parametrize("given", ["", "LibriSpeech", "LibriSpeech/dev-clean"])
def test_librispeech_from_any_of_its_levels(tmp_path, given):
    root = tmp_path / "c/LibriSpeech"
    lay_out(root, ["dev-clean/60/7/60-7-0000.wav", "dev-clean/60/8/60-8-0001.wav"])
    (root / "SPEAKERS.TXT").write_text(";ID |SEX| SUBSET\n60   | M | dev-clean | 2.0 | |A|B\n")
    (speaker,) = read(tmp_path / "c" / given)[0].speakers
    assert (speaker.id, speaker.sex, list(speaker.chapters)) == ("60", "M", ["7", "8"])


def test_without_roles_the_seed_deals_them(tmp_path):
    lay_out(tmp_path / "c", [f"s{number}/1.wav" for number in range(12)])
    first, again, other = ([s.role for s in read(tmp_path / "c", seed)[0].speakers] for seed in (0, 0, 1))
    assert first == again != other
    assert Counter(first) == {"evaluation": 4, "background": 4, "development": 2, "impostor": 2}


def test_a_speaker_left_out_of_the_roles_is_named(tmp_path):
    lay_out(tmp_path / "c", ["a/1.wav", "b/1.wav"])
    (tmp_path / "c/speakers.csv").write_text("speaker,role\na,evaluation\n")
    corpus, skipped = read(tmp_path / "c")
    assert [speaker.id for speaker in corpus.speakers] == ["a"]
    assert "Speaker b has no role" in skipped[0]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("speaker,sex,role\n007,F,evaluation\nb,M,impostor\n", "utf-8"),
        (
            'Our list;;\r\n\r\nRole;"Speaker";SEX\r\nEvaluation; 7 ;female\r\n;;\r\nimposter;B;m\r\n',
            "utf-8-sig",
        ),
        ("speaker\tsex\trole\n007\tF\teval\nb\tM\timpostor\n", "utf-16"),
    ],
)
def test_speaker_lists_as_spreadsheets_save_them(tmp_path, text, encoding):
    (tmp_path / "Speakers.csv").write_bytes(text.encode(encoding))
    expected = {"007": Listing("F", "evaluation"), "b": Listing("M", "impostor")}
    assert read_speaker_list(tmp_path, ["007", "b"]) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,F\n", "no column named speaker"),
        ("speaker,role\na,boss\n", "the role 'boss'"),
        ("speaker,role\na,impostor\na,evaluation\n", "twice"),
        ("speaker,role\nz,impostor\n", "names none"),
    ],
)
def test_faulty_speaker_lists(tmp_path, text, cause):
    (tmp_path / "speakers.csv").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_speaker_list(tmp_path, ["a"])


def test_no_corpus(tmp_path):
    with pytest.raises(InputError, match="not a folder"):
        read(tmp_path / "c")
    (tmp_path / "c").mkdir()
    with pytest.raises(InputError, match="no recordings"):
        read(tmp_path / "c")


def logged_square(number, folder):
    if number == 3 and (folder / "interrupt").exists():
        raise KeyboardInterrupt
    with (folder / "log").open("a") as log:
        log.write(str(number))
    return number**2


def test_an_interrupted_run_resumes_and_then_clears_its_cache(tmp_path):
    (tmp_path / "interrupt").touch()
    with pytest.raises(KeyboardInterrupt), Runner(tmp_path / "out") as runner:
        runner.map(logged_square, [1, 2, 3, 4], tmp_path, description="")
    (tmp_path / "interrupt").unlink()
    with Runner(tmp_path / "out") as runner:
        assert runner.map(logged_square, [1, 2, 3, 4], tmp_path, description="") == [1, 4, 9, 16]
    assert (tmp_path / "log").read_text() == "1234"
    assert not list((tmp_path / "out").iterdir())
