""".doc, .ppt, .rtf and OpenDocument files as office programs save them."""

import os
import struct
from io import BytesIO
from pathlib import Path

import docx
import openpyxl
import pptx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Cm
from PIL import Image

from bridge.job import Job
from bridge.old_formats.binary.worker import _text_only
from bridge.word.house_styles.parts import Parts
from bridge.word.reading import read_word
from tests.support.documents import saved
from tests.support.libreoffice import converted, needs_libreoffice
from tests.support.schemas import assert_valid

W = nsdecls("w")
PICTURE = saved(Image.new("RGB", (20, 10)), "PNG")
OLD = {"contract.docx": ("doc", "rtf", "odt"), "deck.pptx": ("ppt", "odp")}

FIELDS = [
    ("FORMCHECKBOX", "<w:checkBox><w:checked/></w:checkBox>"),
    ("FORMCHECKBOX", '<w:checkBox><w:default w:val="0"/></w:checkBox>'),
    ("FORMDROPDOWN", '<w:ddList><w:result w:val="1"/><w:listEntry w:val="甲"/><w:listEntry w:val="乙"/></w:ddList>'),
]


def contract():
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "华东公司"
    document.sections[0].page_width = Cm(19)
    document.add_heading("采购合同", 1)
    numbering = document.part.numbering_part.element
    level = '<w:start w:val="1"/><w:numFmt w:val="chineseCountingThousand"/><w:lvlText w:val="第%1条"/>'
    numbering.insert(
        0, parse_xml(f'<w:abstractNum {W} w:abstractNumId="90"><w:lvl w:ilvl="0">{level}</w:lvl></w:abstractNum>')
    )
    numbering.append(parse_xml(f'<w:num {W} w:numId="90"><w:abstractNumId w:val="90"/></w:num>'))
    for text in ("标的", "价款 8,400.00 元", "期限 "):
        clause = document.add_paragraph(text)
        clause._p.get_or_add_pPr().append(parse_xml(f'<w:numPr {W}><w:ilvl w:val="0"/><w:numId w:val="90"/></w:numPr>'))
    clause._p.append(parse_xml(f'<w:del {W} w:id="1" w:author="Li"><w:r><w:delText>30</w:delText></w:r></w:del>'))
    document.add_comment(clause.add_run("45 天"), "请核对", author="Wang")
    clause.add_run("底价").font.hidden = True
    clause._p.append(parse_xml(f'<w:r {W}><w:sym w:font="Wingdings" w:char="F0FE"/></w:r>'))
    fill(document.add_table(3, 3))
    document.add_paragraph("附表")
    for cell in document.add_table(1, 5, "Table Grid").rows[0].cells:  # Its row's settings are saved cut short.
        cell.text = "1"
    document.add_picture(BytesIO(PICTURE))
    return saved(document)


def deck():
    slides = pptx.Presentation()
    master = slides.slide_master
    first = slides.slides.add_slide(slides.slide_layouts[1])
    (slogan := first.shapes.add_textbox(0, 0, Cm(5), Cm(1))).text = "公司口号"
    master.shapes.element.append(slogan.element)
    first.shapes.title.text, first.placeholders[1].text = "要点", "收入 1,284.00"
    first.notes_slide.notes_text_frame.text = "备注内容"
    slides.slides.add_slide(slides.slide_layouts[6])
    last = slides.slides.add_slide(slides.slide_layouts[5])
    last.shapes.title.text = "Table"
    fill(last.shapes.add_table(3, 3, Cm(2), Cm(4), Cm(18), Cm(5)).table)
    last.shapes.add_picture(BytesIO(PICTURE), Cm(2), Cm(12))
    return saved(slides)


def fill(table):
    table.cell(0, 0).merge(table.cell(1, 0))
    table.cell(2, 0).merge(table.cell(2, 1))
    for place, text in {(0, 0): "销售", (0, 1): "纸", (1, 2): "1,200.50", (2, 0): "合计", (2, 2): "9"}.items():
        table.cell(*place).text = text


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("old")
    for name, content in zip(OLD, (contract(), deck()), strict=True):
        (folder / name).write_bytes(content)
        for kind in OLD[name]:
            converted([folder / name], kind, folder)
    return folder


@pytest.mark.slow
@needs_libreoffice
@pytest.mark.parametrize(("original", "kind"), [(name, kind) for name in OLD for kind in OLD[name]])
def test_an_old_file_reads_as_its_original_and_converts_whole(desk, read, folder, original, kind):
    old, ending = (folder / original).with_suffix(f".{kind}"), Path(original).suffix
    lines = read(original, (folder / original).read_bytes())
    assert read(old.name, old.read_bytes()) == lines
    assert read("wps.wps" if ending == ".docx" else "wps.dps", old.read_bytes()) == lines

    assert desk.tool("convert_file", source=old.name, destination=f"new{ending}")["ok"]
    assert_valid(new := desk.root / f"new{ending}")
    if ending == ".docx":
        document = docx.Document(new)
        assert (len(document.inline_shapes), round(document.sections[0].page_width.cm)) == (1, 19)
        assert desk.tool("list_revisions", path=old.name)["changes"][0]["author"] == "Li"
    else:
        assert sum(hasattr(shape, "image") for shape in pptx.Presentation(new).slides[2].shapes) == 1
    printed = desk.tool("convert_file", source=old.name, destination="new.pdf")
    assert "missing from the PDF" not in " ".join(printed["warnings"])


