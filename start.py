"""Install Fusion Lab into .venv and open it, on any system: `python start.py [FLAGS]`.

`python start.py --install [EXTRAS]` only installs. This file must parse on Pythons that are too old to run
the app, so that it can say so.
"""

import shutil
import subprocess
import sys
import venv
from pathlib import Path

OLDEST_PYTHON = (3, 11)
ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = str(VENV / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python"))


def install(extras: str) -> None:
    """Make .venv unless it works, and install unless nothing has changed. A failure leaves no new .venv."""
    is_new = not _has_environment()
    if is_new and sys.version_info < OLDEST_PYTHON:
        sys.exit(
            "Fusion Lab needs Python {}.{} or later, and this is {}.{}. ".format(
                *OLDEST_PYTHON, *sys.version_info
            )
            + "Name a newer one, as in `make PYTHON=python3.12` or `py -3.12 start.py`."
        )
    stamp = VENV / "-".join(["installed", *filter(None, extras.split(","))])
    changed = max((ROOT / name).stat().st_mtime for name in ("pyproject.toml", "requirements.txt"))
    if not is_new and stamp.exists() and stamp.stat().st_mtime >= changed:
        return
    print("Installing into .venv. The first time takes a few minutes.", flush=True)
    try:
        if is_new:
            venv.create(VENV, clear=True, with_pip=True, symlinks=sys.platform != "win32")
        project = ".[" + extras + "]" if extras else "."
        subprocess.check_call([PYTHON, "-m", "pip", "install", "--quiet", "-e", project], cwd=ROOT)
    except (subprocess.CalledProcessError, KeyboardInterrupt, SystemExit):
        if is_new:
            shutil.rmtree(VENV, ignore_errors=True)
        sys.exit("The installation did not finish. Mend what is named above, and run this again.")
    for done in (stamp, VENV / "installed"):
        done.touch()


def _has_environment() -> bool:
    check = "import sys, pip; sys.exit(sys.version_info < " + str(OLDEST_PYTHON) + ")"
    return Path(PYTHON).exists() and not subprocess.call([PYTHON, "-c", check], stderr=subprocess.DEVNULL)


def main() -> int:
    words = sys.argv[1:]
    if words[:1] == ["--install"]:
        install(",".join(words[1:]))
        return 0
    install("")
    try:
        return subprocess.call([PYTHON, "-m", "fusion_core.cli", *words])
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
