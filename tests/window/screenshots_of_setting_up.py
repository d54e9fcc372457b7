"""Pictures of a PC with no network, of a portable folder's passphrase, and of voice. Run it by name."""

import socket

import pytest

from bridge.language import Text
from tests.support.model_server import says
from tests.support.screen import LAUNCHER
from tests.support.speech import real_whisper, sound_server
from tests.support.waiting import eventually

HELLO = Text("Hello", "你好")
WITH_SEALED_KEYS = """
from bridge.cli import main
from bridge.settings import store

store.IS_PORTABLE = True
main()
"""


@pytest.fixture
def no_hub(monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        yield


def test_no_model_and_no_network(no_hub, look, open_window):
    (language, shoot), page = look, open_window()
    page.click(".download .primary")
    page.sees(within=".download .problem")
    shoot(page, "no-network")
    page.send(HELLO[language])
    page.sees(within="[role=log] .download")
    shoot(page, "no-model")
    page.open_settings()
    page.click("[name=voice_mode]")
    page.click(".voice .get")
    page.point(".voice .problem")
    shoot(page, "no-speech-model")


def test_a_narrow_window_and_its_file_dialog(model, look, open_window):
    (language, shoot), page = look, open_window()
    page.xdotool("windowsize", page.id, "640", "480")
    page.wait("!document.querySelector('nav').offsetWidth")
    assert page.js("document.querySelector('header .history').getBoundingClientRect().right <= innerWidth")
    shoot(page, "narrow")
    page.click(".other-folder")
    title = Text("Open folder", "选择文件夹")[language]
    assert eventually(lambda: page.xdotool("getactivewindow", "getwindowname", check=False).strip() == title)
    page.id = page.xdotool("getactivewindow").strip()
    shoot(page, "file-dialog")


def test_the_passphrase(model, look, open_window, tmp_path):
    language, shoot = look
    (script := tmp_path / "sealed.py").write_text(WITH_SEALED_KEYS)
    page = open_window(command=[*LAUNCHER, script])
    page.open_settings()
    page.click("[name=api_key]")
    page.type("sk-one")
    page.click(".passphrase")
    page.type("tea")
    page.click(".save")
    page.sees(within="dialog .problem")
    shoot(page, "passphrase-short")
    page.click(".passphrase")
    page.press("ctrl+a")
    page.type("tea at four")
    page.click(".save")
    page.loses("dialog[open]")
    page.close()

    page = open_window(command=[*LAUNCHER, script])
    page.send(HELLO[language])
    page.sees(within=".notice.error")
    shoot(page, "keys-locked")
    page.click(".passphrase")
    page.type("tea at five\n")
    page.sees(within=".locked .problem")
    shoot(page, "passphrase-wrong")
    page.open_settings()
    shoot(page, "keys-locked-settings")
    page.press("Escape")
    page.click(".locked .quiet")
    shoot(page, "passphrase-forgotten")
    page.press("Escape")
    page.click(".passphrase")
    page.type("tea at four\n")
    page.loses(".locked")
    shoot(page, "keys-unlocked")


def test_voice(model, look, desk, open_window, monkeypatch):
    language, shoot = look
    desk.app.settings.save({"voice_mode": True, "speech_model": str(real_whisper())})
    with sound_server() as room:
        monkeypatch.setenv("PULSE_SERVER", room.address)
        page = open_window()
        model.will(says(HELLO[language]))
        page.send(HELLO[language])
        page.sees(within=".read-aloud")
        page.xdotool("keydown", "F2")
        page.sees(within=".dictation.listening")
        shoot(page, "listening")
        page.xdotool("keyup", "F2")
        page.sees(within=".toast")
        shoot(page, "heard-nothing")
        page.open_settings()
        page.point("[name=speech_model]")
        shoot(page, "voice-settings")
