import io
import shutil
import subprocess

import numpy as np
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st

from fusion_core.audio import decoding
from fusion_core.audio.decoding import ChannelQuestion, duration, read_recording
from fusion_core.audio.degradation import in_random_room
from fusion_core.audio.features import speech_features
from fusion_core.audio.samples import RATE, seconds, wav_bytes
from fusion_core.errors import InputError
from fusion_core.examples import DIFFERENT_VOICE, ENROLMENT

SPEECH = read_recording(ENROLMENT[0].path)
needs_ffmpeg = pytest.mark.skipif(not shutil.which("ffmpeg"), reason="needs ffmpeg to make the files")


def written(samples, rate=RATE, format="WAV", subtype="FLOAT", **options):
    file = io.BytesIO()
    soundfile.write(file, samples, rate, format=format, subtype=subtype, **options)
    return file.getvalue()


def ffmpeg(options, output="-"):
    command = ["ffmpeg", "-v", "error", "-i", "-", *options.split(), str(output)]
    return subprocess.run(command, input=written(SPEECH), capture_output=True, check=True).stdout


def assert_same_speech(source, likeness=0.9):
    """The same length and, once a codec's delay is allowed for, the same waveform."""
    heard = read_recording(source)
    assert heard.dtype == np.float32
    assert seconds(heard) == pytest.approx(seconds(SPEECH), abs=0.2)
    size = 2 * len(SPEECH)
    matches = np.fft.irfft(np.fft.rfft(heard, size) * np.fft.rfft(SPEECH, size).conj())
    assert np.abs(matches).max() / np.linalg.norm(heard) / np.linalg.norm(SPEECH) > likeness


@pytest.mark.parametrize(
    ("format", "subtype"),
    [
        *(("WAV", kind) for kind in ("PCM_U8", "PCM_16", "PCM_24", "PCM_32", "FLOAT", "DOUBLE")),
        *(("WAV", kind) for kind in ("ULAW", "ALAW", "GSM610", "IMA_ADPCM", "MS_ADPCM")),
        *((kind, "PCM_16") for kind in ("RF64", "W64", "FLAC", "AIFF", "CAF", "NIST")),
        ("NIST", "ULAW"),
        ("OGG", "VORBIS"),
        ("OGG", "OPUS"),
        ("MP3", "MPEG_LAYER_III"),
    ],
)
def test_formats_hold_the_same_speech(format, subtype):
    assert_same_speech(written(SPEECH, format=format, subtype=subtype))


@needs_ffmpeg
@pytest.mark.parametrize(
    "options",
    [
        "-f wav -ar 96000 -ac 2 -c:a pcm_s24le",
        "-f wav -ar 8000",
        "-f wav -rf64 always",
        "-f flac -ar 44100",
        "-f mp3 -q:a 4",
        "-f adts",
        "-f asf -c:a wmav2 -b:a 64k",
        "-f au",
        "-f webm",
        "-f ogg -ac 8",
        "-f mp4 -movflags frag_keyframe+empty_moov",
    ],
)
def test_streamed_files_with_no_length_in_the_header_are_read_whole(options):
    assert_same_speech(ffmpeg(options))


@needs_ffmpeg
def test_a_voice_memo_with_its_index_at_the_end(tmp_path):
    ffmpeg("-ar 44100", tmp_path / "memo.m4a")
    assert_same_speech(tmp_path / "memo.m4a")


@needs_ffmpeg
def test_two_files_joined_at_different_rates_are_both_read():
    joined = ffmpeg("-f mp3") + ffmpeg("-f mp3 -ar 44100 -ac 2")
    assert seconds(read_recording(joined)) == pytest.approx(2 * seconds(SPEECH), abs=0.4)


@pytest.mark.parametrize("length", [b"\0" * 4, b"\xff" * 4])
def test_wav_with_a_placeholder_length(length):
    data = wav_bytes(SPEECH)
    at = data.index(b"data") + 4
    assert_same_speech(data[:4] + length + data[8:at] + length + data[at + 4 :], 0.999)


def test_a_tail_that_is_not_audio_is_passed_over():
    tail = np.random.default_rng(0).bytes(500)
    assert_same_speech(written(SPEECH, format="MP3", subtype="MPEG_LAYER_III") + tail)


@pytest.mark.parametrize("gains", [(1, 1), (1, -1), (0, 1), (0.5, 1, -1, 0, 0, 0), (1,) * 16])
def test_channels_never_cancel(gains):
    assert_same_speech(written(np.outer(SPEECH, gains)), 0.999)


def test_opposite_offsets_are_not_opposite_wiring():
    assert_same_speech(written(0.1 * SPEECH[:, None] + [0.02, -0.02]), 0.999)


@pytest.mark.parametrize("delay", [0, len(SPEECH)], ids=["at once", "in turn"])
def test_a_voice_on_each_channel_is_a_question_that_can_be_answered(delay):
    other = read_recording(DIFFERENT_VOICE[1].path)
    call = np.zeros((max(len(SPEECH), delay + len(other)), 2))
    call[: len(SPEECH), 0], call[delay : delay + len(other), 1] = SPEECH, 0.2 * other
    with pytest.raises(ChannelQuestion, match="Which channel") as asked:
        read_recording(written(call))
    assert asked.value.channels == 2
    np.testing.assert_allclose(read_recording(written(call), channel=1)[: len(SPEECH)], SPEECH, atol=1e-4)
    np.testing.assert_allclose(
        read_recording(written(call), channel=2)[delay:][: len(other)], other, atol=1e-4
    )
    with pytest.raises(InputError, match="no channel 3"):
        read_recording(written(call), channel=3)


