"""Fill head office's Word form, which has no placeholders, for each person. Its layout must not change."""

import random
from datetime import date, timedelta

import pypdfium2 as pdfium
import pytest
from lxml import etree

from tests.support.forms import LEFT, UP, W, form, p, runs, shown, table
from tests.support.jobs import OfficeJob
from tests.support.libreoffice import converted, needs_libreoffice
from tests.support.model_server import calls, says
from tests.support.paperwork import an_id_number
from tests.support.schemas import assert_valid
from tests.support.workbooks import workbook_of
from tests.support.zip_parts import parts_of

NAMES = ["王芳", "李建国", "欧阳晓东", "张敏", "陈思远", "刘洋"]
COLUMNS = ["姓名", "性别", "出生日期", "身份证号", "部门", "手机", "婚姻状况", "月薪", "联系人", "联系人电话"]
CENTRED = '<w:jc w:val="center"/>'
TITLE = runs("员工信息登记表", '<w:b/><w:sz w:val="36"/>')
FORM = form(
    f"<w:p><w:pPr>{CENTRED}</w:pPr>{TITLE}</w:p>",
    p(
        "所在部门：«                »            填表日期：      年    月    日",
        '<w:spacing w:before="240" w:after="120"/>',
    ),
    table(
        ["姓　名", "", "性　别", "□男  □女", "一寸\n照片"],
        ["出生\n日期", "    年  月  日", "婚姻状况", "□已婚 □未婚", UP],
        ["身份证号码", "", LEFT, LEFT, UP],
        ["*联系电话", "", "月薪（税前）", "元", LEFT],
        ["紧急\n联系人", "姓名", "", LEFT, LEFT],
        [UP, "联系电话", "", LEFT, LEFT],
        ["部门意见", "\n\n负责人签字：            年  月  日", LEFT, LEFT, LEFT],
        widths=[1500, 2200, 1600, 1900, 1600],
        height=640,
        settings=CENTRED,
    ),
    "注：本表一式两份，请如实填写。",
)


def layout_of(path):
    body = etree.fromstring(parts_of(path)["word/document.xml"])
    return [
        etree.tostring(each)
        for each in body.iter(*(f"{W}{name}" for name in ("pPr", "tblPr", "trPr", "tcPr", "sectPr")))
    ]


class StaffForms(OfficeJob):
    request = "按 花名册.xlsx 给每个人填一份总部的 登记表.docx，存为 登记表/<姓名>.docx。填表日期写 2026 年 3 月 5 日。"

    def prepare(self, desk):
        chance, self.people = random.Random(35), []
        for name in NAMES:
            born = date(1975, 1, 1) + timedelta(chance.randrange(9000))
            phones = [f"13{chance.randrange(10**9):09}" for _ in range(2)]
            cells = [name, chance.choice("男女"), born, an_id_number(chance, born), chance.choice(["财务部", "市场部"])]
            cells += [
                phones[0],
                chance.choice(["已婚", "未婚"]),
                chance.randrange(60, 99) * 100,
                f"{name[0]}平",
                phones[1],
            ]
            self.people.append(dict(zip(COLUMNS, cells, strict=True)))
        rows = [COLUMNS, *(list(person.values()) for person in self.people)]
        desk.write({"花名册.xlsx": workbook_of(rows), "登记表.docx": FORM})

    def script(self):
        values = {name: f"{{{{{name}}}}}" for name in ("姓名", "性别", "出生日期", "婚姻状况", "月薪")}
        values |= {
            "所在部门": "{{部门}}",
            "身份证号码": "{{身份证号}}",
            "联系电话": "{{手机}}",
            "填表日期": "2026-03-05",
        }
        values["紧急联系人"] = {"姓名": "{{联系人}}", "联系电话": "{{联系人电话}}"}
        steps = [{"action": "fill", "values": values}]
        return [
            calls("read_file", path="登记表.docx"),
            calls(
                "edit_document", path="登记表.docx", steps=steps, sql="FROM '花名册.xlsx'", save_as="登记表/{姓名}.docx"
            ),
            says("已为 6 个人各填好一份。"),
        ]

    def check(self, desk, answer):
        original = desk.root / "登记表.docx"
        assert original.read_bytes() == FORM
        for person in self.people:
            path, born = desk.root / f"登记表/{person['姓名']}.docx", person["出生日期"]
            _, heading, rows, _ = shown(path)
            rows = [[cell.replace(" ", "") for cell in row] for row in rows]
            assert f"«{person['部门']}" in heading
            assert heading.replace(" ", "").endswith("2026年3月5日")
            assert [rows[0][1], rows[2][1], rows[3][1]] == [person[key] for key in ("姓名", "身份证号", "手机")]
            assert rows[1][1] == f"{born.year}年{born.month}月{born.day}日"
            assert f"☑{person['性别']}" in rows[0][3]
            assert f"☑{person['婚姻状况']}" in rows[1][3]
            assert rows[3][3].replace(",", "") == f"{person['月薪']}元"
            assert [rows[4][2], rows[5][2]] == [person["联系人"], person["联系人电话"]]
            assert layout_of(path) == layout_of(original)
            assert {name for name, part in parts_of(path).items() if part != parts_of(original)[name]} == {
                "word/document.xml"
            }
        assert_valid(path, original)


def test_head_offices_form_is_filled_for_each_person(desk, model):
    StaffForms().attempt(desk, model)


def test_without_values_each_column_fills_the_label_of_its_name(desk):
    desk.write({"a.csv": "Name,Town\nAda,Ely\nBo,York\n", "form.docx": form("Name:", [["Town", ""]])})
    desk.perform(
        "edit_document", path="form.docx", steps=[{"action": "fill"}], sql="FROM 'a.csv'", save_as="{Name}.docx"
    )
    assert shown(desk.root / "Bo.docx") == ["Name: Bo", [["Town", "York"]]]


@pytest.mark.slow
@needs_libreoffice
def test_the_printed_words_stay_where_they_were_on_the_page(desk, model, tmp_path):
    StaffForms().attempt(desk, model)
    places = []
    for file in converted([desk.root / "登记表.docx", desk.root / "登记表/欧阳晓东.docx"], "pdf", tmp_path):
        with pdfium.PdfDocument(file) as pdf:
            page = pdf[0]
            text = page.get_textpage()
            starts = (text.search(words).get_next()[0] for words in ("婚姻状况", "负责人签字", "本表一式"))
            places.append([len(pdf), *(side for start in starts for side in text.get_charbox(start))])
    assert places[1] == pytest.approx(places[0], abs=1)
