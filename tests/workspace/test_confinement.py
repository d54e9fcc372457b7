import os
import sys
from pathlib import Path

import pytest

from bridge.errors import NotFound, Refused
from bridge.settings.folders import PROGRAM_FOLDER
from bridge.workspace.folder import Workspace, default_folder, system_folders


def calls_on(path):
    return [
        *((tool, {"path": path}) for tool in ("read_file", "read_excel", "list_directory", "delete_file")),
        ("write_file", {"path": path, "content": "x"}),
        ("edit_file", {"path": path, "old": "theirs", "new": "x"}),
        ("write_excel", {"path": path, "data": [{"a": 1}]}),
        *((tool, {"source": path, "destination": "b.csv"}) for tool in ("copy_file", "move_file")),
        *((tool, {"source": "a.csv", "destination": path}) for tool in ("copy_file", "move_file")),
    ]


def codes_for(desk, path):
    return {desk.tool(tool, approve="allow", **given).get("error", {}).get("code") for tool, given in calls_on(path)}


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


@pytest.fixture
def sibling(desk):
    """A folder outside, whose name begins with the workspace's."""
    desk.write({"a.csv": "mine", "../Office2/s.csv": "theirs"})
    return desk.root.with_name("Office2")


@pytest.mark.parametrize(
    "path",
    ["../Office2/s.csv", "..\\Office2\\s.csv", "new/../../Office2/s.csv", "../Office2/new.csv", "{}/s.csv", "..", "~"],
)
def test_no_tool_follows_a_path_out(desk, sibling, path):
    assert codes_for(desk, path.format(sibling)) == {"refused"}
    assert (contents(sibling), desk.files(), desk.asked) == ({"s.csv": "theirs"}, {"a.csv": "mine"}, [])


@pytest.mark.skipif(sys.platform == "win32", reason="elsewhere these paths can reach no server")
@pytest.mark.parametrize("path", ["\\\\server\\share\\s.csv", "//server/share/s.csv", "C:\\s.csv", "C:s.csv"])
def test_network_paths_and_other_drives_are_refused(desk, sibling, path):
    assert codes_for(desk, path) == {"refused"}


@pytest.mark.parametrize("path", ["{}/may/a.txt", "may\\a.txt", "./may/../may//a.txt", "../Office/may/a.txt"])
def test_any_spelling_of_a_path_inside_works(desk, path):
    desk.write({"may/a.txt": "a"})
    assert desk.tool("read_file", path=path.format(desk.root))["text"] == "a"


@pytest.mark.parametrize("path", ["a\0.csv", "a/" * 3000], ids=["null", "endless"])
def test_what_is_no_path_is_invalid(desk, sibling, path):
    assert codes_for(desk, path) == {"invalid"}


class TestDataFolderInside:
    @pytest.fixture(autouse=True)
    def portable(self, desk, monkeypatch):
        monkeypatch.setenv("DESKHAND_HOME", str(desk.root / "app/data"))
        desk.write({"a.csv": "mine", "app/data/s.csv": "theirs", "other/app/data/s.csv": "planted"})

    @pytest.mark.parametrize("path", ["app/data", "app/data/s.csv", "app/data/new.csv", "app/da\u200bta/s.csv"])
    def test_no_tool_reaches_it(self, desk, path):
        assert codes_for(desk, path) == {"refused"}

    @pytest.mark.parametrize("tool", ["copy_file", "move_file"])
    @pytest.mark.parametrize(
        ("source", "destination"), [("app", "mine"), ("other/app", "."), ("other/app/data", "app")]
    )
    def test_it_is_neither_carried_off_nor_merged_into(self, desk, tool, source, destination):
        assert desk.tool(tool, approve="allow", source=source, destination=destination)["error"]["code"] == "refused"
        assert (desk.root / "app/data/s.csv").read_text() == "theirs"


def test_wide_and_system_folders_cannot_be_the_workspace(desk):
    system = [folder for folder in system_folders() if folder.is_dir()]
    assert system
    own = [desk.home, PROGRAM_FOLDER, PROGRAM_FOLDER / "bridge", Path(os.__file__).parent]
    for folder in [Path(desk.root.anchor), Path.home(), Path.home().parent, *system, *own]:
        with pytest.raises(Refused):
            Workspace(folder, desk.home)


def test_a_missing_workspace_is_named_and_not_made(desk):
    with pytest.raises(NotFound, match="away"):
        Workspace(desk.root / "away", desk.home)
    assert not (desk.root / "away").exists()


