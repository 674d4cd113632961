"""The version, and where the app and its data are: beside the package in a checkout, inside it in a wheel."""

from pathlib import Path

VERSION = "0.3.0"
_PACKAGE = Path(__file__).parent
APP_FOLDER = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent
DATA_FOLDER = APP_FOLDER / "data"

# `fusion-lab --results DIR` hands DIR to the app in this environment variable.
RESULTS_VARIABLE = "FUSION_LAB_RESULTS"