@pytest.mark.slow
@needs_libreoffice
def test_a_doc_form_shows_its_ticks_and_choices(read, tmp_path):
    document = docx.Document()
    form = document.add_paragraph("同意")
    for instruction, settings in FIELDS:
        begin = f'<w:fldChar w:fldCharType="begin"><w:ffData>{settings}</w:ffData></w:fldChar>'
        for each in (begin, f"<w:instrText>{instruction}</w:instrText>", '<w:fldChar w:fldCharType="end"/>'):
            form._p.append(parse_xml(f"<w:r {W}>{each}</w:r>"))
    document.save(tmp_path / "form.docx")
    converted([tmp_path / "form.docx"], "doc", tmp_path)
    assert read("a.doc", content := (tmp_path / "form.doc").read_bytes()) == ["¶1 同意☑☐乙"]
    for instruction in (r"eq \o\ac(□,×)", "MACROBUTTON a ☒"):  # LibreOffice writes neither.
        old, new = (each.ljust(15).encode("utf-16-le") for each in (" FORMCHECKBOX \x01", instruction))
        assert read("b.doc", content.replace(old, new, 1)) == ["¶1 同意☒☐乙"]


@pytest.mark.slow
@needs_libreoffice
def test_a_doc_of_which_only_the_text_is_read_gets_no_made_up_numbers(folder, tmp_path):
    (source := tmp_path / "a.doc").write_bytes((folder / "contract.doc").read_bytes())
    content = _text_only(source, tmp_path / "a.docx", {}).content
    lines = [each.text for each in read_word(Parts.opened(content).file(), Job()).passages]
    assert "• 价款 8,400.00 元" in lines


@pytest.mark.slow
@needs_libreoffice
@pytest.mark.parametrize("name", ["contract.doc", "contract.odt", "deck.ppt"])
def test_a_file_that_is_cut_short_is_called_damaged(desk, folder, name):
    desk.write({name: (folder / name).read_bytes()[:3000]})
    assert "damaged" in desk.tool("read_file", path=name)["error"]["message"]


@pytest.mark.slow
@needs_libreoffice
@pytest.mark.parametrize("table", [6, 15, 31], ids=["sections", "fonts", "settings"])
def test_a_doc_with_an_odd_record_keeps_its_numbers_and_its_header(read, folder, table):
    content = bytearray((folder / "contract.doc").read_bytes())
    struct.pack_into("<I", content, content.index(b"\xec\xa5") + 0x9A + 8 * table, 2**30)
    assert {"[Header] 华东公司", "第二条 价款 8,400.00 元"} <= set(read("a.doc", bytes(content)))


@pytest.mark.slow
@pytest.mark.skipif(not os.environ.get("DESKHAND_DOCUMENTS"), reason="DESKHAND_DOCUMENTS is not set")
@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("Word95.doc", "Last (4th) paragraph."),
        ("HeaderFooterUnicode.doc", "The footer, with Molière"),
        ("lists-margins.doc", "4. Left -0.7in"),
        ("basic_test_ppt_file.ppt", "These are the notes for page 1"),
    ],
)
def test_files_that_office_saved_are_read_and_converted(desk, read, name, words):
    assert words in "\n".join(read(name, Path(os.environ["DESKHAND_DOCUMENTS"], name).read_bytes()))
    assert desk.tool("convert_file", source=name, destination=f"{name}x")["ok"]
    assert_valid(desk.root / f"{name}x")


@pytest.mark.parametrize(("pages", "expected"), [(2, "[Page 2]"), (5, "¶2 b")])
def test_an_odt_files_pages_are_cited_only_if_they_add_up(desk, pages, expected):
    desk.write(
        {
            "a.odt": '<office:document xmlns:office="urn:office" xmlns="urn:text"><office:meta>'
            f'<document-statistic page-count="{pages}"/></office:meta><office:body><office:text>'
            "<p>a</p><p><soft-page-break/>b</p></office:text></office:body></office:document>"
        }
    )
    assert expected in desk.tool("read_file", path="a.odt")["text"].splitlines()[-2:]


def test_a_wps_workbook_that_is_zipped_inside_keeps_its_formulas(desk):
    (workbook := openpyxl.Workbook()).active.append([1, "=A1*2"])
    desk.write({"a.et": saved(workbook)})
    desk.tool("convert_file", source="a.et", destination="a.xlsx")
    assert openpyxl.load_workbook(desk.root / "a.xlsx").active["B1"].value == "=A1*2"
