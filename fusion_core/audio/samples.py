"""Speech as the package holds it: mono float32 samples at one rate."""

import io
import signal
import threading
import wave
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain

import av.filter
import numpy as np

from fusion_core.arrays import Floats

RATE = 16_000


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Hold Ctrl-C back until a codec's work is done.

    soundfile and PyAV can both swallow the interrupt, and soundfile then gives altered audio.
    """
    handler = signal.getsignal(signal.SIGINT)
    if threading.current_thread() is not threading.main_thread() or not callable(handler):
        yield
        return
    held = []
    signal.signal(signal.SIGINT, lambda number, frame: held.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        if held:
            signal.raise_signal(signal.SIGINT)


def seconds(samples: Floats) -> float:
    """How long these samples last."""
    return len(samples) / RATE


def with_peak(samples: Floats, peak: float = 0.9) -> Floats:
    """The samples scaled so that the largest has this size. Silence stays silence."""
    largest = max(samples.max(initial=0), -samples.min(initial=0))
    return samples / largest * peak if largest else samples


def resample(blocks: Iterable[Floats], *, rate: int, new_rate: int = RATE) -> Floats:
    """Consecutive blocks of mono samples, joined and taken to another rate."""
    # `av.AudioResampler` would start a pool of threads, which takes longer than a sentence does to resample.
    graph = av.filter.Graph()
    graph.threads = 1
    graph.link_nodes(
        graph.add_abuffer(sample_rate=rate, format="flt", layout="mono"),
        graph.add("aformat", sample_rates=str(new_rate), sample_fmts="flt"),
        graph.add("abuffersink"),
    ).configure()
    parts: list[Floats] = [np.empty(0, np.float32)]
    for frame in chain((_frame(block, rate) for block in blocks), [None]):
        graph.push(frame)
        with suppress(BlockingIOError, EOFError):
            while True:
                parts.append(np.asarray(graph.pull().to_ndarray()[0], np.float32))
    return np.concatenate(parts)


def wav_bytes(samples: Floats) -> bytes:
    """A 16-bit WAV file for playback, at a level that does not clip."""
    file = io.BytesIO()
    with wave.open(file, "wb") as sound:
        sound.setparams((1, 2, RATE, len(samples), "NONE", ""))
        sound.writeframes((with_peak(samples) * 32767).round().astype(np.int16).tobytes())
    return file.getvalue()


def _frame(samples: Floats, rate: int) -> av.AudioFrame:
    frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(samples[None], np.float32), "flt", "mono")
    frame.sample_rate = rate
    return frame
