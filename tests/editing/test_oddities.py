"""What read_excel points out when a total is off, and what it leaves in peace."""

import pytest

from tests.support.stored import calculated_workbook

CONSTANT, UNLIKE, TEXT = "constant among formulas", "formula unlike its neighbours", "number stored as text"


@pytest.fixture
def oddities(book, desk):
    def found_in(rows, **changes):
        """Every formula has a stored result, and each keyword replaces the cell at that address."""
        rows = [list(row) for row in rows]
        for place, cell in changes.items():
            rows[int(place[1:]) - 1][ord(place[0]) - ord("A")] = cell
        book(calculated_workbook(Data=[[(cell, 1) if str(cell)[0] == "=" else cell for cell in row] for row in rows]))
        found = desk.tool("read_excel", path="a.xlsx", formulas=True)["oddities"]
        return {each["cell"]: (each["finding"], each.get("expected")) for each in found}

    return found_in


def quarters():
    rows = [["部门", "一月", "二月", "三月", "合计"]]
    rows += [[f"部门{row}", 1, 2, 3, f"=SUM(B{row}:D{row})"] for row in range(2, 15)]
    return [*rows, ["合计", *(f"=SUM({column}2:{column}14)" for column in "BCDE")]]


def groups(size, subtotal):
    rows = [["项目", "数量", "单价", "金额"]]
    for _ in range(4):
        top, end = len(rows) + 1, len(rows) + size
        rows += [["笔", 2, 3, f"=B{row}*C{row}"] for row in range(top, end + 1)]
        count, amount = (subtotal.format(f"{column}{top}", f"{column}{end}") for column in "BD")
        rows.append(["小计", count, f"=D{end + 1}/B{end + 1}", amount])
    return rows


@pytest.mark.parametrize("size", [1, 2, 3])
@pytest.mark.parametrize("subtotal", ["=SUM({}:{})", "=ROUND(SUBTOTAL(9,{}:{}),2)", "={}+{}"])
def test_groups_of_one_size_with_subtotals_are_in_order(oddities, size, subtotal):
    assert oddities(groups(size, subtotal)) == {}


def test_a_fault_within_a_group_is_still_found(oddities):
    assert oddities(groups(3, "=SUM({}:{})"), D7=5) == {"D7": (CONSTANT, "=B7*C7")}


@pytest.mark.parametrize(
    "rows",
    [
        quarters(),
        [[1, 2, 3, "=SUM(A1:C1)", 4, 5, 6, "=SUM(E1:G1)"]],
        [[5, "=A1"], *([5, f"=B{row - 1}+A{row}"] for row in range(2, 7))],
        [[5, 0], *([5, f"=A{row}/A{row - 1}-1"] for row in range(2, 7))],
        [[100, "=A1*1.1", "=B1*1.1", "=C1*1.1"]],
        [*([2, 3, f"=A{row}*B{row}"] for row in range(1, 6)), [None, None, "=SUMPRODUCT(A1:A5,B1:B5)"]],
        [[1, 2, 3], [1, 2, 3], ["=SUM(A1:A2)", "=SUM(B1:B2)", "=AVERAGE(C1:C2)"]],
        [["a", "b", '=H1&"年"'], *([2, 3, f"=A{row}*B{row}"] for row in range(2, 6))],
    ],
    ids=["totals", "quarters across", "balance", "growth", "forecast", "sumproduct", "average", "heading"],
)
def test_what_rightly_differs_is_left_in_peace(oddities, rows):
    assert oddities(rows) == {}


@pytest.mark.parametrize(
    ("place", "cell", "finding", "expected"),
    [
        ("E12", "=SUM(B12:C12)", UNLIKE, "=SUM(B12:D12)"),
        ("E2", "=SUM(B2:C2)", UNLIKE, "=SUM(B2:D2)"),
        ("E2", "=B2+C2", UNLIKE, "=SUM(B2:D2)"),
        ("E14", "=SUM(B14:D14)*0.9", UNLIKE, "=SUM(B14:D14)"),
        ("B15", 13, CONSTANT, "=SUM(B2:B14)"),
        ("C15", 26, CONSTANT, "=SUM(C2:C14)"),
        ("E15", 78, CONSTANT, "=SUM(E2:E14)"),
        ("B15", "=SUM(B2:B13)", UNLIKE, "=SUM(B2:B14)"),
        ("C15", "=SUM(C3:C14)", UNLIKE, "=SUM(C2:C14)"),
    ],
)
def test_one_cell_astray_is_found_wherever_it_stands(oddities, place, cell, finding, expected):
    assert oddities(quarters(), **{place: cell}) == {place: (finding, expected)}


def test_phone_numbers_and_what_a_formula_cuts_from_text_are_meant_as_text(oddities):
    rows = [[f"138{row:08}", (f"=MID(A{row},1,3)", "138"), 5] for row in range(1, 301)]
    assert oddities(rows, C290="5.50") == {"C290": (TEXT, None)}


def test_text_from_a_formula_is_pointed_out_if_a_sum_passes_over_it(oddities):
    rows = [*([5, (f'=TEXT(A{row},"0.00")', "5.00")] for row in (1, 2)), [None, "=SUM(B1:B2)"]]
    assert oddities(rows) == dict.fromkeys(("B1", "B2"), (TEXT, None))


def test_a_column_of_text_does_not_crowd_out_a_cell_of_another(oddities):
    found = oddities([[str(1000 + row), 5] for row in range(300)], B290="5.50")
    assert (len(found), list(found)[-1]) == (200, "B290")


@pytest.mark.parametrize("amount", ["\u200b1200", "12\u200b00.50", "\u202d1,200.00\u202c", "\ufeff1200\xa0"])
def test_an_amount_with_invisible_marks_is_pointed_out(oddities, amount):
    assert oddities([["金额"], [5], [amount]]) == {"A3": (TEXT, None)}


def test_reading_points_out_what_may_put_a_total_off(book, desk):
    rows = [["n", "price", "amount"], *([n, 2, (f"=A{n + 1}*B{n + 1}", n * 2)] for n in range(1, 10))]
    rows[3][2], rows[6][2], rows[8][1], rows[1][0] = 6.03, ("=A7*B7+1", 13), "2.00", "007"
    rows.append(["Total", None, ("=SUM(C2:C10)", 91.03)])
    book(calculated_workbook(Data=rows, Across=[[1, 2, 3], [("=A1*2", 2), 5, ("=C1*2", 6)]]))
    result = desk.tool("read_excel", path="a.xlsx", formulas=True)
    assert result["oddities"] == [
        {"cell": "C4", "finding": "constant among formulas", "value": 6.03, "expected": "=A4*B4"},
        {"cell": "C7", "finding": "formula unlike its neighbours", "value": 13, "expected": "=A7*B7"},
        {"cell": "B9", "finding": "number stored as text", "value": "2.00"},
    ]
    assert result["formulas"].items() >= {"C8:C10": "=A8*B8", "C11": "=SUM(C2:C10)"}.items()
    across = desk.tool("read_excel", path="a.xlsx", range="Across!A2:C2", formulas=True)
    assert [(each["cell"], each["expected"]) for each in across["oddities"]] == [("B2", "=B1*2")]
