import os

import pytest

from bridge.protocol.events import Answer

FILES = {"a.txt": "new", "b.sh": "old"}
onto_b = pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("delete_file", {"path": "b.sh"}),
        ("copy_file", {"source": "a.txt", "destination": "b.sh"}),
        ("move_file", {"source": "a.txt", "destination": "b.sh"}),
        ("write_file", {"path": "b.sh", "content": "new"}),
        ("edit_file", {"path": "b.sh", "old": "old", "new": "new"}),
    ],
)


def allowing_after(change):
    def answer(_):
        change()
        return "allow"

    return answer


@onto_b
def test_a_denial_changes_nothing_and_brings_its_reason_to_the_model(desk, tool, arguments):
    desk.write(FILES)
    error = desk.tool(tool, approve=Answer(choice="deny", reason="I need {that}"), **arguments)["error"]
    assert (error["code"], desk.files()) == ("denied", FILES)
    assert "I need {that}" in error["message"]


@onto_b
def test_a_file_changed_while_the_card_was_open_is_left_alone(desk, tool, arguments):
    desk.write(FILES)
    error = desk.tool(tool, approve=allowing_after(lambda: desk.write({"b.sh": "old, and mine"})), **arguments)["error"]
    assert (error["code"], desk.files()) == ("failed", FILES | {"b.sh": "old, and mine"})
    assert "in the meantime" in error["message"]


@onto_b
def test_a_file_removed_while_the_card_was_open_does_not_come_back(desk, tool, arguments):
    desk.write(FILES)
    error = desk.tool(tool, approve=allowing_after((desk.root / "b.sh").unlink), **arguments)["error"]
    assert "in the meantime" in error["message"]
    assert desk.files() == {"a.txt": "new"}


@pytest.mark.skipif(os.name == "nt", reason="Python gives no change time on Windows")
def test_a_change_that_keeps_size_and_date_is_noticed(desk):
    desk.write({"a.txt": "100"})
    path = desk.root / "a.txt"
    before = path.stat()

    def change():
        path.write_text("200")
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
        while path.stat().st_ctime_ns == before.st_ctime_ns:  # The disk's clock ticks coarsely.
            os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))

    assert not desk.tool("delete_file", approve=allowing_after(change), path="a.txt")["ok"]
    assert desk.files() == {"a.txt": "200"}


@pytest.mark.parametrize(
    ("tool", "arguments", "name"),
    [
        ("write_file", {"path": "c.sh", "content": "x"}, "c.sh"),
        ("move_file", {"source": "a.txt", "destination": "c.sh"}, "c.sh"),
        ("move_file", {"source": "x\u00a0y.sh", "destination": "x y.sh"}, "x y.sh"),
        ("copy_file", {"source": "may", "destination": "june"}, "may/.env"),
    ],
)
def test_an_approval_does_not_cover_a_file_made_while_the_card_was_open(desk, tool, arguments, name):
    desk.write(before := {"a.txt": "a", "x\u00a0y.sh": "x", "may/run.sh": "r"})
    assert not desk.tool(tool, approve=allowing_after(lambda: desk.write({name: "mine"})), **arguments)["ok"]
    assert desk.files() == before | {name: "mine"}


def test_keep_both_is_a_denial_where_it_was_not_offered(desk):
    desk.write(FILES)
    assert desk.tool("delete_file", approve="keep_both", path="a.txt")["error"]["code"] == "denied"
    assert (desk.asked[0].choices, desk.files()) == (["deny", "allow"], FILES)


@pytest.mark.parametrize("name", [".env", "app/.ENV.local", "id_rsa", "server.pem", ".ssh/config"])
@pytest.mark.parametrize("tool", ["read_file", "read_excel", "copy_file", "move_file"])
def test_a_secret_file_is_not_read_or_given_another_name_unasked(desk, tool, name):
    desk.write({name: "hunter2"})
    arguments = {"path": name} if tool.startswith("read") else {"source": name, "destination": "plain.txt"}
    assert desk.tool(tool, **arguments)["error"]["code"] == "denied"
    assert desk.files() == {name: "hunter2"}


def test_a_secret_file_is_read_once_allowed(desk):
    desk.write({".env": "KEY=1"})
    assert desk.tool("read_file", approve="allow", path=".env")["text"] == "KEY=1"


@pytest.mark.parametrize("guess", ["KEY=1", "KEY=2", "1"])
def test_editing_does_not_tell_what_a_secret_file_holds(desk, guess):
    desk.write({".env": "KEY=11"})
    assert desk.tool("edit_file", path=".env", old=guess, new="")["error"]["code"] == "denied"


@pytest.mark.parametrize("name", ["run.BAT", "a/tool.py", ".git/hooks/pre-commit", ".env", "SOUL.md", "MEMORY.md"])
@pytest.mark.parametrize("tool", ["write_file", "copy_file", "move_file"])
def test_making_a_script_secret_or_persona_file_asks_whichever_tool_makes_it(desk, tool, name):
    desk.write({"a.txt": "a"})
    arguments = {"path": name, "content": "a"} if tool == "write_file" else {"source": "a.txt", "destination": name}
    assert desk.tool(tool, **arguments)["error"]["code"] == "denied"
    assert [path.name for path in desk.root.iterdir()] == ["a.txt"]


def test_moving_a_persona_file_away_asks(desk):
    desk.write({"SOUL.md": "kind"})
    assert desk.tool("move_file", source="SOUL.md", destination="old/")["error"]["code"] == "denied"


def test_a_card_counts_the_warnings_that_it_has_no_room_for(desk):
    desk.write({f"bin/{number}.bat": "" for number in range(8)})
    desk.tool("copy_file", source="bin", destination="copy")
    assert [warning.en for warning in desk.asked[0].warnings][4:] == [
        "copy/4.bat can run as a program on this PC.",
        "And 3 more warnings like these.",
    ]


def test_the_card_for_an_edit_shows_the_difference(desk):
    desk.write(FILES)
    desk.tool("edit_file", path="b.sh", old="old", new="one\ntwo")
    assert (desk.asked[0].detail.kind, desk.asked[0].detail.text) == ("diff", "-old\n+one\n+two")


@pytest.mark.parametrize(
    "name",
    [
        "passwords.txt",
        "My Passwords (2).csv",
        "wifi-pwd.txt",
        "logins.csv",
        "passwords/bank.txt",
        "PW list.txt",
        "bitwarden_export.csv",
        "API keys.txt",
        "账号密码.xlsx",
        "网银口令.txt",
        "所有密码.txt",
        "账号(带密码).txt",
        "passwords (password protected).txt",
    ],
)
def test_a_list_of_passwords_is_a_secret_file(desk, name):
    desk.write({name: "site,key\nbank,hunter2\n"})
    assert desk.tool("read_excel" if name.endswith("xlsx") else "read_file", path=name)["error"]["code"] == "denied"
    assert desk.tool("query_tables", sql=f"FROM '{name}'")["error"]["code"] == "refused"
    assert desk.tool("search_files", text="hunter2")["matches"] == []


@pytest.mark.parametrize(
    "name",
    [
        "Password policy.txt",
        "密码管理制度.txt",
        "passengers.txt",
        "账号余额.txt",
        "keynote.txt",
        "Password_Protected-hello.txt",
        "工资表(带密码).txt",
    ],
)
def test_a_file_that_only_sounds_like_one_is_read_unasked(desk, name):
    desk.write({name: "text"})
    assert desk.tool("read_file", path=name)["text"] == "text"
