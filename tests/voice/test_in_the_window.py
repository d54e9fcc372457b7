"""The real window, with real sound going through a sound server and the real Whisper."""

import pytest

from tests.support.model_server import says
from tests.support.screen import DRIVEN
from tests.support.speech import REQUEST, REQUEST_IN_CHINESE, helpers_of, real_whisper, spoken
from tests.support.tracing import Trace
from tests.support.waiting import eventually

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("model"), pytest.mark.timeout(900)]

FIELD = ".composer textarea"


def hold(page, key=None):
    page.point(".talk")
    page.xdotool(*(("keydown", key) if key else ("mousedown", "1")))
    page.sees(within=".dictation.listening")


def let_go(page, key=None):
    page.xdotool(*(("keyup", key) if key else ("mouseup", "1")))
    page.wait("!document.querySelector('.dictation')", seconds=120)


def helpers(page):
    return helpers_of(page.processes()[0])


def test_voice_is_turned_on_and_speech_lands_in_the_composer_unsent(room, open_window, model, desk):
    (desk.home / "models/speech").mkdir(parents=True)
    (desk.home / "models/speech/whisper-tiny").symlink_to(real_whisper())
    page = open_window()
    assert page.count(".talk") == 0
    page.open_settings()
    page.click("[name=voice_mode]")
    page.sees("Ready", ".voice")
    page.click(".save")
    page.loses("dialog[open]")
    page.click(FIELD)
    page.type("Note:")
    hold(page)
    room.play(spoken(REQUEST))
    let_go(page)
    assert page.value(FIELD) == f"Note: {REQUEST}"
    assert (model.requests, helpers(page), room.is_recorded()) == ([], [], False)


def test_the_page_itself_is_refused_the_microphone(room, open_window):
    page = open_window()
    page.js("navigator.mediaDevices.getUserMedia({audio: true}).catch((e) => e).then((got) => window.got = got)")
    assert page.wait("window.got.name ?? 'granted'") in ("AbortError", "NotAllowedError")
    assert not room.is_recorded()


def test_chinese_is_dictated_from_the_keyboard_and_no_port_is_opened(room, whisper, open_window, monkeypatch, tmp_path):
    monkeypatch.setenv("SPEECH_MODEL", str(real_whisper("whisper-small")))
    trace = Trace(tmp_path / "trace")
    page = open_window(command=[*trace.prefix, *DRIVEN])
    hold(page, "F2")
    room.play(spoken(REQUEST_IN_CHINESE))
    let_go(page, "F2")
    assert page.value(FIELD).replace("3", "三") == REQUEST_IN_CHINESE
    assert (page.close(), bool(trace.lines("bridge.models.speech.worker")), trace.ports()) == (0, True, [])


def test_silence_a_tap_escape_a_reload_and_closing_leave_nothing_behind(room, whisper, open_window):
    page = open_window()
    page.js("document.querySelector('.talk').focus()")
    hold(page, "space")
    room.play(bytes(32_000))
    let_go(page, "space")
    page.sees("No speech was heard", ".toast")
    page.click(".talk")
    page.sees("held down", ".toast")

    for leave in (lambda: page.press("Escape"), page.reload):
        hold(page)
        leave()
        assert eventually(lambda: not room.is_recorded() and not helpers(page))
        let_go(page)
        assert (page.value(FIELD), page.count(".toast")) == ("", 0)

    hold(page, "F2")
    [worker] = helpers(page)
    page.processes()[0].kill()
    page.xdotool("keyup", "F2")
    assert eventually(lambda: not worker.is_running() or worker.status() == "zombie")


def test_with_no_microphone_there_is_a_message_and_the_chat_goes_on(no_sound_devices, whisper, open_window, model):
    page = open_window()
    page.click(".talk")
    page.sees("No microphone", ".toast")
    assert helpers(page) == []
    model.will(says("Still here"))
    page.send("Hello")
    page.sees("Still here")


def test_a_reply_is_read_aloud_until_it_is_stopped_or_the_window_closes(room, open_window, model, monkeypatch):
    monkeypatch.setenv("VOICE_MODE", "1")
    page = open_window()
    model.will(says("The **total** is 300. " * 60))
    page.send("Hello")
    page.finishes()
    page.click(".read-aloud")
    assert eventually(room.is_sounding)
    page.click(".read-aloud.reading")
    assert eventually(lambda: not room.is_sounding() and not helpers(page))
    page.click(".read-aloud")
    [voice] = eventually(lambda: helpers(page))
    assert (page.close(), voice.is_running()) == (0, False)
