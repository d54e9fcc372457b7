"""Forty-five report cards from the school's template. The layout is unchanged, and nobody gets another's marks."""

import io
import random
import re

from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml.ns import qn
from docx.shared import Mm, Pt

from tests.support.jobs import OfficeJob
from tests.support.model_server import calls, says
from tests.support.paperwork import a_name, merged_workbook
from tests.support.word import (
    a_picture,
    add_field,
    add_runs,
    add_table,
    add_text_box,
    bytes_of,
    document_of,
    lines_in,
    opened,
    rows_of,
)
from tests.support.zip_parts import parts_of

SUBJECTS = ["语文", "数学", "英语"]
COMMENTS = ["学习踏实，作业认真。", "思维活跃，乐于助人。\n望下学期注意书写。", "进步明显 <继续努力> & 加油！"]
SQL = "FROM '期末成绩.xlsx'"


def school_template():
    """Several hands have worked on it, and each typed its placeholders another way."""
    document = document_of("", "学生成绩报告单", ["姓名：{{", "姓", "名}}", "　　班级：七年级（3）班"])
    box, title, _ = document.paragraphs
    add_text_box(box, "学号 {{学号}}")
    title.alignment, title.runs[0].bold, title.runs[0].font.size = WD_ALIGN_PARAGRAPH.CENTER, True, Pt(22)
    add_table(document, [["科目", *SUBJECTS], ["成绩", "{{语文}}", "｛数学｝", "{ 英语 }"]])
    add_field(add_runs(document.add_paragraph(), "\n班主任评语："), " MERGEFIELD 评语 ", "«评语»")
    document.add_paragraph("家长签字：________").alignment = WD_ALIGN_PARAGRAPH.RIGHT
    [section] = document.sections
    section.header.paragraphs[0].add_run().add_picture(io.BytesIO(a_picture()), Mm(6))
    section.header.paragraphs[0].add_run(" 青禾中学")
    add_runs(section.footer.paragraphs[0], "{{姓名", "}}的家长 惠存")
    return document


def layout_of(document):
    """Everything but the words."""
    settings = document.element.xpath("//w:pPr//* | //w:rPr//* | //w:tblPr//* | //w:tcPr//* | //w:sectPr//*")
    return [(one.tag, dict(one.attrib)) for one in settings], len(list(document.element.iter(qn("w:p"))))


class ReportCards(OfficeJob):
    request = (
        "用 报告单模板.docx 和 期末成绩.xlsx 给每个学生做一份成绩报告单，每人一个 Word 文件，放进“报告单”文件夹，"
        "文件名里要有姓名。缺考的科目照写“缺考”。"
    )

    def prepare(self, desk):
        chance = random.Random(11)
        self.pupils = {
            f"0703{seat:02}": (
                "张伟" if seat in (5, 31) else a_name(chance),
                [
                    "缺考" if (seat, at) in ((9, 0), (20, 2)) else f"{chance.randrange(80, 201) / 2:g}"
                    for at in range(3)
                ],
                chance.choice(COMMENTS),
            )
            for seat in range(1, 46)
        }
        rows = [
            [id, name, *(mark if mark == "缺考" or id.endswith("7") else float(mark) for mark in marks), comment]
            for id, (name, marks, comment) in self.pupils.items()
        ]
        top = [["七年级（3）班期末成绩"], ["学号", "姓名", "成绩", None, None, "评语"], [None, None, *SUBJECTS]]
        sheet, merges = [*top, *rows, [], ["制表人：小林"]], ["A1:F1", "A2:A3", "B2:B3", "C2:E2", "F2:F3"]
        desk.write({"期末成绩.xlsx": merged_workbook({"成绩": sheet}, merges)})
        desk.write({"报告单模板.docx": bytes_of(school_template())})

    def script(self):
        return [
            calls("write_document", path="报告单/{姓名}.docx", template="报告单模板.docx", sql=SQL),
            says("45 份报告单已放进“报告单”文件夹。"),
        ]

    def check(self, desk, answer):
        template, waiting = opened(desk.root / "报告单模板.docx"), dict(self.pupils)
        assert lines_in(template.element) == lines_in(school_template().element)
        for path in (desk.root / "报告单").iterdir():
            lines = lines_in((card := opened(path)).element)
            name, marks, comment = waiting.pop(lines[1].removeprefix("学号 "))
            assert name in path.stem
            assert f"姓名：{name}　　班级：七年级（3）班" in lines
            assert [re.sub(r"\.0+$|(?<=\.5)0+$", "", mark) for mark in rows_of(card.tables[0])[1][1:]] == marks
            assert f"\n班主任评语：{comment}" in lines
            assert card.sections[0].footer.paragraphs[0].text == f"{name}的家长 惠存"
            assert layout_of(card) == layout_of(template)
        assert waiting == {}


def test_each_pupil_gets_their_own_card_in_the_schools_layout(desk, model):
    ReportCards().attempt(desk, model)
    template, card = parts_of(desk.root / "报告单模板.docx"), parts_of(desk.root / "报告单/张伟 (2).docx")
    assert {name for name in template if card[name] != template[name]} == {"word/document.xml", "word/footer1.xml"}
