import io
from datetime import datetime
from xml.etree import ElementTree
from zipfile import ZipFile

import openpyxl
import pytest
from openpyxl.chart import BarChart, Reference
from openpyxl.utils.datetime import MAC_EPOCH

from tests.support.charts import charts_in
from tests.support.libreoffice import converted, needs_libreoffice
from tests.support.workbooks import workbook_of
from tests.support.zip_parts import parts_of

MONTHS = "month,region,amount\n2025-01-01,East,1.5\n2025-01-01,West,2\n2025-02-01,West,3\n"
JANUARY, FEBRUARY = datetime(2025, 1, 1), datetime(2025, 2, 1)


def test_the_chart_refers_to_cells_that_hold_its_figures(charted, desk):
    charted(MONTHS, "line", title="Bob's sales: Q1/Q2", save_as="a.xlsx")
    assert charts_in(desk.root / "a.xlsx") == {
        "Bob's sales Q1 Q2": ("lineChart", {"East": {JANUARY: 1.5, FEBRUARY: None}, "West": {JANUARY: 2, FEBRUARY: 3}})
    }


@pytest.mark.parametrize(
    ("csv", "kind", "native"),
    [
        ("x,y\n=1+1,5\n<b>,6\n", "bar", ("barChart", {"y": {"=1+1": 5, "<b>": 6}})),
        ("x,y\n华东,5\n007,6\n", "pie", ("pieChart", {"y": {"华东": 5, "007": 6}})),
        ("x,y\n1.5,5\n9,6\n", "scatter", ("scatterChart", {"y": {1.5: 5, 9: 6}})),
        ("x,y\n1,5\n2,6\n3,7\n", "line", ("lineChart", {"y": {1: 5, 2: 6, 3: 7}})),
        ("x,y\n1,5\n2,6\n30,7\n", "line", ("scatterChart", {"y": {1: 5, 2: 6, 30: 7}})),
    ],
)
def test_each_kind_has_its_native_chart(charted, desk, csv, kind, native):
    charted(csv, kind, save_as="a.xlsx#Figures")
    assert charts_in(desk.root / "a.xlsx") == {"Figures": native}


def test_a_workbook_gains_a_sheet_and_keeps_its_own_parts(charted, desk):
    book = openpyxl.load_workbook(io.BytesIO(workbook_of(Chart=[["n"], [1], ["=A2*2"]])))
    book.epoch, theirs = MAC_EPOCH, BarChart()
    theirs.add_data(Reference(book.active, 1, 1, 1, 3))
    book.active.add_chart(theirs)
    book.save(path := desk.root / "book.xlsm")
    with ZipFile(path, "a") as archive:
        archive.writestr("xl/vbaProject.bin", b"macros")
    original, before = path.read_bytes(), parts_of(path)

    result, _ = charted(MONTHS, save_as="book.xlsm")
    after = parts_of(path)
    lists = {"[Content_Types].xml", "xl/workbook.xml", "xl/_rels/workbook.xml.rels", "xl/styles.xml"}
    assert {name for name in before if after[name] != before[name]} == lists
    assert "The figures and the chart are on the new sheet Chart (2)." in result["notes"]
    assert openpyxl.load_workbook(path)["Chart (2)"]["A2"].value == JANUARY
    cached = ElementTree.fromstring(after["xl/charts/chart2.xml"]).find(".//{*}cat//{*}v").text
    assert float(cached) == (JANUARY - MAC_EPOCH).days
    desk.undo()
    assert path.read_bytes() == original


def test_a_file_that_is_no_workbook_is_left_alone(desk):
    desk.write({"a.xlsx": "region,amount\n"})
    error = desk.tool("make_chart", sql="SELECT 'a', 1", kind="bar", save_as="a.xlsx")["error"]
    assert "not an .xlsx workbook inside" in error["message"]
    assert desk.files() == {"a.xlsx": "region,amount\n"}


@pytest.mark.parametrize("destination", ["chart.xlsx", "may.xlsx"])
def test_a_second_run_over_a_pattern_counts_each_source_once(desk, destination):
    desk.write(
        {name: workbook_of([["team", "n"], ["A", n], ["B", 1]]) for name, n in (("april.xlsx", 4), ("may.xlsx", 6))}
    )
    sql = "SELECT team, sum(n) AS n FROM '*.xlsx' GROUP BY team ORDER BY team"
    for _ in range(2):
        assert desk.tool("make_chart", sql=sql, kind="bar", save_as=destination)["rows"] == [["A", 10], ["B", 2]]


@needs_libreoffice
def test_libreoffice_finds_the_charts_and_their_cells(charted, desk, tmp_path):
    for kind in ("bar", "line", "pie", "scatter"):
        charted("x,y\n1,5\n2,6\n", kind, title=kind, save_as="a.xlsx")
    [flat] = converted([desk.root / "a.xlsx"], "fods", tmp_path)
    chart = "{urn:oasis:names:tc:opendocument:xmlns:chart:1.0}"
    series = ElementTree.parse(flat).iter(f"{chart}series")
    assert [(one.get(f"{chart}class"), one.get(f"{chart}values-cell-range-address")) for one in series] == [
        ("chart:bar", "bar.B2:bar.B3"),
        ("chart:line", "line.B2:line.B3"),
        ("chart:circle", "pie.B2:pie.B3"),
        ("chart:scatter", "scatter.B2:scatter.B3"),
    ]
