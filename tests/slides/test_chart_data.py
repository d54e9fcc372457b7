from datetime import date, datetime
from io import BytesIO

import pytest
from openpyxl.worksheet.table import Table
from pptx.chart.data import XyChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.enum.dml import MSO_THEME_COLOR
from pptx.opc.constants import RELATIONSHIP_TYPE

from tests.support.documents import saved
from tests.support.monthly_deck import (
    PLACE,
    add_chart,
    add_table,
    chart_on,
    deck_of,
    edit,
    figures_in,
    make_last_a_line,
    refusal,
    workbook_in,
)

NEW = [["Region", "Sales"], ["North", 15], ["=South", 25.5], ["West", None]]
SHOWN = {"Sales": {"North": 15, "=South": 25.5, "West": None}}


def with_chart(series=None, labels=("North", "South"), kind=XL_CHART_TYPE.COLUMN_CLUSTERED):
    deck = deck_of("Sales")
    return deck, add_chart(deck.slides[0], labels, series or {"Sales": [10, 20]}, kind)


def filled(desk, deck, rows=None, **more):
    result, after = edit(desk, deck, {"action": "set_data", "slide": 1, "rows": rows, **more})
    return result, chart_on(after.slides[0])


def change_workbook(chart, change):
    change(book := workbook_in(chart))
    book.save(file := BytesIO())
    chart.part.chart_workbook.xlsx_part.blob = file.getvalue()


@pytest.mark.parametrize("kind", ["BAR_STACKED", "LINE_MARKERS", "PIE", "DOUGHNUT", "AREA", "RADAR"])
@pytest.mark.slow
def test_a_chart_keeps_its_kind_and_agrees_with_its_workbook(desk, kind):
    _, chart = filled(desk, with_chart(kind=XL_CHART_TYPE[kind])[0], NEW)
    assert (chart.chart_type.name, figures_in(chart)) == (kind, SHOWN)
    assert workbook_in(chart).active["A3"].data_type == "s"


def test_fewer_figures_leave_none_of_the_old_in_the_workbook(desk):
    deck, _ = with_chart({"Sales": [10, 20], "Cost": [7, 8]})
    result, chart = filled(desk, deck, [["", "Cost"], ["East", 9]])
    assert figures_in(chart) == {"Cost": {"East": 9}}
    assert {cell for row in workbook_in(chart).active.values for cell in row} == {None, "Cost", "East", 9}
    assert "“Sales”" in result["warnings"][0]


def test_a_rate_stays_on_its_line_when_bars_are_added_and_its_axis_goes_with_it(desk):
    deck, chart = with_chart({"2025": [100, 200], "Rate": [0.5, 0.6]})
    make_last_a_line(chart)
    _, chart = filled(desk, deck, [["", "Plan", "Actual", "Share"], ["North", 110, 120, 0.7]])
    assert [[one.name for one in plot.series] for plot in chart.plots] == [["Plan", "Actual"], ["Share"]]
    assert figures_in(chart)["Share"] == {"North": 0.7}
    _, chart = filled(desk, deck, [["", "Plan"], ["North", 110]])
    assert (len(chart.plots), len(chart._chartSpace.xpath("//c:valAx"))) == (1, 1)


def test_a_slice_keeps_its_colour_and_a_new_one_gets_its_own(desk):
    deck, chart = with_chart(kind=XL_CHART_TYPE.PIE)
    for at in (0, 1):
        (fill := chart.series[0].points[at].format.fill).solid()
        fill.fore_color.theme_color = MSO_THEME_COLOR[f"ACCENT_{at + 1}"]
    _, chart = filled(desk, deck, [["", "Sales"], ["South", 3], ["East", 2], ["North", 1]])
    assert chart._chartSpace.xpath("//c:dPt//a:schemeClr/@val") == ["accent2", "accent3", "accent1"]


def test_only_a_bound_that_would_cut_figures_off_is_freed(desk):
    deck, chart = with_chart({"A": [5, 5], "B": [5, 5]}, kind=XL_CHART_TYPE.COLUMN_STACKED)
    chart.value_axis.minimum_scale, chart.value_axis.maximum_scale = 0, 20
    assert filled(desk, deck, [["", "A", "B"], ["x", 9, 9]])[1].value_axis.maximum_scale == 20
    axis = filled(desk, deck, [["", "A", "B"], ["x", 12, 12]])[1].value_axis
    assert (axis.minimum_scale, axis.maximum_scale) == (0, None)


