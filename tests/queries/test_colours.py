import io

import openpyxl
import pytest
from openpyxl.styles import Color, PatternFill

from bridge.cells.colours import colour_meant, name_of, tinted
from tests.support.libreoffice import converted, needs_libreoffice
from tests.support.stored import calculated_workbook

TINTS = (0, 0.8, 0.6, 0.4, -0.25, -0.5)
# The accents of Office's themes of 2007, 2013 and 2023, and of WPS's.
GREEN_ACCENTS = ("9BBB59", "70AD47", "196B24", "4EA72E", "75BD42", "30C0B4")
OTHER_ACCENTS = (
    *("4F81BD", "C0504D", "8064A2", "4BACC6", "F79646", "1F497D", "EEECE1", "4472C4", "ED7D31", "A5A5A5", "FFC000"),
    *("5B9BD5", "44546A", "E7E6E6", "156082", "E97132", "0F9ED5", "A02B93", "4874CB", "EE822F", "F2BA02", "E54C5E"),
)
MARKS = [["name", "mark"], ["Ann", 95], ["Bob", 40], ["Cat", 70], ["Ann", -5], ["Eve", None]]


@pytest.mark.parametrize("tint", TINTS)
def test_every_green_of_the_themes_is_green_and_nothing_else_is(tint):
    assert {name_of(tinted(rgb, tint)) for rgb in GREEN_ACCENTS} == {"green"}
    assert [rgb for rgb in OTHER_ACCENTS if name_of(tinted(rgb, tint)) == "green"] == []


@pytest.mark.parametrize(
    ("name", "colours"),
    [
        ("green", "92D050 00B050 C6EFCE 006100 00FF00 008000 CCFFCC 99CC00 339966 003300 C7EDCC"),
        ("red", "FF0000 C00000 FFC7CE 9C0006 800000 F2DCDB E54C5E"),
        ("yellow", "FFFF00 FFEB9C FFFF99 FFFFCC FFF2CC FFE699 FFD966"),
        ("orange", "FFC000 ED7D31 F79646 FCE4D6 F8CBAD FF9900 FF6600"),
        ("blue", "00B0F0 0070C0 002060 DDEBF7 BDD7EE D9E1F2 0000FF 4BACC6 DAEEF3"),
        ("purple", "7030A0 8064A2 E4DFEC 800080 CC99FF"),
        ("gray", "F2F2F2 D9D9D9 808080 E7E6E6 404040"),
    ],
)
def test_a_colour_has_the_name_that_a_person_would_give_it(name, colours):
    assert {rgb: name_of(rgb) for rgb in colours.split()} == dict.fromkeys(colours.split(), name)


def test_a_colour_may_be_spelled_in_many_ways():
    spellings = ("浅绿色", "Light Green", "绿", "#00b050", "FF00B050", "grey", "无", "已完成")
    meant = ["light green", "light green", "green", "00B050", "00B050", "gray", "none", None]
    assert list(map(colour_meant, spellings)) == meant


def styled(*steps, rows=MARKS):
    """Each step is a method of the sheet with its arguments. A dict of looks becomes a format."""

    def prepare(book):
        for method, *arguments in steps:
            *first, last = arguments
            if isinstance(last, dict):
                is_a_rule = "type" in last
                looks = {"format": book.add_format(last["format"])} if "format" in last else {}
                last = last | looks if is_a_rule else book.add_format(last)
            getattr(book.worksheets()[0], method)(*first, last)

    return calculated_workbook(prepare, Data=rows)


def filled(cell, value, colour):
    return "write", cell, value, {"bg_color": colour}


def ruled(cells, **rule):
    return "conditional_format", cells, {"format": {"bg_color": "#C6EFCE"}} | rule


BY_HAND = (
    *(filled("B2", 95, "#00B050"), filled("B3", 40, "#FF0000")),
    *(filled("B4", 70, "#FFFFFF"), filled("B6", None, "#C6EFCE")),
)


