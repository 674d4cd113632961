"""A deck as one file of HTML, which holds every screen that its controls can reach."""

import base64
import gzip
import posixpath
import re
import tomllib
from collections.abc import Iterator, Sequence
from itertools import combinations, product
from pathlib import Path
from typing import Any

from markupsafe import Markup

from fusion_core.reporting.templating import render
from fusion_core.shipped import APP_FOLDER, VERSION
from ui.deck.controls import Choice, Control, Ticks, Typed
from ui.deck.screen import STYLE, outline, prepared, screen
from ui.deck.state import GUESS, SKIP, default, is_live, view_of
from ui.deck.step import Deck, Step, View
from ui.live.component import FOLDERS, to_json
from ui.widgets.settings import encode

_IMPORT = re.compile(r'(?<=from ")\.[^"]+')


def standalone(deck: Deck) -> str:
    styles = filter(None, (APP_FOLDER / "ui" / "style.css", STYLE, deck.style))
    return render(
        Path(__file__).with_name("standalone.html"),
        deck=deck,
        version=VERSION,
        theme=tomllib.loads(_read(APP_FOLDER / ".streamlit" / "config.toml"))["theme"],
        styles=[Markup(_read(path)) for path in styles],
        icon=_base64((APP_FOLDER / "ui" / "icon.svg").read_bytes()),
        plotly=Markup(_read(FOLDERS["plotly"] / "plotly.min.js")),
        modules=dict(_modules()),
        screens=_base64(gzip.compress(_screens(deck), compresslevel=6, mtime=0)),
    )


def views(step: Step) -> Iterator[View]:
    """Every way to set the controls, before the answer and after. Each view holds all the slider's values."""
    for revealed in (False, True) if step.question else (True,):
        controls = [control for control in step.controls() if is_live(control, revealed)]
        for values in product(*map(_offered, controls)):
            link = {control.key: encode(value) for control, value in zip(controls, values, strict=True)}
            yield view_of(step, link | {GUESS: [SKIP] * revealed})


def _offered(control: Control) -> Sequence[Any]:
    match control:
        case Choice():
            return list(control.options)
        case Ticks():
            return [
                on for size in range(len(control.options) + 1) for on in combinations(control.options, size)
            ]
        case Typed():
            return prepared(control)
    return [default(control)]


def _screens(deck: Deck) -> bytes:
    """Lines of JSON. The last is the table of screens, which names each frame and part by its line.

    So what many screens share is held once, and the browser parses only what it shows.
    """
    lines: dict[bytes, int] = {}

    def line(content: object) -> int:
        return lines.setdefault(to_json(content), len(lines))

    steps = {}
    for name, step in deck.named.items():
        screens = []
        for view in views(step):
            whole = screen(deck, name, view, step.scene(view), offline=True)
            parts = {key: line(part) for key, part in whole["parts"].items()}
            screens.append(
                whole | {"frame": line(whole["frame"]), "slider": line(whole["slider"]), "parts": parts}
            )
        steps[name] = {
            "guesses": [SKIP, *step.question.options] if step.question else None,
            "screens": screens,
        }
    return b"\n".join([*lines, to_json({"outline": outline(deck), "steps": steps})])


def _modules() -> Iterator[tuple[str, str]]:
    """The app's own browser code, for an import map. A module inside a file has no folder to import from."""
    for path in sorted(FOLDERS["browser"].rglob("*.js")):
        name = f"live/{path.relative_to(FOLDERS['browser']).as_posix()}"
        yield name, f"data:text/javascript;base64,{_base64(_with_mapped_imports(_read(path), name).encode())}"


def _with_mapped_imports(code: str, name: str) -> str:
    return _IMPORT.sub(lambda match: posixpath.normpath(f"{name}/../{match[0]}"), code)


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8")


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()
