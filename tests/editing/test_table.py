"""Which table a step means, with a range and without, and which of its rows meet a condition."""

import io
from contextlib import ExitStack

import openpyxl
import pytest
from openpyxl.worksheet.table import Table

from bridge.editing.conditions import rows_where
from bridge.editing.context import EditContext
from bridge.editing.inputs import Inputs
from bridge.editing.table import NoSuchColumn
from bridge.editing.table_finder import NoTable
from bridge.errors import Invalid
from bridge.job import Job
from bridge.workbook.editor import open_editor
from bridge.workspace.folder import Workspace
from tests.support.workbooks import workbook_of

CLAIMS = [
    ["报销明细"],
    [],
    ["部门", "姓名", "金额(元)"],
    ["销售", "张三", 10],
    ["销售", "李四", 20],
    ["小计", None, 30],
    [],
    ["财务", "王五", 40],
    ["财务", "赵六", 50],
    ["小计", None, 90],
    ["合计", None, 120],
    ["制表人：孙七"],
]
STACKED = [["item", "cost"], ["pen", 1], ["ink", 2], [], ["town", "size"], ["Rome", 3], ["Oslo", 4], ["Bern", 5]]
BESIDE = [["item", "cost", None, "tax", "rate"], ["pen", 1, None, "low", 5], ["ink", 2], ["pad", 3]]


@pytest.fixture
def editing(desk, tmp_path):
    """Gives what a step works with, for a workbook."""
    with ExitStack() as open_files:

        def start(content):
            desk.write({"a.xlsx": content if isinstance(content, bytes) else workbook_of(content)})
            source = Workspace(desk.root, tmp_path / "data").file("a.xlsx")
            edit = EditContext(open_files.enter_context(open_editor(source.path, Job())), Inputs(source, Job()))
            edit.sheet = "Data"
            return edit

        yield start


@pytest.fixture
def table_in(editing):
    return lambda content, *arguments, **options: editing(content).table(*arguments, **options)


@pytest.fixture
def rows_meeting(editing):
    def find(content, condition, place=None, **options):
        edit = editing(content)
        return rows_where(edit, edit.table(place), condition, **options)

    return find


@pytest.mark.parametrize("place", [None, "A1:C12", "A3:C11", "A4:C9", "A:C", "3:11", "B5", "Data!A3:C1000"])
def test_records_are_without_title_header_totals_and_notes(table_in, place):
    table = table_in(CLAIMS, place)
    assert (table.header_row, table.rows, table.total_rows) == (3, [4, 5, 8, 9], [6, 10, 11])
    assert (table.headings, str(table.area)) == ({1: "部门", 2: "姓名", 3: "金额(元)"}, "A3:C9")


def test_some_of_the_records_still_know_their_headings(table_in):
    table = table_in(CLAIMS, "B8:C9")
    assert (table.headings, table.rows, str(table.body)) == ({2: "姓名", 3: "金额(元)"}, [8, 9], "B8:C9")


@pytest.mark.parametrize("name", ["金额(元)", "金额（元）", "金额", '"金额(元)"', "C", "c", "C:C"])
def test_a_column_goes_by_heading_or_letter(table_in, name):
    assert table_in(CLAIMS, None).column(name) == 3


def test_an_unknown_column_is_answered_with_those_there_are(table_in):
    with pytest.raises(NoSuchColumn, match=r"no column D.*部门 \(A\), 姓名 \(B\)"):
        table_in(CLAIMS, None).column("D")


def test_a_table_without_a_header_has_letters(table_in):
    table = table_in([["pen", 1], ["ink", 2], ["pad", 3]], "A1:B3")
    assert (table.header_row, table.headings, table.rows) == (None, {1: "A", 2: "B"}, [1, 2, 3])


@pytest.mark.parametrize("place", [None, "A1:A3"])
def test_a_list_of_texts_can_be_said_to_have_no_header(table_in, place):
    names = [["Cy"], ["Al"], ["Bo"]]
    assert (table_in(names, place).rows, table_in(names, place, header=False).rows) == ([2, 3], [1, 2, 3])


def test_a_range_finds_a_table_under_another(table_in):
    table = table_in(STACKED, "A5:B8")
    assert (table.headings, table.rows) == ({1: "town", 2: "size"}, [6, 7, 8])


@pytest.mark.parametrize("place", [None, "A6:B8"])
def test_a_named_column_finds_a_table_under_another(table_in, place):
    assert table_in(STACKED, place, ["size"]).rows == [6, 7, 8]


def test_of_tables_side_by_side_the_named_columns_choose(table_in):
    areas = [str(table_in(BESIDE, None, naming).area) for naming in ([], ["cost"], ["rate"])]
    assert areas == ["A1:B4", "A1:B4", "D1:E2"]


