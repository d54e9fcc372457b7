"""Finding the table or the chart that a step means, and its new figures."""

import re
from collections.abc import Sequence
from decimal import Decimal

from pptx.slide import Slide

from bridge.cells.display import plain
from bridge.cells.values import Cell, as_text, heading_key
from bridge.charts.answers import columns_of
from bridge.document_editing.slides import errors
from bridge.document_editing.slides.charts.typed_rows import typed_columns
from bridge.document_editing.slides.charts.update import chart_in, update_chart
from bridge.document_editing.slides.edit import SlidesEdit
from bridge.document_editing.slides.finding import charts_in
from bridge.document_editing.slides.tables.layout import Layout
from bridge.document_editing.slides.tables.update import MOST_ROWS, update_table
from bridge.document_editing.slides.tables.wording import NewRows
from bridge.document_editing.tables.periods import moved_on
from bridge.mail_merge.records import Records
from bridge.notes import listed
from bridge.ooxml.xml import Element, find_all
from bridge.slides.shapes import named_frames

Typed = Sequence[Sequence[str | int | float | None]]

_PLAIN_NUMBER = re.compile(r"-?(?:0|[1-9]\d*)(?:\.\d+)?")
_IN_CHINESE = {"表格": "table", "图表": "chart"}


def set_data(edit: SlidesEdit, slide: Slide, name: str | None, sql: str | None, typed: Typed | None) -> None:
    if bool(sql) == (typed is not None):
        raise errors.NeedsData
    frame, rows = _frame(edit, slide, name), _cells(edit, typed or [])
    tables = find_all(frame, "graphic", "graphicData", "tbl")
    if not tables:
        columns = (
            columns_of(edit.inputs.query(sql, "chart")) if sql else typed_columns(rows, chart_in(slide, frame)._element)
        )
        update_chart(edit, slide, frame, columns, sql or "")
        return
    data = _queried(edit, sql) if sql else _typed(rows, Layout(tables[0]))
    if not data.rows:
        raise errors.NoData
    if len(data.rows) > MOST_ROWS:
        raise errors.TooManyRows(rows=len(data.rows), number=edit.number_of(slide), most=MOST_ROWS // 3)
    update_table(edit, slide, frame, data)


def _frame(edit: SlidesEdit, slide: Slide, name: str | None) -> Element:
    """By the name that read_file shows, by its shape's name, or by words in it, such as its title."""
    frames, number = named_frames(slide.element), edit.number_of(slide)
    if not frames:
        raise errors.NoTableOrChart(number=number)
    key = heading_key(name or "").strip("[]")
    for chinese, english in _IN_CHINESE.items():
        key = re.sub(rf"^{chinese}(?=\d*$)", english, key)
    shown = {frame: heading_key(each) for each, frame in frames.items()}
    for found in (
        [frame for frame, own in shown.items() if key in ("", own, f"{own}1", own.rstrip("0123456789"), own[-1])],
        [frame for frame in shown if heading_key(find_all(frame, "*", "cNvPr")[0].get("name", "")) == key],
        [frame for frame in shown if key in heading_key(_words_in(slide, frame))],
    ):
        if len(found) == 1:
            return found[0]
        if found:
            break
    raise errors.WhichTableOrChart(number=number, found=listed(map(str.lower, frames), 20))


def _words_in(slide: Slide, frame: Element) -> str:
    root = next((chart._element for chart in charts_in(frame, slide)), frame)
    return "".join(each.text or "" for each in root.iter("{*}t", "{*}v"))


def _cells(edit: SlidesEdit, typed: Typed) -> list[list[Cell]]:
    """Models often put a number in quotation marks."""

    def cell(given: str | float | None) -> Cell:
        text = edit.filled(given) if isinstance(given, str) else "" if given is None else plain(Decimal(str(given)))
        return Decimal(text) if _PLAIN_NUMBER.fullmatch(text) else text

    if len(set(map(len, typed))) > 1:
        raise errors.UnevenRows
    return [list(map(cell, row)) for row in typed if row]


def _queried(edit: SlidesEdit, sql: str) -> NewRows:
    answer = edit.inputs.query(sql)
    records = Records(answer)
    return NewRows(
        records.columns, records.rows, lambda row, at: records.texts(row, edit.language)[at], answer.percent_columns
    )


def _typed(rows: list[list[Cell]], layout: Layout) -> NewRows:
    """The first is a header if it repeats the table's."""
    first = [_spelled(row, at) for row in rows[:1] for at in range(len(row))]
    later = [at for at in moved_on(layout.headings, first).values() if not isinstance(rows[0][at], Decimal)]
    known = [at in later or layout.column_headed(name) is not None for at, name in enumerate(first)]
    if any(known) and (known[0] or 2 * sum(known) >= len(known)):
        return NewRows(first, rows[1:], _spelled)
    return NewRows([""] * len(first), rows, _spelled)


def _spelled(row: Sequence[Cell], at: int) -> str:
    return plain(cell) if isinstance(cell := row[at], Decimal) else as_text(cell)
