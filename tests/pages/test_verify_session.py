"""What a viewer's recordings cost the server, and for how long."""

import gc
import weakref

from streamlit.proto.Common_pb2 import FileURLs
from streamlit.runtime.uploaded_file_manager import UploadedFile, UploadedFileRec

from fusion_core.examples import ENROLMENT, SAME_VOICE
from ui.views.verify.session import Voices
from ui.widgets import files


def uploaded(clips):
    records = (UploadedFileRec(clip.name, clip.name, "audio/mpeg", clip.path.read_bytes()) for clip in clips)
    return [UploadedFile(record, FileURLs()) for record in records]


def test_recordings_count_against_the_limit_of_all_viewers_until_they_go(monkeypatch):
    monkeypatch.setattr(files, "MAX_HELD_MEGABYTES", 1)
    first, second = Voices(), Voices()
    first.take("enrolment", uploaded(ENROLMENT))
    second.take("test", uploaded(SAME_VOICE))
    assert 0 < len(first.recordings("enrolment")) < len(ENROLMENT)
    assert "no room" in second.uploads[-1].problem
    del first
    second.take("enrolment", uploaded(ENROLMENT[:2]))
    assert len(second.recordings("enrolment")) == 2


def test_nothing_keeps_a_voice_once_it_is_removed_or_its_viewer_has_gone():
    voices, sent = Voices(), uploaded(SAME_VOICE)
    voices.take("enrolment", uploaded(ENROLMENT[:2]))
    voices.take("test", sent)
    voices.take("test", sent)
    assert [file.getvalue() for file in sent] == [b"", b""] and len(voices.uploads) == 4
    traces = [
        weakref.ref(voices.verdict(None)),
        *(weakref.ref(each.recording.samples) for each in voices.uploads),
    ]
    removed = voices.uploads[-1]
    voices.remove(removed)
    assert traces[0]() is None and traces[-1]() is None
    traces.append(weakref.ref(voices.verdict("el1")))
    del voices
    gc.collect()
    assert all(trace() is None for trace in traces)