def test_months_are_written_as_the_old_ones_were(desk):
    desk.write({"s.csv": "day,amount\n2026-09-03,1\n2026-10-04,2\n2026-10-05,3\n"})
    sql = "SELECT date_trunc('month', day), sum(amount) FROM 's.csv' GROUP BY 1"
    assert figures_in(filled(desk, with_chart(labels=["8月", "9月"])[0], sql=sql)[1]) == {
        "Sales": {"9月": 1, "10月": 5}
    }
    dated, _ = with_chart(labels=[date(2026, 8, 1), date(2026, 9, 1)])
    assert figures_in(filled(desk, dated, sql=sql)[1]) == {"Sales": {"46266": 1, "46296": 5}}
    assert not filled(desk, dated, NEW)[1]._chartSpace.xpath("//c:dateAx")


def test_groups_without_an_order_keep_the_charts(desk):
    desk.write({"s.csv": "region,amount\nSouth,9\nEast,5\nNorth,1\n"})
    _, chart = filled(desk, with_chart()[0], sql="SELECT region, sum(amount) AS Sales FROM 's.csv' GROUP BY 1")
    assert list(figures_in(chart)["Sales"]) == ["North", "South", "East"]


def test_the_table_in_the_workbook_follows_and_a_remark_beside_it_stays(desk):
    def as_powerpoint(book):
        book.active["A1"], book.active["F1"] = " ", "From the ledger"
        book.active.add_table(Table(displayName="Table1", ref="A1:B3"))

    deck, chart = with_chart()
    change_workbook(chart, as_powerpoint)
    _, chart = filled(desk, deck, [["", "Plan", "Actual"], ["a", 1, 2], ["b", 3, 4], ["c", 5, 6]])
    [sheet] = workbook_in(chart)
    assert (sheet.tables["Table1"].ref, sheet.tables["Table1"].column_names) == ("A1:C4", [" ", "Plan", "Actual"])
    assert (sheet["F1"].value, figures_in(chart)["Actual"]) == ("From the ledger", {"a": 2, "b": 4, "c": 6})


@pytest.mark.slow
def test_figures_that_would_overwrite_the_users_own_get_a_new_sheet(desk):
    deck, chart = with_chart()
    change_workbook(chart, lambda book: book.active.append(["Total", "=SUM(B2:B3)"]))
    _, chart = filled(desk, deck, NEW)
    assert (figures_in(chart), workbook_in(chart)["Sheet1"]["B4"].value) == (SHOWN, "=SUM(B2:B3)")


def test_a_linked_chart_gets_a_workbook_of_its_own_if_the_user_agrees(desk):
    deck, chart = with_chart()
    [mention] = chart._chartSpace.xpath("c:externalData")
    chart.part.rels.pop(mention.rId)
    mention.rId = chart.part.relate_to("file:///C:/sales.xlsx", RELATIONSHIP_TYPE.OLE_OBJECT, is_external=True)
    _, chart = filled(desk, deck, NEW)
    assert figures_in(chart) == SHOWN
    assert not any(link.is_external for link in chart.part.rels.values())
    assert "linked" in str(desk.asked[-1])


def test_a_chart_that_two_slides_share_changes_on_one(desk):
    deck, chart = with_chart()
    other = deck.slides.add_slide(deck.slide_layouts[5])
    add_chart(other, ["x"], {"y": [1]})
    other.part.rels[other.shapes[-1].element.chart_rId]._target = chart.part
    _, after = edit(desk, deck, {"action": "set_data", "slide": 1, "rows": NEW})
    assert [figures_in(chart_on(slide)) for slide in after.slides] == [SHOWN, {"Sales": {"North": 10, "South": 20}}]


def test_a_scatter_chart_gets_new_points(desk):
    deck, points = deck_of("Prices"), XyChartData()
    points.add_series("Price").add_data_point(1, 2)
    deck.slides[0].shapes.add_chart(XL_CHART_TYPE.XY_SCATTER, *PLACE, PLACE[2], points)
    _, chart = filled(desk, deck, [["Size", "Price"], [1.5, 3], [4, 5]])
    assert chart._chartSpace.xpath("//c:xVal//c:v/text() | //c:yVal//c:v/text()") == ["1.5", "4", "3", "5"]


