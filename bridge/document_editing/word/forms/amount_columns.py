"""The narrow columns under 万 千 百 十 元 角 分, which a form means as one."""

from dataclasses import replace

from bridge.document_editing.forms.amounts import count_places
from bridge.document_editing.word.forms.blanks import AmountCells
from bridge.document_editing.word.forms.cells import FormCell
from bridge.document_editing.word.forms.gaps import Gap

_USUAL_HEADING = "金额"


def join_amount_columns(grid: list[list[FormCell]]) -> None:
    """Leave one cell in each row where there was one for each digit."""
    for number, row in enumerate(grid):
        at = 0
        while at < len(row):
            count = count_places([cell.text for cell in row[at:]]) if len(row[at].text) == 1 else 0
            if count:
                places = row[at : at + count]
                row[at : at + count] = [_heading(places, grid[number - 1] if number else [])]
                for below in grid[number + 1 :]:
                    if not _join_digits(below, places):
                        break
            at += 1


def _heading(places: list[FormCell], row_above: list[FormCell]) -> FormCell:
    """The words over them all, as if they were merged downward."""
    joined = _joined(places, _USUAL_HEADING)
    for cell in row_above:
        if cell.is_label and (cell.cell.column, cell.cell.span) == (joined.cell.column, joined.cell.span):
            cell.elements.append(joined.cell.element)
            return cell
    joined.take_as_words()
    return joined


def _join_digits(row: list[FormCell], places: list[FormCell]) -> bool:
    """Whether the row has a cell under each place. One that has been filled in stays as it is."""
    columns = {place.cell.column for place in places}
    cells = [cell for cell in row if cell.cell.column in columns]
    if len(cells) != len(places) or any(len(cell.text) > 1 or cell.text.isalpha() for cell in cells):
        return False
    joined = _joined(cells, "".join(cell.text for cell in cells))
    gaps = [cell.blank for cell in cells if cell.is_empty and isinstance(cell.blank, Gap)]
    if len(gaps) == len(places):
        joined.blank = AmountCells(gaps=gaps, places=[place.text for place in places])
    for gap, place in zip(gaps, places, strict=False):
        gap.label_line = place.lines[0]
    first = row.index(cells[0])
    row[first : first + len(cells)] = [joined]
    return True


def _joined(cells: list[FormCell], text: str) -> FormCell:
    span = sum(each.cell.span for each in cells)
    joined = replace(cells[0], cell=cells[0].cell._replace(span=span), blank=None)
    joined.text, joined.inside.rows = text, []
    return joined
