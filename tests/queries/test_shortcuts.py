"""Large tables are read by shortcuts, which must give just what reading each row with care gives."""

import csv
import io
import random
import shutil
from contextlib import closing
from datetime import date, datetime, timedelta

import pytest

from bridge.job import Job
from bridge.queries.sources import csv_copy
from bridge.tables import blocks, find
from bridge.tables.formats import text_file
from bridge.tables.formats.detect import open_sheet
from bridge.tables.layout import body
from bridge.workbook import cell_reader as xlsx_cells
from bridge.workbook import row_pattern as xlsx_template
from bridge.workbook import sheet_xml as xlsx_xml
from tests.support.stored import calculated_workbook
from tests.support.workbooks import workbook_of


def _day(chance):
    return date(2023, 12, 1) + timedelta(days=chance.randrange(120))


USUAL = {
    "Quantity": lambda chance: chance.randrange(-20, 500),
    "Amount": lambda chance: chance.randrange(10**6) / 100,
    "Weight": lambda chance: chance.randrange(10**5) / 1000,
    "Paid": lambda chance: f"{chance.randrange(10**7) / 100:,.2f}",
    "Order ID": lambda chance: chance.randrange(10**8, 10**9),
    "Code": lambda chance: f"{chance.randrange(1000):05}",
    "Date": _day,
    "Due": lambda chance: "{0.year}/{0.month}/{0.day}".format(_day(chance)),
    "Seen": lambda chance: datetime(2024, 2, 1) + timedelta(minutes=chance.randrange(10**5)),
    "Starts": lambda chance: f"{chance.randrange(24)}:{chance.randrange(60):02}",
    "Active": lambda chance: chance.random() < 0.5,
    "部门": lambda chance: chance.choice(["设计", "会计", "North, East", "3号仓", 'the "big" one']),
    "Customer": lambda chance: f"{chance.choice(['Summer', '小米', 'Acme; Ltd', '7-Up'])} x{chance.randrange(999)}",
    "Refund": lambda chance: "",
}
SURPRISES = [
    *(
        "",
        "n/a",
        "-",
        "缺考",
        "007",
        "1,5",
        "1.234",
        "(300)",
        "¥20",
        "#N/A",
        " padded",
        "padded\u3000",
        "'0123",
        '="1"',
    ),
    *("2024-02-30", "2023-02-29", "2024-02-29", "03/04/2024", "25:00:00", "two\nlines", "a & b", "!", "Note:"),
    *("Total", "TOTAL:", "合 计", "华东小计", "East total (net)", "Average", "平均分", "Sum", "Total Oil"),
    *(0, 1, True, 12345678901234, 0.123456789, 1e-7, 10**17, date(2024, 1, 1), datetime(2024, 1, 1, 8, 30)),
]


def table(chance):
    names = chance.sample(list(USUAL), chance.randint(1, 5))
    gaps = {name: chance.choice([0, 0, 0, 0.3]) for name in names}
    rows = [[USUAL[name](chance) if chance.random() >= gaps[name] else "" for name in names] for _ in range(400)]
    for _ in range(chance.randrange(6)):
        chance.choice(rows)[chance.randrange(len(names))] = chance.choice(SURPRISES)
    for odd in chance.sample([[], names, ["Note: checked"], ["小计", 1, 2], [*rows[0], "more"]], chance.randrange(3)):
        rows.insert(chance.choice([chance.randrange(len(rows)), len(rows)]), odd)
    if chance.random() < 0.2:
        other = USUAL[chance.choice(list(USUAL))]
        rows[150:] = [[other(chance), *row[1:]] for row in rows[150:]]
    return [names, *rows]


def as_csv(rows, chance):
    text = io.StringIO()
    dialect = {"delimiter": chance.choice(",;\t"), "lineterminator": chance.choice(["\n", "\r\n"])}
    csv.writer(text, quoting=chance.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]), **dialect).writerows(rows)
    return text.getvalue().encode(chance.choice(["utf-8", "utf-8-sig", "utf-16"]))


def as_xlsx(rows, _chance):
    return workbook_of([[None if cell == "" else cell for cell in row] for row in rows])


