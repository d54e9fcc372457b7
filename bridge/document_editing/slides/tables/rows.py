"""The rows of a table, made anew in the look of the old ones."""

from collections.abc import Sequence
from itertools import groupby

from bridge.document_editing.slides.tables.layout import Layout, cells_of, is_a_total, look_of
from bridge.document_editing.tables.figures import Figure
from bridge.ooxml import xml
from bridge.ooxml.xml import Element, find_all
from bridge.slides.text import body_text, set_lines, swap

_MERGING = ("rowSpan", "gridSpan", "vMerge", "hMerge")
_BORDERS = ("lnL", "lnR", "lnT", "lnB")


def new_rows(layout: Layout, texts: Sequence[Sequence[str]]) -> list[Element]:
    """To stand in place of its body."""
    subtotals = [row for row in layout.body if is_a_total(layout.label_in(row))]
    records = [row for row in layout.body if row not in subtotals] or layout.body or [_plain(layout.header[-1])]
    signed = [_by_sign(layout, records, column) for column in range(len(layout.headings))]
    rows, count = [], 0
    for line in texts:
        if is_subtotal := bool(subtotals) and any(map(is_a_total, line)):
            row = xml.copy(subtotals[0])
        else:
            row, count = xml.copy(_model(records, count)), count + 1
        for cell, text, models in zip(cells_of(row), line, signed, strict=False):
            for name in _MERGING:
                cell.attrib.pop(name, "")
            if models and not is_subtotal and (figure := Figure.read(text, layout.point)):
                swap(find_all(cell, "txBody"), [xml.copy(models[figure.number < 0])])
            fill(cell, text)
        rows.append(row)
    _keep_last_rule(layout.body, rows)
    _merge_as_before(layout.body, rows)
    _drop_repeated_ids(rows)
    return rows


def fill(cell: Element, text: str) -> None:
    if body_text(cell).strip() != text:
        set_lines(cell, text)


def _model(records: Sequence[Element], at: int) -> Element:
    """Further rows take turns where the old ones were banded by hand, and else look like the most usual."""
    if at < len(records):
        return records[at]
    looks = list(map(look_of, records))
    if len(records) > 1 and looks[0] != looks[1] and looks[2:] == looks[:-2]:
        return records[len(records) - 2 + (at - len(records)) % 2]
    return max(reversed(records), key=lambda row: looks.count(look_of(row)))


def _plain(header: Element) -> Element:
    """For a table that has only its header. The table's style gives it a look."""
    row = xml.copy(header)
    xml.remove([*row.iterfind(".//{*}tcPr"), *row.iterfind(".//{*}solidFill")])
    return row


def _by_sign(layout: Layout, records: Sequence[Element], column: int) -> dict[bool, Element]:
    """If falls had one colour and rises another, an example of each, by whether it is negative."""
    colours: dict[bool, dict[bytes, Element]] = {True: {}, False: {}}
    for row in records:
        if (figure := layout.figures_in(row)[column]) and figure.number:
            [body] = find_all(cells_of(row)[column], "txBody")
            colour = b"".join(map(xml.canonical, find_all(body, "p", "r", "rPr", "solidFill")[:1]))
            colours[figure.number < 0][colour] = body
    if any(len(found) != 1 for found in colours.values()) or colours[True].keys() == colours[False].keys():
        return {}
    return {is_negative: next(iter(found.values())) for is_negative, found in colours.items()}


def _keep_last_rule(old: Sequence[Element], new: Sequence[Element]) -> None:
    """A heavier line under the last row stays under the last row."""
    if len(old) < 2 or len(old) == len(new):
        return
    for row in new[len(old) - 1 : -1]:
        _copy_rule(old[-2], row)
    _copy_rule(old[-1], new[-1])


def _copy_rule(source: Element, row: Element) -> None:
    for model, cell in zip(cells_of(source), cells_of(row), strict=False):
        xml.remove(find_all(cell, "tcPr", "lnB"))
        for line in find_all(model, "tcPr", "lnB"):
            xml.insert_in_order(xml.find_or_insert(cell, "tcPr", ("txBody", "tcPr")), xml.copy(line), _BORDERS)


def _merge_as_before(old: Sequence[Element], new: Sequence[Element]) -> None:
    """In a column of labels that had merged cells, equal neighbours are merged."""
    merged = {at for row in old for at, cell in enumerate(cells_of(row)) if xml.is_on([cell], "vMerge")}
    for column in merged:
        for text, equal in groupby((cells_of(row)[column] for row in new), body_text):
            first, *rest = equal
            if rest and text and not Figure.read(text):
                first.set("rowSpan", str(len(rest) + 1))
                for cell in rest:
                    cell.set("vMerge", "1")
                    set_lines(cell, "")


def _drop_repeated_ids(rows: Sequence[Element]) -> None:
    seen: set[str | None] = set()
    for row in rows:
        for mark in find_all(row, "extLst", "ext", "rowId"):
            if mark.get("val") in seen:
                xml.remove_from_lists([mark])
            seen.add(mark.get("val"))
