"""What a link between the pages on scores carries, so that the next page shows the same thing."""

from collections.abc import Sequence

from fusion_core.settings import MAX_SAMPLES, PAPER_SETTINGS, Settings
from ui.scores.source import current_data
from ui.widgets import settings as page_settings

MAX_SEED = 9999
# For each setting of the protocol: its name in a link, and its largest value.
_PROTOCOL = {
    "relevance": ("r", float("inf")),
    "client_samples": ("clients", MAX_SAMPLES),
    "impostor_samples": ("impostors", MAX_SAMPLES),
    "seed": ("seed", MAX_SEED),
}
PROTOCOL_KEYS = tuple(key for key, _ in _PROTOCOL.values())


def same_scores(
    protocol: Settings = PAPER_SETTINGS, *, systems: Sequence[str] = (), condition: str | None = None
) -> dict[str, object]:
    """The settings that open `relevance` or `subsystems` on this page's scores, fused in the same way."""
    link: dict[str, object] = {"data": current_data(), "systems": systems, "trials": condition}
    changed = {
        key: getattr(protocol, name)
        for name, (key, _) in _PROTOCOL.items()
        if getattr(protocol, name) != getattr(PAPER_SETTINGS, name)
    }
    return {key: value for key, value in link.items() if value} | changed


def linked_protocol() -> Settings:
    """The protocol that such a link names."""
    relevance, clients, impostors, seed = (
        page_settings.number(key, default=getattr(PAPER_SETTINGS, name), low=0, high=most)
        for name, (key, most) in _PROTOCOL.items()
    )
    return Settings(
        relevance=relevance, client_samples=round(clients), impostor_samples=round(impostors), seed=int(seed)
    )
