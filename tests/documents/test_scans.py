"""Scans in reading, search, comparison and extraction, with a stand-in for the engine."""

import io
import shutil
import sqlite3
from contextlib import closing

import pytest
from docx.shared import Cm
from PIL import Image
from pptx import Presentation
from reportlab.lib.utils import ImageReader

from bridge.documents.excerpts import settled_lines
from bridge.documents.scans import cache, pages
from bridge.job import Job, Stopped
from bridge.ocr.errors import RecognitionFailed
from bridge.passages.document import Document, Location, Passage
from bridge.pdf.file import open_pdf
from tests.support.documents import answers, drawn, marked_in, pictures_in, saved, word
from tests.support.model_server import calls, refuses, says

CLAUSE = "乙方逾期交货的，每日按合同总价的千分之三向甲方支付违约金。"
TYPED = "This paragraph was typed, and its 9,100.00 is exact, since it is real text on the same page as the scan."


def kept_pages(desk):
    with closing(sqlite3.connect(desk.home / "cache/scans.sqlite3")) as store:
        return store.execute("SELECT count(*) FROM pages").fetchone()[0]


def test_a_long_scan_is_recognized_only_as_far_as_it_is_read_and_reading_on_misses_nothing(desk, ocr):
    desk.write({"a.pdf": ocr.pdf(*(f"Sheet {name}" for name in "ABCDEFG"))})
    first = desk.tool("read_file", path="a.pdf", limit=10)
    assert (first["text"], ocr.calls) == ("[Page 1: a scan, read by OCR]\nSheet A\n", 1)
    assert "not read yet: pages 2-7" in first["notes"][-1]
    results = [first]
    while results[-1]["truncated"]:
        results.append(desk.tool("read_file", path="a.pdf", offset=results[-1]["next_offset"]))
    assert "".join(each["text"] for each in results) == "".join(
        f"[Page {at}: a scan, read by OCR]\nSheet {name}\n" for at, name in enumerate("ABCDEFG", 1)
    )
    assert (len(results), ocr.calls) == (3, 7)


def test_a_row_that_may_go_on_in_an_unread_scan_waits_for_it():
    rows = [Passage(f"| {row} | x |", Location(1, table=1, row=row)) for row in (1, 2)]
    document = Document([*rows, Passage("1", Location(1, part="footer"))], scans=[2], recognized=[1])
    assert [settled_lines(document, offset, 99) for offset in (0, 2)] == [2, 2]


def test_an_unsure_figure_is_warned_of(desk, ocr):
    desk.write({"a.png": saved(ocr.picture("Total 1,284.00[?]"), "PNG")})
    result = desk.tool("read_file", path="a.png")
    assert ("1,284.00[?]" in result["text"], "unsure of 1 figure" in result["warnings"][0]) == (True, True)


def test_a_page_of_text_is_not_sent_as_a_picture_but_a_photo_always_is(desk, model, ocr):
    desk.write({"a.pdf": ocr.pdf(TYPED, "Fig. 1"), "a.png": saved(ocr.picture(TYPED), "PNG")})
    model.will(calls("read_file", path="a.pdf"), calls("read_file", path="a.png"), says("Seen"))
    desk.turn("Read them")
    assert [len(pictures_in(request)) for request in model.requests] == [0, 1, 2]


def test_a_scan_can_still_be_seen_if_the_engine_fails(desk, model, ocr):
    def fail():
        raise RecognitionFailed(reason="MemoryError")

    ocr.meanwhile = fail
    desk.write({"a.pdf": ocr.pdf("A", "B")})
    model.will(calls("read_file", path="a.pdf"), says("Seen"))
    desk.turn("Read it")
    assert (len(pictures_in(model.requests[1])), "failed" in model.last_tool_result()["warnings"][0]) == (2, True)


