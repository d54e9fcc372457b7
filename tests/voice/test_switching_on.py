import subprocess
import sys

import pytest

from bridge.documents.cache import DocumentCache
from bridge.errors import DeskhandError
from bridge.job import Job
from bridge.models.speech.catalogue import PUBLISHED_FILES, SPEECH_MODELS
from bridge.passages.document import Document, Location, Passage
from tests.models.local.hub_server import HubServer
from tests.support.command_line import PROJECT
from tests.support.model_server import calls, says
from tests.support.speech import helpers_of


def refusal(desk):
    desk.write({"a.mp3": "x"})
    error = desk.tool("read_file", path="a.mp3")["error"]
    return f"{error['code']}: {error['message']}"


@pytest.fixture
def hub(monkeypatch):
    with HubServer() as server:
        monkeypatch.setenv("HF_ENDPOINT", server.url)
        yield server


def test_voice_is_off_until_it_is_turned_on_and_then_nothing_is_downloaded_unasked(desk):
    assert refusal(desk).startswith("disabled: Voice is off")
    desk.app.settings.save({"voice_mode": True})
    assert "deskhand model get whisper" in refusal(desk)


def test_starting_loads_nothing_of_speech_even_with_voice_on(monkeypatch):
    monkeypatch.setenv("VOICE_MODE", "1")
    script = "import sys, bridge.app, bridge.desktop.desktop; bridge.app.App({}).chats; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=PROJECT, text=True).split()
    assert "bridge.desktop.calls.voice" in loaded
    assert [name for name in loaded if name.startswith(("bridge.models.speech", "ctranslate2", "miniaudio"))] == []


def test_without_the_extra_the_message_says_how_to_add_it(desk, monkeypatch):
    monkeypatch.setenv("VOICE_MODE", "1")
    monkeypatch.setitem(sys.modules, "ctranslate2", None)
    assert 'pip install ".[speech]"' in refusal(desk)


def test_a_policy_against_extensions_locks_voice_off(desk, monkeypatch, tmp_path, hub):
    (policy := tmp_path / "policy.toml").write_text("allow_extensions = false")
    monkeypatch.setenv("DESKHAND_POLICY", str(policy))
    monkeypatch.setenv("VOICE_MODE", "1")
    assert refusal(desk).startswith("refused: Your administrator's policy")
    assert "policy" in desk.command("model", "get", "whisper").stderr


def test_a_folder_that_holds_no_model_is_named_with_what_it_lacks(desk, monkeypatch):
    monkeypatch.setenv("VOICE_MODE", "1")
    monkeypatch.setenv("SPEECH_MODEL", str(desk.root))
    assert "model.safetensors" in refusal(desk)


def test_a_damaged_model_gives_a_message_and_leaves_no_process(desk, monkeypatch):
    desk.write({f"model/{name}": "{}" for name in ("config.json", "vocabulary.json", "model.bin")})
    monkeypatch.setenv("VOICE_MODE", "1")
    monkeypatch.setenv("SPEECH_MODEL", str(desk.root / "model"))
    assert "can't be used" in refusal(desk)
    assert helpers_of() == []


def test_a_hub_that_refuses_leads_to_the_other_sources_of_a_speech_model(desk, hub):
    with pytest.raises(DeskhandError, match=r"whisper-small.*choose a folder"):
        desk.app.models.download("whisper", Job(), print)


def test_a_download_that_cannot_be_converted_leaves_no_model(desk, hub):
    hub.offer(SPEECH_MODELS[0], {name: b'{"name": "%b"}' % name.encode() for name in PUBLISHED_FILES})
    with pytest.raises(DeskhandError, match="can't be used"):
        desk.app.models.download("whisper", Job(), print)
    speech = desk.app.models.speech
    assert (speech.find(""), [path.name for path in speech.folder.glob("*/") if path.is_dir()]) == (
        None,
        ["unfinished"],
    )


def test_private_mode_learns_from_a_transcript_as_from_a_document(desk, model, monkeypatch):
    desk.write({"a.mp3": "x", "note.txt": "Ask Ada Byron"})
    monkeypatch.setenv("PRIVATE_MODE", "1")
    file = desk.app.workspace().file("a.mp3")
    with DocumentCache(file.workspace) as cache:
        cache.keep(file, lambda: Document([Passage("Name: Ada Byron", Location(time="0:00"))]))
    model.will(calls("read_file", path="note.txt"), says("Done"))
    desk.turn("Go on", approve="allow", attachments=["a.mp3"])
    assert model.last_tool_result()["text"].strip() == "Ask [NAME#1]"
