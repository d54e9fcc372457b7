"""A workbook's PDF shows what Excel would, and nothing else."""

import numpy as np
import openpyxl
import pytest

from bridge.conversion import errors
from bridge.conversion.office.sheets import page_setup, pages, printout, source, workbook
from tests.support.documents import saved
from tests.support.pdfs import bounds_of, pixels_of, reader, red_in
from tests.support.styled_sheets import built

pytestmark = pytest.mark.slow

SHOWN = [
    (1234567.891, "#,##0.00", "1,234,567.89"),
    (-1234.5, "#,##0.00;[Red](#,##0.00)", "(1,234.50)"),
    (2.675, "0.00", "2.68"),
    (0.12345, "0.0%", "12.3%"),
    (7, "000", "007"),
    (13812345678, "000-0000-0000", "138-1234-5678"),
    (123456789, '0!.0,"万"', "12345.7万"),
    (1234.5, "[DBNum2][$-804]General", "壹仟贰佰叁拾肆.伍"),
    (0, '_ ¥* #,##0.00_ ;_ ¥* -#,##0.00_ ;_ ¥* "-"??_ ;_ @_ ', "¥-"),
    (45000, 'yyyy"年"m"月"d"日" aaaa', "2023年3月15日 星期三"),
    (1.75, "[h]:mm", "42:00"),
    (1.5, "# ?/?", "1 1/2"),
    (12345678, "0.00E+00", "1.23E+07"),
    (0.1 + 0.2, "General", "0.3"),
    (123456789012345, "General", "123456789012345"),
    ("007", "General", "007"),
    ("甲", '"部门"@', "部门甲"),
    ("甲\r\n乙\x1b", "General", "甲 乙"),
    ("a_x0041_", "General", "a_x0041_"),
    (True, "General", "TRUE"),
]


def test_each_cell_reads_as_its_format_shows_it_however_narrow_its_column(printed):
    def fill(book):
        sheet = book.add_worksheet()
        sheet.set_column(0, 0, 3)
        for row, (value, code, _) in enumerate(SHOWN):
            sheet.write(row, 0, value, book.add_format({"num_format": code}))
            sheet.write(row, 1, "|")

    pdf = printed("a.xlsx", built(fill))
    assert [each.strip() for each in pdf.text.split("|")[:-1]] == [shown for _, _, shown in SHOWN]
    assert pdf.warnings == {}


def test_days_from_1904_are_the_same_days(printed):
    book = openpyxl.Workbook()
    book.epoch = openpyxl.utils.datetime.CALENDAR_MAC_1904
    book.active.append([43538, 1.75])
    book.active["A1"].number_format, book.active["B1"].number_format = "d mmm yyyy", "[h]:mm"
    assert printed("a.xlsx", saved(book)).text == "15 Mar 2023 42:00"


def test_formulas_without_results_are_calculated_or_named(printed):
    book = openpyxl.Workbook()
    book.active.append([2, "=A1*21", "='[other.xlsx]Sheet1'!A1"])
    pdf = printed("a.xlsx", saved(book))
    assert pdf.text == "2 42 ?"
    assert "Sheet!C1" in pdf.warnings["not_calculated"]


def test_nothing_hidden_is_printed(printed):
    def fill(book):
        sheet = book.add_worksheet()
        sheet.write_row("A1", ["a", "secret column", "b", "secret shut"])
        sheet.write_row("A2", ["secret row", "", 99])
        sheet.merge_range("B3:C3", "merged")
        sheet.write("A4", 777, book.add_format({"num_format": ";;;"}))
        sheet.write_comment("A1", "secret comment", {"visible": True})
        sheet.set_column("B:B", None, None, {"hidden": True})
        sheet.set_column("D:D", 0)
        sheet.set_row(1, None, None, {"hidden": True})
        (other := book.add_worksheet()).write("A1", "secret sheet")
        other.hide()

    assert printed("a.xlsx", built(fill)).pages == ["a b merged"]


