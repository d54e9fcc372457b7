"""A contract with what real ones hold: numbered clauses, contents, cross-references, notes, merged cells, sections."""

import io
from functools import cache

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.shared import Pt

from tests.support.word import NAMESPACES, a_picture, add_field, add_runs, add_table, add_text_box, bytes_of, xml

PRICES = [
    ["Group", "Item", "Price"],
    ["Paper", "Copy paper", "120.00"],
    ["", "Envelopes", "35.50"],
    ["", "Labels", "18.00"],
    ["Ink", "Toner", "410.00"],
    ["Total", "", "583.50"],
]
_OTHER = 'w:author="Other side" w:date="2026-01-05T09:00:00Z"'
_OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


@cache
def a_contract(*, is_revised=False, is_for_libreoffice=False):
    """`is_revised` adds another's tracked changes.

    Headless LibreOffice can't show comments, updates references, and loses the tracked changes in a content control
    or in a header that two sections share."""
    document = docx.Document()
    drop_unused_styles(document)
    document.sections[0].header.paragraphs[0].text = "Acme purchasing"
    document.sections[0].header.add_paragraph("Draft for review")
    document.add_heading("Supply agreement", 0)
    _contents(document, ["Scope", "Prices", "Signatures"])

    _bookmark(document.add_heading("Scope", 1), "_Toc1", 1)
    _body(document, "The supplier sells ", "office goods to the buyer.")
    _clause(document, "Orders are placed ", "in writing.")
    _bookmark(_clause(document, "Delivery takes ", "ten days."), "_Ref1", 4)
    _footnote(document, _clause(document, "Risk passes ", "on receipt."), "As in the trade terms.", "See the annex.")
    delay = _body(document, "Delay is judged by clause ")
    add_field(delay, "QUOTE 2" if is_for_libreoffice else r"REF _Ref1 \r \h", "2")
    document.add_heading("Packing", 2)
    commented = _body(document, "Boxes are ", "recycled.")
    if not is_for_libreoffice:
        document.add_comment(commented.runs, "Ask the warehouse.", "Li")
    document.add_paragraph().add_run().add_picture(io.BytesIO(a_picture((120, 60))))
    document.add_paragraph("Figure 1 The seal", "Caption")

    _bookmark(document.add_heading("Prices", 1), "_Toc2", 2)
    _body(document, "These amounts ", "include tax.")
    _prices(document)
    last = _body(document, "Invoices are due ", "monthly.")
    document.add_section()
    last._p.get_or_add_pPr().append((ending := document.paragraphs[-1]._p).pPr.sectPr)
    ending.getparent().remove(ending)

    _bookmark(document.add_heading("Signatures", 1), "_Toc3", 3)
    _body(document, "Each party keeps ", "one copy.")
    if is_for_libreoffice:
        document.sections[1].header.is_linked_to_previous = False
    else:
        _controls(document)
        add_text_box(document.add_paragraph("Stamp here"), "Company seal")
    if is_revised:
        _revise(document)
    document.add_paragraph("Acme Limited").alignment = WD_ALIGN_PARAGRAPH.RIGHT
    return bytes_of(document)


@cache
def a_notice():
    """As clerks type one: no styles, and numbers and indents by hand."""
    document = docx.Document()
    drop_unused_styles(document)

    def add(text, font="仿宋", size=16, indent=True, align=None, lead=""):
        paragraph = document.add_paragraph()
        paragraph.alignment, paragraph.paragraph_format.line_spacing = align, Pt(28)
        if indent:
            paragraph.paragraph_format.first_line_indent = Pt(32)
        for words in filter(None, (lead, text)):
            run = paragraph.add_run(words)
            run.font.size, run.font.name, run.bold = Pt(size), "Times New Roman", words == lead or None
            run._r.rPr.rFonts.set(docx.oxml.ns.qn("w:eastAsia"), font)

    add("关于开展安全检查的通知", "宋体", 22, False, WD_ALIGN_PARAGRAPH.CENTER)
    add("各部门：", indent=False)
    add("为做好节前安全工作，现将有关事项通知如下。")
    add("一、检查范围", "黑体")
    add("办公区、仓库和食堂均在检查之列。")
    add("二、工作要求", "黑体")
    add("各部门负责人要亲自带队。", lead="（一）加强领导。")
    add("发现的问题三日内整改完毕。", lead="（二）及时整改。")
    add("三、联系方式", "黑体")
    add("如有疑问，请与行政部王芳联系。")
    add("综合办公室", indent=False, align=WD_ALIGN_PARAGRAPH.RIGHT)
    add("2026年9月20日", indent=False, align=WD_ALIGN_PARAGRAPH.RIGHT)
    return bytes_of(document)


def drop_unused_styles(document):
    """Checking python-docx's hundreds of styles would take most of a test's time."""
    used = ("Normal", "Title", "Heading 1", "Heading 2", "Caption", "List Number", "Table Grid", "Header", "Strong")
    for style in list(document.styles):
        if style.name not in used and not style.element.default:
            style.delete()
    for link in [link for link in document.part.rels.values() if link.reltype.endswith("stylesWithEffects")]:
        del document.part.rels[link.rId]


def _body(document, *texts):
    paragraph = add_runs(document.add_paragraph(), *texts)
    paragraph.alignment = WD_ALIGN_PARAGRAPH.JUSTIFY
    for run in paragraph.runs:
        run.font.name = "Georgia"
    return paragraph


