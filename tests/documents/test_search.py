import json
import os
import sqlite3
from contextlib import closing

import pytest

from bridge.documents import cache
from bridge.job import Job, Stopped
from tests.support.documents import drawn, pdf, scanned, word
from tests.support.systems import needs_change_times, needs_links
from tests.support.workbooks import workbook_of


@pytest.fixture
def found(desk):
    def search(text, **options):
        return [
            (one["path"], one["place"], one["text"])
            for one in desk.tool("search_files", text=text, **options)["matches"]
        ]

    return search


@pytest.fixture
def files_read(monkeypatch):
    """The names of those that the cache could not answer for."""
    names, read = [], cache.read_document
    monkeypatch.setattr(cache, "read_document", lambda file, *rest: names.append(str(file)) or read(file, *rest))
    return names


def test_a_two_character_word_is_found_in_every_kind_of_file_with_its_place(desk, found):
    desk.write(
        {
            "a.docx": word("# 休假", "无关", "婚假十天", [["类别", "天数"], ["婚假", "10"]]),
            "b.pdf": drawn([], [(50, 400, "申请婚假")]),
            "c.xlsx": workbook_of([["姓名", "类别"], [], [None, "婚假"]]),
            "d.txt": "第一行没有这个词\r\n请婚假的同事须提前申请\r\n".encode("gbk"),
            "photos/婚假.jpg": b"",
        }
    )
    assert found("婚假") == [
        ("photos/婚假.jpg", "file name", "婚假.jpg"),
        ("a.docx", "under “休假”, paragraph 3", "婚假十天"),
        ("a.docx", "under “休假”, table 1, row 2", "| 婚假 | 10 |"),
        ("b.pdf", "page 2", "申请婚假"),
        ("c.xlsx", "Data!B3", "|  | 婚假 |"),
        ("d.txt", "line 2", "请婚假的同事须提前申请"),
    ]
    assert [path for path, *_ in found("婚假", path="photos") + found("婚假", path="b.pdf")] == [
        "photos/婚假.jpg",
        "b.pdf",
    ]


def test_a_word_is_found_across_a_line_and_across_a_page_with_its_footer(desk, found):
    margins = [(50, 800, "员工手册"), (290, 30, "- 1 -")]
    desk.write({"a.pdf": drawn([*margins, (50, 400, "可休婚"), (50, 385, "假和产")], [*margins, (50, 700, "假。")])})
    assert found("婚假") == [("a.pdf", "page 1", "可休婚假和产")]
    assert found("产假") == [("a.pdf", "page 1", "假和产假。")]
    assert found("手册") == [("a.pdf", "page 1, header", "员工手册")]


@pytest.mark.parametrize(
    ("text", "sought", "is_found"),
    [
        ("Marriage\nLEAVE", "marriage leave", True),
        ("regis-\ntration", "registration", True),
        ("ＡＢ１２", "ab12", True),
        ("姓　名", "姓名", True),
        ("12,345.60", "12345.6", True),
        ("the firm’s", "firm's", True),
        ("50% (a.b)", "% (a.", True),
        ("top\nland", "plan", False),
        ("axb", "a.b", False),
    ],
)
def test_what_counts_as_the_same_words(desk, found, text, sought, is_found):
    desk.write({"x.txt": text})
    assert bool(found(sought)) == is_found


def test_a_long_paragraph_is_quoted_around_the_word_and_its_offset_leads_there(desk):
    desk.write({"a.docx": word("一", "二", "前面的话，" * 200 + "婚假十天，" + "后面的话，" * 200)})
    [match] = desk.tool("search_files", text="婚假")["matches"]
    assert match["text"].startswith("…前面的话，")
    assert ("婚假十天" in match["text"], len(match["text"]) < 300) == (True, True)
    assert desk.tool("read_file", path="a.docx", offset=match["offset"])["text"].startswith("¶3 前面")


def test_files_that_could_not_be_read_are_named_with_the_reason(desk):
    desk.write(
        {"locked.pdf": pdf("x", encrypt="1"), "mixed.pdf": drawn([(50, 400, "word")], scanned), "bad.xlsx": b"PK\3\4"}
    )
    for _ in ("read", "cached"):
        result = desk.tool("search_files", text="word")
        reasons = {one["path"]: one["reason"] for one in result["unreadable"]}
        assert list(reasons) == ["bad.xlsx", "locked.pdf", "mixed.pdf"]
        assert ("password" in reasons["locked.pdf"], "scan or a picture: page 2" in reasons["mixed.pdf"]) == (
            True,
            True,
        )
        assert [one["path"] for one in result["matches"]] == ["mixed.pdf"]


