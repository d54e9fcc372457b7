import os
import subprocess
import sys

import pytest

from bridge.protocol.page import Draft
from bridge.settings import policy
from bridge.settings.policy import BadPolicy, Policy, ProviderNotAllowed, WorkspaceNotAllowed
from tests.support.model_server import ModelServer, Plain, says


@pytest.fixture
def rule(tmp_path, monkeypatch):
    def rule(machine="", extra=None):
        policy.MACHINE_POLICY.write_text(machine, encoding="utf-8")
        if extra is not None:
            (tmp_path / "extra.toml").write_text(extra, encoding="utf-8")
            monkeypatch.setenv("DESKHAND_POLICY", str(tmp_path / "extra.toml"))

    return rule


def test_the_policy_beats_the_environment_and_the_drawer(desk, model, rule, monkeypatch):
    rule('\ufeffstrict_mode = true\nmodel = "approved"\ntemperature = 0')
    monkeypatch.setenv("STRICT_MODE", "0")
    desk.app.settings.save({"strict_mode": False, "temperature": 1})
    model.will(says("Hi"))
    desk.turn("Hello")
    assert (model.requests[0]["model"], model.requests[0]["temperature"]) == ("approved", 0)
    assert desk.tool("execute_command", approve="allow", command="echo")["error"]["code"] == "disabled"


def test_a_second_file_can_only_tighten(rule):
    rule(
        'strict_mode = true\nmodel = "a"\nallowed_base_urls = ["https://a.invalid", "https://b.invalid"]',
        'strict_mode = false\nmodel = "b"\ntemperature = 1\nallowed_base_urls = ["https://b.invalid/v1", "https://c.invalid"]',
    )
    assert Policy().locked_settings() == {"strict_mode": True, "model": "a", "temperature": 1}
    assert Policy().allowed_base_urls() == ["https://b.invalid/v1"]


def test_a_policy_that_allows_commands_does_not_force_them_on(desk, rule, monkeypatch):
    rule("strict_mode = false")
    monkeypatch.setenv("STRICT_MODE", "1")
    assert desk.app.settings.current.strict_mode


@pytest.mark.parametrize("url", ["https://llm.invalid/team", " HTTPS://LLM.invalid:443/team/v1/"])
def test_an_allowed_address_may_be_spelled_any_way(rule, url):
    rule('allowed_base_urls = ["https://llm.invalid/team/"]')
    assert Policy().check_provider(url) is None


@pytest.mark.parametrize(
    "url",
    [
        *(
            "https://llm.invalid.other.invalid/team",
            "https://llm.invalid@other.invalid/team",
            "http://llm.invalid/team",
        ),
        *("https://llm.invalid:8443/team", "https://llm.invalid/team2", "https://llm.invalid/team/%2e%2e/x", "llm"),
    ],
)
def test_an_address_that_only_resembles_an_allowed_one_is_refused(rule, url):
    rule('allowed_base_urls = ["https://llm.invalid/team"]')
    with pytest.raises(ProviderNotAllowed):
        Policy().check_provider(url)


def test_private_mode_by_policy_can_not_be_turned_off(desk, model, rule, monkeypatch):
    rule("private_mode = true")
    monkeypatch.setenv("PRIVATE_MODE", "0")
    model.will(says("Done"))
    desk.turn("Ring 13800138000")
    assert model.requests[0]["messages"][-1]["content"] == "Ring [PHONE#1]"
    assert "private_mode" in desk.app.settings.locked


def test_a_provider_that_is_ruled_out_gets_no_request(desk, model, rule):
    rule("allowed_base_urls = []")
    assert desk.turn("Hello").problem.code == "refused"
    assert model.paths == []


def test_a_redirect_does_not_lead_out_of_the_policy(desk, model, rule):
    rule(f'allowed_base_urls = ["{model.url}"]')
    with ModelServer() as other:
        model.will(Plain(307, "", {"location": f"{other.url}/chat/completions"}))
        assert "policy does not allow" in desk.turn("Hello").message
    assert (len(model.requests), other.paths) == (1, [])


def test_only_the_listed_folders_and_what_is_in_them_can_be_workspaces(desk, rule, tmp_path):
    rule(f"allowed_workspaces = ['{desk.root / 'in'}']")
    desk.write({"in/deep/a": "", "inside/a": ""})
    assert desk.app.workspaces.open(desk.root / "in/deep")
    for folder in (desk.root, desk.root / "inside", desk.root / "in/.."):
        with pytest.raises(WorkspaceNotAllowed):
            desk.app.workspaces.open(folder)
    with pytest.raises(WorkspaceNotAllowed):
        desk.app.chats.send(desk.chat_id, Draft(text="Hello"))


FAULTS = {
    "strict_mode = tru": "line 1",
    "strictmode = true": "strictmode",
    'strict_mode = "false"': "strict_mode",
    'allowed_workspaces = "/srv"': "allowed_workspaces",
    'allowed_workspaces = ["docs"]': "not a full path",
    'allowed_base_urls = ["llm.invalid"]': "not an address",
}


@pytest.mark.parametrize(("text", "cause"), FAULTS.items())
def test_a_policy_that_makes_no_sense_is_an_error_that_names_the_cause(rule, text, cause):
    rule(text)
    with pytest.raises(BadPolicy, match=cause):
        Policy()


@pytest.mark.parametrize(
    "arguments", [["tool", "write_file", '{"path": "a", "content": ""}'], ["ask", "Hi"], ["undo"], []]
)
def test_a_policy_that_can_not_be_read_stops_every_command(desk, arguments):
    done = desk.process(*arguments, DESKHAND_POLICY=str(desk.home / "missing.toml"), DISPLAY="", WAYLAND_DISPLAY="")
    assert (done.returncode, desk.files()) == (1, {})
    assert "missing.toml can't be used" in done.stdout + done.stderr


def test_no_variable_moves_the_machines_policy(tmp_path):
    def place(**variables):
        line = [sys.executable, "-c", "from bridge.settings.policy import MACHINE_POLICY; print(MACHINE_POLICY)"]
        return subprocess.check_output(line, env=os.environ | variables, stdin=subprocess.DEVNULL)

    names = ("WIN_PD_OVERRIDE_COMMON_APPDATA", "PROGRAMDATA", "ALLUSERSPROFILE", "XDG_CONFIG_DIRS")
    assert place(**dict.fromkeys(names, str(tmp_path))) == place()