def test_an_empty_column_within_a_table_does_not_part_it(table_in):
    assert str(table_in([["item", None, "cost"], ["pen", None, 1], ["ink", None, 2]], None).area) == "A1:C3"


@pytest.mark.parametrize("place", [None, "Rates", "D2"])
def test_an_excel_table_is_taken_as_it_is_marked(table_in, place):
    book, file = openpyxl.load_workbook(io.BytesIO(workbook_of(BESIDE))), io.BytesIO()
    book.active.add_table(Table(displayName="Rates", ref="D1:E2"))
    book.save(file)
    assert str(table_in(file.getvalue(), place).area) == "D1:E2"
    assert str(table_in(file.getvalue(), None, ["cost"]).area) == "A1:B4"


def test_an_empty_range_is_no_table(table_in):
    with pytest.raises(NoTable):
        table_in(CLAIMS, "H1:J9")


@pytest.mark.parametrize(
    ("condition", "rows"),
    [
        ('"金额(元)" > 15', [5, 8, 9]),
        ("金额 > 15 AND a = '财务' -- big", [8, 9]),
        ('C > (SELECT avg("金额(元)") FROM this)', [8, 9]),
        ("row_number() OVER (PARTITION BY 部门 ORDER BY source_row) > 1", [5, 9]),
        ("部门 = '小计'", [6, 10]),
        ("WHERE 姓名 = ''", []),
    ],
)
def test_a_condition_gives_rows_of_the_sheet(rows_meeting, condition, rows):
    assert rows_meeting(CLAIMS, condition) == rows


def test_a_range_limits_the_rows_but_not_the_columns_to_judge_by(rows_meeting):
    assert rows_meeting(CLAIMS, "金额 > 15", "A4:B8") == [5, 8]


def test_empty_rows_meet_a_condition_only_on_request(rows_meeting):
    rows = [["item", "cost"], ["pen", 1], [], ["ink"], ["pad", 3], [], ["cap", 4]]
    assert rows_meeting(rows, "cost = ''") == [4]
    assert rows_meeting(rows, "cost IS NULL AND source_row < 6", with_empty_rows=True) == [3, 4]
    assert rows_meeting([rows[0], [], *rows[1:2]], "A IS NULL", with_empty_rows=True) == [2]
    assert rows_meeting(rows, "cost > 1", with_empty_rows=True) == [5, 7]


def test_a_condition_may_look_at_another_sheet(rows_meeting):
    book = workbook_of(Data=BESIDE, Gone=[["what", "when"], ["ink", 5]])
    for other in ("Gone", "'a.xlsx#Gone'"):
        assert rows_meeting(book, f"item IN (SELECT what FROM {other})") == [3]
    assert rows_meeting(book, "EXISTS (FROM Gone WHERE what = this.A)") == [3]
    with pytest.raises(Invalid, match="item"):
        rows_meeting(book, "item IN (SELECT item FROM Gone)")


def test_rows_that_an_empty_cell_kept_from_matching_are_told_of(editing):
    edit = editing([["item", "state"], ["pen", "ok"], ["ink", None], ["pad", "late"]])
    assert rows_where(edit, edit.table(None), "state <> 'ok'") == [4]
    assert edit.notes[-1].text.en.startswith("1 row did not match only because a cell is empty")


def test_a_word_among_numbers_is_not_taken_for_an_empty_cell(rows_meeting):
    marks = [["name", "mark"], ["Al", 70], ["Bo", "absent"], ["Cy", None], ["Di", 80], ["Ed", 90]]
    with pytest.raises(Invalid, match='"mark_text" IS NULL'):
        rows_meeting(marks, "mark IS NULL")
    assert rows_meeting(marks, "mark IS NULL AND B_text IS NULL") == [4]


def test_a_doubt_refuses_a_condition_until_the_range_settles_it(rows_meeting):
    costs = [["item", "cost"], ["pen", 10], ["ink", "about 500"], ["pad", 30], ["cap", 40]]
    with pytest.raises(Invalid, match=r"'Data!A1:B5\?as_is=cost'.*that name is its range"):
        rows_meeting(costs, "cost > 20")
    assert rows_meeting(costs, "cost > 20", "Data!A1:B5?as_is=cost") == [4, 5]


@pytest.mark.parametrize("condition", ["cost > 1) FROM this WHERE (true", "cost >", "price > 1", "1), (2", "cost"])
def test_what_is_no_condition_on_the_table_is_refused(rows_meeting, condition):
    with pytest.raises(Invalid):
        rows_meeting(BESIDE, condition)
