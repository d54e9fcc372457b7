import io

import openpyxl
import pytest
from PIL import Image

from tests.support.libreoffice import converted, needs_libreoffice
from tests.support.paperwork import merged_workbook, saved
from tests.support.schemas import assert_valid
from tests.support.stored import calculated_workbook
from tests.support.styled_sheets import all_text_in, built, look_of, rows_of, sheet_of

pytestmark = pytest.mark.filterwarnings("ignore:.* extension is not supported")

HEADER = ["Region", "Customer", "Amount"]
SALES = [["East", "Acme", 10], ["West", "Bolt", 200], ["East", "Cove", 3000], ["West", "Dune", 40000]]


@pytest.fixture
def split(desk):
    """Splits a workbook by region, and gives the result."""

    def run(workbook, rest="", save_as="out/"):
        if workbook:
            desk.write({"a.xlsx": workbook})
        name = f"'a.xlsx{rest}'" if rest.startswith("?") else f"'a.xlsx' {rest}"
        result = saved(desk, f"SELECT * FROM {name}", save_as, split_by="Region", approve="allow")
        for each in result["saved"]:
            assert_valid(desk.root / each["path"])
        return result

    return run


def east(desk, *, values=True):
    return rows_of(desk.root / "out/East.xlsx", values=values)


def test_a_formula_that_would_change_keeps_its_value_and_the_others_stay_live(desk, split):
    rows = [["Rate", 0.5], [], [*HEADER, "Tax", "Share", "Running", "Owner", "Number"]]
    for row, sale in enumerate(SALES, 4):
        formulas = (
            f"=C{row}*Rate",
            f"=C{row}/C$8",
            f"=SUM(C$4:C{row})",
            f"=VLOOKUP(B{row},Owners!A:B,2,0)",
            "=ROW()-3",
        )
        running = sum(each[2] for each in SALES[: row - 3])
        rows.append([*sale, *zip(formulas, (sale[2] / 2, 0.25, running, f"{sale[1]} Jr", row - 3), strict=True)])
    rows.append(["Total", None, ("=SUM(C4:C7)", 43210)])
    owners = [[each[1], f"{each[1]} Jr"] for each in SALES]
    result = split(calculated_workbook(lambda book: book.define_name("Rate", "=Data!$B$1"), Data=rows, Owners=owners))
    assert east(desk, values=False)[4] == ["East", "Cove", 3000, "=C5*$B$1", 0.25, 3210, "Cove Jr", 3]
    assert (east(desk)[4][3], east(desk)[5][2]) == (1500, 3010)
    assert "columns E, F, G, H " in result["warnings"][0]
    assert "Bolt" not in all_text_in(desk.root / "out/East.xlsx")


def test_subtotals_go_with_their_records_and_the_total_adds_those_that_are_left(desk, split):
    rows = [HEADER, SALES[0], SALES[2], ["East Total", None, ("=SUM(C2:C3)", 3010)]]
    rows += [SALES[1], SALES[3], ["West Total", None, ("=SUM(C5:C6)", 40200)], ["Grand Total", None, ("=C4+C7", 43210)]]
    split(calculated_workbook(Data=rows))
    assert rows_of(desk.root / "out/West.xlsx", values=False)[3:] == [
        ["West Total", None, "=SUM(C2:C3)"],
        ["Grand Total", None, "=SUM(C4)"],
    ]
    assert east(desk)[3:] == [["East Total", None, 3010], ["Grand Total", None, 3010]]
    split(None, "?totals=drop")
    assert east(desk) == [HEADER, SALES[0], SALES[2]]


