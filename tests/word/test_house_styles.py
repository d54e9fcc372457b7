import re
from contextlib import closing

import docx
import pypdfium2 as pdfium
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.shared import Mm, Pt

from bridge.word.house_styles.title_lines import line_width
from tests.support.libreoffice import converted, needs_libreoffice
from tests.support.notices import NOTICE, TITLE, by_hand, font_of, pages_of, paragraph_with, setting
from tests.support.schemas import assert_valid
from tests.support.word import a_picture, add_field, bytes_of, document_of, lines_in, rows_of, xml
from tests.support.zip_parts import parts_of

PEOPLE = "name\n" + "".join(f"P{number:02}\n" for number in range(13))


def styles_in(document):
    return [(each.style.name, each.text) for each in document.paragraphs]


def test_an_official_notice_has_the_page_fonts_and_places_of_the_standard(desk, write):
    document = write(markdown=NOTICE, style="GB/T 9704-2012")
    assert_valid(desk.root / "out.docx")
    [section] = document.sections
    margins = (section.top_margin, section.bottom_margin, section.left_margin, section.right_margin)
    assert [round(each.mm) for each in margins] == [37, 35, 28, 26]
    fonts = {
        "关于做好": ("方正小标宋简体", 22),
        "各区": ("仿宋", 16),
        "一、总体": ("黑体", 16),
        "（一）加强": ("楷体", 16),
        "各单位主要": ("仿宋", 16),
        "（二）开展": ("楷体", 16),
        "抄送": ("仿宋", 14),
    }
    assert {words: font_of(paragraph_with(document, words), words) for words in fonts} == fonts
    indents = [
        setting(paragraph_with(document, words), "w:ind/@w:firstLineChars") for words in ("各区", "特此", "一、")
    ]
    assert indents == ["0", "200", "200"]
    assert [name for name, _ in styles_in(document)[-11:]] == [
        *("Attachments", "Attachments Continued", "Signature", "Date", "Body Text"),
        *("Annex Label", "Annex Title", "Body Text", "Copies", "Printed", "Gap"),
    ]
    assert paragraph_with(document, "附件：").text == "附件：1.安全检查项目清单"
    assert setting(paragraph_with(document, "9月20日"), "w:ind/@w:right") == "1280"
    assert setting(paragraph_with(document, "〔2025〕"), "w:pBdr/w:bottom/@w:color") == "FF0000"
    footers = (section.footer, section.even_page_footer)
    assert [(lines_in(each._element), setting(each.paragraphs[0], "w:jc/@w:val")) for each in footers] == [
        (["— 1 —"], "right"),
        (["— 1 —"], "left"),
    ]


def test_official_headings_without_numbers_get_words_own(desk, write, read):
    write(markdown="# 方案\n\n## 目标\n\n### 近期\n\n正文。\n\n## 措施", style="公文")
    shown = "\n".join(read("copy.docx", (desk.root / "out.docx").read_bytes()))
    assert re.findall(r"(\S+) (?:目标|近期|措施)", shown) == ["一、", "（一）", "二、"]


def test_a_letter_has_its_greeting_and_signature_recognised(write):
    markdown = "Dear Ms Lee,\n\nThank you for your order.\n\nYours sincerely,\nAda Byron\nSales Director"
    assert [name for name, _ in styles_in(write(markdown=markdown))] == ["Salutation", "Body Text", *["Signature"] * 3]


def indents_in(document):
    return [setting(each, "w:ind/@w:firstLineChars") for each in document.paragraphs]


def test_a_chinese_letter_is_indented_under_its_address_and_greeting(write):
    sentence = ("截至本月底，贵公司尚有货款未付，请于收到本函后十日内", "安排付款。")
    document = write(markdown="100022\n建国路88号\n\n尊敬的张先生：\n\n" + "\n".join(sentence) + "\n谢谢合作。")
    assert styles_in(document) == [
        ("Unindented", "100022\n建国路88号"),
        ("Salutation", "尊敬的张先生："),
        ("Body Text", "".join(sentence)),
        ("Body Text", "谢谢合作。"),
    ]
    assert indents_in(document) == ["0", "0", "200", "200"]


@pytest.mark.parametrize(
    "lines", ["姓名：张三\n实发工资：7,200\n如有疑问请联系人事部。", "灭火器每（ ）检查一次。\n安全出口在____。"]
)
def test_a_payslip_or_a_quiz_is_neither_indented_nor_stretched(write, lines):
    document = write(markdown=lines)
    assert (styles_in(document), indents_in(document)) == ([("Body Text", lines)], ["0"])
    assert setting(document.paragraphs[0], "w:jc/@w:val") == "left"


