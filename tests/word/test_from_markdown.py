import pytest
from docx.enum.text import WD_ALIGN_PARAGRAPH
from PIL import Image

from tests.support.word import a_picture, lines_in, numbered, rows_of, text_of
from tests.support.zip_parts import parts_of


def test_it_is_an_a4_document_with_real_styles_and_page_numbers(write):
    document = write(markdown="# Plan\n\nText.\n\n### Detail\n\n> Said.\n\n```\na  = 1\n\tb\n```")
    assert [(one.style.name, one.text) for one in document.paragraphs] == [
        ("Heading 1", "Plan"),
        ("Body Text", "Text."),
        ("Heading 3", "Detail"),
        ("Quote", "Said."),
        ("Code Block", "a  = 1\n\tb"),
    ]
    [section] = document.sections
    assert (round(section.page_width.mm), round(section.page_height.mm)) == (210, 297)
    assert section.footer._element.xpath(".//w:fldSimple/@w:instr") == ["PAGE"]
    assert (document.core_properties.title, document.core_properties.author) == ("Plan", "")


@pytest.mark.parametrize(
    ("markdown", "text", "bold"),
    [
        ("**注意：**这是重点", "注意：这是重点", "注意："),
        ("他说**“好”**。见**《规定》**第二条", "他说“好”。见《规定》第二条", "“好”《规定》"),
        ("增长**12.5%**的部门", "增长12.5%的部门", "12.5%"),
        ("**Answer:**B", "Answer:B", "Answer:"),
        ("2*3*4，138****5678", "2*3*4，138****5678", ""),
        ("（____）和（____）", "（____）和（____）", ""),
        ("<b>x</b> & {y}\x07", "<b>x</b> & {y}", ""),
    ],
)
def test_emphasis_leaves_no_marks_and_takes_none_that_are_text(write, markdown, text, bold):
    [paragraph] = write(markdown=markdown).paragraphs
    assert (paragraph.text, "".join(run.text for run in paragraph.runs if run.bold)) == (text, bold)


def test_lists_nest_restart_and_carry_on_past_a_paragraph(write):
    markdown = "1. one\n   - dot\n     1. deep\n2. two\n   1. inner\n\nText\n\n1. again\n\nText\n\n5. five\n6. six"
    assert numbered(write(markdown=markdown)) == [
        *("1. one", "  • dot", "    1. deep", "2. two", "  1. inner"),
        *("1. again", "5. five", "6. six"),
    ]


@pytest.mark.parametrize("choices", ["   A. 甲\n   B. 乙", "   - A. 甲\n   - B. 乙", "   A、甲\n   B、乙"])
def test_lettered_choices_become_a_real_list_under_each_question(write, choices):
    document = write(markdown=f"1. 问\n{choices}\n2. 再问\n{choices}\n\nA. Smith wrote this.")
    assert numbered(document) == ["1. 问", "  A. 甲", "  B. 乙", "2. 再问", "  A. 甲", "  B. 乙"]
    assert document.paragraphs[-1].text == "A. Smith wrote this."


def test_a_table_repeats_its_header_and_gives_words_the_room(write):
    wordy = "a long remark that has to wrap " * 6
    markdown = f"|Year|Code|Remark|Sum|Mid|\n|-|-|-|-|:-:|\n|2024|007|{wordy}|¥1,234,567.50|1|\n|2025|008|a<br>b|—|2|"
    [table] = write(markdown=markdown).tables
    assert rows_of(table)[2] == ["2025", "008", "a\nb", "—", "2"]
    assert [bool(row._tr.xpath("w:trPr/w:tblHeader")) for row in table.rows] == [True, False, False]
    left, right, centre = WD_ALIGN_PARAGRAPH.LEFT, WD_ALIGN_PARAGRAPH.RIGHT, WD_ALIGN_PARAGRAPH.CENTER
    assert [cell.paragraphs[0].alignment for cell in table.rows[1].cells] == [left, left, left, right, centre]
    year, _, remark, total, _ = (column.width.mm for column in table.columns)
    assert year < 25 < total < remark
    assert sum(column.width.mm for column in table.columns) == pytest.approx(164, abs=0.5)


def test_a_table_too_wide_for_the_page_turns_it(write, refusal):
    def table(columns):
        return "\n".join("|" + f"{cell}|" * columns for cell in ("Month", "-", "123,456.00"))

    [section] = write(markdown=table(10)).sections
    assert section.page_width > section.page_height
    assert "63 columns" in refusal(markdown=table(64))


