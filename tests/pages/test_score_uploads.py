"""What one viewer's session holds."""

import gzip

import numpy as np
import pytest

from fusion_core.errors import InputError
from tests.commands.test_evaluate_frames import TABLE
from tests.scores.files import lines
from ui.scores import uploads as module
from ui.scores.uploads import Corrections, Uploads
from ui.widgets import files

KEY = "\n".join(lines("{user} {probe} {target}")).encode()
RISING, FALLING = ("\n".join(lines(f"{{user}} {{probe}} {sign}{{n}}.5")).encode() for sign in "+-")


@pytest.fixture
def uploads():
    held = Uploads()
    for name, data in (("scores", RISING), ("scores", FALLING), ("scores", FALLING), ("key", KEY)):
        held.add(name, "trials", data)
    held.keep_both("scores")
    return held


def test_files_with_one_name_are_both_kept_on_request(uploads):
    trials = uploads.outcome().scores.trials
    assert (trials.systems, trials.scores[1].tolist()) == (("scores (1)", "scores (2)"), [1.5, -1.5])


def test_numbered_files_are_not_paired_by_the_order_of_upload(uploads):
    for name, data in (("scores", FALLING), ("scores", RISING), ("key", KEY)):
        uploads.add(name, "development", data)
    uploads.keep_both("development/scores")
    assert uploads.outcome().problem.answers[0].pairs == {"scores (3)": "scores (1)"}


@pytest.mark.parametrize(
    ("mended", "is_kept"), [("{user} {probe} 1{n}.5", True), ("{n}.5 {user} {probe}", False)]
)
def test_a_mended_file_keeps_its_roles_unless_its_columns_moved(uploads, mended, is_kept):
    uploads.correct(Corrections({"scores (1)": ["user", "probe", "score"]}))
    uploads.add("scores (1)", "trials", "\n".join(lines(mended)).encode())
    assert uploads.outcome().scores
    assert bool(uploads.corrections.columns) == is_kept


def test_development_files_match_by_name_not_by_order():
    uploads = Uploads()
    for group, order in (("trials", 1), ("development", -1)):
        for name, data in [("a", RISING), ("b", FALLING), ("key", KEY)][::order]:
            uploads.add(name, group, data)
    scores = uploads.outcome().scores
    assert scores.development.scores.tolist() == scores.trials.scores.tolist()


def test_a_bad_file_loses_nothing(uploads):
    uploads.add("notes", "trials", b"Dear reader")
    assert "notes" in uploads.outcome().problem.files
    uploads.remove("notes")
    assert len(uploads.outcome().scores.trials.systems) == 2


def test_a_mended_file_replaces_the_one_at_fault(uploads):
    uploads.add("third", "trials", RISING + b"\nid001 p")
    assert "third, row 19" in str(uploads.outcome().problem)
    uploads.add("third", "trials", RISING)
    assert uploads.outcome().scores.trials.systems == ("scores (1)", "scores (2)", "third")


def test_a_correction_drops_the_old_results(uploads):
    assert uploads.outcome().scores.cached("first", lambda: "old") == "old"
    uploads.correct(Corrections(flip=["scores (1)"]))
    assert uploads.outcome().scores.cached("first", lambda: "new") == "new"


def test_results_are_bounded_and_the_recent_ones_stay(uploads):
    scores = uploads.outcome().scores
    for key in range(100):
        scores.cached(key, lambda: "kept")
    assert [scores.cached(key, lambda: "gone") for key in (99, 0)] == ["kept", "gone"]


def test_files_are_bounded(uploads, monkeypatch):
    monkeypatch.setattr(module, "MAX_VIEWER_BYTES", 2000)
    uploads.add("large", "trials", b"0" * 2000)
    assert "large was not added" in uploads.refusals["large"]
    uploads.add("small", "trials", RISING)
    assert "large" in uploads.refusals
    assert "large" not in uploads.files


def test_viewers_share_one_limit_which_counts_the_tables_read(monkeypatch):
    monkeypatch.setattr(files, "MAX_HELD_MEGABYTES", 1)
    first, second = Uploads(), Uploads()
    first.add("a.gz", "trials", gzip.compress(b"1 0.5\n0 0.1\n" * 40_000))
    assert first.outcome().scores
    second.add("a", "trials", b"0" * 2**19)
    assert "no room" in second.refusals["a"]
    second.add("b.gz", "trials", first.files["a.gz"].data)
    assert "no room" in str(second.outcome().problem)
    first.remove("a.gz")
    second.correct(second.corrections)
    assert second.outcome().scores


def test_results_count_toward_the_shared_limit_until_they_make_way(uploads, monkeypatch):
    monkeypatch.setattr(files, "MAX_HELD_MEGABYTES", 1)
    scores, other = uploads.outcome().scores, Uploads()
    scores.cached("first", lambda: {"fused": np.zeros(80_000), "given": scores.trials})
    other.add("a", "trials", b"0" * 2**19)
    assert "no room" in other.refusals["a"]
    scores.cached("second", lambda: [np.zeros(80_000)])
    assert not scores.holds("first")
    with pytest.raises(InputError, match="no room"):
        scores.cached("third", lambda: np.zeros(200_000))
    other.add("a", "trials", b"0" * 2**19)
    assert "a" in other.files


def test_frame_scores_are_never_taken_for_trials():
    uploads = Uploads()
    uploads.add("frames.csv", "trials", TABLE.to_csv(index=False).encode())
    outcome = uploads.outcome()
    assert (outcome.scores, outcome.problem, outcome.frames.frames.name) == (None, None, "frames.csv")
