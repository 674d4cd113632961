"""The manual's examples run, and its names and links lead somewhere."""

import doctest
import os
import pkgutil
import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import parse_qs

import pytest

import fusion_core
from fusion_core.experiments.multilevel_results import paper_ratio, payoff_rows
from fusion_core.experiments.sorted_results import SHIPPED_RUNS, load_run
from fusion_core.reporting.wording.ratios import ratio_text
from fusion_core.reporting.wording.sorted_run import sorting_rows

ROOT = Path(__file__).parents[2]
PAGES = {
    str(path.relative_to(ROOT)): path.read_text("utf-8")
    for path in [*sorted(ROOT.glob("*.md")), ROOT / "data/README.md", *sorted(ROOT.glob("docs/*.md"))]
}
APP_LINKS = sorted(set(re.findall(r"\(http://localhost:8501/(\w+)\?(.+?)\)", "".join(PAGES.values()))))


@pytest.mark.parametrize("page", [page for page, text in PAGES.items() if ">>>" in text])
def test_python_examples_and_the_exercises_answers(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    failed, _ = doctest.testfile(str(ROOT / page), False, optionflags=doctest.ELLIPSIS, encoding="utf-8")
    assert not failed


@pytest.mark.parametrize(("command", "shown"), re.findall(r"^\$ (.+)\n([^$`]+)", PAGES["docs/api.md"], re.M))
def test_command_examples(command, shown):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    printed = subprocess.check_output(
        command, shell=True, cwd=ROOT, text=True, env=os.environ | {"PATH": path}
    )
    assert doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS)


def test_the_api_page_lists_the_public_names():
    table = PAGES["docs/api.md"].split("## All public names")[1].split("##")[0]
    assert sorted(re.findall(r"`(\w+)`", table)) == sorted(fusion_core.__all__)


@pytest.mark.parametrize("name", sorted(set(re.findall(r"`(\w+(?:\.\w+)+)`", PAGES["docs/methods.md"]))))
def test_the_methods_page_names_real_functions(name):
    assert callable(pkgutil.resolve_name(f"fusion_core.{name}"))


@pytest.mark.parametrize("page", PAGES)
def test_links_between_pages(page):
    for target, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", PAGES[page]):
        path = (ROOT / page).parent / target if target else ROOT / page
        assert path.exists(), target
        if heading:
            headings = re.findall(r"^#+ (.+)", path.read_text("utf-8"), re.M)
            assert heading in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]


@pytest.mark.parametrize(("page", "query"), [link for link in APP_LINKS if link[1] != "step=1"])
def test_every_setting_in_a_prepared_link_takes_effect(shown, page, query):
    link = parse_qs(query)
    whole = shown(page, link)
    for key in link:
        assert shown(page, {other: link[other] for other in link if other != key}) != whole, key


def test_the_readmes_tables_are_the_rows_of_the_shipped_runs():
    rows = [*sorting_rows(map(load_run, SHIPPED_RUNS)), *payoff_rows(ROOT / "data/multilevel")]
    shown = []
    for table in re.findall(r"(?:^\|.*\n)+", PAGES["README.md"], re.M):
        heading, _, *lines = ([cell.strip() for cell in line.split("|")[1:-1]] for line in table.splitlines())
        cells = ((line[0], *pair) for line in lines for pair in zip(heading[1:], line[1:], strict=True))
        shown += [({row, column}, cell) for row, column, cell in cells if re.match(r"\d\.\d\d \(", cell)]
    assert len(shown) == len(rows)
    for row in rows:
        assert ({row.group, row.label}, ratio_text(row.ratio)) in shown
    assert f"reports {paper_ratio():.2f}" in PAGES["README.md"]


@pytest.mark.parametrize(
    ("opening", "page"),
    [("**Against cloned voices", "docs/spoofs.md"), ("**The live verdict", "docs/verify.md")],
)
def test_the_readmes_other_figures_are_the_manuals(opening, page):
    paragraph = PAGES["README.md"].split(opening)[1].split("\n\n")[0]
    figures = re.findall(r"[\d.]+%|\d+ of [\d,]+", paragraph)
    assert figures and all(figure in PAGES[page] for figure in figures)
