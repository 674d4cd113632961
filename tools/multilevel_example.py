"""What each level hears in one example clip: `python -m tools.multilevel_example`."""

import json
from typing import Any

import numpy as np
import soundfile

from fusion_core.arrays import Floats
from fusion_core.audio.decoding import read_recording
from fusion_core.audio.features import mel_energies
from fusion_core.audio.handsets import phone_line
from fusion_core.audio.samples import RATE, with_peak
from fusion_core.examples import SAME_VOICE
from fusion_core.shipped import DATA_FOLDER
from fusion_core.systems.levels.recognisers import Tokens, require_extra
from fusion_core.systems.levels.speech import FEATURES, listen

FORMAT_VERSION = 1
CLIP, HANDSET = SAME_VOICE[0], "el1"


def main() -> None:
    """Write data/multilevel/example.json, and example.mp3 with the very audio that was heard."""
    require_extra()
    example, samples = heard_example()
    folder = DATA_FOLDER / "multilevel"
    (folder / "example.json").write_text(json.dumps(example, separators=(",", ":")) + "\n", "utf-8")
    soundfile.write(
        folder / "example.mp3", with_peak(samples), RATE, bitrate_mode="CONSTANT", compression_level=0.7
    )


def heard_example() -> tuple[dict[str, Any], Floats]:
    """Plain values for JSON, and the samples that they describe."""
    samples = phone_line(read_recording(CLIP.path), HANDSET)
    speech = listen(samples, name=CLIP.name)
    spectrum = 10 * np.log10(mel_energies(samples, FEATURES))
    example = {
        "format_version": FORMAT_VERSION,
        "sentence": CLIP.sentence,
        "handset": HANDSET,
        "frame_seconds": FEATURES.hop_seconds,
        "band_hz": [FEATURES.low_hz, FEATURES.high_hz],
        "spectrum_db": (spectrum - spectrum.max()).T.round().astype(int).tolist(),
        "pitch_hz": [round(hz) or None for hz in speech.pitch.tolist()],
        "energy_db": [
            round(db, 1) for db in (10 / np.log(10) * (speech.log_energy - speech.log_energy.max())).tolist()
        ],
        "phones": _spoken(speech.phones),
        "words": _spoken(speech.words),
    }
    return example, samples


def _spoken(tokens: Tokens) -> list[tuple[str, int, int]]:
    """Each label with its first frame and its end, without the marks for pauses and noises."""
    marked = zip(tokens.labels, tokens.spans.tolist(), strict=True)
    return [(label, start, end) for label, (start, end) in marked if label[0].isalpha() and label != "SIL"]


if __name__ == "__main__":
    main()
