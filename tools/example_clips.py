"""Speak the example clips: `python -m tools.example_clips`. Needs the `voices` extra."""

import numpy as np
import onnxruntime
import soundfile
from huggingface_hub import hf_hub_download
from piper import PiperVoice
from scipy.signal import resample_poly

from fusion_core.examples import DIFFERENT_VOICE, ENROLMENT, EXAMPLES_FOLDER, SAME_VOICE

SAMPLE_RATE = 16_000
PEAK = 0.7
PAUSE_SECONDS = 0.2


def load_voice(name: str) -> PiperVoice:
    """Fetch a voice such as `en_US-ljspeech-medium` from the Piper project's repository."""
    locale, speaker, quality = name.split("-")
    stem = f"{locale[:2]}/{locale}/{speaker}/{quality}/{name}"
    model, config = (hf_hub_download("rhasspy/piper-voices", stem + end) for end in (".onnx", ".onnx.json"))
    return PiperVoice.load(model, config)


def main() -> None:
    """Write every clip to data/examples."""
    onnxruntime.set_seed(0)
    clips = (*ENROLMENT, *SAME_VOICE, *DIFFERENT_VOICE)
    voices = {name: load_voice(name) for name in dict.fromkeys(clip.voice for clip in clips)}
    EXAMPLES_FOLDER.mkdir(exist_ok=True)
    for clip in clips:
        voice = voices[clip.voice]
        spoken = np.concatenate([chunk.audio_float_array for chunk in voice.synthesize(clip.sentence)])
        samples = resample_poly(spoken, SAMPLE_RATE, voice.config.sample_rate)
        samples = np.pad(PEAK * samples / np.abs(samples).max(), round(PAUSE_SECONDS * SAMPLE_RATE))
        soundfile.write(clip.path, samples, SAMPLE_RATE, bitrate_mode="CONSTANT", compression_level=0.7)


if __name__ == "__main__":
    main()
