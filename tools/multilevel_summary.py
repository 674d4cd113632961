"""Measure the shipped score tables again after a change to fusion: `python -m tools.multilevel_summary`."""

from threadpoolctl import threadpool_limits

from fusion_core.experiments.multilevel.summary import summarise
from fusion_core.experiments.multilevel_results import read_summary, variant_folders
from fusion_core.shipped import DATA_FOLDER


def main() -> None:
    """Rewrite each summary.json in data/multilevel."""
    with threadpool_limits(1):
        for variant, folder in variant_folders(DATA_FOLDER / "multilevel").items():
            print(summarise(folder, variant, read_summary(folder)), end="\n\n")


if __name__ == "__main__":
    main()