def _clause(document, *texts):
    return add_runs(document.add_paragraph(style="List Number"), *texts)


def _bookmark(paragraph, name, number):
    paragraph._p.insert(1, xml(f'<w:bookmarkStart w:id="{number}" w:name="{name}"/>'))
    paragraph._p.append(xml(f'<w:bookmarkEnd w:id="{number}"/>'))


def _contents(document, headings):
    """One field, from the first entry to the last."""
    style = document.styles.add_style("toc 1", WD_STYLE_TYPE.PARAGRAPH)
    entries = [document.add_paragraph(style=style) for _ in headings]
    code = r'<w:instrText xml:space="preserve"> TOC \o "1-1" \h </w:instrText>'
    for inner in ('<w:fldChar w:fldCharType="begin"/>', code, '<w:fldChar w:fldCharType="separate"/>'):
        entries[0]._p.append(xml(f"<w:r>{inner}</w:r>"))
    for number, (entry, heading) in enumerate(zip(entries, headings, strict=True), 1):
        runs = f"<w:r><w:t>{heading}</w:t></w:r><w:r><w:tab/><w:t>page {'i' * number}</w:t></w:r>"
        entry._p.append(xml(f'<w:hyperlink w:anchor="_Toc{number}">{runs}</w:hyperlink>'))
    entries[-1]._p.append(xml('<w:r><w:fldChar w:fldCharType="end"/></w:r>'))


def _footnote(document, paragraph, first, second):
    notes = f"""<w:footnotes {NAMESPACES}>
        <w:footnote w:type="separator" w:id="-1"><w:p><w:r><w:separator/></w:r></w:p></w:footnote>
        <w:footnote w:type="continuationSeparator" w:id="0"><w:p/></w:footnote>
        <w:footnote w:id="1"><w:p><w:r><w:footnoteRef/></w:r><w:r><w:t>{first}</w:t></w:r></w:p>
        <w:p><w:r><w:t>{second}</w:t></w:r></w:p></w:footnote></w:footnotes>"""
    kind = "application/vnd.openxmlformats-officedocument.wordprocessingml.footnotes+xml"
    part = Part(PackURI("/word/footnotes.xml"), kind, notes.encode(), document.part.package)
    document.part.relate_to(part, f"{_OFFICE}/footnotes")
    raised = '<w:rPr><w:vertAlign w:val="superscript"/></w:rPr>'
    paragraph._p.append(xml(f'<w:r>{raised}<w:footnoteReference w:id="1"/></w:r>'))


def _prices(document):
    table = add_table(document, PRICES)
    for top, bottom in (((1, 0), (3, 0)), ((5, 0), (5, 1))):
        merged = table.cell(*top).merge(table.cell(*bottom))
        for extra in merged.paragraphs[1:]:
            merged._tc.remove(extra._p)
    for row in table.rows:
        row.cells[2].paragraphs[0].alignment = WD_ALIGN_PARAGRAPH.RIGHT
    for cell in (*table.rows[0].cells, *table.rows[5].cells):
        for run in cell.paragraphs[0].runs:
            run.bold = True
    for cell in table.rows[0].cells:
        cell._tc.get_or_add_tcPr().append(xml('<w:shd w:val="clear" w:color="auto" w:fill="DDEBF7"/>'))
    table.rows[0]._tr.get_or_add_trPr().append(xml("<w:tblHeader/>"))


def _controls(document):
    def control(content):
        return f"<w:sdt><w:sdtPr/><w:sdtContent>{content}</w:sdtContent></w:sdt>"

    place = control("<w:r><w:t>Leeds</w:t></w:r>")
    date = '<w:fldSimple w:instr="CREATEDATE"><w:r><w:t>May</w:t></w:r></w:fldSimple>'
    for block in (
        f'<w:p><w:r><w:t xml:space="preserve">Made at </w:t></w:r>{place}<w:r><w:t>/</w:t></w:r>{date}</w:p>',
        control(
            "<w:p><w:r><w:t>English law governs.</w:t></w:r></w:p><w:p><w:r><w:t>No waiver holds.</w:t></w:r></w:p>"
        ),
    ):
        document.element.body.sectPr.addprevious(xml(block))


def _revise(document):
    def run(text, tag="t"):
        return f'<w:r><w:{tag} xml:space="preserve">{text}</w:{tag}></w:r>'

    bolded = f'<w:r><w:rPr><w:b/><w:rPrChange w:id="90" {_OTHER}><w:rPr/></w:rPrChange></w:rPr><w:t>days.</w:t></w:r>'
    for inner in (
        f'{run("Notice is ")}<w:del w:id="91" {_OTHER}>{run("thirty ", "delText")}</w:del>'
        f'<w:ins w:id="92" {_OTHER}>{run("sixty ")}</w:ins>{bolded}',
        f'<w:pPr><w:rPr><w:ins w:id="93" {_OTHER}/></w:rPr></w:pPr>'
        f'<w:ins w:id="94" {_OTHER}>{run("Disputes go to arbitration.")}</w:ins>',
        f'<w:pPr><w:rPr><w:del w:id="95" {_OTHER}/></w:rPr></w:pPr>'
        f'<w:del w:id="96" {_OTHER}>{run("Courts decide.", "delText")}</w:del>',
        run("Amendments need both seals."),
    ):
        document.element.body.sectPr.addprevious(xml(f"<w:p>{inner}</w:p>"))
