"""Adding, copying, renaming, moving, hiding and deleting whole sheets."""

import io
import re
from datetime import datetime

import openpyxl
import pytest
import xlsxwriter
from PIL import Image

from tests.support.edited import EditedWorkbook
from tests.support.schemas import assert_valid
from tests.support.stored import calculated_workbook
from tests.support.zip_parts import parts_changed, parts_of, with_part, with_parts

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:openpyxl")
MONTHS = {"Jan": [[1]], "Feb": [[20]], "Mar": [[300]], "Total": [[("=SUM(Jan:Mar!A1)", 321), ("=Feb!A1*2", 40)]]}


def furnish(book):
    """Data gets one of everything that a sheet can hold, and Report refers to it from everywhere."""
    data, report = book.get_worksheet_by_name("Data"), book.get_worksheet_by_name("Report")
    Image.new("RGB", (4, 4), "red").save(picture := io.BytesIO(), "PNG")
    data.add_table("A1:B3", {"name": "Sales", "columns": [{"header": "Name"}, {"header": "Amount"}]})
    data.merge_range("A6:B6", "Title", book.add_format({"bold": True, "bg_color": "#FFFF00", "border": 1}))
    data.write("A7", 0.5, book.add_format({"num_format": '0.0"万"'}))
    data.write_rich_string("A8", "plain ", book.add_format({"italic": True}), "slanted")
    data.set_column("A:A", 30)
    data.write_comment("A2", "a remark")
    data.insert_image("H1", "red.png", {"image_data": picture})
    red = book.add_format({"font_color": "#FF0000"})
    data.conditional_format("B2:B3", {"type": "cell", "criteria": ">", "value": 1, "format": red})
    data.data_validation("F1", {"validate": "list", "source": "=Lists!$A$1:$A$2"})
    data.print_area("A1:E8")
    data.set_landscape()
    book.define_name("Amounts", "=Data!$B$2:$B$3")
    book.define_name("Rate", "=Lists!$B$1")
    book.define_name("Report!Own", "=Report!$A$1")
    for sheet in (data, report):
        chart = book.add_chart({"type": "column"})
        chart.add_series({"values": "=Data!$B$2:$B$3", "categories": "=Lists!$A$1:$A$2", "name": "=Lists!$A$1"})
        sheet.insert_chart("H5", chart)
    report.write_url("C1", "internal:Data!A1", string="back")
    report.add_sparkline("D1", {"range": "Data!B2:B3"})
    report.data_validation("E1", {"validate": "list", "source": "=Data!$A$2:$A$3"})


def furnished():
    sums = [("=SUM(Sales[Amount])", 3), ("=SUM(Amounts)+Data!B2", 4)]
    data = [["Name", "Amount", "", *sums], ["Zhang Wei", 1, "", ("=Lists!B1*B2", 7), ("=Rate", 7)], ["Li Na", 2]]
    data[2] += ["", ('=Lists!A1&"!"', "north!")]
    report = [[("=Data!B2+1", 2), ("=SUM(Sales[Amount])", 3)]]
    return calculated_workbook(furnish, Data=data, Lists=[["north", 7], ["south"]], Report=report)


@pytest.fixture
def book(desk):
    return EditedWorkbook(desk)


def step(action, **fields):
    return {"action": action, **fields}


def run(book, *steps, **arguments):
    result = book.edit(steps=list(steps), approve="allow", **arguments)
    assert_valid(book.path, book.original)
    return result


def opened(book):
    return openpyxl.load_workbook(book.path, rich_text=True)


def text_of(book, pattern=""):
    return "".join(part.decode(errors="ignore") for name, part in parts_of(book.path).items() if pattern in name)


@pytest.mark.parametrize(
    ("place", "at"),
    [({}, 4), ({"position": 1}, 0), ({"position": "last"}, 4), ({"position": 99}, 4), ({"before": "total"}, 3)],
)
def test_a_sheet_is_added_at_its_place(book, place, at):
    run(book.holding(calculated_workbook(**MONTHS)), step("add_sheet", name="New", **place))
    assert (opened(book).sheetnames.index("New"), opened(book).active.title) == (at, "Jan")


def test_the_calls_sheet_may_be_made_by_a_step(book):
    steps = step("copy_sheet", sheet="Mar", to="Apr"), step("set_cells", cells={"A1": 4})
    assert run(book.holding(calculated_workbook(**MONTHS)), *steps, sheet="Apr")["sheet"] == "Apr"
    assert (book.cells("Mar"), book.cells("Apr")) == ({"A1": 300}, {"A1": 4})


