"""The controls that narrow a set of scores: which systems are fused, and on which trials."""

from collections.abc import Sequence

from fusion_core.evaluation.conditions import CONDITIONS
from ui.text import system_label
from ui.widgets import controls

_CONDITION_LABELS = {
    "all5": "All users (the paper's ALL5)",
    "other_chapter": "Tests from another sitting",
    "strict_samples": "Personal samples from another sitting",
}


def system_ticks(systems: Sequence[str]) -> tuple[str, ...]:
    """The systems to fuse. It may be none."""
    return tuple(
        controls.ticks("Systems fused", {name: system_label(name) for name in systems}, key="systems")
    )


def condition_choice(default: str = "all5") -> str:
    """One of `CONDITIONS`."""
    labels = {name: _CONDITION_LABELS.get(name, each.label) for name, each in CONDITIONS.items()}
    return controls.choice("Trials", labels, key="trials", default=default, style="menu")
