"""Charts over a sheet's own cells, pictures, and the copies that charts keep of their cells."""

import io
import re
from datetime import date

import openpyxl
import pytest
from lxml import etree
from PIL import Image

from tests.support.schemas import assert_valid
from tests.support.stored import calculated_workbook
from tests.support.workbooks import workbook_of
from tests.support.zip_parts import parts_changed, parts_of

SALES = [
    ["Sales"],
    ["No.", "Team", "Plan", "Actual", "Total"],
    [1, "East", 10, 12, ("=C3+D3", 22)],
    [2, "West", 20, 18, ("=C4+D4", 38)],
    [3, "North", 30, 35, ("=C5+D5", 65)],
    [None, "Total", ("=SUM(C3:C5)", 60), ("=SUM(D3:D5)", 65), ("=SUM(E3:E5)", 125)],
]
EMU = 9525


def chart(**fields):
    return {"action": "chart"} | fields


def references(path, number=1):
    """Each one's cached values, by its formula."""
    root = etree.fromstring(parts_of(path)[f"xl/charts/chart{number}.xml"])
    return {
        each.text.replace("$", "").replace("'", ""): [value.text for value in each.getparent().iter("{*}v")]
        for each in root.iter("{*}f")
    }


def test_a_chart_shows_the_records_without_their_numbering_and_totals(book):
    edited = book(calculated_workbook(Data=SALES))
    result = edited.edit(steps=[chart()])
    assert references(edited.path) == {
        "Data!B3:B5": ["East", "West", "North"],
        "Data!C2": ["Plan"],
        "Data!C3:C5": ["10", "20", "30"],
        "Data!D2": ["Actual"],
        "Data!D3:D5": ["12", "18", "35"],
    }
    assert re.fullmatch(r"Added Chart 1 at Data!A8:\w+, which shows Plan, Actual for 3 rows\.", result["notes"][0])


def test_every_kind_is_valid_and_none_covers_another(book):
    edited = book(calculated_workbook(Data=SALES))
    kinds = ["column", "bar", "line", "area", "scatter", "combo", "Stacked Column"]
    result = edited.edit(steps=[*(chart(kind=kind, labels=True) for kind in kinds), chart(kind="pie", y="Total")])
    assert_valid(edited.path, edited.original)
    sheet = openpyxl.load_workbook(edited.path)["Data"]
    assert [each.tagname.removesuffix("Chart") for each in sheet._charts] == [
        "bar",
        "bar",
        "line",
        "area",
        "scatter",
        "bar",
        "bar",
        "pie",
    ]
    assert (len(sheet._charts[5]._charts), sheet._charts[6].grouping, result["warnings"]) == (2, "stacked", [])
    starts = [each.anchor._from.row - 1 for each in sheet._charts]
    assert [each.id for each in sheet.row_breaks.brk] == starts[2::2]


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"by_rows": True, "range": "B2:D4"}, ["B3", "C2:D2", "C3:D3", "B4", "C4:D4"]),
        ({"range": "B2:B6,D2:D6"}, ["D2", "B3:B5", "D3:D5"]),
        ({"kind": "scatter", "x": "Plan", "y": ["D"]}, ["D2", "C3:C5", "D3:D5"]),
        ({"kind": "pie", "range": "B2:D3"}, ["B3", "C2:D2", "C3:D3"]),
    ],
)
def test_the_cells_can_be_chosen(book, fields, expected):
    edited = book(calculated_workbook(Data=SALES))
    edited.edit(steps=[chart(**fields)])
    assert list(references(edited.path)) == [f"Data!{each}" for each in expected]


def test_a_subtotal_among_the_records_is_left_out(book):
    rows = [["Item", "Cost"], ["a", 1], ["b", 2], ["Subtotal", ("=SUM(B2:B3)", 3)], ["c", 4], ["d", 5]]
    edited = book(calculated_workbook(Data=rows))
    edited.edit(steps=[chart()])
    assert references(edited.path)["(Data!B2:B3,Data!B5:B6)"] == ["1", "2", "4", "5"]
    edited.edit(cells={"B2": None, "B6": 7})
    assert references(edited.path)["(Data!B2:B3,Data!B5:B6)"] == ["2", "4", "7"]