def test_every_reference_follows_a_new_name(book):
    run(book.holding(furnished()), step("rename_sheet", sheet="Data", to="Bob's 数据"))
    assert not re.search(r"\bData\b", text_of(book, ".xml"))
    assert book.cells("Report", formulas=True)["A1"] == "='Bob''s 数据'!B2+1"
    assert book.cells("Report")["A1"] == 2
    assert "<vt:lpstr>Bob's 数据</vt:lpstr>" in text_of(book, "app.xml")


@pytest.mark.parametrize(("name", "written"), [("一月", "一月:Mar"), ("1月", "'1月:Mar'"), ("Q1", "'Q1:Mar'")])
def test_a_name_is_quoted_where_excel_needs_it(book, name, written):
    run(book.holding(calculated_workbook(**MONTHS)), step("rename_sheet", to=name))
    assert book.cells("Total", formulas=True)["A1"] == f"=SUM({written}!A1)"


def test_later_steps_see_the_new_name(book):
    steps = step("set_cells", cells={"B1": 1}), step("rename_sheet", to="二月"), step("set_cells", cells={"A1": 50})
    result = run(book.holding(calculated_workbook(**MONTHS)), *steps, sheet="feb")
    assert (result["sheet"], book.cells("二月")) == ("二月", {"A1": 50, "B1": 1})
    assert book.cells("Total") == {"A1": 351, "B1": 100}


def test_two_sheets_can_swap_names(book):
    names = ("Jan", "x"), ("Feb", "Jan"), ("x", "Feb")
    run(book.holding(calculated_workbook(**MONTHS)), *(step("rename_sheet", sheet=old, to=new) for old, new in names))
    assert (book.cells("Total", formulas=True)["B1"], book.cells("Jan")) == ("=Jan!A1*2", {"A1": 20})


def test_a_rename_that_breaks_a_name_in_a_text_asks_first(book):
    book.holding(calculated_workbook(Jan=[[1]], Total=[[('=INDIRECT("Jan!A1")', 1)]]))
    book.refuses(steps=[step("rename_sheet", to="一月")], approve="deny")
    assert "Total!A1" in run(book, step("rename_sheet", to="一月"))["warnings"][0]


@pytest.mark.parametrize(
    ("change", "formula", "total"),
    [
        (step("move_sheet", sheet="Feb", position="last"), "=SUM(Jan:Mar!A1)", 301),
        (step("move_sheet", sheet="Jan", after="Mar"), "=SUM(Feb:Mar!A1)", 320),
        (step("move_sheet", sheet="Jan", after="Feb"), "=SUM(Jan:Mar!A1)", 301),
        (step("copy_sheet", sheet="Feb", after="Feb"), "=SUM(Jan:Mar!A1)", 341),
        (step("delete_sheet", sheet="Mar"), "=SUM(Jan:Feb!A1)", 21),
        (step("delete_sheet", sheet="Feb"), "=SUM(Jan:Mar!A1)", 301),
    ],
)
def test_a_span_of_sheets_is_what_lies_between_its_ends(book, change, formula, total):
    result = run(book.holding(calculated_workbook(**MONTHS)), change)
    assert (book.cells("Total", formulas=True)["A1"], book.cells("Total")["A1"]) == (formula, total)
    assert "Total!A1" in " ".join(result["warnings"])


def test_a_sheets_own_names_stay_with_it_when_it_moves(book):
    run(book.holding(furnished()), step("move_sheet", sheet="Report", position=1))
    moved = opened(book)
    assert (moved.sheetnames, moved.active.title) == (["Report", "Data", "Lists"], "Data")
    assert (list(moved["Report"].defined_names), moved["Data"].print_area) == (["Own"], "'Data'!$A$1:$E$8")
    assert parts_changed(book.original, book.path) == {"xl/workbook.xml", "docProps/app.xml"}


def test_hiding_the_sheet_in_front_brings_the_next_forward(book):
    run(book.holding(calculated_workbook(**MONTHS)), step("hide_sheet", sheet="Jan"))
    assert [sheet.title for sheet in opened(book) if sheet.sheet_view.tabSelected] == ["Feb"]
    assert (opened(book)["Jan"].sheet_state, opened(book).active.title) == ("hidden", "Feb")
    run(book, step("hide_sheet", sheet="Jan", hidden=False))
    assert opened(book)["Jan"].sheet_state == "visible"


def test_a_tab_takes_a_colour_and_loses_it(book):
    run(book.holding(calculated_workbook(**MONTHS)), step("color_tab", sheet="Feb", color="red"))
    assert opened(book)["Feb"].sheet_properties.tabColor.rgb == "FFFF0000"
    run(book, step("color_tab", sheet="Feb", color="none"))
    assert opened(book)["Feb"].sheet_properties.tabColor is None