@needs_links
def test_secret_files_and_links_give_nothing_away_and_are_never_cached(desk, tmp_path, found):
    desk.write({".env": "hunter2", "keys/id_rsa": "hunter2", ".ssh/config": "hunter2", "secrets.docx": word("hunter2")})
    (tmp_path / "outside.txt").write_text("hunter2")
    (desk.root / "link.txt").symlink_to(tmp_path / "outside.txt")
    (desk.root / "alias.txt").symlink_to(desk.root / ".env")
    assert found("hunter2") == []
    for path in (".env", ".ssh", "alias.txt", "link.txt"):
        assert desk.tool("search_files", text="hunter2", path=path)["error"]["code"] == "refused"
    assert "hunter2" in desk.tool("read_file", path="secrets.docx", approve="allow")["text"]
    assert b"hunter2" not in (desk.home / "cache/documents.sqlite3").read_bytes()


def test_one_file_full_of_matches_does_not_crowd_out_the_others(desk):
    desk.write({"a.txt": "word\n" * 500, "b.txt": "word"})
    result = desk.tool("search_files", text="word")
    assert (result["truncated"], result["files_matching"], result["matches"][-1]["path"]) == (True, 2, "b.txt")


@pytest.mark.parametrize("text", ["", " \n", "\u200b"])
def test_nothing_cannot_be_sought(desk, text):
    assert desk.tool("search_files", text=text)["error"]["code"] == "invalid"


@needs_change_times
def test_only_a_changed_file_is_read_again_even_if_its_size_and_date_stay(desk, found, files_read):
    desk.write({"a.txt": "old", "b.txt": "old"})
    assert json.loads(desk.process("tool", "search_files", '{"text": "old"}').stdout)["files_matching"] == 2
    before = (desk.root / "a.txt").stat()
    desk.write({"a.txt": "new"})
    os.utime(desk.root / "a.txt", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert (found("old"), found("new")) == ([("b.txt", "line 1", "old")], [("a.txt", "line 1", "new")])
    assert files_read == ["a.txt"]


@pytest.mark.parametrize("harm", [lambda path: path.unlink(), lambda path: path.write_bytes(b"junk" * 999)])
def test_a_deleted_or_damaged_cache_is_made_again(desk, found, files_read, harm):
    desk.write({"a.txt": "word"})
    first = found("word")
    harm(desk.home / "cache/documents.sqlite3")
    assert found("word") == found("word") == first
    files_read.clear()
    assert (found("word"), files_read) == (first, [])


def test_the_cache_keeps_within_its_bound(desk, found, monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 25_000)
    desk.write({f"{number}.txt": "word " * 2000 for number in range(6)})
    assert len(found("word")) == len(found("word")) == 6
    with closing(sqlite3.connect(desk.home / "cache/documents.sqlite3")) as store:
        assert store.execute("SELECT count(*) FROM texts").fetchone() == (2,)


def test_a_stopped_search_keeps_what_it_had_read(desk, found, files_read):
    desk.write({"a.txt": "word", "b.txt": "word", "c.txt": "word"})
    job = Job(lambda label, done, total: done == 2 and job.stop.set())
    with pytest.raises(Stopped):
        desk.tool("search_files", text="word", job=job)
    files_read.clear()
    assert (len(found("word")), files_read) == (3, ["c.txt"])


@pytest.mark.parametrize("change", ["deleted", "overwritten", "its folder deleted"])
def test_a_files_text_leaves_the_caches_at_the_next_search(desk, found, change):
    def holding(word):
        return [path.suffix for path in sorted((desk.home / "cache").rglob("*.*")) if word in path.read_bytes()]

    desk.write({"old/a.csv": "name,cost\nzebrafish,1\n", "kept/b.csv": "name,cost\naardvark,2\n"})
    found("zebrafish")
    desk.tool("query_tables", sql="FROM '**/*.csv'")
    assert holding(b"zebrafish") == [".sqlite3", ".csv"]
    (desk.root / "old/a.csv").unlink()
    if change == "overwritten":
        desk.write({"old/a.csv": "name\n"})
    elif change == "its folder deleted":
        (desk.root / "old").rmdir()
    found("anything", path="kept")
    assert (holding(b"zebrafish"), holding(b"aardvark")) == ([], [".sqlite3", ".csv"])
