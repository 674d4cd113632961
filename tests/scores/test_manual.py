"""docs/files.md says what the reader does."""

import re
from pathlib import Path

from fusion_core.scores.reading.description import FileSummary
from fusion_core.scores.reading.layouts import BY_POSITION, KNOWN_NAMES, ROLES
from fusion_core.scores.reading.text.cells import read_table
from tests.scores.files import named

MANUAL = Path(__file__).parents[2] / "docs" / "files.md"


def test_each_layout_has_an_example_that_fits_it_alone():
    layouts = MANUAL.read_text().split("\n## ")[1]
    examples = re.findall(r"^\| (.+?) \| `(.+?)` \| `(.+?)`.* \|$", layouts, re.MULTILINE)
    found = {
        name: [layout.name for layout in FileSummary.of(read_table(named("a", rows), KNOWN_NAMES)).layouts]
        for name, *rows in examples
    }
    assert found == {name: [name] for name in BY_POSITION}


def test_each_role_is_listed():
    assert all(f"| `{role}` |" in MANUAL.read_text() for role in ROLES)