def test_one_voice_is_no_question():
    generator = np.random.default_rng(0)
    for beside in (np.roll(in_random_room(SPEECH, generator), 60), generator.normal(0, 0.01, len(SPEECH))):
        assert_same_speech(written(np.column_stack([SPEECH, beside])), 0.5)
    np.testing.assert_allclose(read_recording(written(SPEECH), channel=2), SPEECH, atol=1e-5)


def test_a_tag_that_is_not_utf8():
    data, tag = wav_bytes(SPEECH), b"INFOINAM\x06\0\0\0caf\xe9\0\0"
    at = data.index(b"data")
    assert_same_speech(data[:at] + b"LIST" + len(tag).to_bytes(4, "little") + tag + data[at:], 0.999)


@needs_ffmpeg
@pytest.mark.skipif(not shutil.which("sox"), reason="needs sox to encode AMR")
def test_a_phones_amr_recording(tmp_path):
    subprocess.run(
        ["sox", "-V0", "-", "-C7", "-tamr-nb", tmp_path / "a.amr"], input=wav_bytes(SPEECH), check=True
    )
    subprocess.run(["ffmpeg", "-v", "error", "-i", "a.amr", "-c", "copy", "a.3gp"], cwd=tmp_path, check=True)
    for suffix in ("amr", "3gp"):
        assert_same_speech(tmp_path / f"a.{suffix}", 0.5)
        assert suffix in decoding.EXTENSIONS


@pytest.mark.parametrize("level", [1e-20, 1e-3, 32768, 1e30])
def test_level_makes_no_difference(level):
    np.testing.assert_allclose(read_recording(written(SPEECH * level)), SPEECH, atol=1e-5)


def test_paths_files_and_bytes_agree_whatever_the_file_is_called(tmp_path):
    path = tmp_path / "concat:10%d é.mp3"
    path.write_bytes(wav_bytes(SPEECH))
    with path.open("rb") as file:
        for source in (path, str(path), file, file):
            np.testing.assert_array_equal(read_recording(source), read_recording(path.read_bytes()))
    assert duration(path) == pytest.approx(seconds(SPEECH), abs=1e-3)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b"user,score\n1,2\n" * 50, "not audio"),
        (written(np.zeros(RATE)), "is silent"),
        (written(SPEECH[:800]), "too short"),
        (written(np.append(SPEECH, np.nan)), "NaN"),
        (written(np.append(SPEECH, np.inf)), "infinite"),
        (written(SPEECH, rate=100), "100 Hz"),
        (written(SPEECH, subtype="PCM_16", endian="BIG"), "big-endian"),
        (written(SPEECH, subtype="G721_32"), "G.721"),
        (
            written(SPEECH, format="NIST", subtype="ULAW").replace(
                b"-s4 ulaw", b"-s27 ulaw,embedded-shorten-v2.00"
            ),
            "sph2pipe",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_recordings_are_named_with_their_cause(data, cause):
    with pytest.raises(InputError, match=f"^take 1 .*{cause}"):
        read_recording(data, name="take 1")


def test_missing_files_and_folders(tmp_path):
    for path in (tmp_path / "gone.wav", tmp_path):
        with pytest.raises(InputError, match="cannot be opened"):
            read_recording(path)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("list.wav", "ffconcat version 1.0\nfile other.mp3\n"),
        ("list.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:9\n#EXTINF:4,\nother.mp3\n#EXT-X-ENDLIST\n"),
    ],
)
def test_a_playlist_is_refused_though_the_file_it_names_is_there(tmp_path, monkeypatch, name, text):
    monkeypatch.chdir(tmp_path)
    shutil.copy(ENROLMENT[0].path, "other.mp3")
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match="playlist"):
        read_recording(name)


def test_a_small_file_of_long_sound_is_stopped_while_decoding():
    with pytest.raises(InputError, match="30 minutes"):
        read_recording(written(np.zeros(31 * 60 * 8000, np.int16), 8000, "FLAC", "PCM_16"))


def test_a_large_file_is_refused_unread(tmp_path):
    with (tmp_path / "large.wav").open("wb") as file:
        file.truncate((decoding.MAX_MEGABYTES << 20) + 1)
    with pytest.raises(InputError, match="200 MB"):
        read_recording(tmp_path / "large.wav")


SHORT_FILES = [
    written(SPEECH[:RATE], format=format, subtype=subtype)
    for format, subtype in [("WAV", "FLOAT"), ("FLAC", "PCM_16"), ("OGG", "OPUS"), ("AIFF", "PCM_16")]
]


@given(st.sampled_from(SHORT_FILES), st.integers(0, 120), st.binary(min_size=1, max_size=8))
def test_damaged_headers_give_samples_or_an_input_error(data, at, damage):
    try:
        samples = read_recording(data[:at] + damage + data[at + len(damage) :])
    except InputError:
        return
    assert np.isfinite(speech_features(samples)).all()
