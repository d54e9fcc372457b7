import stat
import sys

import pytest

from bridge.job import Job
from bridge.workspace import splice

PRICES = "产品名称和单价如下，请核对。\r\n单价：100 元\r\n数量：三箱\r\n"


def test_a_new_file_is_utf_8_exactly_as_given_in_folders_made_for_it(desk):
    assert desk.tool("write_file", path="a/b/c.txt", content="你好\r\n1\n") == {"ok": True, "path": "a/b/c.txt"}
    assert desk.files() == {"a/b/c.txt": "你好\r\n1\n"}
    assert not desk.asked


@pytest.mark.parametrize(
    ("name", "arguments"), [("write_file", {"content": "new"}), ("edit_file", {"old": "old", "new": "new"})]
)
class TestReplacing:
    def test_the_earlier_version_can_be_brought_back(self, desk, name, arguments):
        desk.write({"a.txt": "old"})
        desk.tool(name, approve="allow", path="a.txt", **arguments)
        assert (desk.files(), bool(desk.asked)) == ({"a.txt": "new"}, name == "write_file")
        desk.undo()
        assert desk.files() == {"a.txt": "old"}

    def test_nothing_changes_if_the_earlier_version_cannot_be_kept(self, desk, name, arguments):
        desk.write({"a.txt": "old"})
        (desk.home / "undo").write_text("in the way")
        assert desk.tool(name, path="a.txt", **arguments)["error"]["code"] == "failed"
        assert desk.files() == {"a.txt": "old"}

    @pytest.mark.skipif(sys.platform == "win32", reason="POSIX permissions")
    def test_permissions_stay(self, desk, name, arguments):
        desk.write({"a.txt": "old"})
        (desk.root / "a.txt").chmod(0o640)
        assert desk.tool(name, approve="allow", path="a.txt", **arguments)["ok"]
        assert stat.S_IMODE((desk.root / "a.txt").stat().st_mode) == 0o640

    def test_a_read_only_file_stays(self, desk, name, arguments):
        desk.write({"a.txt": "old"})
        (desk.root / "a.txt").chmod(0o444)
        assert "a.txt is read-only" in desk.tool(name, path="a.txt", **arguments)["error"]["message"]
        assert desk.files() == {"a.txt": "old"}

    @pytest.mark.parametrize(
        ("path", "advice"), [("report.doc", "Leave it"), ("report.docx", "edit_document"), ("Book.XLSX", "edit_excel")]
    )
    def test_text_over_a_document_is_refused_with_safe_advice(self, desk, name, arguments, path, advice):
        desk.write({path: "old"})
        error = desk.tool(name, approve="allow", path=path, **arguments)["error"]
        assert (error["code"], desk.files()) == ("refused", {path: "old"})
        assert advice in error["message"]


@pytest.mark.parametrize("path", ["folder", "new/", "folder/a.txt/b.txt", ""])
def test_text_is_written_to_files_only(desk, path):
    desk.write({"folder/a.txt": "a"})
    assert desk.tool("write_file", path=path, content="x")["error"]["code"] == "invalid"
    assert desk.files() == {"folder/a.txt": "a"}


def test_a_call_cut_off_in_the_middle_of_its_arguments_writes_nothing(desk):
    desk.write({"a.txt": "old"})
    finished = desk.command("tool", "write_file", '{"path": "a.txt", "content": "the first ha')
    assert finished.returncode == 1
    assert '"invalid"' in finished.stdout
    assert desk.files() == {"a.txt": "old"}


