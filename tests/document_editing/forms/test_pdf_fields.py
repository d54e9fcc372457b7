"""PDF forms."""

import shutil
import subprocess
from io import BytesIO

import pypdfium2 as pdfium
import pytest
from pypdf import PdfReader, PdfWriter
from pypdf.generic import NameObject, TextStringObject

from tests.support.documents import drawn


def application(canvas):
    fields = canvas.acroForm
    printed = [
        (50, 760, "姓"),
        (80, 760, "名："),
        (300, 760, "邮编"),
        (50, 720, "性别"),
        (140, 720, "男"),
        (200, 720, "女"),
    ]
    printed += [
        (50, 680, "Hobbies:"),
        (140, 680, "Chess"),
        (220, 680, "Tennis"),
        (50, 640, "Team"),
        (50, 600, "个人简介"),
    ]
    for x, y, text in [*printed, (50, 480, "Item"), (200, 480, "Cost")]:
        canvas.drawString(x, y, text)
    look = {"height": 18, "fontSize": 11}
    fields.textfield(name="Text1", x=120, y=755, **look)
    fields.textfield(name="Text2", x=340, y=755, maxlen=6, fieldFlags="comb", **look)
    for x, state in ((120, "M"), (180, "F")):
        fields.radio(name="Group1", value=state, x=x, y=716, size=14, selected=state == "M")
    for x in (120, 200):
        fields.checkbox(name=f"Check{x}", x=x, y=676, size=14)
    fields.choice(name="Drop1", value="H", options=[("HR", "H"), ("Sales", "S")], x=120, y=635, **look)
    fields.textfield(name="Text3", x=50, y=530, width=200, height=62, fieldFlags="multiline", maxlen=0, fontSize=11)
    fields.textfield(name="staff.id", tooltip="Staff number", x=340, y=560, **look)
    fields.textfield(name="Office", value="Ely", fieldFlags="readOnly", x=340, y=530, **look)
    for row, y in enumerate((455, 435)):
        for x in (50, 200):
            fields.textfield(name=f"Cell{x}_{row}", x=x, y=y, **look)


ABOUT = "我在财务部工作了十年，负责预算、报销和年度审计。I also look after the payroll."
VALUES = {"姓名": "张三", "邮编": "100080", "性别": "女", "Hobbies": ["Tennis"], "Team": "Sales", "个人简介": ABOUT}
VALUES |= {"Staff number": 7, "Item": ["Pen", "Ink"], "Cell200_1": "4.50"}


def values_in(path):
    return {name: field["/V"] for name, field in PdfReader(path).get_fields().items() if field.get("/V")}


def test_fields_are_found_by_name_tooltip_or_printed_label_and_stay_fields(desk, fill):
    assert fill(drawn(application), VALUES).get("error") is None
    assert values_in(desk.root / "out.pdf") == {
        "Text1": "张三",
        "Text2": "100080",
        "Group1": "/F",
        "Check120": "/Off",
        "Check200": "/Yes",
        "Drop1": "S",
        "Text3": ABOUT,
        "staff.id": "7",
        "Office": "Ely",
        "Cell50_0": "Pen",
        "Cell50_1": "Ink",
        "Cell200_1": "4.50",
    }


def crowded(canvas):
    fields = canvas.acroForm
    for x, y, text in (
        (50, 760, "爱好：棋"),
        (115, 760, "网球"),
        (50, 740, "部门：________________"),
        (50, 720, "甲方"),
        (250, 720, "乙方"),
    ):
        canvas.drawString(x, y, text)
    for x in (93, 138):
        fields.checkbox(name=f"Check{x}", x=x, y=758, size=11)
    fields.choice(name="Drop1", value="a", options=["a", "b"], x=82, y=736, height=16, fontSize=10)
    for x in (50, 250):
        canvas.drawString(x, 700, "电话")
        fields.textfield(name=f"Text{x}", x=x + 25, y=696, height=16, fontSize=0)


def test_options_may_come_before_their_boxes_and_a_label_may_stand_twice(desk, fill):
    writer = PdfWriter(clone_from=BytesIO(drawn(crowded)))
    writer.pages[0]["/Annots"][2].get_object()["/Opt"][1] = TextStringObject("市场部")
    writer.write(content := BytesIO())
    assert fill(content.getvalue(), {"爱好": "棋", "部门": "市场部", "乙方 电话": "139"}).get("error") is None
    assert values_in(desk.root / "out.pdf") == {
        "Check93": "/Yes",
        "Check138": "/Off",
        "Drop1": "市场部",
        "Text250": "139",
    }


