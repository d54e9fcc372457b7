import os
from pathlib import Path

import docx
import pytest
from docx.shared import Mm

from tests.support.notices import NOTICE, by_hand, font_of, paragraph_with, setting, typed_notice
from tests.support.schemas import assert_valid
from tests.support.word import a_picture, add_field, bytes_of, document_of, lines_in, opened, text_of, xml

OFFICIAL = {"action": "restyle", "style": "gb9704"}


@pytest.fixture
def edit(desk):
    """Change a document, and open it."""

    def run(document, *steps, **options):
        desk.write({"a.docx": (original := bytes_of(document))})
        run.result = desk.tool("edit_document", path="a.docx", steps=list(steps), approve="allow", **options)
        assert run.result["ok"], run.result
        assert_valid(desk.root / "a.docx", original)
        return opened(desk.root / "a.docx")

    return run


def styles_of(document):
    return [each.style.name for each in document.paragraphs]


@pytest.mark.parametrize(
    "lines",
    [
        {
            "远山市财政局": "Title",
            "关于开展资产清查的通知": "Title",
            "各县（区）财政局:": "Salutation",
            "现将有关事项通知如下：": "Body Text",
            "(一)范围": "Heading 2",
            "1、房屋": "Body Text",
            "2、车辆": "Body Text",
            "特此通知": "Body Text",
            "远山市财政局 ": "Signature",
            "远山市审计局": "Signature",
            "二〇二五年三月一日": "Date",
            "（联系人：王五）": "Body Text",
        },
        {"请假条": "Title", "王经理：": "Salutation", "我因病请假一天。": "Body Text", "此致": "Body Text"}
        | {"敬礼！": "Unindented", "申请人：张三": "Signature", "2025 年 3 月 1 日": "Date"},
        {"考勤办法": "Title", "第一章 总则": "Heading 1", "第一条 为规范考勤，制定本办法。": "Body Text"},
        {"Travel policy": "Title", "1. Scope": "Heading 1", "It applies to all.": "Body Text"}
        | {"1.1 Exceptions": "Heading 2", "There are none.": "Body Text"},
    ],
)
def test_each_paragraph_is_told_from_its_words(edit, lines):
    assert styles_of(edit(document_of(*lines), OFFICIAL)) == list(lines.values())


def test_lines_that_were_pasted_as_one_paragraph_become_paragraphs(edit):
    document = edit(document_of("放假通知", "各部门：\n　　明天放假。\n办公室\n2025年3月1日"), OFFICIAL)
    assert styles_of(document) == ["Title", "Salutation", "Body Text", "Signature", "Date"]


def test_pictures_fields_emphasis_and_others_changes_are_kept(desk, edit):
    desk.write({"a.png": a_picture((800, 200))})
    document = document_of("放假通知", ["请", "务必", "返岗，详见第"], "")
    body = document.paragraphs[1]
    body.runs[1].bold = body.runs[1].underline = True
    add_field(body, " PAGE ", "1")
    body._p.append(xml('<w:ins w:id="7" w:author="李"><w:r><w:t>页。</w:t></w:r></w:ins>'))
    body._p.append(xml('<w:del w:id="8" w:author="李"><w:r><w:delText>章。</w:delText></w:r></w:del>'))
    document.add_picture(str(desk.root / "a.png"), Mm(180))
    document.sections[0].footer.paragraphs[0].text = "内部资料"
    done = edit(document, OFFICIAL)
    assert [(run.text, run.underline) for run in done.paragraphs[1].runs if run.bold] == [("务必", True)]
    assert done.element.xpath("//w:ins//w:t/text() | //w:delText/text()") == ["页。", "章。"]
    assert "".join(done.element.xpath("//w:instrText/text()")) == " PAGE "
    assert (round(done.inline_shapes[0].width.mm), setting(done.paragraphs[2], "w:spacing/@w:lineRule")) == (
        156,
        "auto",
    )
    assert lines_in(done.sections[0].even_page_footer._element) == ["内部资料", "— 1 —"]


def test_automatic_numbers_survive_their_style(edit):
    document = document_of("Steps", "Do these in order.")
    for text in ("Open it.", "Close it."):
        document.add_paragraph(text, "List Number")
    assert len(edit(document, {"action": "restyle", "style": "business"}).element.xpath("//w:numPr")) == 2


