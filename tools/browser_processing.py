"""What a browser's noise suppression, echo cancellation and gain control do to verdicts.

`python -m tools.browser_processing CORPUS FOLDER` plays speech into Chromium's stand-in microphone, in real
time, and records it both with that processing and without. The recordings stay in FOLDER, so a second run
only scores them. It prints the table in docs/stage.md.
"""

import argparse
import base64
import shutil
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import numpy as np
import soundfile
from playwright.sync_api import Browser, BrowserType, Page, sync_playwright

from fusion_core.arrays import Floats
from fusion_core.audio.degradation import in_random_room
from fusion_core.audio.samples import RATE, seconds, with_peak
from fusion_core.experiments.corpus.pieces import cut_speech
from fusion_core.experiments.corpus.speakers import Speaker, read_corpus
from fusion_core.experiments.runner import Runner
from fusion_core.metrics.intervals import eer_estimate
from fusion_core.verdict.recordings import load_recording
from fusion_core.verification import enrol, verify
from ui.views.verify.microphone import UNPROCESSED
from ui.views.verify.take import BITS_PER_SECOND

SEED = 0
_ROOMS, _SPEAKERS_A_ROOM, _CALLS = 4, 6, 3
_PEAK = 0.25
# The ending of the enrolment's file, and of the call's.
_ROWS = {
    "No browser": ("played.wav", "played.wav"),
    "Processing off, as in the app": ("off.webm", "off.webm"),
    "Processing on": ("on.webm", "on.webm"),
    "Enrolled with it off, called with it on": ("off.webm", "on.webm"),
}
_RECORD = """async ([audio, audioBitsPerSecond, seconds]) => {
  const stream = await navigator.mediaDevices.getUserMedia({ audio: { ...audio, channelCount: 1 } });
  const [track] = stream.getTracks();
  if (Object.keys(audio).some((key) => track.getSettings()[key] !== audio[key])) throw Error("Not as asked");
  const recorder = new MediaRecorder(stream, { audioBitsPerSecond });
  recorder.start();
  setTimeout(() => recorder.stop(), 1000 * seconds);
  const { data } = await new Promise((done) => (recorder.ondataavailable = done));
  track.stop();
  return new Uint8Array(await data.arrayBuffer()).toBase64();
}"""


def hearing(chromium: BrowserType, sound: Path) -> Browser:
    """A browser whose microphone plays this WAV file, read afresh each time that it is opened."""
    flags = ["--use-fake-device-for-media-stream", f"--use-file-for-fake-audio-capture={sound}%noloop"]
    return chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu", *flags])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a corpus with 12 evaluation speakers of each sex")
    parser.add_argument("folder", type=Path, help="where the recordings are kept, outside the project")
    args = parser.parse_args()
    with Runner(args.folder) as runner:
        speakers = read_corpus(args.corpus, runner).with_role("evaluation")
    by_sex = [[speaker for speaker in speakers if speaker.sex == sex] for sex in "FM"]
    rooms = [by_sex[room % 2][room // 2 * _SPEAKERS_A_ROOM :][:_SPEAKERS_A_ROOM] for room in range(_ROOMS)]
    _capture(rooms, args.folder.resolve())
    outcomes = "Clients matched | Clients refused | Impostors matched | Impostors refused"
    print(f"| Recorded | {outcomes} | EER (95% interval) |\n{'|---' * 6}|")
    for name, endings in _ROWS.items():
        print(f"| {name} | {' | '.join(_rates(rooms, args.folder, *endings))} |")


def _capture(rooms: list[list[Speaker]], folder: Path) -> None:
    sound = folder / "microphone.wav"
    with sync_playwright() as playwright:
        page = hearing(playwright.chromium, sound).new_page(permissions=["microphone"])
        # A blank tab is offered no microphone, but a page on disk is.
        page.goto(folder.as_uri())
        for room, speakers in enumerate(rooms):
            for speaker in speakers:
                for take, samples in enumerate(_takes(speaker, room)):
                    played = folder / f"{speaker.id}.{take}.played.wav"
                    if not played.exists():
                        soundfile.write(sound, samples, RATE)
                        for state, content in _record(page, seconds(samples)).items():
                            (folder / f"{speaker.id}.{take}.{state}.webm").write_bytes(content)
                        shutil.copy(sound, played)


def _takes(speaker: Speaker, room: int) -> Iterator[Floats]:
    """The enrolment and then the calls, each in one go and in the room that the speaker's group shares."""
    speech = cut_speech(speaker, SEED)
    for pieces in (speech.enrolment, *speech.tests[:_CALLS]):
        # Nobody starts to speak at the very moment that they press the button.
        samples = np.concatenate([np.zeros(RATE // 2, np.float32), *(piece.samples for piece in pieces)])
        yield with_peak(in_random_room(samples, np.random.default_rng([SEED, room])), _PEAK)


def _record(page: Page, length: float) -> dict[str, bytes]:
    asked = {"off": UNPROCESSED, "on": dict.fromkeys(UNPROCESSED, True)}
    takes = [[audio, BITS_PER_SECOND, length] for audio in asked.values()]
    recorded = page.evaluate(f"(takes) => Promise.all(takes.map({_RECORD}))", takes)
    return dict(zip(asked, map(base64.b64decode, recorded), strict=True))


def _rates(rooms: list[list[Speaker]], folder: Path, enrolment: str, call: str) -> list[str]:
    trials = []
    for names in ([speaker.id for speaker in speakers] for speakers in rooms):
        voiceprints = {name: enrol(folder / f"{name}.0.{enrolment}") for name in names}
        for caller in names:
            calls = [load_recording(path) for path in sorted(folder.glob(f"{caller}.[1-9].{call}"))]
            for user, recording in product(names, calls):
                verdict = verify(voiceprints[user], recording)
                trials.append((user, caller, verdict.score, verdict.decision))
    users, callers, scores, decisions = map(np.array, zip(*trials, strict=True))
    is_client = users == callers
    eer = eer_estimate(scores, is_client, users, speakers=callers)
    counts = [
        f"{(decisions[chosen] == decision).sum()} of {chosen.sum()}"
        for chosen, decision in product((is_client, ~is_client), ("match", "no match"))
    ]
    return [*counts, f"{eer.value:.1%} ({eer.low:.1%} to {eer.high:.1%})"]


if __name__ == "__main__":
    main()
