"""Make data/spoofs from the SASV 2022 scores: `python -m tools.cloned_voices FOLDER`.

FOLDER holds dev.csv and eval.csv, as docs/spoofs.md describes them.
"""

import argparse
import json
from pathlib import Path

from threadpoolctl import threadpool_limits

from fusion_core.experiments.cloned_voices import SYSTEM_SETS, summarise_clones
from fusion_core.scores.reading.reader import read_scores
from fusion_core.teaching.cloned_voices import SUMMARY_FILE


def main() -> None:
    """Write the summary, and print its figures."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    with threadpool_limits(1):
        tables = (
            read_scores(folder / name, systems=SYSTEM_SETS["three"]).trials
            for name in ("eval.csv", "dev.csv")
        )
        summary = summarise_clones(*tables)
    SUMMARY_FILE.write_text(json.dumps(summary, separators=(",", ":")) + "\n", encoding="utf-8")
    for systems, comparison in summary["comparisons"].items():
        for row in comparison["results"]:
            rates = (f"{key} {row[key]:.4f}" for key in row if "eer" in key or "dcf" in key)
            print(f"{systems} systems, {row['name']}: {', '.join(rates)}")


if __name__ == "__main__":
    main()
