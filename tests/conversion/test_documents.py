"""The PDFs of Word files and decks."""

import re
from contextlib import closing
from datetime import date
from io import BytesIO
from itertools import pairwise

import docx
import pptx
import pypdfium2 as pdfium
import pytest
from docx.shared import Pt
from PIL import Image
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from bridge.conversion.office import fonts
from tests.support.documents import run, saved, word
from tests.support.fonts import font, install_only
from tests.support.forms import form
from tests.support.pdfs import bounds_of, pixels_of, reader, red_in
from tests.support.word import add_field, add_text_box, xml

pytestmark = pytest.mark.slow

BY = 'w:id="1" w:author="a"'
RED = '<w:color w:val="FF0000"/>'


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
    assert (pdf.text, list(pdf.warnings)) == ("Pay 900 joined kept", ["changes_accepted"])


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


def red_picture():
    Image.new("RGB", (20, 10), "red").save(file := BytesIO(), "PNG")
    return file


def places_in(path, *words):
    """The left and the top of each on the first page, in points."""
    with closing(pdfium.PdfDocument(path)) as pdf:
        text, height = pdf[0].get_textpage(), pdf[0].get_height()
        boxes = [text.get_charbox(text.search(each).get_next()[0]) for each in words]
    return [(left, height - top) for left, _, _, top in boxes]


def test_a_picture_stays_in_its_line(printed):
    def change(document):
        run = document.paragraphs[0].add_run()
        run.add_picture(red_picture(), Pt(80))
        run.add_text(" today")

    pdf = printed("a.docx", word("Signed ", change=change))
    left, top, right, bottom = bounds_of(red_in(pixels_of(pdf.path)))
    before, after = places_in(pdf.path, "Signed", "today")
    assert (right - left, bottom - top) == pytest.approx((80, 40), abs=2)
    assert (before[0] < left < right < after[0], top < after[1] < bottom) == (True, True)
    assert (pdf.text, pdf.warnings) == ("Signed today", {})


def test_a_logo_in_a_headers_line_is_on_each_page_and_is_stored_once(printed):
    def change(document):
        document.sections[0].header.paragraphs[0].add_run("Acme ").add_picture(red_picture(), Pt(40))
        document.add_page_break()
        document.add_paragraph("End")

    path = printed("a.docx", word("Start", change=change)).path
    assert [red_in(pixels_of(path, page)).any() for page in (1, 2)] == [True, True]
    assert path.read_bytes().count(b"/Subtype /Image") == 1


def test_pictures_that_do_not_fit_side_by_side_go_on_to_the_next_line(printed):
    def change(document):
        for _ in range(3):
            document.paragraphs[0].add_run().add_picture(red_picture(), Pt(200))

    left, top, right, bottom = bounds_of(red_in(pixels_of(printed("a.docx", word("", change=change)).path)))
    assert (round((right - left) / 200), round((bottom - top) / 100)) == (2, 2)


@pytest.mark.parametrize("looks", ['<w:shd w:val="clear" w:fill="F01010"/>', f'<w:dstrike/>{RED}<w:sz w:val="80"/>'])
def test_shading_and_a_double_line_through_text_are_drawn(printed, looks):
    pdf = printed("a.docx", word(f"<w:p>{run('.                    .', looks)}</w:p>"))
    assert red_in(pixels_of(pdf.path)).sum(axis=1).max() > 40


@pytest.mark.parametrize("edge", ["header", "footer"])
def test_a_table_in_a_header_has_its_own_room_and_counts_the_pages(printed, edge):
    def change(document):
        header = getattr(document.sections[0], edge)
        header.paragraphs[0].text = "Above"
        table = header.add_table(3, 2, Pt(400))
        table.cell(0, 0).text, table.cell(2, 0).text, table.cell(2, 1).text = "First", "Last", "page"
        table.cell(2, 1).paragraphs[0]._p.append(xml(f'<w:fldSimple w:instr="PAGE">{run("9")}</w:fldSimple>'))
        header.add_paragraph("Below")
        document.add_section().orientation = docx.enum.section.WD_ORIENT.LANDSCAPE
        document.sections[1].page_width, document.sections[1].page_height = Pt(792), Pt(612)

    pdf = printed("a.docx", word("Body", change=change))
    order = ["Above", "First", "Last", "Below"]
    tops = [top for _, top in places_in(pdf.path, *([*order, "Body"] if edge == "header" else ["Body", *order]))]
    assert all(lower - upper > 9 for upper, lower in pairwise(tops))
    assert ([re.findall(r"page ?(\d)", page) for page in pdf.pages], pdf.warnings) == ([["1"], ["2"]], {})


def test_three_parts_of_a_footer_share_a_line_and_page_numbers_keep_their_dashes(printed):
    def change(document):
        footer, tab = document.sections[0].footer.paragraphs[0], '<w:r><w:ptab w:alignment="{}"/></w:r>'
        footer.text = "Left "
        footer._p.append(xml(tab.format("center")))
        add_field(footer, "PAGE", "9")
        footer._p.extend([xml(tab.format("right")), xml(run("Right end"))])
        document.sections[0]._sectPr.append(xml('<w:pgNumType w:fmt="numberInDash"/>'))

    pdf = printed("a.docx", word("Body", change=change))
    left, middle, right = places_in(pdf.path, "Left", "1", "end")
    assert (middle[0], right[0], right[1]) == pytest.approx((303, 506, left[1]), abs=6)
    assert pdf.text == "Body Left - 1 - Right end"


