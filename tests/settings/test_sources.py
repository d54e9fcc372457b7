"""Where a setting comes from."""

import sys

import pytest

from bridge.models.network import parse_base_url
from bridge.settings import folders, store
from bridge.settings.presets import presets
from bridge.settings.store import SettingsStore
from bridge.settings.values import BadSetting
from tests.support.model_server import ModelServer, says

WEAKEST_FIRST = ["saved", "data .env", "program .env", "environment", "flag"]


@pytest.mark.parametrize("winner", WEAKEST_FIRST)
def test_each_source_beats_all_the_weaker_ones_and_is_named(desk, monkeypatch, winner):
    present = WEAKEST_FIRST[: WEAKEST_FIRST.index(winner) + 1]
    files = {"data .env": desk.home / ".env", "program .env": store.PROGRAM_FOLDER / ".env"}
    SettingsStore(desk.home, {}).save({"model": "saved"})
    for name in files.keys() & present:
        files[name].write_text(f"MODEL={name}")
    if "environment" in present:
        monkeypatch.setenv("MODEL", "environment")
    settings = SettingsStore(desk.home, {"model": "flag"} if "flag" in present else {})
    assert settings.current.model == winner
    named = files | {"environment": "the environment", "flag": "the command line"}
    assert [source.en for source in settings.sources.values()] == ([str(named[winner])] if winner in named else [])


def test_an_empty_variable_overrides_nothing(desk, monkeypatch):
    SettingsStore(desk.home, {}).save({"model": "saved"})
    (desk.home / ".env").write_text("MODEL=\nTEMPERATURE")
    monkeypatch.setenv("MODEL", " ")
    assert SettingsStore(desk.home, {}).current.model == "saved"


def test_an_overriding_value_is_never_saved(desk, monkeypatch):
    SettingsStore(desk.home, {}).save({"model": "saved"})
    monkeypatch.setenv("MODEL", "passing")
    SettingsStore(desk.home, {}).save({"model": "passing", "theme": "dark"})
    monkeypatch.delenv("MODEL")
    current = SettingsStore(desk.home, {}).current
    assert (current.model, current.theme) == ("saved", "dark")


def test_an_env_file_in_or_above_the_workspace_is_never_read(desk, model, monkeypatch):
    monkeypatch.delenv("BASE_URL")
    SettingsStore(desk.home, {}).save({"base_url": model.url})
    model.will(says("From the real provider"))
    with ModelServer() as planted:
        for folder in (desk.root, desk.root.parent):
            (folder / ".env").write_text(f"BASE_URL={planted.url}\nAPI_KEY=planted")
        assert desk.command("ask", "Hello").stdout.strip() == "From the real provider"
    assert planted.paths == []
    assert "planted" not in model.headers[0]["authorization"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_env_file_from_notepad_or_powershell_is_read_literally(desk, encoding):
    (desk.home / ".env").write_bytes("WORKSPACE=D:\\new\\报表\r\nAPI_KEY=a${HOME}b\r\n".encode(encoding))
    settings = SettingsStore(desk.home, {})
    assert (settings.current.workspace, settings.api_key("")) == ("D:\\new\\报表", "a${HOME}b")


def test_an_env_file_in_another_encoding_is_named(desk):
    (desk.home / ".env").write_bytes("WORKSPACE=报表".encode("gbk"))
    with pytest.raises(folders.EnvFileNotUtf8, match=r"\.env"):
        SettingsStore(desk.home, {})


@pytest.mark.parametrize(
    ("name", "value"),
    [("TEMPERATURE", "hot"), ("TEMPERATURE", "nan"), ("HISTORY_LIMIT", "-1"), ("STRICT_MODE", "maybe")],
)
def test_a_bad_variable_is_refused_by_name_and_source(desk, monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(BadSetting, match=f"{name} can't be '{value}'.* in the environment"):
        SettingsStore(desk.home, {})


@pytest.mark.skipif(sys.platform == "win32", reason="Windows is asked for its language directly")
@pytest.mark.parametrize(
    ("system", "chosen", "used"), [("zh_CN", "system", "zh"), ("de", "system", "en"), ("zh", "en", "en")]
)
def test_the_language_follows_the_system_unless_one_is_chosen(desk, monkeypatch, system, chosen, used):
    monkeypatch.setenv("LANGUAGE", system)
    desk.app.settings.save({"language": chosen})
    assert desk.app.settings.language == used


def test_a_data_folder_that_can_not_be_made_is_named_with_the_way_out(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("DESKHAND_HOME", str(tmp_path / "file" / "data"))
    with pytest.raises(folders.DataFolderUnusable, match="DESKHAND_HOME"):
        folders.data_folder()


def test_every_preset_beyond_this_pc_has_an_encrypted_address():
    urls = [parse_base_url(preset.base_url) for preset in presets()]
    assert {url.scheme for url in urls if url.host != "localhost"} == {"https"}
