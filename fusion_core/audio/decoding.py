"""Any recording to mono samples at `RATE`, through one FFmpeg call path that only ever reads audio."""

import io
import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import groupby
from pathlib import Path
from typing import IO, Any

import av
import numpy as np
from av.container import InputContainer

from fusion_core.arrays import Floats
from fusion_core.audio.channels import channel_levels, hold_different_speech, mixed
from fusion_core.audio.samples import resample, seconds, uninterrupted, with_peak
from fusion_core.errors import InputError

Source = str | os.PathLike[str] | IO[bytes] | bytes

MAX_MINUTES = 30
MAX_MEGABYTES = 200
MIN_SECONDS = 0.25
MIN_RATE, MAX_RATE = 8000, 192_000
EXTENSIONS = (
    *("wav", "rf64", "w64", "flac", "mp3", "ogg", "oga", "opus", "m4a", "mp4", "aac", "webm", "weba"),
    *("aif", "aiff", "aifc", "caf", "sph", "nist", "amr", "awb", "3gp", "3gpp", "3ga", "wma", "au", "snd"),
)

# Playlists and concat scripts make FFmpeg open the files and addresses that they name. Only plain
# containers are let through, and with no protocol allowed even those can read nothing but the given bytes.
_AUDIO_ONLY = {
    "format_whitelist": "wav,w64,flac,mp3,ogg,mov,aac,matroska,aiff,caf,nistsphere,amr,asf,au",
    "protocol_whitelist": "none",
}
_FORMATS = "WAV, FLAC, MP3, Ogg, Opus, M4A, AAC, WebM, AIFF, CAF, AMR, WMA, AU or NIST SPHERE"
# PyAV 18 fails on a tag that is not UTF-8 unless told otherwise. Later versions take no such option.
_ANY_TAGS: dict[str, Any] = {"metadata_errors": "ignore"} if int(av.__version__.split(".")[0]) < 19 else {}
_BLOCK_SAMPLES = 1 << 17
_DAMAGED_SHARE = 0.05
# AMR marks a pause with packets this small. They hold no speech, and FFmpeg cannot decode them.
_AMR_PAUSE_BYTES = 6
_G721_TAG = b"\x40\x00"


class ChannelQuestion(InputError):
    """A recording has different speech on its `channels`, and nothing says which to hear."""

    channels = 2


def read_recording(source: Source, *, name: str | None = None, channel: int | None = None) -> Floats:
    """Mono float32 samples at `RATE` with a peak of 0.9, from a path, an open binary file or bytes.

    Raises `InputError`, calling the recording `name`, if it is not audio, or is damaged, silent, too short
    or past a limit. Channels are mixed, unless they hold different speech: that raises `ChannelQuestion`.
    `channel`, counted from 1, picks one instead. A mono recording is read whatever it says.
    """
    name = name or recording_name(source)
    samples = unscaled_samples(source, name, channel)
    if seconds(samples) < MIN_SECONDS:
        raise InputError(
            f"{name} is too short: it holds {seconds(samples):.2f} s of sound. Record a whole sentence."
        )
    if not samples.any():
        raise InputError(f"{name} is silent. Check that the microphone is on, and record again.")
    samples -= samples.mean()
    return with_peak(samples)


@uninterrupted()
def unscaled_samples(source: Source, name: str, channel: int | None = None) -> Floats:
    """The same samples at the level at which they were recorded, however short or silent."""
    with _opened(source, name) as container:
        # The rate or the channels can change midway, as in two MP3 files joined end to end.
        stretches = groupby(
            _frames(container, name), lambda frame: (frame.sample_rate, frame.format.name, frame.layout.name)
        )
        parts = (
            resample(_mono_blocks(frames, name, channel), rate=rate) for (rate, _, _), frames in stretches
        )
        return np.concatenate([np.empty(0, np.float32), *parts])


def duration(source: Source, *, name: str | None = None) -> float:
    """A recording's length in seconds, as its header tells it. Decodes only if the header does not say."""
    with _opened(source, name or recording_name(source)) as container:
        stated = (container.duration or 0) / av.time_base
    return stated if stated >= MIN_SECONDS else seconds(read_recording(source, name=name))


def recording_name(source: Source) -> str:
    """What to call a recording in a message: its file name, if it has one."""
    path = source if isinstance(source, str | os.PathLike) else getattr(source, "name", None)
    return Path(path).name if isinstance(path, str | os.PathLike) else "The recording"


@contextmanager
def _opened(source: Source, name: str) -> Iterator[InputContainer]:
    with ExitStack() as stack:
        try:
            file = _seekable(source, stack)
        except OSError as error:
            raise InputError(f"{name} cannot be opened: {error.strerror}. Check its path.") from error
        _check_size(file, name)
        options = _AUDIO_ONLY | _header_options(file, name)
        try:
            container = av.open(file, "r", container_options=options, **_ANY_TAGS)
            stack.enter_context(container)
            if not container.streams.audio:
                raise InputError(f"{name} has no sound track. Use a recording in {_FORMATS}.")
            yield container
        except InputError:
            raise
        except (av.FFmpegError, OSError, ValueError) as error:
            raise InputError(
                f"{name} is not audio that can be read: it is damaged, a playlist or another kind of file. "
                f"Save the recording itself as {_FORMATS}."
            ) from error


