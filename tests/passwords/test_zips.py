"""Zips with a password, as Alipay and banks send their bills."""

import json

import pytest

from bridge.job import Job
from bridge.passwords import zips
from bridge.protocol.entries import ToolRun
from tests.support.locked import PASSWORD, files_holding, locked_zip
from tests.support.mail import eml
from tests.support.model_server import calls, says

pytestmark = pytest.mark.slow

BILL = "姓名,金额\nZebulon Quill,8517.5\nAda Byron,30\n"


@pytest.mark.parametrize("encoding", ["utf-8", "gb18030"])
def test_an_attached_bill_is_queried_and_searched_and_nothing_of_it_is_kept(desk, encoding):
    desk.write({"a.eml": eml({"账单.zip": locked_zip({"三月.csv": BILL}, encoding=encoding)})})
    [unread] = desk.perform("search_files", text="Byron")["unreadable"]
    assert (unread["path"], desk.locked) == ("a.eml/账单.zip", [])
    desk.typing = ["wrong", PASSWORD]
    assert desk.perform("query_tables", sql="SELECT sum(金额) FROM 'a.eml/**/*.csv'")["rows"] == [[8547.5]]
    assert desk.perform("search_files", text="Byron")["matches"][0]["path"] == "a.eml/账单.zip/三月.csv"
    assert desk.locked == ["a.eml/账单.zip"] * 2
    assert files_holding(desk.home, "tulip", "Zebulon") == []


def test_it_is_unzipped_only_with_its_password(desk):
    desk.write({"a.zip": locked_zip({"b.csv": BILL, "empty.txt": ""})})
    steps = [{"action": "unzip", "source": "a.zip"}]
    assert "did not type it" in desk.tool("organize_files", steps=steps)["error"]["message"]
    desk.typing = [PASSWORD]
    desk.perform("organize_files", steps=steps)
    assert desk.files()["a/b.csv"] == BILL


def test_a_wrong_password_that_passes_the_quick_check_is_still_wrong(tmp_path):
    (path := tmp_path / "a.zip").write_bytes(locked_zip({"b.csv": BILL}))
    assert not any(zips.key_for(path, str(guess), Job()) for guess in range(1500))


@pytest.mark.parametrize("tool", ["read_file", "read_excel"])
def test_reading_the_zip_itself_says_how_to_reach_its_files(desk, tool):
    desk.write({"a.zip": locked_zip({"b.csv": BILL})})
    assert "list_directory shows its files" in desk.tool(tool, path="a.zip")["error"]["message"]


def test_private_mode_masks_its_files(desk, model):
    desk.app.settings.save({"private_mode": True})
    desk.write({"a.zip": locked_zip({"b.csv": BILL.replace("金额", "工资")})})
    desk.typing = [PASSWORD]
    reading = calls("read_file", path="a.zip/b.csv"), calls("search_files", text="Quill")
    model.will(calls("query_tables", sql="FROM 'a.zip/b.csv'"), *reading, says("Done."))
    desk.turn("Look.", approve="allow")
    assert [run.state for run in desk.entries(ToolRun)] == ["done"] * 3
    assert [word for word in ("Zebulon", "8517", "tulip", "unlocked") if word in json.dumps(model.requests)] == []
