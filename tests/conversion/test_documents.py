"""The PDFs of Word files and decks."""

from datetime import date

import docx
import pptx
import pytest
from docx.shared import Pt
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from bridge.conversion.office import fonts
from tests.support.documents import run, saved, word
from tests.support.fonts import font, install_only
from tests.support.pdfs import bounds_of, pixels_of
from tests.support.word import add_field, add_text_box, xml

pytestmark = pytest.mark.slow

BY = 'w:id="1" w:author="a"'


def test_hidden_deleted_and_commented_text_is_not_printed(printed):
    deleted = f"<w:del {BY}><w:r><w:delText>secret</w:delText></w:r></w:del>"
    row = "<w:tr><w:trPr>{}</w:trPr><w:tc><w:p>{}</w:p></w:tc></w:tr>"

    def change(document):
        document.styles.add_style("Aside", docx.enum.style.WD_STYLE_TYPE.CHARACTER).font.hidden = True
        document.add_comment(document.paragraphs[0].runs, "secret")

    content = word(
        f"<w:p>{run('Pay ')}{run('secret', '<w:vanish/>')}{deleted}<w:ins {BY}>{run('900')}</w:ins></w:p>",
        f"<w:p><w:pPr><w:rPr><w:del {BY}/></w:rPr></w:pPr>{run('joi')}</w:p><w:p>{run('ned')}</w:p>",
        "<w:p>" + run("secret", '<w:rStyle w:val="Aside"/>') + "</w:p>",
        f"<w:tbl>{row.format('', run('kept'))}{row.format(f'<w:del {BY}/>', run('secret'))}</w:tbl>",
        change=change,
    )
    pdf = printed("a.docx", content)
    assert (pdf.text, pdf.warnings) == ("Pay 900 joined kept", {})


def test_chinese_can_be_searched_and_its_lists_keep_their_numbers(printed):
    level = '<w:lvl w:ilvl="{}"><w:start w:val="{}"/><w:numFmt w:val="{}"/><w:lvlText w:val="{}"/></w:lvl>'
    levels = level.format(0, 11, "chineseCountingThousand", "第%1条") + level.format(1, 1, "decimal", "（%2）")

    def change(document):
        numbering = document.part.numbering_part.element
        numbering.insert(0, xml(f'<w:abstractNum w:abstractNumId="70">{levels}</w:abstractNum>'))
        numbering.append(xml('<w:num w:numId="70"><w:abstractNumId w:val="70"/></w:num>'))

    item = '<w:p><w:pPr><w:numPr><w:ilvl w:val="{}"/><w:numId w:val="70"/></w:numPr></w:pPr>{}</w:p>'
    blocks = [
        item.format(0, run("自") + run("2025") + run("年3月起")),
        "正文",
        item.format(1, run("甲")),
        item.format(0, run("乙")),
    ]
    assert printed("a.docx", word(*blocks, change=change)).text == "第十一条 自2025年3月起 正文 （1） 甲 第十二条 乙"


def test_fields_and_text_boxes_read_as_they_did(printed):
    def change(document):
        add_field(document.paragraphs[0], "SEQ Table", "3")
        add_text_box(document.add_paragraph(), "Ref 8,888")

    pdf = printed("a.docx", word("Table ", change=change))
    assert (pdf.text, pdf.warnings) == ("Table 3 Ref 8,888", {})


def test_even_pages_have_their_own_footer(printed):
    def change(document):
        document.settings.odd_and_even_pages_header_footer = True
        section = document.sections[0]
        for footer, text in ((section.footer, "odd "), (section.even_page_footer, "even ")):
            footer.paragraphs[0].text = text
            add_field(footer.paragraphs[0], "PAGE", "9")
        for _ in range(2):
            document.add_page_break()
        document.add_paragraph("End")

    pdf = printed("a.docx", word("Start", change=change))
    assert (pdf.pages, pdf.warnings) == (["Start odd 1", "even 2", "End odd 3"], {})