def test_real_text_stays_exact_beside_a_scan_but_a_photo_is_not_recognized(desk, read, ocr):
    def typed_over(draw):
        return lambda canvas: (draw(canvas), canvas.drawString(50, 780, TYPED))

    photo = ImageReader(Image.linear_gradient("L"))
    scan = ocr.page("Receipt 77.00", height=500)
    lines = read("a.pdf", drawn(typed_over(scan), typed_over(lambda canvas: canvas.drawImage(photo, 0, 0, 500, 500))))
    assert [line.removeprefix("[Header] ") for line in lines] == [
        *("[Page 1: a scan, read by OCR]", TYPED, "Receipt 77.00", "[Page 2]", TYPED)
    ]
    assert ocr.calls == 1


@pytest.mark.parametrize("layer", ["invisible", "under the picture"])
def test_a_scanners_own_text_is_searched_but_its_figures_are_not_trusted(desk, ocr, layer):
    def page(canvas):
        text = canvas.beginText(60, 400)
        text.setTextRenderMode(3 if layer == "invisible" else 0)
        text.textLine("The deposit is 8,900.00 euros, as the scanner has it, and is due on the day of signing.")
        steps = [lambda: canvas.drawText(text), lambda: ocr.page("The deposit is 8,400.00 euros")(canvas)]
        for step in steps[:: -1 if layer == "invisible" else 1]:
            step()

    desk.write({"a.pdf": drawn(page), "b.txt": ""})
    [match] = desk.tool("search_files", text="deposit")["matches"]
    assert ("8,900.00[?]" in match["text"], match["ocr"], ocr.calls) == (True, True, 0)
    assert desk.tool("read_file", path="a.pdf")["text"].splitlines()[1:] == ["The deposit is 8,400.00 euros"]


def test_each_page_of_a_tiff_is_read(read, ocr):
    tiff = saved(ocr.picture("One"), "TIFF", save_all=True, append_images=[ocr.picture("Two")])
    assert read("a.tif", tiff) == ["[Page 1: a scan, read by OCR]", "One", "[Page 2: a scan, read by OCR]", "Two"]


def test_a_picture_and_a_pdf_are_told_apart_by_what_they_hold(read, ocr):
    assert read("a.pdf", saved(ocr.picture("One"), "JPEG"))[1:] + read("b.jpg", ocr.pdf("Two"))[1:] == ["One", "Two"]


def test_scans_pasted_into_word_and_slides_are_read_unless_they_only_illustrate(read, ocr):
    png = saved(ocr.picture(CLAUSE), "PNG")

    def paste(width):
        return lambda document: document.add_picture(io.BytesIO(png), width=Cm(width))

    deck = Presentation()
    slides = [deck.slides.add_slide(deck.slide_layouts[6]) for _ in range(2)]
    slides[1].shapes.add_picture(io.BytesIO(png), 0, 0, Cm(12))
    assert read("a.docx", word("附件一", change=paste(15)))[1:] == ["[Picture 1: a scan, read by OCR]", CLAUSE]
    assert read("a.pptx", saved(deck))[-2:] == ["[Slide 2, picture 1: a scan, read by OCR]", CLAUSE]
    assert CLAUSE not in read("logo.docx", word("附件一", change=paste(2))) + read(
        "b.docx", word(TYPED * 3, change=paste(15))
    )


def test_stop_a_copy_and_a_new_name_lose_no_page_and_a_deleted_file_loses_all(desk, ocr):
    desk.write({"a.pdf": ocr.pdf("One", "Two", "Three"), "other/b.txt": ""})
    job = Job(lambda label, done, total: "Recognizing" in label.en and done == 2 and job.stop.set())
    with pytest.raises(Stopped):
        desk.tool("search_files", text="two", read_scans=True, job=job)
    (desk.root / "a.pdf").rename(desk.root / "b.pdf")
    desk.tool("search_files", text="two", path="other")
    shutil.copy(desk.root / "b.pdf", desk.root / "c.pdf")
    assert [desk.tool("search_files", text="two")["files_matching"], ocr.calls] == [2, 2]
    assert [desk.tool("search_files", text="three", read_scans=True)["files_matching"], ocr.calls] == [2, 3]
    for name in ("b.pdf", "c.pdf"):
        (desk.root / name).unlink()
    desk.tool("search_files", text="two")
    assert kept_pages(desk) == 0