def test_changing_100_to_200_in_a_gbk_file_with_crlf_changes_one_byte(desk):
    desk.write({"a.txt": (before := PRICES.encode("gbk"))})
    assert desk.tool("edit_file", path="a.txt", old="100", new="200")["ok"]
    after = (desk.root / "a.txt").read_bytes()
    assert [pair for pair in zip(before, after, strict=True) if pair[0] != pair[1]] == [(ord("1"), ord("2"))]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "codec"),
    [("", "utf-8"), ("", "gbk"), *(("\ufeff", name) for name in ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le"))],
)
def test_a_passage_matches_whatever_the_line_ends_and_the_file_keeps_its_form(desk, mark, codec, end):
    def saved(content):
        return (mark + content.replace("\r\n", end)).encode(codec)

    desk.write({"a.txt": saved(PRICES)})
    assert desk.tool("edit_file", path="a.txt", old="核对。\n单价", new="确认。\n\n价格")["ok"]
    assert (desk.root / "a.txt").read_bytes() == saved(PRICES.replace("核对。\r\n单价", "确认。\r\n\r\n价格"))


@pytest.mark.parametrize(
    ("before", "old", "new", "after"),
    [
        ("hello world\n", "world", "张三", "hello 张三\n"),
        ("\ufeffone two", "one", "1", "\ufeff1 two"),
        ("a\r\nb\r\n", "\nb", "", "a\r\n"),
        ("a\r\nb\n", "a\r\nb", "b\r\na", "b\r\na\n"),
        ("a\nb\r\nc\r\n", "b\nc", "c\nb", "a\nc\r\nb\r\n"),
        ("cost (1.5*)", "(1.5*)", r"\1\n", r"cost \1\n"),
    ],
    ids=["Chinese into ASCII", "after a BOM", "from a line end", "CRLF given", "mixed ends", "no patterns"],
)
def test_only_the_passage_changes(desk, before, old, new, after):
    desk.write({"a.txt": before})
    assert desk.tool("edit_file", path="a.txt", old=old, new=new)["ok"]
    assert desk.files() == {"a.txt": after}


@pytest.mark.parametrize("short_by", range(8))
def test_a_passage_across_two_reads_is_found_once(desk, short_by):
    filler = "é" * (splice._CHUNK - short_by)
    desk.write({"a.txt": f"{filler}\r\nab\r\nrest"})
    assert desk.tool("edit_file", path="a.txt", old="\nab\n", new="\n")["ok"]
    assert desk.files()["a.txt"].removeprefix(filler) == "\r\nrest"


@pytest.mark.parametrize(
    ("content", "old", "code"),
    [
        ("abc", "x", "not_found"),
        ("a\r\nb", "a\n\nb", "not_found"),
        ("ab ab", "ab", "invalid"),
        ("aaa", "aa", "invalid"),
        ("abc", "", "invalid"),
    ],
)
def test_a_passage_that_is_not_there_exactly_once_changes_nothing(desk, content, old, code):
    desk.write({"a.txt": content})
    assert desk.tool("edit_file", path="a.txt", old=old, new="y")["error"]["code"] == code
    assert desk.files() == {"a.txt": content}


def test_a_character_that_the_encoding_lacks_is_named(desk):
    desk.write({"a.txt": (before := "Le café coûte cher à Besançon".encode("cp1252"))})
    error = desk.tool("edit_file", path="a.txt", old="cher", new="贵")["error"]
    assert (error["code"], (desk.root / "a.txt").read_bytes()) == ("invalid", before)
    assert "'贵'" in error["message"]


def test_an_encoding_whose_bytes_depend_on_what_precedes_them_is_not_spliced(desk):
    desk.write({"a.txt": (before := "今期の売上は増えました".encode("iso-2022-jp"))})
    result = desk.tool("edit_file", path="a.txt", old="売上", new="利益", encoding="iso-2022-jp")
    assert (result["error"]["code"], (desk.root / "a.txt").read_bytes()) == ("invalid", before)


def test_a_file_saved_while_the_passage_is_looked_for_is_left_alone(desk):
    desk.write({"a.txt": "one two"})
    saves = iter([{"a.txt": "zero one two"}])
    job = Job(lambda *_: desk.write(next(saves, {})))
    assert not desk.tool("edit_file", job=job, path="a.txt", old="two", new="2")["ok"]
    assert desk.files() == {"a.txt": "zero one two"}