def test_minutes_are_indented_and_an_unclosed_mark_is_text(write):
    prose = "会议认为，" + "各项指标完成情况良好，" * 4 + "应予肯定。"
    document = write(markdown="\n\n".join([*["参会人员：李明、张华、赵敏"] * 4, prose, "<center>甲"]), style="")
    assert (indents_in(document), document.paragraphs[-1].text) == (["200"] * 6, "<center>甲")


def test_a_value_is_never_markup(write):
    values = ["<center>甲</center>", "[TOC]", "---", "附件1", "一、范围", "抄送：乙"]
    sql = "SELECT " + ", ".join(f"'{value}' AS v{at}" for at, value in enumerate(values))
    document = write(markdown="# 通知\n\n" + "\n\n".join(f"{{{{v{at}}}}}" for at in range(6)), sql=sql, style="gb9704")
    assert styles_in(document)[1:] == [("Body Text", value) for value in values]


def test_a_title_that_ends_like_an_issuers_mark_is_a_title(write):
    assert styles_in(write(markdown="# 招标文件\n\n办公楼改造项目", style="business"))[0] == ("Title", "招标文件")


@pytest.mark.parametrize(
    "lines",
    [
        ("远山市财政局关于开展行政事业", "单位国有资产清查工作的通知"),
        ("华信集团有限公司关于表彰", "先进集体和优秀员工的决定"),
        ("国务院办公厅关于进一步优化营商环境", "降低市场主体制度性交易成本的意见"),
    ],
)
def test_a_long_title_wraps_between_words(lines):
    assert line_width("".join(lines), room=40) == 2 * len(lines[0])


@pytest.mark.slow
def test_a_files_issuer_and_drawn_rule_are_taken_but_not_its_number(desk, write):
    old = document_of("远山市财政局文件", "远财发〔2024〕3号", "", "关于搬迁的通知", "各科室：", "定于下月搬迁。")
    old.paragraphs[2]._p.get_or_add_pPr().append(xml('<w:pBdr><w:bottom w:val="single"/></w:pBdr>'))
    desk.write({"old.docx": bytes_of(old)})
    document = write(markdown="# 关于放假的通知\n\n放假三天。", style="old.docx")
    assert_valid(desk.root / "out.docx")
    assert lines_in(document.element) == ["远山市财政局文件", "关于放假的通知", "放假三天。"]
    assert setting(document.paragraphs[0], "w:pBdr/w:bottom/@w:color") == "FF0000"
    for top, first in (("远山市审计局文件\n\n", ["远山市审计局文件"]), ("---\nletterhead: false\n---\n", [])):
        assert lines_in(write(markdown=f"{top}# 通知", style="old.docx").element) == [*first, "通知"]


def test_a_date_in_the_text_is_no_signature(write):
    document = write(markdown="# 安排\n\n报名截止：\n2025年3月1日\n\n请按时报名。", style="business")
    assert [name for name, _ in styles_in(document)[2:]] == ["Body Text", "Body Text"]


@pytest.mark.parametrize("marked", ["<center>甲</center>", "::: center\n甲\n:::", '<p align="center">甲</p>'])
def test_a_line_is_centred_in_any_of_the_usual_ways(write, marked):
    document = write(markdown=f"这是正文。\n\n{marked}\n\n<right>乙</right>\n\n<noindent>丙。</noindent>\n\n丁。")
    assert [
        (each.text, setting(each, "w:jc/@w:val"), setting(each, "w:ind/@w:firstLineChars"))
        for each in document.paragraphs[1:]
    ] == [("甲", "center", "0"), ("乙", "right", "0"), ("丙。", "both", "0"), ("丁。", "both", "200")]


def test_settings_at_the_top_give_the_header_footer_and_indent(write):
    document = write(markdown="---\nheader: 内部资料\nfooter: 第 {page} 页\nindent: false\n---\n这是正文。")
    [section] = document.sections
    assert (lines_in(section.header._element), lines_in(section.footer._element)) == (["内部资料"], ["第 1 页"])
    assert [(each.text, setting(each, "w:ind/@w:firstLine")) for each in document.paragraphs] == [("这是正文。", "0")]
    assert not write(markdown="---\npage_numbers: false\n---\nText.").element.xpath("//w:footerReference")


