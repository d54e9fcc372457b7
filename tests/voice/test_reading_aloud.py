import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from bridge import program
from bridge.job import Job, Stopped
from bridge.models.speech import errors
from bridge.models.speech.text_to_speech import read_aloud, script_of
from tests.support.speech import helpers_of
from tests.support.waiting import eventually


def test_marks_code_pictures_and_addresses_are_not_read():
    reply = (
        "# Total\n\nIt is **1,204.50**, in [`a.csv`](https://a.example) https://b.example/x\n\n```sql\nSELECT 1\n```\n"
    )
    reply += "![chart](a.png)\n\n- [x] One\n\n> Two [[volm 0]]\n\n| Name | Sum |\n|---|---|\n| Ada | -3 |"
    [(language, text)] = script_of(reply, "zh")
    assert language == "en"
    assert text.split("\n\n") == ["Total", "It is 1,204.50, in a.csv", "One", "Two volm 0", "Name, Sum", "Ada, -3"]


def test_each_language_gets_its_voice_and_bare_figures_follow_their_neighbours():
    script = script_of("12\n\n**合计**见 sales.xlsx\n\n34\n\nThank you", "en")
    assert script == [("zh", "12\n\n合计见 sales.xlsx\n\n34"), ("en", "Thank you")]
    assert script_of("42", "zh") == [("zh", "42")]


def test_a_reply_of_code_alone_says_why_it_is_silent():
    with pytest.raises(errors.NothingToSay):
        read_aloud("```\nx = 1\n```", "en", Job())


def test_reading_sounds_with_the_text_off_the_command_line_and_stops(room):
    stop = threading.Event()
    with ThreadPoolExecutor() as pool:
        reading = pool.submit(read_aloud, "--version 的合计是三百元。" * 5000, "en", Job(stop=stop))
        try:
            assert eventually(room.is_sounding)
            command = " ".join(helpers_of()[0].cmdline())
        finally:
            stop.set()
        assert isinstance(reading.exception(), Stopped)
    assert ("cmn" in command, "合计" in command, helpers_of()) == (True, False, [])


@pytest.mark.usefixtures("room")
def test_reading_ends_by_itself():
    read_aloud("Done.\n\n好。", "en", Job())
    assert helpers_of() == []


@pytest.mark.usefixtures("no_sound_devices")
def test_no_speakers_and_no_voice_each_have_their_message(monkeypatch, tmp_path):
    with pytest.raises(errors.CannotSpeak):
        read_aloud("Done.", "en", Job())
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(errors.NoSystemVoice, match="no Chinese voice"):
        read_aloud("好。", "en", Job())


@pytest.mark.skipif(sys.platform != "linux", reason="NOT TESTED: this is about espeak-ng")
def test_the_systems_voice_does_not_get_the_portable_folders_libraries(monkeypatch, tmp_path):
    (tmp_path / "espeak-ng").write_text('#!/bin/sh\necho "$LD_LIBRARY_PATH" > "$0.saw"\n')
    (tmp_path / "espeak-ng").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("LD_LIBRARY_PATH", "/portable")
    monkeypatch.setattr(program, "_displaced", {"LD_LIBRARY_PATH": "/the-users"})
    read_aloud("Done.", "en", Job())
    assert (tmp_path / "espeak-ng.saw").read_text() == "/the-users\n"