def test_reading_names_the_empty_fields_and_the_options_of_lists(desk):
    desk.write({"form.pdf": drawn(application)})
    [told] = desk.tool("read_file", path="form.pdf")["notes"]
    assert "Text1, Text2, Drop1 (HR / Sales), Text3, Staff number, Cell50_0" in told


def test_chinese_is_drawn_in_a_font_that_the_file_holds(desk, fill):
    assert fill(drawn(application), {"Text1": "张三"})["ok"]
    widget = PdfReader(desk.root / "out.pdf").pages[0]["/Annots"][0].get_object()
    [font] = widget["/AP"]["/N"]["/Resources"]["/Font"].values()
    assert "/FontFile2" in font.get_object()["/DescendantFonts"][0].get_object()["/FontDescriptor"]
    with pdfium.PdfDocument(desk.root / "out.pdf") as pdf:
        pdf.init_forms()
        page = pdf[0]
        page.flatten()
        pdf.save(flat := BytesIO())
    assert "张三" in PdfReader(flat).pages[0].extract_text()


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="NOT TESTED in poppler, which is not installed")
def test_a_form_that_leaves_drawing_to_the_viewer_or_to_xfa_still_shows_its_values(desk, fill):
    writer = PdfWriter(clone_from=BytesIO(drawn(application)))
    writer.set_need_appearances_writer(True)
    writer.root_object["/AcroForm"][NameObject("/XFA")] = TextStringObject("old values")
    for widget in writer.pages[0]["/Annots"]:
        if widget.get_object().get("/FT") == "/Tx":
            del widget.get_object()["/AP"]
    writer.write(content := BytesIO())
    assert "XFA" in fill(content.getvalue(), {"姓名": "张三"})["notes"][0]
    text = subprocess.run(["pdftotext", desk.root / "out.pdf", "-"], capture_output=True, check=True).stdout.decode()
    assert "张三" in text
    assert "Ely" in text


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"电话": "1"}, "Its labels are: “姓名”, “邮编”, “性别”, “Hobbies”, “Team”"),
        ({"性别": ["男", "女"]}, "takes only one"),
        ({"Team": "IT"}, "Its options are: “HR”, “Sales”"),
        ({"邮编": "1234567"}, "room for 6"),
        ({"姓名": "长" * 40}, "does not fit"),
        ({"Office": "York"}, "has locked"),
    ],
)
def test_a_value_that_the_form_cannot_take_is_an_error(fill, values, message):
    assert message in fill(drawn(application), values)["error"]["message"]


def test_a_print_of_a_form_is_said_to_have_no_fields(fill):
    assert "has no form fields" in fill(drawn([(50, 700, "Name: ______")]), {"Name": "Ada"})["error"]["message"]


@pytest.mark.slow
def test_every_rows_form_goes_into_one_file_with_its_own_values(desk, fill):
    assert fill(drawn(application), None, sql="FROM (VALUES (1, '张三'), (2, '李四')) t(序号, 姓名)")["ok"]
    values = values_in(desk.root / "out.pdf")
    assert (len(PdfReader(desk.root / "out.pdf").pages), values["Text1"], values["Text1_2"]) == (2, "张三", "李四")


@pytest.mark.slow
def test_a_date_is_spread_over_its_fields_and_a_sum_is_spelled_out(desk, fill):
    def receipt(canvas):
        for x, text in ((50, "日期："), (132, "年"), (192, "月"), (252, "日"), (300, "金额（大写）")):
            canvas.drawString(x, 760, text)
        for x, width in ((90, 40), (150, 40), (210, 40), (380, 150)):
            canvas.acroForm.textfield(name=f"Text{x}", x=x, y=755, width=width, height=18, fontSize=11)

    assert fill(drawn(receipt), {"日期": "2026-03-05", "金额": 80}).get("error") is None
    assert values_in(desk.root / "out.pdf") == {"Text90": "2026", "Text150": "3", "Text210": "5", "Text380": "捌拾元整"}