@pytest.mark.slow
@pytest.mark.parametrize("argument", ["style", "template"])
def test_a_look_that_was_applied_by_hand_is_followed_and_nothing_else_is_taken(desk, write, argument):
    desk.write({"old.docx": bytes_of(by_hand())})
    document = write(markdown=NOTICE[NOTICE.index("# ") :], **{argument: "old.docx"})
    assert_valid(desk.root / "out.docx")
    fonts = {
        TITLE: ("华文中宋", 20),
        "一、总体": ("微软雅黑", 15),
        "特此": ("华文仿宋", 14),
        "9月20日": ("华文仿宋", 14),
    }
    assert {words: font_of(paragraph_with(document, words)) for words in fonts} == fonts
    body = paragraph_with(document, "特此")
    assert (setting(body, "w:ind/@w:firstLineChars"), setting(body, "w:spacing/@w:line")) == ("200", "520")
    assert document.tables[0].style.element.xpath(".//w:shd/@w:fill") == ["FFE699"]
    [section] = document.sections
    assert (round(section.left_margin.mm), lines_in(section.header._element)) == (33, ["远山科技有限公司"])
    everything = b"".join(parts_of(desk.root / "out.docx").values())
    assert [words for words in ("旧", "搬迁", "老秘书") if words.encode() in everything] == []


@pytest.mark.slow
def test_a_files_own_styles_and_letterhead_are_used_but_not_its_title(desk, write):
    old = docx.Document()
    own = old.styles.add_style("House Body", WD_STYLE_TYPE.PARAGRAPH)
    own.font.name, own.font.size = "Georgia", Pt(13)
    old.styles["Heading 1"].font.size = Pt(17)
    old.add_heading("Merger plan", 0)
    old.add_heading("Secret terms", 1)
    old.add_paragraph("The price is not to be told to anyone.", own)
    desk.write({"logo.png": a_picture()})
    header = old.sections[0].header.paragraphs[0]
    header.add_run("Acme | Merger plan").add_picture(str(desk.root / "logo.png"), Mm(9))
    add_field(old.sections[0].footer.paragraphs[0], ' STYLEREF "Heading 1" ', "Secret terms")
    desk.write({"old.docx": bytes_of(old)})
    document = write(markdown="# Picnic\n\n## Food\n\nBring some.", style="old.docx")
    assert_valid(desk.root / "out.docx")
    assert styles_in(document) == [("Title", "Picnic"), ("Heading 1", "Food"), ("House Body", "Bring some.")]
    assert [font_of(each)[1] for each in document.paragraphs[1:]] == [17, 13]
    parts = parts_of(desk.root / "out.docx")
    assert (lines_in(document.sections[0].header._element), a_picture() in parts.values()) == (["Acme | Picnic"], True)
    assert not re.search(b"Merger|Secret", b"".join(parts.values()))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"style": "fancy"}, "no style fancy"),
        ({"style": "none.docx"}, "does not exist"),
        ({"style": "old.docx", "path": "old.docx"}, "never written over"),
        ({"per_page": 4}, "Give sql"),
        ({"per_page": 2, "sql": "SELECT 1 AS a", "markdown": "{{a}}\n\\newpage\nb"}, "can't share a page"),
    ],
)
def test_what_cannot_be_done_is_said(desk, refusal, arguments, message):
    desk.write({"old.docx": bytes_of(by_hand())})
    assert message in refusal(**{"markdown": "Text."} | arguments)


def test_records_share_pages_in_rows_that_never_break(desk, write):
    desk.write({"people.csv": PEOPLE})
    document = write(markdown="Badge of **{{name}}**", sql="FROM 'people.csv'", per_page=10)
    assert_valid(desk.root / "out.docx")
    assert [len(table.rows) for table in document.tables] == [5, 2]
    assert rows_of(document.tables[1]) == [["Badge of P10", "Badge of P11"], ["Badge of P12", ""]]
    assert len(document.element.xpath("//w:tr/w:trPr/w:cantSplit")) == 7


def test_a_desk_card_is_centred_and_as_large_as_the_longest_name_allows(desk, write):
    rows = "FROM (VALUES ('王芳', '财务部'), ('欧阳晓东', '市场部')) t(姓名, 部门)"
    document = write(markdown="# {{姓名}}\n\n{{部门}}", sql=rows, per_page=4)
    assert_valid(desk.root / "out.docx")
    lines = document.tables[0].cell(0, 0).paragraphs
    assert [(each.text, each.style.font.size.pt) for each in lines] == [("王芳", 49.5), ("财务部", 27)]
    assert [setting(each, "w:jc/@w:val") for each in lines] == ["center", "center"]
    (desk.root / "out.docx").unlink()
    address = write(markdown="{{姓名}}\n{{部门}}\n人民路1号", sql=rows, per_page=10)
    assert [each.style.name for each in address.tables[0].cell(0, 0).paragraphs] == ["Body Text"]


