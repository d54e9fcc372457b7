"""Formulon, the engine, in a process of its own: it can't be interrupted, and it never gives memory back.

A request is a workbook, whose formulas' results are wanted, or a list of values to show in their number formats."""

import hashlib
import io
import sys
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import IO
from zipfile import ZipFile

import formulon
import wasmtime

from bridge.calculation.messages import FormatRequest, Reply, Request
from bridge.cells.address import Area, row_and_column
from bridge.cells.values import CALC_ERROR, SPILL_ERROR, Cell, Fault, as_shown
from bridge.disk import replacing
from bridge.ooxml import xml
from bridge.ooxml.escapes import unescape_controls
from bridge.workers import serve

_BAD_REFERENCE = Fault("#REF!")
# A file has #VALUE! for these.
_NEWER_ERRORS: dict[int | None, Cell] = {
    formulon.ErrorCode.SPILL: SPILL_ERROR,
    formulon.ErrorCode.CALC: CALC_ERROR,
}


def main() -> None:
    _keep_compiled_code_in(Path(sys.argv[1]))
    serve(lambda request: _format(request) if isinstance(request, FormatRequest) else _calculate(request))


def _keep_compiled_code_in(folder: Path) -> None:
    """Formulon is WebAssembly. It would be compiled for some seconds at every start, and has no setting for a cache."""

    def load(engine: wasmtime.Engine, path: str) -> wasmtime.Module:
        source = Path(path).read_bytes()
        cached = folder / f"formulon-{hashlib.sha256(source).hexdigest()[:16]}.cwasm"
        with suppress(OSError, wasmtime.WasmtimeError):  # Also if it was made by another version or processor.
            return wasmtime.Module.deserialize(engine, cached.read_bytes())
        module = wasmtime.Module(engine, source)
        with suppress(OSError):
            folder.mkdir(exist_ok=True)
            with replacing(cached) as file:
                file.write(module.serialize())
        return module

    wasmtime.Module.from_file = load  # type: ignore[method-assign, assignment]


def _format(request: FormatRequest) -> list[str | None]:
    with formulon.Workbook.create_default() as book:
        book.set_excel_profile_id(request.profile)
        shown = (book.format_value(_as_value(value), code) for value, code in request.values)
        return [text if status == formulon.DisplayStatus.OK else None for text, status in shown]


def _as_value(value: float | str) -> formulon.Value:
    if isinstance(value, str):
        return formulon.Value(kind=formulon.ValueKind.TEXT, text=value)
    return formulon.Value(kind=formulon.ValueKind.NUMBER, number=value)


def _calculate(request: Request) -> Reply:
    with _calculated(request) as book:
        reply = _results(book, request.sheets)
    # A circular reference gives #REF!, or 0 if it goes through INDEX or a computed range. So do honest formulas, but
    # those give the same when iteration is allowed.
    suspects = [
        position
        for position, value in reply.values.items()
        if value == _BAD_REFERENCE or (value == 0 and position in request.with_computed_ranges)
    ]
    if suspects:
        with _calculated(request, iterates=True) as book:
            iterated = _results(book, request.sheets).values
        reply.circular += [position for position in suspects if iterated.get(position) != reply.values[position]]
    return reply


def _calculated(request: Request, *, iterates: bool = False) -> formulon.Workbook:
    book = formulon.Workbook.load(request.workbook)
    book.set_excel_profile_id(request.profile)
    book.set_pinned_now(*datetime.now().timetuple()[:6])  # Its own clock knows no time zone.
    book.set_iterative(iterates, 1, 1)
    book.recalc()
    return book


def _results(book: formulon.Workbook, sheets: list[str]) -> Reply:
    """They are read from a saved copy, which is many times quicker than asking for each."""
    reply = Reply()
    with ZipFile(io.BytesIO(book.save())) as saved:
        for index, sheet in enumerate(sheets):
            with saved.open(f"xl/worksheets/sheet{index + 1}.xml") as part:
                for row, column, cell, array in _result_cells(part):
                    value = _value_of(cell)
                    if value == Fault("#VALUE!"):
                        value = _NEWER_ERRORS.get(book.get_value(index, row - 1, column - 1).error_code, value)
                    reply.values[sheet, row, column] = value
                    if array:
                        reply.arrays[sheet, row, column] = array
    return reply


def _result_cells(part: IO[bytes]) -> Iterator[tuple[int, int, xml.Element, Area | None]]:
    """Formulas, each with the cells that it fills if there are several, and those cells."""
    filled_until: dict[int, int] = {}
    for cell in xml.stream_elements(part, "{*}c"):
        formula = cell[0] if len(cell) > 1 else None
        if formula is None and not filled_until:
            continue
        row, column = row_and_column(xml.required(cell, "r"))
        array = Area.parse(cells) if formula is not None and ":" in (cells := formula.get("ref", "")) else None
        if array:
            filled_until |= dict.fromkeys(range(array.left, array.right + 1), array.bottom)
        if formula is not None or row <= filled_until.get(column, 0):
            yield row, column, cell, array


def _value_of(cell: xml.Element) -> Cell:
    text = cell.findtext("{*}v", "")
    match cell.get("t"):
        case "str":
            return unescape_controls(text)
        case "b":
            return text == "1"
        case "e":
            return Fault(text)
    return as_shown(float(text or 0)) + 0  # Adding 0 drops the sign of -0.


if __name__ == "__main__":
    main()