def test_a_page_number_in_a_text_box_is_printed(printed):
    def change(document):
        add_text_box(footer := document.sections[0].footer.paragraphs[0], "Page ")
        for box in footer._p.iter("{*}txbxContent"):
            add_field(docx.text.paragraph.Paragraph(box[0], footer), "PAGE", "9")

    assert printed("a.docx", word("Start", change=change)).pages == ["Start Page 1"]


def test_a_tall_row_of_a_form_has_whole_lines(printed):
    def change(document):
        document.tables[0].style, document.tables[0].rows[0].height = "Table Grid", Pt(120)

    is_dark = pixels_of(printed("a.docx", word([["Name", ""]], change=change)).path).sum(axis=2) < 700
    left, top, _, bottom = bounds_of(is_dark)
    assert bottom - top >= 120
    assert is_dark[top:bottom, left : left + 2].any(axis=1).all()


def test_a_cell_that_is_longer_than_a_page_continues(printed):
    def change(document):
        for line in range(90):
            document.tables[0].cell(0, 1).add_paragraph(f"line{line}")

    pdf = printed("a.docx", word([["Report", ""]], change=change))
    assert (pdf.text.split()[1:], pdf.warnings) == ([f"line{line}" for line in range(90)], {})


def test_text_that_runs_off_the_page_is_a_warning(printed):
    pdf = printed("a.docx", word([["Report", " ".join(f"word{at}" for at in range(2000))]]))
    assert "“word0 word1" in pdf.warnings["text_not_drawn"]


def test_a_missing_font_gets_one_of_its_style_and_is_named(tmp_path, monkeypatch):
    files = {"a.ttf": [font("SimSun", "宋体")], "b.ttf": [font("FangSong")], "c.ttf": [font("Microsoft YaHei")]}
    install_only(files, tmp_path, monkeypatch)
    monkeypatch.setattr(fonts, "nearest_font", fonts.nearest_font.__wrapped__)
    used = fonts.Fonts()
    found = [used.installed_for(name) for name in ("宋体", "仿宋_GB2312", "方正小标宋简体", "思源黑体")]
    assert found == ["SimSun", "FangSong", "SimSun", "Microsoft YaHei"]
    assert used.notes()[0].text.en.endswith(
        ": 仿宋_GB2312 (as FangSong), 方正小标宋简体 (as SimSun), 思源黑体 (as Microsoft YaHei)."
    )


def deck(*titles):
    presentation = pptx.Presentation()
    for title in titles:
        presentation.slides.add_slide(presentation.slide_layouts[5]).shapes.title.text = title
    return presentation


def test_hidden_slides_and_shapes_and_the_speakers_notes_are_not_printed(printed):
    presentation = deck("第1页", "secret", "Third")
    first, second, _ = presentation.slides
    second.element.set("show", "0")
    first.notes_slide.notes_text_frame.text = "secret"
    (box := first.shapes.add_textbox(0, 0, Pt(99), Pt(30))).text = "secret"
    box.element.nvSpPr.cNvPr.set("hidden", "1")
    assert printed("a.pptx", saved(presentation)).pages == ["第1页", "Third"]
    assert printed("a.pptx", saved(presentation), slide=3).pages == ["Third"]


def test_a_chart_never_shows_a_wrong_figure(printed):
    presentation, data = deck("Sales"), CategoryChartData(number_format='0\\.0,"万"')
    data.categories = [date(2025, 3, 1)]
    data.add_series("s", [123456])
    frame = presentation.slides[0].shapes.add_chart(XL_CHART_TYPE.COLUMN_CLUSTERED, 0, Pt(120), Pt(600), Pt(400), data)
    frame.chart.plots[0].series[0].data_labels.show_value = True
    pdf = printed("a.pptx", saved(presentation))
    assert {"123,456.00", "2025-03-01"} <= set(pdf.text.split())
    assert "number format of a chart" in pdf.warnings["not_drawn"]
