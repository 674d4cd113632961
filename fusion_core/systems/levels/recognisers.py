"""Phones, words and pitch from telephone speech. The only module that needs the `experiments` extra."""

import re
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from scipy.fft import dct

from fusion_core.arrays import Floats, Integers
from fusion_core.audio.samples import RATE
from fusion_core.errors import InputError

FRAME_RATE = 100
PITCH_RANGE = (60, 450)

# A rarer word is seldom heard twice, so no n-gram model could use it, and searching for it is slow.
_COMMONEST_PRONUNCIATIONS = 4000
_LEVEL = 0.05
# Faint noise in the empty upper half of the recogniser's band keeps its log energies there steady.
_DITHER = 2e-4
# The acoustic model's front end, and how many of its mel filters lie inside the telephone band.
_CEPSTRA, _FILTERS, _LIFTER, _TELEPHONE_FILTERS = 13, 25, 22, 20


@dataclass(frozen=True, eq=False)
class Tokens:
    """What a recogniser heard, pauses included. `spans` is (N, 2): first frame, and one past the last."""

    labels: tuple[str, ...]
    spans: Integers


def missing_extra() -> list[str]:
    """The modules of the `experiments` extra that are not installed."""
    return [name for name in ("pocketsphinx", "pysptk", "pkg_resources") if find_spec(name) is None]


def require_extra() -> None:
    """Refuse before any work is done if the recognisers are not installed."""
    if missing := missing_extra():
        raise InputError(
            f"The phone, word and pitch recognisers are not installed (no {', '.join(missing)}). "
            "Install the `experiments` extra: in the project's folder, pip install '.[experiments]'."
        )


def recognise_phones(samples: Floats) -> Tokens:
    """English phones in telephone speech, from a loop in which any phone may follow any other."""
    return _decode(_phone_decoder(), samples)


def recognise_words(samples: Floats) -> Tokens:
    """English words in telephone speech, from one pass with a general trigram over common words."""
    return _decode(_word_decoder(), samples)


def track_pitch(samples: Floats) -> Floats:
    """Pitch in Hz every 10 ms, 0 where unvoiced. RAPT needs no fundamental, which a telephone removes."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", message="pkg_resources is deprecated")
        import pysptk

    low, high = PITCH_RANGE
    scaled = (_levelled(samples) * 32767).astype(np.float32)
    # RAPT adds noise that it draws in pairs: an odd sample would leave one over, and change the next call.
    return pysptk.rapt(scaled[: len(scaled) // 2 * 2], RATE, RATE // FRAME_RATE, min=low, max=high)


def _levelled(samples: Floats) -> Floats:
    return samples * (_LEVEL / max(float(samples.std()), 1e-9))


def _decode(decoder: Any, samples: Floats) -> Tokens:
    dithered = _levelled(samples) + np.random.default_rng(0).normal(0, _DITHER, len(samples))
    # The noise estimate would otherwise carry over, and the result depend on what was decoded before.
    decoder.reinit_feat()
    decoder.start_utt()
    decoder.process_raw((dithered.clip(-1, 1) * 32767).astype(np.int16).tobytes(), full_utt=True)
    decoder.end_utt()
    segments = list(decoder.seg() or ())
    labels = tuple(re.sub(r"\(\d+\)$", "", segment.word) for segment in segments)
    spans = [(segment.start_frame, segment.end_frame + 1) for segment in segments]
    return Tokens(labels, np.array(spans, dtype=np.int32).reshape(-1, 2))


def _phone_decoder() -> Any:
    """New each time, which is quick: the phone loop starts from the last utterance's best Gaussians."""
    decoder = _telephone_decoder(lm=None, dict=None, lw=2.0, pip=1e-2, pl_window=0, topn=2)
    decoder.add_allphone_file("phones", None)
    decoder.activate_search("phones")
    return decoder


@cache
def _word_decoder() -> Any:
    from pocketsphinx import Config, NGramModel

    defaults = Config()
    trigram = NGramModel.readfile(defaults["lm"])
    entries = Path(defaults["dict"]).read_text("utf-8").splitlines(keepends=True)
    entries.sort(key=lambda entry: -trigram.prob([re.split("[ (]", entry)[0]]))
    pruning = {"maxhmmpf": 400, "maxwpf": 3, "wbeam": 1e-20, "lponlybeam": 1e-22, "pl_weight": 6.0, "topn": 1}
    with _temporary_file("".join(entries[:_COMMONEST_PRONUNCIATIONS])) as dictionary:
        return _telephone_decoder(dict=dictionary, fwdflat=False, bestpath=False, **pruning)


def _telephone_decoder(**search: Any) -> Any:
    """A decoder whose wideband model expects nothing in the mel filters above the telephone band.

    Emptying those filters is a linear map of the cepstra, so it is given as an MLLR transform of the means.
    """
    from pocketsphinx import Decoder

    cosines = dct(np.eye(_FILTERS), axis=0, norm="ortho")[:_CEPSTRA, :_TELEPHONE_FILTERS]
    lifter = 1 + _LIFTER / 2 * np.sin(np.pi * np.arange(_CEPSTRA) / _LIFTER)
    band_limit = (lifter[:, None] * cosines) @ (cosines.T / lifter)
    stream = [_CEPSTRA, *band_limit.ravel().round(6), *[0] * _CEPSTRA, *[1] * _CEPSTRA]
    # One class and three streams: cepstra, deltas and double deltas.
    with _temporary_file(" ".join(map(str, [1, 3, *stream * 3]))) as transform:
        return Decoder(mllr=transform, ds=2, loglevel="FATAL", **search)


@contextmanager
def _temporary_file(text: str) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "settings")
        path.write_text(text, "utf-8")
        yield str(path)
