"""Searchable PDFs, and copies of a document's words."""

import shutil
import subprocess

import docx
import pypdfium2 as pdfium
import pytest
from PIL import ImageChops

from bridge.conversion import searchable
from bridge.pdf.writing import shapes
from tests.support import scans
from tests.support.documents import drawn, pdf, saved, word
from tests.support.pdfs import altered

CLAUSE = "乙方应当在收到发票后三十日内付款"


def pages_of(path):
    """Each page's text, and how it looks."""
    with pdfium.PdfDocument(path) as file:
        return [(page.get_textpage().get_text_range(), page.render().to_pil().convert("RGB")) for page in file]


def test_a_scan_gains_text_without_any_font_and_looks_the_same(desk, ocr, monkeypatch):
    monkeypatch.setattr(shapes, "installed_font", lambda *_, **__: None)
    desk.write({"a.pdf": drawn([(50, 400, "Typed")], ocr.page(CLAUSE, "Total 1,284.00[?]"))})
    result = desk.tool("convert_file", source="a.pdf", destination="b.pdf")
    assert ("page 2" in result["notes"][0], "unsure of 1 figure" in result["warnings"][0]) == (True, True)
    before, after = pages_of(desk.root / "a.pdf"), pages_of(desk.root / "b.pdf")
    assert [text.split() for text, _ in after] == [["Typed"], [CLAUSE, "Total", "1,284.00[?]"]]
    assert ImageChops.difference(before[1][1], after[1][1]).getbbox() is None

    assert (desk.tool("read_file", path="b.pdf")["text"], ocr.calls) == (
        desk.tool("read_file", path="a.pdf")["text"],
        1,
    )
    assert "plain copy" in desk.tool("convert_file", source="b.pdf", destination="c.pdf")["notes"][0]
    shutil.rmtree(desk.home / "cache")
    assert desk.tool("search_files", text="1284.00")["matches"][0]["text"].endswith("1,284.00[?]")


def test_a_few_pictures_become_searchable_at_once_and_many_when_asked(desk, ocr, monkeypatch):
    monkeypatch.setattr(searchable, "_MOST_PICTURES", 1)
    desk.write({f"in/{name}.png": saved(ocr.picture(name), "PNG") for name in ("One", "Two")})
    desk.tool("convert_file", source="in/One.png", destination="one.pdf")
    assert [text for text, _ in pages_of(desk.root / "one.pdf")] == ["One"]
    assert "another .pdf" in desk.tool("convert_file", source="in", destination="both.pdf")["notes"][0]
    assert ocr.calls == 1


def test_the_pdfs_in_a_folder_are_left_alone_unless_they_are_what_is_meant(desk, ocr):
    desk.write(
        {"mixed/a.pdf": ocr.pdf("A"), "mixed/b.png": saved(ocr.picture("B"), "PNG"), "scans/c.pdf": ocr.pdf("C")}
    )
    made = [desk.tool("convert_file", source=folder, destination="out/*.pdf")["path"] for folder in ("mixed", "scans")]
    assert made == ["out/b.pdf", "out/c.pdf"]


@pytest.mark.parametrize("ending", [".txt", ".md", ".docx"])
def test_a_scans_words_are_copied_and_stay_text(desk, ocr, ending):
    lines = ["# 1. *not* <b>markup</b>", "![a](b.png) {{name}} &amp; \\newpage", "[TOC]", "1. Pay 1,284.00[?]", "---"]
    lines += ["<center>a</center>", "\\newpage"]
    desk.write({f"{at}.png": saved(ocr.picture(line), "PNG") for at, line in enumerate(lines)})
    assert "unsure" in desk.tool("convert_file", source="*.png", destination=f"out/*{ending}")["warnings"][0]
    for at, line in enumerate(lines):
        copy = desk.root / f"out/{at}{ending}"
        if ending == ".md":
            desk.tool("write_document", path="again.docx", markdown=copy.read_text(), approve="allow")
            copy = desk.root / "again.docx"
        texts = (
            copy.read_text().splitlines()
            if ending == ".txt"
            else [each.text for each in docx.Document(copy).paragraphs]
        )
        assert texts == [line]


def test_tables_and_headings_are_copied_as_such(desk):
    rows = [["Item", "Cost"], ["a|b", "1.50"]]
    desk.write({"a.docx": word("# Prices", rows), "b.pdf": pdf("Prices", rows)})
    for source, destination in (("a.docx", "a.md"), ("a.docx", "a.txt"), ("b.pdf", "b.docx")):
        desk.tool("convert_file", source=source, destination=destination)
    assert (desk.root / "a.md").read_text() == "# Prices\n\n| Item | Cost |\n| --- | --- |\n| a\\|b | 1.50 |\n"
    assert (desk.root / "a.txt").read_text() == "Prices\nItem\tCost\na|b\t1.50\n"
    assert [[cell.text for cell in row.cells] for row in docx.Document(desk.root / "b.docx").tables[0].rows] == rows


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("pdftotext"), reason="NOT TESTED with another reader, which needs pdftotext")
@pytest.mark.parametrize(("turned", "rotation"), [(0, 0), (90, 90), (90, 0), (180, 270)])
def test_the_text_lies_on_its_words_however_the_page_is_turned(desk, turned, rotation):
    paper = scans.text("采购合同", f"第一条 {CLAUSE}，金额为8,400.00元。", "Payment is due within thirty days.")
    picture = scans.scanned(paper, scans.Scanner(dpi=150, tilt=1.5))
    (on_its_side := picture.rotate(turned, expand=True)).info = picture.info
    content = scans.save_as_pdf(desk.root / "a.pdf", on_its_side).read_bytes()
    desk.write({"a.pdf": altered(content, lambda file: file.pages[0].rotate(rotation))})
    desk.tool("convert_file", source="a.pdf", destination="b.pdf")

    text = subprocess.run(["pdftotext", desk.root / "b.pdf", "-"], capture_output=True, check=True).stdout.decode()
    assert (CLAUSE in "".join(text.split()), "within thirty days" in text) == (True, True)
    with pdfium.PdfDocument(desk.root / "b.pdf") as file:
        (page := file[0]).set_rotation(0)
        words = page.get_textpage()
        start, length = words.search(CLAUSE).get_next()
        for at in (start, start + length - 1):
            left, bottom, right, top = words.get_charbox(at)
            under = (
                page.render()
                .to_pil()
                .convert("L")
                .crop((left, page.get_height() - top, right, page.get_height() - bottom))
            )
            assert under.getextrema()[0] < 160
