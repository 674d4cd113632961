"""A warm verdict, decoding included, as a share of the audio's duration.

The peer is the usual recipe for a GMM-UBM score: python_speech_features and scikit-learn. It gives one score,
with no other system, calibration, or check for a replay or a second voice.
"""

import io
from functools import partial

import numpy as np
import soundfile
from python_speech_features import mfcc

from benchmarks.frame_scores import as_mixture
from benchmarks.timing import best_time, compare
from fusion_core import enrol, verify
from fusion_core.audio.decoding import read_recording
from fusion_core.audio.samples import RATE, seconds
from fusion_core.examples import DIFFERENT_VOICE, ENROLMENT, SAME_VOICE
from fusion_core.verification import Voiceprint


def recipe(voiceprint: Voiceprint, files: list[bytes]) -> float:
    frames = np.concatenate(
        [mfcc(soundfile.read(io.BytesIO(file))[0], RATE, 0.028, 0.014)[:, 1:] for file in files]
    )
    model = voiceprint.enrolled.model
    return as_mixture(model.gmm).score(frames) - as_mixture(model.ubm).score(frames)


def report(what: str, files: list[bytes], taken: float) -> None:
    length = sum(seconds(read_recording(file)) for file in files)
    print(f"{what}, {length:.0f} s of audio: {taken * 1e3:,.0f} ms, {taken / length:.2%} of its duration")


def main() -> None:
    client, pair = ([clip.path.read_bytes() for clip in clips] for clips in (ENROLMENT, SAME_VOICE))
    long = io.BytesIO()
    soundfile.write(long, np.resize(read_recording(DIFFERENT_VOICE[0].path), 600 * RATE), RATE, format="FLAC")
    voiceprint = enrol(client)
    for files in (client, [long.getvalue()]):
        report("Enrol", files, best_time(partial(enrol, files), repeats=3))
    report("Verify by phone line", pair, best_time(partial(verify, voiceprint, pair, handset="el1")))
    for files in (pair, [long.getvalue()]):
        ours = best_time(partial(verify, voiceprint, files), repeats=3)
        report("Verify", files, ours)
        peer = best_time(partial(recipe, voiceprint, files), repeats=3)
        compare("The same", ours=ours, peer=peer, peer_name="a plain GMM-UBM score")


if __name__ == "__main__":
    main()