def test_beside_a_long_table_it_has_a_page_of_its_own_within_the_print_area(book):
    rows = [["Day", "Sold"], *([date.fromordinal(739000 + day), day % 7] for day in range(90))]
    edited = book(calculated_workbook(lambda workbook: workbook.worksheets()[0].print_area("A1:B91"), Data=rows))
    edited.edit(steps=[chart(kind="line")])
    sheet = openpyxl.load_workbook(edited.path)["Data"]
    assert (sheet._charts[0].anchor._from.col, [each.id for each in sheet.col_breaks.brk]) == (3, [2])
    assert sheet.print_area.endswith("$A$1:$L$91")


def test_a_chart_of_a_pivot_table_can_go_on_a_new_sheet(book):
    edited = book(calculated_workbook(Data=[["Team", "Cost"], ["a", 1], ["b", 2], ["a", 4]]))
    pivot = {"action": "pivot", "rows": ["Team"], "values": ["Cost"], "at": "Pivot!A1"}
    edited.edit(steps=[pivot, chart(sheet="Pivot", at="Picture!A1")])
    assert references(edited.path)["Pivot!B2:B3"] == ["5", "2"]
    edited.edit(cells={"B2": 10})
    assert edited.edit(append=[["c", 3]])["warnings"] == []
    assert references(edited.path)["Pivot!B2:B4"] == ["14", "2", "3"]


def test_a_chart_that_can_not_follow_its_pivot_table_is_warned_of(book):
    edited = book(calculated_workbook(Data=[["Team", "Kind", "Cost"], ["a", "x", 1], ["b", "y", 2], ["a", "y", 4]]))
    pivot = {"action": "pivot", "rows": ["Team"], "columns": ["Kind"], "values": ["Cost"], "at": "Pivot!A1"}
    edited.edit(steps=[pivot, chart(sheet="Pivot")])
    [warning] = edited.edit(append=[["a", "w", 3]])["warnings"]
    assert "Make the chart of its cells again" in warning


@pytest.mark.parametrize(
    ("cells", "fields", "cause"),
    [
        ({}, {"kind": "pie"}, "there are several: Plan, Actual"),
        ({"C4": -1}, {"kind": "pie", "y": ["Plan"]}, "negative number in C4"),
        ({}, {"y": ["Team"]}, "no numbers to chart"),
        ({}, {"kind": "combo", "y": ["Plan"]}, "at least two series"),
        ({}, {"kind": "scatter", "x": "Team"}, "needs a number or a date"),
    ],
)
def test_a_chart_that_would_mislead_is_refused(book, cells, fields, cause):
    assert cause in book(calculated_workbook(Data=SALES)).refuses(cells=cells, steps=[chart(**fields)])


def test_a_number_that_is_stored_as_text_is_not_drawn_as_zero(book):
    edited = book(calculated_workbook(Data=[["Team", "Cost"], ["a", 1], ["b", "2"]]))
    assert "draw B3 as zero" in edited.refuses(steps=[chart()])


def test_covered_cells_and_repeated_labels_are_warned_of(book):
    warnings = book(calculated_workbook(Data=SALES)).edit(cells={"B4": "East"}, steps=[chart(at="C1:H9")])["warnings"]
    assert [each.split()[:3] for each in warnings] == [["The", "chart", "covers"], ["Some", "labels", "repeat,"]]


def with_own_chart(workbook):
    own = workbook.add_chart({"type": "bar"})
    levels = [["1", "2", "3"], ["East", "West", "North"]]
    own.add_series({"categories": "=Data!$A$3:$B$5", "categories_data": levels, "values": "=Data!$E$3:$E$5"})
    own.set_title({"name": "Mine"})
    workbook.worksheets()[0].insert_chart("A8", own)