def test_each_print_area_has_its_pages_with_titles_and_page_numbers(printed):
    def fill(book):
        sheet = book.add_worksheet("Pay")
        sheet.write_row("A1", ["Name", "Outside"])
        sheet.write_column("A2", [f"n{row}" for row in range(2, 101)])
        sheet.repeat_rows(0)
        sheet.set_footer("&A of &F, &P/&N")
        book.define_name("Pay!_xlnm.Print_Area", "=Pay!$A$1:$A$70,Pay!$A$99:$A$99")
        book.add_worksheet().write("A1", "No footer")

    first, second, third, last = printed("a.xlsx", built(fill)).pages
    assert all(page.count("Name") == 1 and "Outside" not in page for page in (first, second, third))
    assert ("n70" in second, "n71" in second, "Pay of a.xlsx, 2/4" in second) == (True, False, True)
    assert (sorted(third.split()[:2]), last) == (["Name", "n99"], "No footer")


def test_a_wide_sheet_that_nobody_set_up_is_one_page_wide_on_a4(printed):
    pdf = printed("a.csv", ",".join(f"column{at}" for at in range(20)).encode())
    [page] = reader(pdf.path).pages
    assert (round(page.mediabox.width), round(page.mediabox.height)) == (842, 595)
    assert pdf.text.endswith("column19")


@pytest.mark.parametrize("set_up", [lambda sheet: sheet.fit_to_pages(1, 0), lambda sheet: sheet.set_print_scale(70)])
def test_a_scaled_sheet_continues_on_further_pages_under_its_titles(printed, set_up):
    def fill(book):
        set_up(sheet := book.add_worksheet())
        sheet.repeat_rows(0)
        sheet.write("A1", "Title")
        for row in range(1, 150):
            sheet.write_row(row, 0, [f"r{row}", *[""] * 10, "x"])

    pdf = printed("a.xlsx", built(fill))
    assert [word for word in pdf.text.split() if word[0] == "r"] == [f"r{row}" for row in range(1, 150)]
    assert ([page.split()[0] for page in pdf.pages], pdf.warnings) == (["Title"] * 3, {})


def test_a_text_that_its_neighbour_would_cut_off_is_whole(printed):
    def fill(book):
        sheet = book.add_worksheet()
        sheet.write("A1", "很长的说明" * 12, book.add_format({"font_color": "red"}))
        sheet.write("B1", "x")

    pdf = printed("a.xlsx", built(fill))
    left, top, right, bottom = bounds_of(red_in(pixels_of(pdf.path)))
    assert (right - left < 230, bottom - top > 35, pdf.warnings) == (True, True, {})


def test_conditional_colours_follow_cells_that_are_not_printed(printed):
    def fill(book):
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["late", "", "late"])
        sheet.write_column("B1", [1000, 2000, 3000], book.add_format({"num_format": "#,##0"}))
        sheet.set_column("A:A", None, None, {"hidden": True})
        rule = {"type": "formula", "criteria": '=$A1="late"', "format": book.add_format({"bg_color": "red"})}
        sheet.conditional_format("B1:B3", rule)

    red_lines = red_in(pixels_of(printed("a.xlsx", built(fill)).path)).any(axis=1)
    assert np.count_nonzero(np.diff(red_lines.astype(int)) == 1) == 2


def test_a_chart_shows_the_cells_as_they_are_now_and_not_the_hidden_ones(printed):
    def fill(book):
        data, shown = book.add_worksheet("Data"), book.add_worksheet("Chart")
        data.write_column("A1", ["North", "Secret", "South"])
        data.write_column("B1", [1234, 5555, 4321])
        data.set_row(1, None, None, {"hidden": True})
        chart = book.add_chart({"type": "column"})
        series = {"categories": "=Data!$A$1:$A$3", "values": "=Data!$B$1:$B$3", "values_data": [8881, 8882, 8883]}
        chart.add_series(series | {"data_labels": {"value": True}})
        shown.insert_chart("B2", chart)

    words = set(printed("a.xlsx", built(fill), sheet="chart").text.split())
    assert {"North", "South", "1234", "4321"} <= words
    assert not {"Secret", "5555", "8881"} & words


def test_what_is_not_drawn_is_named(printed):
    def fill(book):
        sheet = book.add_worksheet()
        sheet.write_row("A1", [1, 2])
        sheet.add_sparkline("C1", {"range": "A1:B1"})

    assert "sparklines" in printed("a.xlsx", built(fill)).warnings["not_drawn"]


