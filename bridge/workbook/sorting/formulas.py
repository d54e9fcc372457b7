"""What becomes of formulas when rows change places.

One that moves reads its new row wherever it read its old one, as in Excel, and also where it names its own sheet, which
Excel gets wrong. What it reads on other sheets stays the same.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from bridge.cells.address import Area, column_number
from bridge.cells.region import Region
from bridge.formulas.runs import Run, SheetFormulas
from bridge.formulas.tokens import Token, calls_in, edges_of, filler, fixed_rows, spelled, tokens_of, with_edges
from bridge.workbook.rows import formula_xml
from bridge.workbook.sheet_xml import FORMULA_CELL, attributes_of
from bridge.workbook.sorting.reordering import Reordering
from bridge.workbook.workbook import Workbook

_READS_ADDRESSES = ("ROW", "OFFSET", "INDIRECT", "CELL", "FORMULATEXT")
_OF_ANY_ORDER = ("SUM", "AVERAGE", "COUNT", "COUNTA", "COUNTBLANK", "MIN", "MAX", "MEDIAN")
_ARGUMENT_OF_ANY_ORDER = {"COUNTIF": 0, "LARGE": 0, "SMALL": 0, "RANK": 1, "RANK.EQ": 1}


def running_columns(formulas: SheetFormulas, sheet: str, area: Area, groups: Sequence[Sequence[int]]) -> frozenset[int]:
    """Those that work from the row above or below, as a balance does. They are right only if they stay in place.

    One record of each group may differ, as the one that opens the balance does."""
    reading_others, reading_elsewhere, covered = set[int](), set[int](), defaultdict[int, int](int)
    for run in (each for each in formulas.runs if each.area.overlaps(area)):
        sliding = [token for token in tokens_of(run.text) if _slides(token)]
        if any(not token.is_on(sheet, sheet) for token in sliding):
            reading_elsewhere.add(run.column)
        elif any(_reads_another_record(token, run, area) for token in sliding):
            covered[run.column] += min(run.bottom, area.bottom) - max(run.top, area.top) + 1
            if run.top < run.bottom:
                reading_others.add(run.column)
    needed = sum(len(group) - 1 for group in groups)
    return frozenset(column for column in reading_others - reading_elsewhere if covered[column] >= needed)


def altered_by(order: Reordering, workbook: Workbook) -> Region:
    """The formulas whose results may change, at their old addresses: not those that move with all that they read."""
    altered = Region()
    for sheet, formulas in workbook.formulas.items():
        for run in formulas.runs:
            workbook.job.check()
            if _is_altered(order, workbook, sheet, run):
                altered.add_area(sheet, Area(run.top, run.column, run.bottom, run.column))
    return altered


def with_formulas_adjusted(chunks: Iterable[str], formulas: SheetFormulas, order: Reordering) -> Iterator[str]:
    """The rows, still in their old places, with each formula as it is to read in its new one."""
    texts: dict[tuple[int, int], str] = {}
    for run in formulas.runs:
        if order.moves(run.column) and run.area.overlaps(order.area):
            texts.update(_new_texts(run, order))
    # Cells that share a formula must stand under the one that holds it, so each gets its own.
    unshared = {index: each for index, each in formulas.shared.items() if each.area.overlaps(order.area)}

    def adjusted(found: re.Match[str]) -> str:
        row, column, attributes = int(found[2]), column_number(found[1]), attributes_of(found[4])
        text = texts.get((row, column))
        if shared := unshared.get(attributes.get("si", "")):
            attributes, text = {}, text or shared.at(row, column)
        elif text and "ref" in attributes:
            attributes = attributes | {"ref": f"{found[1]}{order.new_rows[row]}"}
        return found.string[found.start() : found.end(3) + 1] + formula_xml(text, attributes) if text else found[0]

    for chunk in chunks:
        yield FORMULA_CELL.sub(adjusted, chunk) if (texts or unshared) and "<f" in chunk else chunk


def _new_texts(run: Run, order: Reordering) -> Iterator[tuple[tuple[int, int], str]]:
    tokens = tokens_of(run.text)
    is_own = [token.is_on(order.sheet, order.sheet) for token in tokens]
    reads_elsewhere = any(_slides(token) and not own for token, own in zip(tokens, is_own, strict=True))
    for row in range(max(run.top, order.area.top), min(run.bottom, order.area.bottom) + 1):
        if (new := order.new_rows.get(row, row)) == row:
            continue
        if run.top == run.bottom:
            pairs = zip(tokens, is_own, strict=True)
            text = spelled(_followed(token, row, order) if own else token for token, own in pairs)
        elif reads_elsewhere:
            pairs = zip(tokens, is_own, strict=True)
            text = "".join(filler(spelled([token]))((new if own else row) - run.top) for token, own in pairs)
        else:
            text = filler(run.text)(new - run.top)
        yield (row, run.column), text


def _followed(token: Token, row: int, order: Reordering) -> Token:
    """In a formula that was not filled down, B12 or B2:B9 was typed to mean those very cells, with a $ or without."""
    edges, fixed = edges_of(token.text, "rows"), fixed_rows(token.text)
    sliding = {edge for edge, is_fixed in zip(edges, fixed, strict=True) if not is_fixed}
    if len(sliding) != 1:
        return token
    [edge] = sliding
    moved = order.new_rows[row] if edge == row else edge if any(fixed) else order.row(edge, Area.parse(token.text).left)
    new_edges = (each if is_fixed else moved for each, is_fixed in zip(edges, fixed, strict=True))
    return token._replace(text=with_edges(token.text, "rows", new_edges))


def _is_altered(order: Reordering, workbook: Workbook, sheet: str, run: Run) -> bool:
    resolved = workbook.names.resolved(run.text, sheet, run.top, run.column)
    tokens = [token for token in resolved if token.kind != "space"]
    is_moved = sheet == order.sheet and order.moves(run.column) and run.area.overlaps(order.area)
    if any(token.function in (_READS_ADDRESSES if is_moved else ("INDIRECT", "OFFSET")) for token in tokens):
        return True
    in_any_order = _read_in_any_order(tokens)
    for at, token in ((at, each) for at, each in enumerate(tokens) if each.is_on(order.sheet, sheet)):
        first, last = (Area.parse(filler(token.text)(down)) for down in (0, run.bottom - run.top))
        is_own_row = first.top == first.bottom == run.top and not any(fixed_rows(token.text))
        if is_moved and is_own_row:
            alters = not all(map(order.moves, range(first.left, min(first.right, order.area.right + 1) + 1)))
        elif is_moved and _slides(token):
            alters = True
        elif at in in_any_order and first == last and order.keeps_within(first.top, first.bottom):
            alters = False
        else:
            alters = replace(first, bottom=max(first.bottom, last.bottom)).overlaps(order.area)
        if alters:
            return True
    return False


def _read_in_any_order(tokens: Sequence[Token]) -> set[int]:
    """The places of those that are a whole argument of a function such as SUM, to which their order is all one."""
    places = set()
    for at, (_, calls) in enumerate(calls_in(tokens)):
        if calls and at + 1 < len(tokens) and tokens[at + 1].text in (",", ")"):
            name, argument = calls[-1]
            is_whole = tokens[at - 1].kind == "function" or tokens[at - 1].text == ","
            if is_whole and (name in _OF_ANY_ORDER or _ARGUMENT_OF_ANY_ORDER.get(name) == argument):
                places.add(at)
    return places


def _slides(token: Token) -> bool:
    """Whether it is a reference that names other rows when it is filled down."""
    return token.kind == "area" and not all(fixed_rows(token.text))


def _reads_another_record(token: Token, run: Run, area: Area) -> bool:
    edges = zip(edges_of(token.text, "rows"), fixed_rows(token.text), strict=True)
    cells = Area.parse(token.text)
    is_near = cells.overlaps(replace(area, top=area.top - 1, bottom=area.bottom + 1))
    return is_near and any(edge != run.top and not is_fixed for edge, is_fixed in edges)
