"""Every row's copy in one file."""

import io

import pypdfium2
import pytest
from docx.enum.section import WD_SECTION
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml

from tests.support.libreoffice import converted, needs_libreoffice
from tests.support.word import (
    NAMESPACES,
    a_picture,
    add_field,
    add_table,
    add_text_box,
    bytes_of,
    document_of,
    lines_in,
    numbered,
    xml,
)
from tests.support.zip_parts import parts_of

NAMES = ["Ada", "Bo", "Cy"]
PEOPLE = f"SELECT unnest({NAMES}) AS name"


def attach(document, kind, content):
    content_type = f"application/vnd.openxmlformats-officedocument.wordprocessingml.{kind}+xml"
    part = Part(PackURI(f"/word/{kind}.xml"), content_type, content.encode(), document.part.package)
    document.part.relate_to(part, f"http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}")


@pytest.fixture
def bind(desk, write):
    def run(template):
        desk.write({"t.docx": bytes_of(template)})
        return write(template="t.docx", sql=PEOPLE)

    return run


@pytest.fixture
def letter():
    document = document_of("Dear {{name}}")
    opening, [section] = document.paragraphs[0], document.sections
    section.start_type = WD_SECTION.CONTINUOUS
    section.header.paragraphs[0].add_run("Head {{name}}").add_picture(io.BytesIO(a_picture()))
    add_field(section.footer.paragraphs[0], " NUMPAGES ", "1")
    add_text_box(opening, "In {{name}}")
    opening._p.append(xml('<w:bookmarkStart w:id="0" w:name="who"/>'))
    opening._p.append(xml('<w:ins w:id="1" w:author="a"><w:r><w:footnoteReference w:id="1"/></w:r></w:ins>'))
    opening._p.append(xml('<w:bookmarkEnd w:id="0"/>'))
    note = '<w:footnote w:id="1"><w:p><w:r><w:t>Note {{name}}</w:t></w:r></w:p></w:footnote>'
    separator = '<w:footnote w:type="separator" w:id="0"><w:p><w:r><w:separator/></w:r></w:p></w:footnote>'
    attach(document, "footnotes", f"<w:footnotes {NAMESPACES}>{separator}{note}</w:footnotes>")
    add_field(document.add_paragraph(style="List Number"), "REF who", "{{name}}")
    add_table(document, [["Cell {{name}}"]])
    return document


def test_each_copy_has_its_own_header_notes_and_numbering(desk, bind, letter):
    document = bind(letter)
    assert [section.header.paragraphs[0].text for section in document.sections] == [f"Head {name}" for name in NAMES]
    assert {section.start_type for section in document.sections} == {WD_SECTION.NEW_PAGE}
    assert document.element.xpath("//w:pgNumType/@w:start") == ["1"] * 3
    assert numbered(document) == [f"1. {name}" for name in NAMES]
    assert not document.element.xpath("//w:instrText | //@w14:paraId")
    parts = parts_of(desk.root / "out.docx")
    assert lines_in(parse_xml(parts["word/footnotes.xml"]))[1:] == [f"Note {name}" for name in NAMES]
    assert b"SECTIONPAGES" in parts["word/footer1.xml"]
    assert [name for name, data in parts.items() if b"{{" in data and name.endswith(".xml")] == []


@needs_libreoffice
def test_each_person_gets_one_page_with_nothing_of_anothers(desk, bind, letter, tmp_path):
    bind(letter)
    [pdf] = converted([desk.root / "out.docx"], "pdf", tmp_path)
    pages = [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(pdf.read_bytes())]
    assert [[page.count(name) for name in NAMES] for page in pages] == [[6, 0, 0], [0, 6, 0], [0, 0, 6]]


def test_a_cover_does_not_inherit_the_last_persons_header(bind):
    template = document_of("Cover {{name}}")
    inside = template.add_section()
    inside.header.is_linked_to_previous = False
    inside.header.paragraphs[0].text = "{{name}}"
    headers = [section.header.paragraphs[0].text for section in bind(template).sections]
    assert headers == ["", "Ada", "", "Bo", "", "Cy"]


def test_a_count_of_pages_is_never_everyones(desk, refusal):
    template = document_of("Cover {{name}}")
    add_field(template.sections[0].footer.paragraphs[0], " NUMPAGES ", "2")
    template.add_section()
    desk.write({"t.docx": bytes_of(template)})
    assert "would count everyone's" in refusal(template="t.docx", sql=PEOPLE)


def test_a_copy_gains_no_line_at_its_end(bind):
    assert lines_in(bind(document_of("{{name}}")).element) == NAMES


def test_a_chart_cannot_be_shared_between_copies(desk, refusal):
    attach(template := document_of("{{name}}"), "chart", "<chart/>")
    desk.write({"t.docx": bytes_of(template)})
    assert "for a file each" in refusal(template="t.docx", sql=PEOPLE)
    assert desk.tool("write_document", path="{name}.docx", template="t.docx", sql=PEOPLE)["files_saved"] == 3


def test_a_list_restarts_though_its_style_only_inherits_the_numbering(bind):
    template = document_of()
    template.styles.add_style("Clause", 1).base_style = template.styles["List Number"]
    template.add_paragraph("{{name}}", style="Clause")
    assert numbered(bind(template)) == [f"1. {name}" for name in NAMES]


def test_a_header_that_no_section_shows_keeps_no_placeholder(desk, bind):
    template = document_of("{{name}}")
    attach(template, "header", f"<w:hdr {NAMESPACES}><w:p><w:r><w:t>To {{{{name}}}}</w:t></w:r></w:p></w:hdr>")
    bind(template)
    assert b"name" not in parts_of(desk.root / "out.docx")["word/header.xml"]
