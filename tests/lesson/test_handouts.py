import json
import math
import re
import subprocess
import sys
from io import BytesIO
from itertools import product

import pytest
from markupsafe import escape
from pypdf import PdfReader

from fusion_core import dispersion
from fusion_core.teaching import dice_game
from ui.handouts import handouts
from ui.handouts.worksheet import exercises

EXERCISES = [
    "error_rates",
    "weights",
    "zero_sum_fusion",
    "sorted_fusion",
    "fit",
    "fuse",
    "adapt",
    "pooled_eer",
]


@pytest.fixture(scope="module")
def files():
    return handouts()


@pytest.fixture(scope="module")
def solved(files):
    return code(files["teacher/notebook-solved.ipynb"])


def code(notebook):
    return [cell["source"] for cell in json.loads(notebook)["cells"] if cell["cell_type"] == "code"]


def run(cells):
    names = {}
    for cell in cells:
        exec(cell, names)


def test_the_solved_notebook_runs_on_numpy_alone(solved, tmp_path):
    script = tmp_path / "notebook.py"
    script.write_text("\n".join(solved), "utf-8")
    assert set(re.findall(r"^\s*(?:import|from) (\w+)", "\n".join(solved), re.M)) == {"json", "numpy"}
    printed = subprocess.check_output([sys.executable, "-I", "-W", "error", script], text=True, timeout=120)
    assert set(re.findall(r"(\w+) is right in all", printed)) == {*EXERCISES, "eer"}
    gap = float(re.search(r"sorted_fusion: .* gap (.+)", printed)[1])
    assert gap == pytest.approx(dispersion(0, method="sorted"), abs=0.02)


def test_the_students_copy_lacks_every_solution_and_nothing_else(files, solved):
    empty = code(files["notebook.ipynb"])
    places = [place for place, cell in enumerate(empty) if cell != solved[place]]
    assert [re.search(r"^def (\w+)", empty[place], re.M)[1] for place in places] == EXERCISES
    for place in places:
        assert re.search(r'"""\n    raise NotImplementedError\n\n\ncheck\(\w+\)$', empty[place])
        with pytest.raises(NotImplementedError):
            run([*solved[:place], empty[place]])
        for lazy in ("pass", "return 0"):
            with pytest.raises(AssertionError, match="is wrong for"):
                run([*solved[:place], empty[place].replace("raise NotImplementedError", lazy)])


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize(
    ("right", "wrong", "caught"),
    [
        ("impostor >= threshold", "impostor > threshold", "error_rates is wrong for scores equal"),
        ("exponents = (streams", "exponents = -(streams", "weights is wrong for one pair"),
        ("(2 * variance)", "(2 * variance**2)", "weights is wrong for another prior"),
        (" - exponents.max(axis=0)", "", "weights is wrong for scores so large"),
        (".sum(axis=0).mean()", ".sum()", "zero_sum_fusion is wrong"),
        ("[half:, ::-1]", "[half:]", "sorted_fusion is wrong for the lesson's cards"),
        ("len(streams) // 2", "1", "sorted_fusion is wrong for four utterances"),
        ("var(axis=0)", "var(axis=0, ddof=1)", "fit is wrong"),
        (" + np.log(variance)", "", "fuse is wrong"),
        (
            "square - mean**2",
            "alpha * own_variance + (1 - alpha) * crowd_variance",
            "adapt is wrong for r = 1",
        ),
        ('GIVEN["floor"] * crowd', "0 * crowd", "adapt is wrong for samples that agree"),
        ("{kind}_samples", "{kind}_calls", "pooled_eer is wrong for r = 1"),
    ],
)
def test_the_checks_catch_a_likely_mistake(solved, right, wrong, caught):
    with pytest.raises(AssertionError, match=caught):
        run(cell.replace(right, wrong) for cell in solved)


def test_the_answers_are_in_the_key_and_not_in_the_worksheet(files):
    sheet, key = files["worksheet.html"], files["teacher/worksheet-key.html"]
    for exercise in exercises():
        for question, answer in exercise.parts.items():
            assert escape(question) in sheet and escape(question) in key
            assert escape(answer) in key and escape(answer) not in sheet
    assert "errors expected" in key and "errors expected" not in sheet
    assert not re.search(r"<script|<link|src=|url\(", sheet + key)


@pytest.mark.parametrize(
    ("number", "part", "by_hand"),
    [
        (1, "a", "40% misses and 20% false accepts"),
        (1, "b", "60%, at a threshold of 2"),
        (1, "c", "20%. Reversed, it is 80%"),
        (2, "a", f"score is {-2 + 5 / (1 + math.exp(2 - 4.5)):.2f}"),
        (2, "c", "0.5, the average, and 3, "),
        (3, "b", "(−1, 2), (0, 1), (2, 0), (3, −2) give 1.45, 0.62, 1.76, 2.62, with mean 1.61"),
        (4, "b", "α = 0.8, mean 6.4 and variance 3.64"),
        (4, "c", "α = 0.5, mean 5.5 and variance 7."),
        (5, "a", "4, −2, which adds up to 2: accept"),
        (5, "b", "−2, −2, which adds up to −4: reject"),
    ],
)
def test_the_key_agrees_with_working_by_hand(number, part, by_hand):
    assert by_hand in list(exercises()[number - 1].parts.values())["abcd".index(part)]


@pytest.mark.parametrize("levels", [dice_game.LEVELS, [dice_game.SHARED_LEVEL]])
def test_the_dice_games_rates_are_those_of_playing_every_throw(levels):
    wrong = {math.inf: [], 0: [], 1: []}
    for level, first, second, throw in product(levels, *[range(1, 7)] * 3):
        own = ((level + first) + (level + second + 6)) / 2
        for r, threshold in ((math.inf, 11), (0, own), (1, (own + 11) / 2)):
            wrong[r] += [level + throw >= threshold, level + throw + 6 < threshold]
    for r, outcomes in wrong.items():
        assert dice_game.expected_errors(levels, r) == pytest.approx(sum(outcomes) / len(outcomes))


def test_the_worksheet_prints_on_two_sheets(files, browser):
    page = browser.new_page()
    page.set_content(files["worksheet.html"])
    pages = [len(PdfReader(BytesIO(page.pdf(format=paper))).pages) for paper in ("A4", "Letter")]
    page.close()
    assert max(pages) <= 4
