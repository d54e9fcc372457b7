"""What a move does to formulas that nobody would expect, and that shows no error."""

from collections.abc import Callable, Iterator
from functools import partial

from bridge.cells.address import Area
from bridge.cells.notes import first_cells
from bridge.cells.region import Region
from bridge.editing.context import EditContext
from bridge.formulas.cell_move import CellMove
from bridge.formulas.insertion import Insertion
from bridge.formulas.runs import Run
from bridge.formulas.shift import Shift
from bridge.formulas.tokens import Token, calls_in, tokens_of
from bridge.notes import listed, note, warning
from bridge.workbook.formula_places import places_on
from bridge.workbook.workbook import Workbook

_LOOKUPS = {"columns": "VLOOKUP", "rows": "HLOOKUP"}
_TOTALS = ("SUM", "AVERAGE")


def shift_and_warn(edit: EditContext, move: CellMove) -> None:
    _warn_of_spans(edit, move)
    if isinstance(move, Shift):
        _warn_of_lookups(edit, move)
    if isinstance(move, Insertion) and move.axis == "columns":
        _tell_of_not_widened(edit, move)
    elif isinstance(move, Insertion) and any(block.records for block in move.blocks):
        _tell_of_widened(edit, move)
    edit.shift(move)


def _warn_of_spans(edit: EditContext, move: CellMove) -> None:
    workbook = edit.current()
    if cells := _formulas(workbook, move, partial(_spans_sheets, workbook, move)):
        en = "These formulas read the same cells of several sheets, and so follow no move. Check them: {cells}."
        zh = "以下公式读取多张工作表的相同位置，不会随单元格移动而调整，请检查：{cells}。"
        if (told := warning("span_left_behind", en, zh, cells=first_cells(cells))) not in edit.notes:
            edit.notes.append(told)


def _warn_of_lookups(edit: EditContext, shift: Shift) -> None:
    workbook = edit.current()
    if cells := _formulas(workbook, shift, partial(_picks_another, workbook, shift)):
        en = "{function} in {cells} picks by a typed number, which now means other cells. Correct the number."
        zh = "{cells} 中的 {function} 按序号取值，该序号现在指向别的单元格，请更正。"
        edit.notes.append(warning("lookup_slipped", en, zh, function=_LOOKUPS[shift.axis], cells=first_cells(cells)))


def _tell_of_not_widened(edit: EditContext, insertion: Insertion) -> None:
    if cells := _formulas(edit.current(), insertion, partial(_ends_beside, insertion)):
        en = "As in Excel, these add up the columns next to the new ones, but not the new ones: {cells}."
        zh = "与 Excel 相同，以下公式只计算新列旁边的列，不包含新列：{cells}。"
        edit.notes.append(note("not_widened", en, zh, cells=first_cells(cells)))


def _tell_of_widened(edit: EditContext, insertion: Insertion) -> None:
    workbook, writer = edit.current(), edit.editor.writer

    def widens(formula: str, sheet: str) -> bool:
        return ":" in formula and insertion.widens(tokens_of(formula), sheet)

    def widens_run(sheet: str, run: Run) -> bool:
        return widens(run.text, sheet) or (run.top < run.bottom and widens(run.at(run.bottom), sheet))

    cells = _formulas(workbook, insertion, widens_run)
    definitions = workbook.names.defined.items()
    names = [name for (_, name), text in definitions if not name.startswith("_xl") and widens(text, "")]
    holders = [
        place.holder for sheet in writer.sheets for place in places_on(writer, sheet) if widens(place.formula, sheet)
    ]
    if things := [*([first_cells(cells)] if cells else []), *dict.fromkeys([*names, *holders])]:
        en = "These take in the added rows, which Excel would leave out of them: {things}."
        zh = "以下公式或区域已扩大到包含加入的行（在 Excel 中则不会包含）：{things}。"
        edit.notes.append(note("widened", en, zh, things=listed(things, 10)))


def _formulas(workbook: Workbook, move: CellMove, is_concerned: Callable[[str, Run], bool]) -> Region:
    """At their new addresses."""
    runs = ((sheet, run) for sheet, each in workbook.formulas.items() for run in each.runs if is_concerned(sheet, run))
    return move.region(
        Region((sheet, row, run.column) for sheet, run in runs for row in range(run.top, run.bottom + 1))
    )


def _spans_sheets(workbook: Workbook, move: CellMove, _: str, run: Run) -> bool:
    tokens = tokens_of(run.at(run.bottom)) if "!" in run.text else []
    spans = (token.sheet or "" for token in tokens if move.leaves_behind(token))
    return any(move.sheet in workbook.names.sheets_meant(span) for span in spans)


def _ends_beside(insertion: Insertion, sheet: str, run: Run) -> bool:
    """Whether it is a total across a row, which a new column may or may not be meant to join."""
    if sheet != insertion.sheet or not any(name in run.text.upper() for name in _TOTALS):
        return False
    places = {block.before for block in insertion.blocks}
    summed = (token for token, calls in calls_in(tokens_of(run.text)) if calls and calls[-1][0] in _TOTALS)
    areas = (Area.parse(token.text) for token in summed if token.is_on(sheet, sheet))
    return any(
        area.height == 1 < area.width and area.right + 1 in places and insertion.band.contains(area) for area in areas
    )


def _picks_another(workbook: Workbook, shift: Shift, sheet: str, run: Run) -> bool:
    if (function := _LOOKUPS[shift.axis]) not in run.text.upper():
        return False
    picks = _picks(list(workbook.names.resolved(run.text, sheet, run.top, run.column)), function)
    return any(
        _slips(shift, Area.parse(cells.text), number) for cells, number in picks if cells.is_on(shift.sheet, sheet)
    )


def _picks(tokens: list[Token], function: str) -> Iterator[tuple[Token, int]]:
    """The range and the number of each call."""
    ranges: dict[int, Token] = {}  # By how deep the call is.
    for token, calls in calls_in(tokens):
        if calls[-1:] == [(function, 1)] and token.kind == "area":
            ranges[len(calls)] = token
        elif calls[-1:] == [(function, 2)] and token.text.isdecimal() and len(calls) in ranges:
            yield ranges.pop(len(calls)), int(token.text)


def _slips(shift: Shift, area: Area, number: int) -> bool:
    if not ((new := shift.area(area)) and shift.disturbs(area)):
        return False
    first, new_first = shift.extent(area)[0], shift.extent(new)[0]
    return (shift.line(first), shift.line(first + number - 1)) != (new_first, new_first + number - 1)
