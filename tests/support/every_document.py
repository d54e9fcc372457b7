"""What each portable folder must do with documents, which rests on data files, workers and modules loaded by name."""

import tempfile
from itertools import count
from pathlib import Path

import compressed_rtf
import docx
import pptx

from tests.support.documents import word
from tests.support.invoices import Bill, as_ofd, as_pdf, as_xml, digital
from tests.support.libreoffice import converted
from tests.support.locked import locked
from tests.support.mail import eml, msg
from tests.support.paperwork import records_in
from tests.support.pdfs import everything_in, pixels_of, red_in, seal, texts_of
from tests.support.scans import save_as_pdf, scanned, text
from tests.support.workbooks import workbook_of

_HALF = "<m:f><m:num><m:r><m:t>17</m:t></m:r></m:num><m:den><m:r><m:t>29</m:t></m:r></m:den></m:f>"
_DECK = "# 例会\n## 各地区销售额\n```chart column\n```\nNotes: 先讲总数"


def make_every_kind_of_document(office, write, tool):
    """`tool` runs one in the portable folder, on the files in `office`, and must fail if that does."""
    contract = word("试用期为三个月。", f"<w:p><m:oMathPara><m:oMath>{_HALF}</m:oMath></m:oMathPara></w:p>")
    write({"合同.docx": contract, "销售.csv": "地区,金额\n华东,5\n华北,7\n", "章.png": seal()})

    tool("edit_document", path="合同.docx", steps=[{"action": "replace", "old": "三个月", "new": "六个月"}])
    assert docx.Document(office / "合同.docx").paragraphs[0].text == "试用期为六个月。"

    tool("write_document", path="例会.pptx", markdown=_DECK, sql="FROM '销售.csv'")
    slide = pptx.Presentation(office / "例会.pptx").slides[1]
    (chart,) = (shape.chart for shape in slide.shapes if shape.has_chart)
    assert (chart.series[0].values, slide.notes_slide.notes_text_frame.text) == ((5, 7), "先讲总数")

    tool("convert_file", source="销售.csv", destination="销售.pdf")
    tool("merge_pdfs", files=["合同.docx", "例会.pptx", "销售.pdf"], save_as="全部.pdf")
    marks = [{"action": "watermark", "text": "内部资料"}, {"action": "stamp", "image": "章.png", "pages": "1"}]
    tool("edit_document", path="全部.pdf", steps=[*marks, {"action": "number_pages"}])
    pages = ["".join(page.split()) for page in texts_of(office / "全部.pdf")]
    assert pages[0] == "试用期为六个月。1729内部资料第1页共4页"
    assert ("各地区销售额" in pages[2], "华北7" in pages[3]) == (True, True)
    assert "NewCMMath" in everything_in(office / "全部.pdf")
    assert red_in(pixels_of(office / "全部.pdf")).any()


def read_every_kind_of_file(office, write, tool):
    """As `make_every_kind_of_document`. Each result is saved, so that it can be checked without Deskhand."""

    def saved_query(sql):
        tool("query_tables", sql=sql, save_as=(name := f"{next(numbers)}.xlsx"))
        return [list(record.values()) for record in records_in(office / name)]

    numbers, prices = count(), [["品名", "金额"], ["复印纸", "1,284.50"], ["墨盒", "315.25"]]
    sheet, deck = workbook_of([["金额"], [5], [7]]), pptx.Presentation()
    deck.slides.add_slide(deck.slide_layouts[5]).shapes.title.text = "季度汇报"
    with tempfile.TemporaryDirectory() as folder:
        (new := Path(folder, "a.docx")).write_bytes(word("报价单", prices))
        deck.save(slides := Path(folder, "b.pptx"))
        kinds = [(new, "doc"), (new, "rtf"), (new, "odt"), (new, "pdf"), (slides, "ppt")]
        made = [converted([file], kind, Path(folder))[0] for file, kind in kinds]
        made.append(save_as_pdf(Path(folder, "扫描.pdf"), scanned(text("押金为人民币 8,400.00 元。"))))
        write({file.name: file.read_bytes() for file in made})

    for kind in ("doc", "rtf", "odt", "pdf"):
        assert saved_query(f"SELECT sum(金额) FROM 'a.{kind}'") == [[1599.75]], kind
    tool("convert_file", source="b.ppt", destination="b.pptx")
    assert "季度汇报" in [shape.text for shape in pptx.Presentation(office / "b.pptx").slides[0].shapes]
    tool("convert_file", source="扫描.pdf", destination="可搜索.pdf")
    assert "押金为人民币8,400.00元" in "".join(texts_of(office / "可搜索.pdf")[0].split())

    outlook = msg({0x1009: compressed_rtf.compress(rb"{\rtf1 See the file}")}, [], [{0x3707: "表.xlsx", 0x3701: sheet}])
    write({"a.eml": eml({"表.xlsx": sheet}), "a.msg": outlook, "锁.xlsx": locked(sheet, "VelvetSweatshop")})
    tool("read_file", path="a.msg")
    for table in ("a.eml/表.xlsx", "a.msg/表.xlsx", "锁.xlsx"):
        assert saved_query(f"SELECT sum(金额) FROM '{table}'") == [[12]], table

    one, two, three = (Bill(f"2533200000001234567{at}") for at in range(3))
    write({"发票1.xml": as_xml(one), "发票2.ofd": as_ofd(digital(two)), "发票3.pdf": as_pdf(digital(three))})
    tool("list_invoices", files=["发票*"], save_as="台账.xlsx")
    assert saved_query("SELECT count(*) FROM '台账.xlsx'") == [[3]]
    tool("convert_file", source="发票2.ofd", destination="2.pdf")
    assert two.number in texts_of(office / "2.pdf")[0]


def assert_no_gpl_font_in(folder):
    """The converter's other fonts, and its crates, are named with their licences."""
    (library,) = (file.read_bytes() for file in folder.glob("lib/office2pdf/_native*") if file.suffix != ".pyi")
    # As a font's table of names spells them. The code has a list of names too, in ASCII.
    names = ("NewCM10-Bold", "NewCM10-Regular", "GPL3")
    assert [name for name in names if name.encode("utf-16-be") in library] == ["NewCM10-Bold"]
    licences = (folder / "THIRD-PARTY-LICENCES.txt").read_text("utf-8")
    fonts = ("Libertinus Project Authors", "GUST Font License", "Bitstream Vera", "SIL OPEN FONT LICENSE Version 1.1")
    assert [notice for notice in (*fonts, "typst 0.15.1 (Apache-2.0)") if notice not in licences] == []
