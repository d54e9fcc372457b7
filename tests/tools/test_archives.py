import os
import struct
import zipfile
import zlib

import pytest

from bridge.workspace import archives
from tests.support.organizing import Unflagged, zipped


def patched(data, offset, layout, value):
    """With one field of the first index entry changed."""
    struct.pack_into(layout, changed := bytearray(data), data.index(b"PK\x01\x02") + offset, value)
    return bytes(changed)


def organize(desk, *steps):
    named = [dict(zip(("action", "source", "destination"), step, strict=False)) for step in steps]
    return desk.tool("organize_files", steps=named, approve="allow")


def unzip(desk, data, **options):
    desk.write({"in.zip": data})
    return desk.tool("organize_files", steps=[{"action": "unzip", "source": "in.zip", **options}], approve="allow")


def unpacked(desk):
    return {name.removeprefix("in/"): text for name, text in desk.files().items() if name != "in.zip"}


def held(desk, name):
    with zipfile.ZipFile(desk.root / name) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def test_a_folder_comes_back_from_its_archive_with_names_and_dates(desk):
    desk.write({"审计/报告.txt": "r", "审计/old.txt": "o"})
    (desk.root / "审计/empty").mkdir()
    os.utime(desk.root / "审计/报告.txt", (1_700_000_000, 1_700_000_000))
    os.utime(desk.root / "审计/old.txt", (0, 0))
    organize(desk, ("zip", "审计"))
    assert held(desk, "审计.zip") == {"审计/报告.txt": "r", "审计/old.txt": "o", "审计/empty/": ""}
    organize(desk, ("unzip", "审计.zip", "back"))
    assert (desk.root / "back/审计/报告.txt").stat().st_mtime == 1_700_000_000
    assert (desk.root / "back/审计/empty").is_dir()


def test_zip_steps_in_a_row_fill_one_archive(desk):
    desk.write({"a.txt": "a", "scans/b.pdf": "b", "scans/may/c.pdf": "c"})
    organize(desk, ("zip", "a.txt", "pack"), ("zip", "scans/**/*.pdf", "pack.zip"), ("zip", "*.*", "pack.zip"))
    assert held(desk, "pack.zip") == {"a.txt": "a", "b.pdf": "b", "may/c.pdf": "c"}


def test_each_folder_can_get_an_archive_and_then_go(desk):
    desk.write({"x/a.txt": "a", "y/b.txt": "b"})
    organize(desk, ("zip", "*/", "{name}.zip"), ("delete", "*/"))
    assert sorted(desk.files()) == ["x.zip", "y.zip"]
    assert held(desk, "y.zip") == {"y/b.txt": "b"}


def test_an_archive_does_not_hold_itself(desk):
    desk.write({"x/a.txt": "a"})
    organize(desk, ("zip", "x", "x/"))
    assert held(desk, "x/x.zip") == {"x/a.txt": "a"}


def test_zipping_overwrites_neither_an_archive_nor_a_member(desk):
    desk.write({"x/a.txt": "1", "y/a.txt": "2", "x.zip": "old"})
    assert organize(desk, ("zip", "x"))["error"]["code"] == "invalid"
    assert organize(desk, ("zip", "x/a.txt", "p.zip"), ("zip", "y/a.txt", "p.zip"))["error"]["code"] == "invalid"


def test_unzipping_overwrites_nothing(desk):
    desk.write({"in/a.txt": "mine"})
    data = zipped({"a.txt": "1", "A.TXT": "2"})
    assert unzip(desk, data)["error"]["code"] == "invalid"
    unzip(desk, data, keep_both=True)
    assert unpacked(desk) == {"a.txt": "mine", "a (2).txt": "1", "A (3).TXT": "2"}


def test_later_steps_see_into_archives_that_are_not_on_disk_yet(desk):
    desk.write({"all.zip": zipped({"ann.zip": zipped({"essay.txt": "A"}), "bob.zip": zipped({"essay.txt": "B"})})})
    result = organize(
        desk,
        ("unzip", "all.zip"),
        ("unzip", "all/*.zip"),
        ("move", "all/*/*.txt", "essays/{folder}.{ext}"),
        ("zip", "essays"),
        ("unzip", "essays.zip", "check"),
        ("delete", "all"),
        ("delete", "*.zip"),
    )
    assert result["ok"]
    essays = {"essays/ann.txt": "A", "essays/bob.txt": "B"}
    assert desk.files() == essays | {f"check/{name}": text for name, text in essays.items()}


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("gbk", ["作业/张三.docx", "作业/李四.docx", "作业/王誠.docx"]),  # The second byte of 誠 is a backslash's.
        ("gbk", ["刘洋.docx"]),
        ("utf-8", ["作业/张三.docx", "café.txt"]),
        ("big5", ["會議記錄.docx", "報價單.xlsx"]),
        ("cp850", ["Übersicht März.xlsx", "Größe.txt"]),
    ],
)
def test_names_in_an_unstated_encoding_read_right(desk, encoding, names):
    unzip(desk, zipped({name.encode(encoding): "x" for name in names}))
    assert unpacked(desk) == dict.fromkeys(names, "x")


