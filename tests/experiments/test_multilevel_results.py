"""Reading results folders: the shipped one, broken ones, and one that release 0.1.0 wrote."""

import json
import shutil
from itertools import groupby
from pathlib import Path

import pytest

from fusion_core.errors import InputError
from fusion_core.evaluation.conditions import VARIANTS, Variant
from fusion_core.experiments.multilevel import run
from fusion_core.experiments.multilevel_results import (
    PAYOFF_METHODS,
    paper_ratio,
    payoff_rows,
    read_summary,
    variant_folders,
)
from fusion_core.reporting.wording.ratios import ratio_text
from fusion_core.shipped import APP_FOLDER, DATA_FOLDER, RESULTS_VARIABLE
from fusion_core.systems.levels.catalogue import SUBSYSTEMS

SHIPPED = DATA_FOLDER / "multilevel"
# Scores on 14 speakers of speechocean762 (Zhang et al., 2021).
FIRST_RELEASE = Path(__file__).parent / "multilevel-0.1.0"


def test_the_shipped_rows_cover_every_condition_and_rival():
    rows = {(row.group, row.label): row.ratio for row in payoff_rows(SHIPPED)}
    assert list(dict.fromkeys(group for group, _ in rows)) == [
        *("Quiet calls", "Quiet calls, strict samples", "Noisy calls", "Noisy calls, strict samples"),
        *("Quiet calls, ZT-norm", "Noisy calls, ZT-norm"),
    ]
    assert len(rows) == 6 * len(PAYOFF_METHODS)
    assert all(ratio.low <= ratio.value <= ratio.high for ratio in rows.values())
    results = read_summary(SHIPPED / "noisy")["conditions"]["strict_samples"]["comparisons"][-1]["results"]
    rates = {each["name"]: each["eer"] for each in results}
    assert rows["Noisy calls, strict samples", "Global fusion"].value == pytest.approx(
        rates["global"] / min(rates[name] for name in SUBSYSTEMS)
    )


def test_the_manual_gives_the_shipped_ratios():
    manual = (APP_FOLDER / "docs" / "multilevel-experiment.md").read_text("utf-8")
    for group, rows in groupby(payoff_rows(SHIPPED), lambda row: row.group):
        assert " | ".join([group, *(ratio_text(row.ratio) for row in rows)]) in manual


def test_the_papers_ratio():
    assert paper_ratio() == pytest.approx(5.37 / 7.70)


@pytest.mark.parametrize("text", [None, "", "[]", '{"experiment": "multilevel", "format_version": 2}'])
def test_a_lost_or_damaged_summary_is_named_and_its_path_is_not(tmp_path, text):
    shutil.copytree(SHIPPED, tmp_path / "mine")
    summary = tmp_path / "mine" / "noisy" / "summary.json"
    summary.unlink()
    if text is not None:
        summary.write_text(text)
    with pytest.raises(InputError, match=r"noisy has no summary\.json") as raised:
        payoff_rows(tmp_path / "mine")
    assert tmp_path.name not in str(raised.value)


def test_a_new_run_keeps_none_of_an_earlier_ones_tables_and_all_of_the_users_files(tmp_path):
    shutil.copytree(SHIPPED, tmp_path / "mine")
    assert list(variant_folders(tmp_path / "mine")) == list(VARIANTS)
    (tmp_path / "mine" / "zt_norm" / "notes.txt").touch()
    run._remove_earlier_run(tmp_path / "mine")
    left = {path.name for path in (tmp_path / "mine").rglob("*")}
    assert left == {"zt_norm", "notes.txt", "utterances.json", "example.json", "example.mp3"}


def test_the_first_releases_folder_holds_quiet_calls_with_zt_norm():
    assert variant_folders(FIRST_RELEASE) == {Variant(zt_norm=True): FIRST_RELEASE}
    rates = read_summary(FIRST_RELEASE)["conditions"]["all5"]["eer"]
    (row,) = payoff_rows(FIRST_RELEASE, methods=["adapted", "auto"])
    assert row.group == "Quiet calls, ZT-norm"
    assert row.ratio.value == pytest.approx(rates["adapted"] / min(rates[name] for name in SUBSYSTEMS))


@pytest.mark.parametrize("page", ["subsystems", "relevance", "your_scores", "home", "tour", "lesson"])
def test_the_first_releases_folder_opens_on_the_pages(page, shown, monkeypatch):
    monkeypatch.setenv(RESULTS_VARIABLE, str(FIRST_RELEASE))
    sent = "".join(shown(page, {"view": "fused"} if page == "subsystems" else {}))
    if page in ("subsystems", "relevance"):
        rates = json.loads((FIRST_RELEASE / "summary.json").read_text())["conditions"]["all5"]["eer"]
        assert all(f"{rates[name]:.2%}" in sent for name in ("global", "local", "adapted"))
