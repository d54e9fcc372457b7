"""The mapping of addresses, against a list in which lines are really inserted and deleted."""

import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

from bridge.cells.address import Area, address
from bridge.cells.region import Region
from bridge.formulas.cell_move import Paste
from bridge.formulas.shift import Reorder, Shift
from tests.support.shifts import block

LINES = st.integers(1, 30)
AXES = st.sampled_from(["rows", "columns"])
COUNTS = st.dictionaries(LINES, st.integers(1, 4), min_size=1, max_size=5)
INSERTIONS = st.builds(Shift.inserting, st.just("Data"), AXES, COUNTS)
DELETIONS = st.builds(Shift.deleting, st.just("Data"), AXES, st.sets(LINES, min_size=1))
SHIFTS = INSERTIONS | DELETIONS
CELLS = st.builds("{}{}{}{}".format, *[st.sampled_from(each) for each in (["", "$"], "ABDZ", ["", "$"])], LINES)
REFERENCES = st.builds(
    "{}{}".format,
    st.sampled_from(["", "Data!", "'data'!", "Other!"]),
    CELLS | st.builds("{}:{}".format, CELLS, CELLS) | st.sampled_from(["B:D", "$C:$C", "3:9", "A2:A1048576"]),
)
FORMULAS = st.lists(REFERENCES, min_size=1, max_size=4).map(lambda each: f'SUM({", ".join(each)})&"B7"&LOG10(2)')


def assert_goes_as_in(lines, shift):
    places = {old: new for new, old in enumerate(lines, 1)}
    assert [shift.line(old) for old in range(1, 60)] == [places.get(old) for old in range(1, 60)]
    assert [shift.inverse.line(new) for new in range(1, len(lines) + 1)] == lines


@seed(1)
@given(COUNTS, st.sets(LINES))
def test_a_line_goes_where_it_would_in_a_list_and_can_be_traced_back(counts, deleted):
    with_new = [each for line in range(1, 60) for each in [None] * counts.get(line, 0) + [line]]
    assert_goes_as_in(with_new, Shift.inserting("Data", "rows", counts))
    assert_goes_as_in([line for line in range(1, 60) if line not in deleted], Shift.deleting("Data", "rows", deleted))


@seed(2)
@given(SHIFTS, LINES, LINES, LINES, LINES)
def test_a_range_is_the_smallest_that_holds_what_is_left_of_it(shift, a, b, c, d):
    area = Area(min(a, b), min(c, d), max(a, b), max(c, d))
    cells = [(row, column) for row in range(area.top, area.bottom + 1) for column in range(area.left, area.right + 1)]
    left = [moved for cell in cells if (moved := shift.cell(*cell))]
    expected = Area(*min(left), *max(left)) if left else None
    assert shift.area(area) == expected
    written = f"{address(area.top, area.left)}:{address(area.bottom, area.right)}"
    assert shift.formula(written, "Data") == (f"{address(*min(left))}:{address(*max(left))}" if left else "#REF!")
    assert set(shift.region(Region.of_area("Data", area))) == {("Data", *cell) for cell in left}


@seed(3)
@given(INSERTIONS, FORMULAS)
def test_inserting_and_then_deleting_gives_back_the_formula(shift, formula):
    assert shift.inverse.formula(shift.formula(formula, "Data"), "Data") == formula


