"""`evaluate` on scores with spoofs, from the files to each kind of output."""

import json
from dataclasses import replace

import pandas as pd
import pytest

from fusion_core import save_scores, spoof_rates
from fusion_core.cli import main
from tests.evaluation.spoofed import spoofed_trials

TRIALS, DEVELOPMENT = spoofed_trials(1), spoofed_trials(2, name="d")


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def evaluate(*flags, trials=TRIALS, development=DEVELOPMENT):
        save_scores(trials, tmp_path / "eval.csv")
        save_scores(development, tmp_path / "dev.csv")
        main(["evaluate", "eval.csv", "--dev", "dev.csv", *flags])
        printed = capsys.readouterr().out
        return json.loads(printed) if "--json" in flags else printed

    return evaluate


def test_spoofs_add_a_key_and_change_no_other_figure(run):
    found = run("--json")
    real = run("--json", trials=replace(TRIALS, spoofs=None), development=replace(DEVELOPMENT, spoofs=None))
    assert found.keys() - real.keys() == {"spoofs"}
    assert all(found[key] == real[key] for key in ("trials", "eer", "comparisons", "learned_relevance"))
    assert found["left_out"] == {"spoof trials, a third class": 540}
    voice, row = TRIALS.scores[:, 0], found["spoofs"]["results"][0]
    rates = spoof_rates(
        client=voice[TRIALS.is_client], impostor=voice[~TRIALS.is_client], spoof=TRIALS.spoofs.scores[:, 0]
    )
    assert vars(rates).items() <= row.items()


def test_the_costs_follow_the_users_operating_point(run):
    flags = ("--json", "--client-prior", "0.9405", "--false-accept-cost", "10")
    usual, rare = (run(*flags, *more)["spoofs"]["results"][0] for more in ((), ("--spoof-share", "0.01")))
    assert usual["min_cost"] == usual["min_a_dcf"] == rare["min_a_dcf"] > 5 * rare["min_cost"]


def test_on_request_there_are_two_classes(run):
    found = run("--json", "--include-spoofs")
    assert (found["trials"], "spoofs" in found) == ({"client": 180, "impostor": 720}, False)


def test_the_terminal_and_the_report_show_each_attack_as_text(run, tmp_path):
    attacks = pd.Categorical(TRIALS.spoofs.ids["attack"]).rename_categories({"A1": "<b>A1"})
    spoofs = replace(TRIALS.spoofs, ids={**TRIALS.spoofs.ids, "attack": attacks})
    printed = run("--report", "report.html", trials=replace(TRIALS, spoofs=spoofs))
    report = (tmp_path / "report.html").read_text("utf-8")
    for text in ("SASV-EER", "Defended auto", "With the spoofs: 180 client, 180 impostor, 540 spoof"):
        assert text in printed and text in report
    assert "<b>A1 *" in printed and "&lt;b&gt;A1 *" in report
