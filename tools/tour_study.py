"""Make data/tour from the shipped multilevel scores: `python -m tools.tour_study`."""

import json
from dataclasses import asdict
from typing import Any

from threadpoolctl import threadpool_limits

from fusion_core.evaluation.conditions import Variant
from fusion_core.experiments.multilevel_results import table_path
from fusion_core.experiments.tour import study_calls
from fusion_core.scores.reading.reader import read_scores
from fusion_core.shipped import DATA_FOLDER
from fusion_core.teaching.tour_study import FORMAT_VERSION, NOISY, QUIET, STUDY_FILE


def measure() -> dict[str, Any]:
    """What `teaching.tour_study` reads."""
    studies = {}
    for calls in (QUIET, NOISY):
        folder = DATA_FOLDER / "multilevel" / Variant(noisy=calls == NOISY).subfolder
        tables = (read_scores(table_path(folder, name)).trials for name in ("eval", "dev"))
        studies[calls] = asdict(study_calls(*tables))
    return {"format_version": FORMAT_VERSION, "calls": studies}


def main() -> None:
    """Write the study."""
    with threadpool_limits(1):
        exact = json.dumps(measure(), allow_nan=False)
    rounded = json.loads(exact, parse_float=lambda text: round(float(text), 7))
    STUDY_FILE.write_text(json.dumps(rounded, separators=(",", ":")) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