@pytest.mark.parametrize(
    ("axis", "start", "count", "before", "after"),
    [
        ("rows", 3, 2, "SUM(B2:B3)+$B$3+B2+A:A+2:3", "SUM(B2:B5)+$B$5+B2+A:A+2:5"),
        ("rows", 3, -1, "B3+Data!B3+SUM(B3:B4)", "#REF!+Data!#REF!+SUM(B3:B3)"),
        ("rows", 2, -3, "SUM(B2:C4)+SUM(3:4)", "SUM(#REF!)+SUM(#REF!)"),
        ("rows", 5, 1, "SUM(B$5:B4)", "SUM(B$6:B4)"),
        ("rows", 1, 1, "A1048576+SUM(A1:A1048576,A5:A1048576)", "#REF!+SUM(A1:A1048576,A6:A1048576)"),
        ("rows", 1, 1, 'Other!A1&"A1"&Jan:Data!A1&[1]Data!A1&T[A1]', 'Other!A1&"A1"&Jan:Data!A1&[1]Data!A1&T[A1]'),
        ("columns", 2, 26, "A1+$B1+SUM(A:B)+SUM(1:1)", "A1+$AB1+SUM(A:AB)+SUM(1:1)"),
        ("columns", 2, -1, "B1+SUM(A1:C1)+SUM(B:B)", "#REF!+SUM(A1:B1)+SUM(#REF!)"),
    ],
)
def test_references_change_as_in_excel(axis, start, count, before, after):
    assert block("Data", axis, start, count).formula(before, "Data") == after


def test_a_reference_without_a_sheet_belongs_to_the_formulas_own():
    assert block("Q 2", "rows", 1, 1).formula("A1+'q 2'!A1", "Other") == "A1+'q 2'!A2"


AREAS = st.builds(
    lambda top, left, down, right: Area(top, left, top + down, left + right),
    *[st.integers(1, 9)] * 2,
    *[st.integers(0, 4)] * 2,
)
SINGLE_LINES = st.lists(st.integers(1, 12), min_size=1, max_size=4, unique=True)
REORDERS = st.builds(
    lambda axis, lines, before: Reorder.moving("Data", axis, [range(line, line + 1) for line in lines], before),
    AXES,
    SINGLE_LINES,
    st.integers(1, 13),
)
PASTES = st.builds(
    lambda area, to: Paste("Data", area, area.moved(to.top - area.top, to.left - area.left)), AREAS, AREAS
)


@seed(4)
@given(SINGLE_LINES, st.integers(1, 13))
def test_moved_lines_stand_in_the_order_given(lines, before):
    rest = [line for line in range(1, 60) if line not in lines]
    at = sum(line < before for line in rest)
    reorder = Reorder.moving("Data", "rows", [range(line, line + 1) for line in lines], before)
    assert_goes_as_in([*rest[:at], *lines, *rest[at:]], reorder)


@seed(5)
@given(REORDERS | PASTES | st.builds(Shift.only_in, SHIFTS, AREAS), AREAS)
def test_a_set_of_cells_goes_where_its_cells_go_and_an_undisturbed_range_moves_whole(move, area):
    cells = Region.of_area("Data", area)
    places = {moved for cell in cells if (moved := move.position(cell))}
    assert set(move.region(cells)) == places
    assert {move.inverse.position(place) for place in places} <= set(cells)
    assert all(any(piece.holds(*place[1:]) for piece in move.pieces(area)) for place in places)
    assert move.disturbs(area) or set(Region.of_area("Data", move.area(area))) == places


@pytest.mark.parametrize(
    ("move", "after"),
    [
        (Reorder.moving("Data", "rows", [range(2, 3)], 10), "SUM(B2:B9)+B9"),
        (Reorder.moving("Data", "rows", [range(2, 3)], 15), "SUM(B2:B8)+B14"),
        (Reorder.moving("Data", "rows", [range(15, 16)], 5), "SUM(B2:B10)+B2"),
        (Paste("Data", Area.parse("B9"), Area.parse("B12")), "SUM(B2:B12)+B2"),
        (Paste("Data", Area.parse("B2:B9"), Area.parse("D1:D8")), "SUM(D1:D8)+D1"),
        (Paste("Data", Area.parse("A1"), Area.parse("B2")), "SUM(B2:B9)+#REF!"),
    ],
)
def test_a_range_keeps_or_loses_what_is_moved(move, after):
    assert move.formula("SUM(B2:B9)+B2", "Data") == after
