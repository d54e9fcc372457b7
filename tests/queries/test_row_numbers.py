import pytest

from bridge.queries.sources.cached_table import ROW_NUMBER
from tests.support.workbooks import workbook_of

ROWS = [["Orders"], [], ["item", "amount"], ["a", 1], [], ["b", 2], ["b", 2], ["Total", 5]]


@pytest.fixture(params=["xlsx", "csv"])
def name(request, table):
    return table(workbook_of(ROWS) if request.param == "xlsx" else "|".join(",".join(map(str, row)) for row in ROWS))


def test_a_record_knows_its_row_on_the_sheet(query, name):
    assert query(f"SELECT source_row, item FROM '{name}'")["rows"] == [[4, "a"], [6, "b"], [7, "b"]]


@pytest.mark.parametrize(
    ("sql", "rows"),
    [
        ("SELECT * FROM '{0}' WHERE source_row > 4", [["b", 2], ["b", 2]]),
        ("SELECT DISTINCT * FROM '{0}' WHERE source_row > 4", [["b", 2]]),
        ("FROM '{0}' WHERE source_row = 6 UNION FROM '{0}' WHERE source_row = 7", [["b", 2]]),
        ("WITH t AS (FROM '{0}') SELECT * FROM t WHERE source_row = 4", [["a", 1]]),
        ("FROM (SELECT source_row, * FROM '{0}') LIMIT 1", [[4, "a", 1]]),
        ("SELECT a.* FROM '{0}' a JOIN '{0}' b ON a.source_row = b.source_row + 1", [["b", 2]]),
    ],
)
def test_a_star_neither_shows_the_row_number_nor_tells_rows_apart_by_it(query, name, sql, rows):
    assert query(sql.format(name))["rows"] == rows


def test_a_column_of_that_name_keeps_it(query, table):
    name = table("source_row,item|40,a")
    assert query(f"""SELECT source_row, source_row_, "{ROW_NUMBER}" FROM '{name}'""")["rows"] == [[40, 2, 2]]


def test_rows_are_numbered_all_through_a_long_text_file(value, table):
    name = table("n,item|" + "|".join(f"{number},a" for number in range(2, 6000)))
    assert value(f"SELECT count(*) FROM '{name}' WHERE source_row = n") == 5998
