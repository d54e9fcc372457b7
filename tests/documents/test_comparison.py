import random
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bridge.documents.comparison.revisions import revisions
from bridge.job import Job
from bridge.passages.document import Document, Location, Passage
from bridge.protocol.events import EntryChanged
from tests.support.documents import drawn, pdf, scanned, word

LEAVE = "员工依法办理结婚登记的，可以享受婚假{}天，应当自登记之日起一年内一次性休完，逾期不再补休，也不折算为工资。"
SICK, TRAVEL = "病假须提供医院出具的证明。", "出差住宿费凭发票据实报销。"


@pytest.fixture
def compare(desk):
    def differences(old, new, suffixes=("docx", "docx")):
        desk.write({f"a.{suffixes[0]}": old, f"b.{suffixes[1]}": new})
        return desk.tool("compare_files", a=f"a.{suffixes[0]}", b=f"b.{suffixes[1]}")["differences"]

    return differences


def lines(texts):
    return Document([Passage(text, Location(line=at)) for at, text in enumerate(texts, 1)])


def wrapped(paragraphs, width):
    return lines(line for paragraph in paragraphs for line in textwrap.wrap(paragraph, width))


def made_up(seed):
    chance = random.Random(seed)
    words = [first + last for first in "bcdfg" for last in ("an", "ello", "ist", "orm")]
    return [" ".join(chance.choices(words, k=chance.randrange(8, 60))) + "." for _ in range(12)]


def test_a_changed_paragraph_has_both_texts_and_places_and_the_screen_marks_the_words(desk, compare):
    assert compare(word("# 休假", LEAVE.format("三"), SICK), word("# 休假", TRAVEL, LEAVE.format("十"))) == [
        {"change": "added", "place": "under “休假”, paragraph 2", "after": TRAVEL},
        {
            "change": "changed",
            "place": "under “休假”, paragraph 3",
            "was_at": "under “休假”, paragraph 2",
            "before": LEAVE.format("三"),
            "after": LEAVE.format("十"),
        },
        {"change": "removed", "place": "under “休假”, paragraph 3", "before": SICK},
    ]
    view = [event for event in desk.events if isinstance(event, EntryChanged)][-1].entry.view
    assert view.text.splitlines()[3:5] == [f"- {LEAVE.format('⟦三⟧')}", f"+ {LEAVE.format('⟦十⟧')}"]


def test_other_margins_pages_and_formats_are_no_difference(desk, compare):
    paragraphs = [LEAVE.format(days) * 3 for days in range(25)]
    wide, narrow = pdf(*paragraphs, header="手册"), pdf(*paragraphs, header="手册", margin=170)
    assert compare(wide, narrow, ("pdf", "pdf")) == []
    assert compare(word(*paragraphs), pdf(*paragraphs, margin=170), ("docx", "pdf")) == []
    paragraphs[20] = paragraphs[20].replace("20", "21", 1)
    [found] = compare(wide, pdf(*paragraphs, header="手册", margin=170), ("pdf", "pdf"))
    pages = [desk.tool("search_files", text="婚假21天", path="b.pdf")["matches"][0]["place"], "page 3"]
    assert [found["place"], found["was_at"], found["after"]] == [*pages, paragraphs[20]]


@given(st.integers(0, 999), st.integers(20, 90), st.integers(20, 90), st.integers(0, 11), st.integers(0, 6))
def test_one_new_word_is_one_difference_however_the_lines_are_wrapped(seed, width, new_width, paragraph, at):
    old, new = made_up(seed), made_up(seed)
    words = new[paragraph].split()
    new[paragraph] = " ".join([*words[:at], "NEW", *words[at + 1 :]])
    assert revisions(wrapped(old, width), wrapped(old, new_width), Job()) == []
    [found] = revisions(wrapped(old, width), wrapped(new, new_width), Job())
    assert found.after.replace("NEW", words[at]) == found.before


@given(*[st.lists(st.text("甲乙丙。", min_size=1, max_size=9), max_size=8)] * 2)
def test_no_change_goes_unreported(old, new):
    found = revisions(lines(old), lines(new), Job())
    assert bool(found) == ("".join(old) != "".join(new))
    assert sorted("".join([*old, *(one.after for one in found)])) == sorted(
        "".join([*new, *(one.before for one in found)])
    )


def test_an_inserted_article_only_renumbers_the_later_ones(compare):
    old = word(f"第一条 {SICK}", f"第二条 {TRAVEL}")
    new = word(f"第一条 {LEAVE.format(3)}", f"第二条 {SICK}", f"第三条 {TRAVEL}")
    assert [one["change"] for one in compare(old, new)] == ["added", "renumbered", "renumbered"]


def test_a_moved_paragraph_is_one_difference(compare):
    rest = [LEAVE.format(days) for days in range(3)]
    [found] = compare(word(SICK, *rest), word(*rest, SICK))
    assert (found["change"], found["was_at"], found["place"]) == ("moved", "paragraph 1", "paragraph 4")


def test_rows_that_look_alike_are_told_apart_and_a_cell_that_moves_column_differs(compare):
    rows = [["北京", "一类", "住宿", amount, ""] for amount in ("500", "450", "400", "350")]
    found = compare(word(rows), word([rows[0], rows[2], ["北京", "一类", "住宿", "", "350"]]))
    assert [(one["change"], one["place"]) for one in found] == [
        ("removed", "table 1, row 2"),
        ("changed", "table 1, row 3"),
    ]


@pytest.mark.parametrize(("old", "new"), [("1.50", "15.0"), ("1 000", "1000"), ("-5", "5"), ("Ann", "ann")])
def test_small_changes_in_text_files_count(compare, old, new):
    [found] = compare(f"Title\r\n\r\n{old}\r\n".encode("utf-16"), f"Title\n{new}", ("txt", "md"))
    assert found == {"change": "changed", "place": "line 2", "was_at": "line 3", "before": old, "after": new}


def test_a_scan_is_never_called_equal(desk):
    desk.write({"scan.pdf": drawn(scanned), "mixed.pdf": drawn([(50, y, "text") for y in (300, 400, 500)], scanned)})
    assert "No text was recognized" in desk.tool("compare_files", a="scan.pdf", b="scan.pdf")["error"]["message"]
    assert "Not compared" in desk.tool("compare_files", a="mixed.pdf", b="mixed.pdf")["notes"][1]


def test_a_secret_file_is_not_compared(desk):
    desk.write({".env": "KEY=1", "a.txt": ""})
    assert desk.tool("compare_files", a="a.txt", b=".env")["error"]["code"] == "refused"


@pytest.mark.parametrize("suffixes", [("docx", "docx"), ("pdf", "pdf"), ("docx", "pdf")])
def test_a_hyphen_counts_unless_a_line_ended_there(compare, suffixes):
    def saved(suffix, *lines):
        return (
            word(" ".join(lines))
            if suffix == "docx"
            else drawn([(72, 700 - 14 * at, line) for at, line in enumerate(lines)])
        )

    old, new = (
        saved(suffix, f"The director will {verb} in May.")
        for suffix, verb in zip(suffixes, ("re-sign", "resign"), strict=True)
    )
    assert [each["before"] for each in compare(old, new, suffixes)] == ["The director will re-sign in May."]
    broken = saved("pdf", "The director of the company and of all its branches will re-", "sign in May.")
    whole = saved(suffixes[0], "The director of the company and of all its branches will resign in May.")
    assert compare(whole, broken, (suffixes[0], "pdf")) == []
