import pytest

from bridge.job import Job
from bridge.tables.read import read_table
from tests.support.notes import said


@pytest.fixture
def column(read_csv):
    """Reads texts as one column of a table, and gives its type, its values and the notes."""

    def read(*texts, name="x"):
        table = read_csv(f"who\t{name}\n" + "".join(f"Ann\t{text}\n" for text in texts))
        return table.types[1], [row[1] for row in table.rows], said(table.notes)

    return read


@pytest.mark.parametrize(
    ("text", "number"),
    [
        *[(text, 1234.5) for text in ("1,234.50", "1.234,50", "1 234,5", "1'234.5", "１２３４．５", "1.2345E+03")],
        *[(text, -300) for text in ("(300)", "300-", "−300", "-$300", "($300.00)")],
        *[(text, 20) for text in ("¥20", "￥20.00", "20元", "20 EUR", '="20"')],
        ("7.5%", 0.075),
        ("1.2万", 12000),
        ("1,23,456.5", 123456.5),
    ],
)
def test_numbers_are_read_however_they_are_spelled(column, text, number):
    kind, values, notes = column(text)
    assert (kind, values) == ("number", [number])
    assert text in notes


@pytest.mark.parametrize(
    ("text", "kind", "value"),
    [
        *[
            (text, "date", "2025-04-14")
            for text in ("2025/4/14", "2025.04.14", "2025年4月14日 星期一", "14.04.2025", "14/04/2025", "4/14/25")
        ],
        *[(text, "date", "2025-04-14") for text in ("14-Apr-25", "Monday, April 14, 2025", "2025-04-14 00:00:00")],
        *[(text, "datetime", "2025-04-14T20:30:00") for text in ("2025/4/14 20:30", "4/14/2025 8:30 PM")],
        ("2025-04-14T20:30:00+08:00", "datetime", "2025-04-14T20:30:00+08:00"),
        ("8:30", "time", "08:30:00"),
        ("255:10:10", "duration", "255:10:10"),
        ("False", "boolean", False),
    ],
)
def test_dates_and_times_are_read_however_they_are_spelled(column, text, kind, value):
    assert column(text)[:2] == (kind, [value])


@pytest.mark.parametrize(
    "text", ["00123", "110101199003071234", "11010119900307123X", "NA", "NULL", "12E3", "1.2.10", "2025-02-30", "1-2"]
)
def test_codes_and_words_stay_as_they_are(column, text):
    assert column(text)[:2] == ("text", [text])


def test_one_leading_zero_far_down_makes_the_whole_column_codes(column):
    kind, values, _ = column(*["123"] * 5000, "007")
    assert (kind, values[0]) == ("text", "123")


def test_a_heading_tells_ids_and_compact_dates_from_amounts(column):
    assert column("13800138000", name="手机")[1] == ["13800138000"]
    assert column("45.50", name="手机")[1] == [45.5]
    assert column("1001.10", name="科目编码")[1] == ["1001.10"]
    assert column("20250414", name="成交日期")[1] == ["2025-04-14"]
    assert column("20250414", name="金额")[1] == [20250414]


def test_digits_are_never_rounded(column):
    _, values, notes = column("123456789.123", "0.1", "12345678901234567.89", "98765.42999999999")
    assert values == [123456789.123, 0.1, "12345678901234567.89", "98765.42999999999"]
    assert "“x”: numbers with many digits are given as text" in notes


def test_other_cells_settle_an_ambiguous_one(column):
    assert column("1.234", "5,5")[1] == [1234, 5.5]
    assert column("1.234", "5.5")[1] == [1.234, 5.5]
    assert column("01/02/2024", "13/02/2024")[1] == ["2024-02-01", "2024-02-13"]
    assert column("01/02/2024", "02/13/2024")[1] == ["2024-01-02", "2024-02-13"]


def test_other_columns_settle_an_ambiguous_one(read_csv):
    assert read_csv("price;units\n2,5;1.200\n").rows == [[2.5, 1200]]


def test_what_stays_ambiguous_is_reported_with_its_column(column):
    kind, values, notes = column("01/02/2024", name="due")
    assert (kind, values) == ("text", ["01/02/2024"])
    assert "In “due”, B2 “01/02/2024” is ambiguous (2024-02-01 or 2024-01-02)" in notes
    _, values, notes = column("1,234", name="cost")
    assert values == [1234]
    assert "“cost”: “1,234” is ambiguous (1234 or 1.234)" in notes


def test_words_among_marks_are_kept_and_reported(column):
    kind, values, notes = column("90", "缺考", "n/a", "", "#DIV/0!")
    assert (kind, values) == ("number", [90, "缺考", "n/a", None, "#DIV/0!"])
    assert "not a number in 2 cells (“n/a”, “缺考”)" in notes
    assert "#DIV/0!" in notes


def test_mixed_currencies_are_reported(column):
    assert "mixes units: B2 “$5”, B3 “¥5”" in column("$5", "¥5")[2]


def test_dates_that_lost_their_format_are_pointed_out(column):
    assert "45761 is 2025-04-14" in column("45761", name="Order date")[2]


def test_dates_among_date_times_are_midnight(column):
    assert column("2025-04-14", "2025-04-14 08:30:00")[1] == ["2025-04-14T00:00:00", "2025-04-14T08:30:00"]


def test_numbers_that_a_workbook_stores_as_text_are_converted_and_reported(workbook):
    table = read_table(workbook([["amount"], [1], ["2.5"]]), Job())
    assert table.rows == [[1], [2.5]]
    assert "text was converted" in table.notes[0].text.en


@pytest.mark.parametrize(
    ("name", "texts", "values"),
    [
        ("Order ID", ["1001.0", "", "1002.0"], [1001, None, 1002]),
        ("手机", ["13800138000.0", "13900139000.0"], ["13800138000", "13900139000"]),
        ("编号", ["7.0", "13800138000.0"], [7, 13800138000]),
        ("科目编码", ["1001.0", "1001.10"], ["1001.0", "1001.10"]),
        ("No.", ["1.0", "1.1.0"], ["1.0", "1.1.0"]),
        ("Version", ["1.0", "2.0"], ["1.0", "2.0"]),
    ],
)
def test_ids_that_a_script_wrote_with_a_point_are_the_same_ids(column, name, texts, values):
    assert column(*texts, name=name)[1] == values


def test_october_is_not_january(column):
    assert column("2025.1", "2025.10", name="月份")[:2] == ("text", ["2025.1", "2025.10"])
    assert column("2025.1", "2025.10", name="本月金额")[1] == [2025.1, 2025.1]


def test_a_zero_saved_in_the_accounting_format_is_zero(column):
    assert column(" $ -   ", " $-   ", " $ 1,200.50 ")[:2] == ("number", [0, 0, 1200.5])
    assert column("￥ -", "￥20.00")[1] == [0, 20]


def test_a_compact_date_may_have_a_time(column):
    assert column("20250414083000", name="交易时间")[:2] == ("datetime", ["2025-04-14T08:30:00"])


def test_an_id_that_excel_shortened_is_pointed_out(column):
    _, values, notes = column("1.10101E+17", name="身份证号")
    assert values == ["1.10101E+17"]
    assert "Excel shortened" in notes


def test_dates_outnumbered_by_words_are_reported(column):
    assert "typed as text, though it has 1 date" in column("2025/4/14", "下周", "月底")[2]