@pytest.mark.parametrize(("lines", "pages"), [(1, 1), (31, 2)])
def test_a_frame_stands_at_the_foot_of_a_page_that_has_room_for_it(printed, lines, pages):
    exact = '<w:spacing w:line="400" w:lineRule="exact" w:after="0"/>'
    frame = f'<w:p><w:pPr><w:framePr w:vAnchor="margin" w:yAlign="bottom"/>{exact}</w:pPr>{run("Copies", RED)}</w:p>'
    pdf = printed("a.docx", word(*[f"<w:p><w:pPr>{exact}</w:pPr>{run('Text')}</w:p>"] * lines, frame, frame))
    _, top, _, bottom = bounds_of(red_in(pixels_of(pdf.path, pages)))
    assert (len(pdf.pages), 670 < top < bottom <= 720, pdf.warnings) == (pages, True, {})


def test_a_heading_in_the_contents_keeps_its_weight_and_has_a_bookmark(printed):
    def change(document):
        document.styles["Heading 1"].font.bold = False
        add_field(document.add_paragraph(), "TOC", "")
        document.add_page_break()
        document.add_heading("Aims")

    pdf = printed("a.docx", word(change=change))
    fonts_used = []
    reader(pdf.path).pages[1].extract_text(visitor_text=lambda text, *rest: text.strip() and fonts_used.append(rest[2]))
    assert {"Bold" in font["/BaseFont"] for font in fonts_used} == {False}
    assert [page.replace(".", "").split() for page in pdf.pages] == [["Aims", "2"], ["Aims"]]
    assert [each.title for each in reader(pdf.path).outline] == ["Aims"]


def test_a_row_that_starts_with_a_merged_cell_keeps_its_height(printed):
    def change(document):
        table = document.tables[0]
        table.cell(0, 0).merge(table.cell(1, 0))
        for row in table.rows:
            row.height = Pt(60)

    upper, lower = places_in(
        printed("a.docx", word([["", "Upper"], ["", "Lower"]], change=change)).path, "Upper", "Lower"
    )
    assert lower[1] - upper[1] == pytest.approx(60, abs=2)


def test_figures_stand_level_with_their_chinese_label(printed):
    label, figures = places_in(printed("a.docx", form([["电话 No", "139"]])).path, "No", "139")
    assert figures[1] == pytest.approx(label[1], abs=1)


def test_a_dashed_side_of_a_tall_row_goes_all_the_way(printed):
    side = '<w:tcBorders><w:left w:val="dashed" w:sz="12" w:color="FF0000"/></w:tcBorders>'
    row = f'<w:tr><w:trPr><w:trHeight w:val="3000"/></w:trPr><w:tc><w:tcPr>{side}</w:tcPr><w:p/></w:tc></w:tr>'
    lines = red_in(pixels_of(printed("a.docx", word(f"<w:tbl>{row}</w:tbl>")).path)).any(axis=1).nonzero()[0]
    assert (lines[-1] - lines[0] > 140, max(lines[1:] - lines[:-1]) < 8) == (True, True)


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


def _with_chart(kind, categories):
    presentation, data = deck("Sales"), CategoryChartData()
    data.categories = categories
    data.add_series("s", range(101, 101 + len(categories)))
    return presentation, presentation.slides[0].shapes.add_chart(kind, 0, Pt(120), Pt(600), Pt(400), data).chart


def test_a_crowded_axis_shows_only_the_dates_that_fit(printed):
    presentation, _ = _with_chart(XL_CHART_TYPE.LINE, [date(2025, 4, day) for day in range(1, 29)])
    text = printed("a.pptx", saved(presentation)).text.replace("\N{WORD JOINER}", "")
    assert re.findall(r"2025-04-(\d\d)", text) == ["01", "08", "15", "22"]  # In type of 18 points.


def test_bars_that_run_downwards_keep_their_order_and_their_values(printed):
    presentation, chart = _with_chart(XL_CHART_TYPE.BAR_CLUSTERED, ["First", "Second", "Third"])
    chart.category_axis.reverse_order = chart.plots[0].series[0].data_labels.show_value = True
    with closing(pdfium.PdfDocument(printed("a.pptx", saved(presentation)).path)) as pdf:
        text = pdf[0].get_textpage()
        heights = {each: text.get_charbox(text.search(each).get_next()[0])[1] for each in ("First", "Third", "103")}
    assert heights["First"] > heights["Third"] == pytest.approx(heights["103"], abs=10)


def test_a_nested_list_keeps_its_wide_gaps(printed):
    presentation = pptx.Presentation()
    frame = presentation.slides.add_slide(presentation.slide_layouts[1]).placeholders[1].text_frame
    frame.text = "First\nDetail\nSecond"
    frame.paragraphs[1].level, frame.paragraphs[2].space_before = 1, Pt(60)
    with closing(pdfium.PdfDocument(printed("a.pptx", saved(presentation)).path)) as pdf:
        text = pdf[0].get_textpage()
        detail, second = (text.get_charbox(text.search(each).get_next()[0])[1] for each in ("Detail", "Second"))
    assert detail - second > 90
