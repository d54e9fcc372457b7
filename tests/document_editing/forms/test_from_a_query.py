"""A form for each row of a query."""

import pytest

from tests.support.forms import bulleted, bullets, form, shown
from tests.support.schemas import assert_valid
from tests.support.word import a_picture, bytes_of, opened

pytestmark = pytest.mark.slow

STAFF = "FROM (VALUES (1, '张三', '007', '会计'), (2, '李四', NULL, '出纳')) t(序号, 姓名, 工号, 职务)"


def test_columns_that_the_form_does_not_ask_for_are_left_out(desk, fill):
    result = fill(form("姓名：    工号：", [["单位", "职务"], ["", ""], ["", ""]]), None, sql=f"{STAFF} LIMIT 1")
    assert shown(desk.root / "out.docx") == ["姓名：张三  工号：007", [["单位", "职务"], ["", ""], ["", ""]]]
    assert "were left out: “序号”, “职务”" in result["notes"][0]


def test_a_form_that_is_a_table_takes_the_columns_in_its_first_row(desk, fill):
    assert fill(form([["姓名", "职务"], ["", ""], ["", ""]]), None, sql=f"{STAFF} LIMIT 1")["ok"]
    assert shown(desk.root / "out.docx") == [[["姓名", "职务"], ["张三", "会计"], ["", ""]]]


@pytest.mark.parametrize(("values", "message"), [(None, "No column"), ({"姓名": "{{姓名}}"}, "no blank for “姓名”")])
def test_a_query_that_fills_nothing_or_a_missing_label_is_an_error(fill, values, message):
    assert message in fill(form("电话："), values, sql=STAFF)["error"]["message"]


def test_every_rows_form_goes_into_one_file_with_its_own_header_ticks_and_photo(desk, fill):
    desk.write({"1.png": a_picture((30, 40)), "2.png": a_picture((40, 30))})
    (path := desk.root / "form.docx").write_bytes(
        form([["姓名", ""], ["照片", ""]], bulleted("会计"), bulleted("出纳"))
    )
    document = opened(path)
    document.sections[0].header.paragraphs[0].text = "工号："
    values = {"姓名": "{{姓名}}", "工号": "{{工号}}", "照片": "{{序号}}.png", "会计": "{{是会计}}"}
    assert fill(bytes_of(document), values, sql=f"SELECT *, 职务 = '会计' AS 是会计 {STAFF}")["ok"]
    assert_valid(out := desk.root / "out.docx", path)
    filled = opened(out)
    assert [table.cell(0, 1).text for table in filled.tables] == ["张三", "李四"]
    assert [section.header.paragraphs[0].text for section in filled.sections] == ["工号：007", "工号："]
    assert bullets(out) == ["F0FE", "F0A8", "F0A8", "F0A8"]
    photos = [filled.part.related_parts[link].blob for link in filled.element.xpath("//a:blip/@r:embed")]
    assert photos == [(desk.root / name).read_bytes() for name in ("1.png", "2.png")]


def test_the_form_itself_is_not_replaced_by_many_copies(desk):
    desk.write({"form.docx": form("姓名：")})
    result = desk.tool("edit_document", path="form.docx", steps=[{"action": "fill"}], sql=STAFF, approve="allow")
    assert "put a column in save_as" in result["error"]["message"]