@pytest.fixture
def rows_where(query, table):
    def run(condition, book, options=""):
        found = query(f"SELECT source_row FROM '{table(book)}{options}' t WHERE {condition}")
        return [row for [row] in found["rows"]]

    return run


@pytest.mark.parametrize(
    ("condition", "rows"),
    [
        ("fill_color(mark) = 'green'", [2, 6]),
        ("'绿色' = fill_color(t.\"Mark\")", [2, 6]),
        ("fill_color(mark) = '#00b050'", [2]),
        ("fill_color(mark) = 'green' AND fill_color(mark) <> '浅绿'", [2]),
        ("fill_color(mark) NOT IN ('红', 'GREEN')", [4, 5]),
        ("fill_color(mark) <> 'none'", [2, 3, 6]),
        ("fill_color(mark) IS NULL", [4, 5]),
        ("CASE fill_color(mark) WHEN '红色' THEN true END", [3]),
    ],
)
def test_a_condition_can_test_a_cells_fill(rows_where, condition, rows):
    assert rows_where(condition, styled(*BY_HAND)) == rows


def test_colours_can_be_counted_and_the_note_tells_the_shades_apart(query, table):
    found = query(f"SELECT fill_color(mark), count(*) AS n FROM '{table(styled(*BY_HAND))}' GROUP BY ALL ORDER BY 1")
    assert (found["columns"], found["rows"]) == (["fill_color(mark)", "n"], [["green", 2], ["none", 2], ["red", 1]])
    assert "green 00B050 × 1" in found["notes"][0]
    assert "light green C6EFCE × 1" in found["notes"][0]


def test_a_star_shows_no_colours_and_an_alias_may_be_compared_in_chinese(query, table):
    sql = f"WITH t AS (SELECT *, fill_color(mark) AS c FROM '{table(styled(*BY_HAND))}') FROM t WHERE c = '红色'"
    assert query(sql)["rows"] == [["Bob", 40, "红色"]]


@pytest.mark.parametrize(
    ("condition", "told"), [("fill_color(mark) = 'grean'", "no colour"), ("fill_color(mark + 1) = 'red'", "one column")]
)
def test_a_slip_is_refused_and_not_counted_as_none(refusal, table, condition, told):
    assert told in refusal(f"FROM '{table(styled())}' WHERE {condition}")[1]


def test_theme_and_indexed_colours_and_the_styles_of_rows_and_columns_count(rows_where):
    book = openpyxl.Workbook()
    for row in [*MARKS, ["Fay", None], ["Gus", None]]:
        book.active.append([cell for cell in row if cell is not None])
    book.active["B2"].fill = PatternFill("solid", Color(theme=6, tint=0.8))
    book.active["B3"].fill = PatternFill("solid", Color(indexed=42))
    book.active["B4"].fill = PatternFill("solid", Color(theme=4, tint=0.8))
    book.active.column_dimensions["B"].fill = PatternFill("solid", "00B050")
    book.active.row_dimensions[7].fill = PatternFill("solid", "FFFF00")
    book.save(file := io.BytesIO())
    assert rows_where("fill_color(mark) = 'green'", file.getvalue()) == [2, 3, 6, 8]


def test_a_fonts_colour_may_come_from_a_part_of_the_text_or_from_the_number_format(rows_where):
    def prepare(book):
        sheet, red = book.worksheets()[0], book.add_format({"font_color": "#FF0000"})
        sheet.write("A2", "Ann", red)
        sheet.write_rich_string("A3", "Bob ", red, "left")
        sheet.write_column("B2", [95, 40, 70, -5], book.add_format({"num_format": "0;[Red]-0"}))
        sheet.write("B6", None, red)

    book = calculated_workbook(prepare, Data=MARKS)
    assert rows_where("font_color(name) = 'red'", book) == [2, 3]
    assert rows_where("font_color(mark) = 'red'", book) == [5]