def test_several_on_a_slide_are_told_apart_by_the_names_that_read_file_shows(desk, read):
    deck, _ = with_chart()
    add_chart(deck.slides[0], ["x"], {"Cost": [1]})
    add_table(deck.slides[0], [["a", "b"]])
    assert [line for line in read("a.pptx", saved(deck)) if "Chart" in line] == ["[Chart 1]", "[Chart 2]"]
    step = {"action": "set_data", "slide": 1, "rows": NEW}
    assert "chart 1, chart 2, table" in refusal(desk, deck, step)
    for name in ("Chart 2", "cost"):
        _, after = edit(desk, deck, step | {"name": name})
        assert figures_in(after.slides[0].shapes[2].chart) == SHOWN


def test_series_keep_their_order_and_data_on_its_side_is_turned(desk):
    deck, _ = with_chart({"Plan": [1, 2], "Actual": [3, 4]})
    _, chart = filled(desk, deck, [["", "North", "East"], ["Actual", 5, 6], ["Plan", 7, 8]])
    assert list(figures_in(chart).items()) == [("Plan", {"North": 7, "East": 8}), ("Actual", {"North": 5, "East": 6})]


def test_a_second_series_brings_a_legend(desk):
    assert filled(desk, with_chart()[0], [["", "Sales", "Cost"], ["North", 5, 6]])[1].has_legend


@pytest.mark.parametrize(
    ("label", "axis", "code", "first"),
    [
        ("i::varchar", "catAx", "General", "1"),
        ("i", "catAx", "General", 1),
        ("DATE '2026-10-01' + i::int", "dateAx", "yyyy-mm-dd", datetime(2026, 10, 2)),
        ("TIMESTAMP '2026-10-01' + to_hours(i)", "catAx", "yyyy-mm-dd hh:mm", datetime(2026, 10, 1, 1)),
    ],
)
@pytest.mark.slow
def test_an_axis_of_months_follows_labels_of_another_kind(desk, label, axis, code, first):
    deck, chart = with_chart(
        {"Sales": [9.699999999999999, 2]}, [date(2026, 8, 1), date(2026, 9, 1)], XL_CHART_TYPE.LINE
    )
    chart.category_axis.tick_labels.number_format = chart._chartSpace.xpath("//c:cat//c:formatCode")[0].text = "mmm"
    result, chart = filled(desk, deck, sql=f"SELECT {label} AS x, i AS Sales FROM range(1, 4) t(i) ORDER BY i")
    assert chart._chartSpace.xpath(f"//c:{axis}/c:numFmt/@formatCode") == [code]
    assert workbook_in(chart).active["A2"].value == first
    assert result["changes"][0]["before"] == "| 2026-08-01 | 9.7 |"


@pytest.mark.parametrize("figure", [2000, "2,000"])
def test_rows_without_a_header_are_for_the_series_that_the_chart_has(desk, figure):
    _, chart = filled(desk, with_chart()[0], [["North", figure], ["West", "-"]])
    assert figures_in(chart) == {"Sales": {"North": 2000, "West": None}}


def test_years_name_series_unless_they_could_be_figures(desk):
    _, chart = filled(desk, with_chart()[0], [["Region", 2025], ["West", 12]])
    assert figures_in(chart) == {"2025": {"West": 12}}
    step = {"action": "set_data", "slide": 1, "rows": [["East", 2025], ["West", 1800]]}
    assert "leave its first cell empty" in refusal(desk, with_chart()[0], step)


def test_an_axis_title_that_named_the_old_series_is_pointed_out(desk):
    deck, chart = with_chart()
    chart.value_axis.axis_title.text_frame.text = "Sales"
    result, _ = filled(desk, deck, [["", "Orders"], ["North", 12]])
    assert "still says “Sales”" in result["warnings"][0]


def test_series_of_periods_move_on_in_their_order(desk):
    _, chart = filled(desk, with_chart({"Aug": [1, 2], "Sep": [3, 4]})[0], [["", "Sep", "Oct"], ["North", 3, 5]])
    assert list(figures_in(chart).items()) == [("Sep", {"North": 3}), ("Oct", {"North": 5})]