def test_too_many_cells_are_refused_but_a_range_of_them_is_not(printed, monkeypatch):
    monkeypatch.setattr(source, "MOST_CELLS", 10)
    book = built(lambda book: book.add_worksheet().write_column("A1", range(1, 30)))
    with pytest.raises(errors.TooManyCells):
        printed("a.xlsx", book)
    assert printed("a.xlsx", book, cells="A27:A28").text == "27 28"


@pytest.mark.parametrize("set_up", [lambda sheet: None, lambda sheet: sheet.fit_to_pages(1, 3)])
def test_a_long_sheet_is_drawn_in_pieces_with_its_titles_and_page_numbers(printed, monkeypatch, set_up):
    for module in (page_setup, pages, printout, workbook):
        monkeypatch.setattr(module, "CELLS_AT_A_TIME", 120)

    def fill(book):
        set_up(sheet := book.add_worksheet())
        sheet.write_row("A1", ["Title", "Sum"])
        sheet.write_column("A2", [f"r{row}" for row in range(2, 151)])
        sheet.merge_range("A151:B151", "r151")
        sheet.repeat_rows(0)
        sheet.set_footer("&10&P/&N")
        book.add_worksheet().write("A1", "No footer")

    pdf = printed("a.xlsx", built(fill))
    *own, last = pdf.pages
    assert [word for word in pdf.text.split() if word[0] == "r"] == [f"r{row}" for row in range(2, 152)]
    assert [(page.split()[0], page.split()[-1]) for page in own] == [
        ("Title", f"{number}/{len(pdf.pages)}") for number in range(1, len(pdf.pages))
    ]
    assert (len(own) in (3, 4), last, pdf.warnings) == (True, "No footer", {})


@pytest.mark.parametrize(
    "divide",
    [lambda sheet: sheet.set_v_pagebreaks([1]), lambda sheet: (sheet.set_column("A:B", 70), sheet.print_area("A1:B2"))],
)
def test_a_long_and_wide_sheet_is_printed_down_and_then_across(printed, monkeypatch, divide):
    for module in (page_setup, pages, printout, workbook):
        monkeypatch.setattr(module, "CELLS_AT_A_TIME", 2)

    def fill(book):
        sheet = book.add_worksheet()
        sheet.write_row("A1", ["a1", "b1"])
        sheet.write_row("A2", ["a2", "b2"])
        sheet.set_h_pagebreaks([1])
        divide(sheet)

    assert printed("a.xlsx", built(fill)).pages == ["a1", "a2", "b1", "b2"]


def test_pages_are_counted_from_the_first_number_and_the_first_may_have_its_own_footer(printed):
    book = openpyxl.Workbook()
    sheet = book.active
    for row, text in enumerate("abc", 1):
        sheet.append([text])
        sheet.row_breaks.append(openpyxl.worksheet.pagebreak.Break(row))
    sheet.page_setup.firstPageNumber, sheet.page_setup.useFirstPageNumber = 5, True
    sheet.HeaderFooter.differentFirst = True
    sheet.firstFooter.center.text, sheet.oddFooter.center.text = "Cover", "&P (&P+10)"
    assert printed("a.xlsx", saved(book)).pages == ["a Cover", "b 6 (16)", "c 7 (17)"]


@pytest.mark.parametrize(
    ("labels", "shown", "is_warned_of"),
    [({}, "12.3% 87.7%", False), ({"value": True}, "24.68; 12% 175.32; 88%", True)],
)
def test_a_pies_percentages_keep_their_decimals_and_its_values_stay_values(printed, labels, shown, is_warned_of):
    def fill(book):
        book.add_worksheet("Data").write_column("A1", [24.68, 175.32])
        chart, own = book.add_chart({"type": "pie"}), {"percentage": True, "num_format": "0.0%"}
        chart.add_series({"values": "=Data!$A$1:$A$2", "data_labels": own | labels})
        chart.set_legend({"none": True})
        book.add_chartsheet("Pie").set_chart(chart)

    pdf = printed("a.xlsx", built(fill), sheet="Pie")
    assert (pdf.text, "not_drawn" in pdf.warnings) == (shown, is_warned_of)