def test_deleting_asks_first_and_names_what_breaks(book):
    book.holding(furnished()).refuses(steps=[step("delete_sheet", sheet="Data")], approve="deny")
    result = run(book, step("delete_sheet", sheet="Data"))
    assert "Deleted the sheet Data, with 6 rows." in result["notes"]
    assert all(each in " ".join(result["warnings"]) for each in ("Report!A1", "Amounts", "chart", "sparkline"))
    assert book.cells("Report", formulas=True) == {"A1": "=#REF!+1", "B1": "=SUM(#REF!)", "C1": "back"}
    assert book.cells("Report")["A1"] == "#REF!"
    assert list(opened(book)["Report"].defined_names) == ["Own"]


def test_a_deleted_sheet_leaves_nothing_behind(book):
    run(book.holding(furnished()), step("delete_sheet", sheet="Data"))
    assert not re.search(r"Zhang Wei|a remark|\bData\b|Print_Area", text_of(book))
    assert not [name for name in parts_of(book.path) if re.search("media|comments|table|vml|chart1", name)]


def test_the_pictures_that_wps_shows_in_its_cells_go_with_a_sheet(book):
    kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    shown = {name: [[(f'=_xlfn.DISPIMG("ID_{name}",1)', "x")]] for name in ("One", "Two")}
    pictures = "".join(f'<cellImage><cNvPr name="ID_{name}"/><blip r:embed="{name}"/></cellImage>' for name in shown)
    links = "".join(f'<Relationship Id="{name}" Type="{kinds}/image" Target="media/{name}.xml"/>' for name in shown)
    to_list = '<Relationship Id="x" Type="http://www.wps.cn/officeDocument/2020/cellImage" Target="cellimages.xml"/></R'
    content = with_part(
        calculated_workbook(**shown), "xl/_rels/workbook.xml.rels", lambda xml: xml.replace("</R", to_list)
    )
    parts = {f"xl/media/{name}.xml": "<picture/>" for name in shown} | {
        "xl/cellimages.xml": f'<cellImages xmlns:r="{kinds}">{pictures}</cellImages>',
        "xl/_rels/cellimages.xml.rels": f"<Relationships>{links}</Relationships>",
    }
    run(book.holding(with_parts(content, parts)), step("delete_sheet", sheet="One"))
    assert [name for name in parts_of(book.path) if "media" in name] == ["xl/media/Two.xml"]


def test_a_sheets_own_chart_is_not_said_to_break(book):
    result = run(book.holding(furnished()), step("delete_sheet", sheet="Report"), step("delete_sheet", sheet="Data"))
    assert "chart" not in " ".join(result["warnings"])


def test_a_deleted_sheets_name_can_be_used_again(book):
    steps = step("delete_sheet"), step("set_cells", cells={"B1": "new"})
    run(book.holding(calculated_workbook(**MONTHS)), *steps, sheet="Feb")
    assert (book.cells("Feb"), book.cells("Total")["B1"]) == ({"B1": "new"}, "#REF!")


def assert_furnished(sheet):
    title = sheet["A6"]
    assert (title.font.b, title.fill.fgColor.rgb, title.border.top.style) == (True, "FFFFFF00", "thin")
    assert (sheet["A7"].number_format, sheet["A8"].value[1].font.i) == ('0.0"万"', True)
    assert (str(sheet.merged_cells), round(sheet.column_dimensions["A"].width)) == ("A6:B6", 31)
    assert [rule.dxf.font.color.rgb for each in sheet.conditional_formatting for rule in each.rules] == ["FFFF0000"]
    assert (sheet["A2"].comment.text, len(sheet._images), len(sheet._charts)) == ("a remark", 1, 1)
    assert (sheet.print_area, sheet.page_setup.orientation) == (f"'{sheet.title}'!$A$1:$E$8", "landscape")
    assert sheet._charts[0].series[0].val.numRef.f == f"{sheet.title}!$B$2:$B$3"
    assert not sheet.sheet_view.tabSelected


def test_a_copy_has_everything_and_stands_on_its_own(book):
    steps = step("copy_sheet", sheet="Data", to="Twin"), step("set_cells", cells={"Twin!B2": 10})
    run(book.holding(furnished()), *steps)
    assert_furnished(twin := opened(book)["Twin"])
    assert [twin[cell].value for cell in ("D1", "E1")] == ["=SUM(Sales_2[Amount])", "=SUM(Amounts)+Twin!B2"]
    assert [book.cells("Twin")[cell] for cell in ("D1", "E1", "D2")] == [12, 22, 70]
    assert [book.cells("Data")[cell] for cell in ("D1", "E1", "D2")] == [3, 4, 7]


