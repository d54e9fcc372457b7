"""Decoding, against the sound that ffmpeg was given."""

import random

import numpy as np
import pytest

from bridge.models.speech.audio.decoding import Recording
from bridge.models.speech.audio.errors import Unreadable
from tests.support.speech import REQUEST, ffmpeg, record, spoken

VIDEO = "-f lavfi -i color=s=64x64:r=5:d=20 -c:v mpeg4"
FRAGMENTS = "-frag_duration 2000000 -movflags empty_moov"


@pytest.fixture(scope="module")
def speech():
    return spoken(REQUEST) * 7


def decoded(path):
    return b"".join(Recording(path, path.parent).blocks())


def assert_sounds_like(heard, said):
    """Encoders add a little at either end. The loudness must match all the way, so nothing may slip in between."""
    heard, said = (np.abs(np.frombuffer(samples, np.int16).astype(float)) for samples in (heard, said))
    assert -160 < len(heard) - len(said) < 5000
    length = (len(said) - 5000) // 160 * 160

    def outline(samples):
        return samples[:length].reshape(-1, 160).mean(axis=1)

    assert max(np.corrcoef(outline(heard[delay:]), outline(said))[0, 1] for delay in range(0, 3000, 20)) > 0.97


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.wav", "-ar 96000 -ac 2 -c:a pcm_s24le"),
        ("a.wav", "-ar 8000 -c:a pcm_mulaw"),
        ("a.wav", "-c:a adpcm_ima_wav"),
        ("a.wav", "-ar 22050 -c:a pcm_f32le"),
        ("a.mp3", "-ar 44100 -ac 2"),
        ("a.mp3", "-q:a 5 -write_xing 0"),
        ("录音 (2).m4a", "-ar 48000 -ac 2"),
        ("a.m4a", "-ar 44100 -movflags faststart"),
        ("a.m4a", "-ar 48000 -af pan=stereo|c1=c0"),
        ("a.m4a", FRAGMENTS),
        ("a.mp3", "-f ipod"),
        ("a.aac", "-write_id3v2 1 -metadata title=Meeting"),
        ("a.flac", ""),
        ("a.ogg", ""),
        ("a.mp4", VIDEO),
        ("a.mp4", f"{VIDEO} {FRAGMENTS}+default_base_moof"),
        ("a.mov", VIDEO),
    ],
)
def test_a_recording_is_decoded_whole_whatever_its_format_rate_and_channels(tmp_path, speech, name, options):
    assert_sounds_like(decoded(record(tmp_path / name, speech, *options.split())), speech)


@pytest.mark.parametrize("length", [b"\0\0\0\0", b"\xff\xff\xff\xff"])
def test_a_wave_file_whose_recorder_never_wrote_its_length_is_read(tmp_path, speech, length):
    whole = record(path := tmp_path / "a.wav", speech).read_bytes()
    at = whole.index(b"data") + 4
    path.write_bytes(b"RIFF" + length + whole[8:at] + length + whole[at + 4 :])
    assert decoded(path) == speech


@pytest.mark.parametrize(
    ("name", "options", "codec"),
    [("a.wma", "", "WMA"), ("a.ogg", "-c:a libopus", "Opus"), ("a.m4a", "-c:a alac", "Apple")],
)
def test_another_codec_is_named(tmp_path, speech, name, options, codec):
    with pytest.raises(Unreadable, match=codec):
        decoded(record(tmp_path / name, speech[:32_000], *options.split()))


def test_a_video_without_sound_is_told_from_a_damaged_one(tmp_path):
    ffmpeg(*VIDEO.split(), path := tmp_path / "a.mp4")
    with pytest.raises(Unreadable) as raised:
        decoded(path)
    assert raised.value.kind == "mute"


@pytest.mark.parametrize("options", ["", "-movflags faststart"])
def test_half_an_m4a_file_is_not_passed_off_as_the_whole(tmp_path, speech, options):
    whole = record(path := tmp_path / "a.m4a", speech, *options.split()).read_bytes()
    path.write_bytes(whole[: len(whole) // 2])
    with pytest.raises(Unreadable) as raised:
        decoded(path)
    assert raised.value.kind == "damaged"


@pytest.mark.parametrize("options", ["-movflags faststart", FRAGMENTS])
def test_damage_to_an_m4a_files_index_ends_in_sound_or_a_known_failure(tmp_path, speech, options):
    whole, chance = record(path := tmp_path / "a.m4a", speech[:16_000], *options.split()).read_bytes(), random.Random(1)
    outcomes = set()
    for _ in range(300):
        at = chance.randrange(whole.index(b"mdat"))
        path.write_bytes(whole[:at] + chance.randbytes(2) + whole[at + 2 :])
        try:
            outcomes.add(bool(decoded(path)))
        except Unreadable as error:
            outcomes.add(error.kind)
    assert outcomes >= {True, "damaged"}
