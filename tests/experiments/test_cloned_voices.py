"""The cloned-voices study: its aggregates are right, and the manual quotes those that ship."""

import re
from pathlib import Path

import numpy as np
import pytest

from fusion_core.experiments import cloned_voices as study
from fusion_core.teaching.cloned_voices import DETECTOR, OUR_FUSION, VOICE_CHECK, cloned_voices
from tests.evaluation.spoofed import spoofed_trials


def test_the_aggregates_are_those_of_the_scores(monkeypatch):
    monkeypatch.setattr(study, "SYSTEM_SETS", {"two": (VOICE_CHECK, DETECTOR)})
    trials, development = (
        each.renamed([VOICE_CHECK, DETECTOR])
        for each in (spoofed_trials(1, each=100), spoofed_trials(2, name="d"))
    )
    summary = study.summarise_clones(trials, development)
    clients, impostors = trials.scores[trials.is_client], trials.scores[~trials.is_client]
    # The last miss rate is 5%, which is 30 of the 600 clients.
    threshold = np.sort(clients[:, 0])[30]
    expected = [np.mean(each[:, 0] >= threshold) for each in (impostors, trials.spoofs.scores)]
    assert summary["let_in"][VOICE_CHECK][-1] == pytest.approx(expected, abs=1e-5)

    plane = summary["plane"]
    impostor = np.array(plane["densities"]["impostor"])
    centre = [impostor.sum(axis=0) @ plane["voice_scores"], impostor.sum(axis=1) @ plane["detector_scores"]]
    assert centre == pytest.approx(impostors.mean(axis=0), abs=0.1)
    x, y = plane["borders"][OUR_FUSION][-1]
    is_outside = clients[:, 1] < np.interp(clients[:, 0], x, y, left=np.inf)
    assert is_outside.mean() == pytest.approx(0.05, abs=0.015)


def test_the_manual_quotes_the_shipped_figures():
    manual = (Path(__file__).parents[2] / "docs/spoofs.md").read_text("utf-8")
    keys = ("sv_eer", "spf_eer", "sasv_eer", "sasv_eer_low", "sasv_eer_high")
    shipped = {
        (*(f"{row[key]:.2%}" for key in keys), f"{row['min_a_dcf']:.3f}", f"{row['actual_a_dcf']:.3f}")
        for each in cloned_voices().comparisons.values()
        for row in each["results"]
    }
    quoted = {tuple(re.findall(r"\d+\.\d+%?", line)) for line in manual.splitlines() if "% |" in line}
    assert len(quoted) == 8
    assert quoted <= shipped
