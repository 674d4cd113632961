"""Each part of the core imports only from the parts that the manual lists before it."""

import ast
import re
from pathlib import Path

import pytest

import fusion_core

CORE = Path(fusion_core.__file__).parent
MANUAL = (CORE.parent / "docs" / "architecture.md").read_text("utf-8")
LISTED = re.findall(r"^\| (.+?) \|", MANUAL.split("| In `fusion_core/`")[1].split("\n\n")[0], re.M)
ORDER = [
    "errors",
    "arrays",
    "threads",
    "settings",
    "shipped",
    "examples",
    *re.findall(r"`(\w+)", str(LISTED)),
]


def imported(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}".split(".") for alias in node.names)


@pytest.mark.parametrize("part", sorted({path.relative_to(CORE).parts[0] for path in CORE.rglob("[!_]*.py")}))
def test_imports_point_one_way(part):
    allowed = ORDER[: ORDER.index(part.removesuffix(".py")) + 1]
    for path in [CORE / part] if part.endswith(".py") else (CORE / part).rglob("*.py"):
        for name in imported(path):
            assert name[0] not in {"streamlit", "plotly", "ui"} or path == CORE / "commands" / "app.py", path
            assert name[0] != "fusion_core" or name[1] in allowed, (path, name)