def test_chinese_cells_that_can_all_fit_on_one_line_do(write):
    rows = "|序号|检查项目|检查要点|检查结果|问题及整改措施|\n|-|-|-|-|-|\n"
    rows += "|1|实验室安全|校舍、围墙、器材牢固|□合格 □不合格||"
    [table] = write(markdown=rows, style="gb9704").tables
    assert [int((column.width.pt - 10.8) / 12) for column in table.columns] == [2, 5, 10, 7, 7]


def test_the_addressee_is_found_under_contents(write):
    markdown = "# 关于{{事}}的通知\n\n[TOC]\n\n各区教育局：\n\n## 一、要求\n\n请落实。"
    document = write(markdown=markdown, style="gb9704", sql="SELECT '检查' AS 事")
    assert setting(paragraph_with(document, "各区"), "w:ind/@w:firstLineChars") == "0"


@pytest.mark.slow
@needs_libreoffice
def test_a_signature_takes_the_end_of_the_text_to_its_page(desk, tmp_path):
    text = "".join(f"第{at}项工作已经完成。\n\n" for at in range(15))
    markdown = f"# 关于检查的通知\n\n{text}请按时报送。\n\n特此通知。\n\n附件：检查表\n\n星海市教育局\n\n2027年2月10日"
    for path in ("out.docx", "own.pdf"):
        assert desk.tool("write_document", path=path, markdown=markdown, style="gb9704")["ok"]
    for pdf in (desk.root / "own.pdf", *converted([desk.root / "out.docx"], "pdf", tmp_path)):
        _, last = pages_of(pdf)
        assert "请按时报送。特此通知。附件：检查表星海市教育局" in last


def test_contents_of_a_mail_merge_have_entries_but_no_guessed_pages(write):
    document = write(markdown="# Plan\n\n[TOC]\n\n## For {{name}}\n\nText.", sql="SELECT 'Ada' AS name")
    assert lines_in(document.element) == ["Plan", "Contents", "For Ada", "For Ada", "Text."]


@pytest.mark.slow
def test_a_pdf_path_writes_a_pdf_once_or_for_each_row(desk):
    desk.write({"people.csv": PEOPLE})
    assert desk.tool("write_document", path="通知.pdf", markdown=NOTICE, style="gb9704")["ok"]
    pages = pages_of(desk.root / "通知.pdf")
    assert ("一、总体要求" in pages[0], "—2—" in pages[1]) == (True, True)
    with closing(pdfium.PdfDocument(desk.root / "通知.pdf")) as pdf:
        text = pdf[len(pdf) - 1].get_textpage()
        _, above_the_edge, _, _ = text.get_charbox(text.get_text_range().rindex("印发"))
    assert 35 < above_the_edge * 25.4 / 72 < 41  # The 版记 stands on the bottom margin.
    assert desk.tool("write_document", path="{name}.pdf", markdown="Hi {{name}}", sql="FROM 'people.csv' LIMIT 2")["ok"]
    assert [pages_of(desk.root / f"{name}.pdf")[0][:5] for name in ("P00", "P01")] == ["HiP00", "HiP01"]


@pytest.mark.slow
@needs_libreoffice
def test_libreoffice_lays_the_pages_out_as_promised(desk, tmp_path):
    desk.write({"people.csv": PEOPLE})
    sections = (f"## Part{at}x\n\n" + "The margin rose to its highest level. " * (30 + 17 * at) for at in range(8))
    calls = {
        "grid.docx": {"markdown": "正" * 28 * 50, "style": "gb9704"},
        "report.docx": {"markdown": "# Report\n\n[TOC]\n\n" + "\n\n".join(sections)},
        "cards.docx": {"markdown": "# Card\n\nFor {{name}}.", "sql": "FROM 'people.csv'", "per_page": 3},
    }
    for path, arguments in calls.items():
        assert desk.tool("write_document", path=path, **arguments)["ok"]
        assert_valid(desk.root / path)
    grid, report, cards = map(pages_of, converted([desk.root / path for path in calls], "pdf", tmp_path))
    assert grid[1].count("正") == 22 * 28
    listed = {heading: int(page) for heading, page in re.findall(r"(Part\dx)\.+(\d)", report[0])}
    assert listed == {each: page for page, text in enumerate(report[1:], 2) for each in re.findall(r"Part\dx", text)}
    assert b"updateFields" not in parts_of(desk.root / "report.docx")["word/settings.xml"]
    assert [page.count("Card") for page in cards] == [3, 3, 3, 3, 1]