def _seekable(source: Source, stack: ExitStack) -> IO[bytes]:
    if isinstance(source, bytes):
        return io.BytesIO(source)
    file = stack.enter_context(Path(source).open("rb")) if isinstance(source, str | os.PathLike) else source  # noqa: SIM115
    return file if file.seekable() else io.BytesIO(file.read((MAX_MEGABYTES << 20) + 1))


def _check_size(file: IO[bytes], name: str) -> None:
    size = file.seek(0, os.SEEK_END)
    file.seek(0)
    if size == 0:
        raise InputError(f"{name} is empty. Record or export it again.")
    if size > MAX_MEGABYTES << 20:
        raise InputError(f"{name} is over the limit of {MAX_MEGABYTES} MB. Use a part of it.")


def _header_options(file: IO[bytes], name: str) -> dict[str, str]:
    """Rare kinds of file that FFmpeg misreads as noise, as empty or as damaged."""
    header = file.read(1024)
    file.seek(0)
    if header.startswith(b"RIFX") or (header[8:16] == b"WAVEfmt " and header[20:22] == _G721_TAG):
        raise InputError(f"{name} is a big-endian or G.721 WAV file. Save it as an ordinary WAV or as FLAC.")
    if header.startswith(b"NIST_1A") and b"shorten" in header and b"pcm,embedded-shorten" not in header:
        raise InputError(f"{name} is a SPHERE file packed with shorten. Unpack it with sph2pipe -f wav.")
    is_streamed_rf64 = header.startswith(b"RF64") and not any(header[28:36])
    return {"ignore_length": "1"} if is_streamed_rf64 else {}


def _frames(container: InputContainer, name: str) -> Iterator[av.AudioFrame]:
    """Decoded frames, up to the limit. It is judged here because a header's length can be wrong."""
    elapsed, packets, damaged = 0.0, 0, 0
    is_amr = container.streams.audio[0].codec_context.name.startswith("amr")
    for packet in container.demux(audio=0):
        if is_amr and 0 < packet.size <= _AMR_PAUSE_BYTES:
            continue
        packets += 1
        try:
            frames = packet.decode()
        except av.InvalidDataError:
            # Sound files often end in a tag, a padding byte or half a frame.
            damaged += 1
            continue
        for frame in frames:
            if not MIN_RATE <= frame.sample_rate <= MAX_RATE:
                raise InputError(
                    f"{name} is sampled at {frame.sample_rate} Hz. Record at {MIN_RATE} to {MAX_RATE} Hz."
                )
            elapsed += frame.samples / frame.sample_rate
            # The extra second is for the padding that codecs add.
            if elapsed > 60 * MAX_MINUTES + 1:
                raise InputError(f"{name} is over the limit of {MAX_MINUTES} minutes. Use a part of it.")
            yield frame
    if damaged > 1 + _DAMAGED_SHARE * packets:
        raise InputError(f"{name} is damaged: much of it cannot be decoded. Copy or export it again.")


def _mono_blocks(frames: Iterable[av.AudioFrame], name: str, channel: int | None) -> Iterator[Floats]:
    to_float = av.AudioResampler(format="flt")
    levels = []
    for block in (block for gathered in _gathered(frames) for block in to_float.resample(gathered)):
        samples = np.asarray(block.to_ndarray(), np.float32).reshape(block.samples, -1)
        count = samples.shape[1]
        if not np.isfinite(samples).all():
            raise InputError(f"{name} holds NaN or infinite samples. Export it again.")
        if count == 1:
            yield samples[:, 0]
        elif channel is None:
            levels.append(channel_levels(samples, block.sample_rate))
            yield mixed(samples)
        elif 1 <= channel <= count:
            yield samples[:, channel - 1]
        else:
            raise InputError(f"{name} has no channel {channel}. Choose one from 1 to {count}.")
    if levels and hold_different_speech(np.concatenate(levels)):
        question = ChannelQuestion(
            f"{name} has different speech on its {count} channels, as call recorders save it. "
            "Which channel holds the voice? Choose one (1 is the left), or save it as a mono file."
        )
        question.channels = count
        raise question


def _gathered(frames: Iterable[av.AudioFrame]) -> Iterator[av.AudioFrame | None]:
    """A codec's small frames as large ones: converting them one by one costs more than decoding them."""
    queue = av.AudioFifo()
    for frame in frames:
        frame.pts = None
        queue.write(frame)
        if queue.samples >= _BLOCK_SAMPLES:
            yield queue.read()
    if queue.samples:
        yield queue.read()