def test_one_step_makes_many_copies(book):
    steps = (
        step("copy_sheet", sheet="Data", to=["East", "West"], after="Data"),
        step("set_cells", cells={"West!B2": 10}),
    )
    run(book.holding(furnished()), *steps)
    assert opened(book).sheetnames[:3] == ["Data", "East", "West"]
    assert [list(opened(book)[name].tables) for name in ("East", "West")] == [["Sales_2"], ["Sales_3"]]
    assert [book.cells(name)["D1"] for name in ("Data", "East", "West")] == [3, 3, 12]
    assert_furnished(opened(book)["West"])


def test_a_copy_has_what_earlier_steps_wrote_and_a_name_like_excels(book):
    run(book.holding(calculated_workbook(**MONTHS)), step("set_cells", cells={"A1": 5}), step("copy_sheet"))
    assert book.cells("Jan (2)") == {"A1": 5}


def test_a_sheet_from_another_workbook_never_reads_a_namesake(book):
    book.desk.write({"b.xlsx": furnished()})
    book.holding(calculated_workbook(lambda own: own.define_name("Rate", "=99"), Lists=[["other", 1000]]))
    result = run(book, step("copy_sheet", sheet="Data", **{"from": "b.xlsx"}))
    assert_furnished(data := opened(book)["Data"])
    assert [data[cell].value for cell in ("D1", "D2", "E2", "D3")] == ["=SUM(Sales[Amount])", 7, 7, "north!"]
    assert data.defined_names["Amounts"].value == "Data!$B$2:$B$3"
    assert data.data_validations.dataValidation[0].formula1 == '"north,south"'
    assert "Lists" not in text_of(book, "chart")
    assert "south" in text_of(book, "chart")
    assert all(cell in result["warnings"][0] for cell in ("D2", "E2", "D3"))


def test_another_workbooks_theme_colours_and_dates_stay_what_they_were(book):
    with xlsxwriter.Workbook(file := io.BytesIO(), {"date_1904": True}) as other:
        other.add_worksheet("Old").write("A1", datetime(2020, 5, 1), other.add_format({"num_format": "yyyy-mm-dd"}))
    recoloured = with_part(
        file.getvalue(), "xl/theme/theme1.xml", lambda xml: xml.replace('lastClr="000000"', 'lastClr="123456"')
    )
    book.desk.write({"b.xlsx": recoloured})
    run(book.holding(calculated_workbook(**MONTHS)), step("copy_sheet", **{"from": "b.xlsx"}))
    cell = opened(book)["Old"]["A1"]
    assert (cell.value, cell.font.color.rgb) == (datetime(2020, 5, 1), "FF123456")


def test_a_csv_file_is_left_to_a_query(book):
    book.desk.write({"b.csv": "name,amount\nLi,5\n"})
    book.holding(calculated_workbook(**MONTHS))
    assert "write_query" in book.refuses(steps=[step("copy_sheet", **{"from": "b.csv"})])


@pytest.mark.parametrize(
    ("wrong", "told"),
    [
        (step("rename_sheet", sheet="Nope", to="x"), "Nope"),
        (step("delete_sheet", sheet="Nope"), "Nope"),
        (step("rename_sheet", to="two"), "already"),
        (step("add_sheet", sheet="Two"), "already"),
        (step("copy_sheet", to="a/b"), "can't name a sheet"),
        (step("copy_sheet", to=["x", "X"]), "already"),
        (step("copy_sheet", **{"from": "One"}), "give it as `sheet`"),
        (step("move_sheet"), "give position"),
        (step("hide_sheet", sheet="One"), "one visible sheet"),
        (step("delete_sheet", sheet="One"), "one visible sheet"),
        (step("copy_sheet", **{"from": "../outside.xlsx"}), "outside"),
    ],
)
def test_a_wrong_step_changes_nothing(book, wrong, told):
    book.holding(calculated_workbook(lambda own: own.get_worksheet_by_name("Two").hide(), One=[[1]], Two=[[2]]))
    assert told in book.refuses(steps=[wrong], approve="allow")


@pytest.mark.parametrize("change", [step("rename_sheet", to="x"), step("copy_sheet"), step("delete_sheet")])
def test_a_protected_structure_is_refused(book, change):
    lock = '<workbookProtection lockStructure="1"/><bookViews>'
    book.holding(
        with_part(calculated_workbook(**MONTHS), "xl/workbook.xml", lambda xml: xml.replace("<bookViews>", lock))
    )
    assert "structure is protected" in book.refuses(steps=[change], approve="allow")
