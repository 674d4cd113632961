"""`--results`: the shipped data never stand in for a run that has lost a file."""

import json
import shutil

import pytest

from fusion_core.errors import InputError
from fusion_core.shipped import DATA_FOLDER, RESULTS_VARIABLE
from ui.results import results_folder
from ui.scores.source import default_scores, kinds_of_call

TABLES = ("dev.csv.gz", "eval.csv.gz", "enrol.csv.gz")


@pytest.fixture
def mine(tmp_path, monkeypatch):
    """A run with quiet calls only."""
    for name in (*TABLES, "summary.json"):
        shutil.copy(DATA_FOLDER / "multilevel" / name, tmp_path)
    monkeypatch.setenv(RESULTS_VARIABLE, str(tmp_path))
    return tmp_path


def test_a_whole_run_is_shown_and_the_other_experiment_stays_shipped(mine):
    assert kinds_of_call() == ["quiet"]
    assert default_scores().origin == "results"
    assert results_folder("sorted", holding="summary.json") == DATA_FOLDER / "sorted"


@pytest.mark.parametrize("lost", [*([name] for name in TABLES), TABLES])
def test_a_missing_file_is_named_and_the_folder_is_not(mine, lost):
    for name in lost:
        (mine / name).unlink()
    with pytest.raises(InputError, match="|".join(lost)) as raised:
        default_scores()
    assert mine.name not in str(raised.value)


def test_a_damaged_file_is_named_and_the_folder_is_not(mine):
    (mine / "dev.csv.gz").write_bytes((mine / "dev.csv.gz").read_bytes()[:500])
    with pytest.raises(InputError, match=r"dev\.csv\.gz") as raised:
        default_scores()
    assert mine.name not in str(raised.value)


def test_noisy_calls_come_first_and_must_be_whole_too(mine):
    (mine / "noisy").mkdir()
    for name in TABLES[1:]:
        shutil.copy(mine / name, mine / "noisy")
    assert kinds_of_call() == ["noisy", "quiet"]
    with pytest.raises(InputError, match=r"noisy/dev\.csv\.gz"):
        default_scores()


def test_a_sorted_run_beside_it_must_be_whole(mine):
    (mine / "sorted").mkdir()
    with pytest.raises(InputError, match=r"prior-sweep\.npz"):
        results_folder("sorted", holding="prior-sweep.npz")


@pytest.mark.parametrize(
    ("page", "last"), [("home", "adapted"), ("subsystems", "levels"), ("relevance", "plane")]
)
def test_a_run_without_noisy_calls_opens_each_page_to_its_end(mine, shown, page, last):
    elements = [json.loads(json.loads(each)["json"]) for each in shown(page, {})]
    assert last in [element["name"] for element in elements]
    assert f"the quiet calls of your run {mine.name}" in str(elements)