def test_nothing_of_a_secret_scan_is_stored_and_the_store_keeps_within_its_bound(desk, ocr, monkeypatch):
    desk.write({"passwords.pdf": ocr.pdf("hunter2"), "a.pdf": ocr.pdf("One"), "b.pdf": ocr.pdf("Two")})
    for _ in range(2):
        assert "hunter2" in desk.tool("read_file", path="passwords.pdf", approve="allow")["text"]
    assert (ocr.calls, (desk.home / "cache/scans.sqlite3").exists()) == (1, False)
    monkeypatch.setattr(cache, "MOST_BYTES", 350)
    assert desk.tool("search_files", text="one", read_scans=True)["files_matching"] == 1
    assert kept_pages(desk) == 1


def test_other_pdfs_can_be_opened_while_a_page_is_recognized(desk, read, ocr):
    def open_another():
        (impatient := Job()).stop.set()
        with open_pdf(desk.root / "a.pdf", impatient) as pdf:
            assert len(pdf) == 1

    ocr.meanwhile = open_another
    assert read("a.pdf", ocr.pdf("One"))[1:] == ["One"]


def test_too_many_scans_are_refused_before_any_is_recognized(desk, ocr, monkeypatch):
    monkeypatch.setattr(pages, "MOST_PAGES", 1)
    desk.write({"a.pdf": ocr.pdf("One", "Two"), "b.txt": "One"})
    assert (desk.tool("compare_files", a="a.pdf", b="b.txt")["error"]["code"], ocr.calls) == ("refused", 0)


def test_a_search_lists_unread_scans_and_reads_them_when_asked_or_named(desk, ocr):
    desk.write({"a.pdf": ocr.pdf("封面", CLAUSE), "b.png": saved(ocr.picture(CLAUSE), "PNG")})
    result = desk.tool("search_files", text="违约金")
    assert (result["matches"], [one["path"] for one in result["unreadable"]], ocr.calls) == ([], ["a.pdf", "b.png"], 0)
    assert "2 files, 3 pages" in result["notes"][-1]
    [match] = desk.tool("search_files", text="违约金", path="a.pdf")["matches"]
    assert (match["place"], match["ocr"], ocr.calls) == ("page 2", True, 2)
    assert desk.tool("read_file", path="a.pdf", offset=match["offset"], limit=2)["text"].endswith(f"{CLAUSE}\n")
    result = desk.tool("search_files", text="违约金", read_scans=True)
    assert (result["files_matching"], result["unreadable"], ocr.calls) == (2, [], 3)


@pytest.mark.parametrize(
    ("recognized", "sought", "is_found"),
    [
        ("共计1,284.00[?]元", "1284.00元", True),
        ("共计1,284.00元", "1,284.00[?]", True),
        ("共计1， 284.00元", "1,284.00", True),
        ("甲方,乙方 (盖 章)", "甲方、乙方（盖章）", True),
        ("notice ofter mination", "of termination", True),
        ("单价1.50元", "150元", False),
        ("数量12 34", "1234", True),
        ("Room 12 | 34", "1234", False),
    ],
)
def test_slips_of_spacing_and_punctuation_do_not_hide_a_phrase(desk, ocr, recognized, sought, is_found):
    desk.write({"a.png": saved(ocr.picture(recognized), "PNG")})
    for _ in ("read", "cached"):
        assert bool(desk.tool("search_files", text=sought, path="a.png")["matches"]) == is_found