@pytest.mark.parametrize("mark", ["\\newpage", "<!-- pagebreak -->", '<div style="page-break-after: always"></div>'])
def test_a_page_break_starts_the_next_block_on_a_new_page(write, mark):
    paragraphs = write(markdown=f"one\n{mark}\n\n# two\n\n{mark}").paragraphs
    assert [(one.text, one.paragraph_format.page_break_before) for one in paragraphs] == [("one", None), ("two", True)]


def test_only_web_links_are_links_and_no_picture_is_fetched(desk, model, write):
    document = write(markdown=f"[site](https://example.com/a) [run](file:///c:/a.exe) ![logo]({model.root}/a.png)")
    [paragraph] = document.paragraphs
    assert paragraph.text == "site run logo"
    assert [link.url for link in paragraph.hyperlinks] == ["https://example.com/a", f"{model.root}/a.png"]
    assert (len(document.inline_shapes), model.paths) == (0, [])


def test_pictures_fit_the_page_and_stand_upright(desk, write):
    (turned := Image.Exif())[0x0112] = 6
    desk.write({"图 表.png": a_picture((1600, 800)), "photo.jpg": a_picture((200, 100), "JPEG", exif=turned)})
    desk.write({"a.webp": a_picture(kind="WEBP")})
    chart, photo, _ = write(markdown="![销售](图 表.png)\n\n![](photo.jpg) ![](a.webp)").inline_shapes
    assert (round(chart.width.mm), round(chart.height.mm), chart._inline.docPr.get("descr")) == (164, 82, "销售")
    assert photo.height == 2 * photo.width


def test_a_picture_that_cannot_be_had_stops_it(desk, refusal):
    (desk.root.parent / "outside.png").write_bytes(a_picture())
    desk.write({"cut.png": a_picture((400, 400))[:90]})
    assert "outside the workspace" in refusal(markdown="![](../outside.png)")
    assert "does not exist" in refusal(markdown="![](none.png)")
    assert "cut.png is damaged" in refusal(markdown="![](cut.png)")


def test_a_markdown_file_is_converted_whatever_its_encoding(desk, write):
    desk.write({"通知.md": "# 放假通知\r\n\r\n各部门请于本周五之前提交值班安排。\r\n".encode("gbk")})
    assert lines_in(write(template="通知.md").element) == ["放假通知", "各部门请于本周五之前提交值班安排。"]
    assert 'w:eastAsia="宋体"'.encode() in parts_of(desk.root / "out.docx")["word/styles.xml"]


def test_replacing_a_document_is_reported_and_undone(desk, write):
    write(markdown="first")
    before = desk.tree()
    assert "replaced" in desk.tool("write_document", path="out.docx", markdown="second")["notes"][0]
    desk.undo()
    assert desk.tree() == before


def test_an_address_with_a_placeholder_is_filled_as_text(write):
    [paragraph] = write(markdown="Pay at https://example.com/pay/{{id}} now", sql="SELECT 7 AS id").paragraphs
    assert (paragraph.text, paragraph.hyperlinks) == ("Pay at https://example.com/pay/7 now", [])


ITEMS = "item,amount\n**Tea** | <b>,1200.5\n![](a.png),3\n"
TOTALLED = "SELECT *, sum(amount) OVER () AS total FROM 'items.csv'"


def test_a_table_row_lists_a_query_and_its_values_stay_text(desk, write):
    desk.write({"items.csv": ITEMS})
    markdown = "Spent **{{total}}** `{x}`\n\n|Item|Amount|\n|-|-|\n|{{item}}|{{amount}}|\n|All|{{total}}|"
    document = write(markdown=markdown, sql=TOTALLED)
    [table] = document.tables
    assert document.paragraphs[0].text == "Spent 1,203.50 {x}"
    assert rows_of(table)[1:] == [["**Tea** | <b>", "1,200.50"], ["![](a.png)", "3.00"], ["All", "1,203.50"]]
    assert table.cell(1, 1).paragraphs[0].alignment == WD_ALIGN_PARAGRAPH.RIGHT


@pytest.mark.parametrize("markdown", ["For {{item}}: {{amount}}", "| | |\n|-|-|\n|Item|{{item}}|\n|Sum|{{amount}}|"])
def test_a_letter_or_a_form_comes_once_for_each_row(desk, write, markdown):
    desk.write({"items.csv": ITEMS})
    document = write(markdown=markdown, sql=TOTALLED)
    assert len(document.sections) == 2
    assert text_of(document).index("1,200.50") < text_of(document).index("a.png")