def test_typed_totals_are_worked_out_anew_or_emptied(desk, split):
    rows = [[*HEADER, "Price", "Paid"], *([*sale, 7 + at, f"¥{at + 1},000.00"] for at, sale in enumerate(SALES))]
    rows += [
        ["合计（4人）", "肆万叁仟贰佰壹拾元整", 99999, 123, 10000],
        ["平均", None, 10802.5],
        [],
        ["注：West 的数字未经核对。"],
        ["制表人：West"],
    ]
    result = split(calculated_workbook(Data=rows))
    assert east(desk, values=False)[3:5] == [
        ["合计（2人）", None, "=SUM(C2:C3)", None, 4000],
        ["平均", None, "=AVERAGE(C2:C3)", None, None],
    ]
    assert [row[2] for row in east(desk)[3:5]] == [3010, 1505]
    assert [row[0] for row in east(desk)[5:]] == [None, "制表人：West"]
    assert any("B6, D6" in each for each in result["warnings"])


def test_a_merged_label_stays_with_rows_that_lose_its_first(desk, split):
    rows = [["Team", *HEADER], ["Red", *SALES[1]], [None, *SALES[0]], [None, *SALES[2]], ["Blue", *SALES[3]]]
    split(merged_workbook({"Data": rows}, ["A2:A4"]))
    assert [row[0] for row in east(desk)] == ["Team", "Red", None]
    assert list(map(str, sheet_of(desk.root / "out/East.xlsx").merged_cells.ranges)) == ["A2:A3"]


def test_where_and_order_by_pick_and_order_the_rows_with_their_formulas(desk, split):
    rows = [
        [*HEADER, "Twice"],
        *([*sale, f"=C{row}*2"] for row, sale in enumerate(SALES, 2)),
        ["Total", None, "=SUM(C2:C5)"],
    ]
    split(merged_workbook({"Data": rows}, []), "WHERE Amount < 9999 ORDER BY Amount DESC")
    assert east(desk, values=False)[1:3] == [[*SALES[2], "=C2*2"], [*SALES[0], "=C3*2"]]
    assert [row[2:] for row in rows_of(desk.root / "out/West.xlsx")[1:]] == [[200, 400], [200, None]]


def test_another_table_on_the_sheet_is_in_no_part(desk, split):
    rows = [
        HEADER,
        *SALES,
        [],
        [],
        ["Owner", "Phone", "Office", "Bonus"],
        ["Ann", "x1", "Leeds", 5],
        ["Bob", "x2", "York", 6],
    ]
    split(calculated_workbook(Data=rows), "?range=A1:C5")
    assert east(desk)[:3] == [HEADER, SALES[0], SALES[2]]
    assert "Leeds" not in all_text_in(desk.root / "out/East.xlsx")


def rich_workbook():
    def fill(book):
        sheet, lists = book.add_worksheet("Data"), book.add_worksheet("Lists")
        lists.write_column("A1", [each[1] for each in SALES])
        columns = [
            *({"header": name} for name in HEADER),
            {"header": "Cost"},
            {"header": "Twice", "formula": "=[@Amount]*2"},
        ]
        columns[0]["total_string"], columns[2]["total_function"] = "Total", "sum"
        sheet.add_table("A2:E7", {"data": [[*each, 777] for each in SALES], "columns": columns, "total_row": True})
        sheet.set_column("D:D", None, None, {"hidden": True})
        sheet.conditional_format("C3:C6", {"type": "data_bar", "data_bar_2010": True})
        red = book.add_format({"font_color": "red"})
        sheet.conditional_format("E3:E6", {"type": "formula", "criteria": "=$E3>AVERAGE($E$3:$E$6)", "format": red})
        sheet.data_validation("B3:B6", {"validate": "list", "source": "=Lists!$A$1:$A$4"})
        sheet.data_validation("C3:C6", {"validate": "integer", "criteria": ">", "value": 0})
        for row, (_, customer, _) in enumerate(SALES, 3):
            sheet.write_url(f"B{row}", f"mailto:{customer}@example.com", string=customer)
            sheet.write_comment(f"C{row}", f"Ask {customer}")
            sheet.add_sparkline(f"F{row}", {"range": f"Data!C{row}:E{row}"})
        chart = book.add_chart({"type": "column"})
        chart.add_series({"categories": "=Data!$B$3:$B$6", "values": "=Data!$C$3:$C$6"})
        sheet.insert_chart("H4", chart)
        Image.new("RGB", (20, 10), "blue").save(logo := io.BytesIO(), "png")
        sheet.insert_image("A1", "logo.png", {"image_data": logo})
        sheet.set_header("&L&G", {"image_left": "logo.png", "image_data_left": logo})
        book.calc_on_load = True

    return built(fill)


