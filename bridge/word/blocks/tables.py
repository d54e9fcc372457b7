"""A table's header and records, new rows like them, and what becomes of cells that are merged downward."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from bridge.ooxml.xml import Element
from bridge.word.blocks.likeness import Likeness
from bridge.word.blocks.moving import unlinked_copy
from bridge.word.blocks.placing import CONTROL, PARAGRAPH, set_formats
from bridge.word.markup import W, ancestor, find, find_every, is_on, value_of, w
from bridge.word.properties import properties_of, remove_properties, set_property
from bridge.word.revisions.tracker import Tracker, formats_of, runs_in
from bridge.word.stories import Cell, WordTable
from bridge.word.structure import parent_of

_TALLEST_HEADER = 3


@dataclass(frozen=True, eq=False)
class TableRow:
    element: Element
    cells: list[Cell]

    @property
    def shape(self) -> tuple[tuple[int, int], ...]:
        return tuple((cell.column, cell.span) for cell in self.cells)

    @property
    def is_merged_upward(self) -> bool:
        return any(cell.is_merged_upward for cell in self.cells)

    def cell_at(self, column: int) -> Cell | None:
        return next((cell for cell in self.cells if cell.column == column), None)


def rows_of(table: Element) -> list[TableRow]:
    """Those that are shown."""
    rows = (
        (next((row for cell in cells if (row := ancestor(cell.element, "tr")) is not None), None), cells)
        for cells in WordTable(table).rows()
    )
    return [TableRow(row, cells) for row, cells in rows if row is not None]


def header_length(rows: Sequence[TableRow]) -> int:
    """A title across the table counts, and so does a second row of headings that is merged with the first."""
    marked = next((at for at, row in enumerate(rows) if not is_on(value_of(row.element, "trPr/tblHeader"))), 0)
    length = marked or 1 + (len(rows) > 2 and len(rows[0].cells) == 1 < len(rows[1].cells))
    merged = next((at for at in range(length, len(rows)) if not rows[at].is_merged_upward), len(rows))
    is_of_headings = merged <= _TALLEST_HEADER and (merged < len(rows) or len(usual_rows(rows)) < len(rows))
    return merged if is_of_headings else length


def usual_rows(rows: Sequence[TableRow]) -> list[TableRow]:
    """Those of the commonest shape, which a row that heads a group does not have."""
    shapes = Counter(row.shape for row in rows)
    usual = max(shapes, key=lambda shape: (shapes[shape], len(shape)), default=None)
    return [row for row in rows if row.shape == usual]


def row_like(model: Element, cells: Iterable[Element]) -> Element:
    properties = w("trPr") if (own := find(model, "trPr")) is None else formats_of(own)
    remove_properties(properties, "tblHeader")
    for height in find_every(properties, "trHeight[@hRule='exact']"):  # Which would cut off a longer text.
        height.set(f"{W}hRule", "atLeast")
    exceptions = [formats_of(each) for each in find_every(model, "tblPrEx")]
    return w("tr", *exceptions, properties if len(properties) else None, *cells)


def cell_like(model: Element, paragraphs: Iterable[Element]) -> Element:
    properties = w("tcPr") if (own := find(model, "tcPr")) is None else formats_of(own)
    remove_properties(properties, "vMerge")
    return w("tc", properties, *paragraphs)


def likeness_in(cell: Element) -> Likeness:
    paragraph = next(cell.iter(PARAGRAPH), w("p"))
    return Likeness.of_paragraph(
        paragraph, next((run for run in runs_in(paragraph) if find(run, "t") is not None), None)
    )


def top_of_merge(rows: Sequence[TableRow], at: int, column: int) -> Cell | None:
    """The cell that holds the content of `rows[at]` in that column."""
    cells = (rows[above].cell_at(column) for above in range(at, -1, -1))
    return next((cell for cell in cells if cell is None or not cell.is_merged_upward), None)


def put_rows(tracker: Tracker, beside: Element, new: Sequence[Element], *, is_after: bool) -> None:
    if (control := _control_of(beside)) is not None:
        beside = control
    for row in reversed(new) if is_after else new:
        (beside.addnext if is_after else beside.addprevious)(row)
        tracker.inserted(row)


def remove_rows(tracker: Tracker, table: Element, gone: Collection[Element]) -> None:
    """A merged cell that begins in one of them begins in the first of its rows that stays, with its content."""
    heads: dict[int, Cell] = {}
    for row in rows_of(table):
        heads = {
            cell.column: heads[cell.column] for cell in row.cells if cell.is_merged_upward and cell.column in heads
        }
        if row.element in gone:
            heads |= {cell.column: cell for cell in row.cells if not cell.is_merged_upward}
            continue
        for cell in row.cells:
            if head := heads.pop(cell.column, None):
                _begin_merge(tracker, cell.element, head.element)
    for element in gone:
        control = _control_of(element)
        tracker.delete(element if control is None or tracker.is_on else control)


def _begin_merge(tracker: Tracker, cell: Element, head: Element) -> None:
    with tracker.changing(properties_of(cell)) as properties:
        set_property(properties, w("vMerge", val="restart"))
    own = next(cell.iter(PARAGRAPH))
    *earlier, last = [unlinked_copy(each) for each in head.iter(PARAGRAPH) if runs_in(each)] or [w("p")]
    for paragraph in earlier:
        own.addprevious(paragraph)
        tracker.inserted(paragraph)
    set_formats(tracker, properties_of(own), properties_of(last))
    for run in runs_in(last):
        own.append(run)
        tracker.inserted(run)


def _control_of(row: Element) -> Element | None:
    """The content control that holds this row and no other."""
    parent = parent_of(row)
    is_alone = parent.tag == f"{W}sdtContent" and len(find_every(parent, "tr")) == 1
    return next(row.iterancestors(CONTROL)) if is_alone else None
