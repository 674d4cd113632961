"""A viewer's recordings: what they cost the server, how they arrive, and the stage's rules."""

import gc
import weakref
from uuid import uuid4

import pytest
from streamlit.proto.Common_pb2 import FileURLs
from streamlit.runtime.uploaded_file_manager import UploadedFile, UploadedFileRec

from fusion_core import enrol, verify
from fusion_core.audio.decoding import read_recording
from fusion_core.examples import DIFFERENT_VOICE, ENROLMENT, SAME_VOICE
from ui.views.verify import attempts
from ui.views.verify.attempts import Stage
from ui.views.verify.session import Pair
from ui.views.verify.take import Piece
from ui.widgets import files


def uploaded(clips):
    records = (
        UploadedFileRec(uuid4().hex, clip.name, "audio/mpeg", clip.path.read_bytes()) for clip in clips
    )
    return [UploadedFile(record, FileURLs()) for record in records]


def test_recordings_count_against_the_limit_of_all_viewers_until_they_go(monkeypatch):
    monkeypatch.setattr(files, "MAX_HELD_MEGABYTES", 1)
    first, second = Pair("first"), Pair("second")
    first.take("enrolment", uploaded(ENROLMENT))
    second.take("test", uploaded(SAME_VOICE))
    assert 0 < len(first.recordings("enrolment")) < len(ENROLMENT)
    assert "no room" in second.uploads[-1].problem
    del first
    second.take("enrolment", uploaded(ENROLMENT[:2]))
    assert len(second.recordings("enrolment")) == 2


def test_nothing_keeps_a_voice_once_it_is_removed_or_its_viewer_has_gone():
    voices, sent = Pair("only"), uploaded(SAME_VOICE)
    voices.take("enrolment", uploaded(ENROLMENT[:2]))
    voices.take("test", sent)
    voices.take("test", sent)
    assert [file.getvalue() for file in sent] == [b"", b""] and len(voices.uploads) == 4
    traces = [
        weakref.ref(voices.verdict(None)[0]),
        *(weakref.ref(each.recording.samples) for each in voices.uploads),
    ]
    removed = voices.uploads[-1]
    voices.remove(removed)
    assert traces[0]() is None and traces[-1]() is None
    traces.append(weakref.ref(voices.verdict("el1")[0]))
    del voices
    gc.collect()
    assert all(trace() is None for trace in traces)


def test_pieces_from_the_microphone_make_the_same_recording_however_they_repeat():
    voices, sound = Pair("only"), SAME_VOICE[0].path.read_bytes()
    for start, end in ((0, 30), (0, 30), (0, 9000), (9000, 9500), (30, 9000), (9000, len(sound))):
        voices.hear("test", Piece("take", start, sound[start:end], last=False))
    assert voices.takes["test"].received == len(sound) and not voices.uploads
    for _ in range(2):
        voices.hear("test", Piece("take", len(sound), b"", last=True))
    (recording,) = voices.recordings("test")
    assert (recording.samples == read_recording(sound)).all()
    assert voices.takes["test"].content == b""


@pytest.mark.parametrize(
    ("piece", "held_megabytes", "words"),
    [
        (Piece("take", 0, bytes(3 << 20), last=False), 100, "over the limit of 2 MB"),
        (Piece("take", 0, bytes(1000), last=False), 0, "no room"),
        (Piece("take", 500, bytes(1000), last=False), 100, "lost with the connection"),
        (Piece("take", 0, b"#EXTM3U\nother.mp3", last=True), 100, "not audio"),
    ],
)
def test_the_microphone_is_held_to_the_limits_of_an_upload(monkeypatch, piece, held_megabytes, words):
    monkeypatch.setattr(files, "MAX_HELD_MEGABYTES", held_megabytes)
    voices = Pair("only")
    voices.hear("test", piece)
    voices.hear("test", Piece("take", 0, bytes(10), last=False))
    (upload,) = voices.uploads
    assert words in upload.problem and voices.takes["test"].content == b""


@pytest.fixture
def stage():
    stage = Stage("only")
    stage.take("enrolment", uploaded(ENROLMENT[:4]))
    stage.take_calls(True)
    return stage


def call(stage, clips, handset=None):
    stage.show(None)
    stage.take("test", uploaded(clips))
    assert stage.judge(handset)
    return stage.shown


def score(enrolment, test):
    return verify(enrol([clip.path for clip in enrolment]), [clip.path for clip in test]).score


def test_an_added_call_changes_the_next_verdict_which_is_also_given_without_it(stage):
    first = call(stage, ENROLMENT[4:])
    assert first.unlearned is None and first.can_teach
    stage.learn(first, True)
    second = call(stage, SAME_VOICE)
    assert second.learned_from == (1,)
    assert second.unlearned.score == pytest.approx(score(ENROLMENT[:4], SAME_VOICE))
    assert second.verdict.score == pytest.approx(score(ENROLMENT, SAME_VOICE))
    assert second.verdict.scores != second.unlearned.scores


def test_only_a_match_that_may_be_the_volunteers_joins_the_enrolment(stage):
    stranger, matched = call(stage, DIFFERENT_VOICE), call(stage, SAME_VOICE)
    stage.mark(stranger, "client")
    for attempt in (stranger, matched):
        stage.learn(attempt, True)
    assert stage.learned == [matched]
    stage.mark(matched, "impostor")
    stage.learn(matched, True)
    assert not stage.learned and not matched.can_teach
    assert [attempt.outcome for attempt in stage.attempts] == ["wrong", "wrong"]
    assert call(stage, SAME_VOICE).verdict.score == matched.verdict.score


def test_a_replay_of_the_enrolment_is_caught_and_one_of_a_call_is_not(stage):
    matched = call(stage, SAME_VOICE)
    for recordings in (stage.recordings("enrolment"), matched.recordings):
        stage.show(None)
        # A double click makes one attempt.
        for _ in range(2):
            stage.replay(recordings, None)
    assert [attempt.outcome for attempt in stage.attempts] == [None, "right", "wrong"]
    assert not stage.shown.can_teach


def test_a_full_scoreboard_says_so_and_the_enrolment_stays_shut(stage, monkeypatch):
    monkeypatch.setattr(attempts, "MAX_ATTEMPTS", 1)
    call(stage, SAME_VOICE)
    stage.take_calls(False)
    stage.take("test", uploaded(SAME_VOICE))
    assert stage.is_taking_calls and not stage.judge(None) and "holds 1 calls" in stage.problem