def test_a_step_may_give_the_encoding(desk):
    data = zipped({"보고서.txt".encode("cp949"): "x"})
    assert unzip(desk, data, encoding="klingon")["error"]["code"] == "invalid"
    unzip(desk, data, encoding="cp949")
    assert unpacked(desk) == {"보고서.txt": "x"}


@pytest.mark.parametrize(("written_for", "name"), [(b"__.txt", "报告.txt"), (b"renamed.txt", "__.txt")])
def test_the_unicode_path_field_counts_unless_it_is_stale(desk, written_for, name):
    field = struct.pack("<BI", 1, zlib.crc32(written_for)) + "报告.txt".encode()
    unzip(desk, zipped({Unflagged(b"__.txt", struct.pack("<HH", 0x7075, len(field)) + field): "x"}))
    assert unpacked(desk) == {name: "x"}


def test_what_other_systems_put_in_an_archive_is_mended_or_left_out(desk):
    link = zipfile.ZipInfo("link")
    link.external_attr = 0o120777 << 16
    members = {"/": "", b"d\\": "", b"d\\a.txt": "a", "./10:30.txt": "t", "__MACOSX/._a": "", ".DS_Store": ""}
    result = unzip(desk, zipped(members | {link: "d", "run.bat": "r"}))
    assert unpacked(desk) == {"d/a.txt": "a", "10_30.txt": "t", "run.bat": "r"}
    assert not os.path.lexists(desk.root / "in/link")
    assert len(result["notes"]) == 2
    assert any("run.bat can run" in warning.en for warning in desk.asked[0].warnings)


@pytest.mark.parametrize("name", [b"../out.txt", b"a/../../out.txt", b"..\\out.txt", b"/out.txt", b"C:\\out.txt"])
def test_an_archive_that_leads_out_of_its_folder_is_refused(desk, name):
    assert unzip(desk, zipped({"fine.txt": "f", name: "x"}))["error"]["code"] == "refused"
    assert (desk.asked, unpacked(desk)) == ([], {})


GOOD = zipped({"a.txt": "words " * 1000, "b.txt": "b"})
UNREADABLE = {
    "locked": (patched(GOOD, 8, "<H", 1), "password"),
    "cut short": (GOOD[:-30], "damaged"),
    "empty": (b"", "damaged"),
    "wrong checksum": (patched(GOOD, 16, "<I", 1), "damaged"),
    "an entry that hides the next": (patched(GOOD, 32, "<H", 200), "damaged"),
    "larger than declared": (patched(GOOD, 24, "<I", 10), "damaged"),
    "smaller than declared": (patched(GOOD, 24, "<I", 10**6), "damaged"),
    "bzip2": (zipped({"a.txt": "a"}, zipfile.ZIP_BZIP2), "Deflate"),
    "rar": (b"Rar!\x1a\x07\x01\x00", "RAR"),
    "7z": (b"7z\xbc\xaf\x27\x1c", "7z"),
    "web page": (b"<html>Sign in</html>", "not a zip"),
}


@pytest.mark.parametrize(("data", "said"), UNREADABLE.values(), ids=UNREADABLE)
def test_an_archive_that_cannot_be_read_says_why_and_leaves_nothing(desk, data, said):
    error = unzip(desk, data)["error"]
    assert error["code"] == "invalid"
    assert said in error["message"]
    assert [path.name for path in desk.root.iterdir()] == ["in.zip"]


def test_the_size_limit_holds_for_the_whole_plan(desk):
    desk.write({f"{number}.zip": patched(GOOD, 24, "<I", 4 * 10**9) for number in range(6)})
    error = organize(desk, ("unzip", "*.zip"))["error"]
    assert (error["code"], desk.asked) == ("refused", [])
    assert "20 GB" in error["message"]


@pytest.mark.parametrize("limit", ["MOST_MEMBERS", "_MOST_INDEX_BYTES"])
def test_too_many_members_are_refused(desk, monkeypatch, limit):
    monkeypatch.setattr(archives, limit, 100)
    assert unzip(desk, zipped({f"{number}.txt": "" for number in range(101)}))["error"]["code"] == "refused"


def test_homework_is_unzipped_and_renamed_after_the_roster(desk):
    handed_in = {"三班作业/张三的作业.docx": "1", "三班作业/李四 最终版.docx": "2", "三班作业/新建文档.docx": "3"}
    desk.write({"作业.zip": zipped({name.encode("gbk"): text for name, text in handed_in.items()})})
    result = organize(
        desk,
        ("unzip", "作业.zip", "."),
        ("move", "三班作业/*张三*", "已交/01_张三.{ext}"),
        ("move", "三班作业/*李四*", "已交/02_李四.{ext}"),
        ("delete", "作业.zip"),
    )
    assert (result["unzipped"], len(desk.asked)) == (3, 1)
    assert desk.files() == {"已交/01_张三.docx": "1", "已交/02_李四.docx": "2", "三班作业/新建文档.docx": "3"}
    assert organize(desk, ("move", "三班作业/*王五*", "已交/"))["error"]["code"] == "not_found"