def test_tables_rules_links_comments_and_charts_follow_and_hold_nothing_of_another_part(desk, split):
    result = split(rich_workbook())
    sheet = sheet_of(path := desk.root / "out/West.xlsx")
    assert [row[:4] for row in rows_of(path)[2:]] == [
        [*SALES[1], 400],
        [*SALES[3], 80000],
        ["Total", None, 40200, None],
    ]
    assert [(each.ref, len(each.tableColumns)) for each in sheet.tables.values()] == [("A2:D5", 4)]
    assert [rule.formula for each in sheet.conditional_formatting for rule in each.rules] == [
        [],
        ["$D3>AVERAGE($D$3:$D$4)"],
    ]
    assert [str(each.sqref) for each in sheet.data_validations.dataValidation] == ["C3:C4"]
    assert (sheet["B4"].hyperlink.target, sheet["C4"].comment.text) == ("mailto:Dune@example.com", "Ask Dune")
    text = all_text_in(path)
    assert [
        each for each in ("'Data'!$C$3:$C$4", "'Data'!C4:D4", "<xdr:pic>", "legacyDrawingHF") if each not in text
    ] == []
    assert [each for each in ("Acme", "Cove", ">3000<", ">777<", "Cost") if each in text] == []
    assert any("rules" in each for each in result["warnings"])


@pytest.mark.parametrize("book", ["new.xlsx", "a.xlsx", "other.xlsx"])
def test_a_split_into_sheets_can_be_repeated(desk, split, book):
    desk.write({"a.xlsx": rich_workbook(), "other.xlsx": calculated_workbook(Mine=[[("=1+1", 2)]])})
    for _ in range(2):
        split(None, save_as=f"{book}#{{value}}")
    assert openpyxl.load_workbook(desk.root / book).sheetnames[-2:] == ["East", "West"]
    west, original = sheet_of(desk.root / book, "West", values=True), sheet_of(desk.root / "a.xlsx")
    assert (west["C5"].value, len(west.tables), look_of(west["B3"])) == (40200, 1, look_of(original["B4"]))


@pytest.mark.slow
@needs_libreoffice
def test_an_xls_file_is_split_with_its_look(desk, tmp_path):
    def embolden(book):
        book.worksheets()[0].write("B4", "Cove", book.add_format({"bold": True}))

    rows = [HEADER, *SALES, ["Total", None, ("=SUM(C2:C5)", 43210)]]
    (source := tmp_path / "a.xlsx").write_bytes(calculated_workbook(embolden, Data=rows))
    converted([source], "xls", desk.root)
    saved(desk, "FROM 'a.xls'", "out/", split_by="Region")
    assert east(desk)[1:] == [SALES[0], SALES[2], ["Total", None, 3010]]
    assert sheet_of(desk.root / "out/East.xlsx")["B3"].font.b
    assert "Bolt" not in all_text_in(desk.root / "out/East.xlsx")


@pytest.mark.parametrize(("totals", "label"), [(True, "合计"), ("Amount", "Total")])
def test_asking_for_totals_keeps_the_look_of_a_sheet_that_has_them(desk, totals, label):
    desk.write({"a.xlsx": calculated_workbook(Data=[HEADER, *SALES, ["合计", None, ("=SUM(C2:C5)", 43210)]])})
    result = saved(desk, "FROM 'a.xlsx'", "out/", split_by="Region", totals=totals)
    assert east(desk)[-1] == [label, None, 3010]
    assert any("plain tables" in each for each in result["notes"]) == (totals is not True)