def test_documents_stands_in_for_an_unfit_folder(desk, monkeypatch):
    monkeypatch.setattr("platformdirs.user_documents_path", lambda: desk.root)
    assert default_folder(desk.root, desk.home) == desk.root
    assert default_folder(Path.home(), desk.home) == desk.root / "Deskhand"
    assert (desk.root / "Deskhand").is_dir()


@pytest.mark.skipif(sys.platform == "win32", reason="making a link takes a privilege")
class TestLinks:
    @pytest.mark.parametrize(
        "path", ["file.csv", "folder/s.csv", "folder/new.csv", "dangling.csv", "folder/../Office2"]
    )
    def test_no_tool_follows_a_link_out(self, desk, sibling, path):
        for name, target in {"file.csv": "s.csv", "folder": "", "dangling.csv": "new.csv"}.items():
            (desk.root / name).symlink_to(sibling / target)
        assert codes_for(desk, path) == {"refused"}
        assert contents(sibling) == {"s.csv": "theirs"}

    def test_a_link_to_itself_does_not_hide_a_link_out(self, desk, sibling):
        (desk.root / "loop").symlink_to("loop")
        (desk.root / "folder").symlink_to(sibling)
        assert codes_for(desk, "loop/../folder/s.csv") == {"refused"}
        assert contents(sibling) == {"s.csv": "theirs"}

    @pytest.mark.parametrize(
        ("tool", "arguments"),
        [
            ("read_file", {"path": "may/.env"}),
            ("write_file", {"path": "may/a.sh", "content": "x"}),
            ("copy_file", {"source": "a.csv", "destination": "may/a.sh"}),
            ("move_file", {"source": "may/.env", "destination": "b.txt"}),
        ],
    )
    def test_a_folder_that_becomes_a_link_while_the_card_is_open_is_not_followed(self, desk, sibling, tool, arguments):
        desk.write({"may/.env": "mine", "../Office2/.env": "theirs"})

        def swap(_):
            (desk.root / "may").rename(desk.root / "june")
            (desk.root / "may").symlink_to(sibling)
            return "allow"

        assert not desk.tool(tool, approve=swap, **arguments)["ok"]
        assert contents(sibling) == {"s.csv": "theirs", ".env": "theirs"}

    def test_a_copied_folder_keeps_its_links_as_links(self, desk, sibling):
        (desk.root / "may").mkdir()
        (desk.root / "may/out").symlink_to(sibling)
        assert desk.tool("copy_file", source="may", destination="june")["ok"]
        assert [entry["type"] for entry in desk.tool("list_directory", path="june")["entries"]] == ["link"]

    def test_a_merge_does_not_pass_through_a_link(self, desk, sibling):
        desk.write({"may/out/s.csv": "mine", "all/may/a": ""})
        (desk.root / "all/may/out").symlink_to(sibling)
        assert not desk.tool("copy_file", approve="allow", source="may", destination="all")["ok"]
        assert contents(sibling) == {"s.csv": "theirs"}

    def test_writing_and_copying_go_through_a_link_but_deleting_takes_the_link(self, desk):
        desk.write({"a.txt": "old"})
        (desk.root / "latest.txt").symlink_to("a.txt")
        desk.tool("write_file", approve="allow", path="latest.txt", content="new")
        desk.tool("copy_file", source="latest.txt", destination="backup/")
        desk.tool("delete_file", approve="allow", path="latest.txt")
        assert desk.files() == {"a.txt": "new", "backup/latest.txt": "new"}

    @pytest.mark.parametrize("tool", ["copy_file", "move_file"])
    @pytest.mark.parametrize("link", ["latest.txt", "a\u00a0b.txt"])
    def test_a_link_never_replaces_the_file_that_it_points_to(self, desk, tool, link):
        desk.write({"a b.txt": "a"})
        (desk.root / link).symlink_to("a b.txt")
        assert desk.tool(tool, approve="allow", source=link, destination="a b.txt")["error"]["code"] == "refused"
        assert desk.files()["a b.txt"] == "a"

    def test_a_secret_behind_a_link_still_asks(self, desk):
        desk.write({".env": "KEY=1"})
        (desk.root / "notes.txt").symlink_to(".env")
        assert desk.tool("read_file", path="notes.txt")["error"]["code"] == "denied"
        assert desk.tool("copy_file", source="notes.txt", destination="b.txt")["error"]["code"] == "denied"

    def test_a_pipe_is_not_opened(self, desk):
        os.mkfifo(desk.root / "pipe.csv")
        assert desk.tool("read_file", path="pipe.csv")["error"]["code"] == "invalid"
        assert desk.tool("copy_file", source="pipe.csv", destination="b")["error"]["code"] == "invalid"
        assert desk.tool("move_file", source="pipe.csv", destination="b")["ok"]