@pytest.fixture
def small_scale(monkeypatch):
    """So that 400 rows are many blocks and chunks."""
    monkeypatch.setattr(blocks, "BLOCK_ROWS", 30)
    monkeypatch.setattr(text_file, "_CHUNK_CHARACTERS", 700)
    monkeypatch.setattr(xlsx_xml, "_CHUNK_BYTES", 20_000)
    monkeypatch.setattr(xlsx_template, "_LEAST_CHARACTERS", 0)


@pytest.mark.parametrize(("name", "save", "seeds"), [("t.csv", as_csv, range(40)), ("t.xlsx", as_xlsx, range(12))])
@pytest.mark.costly
def test_shortcuts_change_no_cell_type_count_or_note(desk, monkeypatch, small_scale, name, save, seeds):
    def read():
        shutil.rmtree(desk.home / "cache", ignore_errors=True)
        answer = desk.tool("query_tables", sql=f"SELECT *, typeof(COLUMNS(*)) FROM '{name}?as_is=*'")
        assert answer["ok"], answer
        return answer, desk.tool("query_tables", sql=f"FROM '{name}'")

    monkeypatch.setenv("EXCEL_ROW_LIMIT", "500")
    for seed in seeds:
        chance = random.Random(seed)
        desk.write({name: save(table(chance), chance)})
        quickly = read()
        with monkeypatch.context() as careful:
            careful.setattr(body.Body, "_is_plain", lambda *_: False)
            careful.setattr(xlsx_cells, "template_for", lambda *_: None)
            careful.setattr(csv_copy.ColumnWriter, "_texts", lambda self, _, cells: list(map(self._text, cells)))
            assert quickly == read(), seed


@pytest.mark.parametrize("column", ["Amount", "Order ID", "Code", "Date", "Due", "Seen", "Active", "部门", "Customer"])
def test_most_of_an_ordinary_text_file_is_never_split_into_cells(desk, monkeypatch, small_scale, query, column):
    chance, tallied, tally = random.Random(0), [], find.TablePass._tally
    monkeypatch.setattr(find.TablePass, "_tally", lambda self, block: tallied.extend(block.rows) or tally(self, block))
    rows = [[7, USUAL[column](chance)] for _ in range(2000)]
    desk.write({"t.csv": as_csv([["Quantity", column], *rows], chance)})
    assert query("SELECT sum(Quantity) FROM 't.csv'")["rows"] == [[14_000]]
    assert len(tallied) < 300


@pytest.mark.parametrize("label", ["Total", "grand total:", "合 计", "本月合计", "华东小计", "East Total (net)", "Sum"])
def test_a_total_deep_in_a_text_file_is_left_out(desk, small_scale, query, label):
    rows = [f"Client {number}x,10\n" for number in range(1000)]
    desk.write({"t.csv": "".join(["Client,Amount\n", *rows, f"{label},10000\n", *rows])})
    result = query("SELECT sum(Amount) FROM 't.csv'")
    assert result["rows"] == [[20_000]]
    assert f"row 1002 “{label} | 10000”" in result["notes"][0]


def test_bytes_of_another_encoding_deep_in_a_text_file_are_named(desk, small_scale, refusal):
    rows = "".join(f"客户{number},10\n" for number in range(1000))
    desk.write({"t.csv": f"Client,Amount\n{rows}".encode() + "客户,10\n".encode("gbk") + rows.encode()})
    assert "utf-8" in refusal("FROM 't.csv?encoding=utf-8'")[1]


def test_banded_rows_share_a_pattern_unless_their_number_formats_differ(desk, small_scale):
    def prepare(book):
        for row in range(300):
            band = {"bg_color": "#F2F2F2"} if row % 2 else {}
            book.worksheets()[0].write(row, 0, row, book.add_format(band))
            book.worksheets()[0].write(row, 1, 45_000, book.add_format({"num_format": "yyyy-mm-dd"} if band else {}))

    desk.write({"t.xlsx": calculated_workbook(prepare, Data=[])})
    with closing(open_sheet(desk.root / "t.xlsx", Job()).rows()) as rows:
        assert list(map(list, rows)) == [[row, date(2023, 3, 15) if row % 2 else 45_000] for row in range(300)]
