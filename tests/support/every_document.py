"""What each portable folder must do with documents, which rests on data files, workers and modules loaded by name."""

import docx
import pptx

from tests.support.documents import word
from tests.support.pdfs import everything_in, pixels_of, red_in, seal, texts_of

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
    pages = ["".join(text.split()) for text in texts_of(office / "全部.pdf")]
    assert pages[0] == "试用期为六个月。1729内部资料第1页共4页"
    assert ("各地区销售额" in pages[2], "华北7" in pages[3]) == (True, True)
    assert "NewCMMath" in everything_in(office / "全部.pdf")
    assert red_in(pixels_of(office / "全部.pdf")).any()


def assert_no_gpl_font_in(folder):
    """The converter's other fonts, and its crates, are named with their licences."""
    (library,) = (file.read_bytes() for file in folder.glob("lib/office2pdf/_native*") if file.suffix != ".pyi")
    # As a font's table of names spells them. The code has a list of names too, in ASCII.
    names = ("NewCM10-Bold", "NewCM10-Regular", "GPL3")
    assert [name for name in names if name.encode("utf-16-be") in library] == ["NewCM10-Bold"]
    licences = (folder / "THIRD-PARTY-LICENCES.txt").read_text("utf-8")
    fonts = ("Libertinus Project Authors", "GUST Font License", "Bitstream Vera", "SIL OPEN FONT LICENSE Version 1.1")
    assert [notice for notice in (*fonts, "typst 0.15.1 (Apache-2.0)") if notice not in licences] == []
