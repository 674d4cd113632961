"""What one viewer's session holds."""

import pytest

from tests.scores.files import lines
from ui.scores import uploads as module
from ui.scores.uploads import Corrections, Uploads

KEY = "\n".join(lines("{user} {probe} {target}")).encode()
RISING, FALLING = ("\n".join(lines(f"{{user}} {{probe}} {sign}{{n}}.5")).encode() for sign in "+-")


@pytest.fixture
def uploads():
    held = Uploads()
    for name, data in (("scores", RISING), ("scores", FALLING), ("scores", RISING), ("key", KEY)):
        held.add(name, "trials", data)
    return held


def test_files_with_one_name_are_both_kept_but_a_second_copy_is_not(uploads):
    assert uploads.outcome().scores.trials.systems == ("scores", "scores (2)")


def test_development_files_match_by_name_not_by_order():
    uploads = Uploads()
    for group, order in (("trials", 1), ("development", -1)):
        for name, data in [("a", RISING), ("b", FALLING), ("key", KEY)][::order]:
            uploads.add(name, group, data)
    scores = uploads.outcome().scores
    assert scores.development.scores.tolist() == scores.trials.scores.tolist()


def test_a_bad_file_loses_nothing(uploads):
    uploads.add("notes", "trials", b"Dear reader")
    assert "notes" in uploads.outcome().problem
    uploads.remove("notes")
    assert len(uploads.outcome().scores.trials.systems) == 2


def test_a_mended_file_replaces_the_one_at_fault(uploads):
    uploads.add("third", "trials", RISING + b"\nid001 p")
    assert "third, row 19" in uploads.outcome().problem
    uploads.add("third", "trials", RISING)
    assert uploads.outcome().scores.trials.systems == ("scores", "scores (2)", "third")


def test_a_correction_drops_the_old_results(uploads):
    assert uploads.outcome().scores.cached("first", lambda: "old") == "old"
    uploads.correct(Corrections(flip=["scores"]))
    assert uploads.outcome().scores.cached("first", lambda: "new") == "new"


def test_results_are_bounded_and_the_recent_ones_stay(uploads):
    scores = uploads.outcome().scores
    for key in range(100):
        scores.cached(key, lambda: "kept")
    assert [scores.cached(key, lambda: "gone") for key in (99, 0)] == ["kept", "gone"]


def test_files_are_bounded(uploads, monkeypatch):
    monkeypatch.setattr(module, "MAX_VIEWER_BYTES", 2000)
    uploads.add("large", "trials", b"0" * 2000)
    assert "large was not added" in uploads.refusal
    assert "large" not in uploads.files