def test_a_charts_copies_follow_its_cells_and_only_those(book):
    edited = book(calculated_workbook(with_own_chart, Data=SALES))
    edited.edit(cells={"A1": "Other"})
    assert "xl/charts/chart1.xml" not in parts_changed(edited.original, edited.path)
    edited.edit(cells={"C3": 100, "B4": "South"}, append=[{"Team": "Far", "Plan": 1, "Actual": 2}])
    labels, values = references(edited.path).values()
    assert (labels[:4], values) == (["East", "South", "North", "Far"], ["112", "38", "65", "3"])
    assert_valid(edited.path, edited.original)


def test_a_charts_copies_follow_a_sort_and_a_deletion(book):
    edited = book(calculated_workbook(Data=SALES))
    edited.edit(steps=[chart(y=["Total"])])
    edited.edit(steps=[{"action": "sort", "by": ["Plan desc"]}, {"action": "delete_rows", "range": "4:4"}])
    assert references(edited.path) == {
        "Data!E2": ["Total"],
        "Data!B3:B4": ["North", "East"],
        "Data!E3:E4": ["65", "22"],
    }


def test_a_chart_joins_the_sheets_own_and_either_can_be_removed(book):
    edited = book(calculated_workbook(with_own_chart, Data=SALES))
    assert edited.edit(steps=[chart(title="New")])["warnings"] == []
    assert "Chart 1 “Mine” (A8:H22), Chart 2 “New”" in edited.refuses(steps=[{"action": "delete_chart"}])
    edited.edit(steps=[{"action": "delete_chart", "name": "mine"}])
    assert [name for name in parts_of(edited.path) if "charts/" in name] == ["xl/charts/chart2.xml"]
    edited.edit(steps=[{"action": "delete_chart"}])
    assert [name for name in parts_of(edited.path) if "drawing" in name or "chart" in name] == []
    assert_valid(edited.path, edited.original)


def photo(kind="PNG", **options):
    Image.new("RGB", (800, 400), "red").save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def on_its_side():
    exif = Image.Exif()
    exif[0x0112] = 6
    return photo("JPEG", exif=exif)


@pytest.mark.parametrize(
    ("content", "fields", "size"),
    [
        (photo(), {"at": "G1"}, (480, 240)),
        (photo("WEBP"), {"at": "G1:H10"}, (124, 62)),
        (photo(), {"at": "G1", "width": 2.54}, (96, 48)),
        (on_its_side(), {"at": "G1"}, (240, 480)),
    ],
    ids=["at a cell", "in a range", "with a width", "from a phone"],
)
def test_a_picture_keeps_its_proportions(book, desk, content, fields, size):
    desk.write({"logo.png": content})
    edited = book(calculated_workbook(with_own_chart, Data=SALES))
    edited.edit(steps=[{"action": "picture", "file": "logo.png"} | fields])
    [picture] = openpyxl.load_workbook(edited.path)["Data"]._images
    assert (round(picture.anchor.ext.cx / EMU), round(picture.anchor.ext.cy / EMU)) == size
    assert_valid(edited.path, edited.original)
    edited.edit(steps=[{"action": "delete_picture"}])
    assert parts_of(edited.path).keys() == parts_of(edited.original).keys()


def test_a_file_that_is_no_picture_is_refused(book, desk):
    desk.write({"logo.png": "text"})
    step = {"action": "picture", "file": "logo.png", "at": "A1"}
    assert "logo.png is damaged" in book(calculated_workbook(Data=SALES)).refuses(steps=[step])


def test_a_chart_has_the_figures_of_formulas_that_were_saved_without_results(book):
    edited = book(workbook_of(Data=[["Team", "Amount"], ["a", "=6*7"], ["b", "=B2+1"]]))
    edited.edit(steps=[{"action": "chart"}])
    assert re.findall(rb"v>(4\d)<", parts_of(edited.path)["xl/charts/chart1.xml"]) == [b"42", b"43"]
