"""Make data/home/lockouts.json, the numbers of the home page: `python -m tools.home_lockouts`."""

import json

from ui.scores.source import kinds_of_call
from ui.scores.ways import LET_IN, LOCKOUTS_FILE, measured_lockouts


def main() -> None:
    calls = {kind: measured_lockouts(kind, LET_IN)._asdict() for kind in kinds_of_call()}
    LOCKOUTS_FILE.write_text(json.dumps({"format_version": 1, "calls": calls}) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
