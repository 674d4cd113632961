"""A recording on its way from the microphone: a compressed file that arrives in pieces."""

import time
from contextlib import suppress

import msgspec
import streamlit as st

from fusion_core.audio.decoding import unscaled_samples
from fusion_core.errors import InputError
from fusion_core.verdict.meter import Reading, read_meter
from ui.widgets.files import check_room, hold

MAX_SECONDS = 60
BITS_PER_SECOND = 128_000
# Twice what the browser is asked to send in that time.
_MAX_MEGABYTES = 2
# Each reading decodes the file from its start, so the meter rests for this many times as long as it took.
_METER_REST = 3


class Piece(msgspec.Struct):
    """What the browser sends: `sound` belongs at byte `at` of the file. The last piece holds none."""

    take: str
    at: int
    sound: bytes
    last: bool


class Take:
    """The file so far, with the meter's latest `reading` of it. `received` counts its bytes."""

    def __init__(self, id: str) -> None:
        self.id = id
        self.content = b""
        self.received = 0
        self.reading: Reading | None = None
        self.is_over = False
        self._reading_due = 0.0

    def add(self, piece: Piece) -> None:
        """A piece that is sent again, as after a stall, adds only what is new in it."""
        if not 0 <= piece.at <= self.received:
            raise InputError("Part of the recording was lost with the connection. Record it again.")
        new = piece.sound[self.received - piece.at :]
        limit = min(_MAX_MEGABYTES, st.get_option("server.maxUploadSize"))
        if self.received + len(new) > limit << 20:
            raise InputError(f"The recording is over the limit of {limit} MB. Record a shorter one.")
        check_room(len(new))
        self.content += new
        self.received = len(self.content)
        hold(self, self.received)
        if piece.last or time.monotonic() >= self._reading_due:
            self._measure()

    def end(self) -> bytes:
        """Give up the file."""
        content, self.content, self.is_over = self.content, b"", True
        hold(self, 0)
        return content

    def _measure(self) -> None:
        start = time.thread_time()
        # The first piece may be a header alone. What is wrong with a whole file is said when it is loaded.
        with suppress(InputError):
            self.reading = read_meter(unscaled_samples(self.content, ""))
        self._reading_due = time.monotonic() + _METER_REST * (time.thread_time() - start)
