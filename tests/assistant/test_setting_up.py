import json

import pytest

from bridge.assistant.errors import HomeReadOnly
from bridge.workspace.errors import ChangedMeanwhile
from tests.support.assistant import STATE, state_in, state_of_one_onboarded, system_prompt
from tests.support.model_server import says

CODEPILOT = {
    "instructions.md": "Answer in verse.",
    "CLAUDE.md": "A mirror of the rules.",
    "AGENTS.md": "A mirror of the rules.",
    "SOUL.md": "You are Mo.",
    "PROFILE.md": "Lin keeps the books.",
    "MEMORY.md": "- The safe is in room 4.\n",
    "memory/records.md": "- revoked: the safe is in room 9\n",
} | state_of_one_onboarded(schemaVersion=5, heartbeatEnabled=False, 其他={"nested": [1, None]})


def status(desk):
    return json.loads(desk.command("assistant", "status", "--json").stdout)


def test_init_makes_the_four_files_and_the_state_and_chooses_the_folder(desk):
    assert desk.command("assistant", "init").returncode == 0
    assert set(desk.files()) == {"claude.md", "soul.md", "user.md", "memory.md", STATE}
    assert state_in(desk) == {"onboardingComplete": False, "lastCheckInDate": None, "schemaVersion": 1}
    assert desk.app.workspaces.assistant_home == desk.root
    assert "Onboarding: not yet done" in desk.command("assistant", "status").stdout


def test_init_follows_a_folder_that_was_moved(desk):
    desk.command("assistant", "init")
    desk.root = desk.root.rename(desk.root.with_name("Moved"))
    assert desk.command("assistant", "init").returncode == 0
    assert desk.app.workspaces.assistant_home == desk.root


def test_init_overwrites_nothing_shadows_nothing_and_can_be_undone(desk):
    desk.write(mine := {"soul.md": "", "MEMORY.md": "- mine\n"})
    desk.command("assistant", "init", LANGUAGE="zh")
    files = desk.files()
    assert files.items() >= mine.items()
    assert "memory.md" not in files
    assert files["claude.md"].startswith("# 规则")
    desk.undo()
    assert desk.files() == mine


def test_status_gives_each_size_against_its_budget(desk, at_home):
    desk.write({"claude.md": "规" * 8001, "user.md": "Lin"})
    sizes = [(file["name"], file["characters"], file["budget"]) for file in status(desk)["files"]]
    assert sizes == [
        ("claude.md", 8001, 8000),
        ("soul.md", None, 8000),
        ("user.md", 3, 8000),
        ("memory.md", None, 8000),
    ]
    assert "8,001 of 8,000 characters; its middle is not loaded" in desk.command("assistant", "status").stdout


def test_a_folder_made_by_codepilot_is_used_as_it_is(desk, model, at_home):
    desk.write(CODEPILOT)
    before = desk.tree()
    model.will(says("Hello"))
    for command in (["assistant", "init"], ["assistant", "status"], ["ask", "Hi"]):
        assert desk.command(*command).returncode == 0
    assert desk.tree() == before
    prompt = system_prompt(model.requests[0])
    assert all(text in prompt for text in ("in verse", "You are Mo", "keeps the books", "room 4"))
    assert "mirror" not in prompt
    assert "room 9" not in prompt


def test_writes_go_to_the_names_found_and_keep_the_keys_of_others(desk, folder, calendar):
    desk.write(CODEPILOT)
    folder.set_check_in(folder.home(), False)
    folder.edit(folder.home(), "rules", "Answer in verse.", "Answer in prose.")
    desk.tool("remember", text="Tea at four", approve="allow")
    assert state_in(desk) == json.loads(CODEPILOT[STATE]) | {"dailyCheckInEnabled": False}
    changed = {name for name, text in desk.files().items() if text != CODEPILOT.get(name)}
    assert changed == {STATE, "instructions.md", "MEMORY.md"}


def test_an_edit_does_not_replace_what_another_editor_saved_meanwhile(desk, folder, home):
    shown = home.note_for("persona").text
    desk.write({"soul.md": "Saved in Obsidian"})
    with pytest.raises(ChangedMeanwhile):
        folder.edit(home, "persona", shown, "Typed in Deskhand")
    assert desk.files()["soul.md"] == "Saved in Obsidian"


@pytest.mark.parametrize("damaged", ["", '{"onboardingComplete": tr', "[]", '{"onboardingComplete": "yes"}', b"\xff\0"])
def test_damaged_state_is_reported_and_kept_and_starts_no_onboarding(desk, model, at_home, damaged):
    desk.write({STATE: damaged, "soul.md": "You are Mo."})
    before = desk.tree()
    model.will(says("Hello"))
    init, asked = desk.command("assistant", "init"), desk.command("ask", "Hi")
    assert (init.returncode, asked.returncode) == (1, 0)
    assert all("state.json is damaged" in text for text in (init.stderr, asked.stderr, status(desk)["problem"]["en"]))
    assert "You are Mo." in system_prompt(model.requests[0])
    assert "onboarding-complete" not in system_prompt(model.requests[0])
    assert desk.tree() == before


def test_state_saved_by_notepad_with_a_byte_order_mark_is_read(desk, folder):
    desk.write({STATE: "\ufeff" + state_of_one_onboarded()[STATE]})
    assert folder.status(folder.home()).is_onboarded


@pytest.mark.parametrize("command", ["init", "status", "docs"])
def test_a_missing_folder_is_named(desk, command):
    done = desk.command("assistant", command, ASSISTANT_WORKSPACE=str(desk.root / "Vault"))
    assert done.returncode == 1
    assert f"{desk.root / 'Vault'} does not exist" in done.stderr


def test_a_read_only_folder_is_loaded_and_says_why_nothing_can_be_saved(desk, model, folder, home, schedule):
    desk.root.chmod(0o555)
    before = desk.tree()
    assert "read-only" in folder.status(home).problem.en
    assert "read-only" in desk.tool("remember", text="Tea at four", approve="allow")["error"]["message"]
    with pytest.raises(HomeReadOnly):
        schedule.onboard(home)
    model.will(says("Hello"))
    desk.turn("Hi")
    assert "# Rules" in system_prompt(model.requests[0])
    assert desk.tree() == before
