"""The model, the fused scores and the decisions that the your_scores page hands over, in a real browser."""

import io

import numpy as np
import pandas as pd
import pytest

from fusion_core import Fusion
from tests.pages.test_your_scores import download

IS_CLIENT = np.arange(608) % 60 < 15
IS_CLIENT[604:] = False
TABLE = pd.DataFrame(
    {"user": [f"u{row // 60}" for row in range(608)], "probe": [f"p{row}" for row in range(608)]}
    | {"label": np.where(IS_CLIENT, "client", "impostor")}
    | dict(zip(("gmm", "svm"), np.random.default_rng(0).normal(size=(2, 608)) + 2 * IS_CLIENT, strict=True))
)
NEW = "user,probe,gmm,other\nann,007,4.5,4.1\nann,=1+1,-1.5,\n"


def drop(zone, name, text):
    zone.locator("input[type=file]").first.set_input_files(
        {"name": name, "mimeType": "text/csv", "buffer": text.encode()}
    )


def test_the_model_and_its_decisions_are_taken_home(visit, tmp_path):
    viewer = visit("your_scores?train=logistic")
    page = viewer.page
    drop(page, "lab.csv", TABLE.to_csv(index=False))
    page.get_by_text("The model learns from all these trials").wait_for()
    viewer.settle()

    fused = pd.read_csv(io.BytesIO(download(viewer, "Fused scores")))
    assert fused["probe"].tolist() == TABLE["probe"].tolist()
    assert fused["rule"].tolist() == ["personal"] * 600 + ["global"] * 8
    assert (fused["adapted"] == fused["global"]).tolist() == [False] * 600 + [True] * 8

    (tmp_path / "model.json").write_bytes(download(viewer, "Model (JSON)"))
    fusion = Fusion.load(tmp_path / "model.json")
    assert (fusion.method, fusion.model_.trained_on.files) == ("logistic", ("lab.csv",))

    drop(page.locator("[class*=st-key-new_trials]"), "new.csv", NEW)
    page.get_by_text("The model needs the system svm").wait_for()
    viewer.click("other is svm")
    page.get_by_text("Trials fused: 2. Accepted: 1.").wait_for()
    decisions = pd.read_csv(io.BytesIO(download(viewer.settle(), "Decisions")), dtype={"probe": str})
    assert decisions["probe"].tolist() == ["007", "'=1+1"]
    expected = fusion.decision_function([[4.5, 4.1], [-1.5, np.nan]])
    assert decisions["llr"].tolist() == pytest.approx(expected)

    viewer.click("What the model learned")
    page.get_by_text("Every system in the table adds something").wait_for()
    viewer.click("Remove new.csv")
    page.get_by_text("Trials fused").wait_for(state="detached")
