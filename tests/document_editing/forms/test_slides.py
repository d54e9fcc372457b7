"""Blanks on slides."""

import pptx
import pytest
from pptx.util import Cm

from tests.support.documents import saved
from tests.support.schemas import assert_valid


def deck(text="", table=""):
    presentation = pptx.Presentation()
    slide = presentation.slides.add_slide(presentation.slide_layouts[6])
    slide.shapes.add_textbox(Cm(1), Cm(1), Cm(20), Cm(4)).text = text
    if rows := [row.split("|") for row in table.splitlines()]:
        cells = slide.shapes.add_table(len(rows), len(rows[0]), Cm(1), Cm(6), Cm(20), Cm(4)).table
        for down, row in enumerate(rows):
            for across, words in enumerate(row):
                cells.cell(down, across).text = words
    return saved(presentation)


def shown(path):
    box, *tables = pptx.Presentation(path).slides[0].shapes
    return box.text + "\n".join("|".join(cell.text for cell in row.cells) for each in tables for row in each.table.rows)


def fill(desk, content, values):
    desk.write({"a.pptx": content})
    return desk.tool("edit_document", path="a.pptx", steps=[{"action": "fill", "values": values}])


@pytest.mark.parametrize(
    ("form", "values", "filled"),
    [
        ({"text": "姓名：____ 部门：____"}, {"部门": "财务", "姓名": "王芳"}, "姓名：王芳 部门：财务"),
        ({"text": "Owner:\nDue: "}, {"Owner": "<b>Ann</b>", "Due": "Friday"}, "Owner: <b>Ann</b>\nDue: Friday"),
        (
            {"table": "姓 名||性别|\n电话||备注：|"},
            {"姓名": "甲", "性别": "女", "备注": 7},
            "姓 名|甲|性别|女\n电话||备注：|7",
        ),
        ({"table": "Item|Value\nOwner|"}, {"Owner": "Ann"}, "Item|Value\nOwner|Ann"),
        ({"table": "Task|Who\n|\n|"}, {"Task": ["a", "b"], "Who": ["c"]}, "Task|Who\na|c\nb|"),
        ({"table": "Zone|Plan|Done\nEast||\nWest||"}, {"West Done": 5}, "Zone|Plan|Done\nEast||\nWest||5"),
    ],
)
def test_a_value_goes_into_the_blank_of_its_label(desk, form, values, filled):
    content = deck(**form)
    assert fill(desk, content, values)["ok"]
    assert shown(desk.root / "a.pptx") == filled
    assert_valid(desk.root / "a.pptx", content)


@pytest.mark.parametrize(
    ("form", "label", "cause"),
    [
        ({"text": "Name: ____"}, "Phone", "Its labels are: “Name”"),
        ({"text": "Risks:\nLate delivery"}, "Risks", "no blank"),
        ({"table": "Zone|Plan|Done\nEast||\nWest||"}, "Plan", "East Plan"),
        ({"table": "Zone|Plan|Done\nEast||"}, "East", "no blank"),
    ],
)
def test_a_label_that_names_no_one_blank_changes_nothing(desk, form, label, cause):
    content = deck(**form)
    assert cause in fill(desk, content, {label: "x"})["error"]["message"]
    assert (desk.root / "a.pptx").read_bytes() == content