@pytest.mark.slow
def test_a_document_takes_the_look_and_letterhead_of_another(desk, edit):
    desk.write({"old.docx": bytes_of(by_hand())})
    typed = typed_notice()
    typed.sections[0].header.paragraphs[0].text = "草稿"
    document = edit(
        typed, {"action": "restyle", "style": "old.docx"}, {"action": "replace", "old": "远山", "new": "近水"}
    )
    assert font_of(paragraph_with(document, "二、值班")) == ("微软雅黑", 15)
    assert lines_in(document.sections[0].header._element) == ["近水科技有限公司"]
    assert "gave way" in edit.result["warnings"][0]


def test_a_new_document_is_already_as_restyling_would_make_it(desk, edit):
    def looks(document):
        paths = ("w:jc/@w:val", "w:ind/@w:right", "w:spacing/@w:before", "w:pBdr/w:bottom/@w:sz")
        worded = (each for each in document.paragraphs if each.text)
        return [(each.text, each.style.name, font_of(each), [setting(each, path) for path in paths]) for each in worded]

    desk.tool("write_document", path="new.docx", markdown=NOTICE, style="gb9704")
    new = opened(desk.root / "new.docx")
    assert looks(edit(new, OFFICIAL)) == looks(new)


@pytest.mark.parametrize("step", [OFFICIAL, {"action": "number_pages"}, {"action": "add_contents"}])
def test_tracking_is_refused(desk, step):
    desk.write({"a.docx": bytes_of(typed_notice())})
    result = desk.tool("edit_document", path="a.docx", steps=[step], track_changes=True)
    assert "can't be tracked" in result["error"]["message"]


def test_official_page_numbers_keep_their_form(edit):
    [section] = edit(document_of("正文。"), OFFICIAL, {"action": "number_pages", "start": 5}).sections
    footers = (section.footer, section.even_page_footer)
    shown = [(lines_in(each._element), setting(each.paragraphs[-1], "w:jc/@w:val")) for each in footers]
    assert (shown, section._sectPr.xpath("*/@w:start")) == ([(["— 1 —"], "right"), (["— 1 —"], "left")], ["5"])


def test_new_page_numbers_replace_the_old_and_leave_the_cover_without(edit):
    document = document_of("Text.")
    footer = document.sections[0].footer
    footer.paragraphs[0].text = "Acme"
    add_field(footer.add_paragraph(), " PAGE ", "7")
    step = {"action": "number_pages", "format": "- {page} -", "position": "bottom right", "pages": "2-"}
    [section] = edit(document, step).sections
    assert lines_in(section.footer._element) == ["Acme", "- 1 -"]
    assert (lines_in(section.first_page_footer._element), section._sectPr.xpath("*/@w:start")) == (["Acme"], ["0"])


@pytest.mark.slow
def test_contents_are_added_from_typed_headings_and_brought_up_to_date(edit):
    document = document_of("年度报告", "一、收入", "收入增长。", "二、成本", "成本下降。")
    document.paragraphs[3].paragraph_format.page_break_before = True
    document = edit(document, {"action": "add_contents"})
    assert lines_in(document.element)[:5] == ["年度报告", "目录", "一、收入\t1", "二、成本\t2", "一、收入"]
    document = edit(document, {"action": "replace", "old": "成本下降。", "new": "持平。"}, {"action": "add_contents"})
    assert text_of(document).count("目录") == text_of(document).count("二、成本\t2") == 1


@pytest.mark.slow
def test_old_contents_give_way_without_the_words_around_them(edit):
    document = document_of("Report", "See: ")
    add_field(document.paragraphs[1], ' TOC \\o "1-3" ', "Old entry")
    document.paragraphs[1].add_run("Preface.")
    document.add_heading("Sales", 1)
    lines = lines_in(edit(document, {"action": "add_contents"}).element)
    assert lines == ["Report", "See: ", "Contents", "Sales\t1", "Preface.", "Sales"]


@pytest.mark.slow
def test_real_files_can_be_restyled_and_followed(desk):
    files = sorted(Path(os.environ.get("DESKHAND_DOCUMENTS", "none")).glob("*.docx"))
    if not files:
        pytest.skip("NOT TESTED: DESKHAND_DOCUMENTS names no folder of documents")
    for at, file in enumerate(files):
        desk.write({(name := f"{at}.docx"): file.read_bytes()})
        result = desk.tool("write_document", path=f"new {name}", markdown=NOTICE, style=name)
        assert result["ok"], result
        assert_valid(desk.root / f"new {name}", file)
        result = desk.tool("edit_document", path=name, steps=[OFFICIAL], track_changes=False, approve="allow")
        if not result["ok"]:
            assert "protected" in result["error"]["message"]
            continue
        assert_valid(desk.root / name, file)
        before, after = ("".join(text_of(docx.Document(each)).split()) for each in (file, desk.root / name))
        assert before == after