@pytest.mark.parametrize(
    ("column", "rule", "rows"),
    [
        ("mark", ruled("B2:B1048576", type="cell", criteria="between", minimum=60, maximum=90), [4]),
        ("name", ruled("A2:B6", type="formula", criteria="=AND($B2>50,COLUMN()=1)"), [2, 4]),
        ("name", ruled("A2:A6", type="text", criteria="containing", value="a"), [2, 4, 5]),
        ("name", ruled("A2:A6", type="duplicate"), [2, 5]),
        ("mark", ruled("B2:B6", type="bottom", value=2), [3, 5]),
        ("mark", ruled("B2:B6", type="average", criteria="above"), [2, 4]),
        ("mark", ("conditional_format", "B2:B6", {"type": "3_color_scale"}), [2, 4]),
    ],
)
def test_the_colours_of_conditional_formats_are_calculated(rows_where, column, rule, rows):
    assert rows_where(f"fill_color({column}) = 'green'", styled(rule)) == rows


def test_the_first_rule_wins_over_later_ones_and_over_the_cells_own_fill(rows_where):
    red = ruled("B2:B5", type="cell", criteria=">", value=90, format={"bg_color": "#FF0000"})
    book = styled(*BY_HAND, red, ruled("B2:B5", type="cell", criteria=">", value=50))
    assert rows_where("fill_color(mark) = 'green'", book) == [4, 6]
    assert rows_where("fill_color(mark) = 'green'", book, "?colors=manual") == [2, 6]


def test_a_rule_that_cannot_be_calculated_stops_the_count(refusal, table):
    name = table(styled(ruled("B2:B6", type="formula", criteria="=MyMacro(B2)")))
    code, message = refusal(f"SELECT count(*) FROM '{name}' WHERE fill_color(mark) = 'green'")
    assert code == "invalid"
    assert "B2:B6" in message
    assert "?colors=manual" in message


def test_every_cell_of_a_range_can_be_a_record_and_a_merge_is_one(query, table):
    book = styled(*BY_HAND, ("merge_range", "D8:E9", "off", {"bg_color": "#92D050"}), filled("F12", None, "#00FF00"))
    found = query(f"SELECT cell, text, number FROM '{table(book)}?cells=all' WHERE fill_color(cell) = 'green'")
    assert found["rows"] == [["B2", "95", 95], ["B6", None, None], ["D8", "off", None], ["F12", None, None]]


def test_a_text_file_is_said_to_have_no_colours(query, table):
    found = query(f"SELECT count(*) FROM '{table('a,b|1,2')}' WHERE fill_color(a) = 'green'")
    assert (found["rows"], found["warnings"]) == ([[0]], ["t.csv is a text file, which has no colours."])


@pytest.mark.slow
@needs_libreoffice
def test_an_xls_file_has_colours_too_but_its_rules_cannot_be_read(desk, query, refusal):
    desk.write({"a.xlsx": styled(*BY_HAND, ruled("A2:A6", type="cell", criteria="==", value='"Bob"'))})
    converted([desk.root / "a.xlsx"], "xls", desk.root)
    assert query("SELECT source_row FROM 'a.xls' WHERE fill_color(mark) = 'green'")["rows"] == [[2], [6]]
    assert "A2:A6" in refusal("FROM 'a.xls' WHERE fill_color(name) = 'green'")[1]


def test_a_steps_condition_can_test_a_colour_that_an_earlier_step_set(desk, query, table):
    steps = [
        {"action": "format", "range": "B4", "fill": "浅绿"},
        {"action": "delete_rows", "where": "fill_color(B) IN ('绿色', 'FF0000')"},
    ]
    result = desk.tool("edit_excel", approve="allow", path=table(styled(*BY_HAND)), steps=steps)
    assert result["ok"], result
    assert query("FROM 't.xlsx'")["rows"] == [["Ann", -5]]