def test_no_match_comes_with_everything_that_was_not_read(desk, ocr):
    logo = io.BytesIO(saved(ocr.picture(), "PNG"))
    desk.write({"a.rar": b"Rar!", "b.mp3": b"ID3", "c.dat": b"\0\1\2" * 99, "e.txt": "word"})
    desk.write({"d.docx": word("x", change=lambda document: document.add_picture(logo, width=Cm(2)))})
    for _ in ("read", "cached"):
        unread = [one["path"] for one in desk.tool("search_files", text="nothing")["unreadable"]]
        assert unread == ["a.rar", "b.mp3", "c.dat", "d.docx"]
    assert desk.tool("search_files", text="word")["unreadable"] == []


@pytest.mark.parametrize(
    ("typed", "recognized", "changes"),
    [
        ("甲方（盖章）：付款 30 日内。", ["甲方(盖章):付款30日内."], []),
        ("合同总价为8,400.00元。", ["合同总价为8,400.00[?]元。"], []),
        ("合同总价为8,400.00元。", ["合同总价为8,900.00[?]元。"], ["unsure"]),
        ("合同总价为8,400.00元。", ["合同总价为8,900.00元。"], ["changed"]),
        ("合同总价为8,400.00元。", ["合同总价为840,000元。"], ["changed"]),
        ("本期调整-400.00元。", ["本期调整400.00元。"], ["changed"]),
        ("甲方支付8,400.00元。", ["乙方支付8,900.00[?]元。"], ["changed"]),
        ("双方签字后生效。", ["双方签字后生效。", "北京远航科技有限公司"], ["unsure"]),
        ("双方签字后生效。", ["双方签字后生效。", "一切费用由乙方承担。"], ["added"]),
    ],
)
def test_a_comparison_with_a_scan_tells_changes_from_noise(desk, ocr, typed, recognized, changes):
    desk.write({"a.docx": word(CLAUSE, typed), "b.png": saved(ocr.picture(CLAUSE, *recognized), "PNG")})
    for a, b in (("a.docx", "b.png"), ("b.png", "a.docx")):
        found = [each["change"] for each in desk.tool("compare_files", a=a, b=b)["differences"]]
        assert [change.replace("removed", "added") for change in found] == changes


def test_extraction_needs_no_pictures_and_marks_what_is_unsure_or_not_there(desk, model, ocr):
    desk.write(
        {"in/a.png": saved(ocr.picture("Name: Ada Byron", "Paid: 1,284.00[?]", "Due: 75.00[?]", "Tax: 9.10"), "PNG")}
    )
    values = {"Name": "Ada Byron", "Paid": "1284.00", "Due": "75.00[?]", "Tax": "9.10", "Fee": "3.00"}
    model.will(refuses(400, "image input is not supported"), answers(**values))
    result = desk.tool("extract_table", files="in", columns=list(values), save_as="out.xlsx", approve="allow")
    assert result["rows"][0][1:6] == ["Ada Byron", 1284, 75, 9.1, 3]
    assert {column for _, column in marked_in(desk.root / "out.xlsx")} == {"Paid", "Due", "Fee"}
    assert [("image_url" in str(each), "Ada Byron" in str(each)) for each in model.requests] == [
        (True, True),
        (False, True),
    ]


def test_private_mode_masks_each_page_as_it_is_recognized(desk, model, ocr):
    desk.app.settings.save({"private_mode": True})
    desk.write({"a.pdf": ocr.pdf("名单", "月薪：7351 元"), "b.png": saved(ocr.picture("实发工资：8517 元"), "PNG")})
    reads = [calls("read_file", path="a.pdf", limit=2), calls("read_file", path="a.pdf", offset=2)]
    model.will(*reads, calls("read_file", path="b.png"), says("Done"))
    desk.turn("Read them", approve="allow")
    sent = str(model.requests)
    assert ["月薪" in sent, "实发工资" in sent, "7351" in sent, "8517" in sent, "image_url" in sent] == [
        True,
        True,
        *[False] * 3,
    ]
