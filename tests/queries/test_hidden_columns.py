import pytest

from tests.support.libreoffice import converted, needs_libreoffice
from tests.support.stored import calculated_workbook, cells_in

ROWS = [["Customer", "Cost", "Price"], ["Acme", 6, 10], ["Bolt", 7, 12]]
XML_2003 = """<?xml version="1.0"?><Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet"
xmlns:ss="urn:schemas-microsoft-com:office:spreadsheet"><Worksheet ss:Name="S"><Table>
<Column ss:Index="2" ss:Hidden="1"/>{}</Table></Worksheet></Workbook>"""


@pytest.fixture(autouse=True)
def _a_hidden_cost(desk):
    def hide(book):
        book.worksheets()[0].set_column("B:B", None, None, {"hidden": True})

    desk.write({"a.xlsx": calculated_workbook(hide, Data=ROWS), "b.csv": "Customer,Cost,Price\nCove,1,2\n"})


def headings(desk, sql):
    assert desk.tool("query_tables", sql=sql, save_as="out/all.csv")["ok"]
    return desk.files()["out/all.csv"].lstrip("\ufeff").split()[0]


def test_a_split_leaves_a_hidden_column_out_and_says_so(desk):
    result = desk.tool("query_tables", sql="FROM 'a.xlsx'", split_by="Customer", save_as="out/{Customer}.xlsx")
    assert cells_in(desk.root / "out/Acme.xlsx") == {"A1": "Customer", "B1": "Price", "A2": "Acme", "B2": 10}
    assert "so left out: Cost" in result["warnings"][0]
    assert not any("are included" in note for note in result["notes"])


@pytest.mark.parametrize(
    ("sql", "written"),
    [
        ("SELECT * FROM 'a.xlsx'", "Customer,Price"),
        ("SELECT a.*, Price - Cost AS Margin FROM 'a.xlsx' a WHERE Cost > 1 ORDER BY Cost", "Customer,Price,Margin"),
        ("FROM 'b.csv' UNION ALL FROM 'a.xlsx'", "Customer,Price"),
        ("FROM '*.*'", "Customer,Price,source_file"),
        ("SELECT COLUMNS('.*') FROM 'a.xlsx'", "Customer,Price"),
        ("SELECT Customer, Cost FROM 'a.xlsx'", "Customer,Cost"),
        ("WITH t AS (SELECT Cost, Price FROM 'a.xlsx') FROM t", "Cost,Price"),
    ],
)
def test_a_hidden_column_is_written_only_if_it_is_named(desk, sql, written):
    assert headings(desk, sql) == written


def test_it_stays_out_of_another_workbooks_cells_but_is_shown(desk):
    desk.write({"report.xlsx": calculated_workbook(Report=[])})
    desk.tool("edit_excel", path="report.xlsx", sql="FROM 'a.xlsx' LIMIT 1", at="A1")
    assert cells_in(desk.root / "report.xlsx") == {"A1": "Acme", "B1": 10}
    assert desk.tool("query_tables", sql="FROM 'a.xlsx'")["columns"] == ROWS[0]


def test_an_xml_spreadsheet_hides_columns_too(desk):
    def row(cells):
        return "<Row>" + "".join(f'<Cell><Data ss:Type="String">{each}</Data></Cell>' for each in cells) + "</Row>"

    desk.write({"c.xls": XML_2003.format("".join(map(row, ROWS)))})
    assert headings(desk, "FROM 'c.xls'") == "Customer,Price"


@needs_libreoffice
@pytest.mark.slow
@pytest.mark.parametrize("kind", ["xls", "ods"])
def test_older_and_open_formats_hide_columns_too(desk, tmp_path, kind):
    [file] = converted([desk.root / "a.xlsx"], kind, tmp_path)
    desk.write({file.name: file.read_bytes()})
    assert headings(desk, f"FROM '{file.name}'") == "Customer,Price"
