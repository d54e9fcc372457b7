"""Having formulas calculated from given values."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache

from bridge.calculation.criteria import Searched
from bridge.calculation.dependencies import Formula, Web
from bridge.calculation.translation import Probe
from bridge.cells.region import Position, Region, rows_of
from bridge.cells.values import Cell, Fault, as_shown
from bridge.formulas.tokens import filler, spelled, tokens_of
from bridge.job import Job
from bridge.stoppable import communicate
from bridge.workers import start_worker

MOST_SECONDS = 20
# The engine also answers with an error for what it does not support, but never with these.
_SURE_ERRORS = ("#DIV/0!", "#N/A")
_NUMBER_IN_FULL = re.compile(r"\d[\d.]{16}(?<!\d{17})|\de-\d")
_LARGEST_RESIDUE = 1e-9


def calculate(web: Web, cells: Region, values: Mapping[Position, Cell], job: Job) -> dict[Position, Cell]:
    """The results of the formulas in `cells`, without those that the engine may have got wrong."""
    sheets: dict[str, int] = {}

    def number(sheet: str) -> int:
        return sheets.setdefault(sheet, len(sheets))

    def filled(text: str, formula: Formula, rows: int) -> Iterator[tuple[Position, str]]:
        tokens = (each._replace(prefix=f"S_{number(each.sheet)}!") if each.sheet else each for each in tokens_of(text))
        fill, run = filler(spelled(tokens)), formula.run
        return (((formula.sheet, row, run.column), fill(row - run.top)) for row in rows_of(rows))

    formulas: dict[Position, str] = {}
    probes: dict[Position, tuple[Position, Probe]] = {}  # By where each is calculated, with the cell that it is about.
    for formula in web.formulas:
        if formula.for_engine and (rows := formula.rows_in(cells)):
            formulas.update(filled(formula.for_engine.text, formula, rows))
            for at, probe in enumerate(formula.for_engine.probes):
                for spot, text in filled(probe.text, formula, rows):
                    # In the same place, for ROW(), on a sheet with a name that no workbook's can have.
                    aside = f"{formula.sheet}:{at}", *spot[1:]
                    formulas[aside], probes[aside] = text, (spot, probe)
    inputs = {spot: value for spot, value in values.items() if spot not in formulas}
    faults = {spot: value.text for spot, value in inputs.items() if isinstance(value, Fault)}
    request = {
        "values": [(number(spot[0]), *spot[1:], value) for spot, value in inputs.items() if spot not in faults],
        "formulas": [(number(spot[0]), *spot[1:], f"={text}") for spot, text in (formulas | faults).items()],
        "sheets": [f"S_{at}" for at in sheets.values()],
    }
    largest = max((abs(value) for value in inputs.values() if isinstance(value, float)), default=1)
    residue = min(largest * 2**-48, _LARGEST_RESIDUE)
    answers = dict(zip(formulas, _ask(json.dumps(request).encode(), job) if formulas else (), strict=False))
    unwanted = {*probes, *_doubted(probes, {**inputs, **{spot: value for spot, (value, _) in answers.items()}})}
    results = ((spot, _settled(*answer, residue)) for spot, answer in answers.items() if spot not in unwanted)
    return {spot: result for spot, result in results if result is not None}


def _doubted(
    probes: Mapping[Position, tuple[Position, Probe]], values: Mapping[Position, object]
) -> Iterator[Position]:
    columns: dict[tuple[str, int], list[object]] = defaultdict(list)
    for (sheet, _, column), value in values.items() if probes else ():
        columns[sheet, column].append(value)

    @cache
    def searched(sheet: str, left: int, right: int) -> Searched:
        within = (place for place in columns if place[0] == sheet and left <= place[1] <= right)
        return Searched([value for place in within for value in columns[place]])

    for aside, (spot, probe) in probes.items():
        answer = values.get(aside)
        if searched(*probe.searched).may_be_misjudged_by(answer) if probe.searched else answer is True:
            yield spot


def _settled(value: str | float | bool | None, is_error: bool, residue: float) -> Cell | None:
    """As Excel has it: 15 digits, and nothing left over where amounts cancel."""
    if is_error:
        return Fault(str(value)) if value in _SURE_ERRORS else None
    if isinstance(value, float):
        return 0.0 if abs(value) < residue else as_shown(value)
    return None if isinstance(value, str) and _NUMBER_IN_FULL.search(value) else value


def _ask(request: bytes, job: Job) -> list[tuple[str | float | bool | None, bool]]:
    """Nothing, if the engine fails or takes too long."""
    worker = start_worker("bridge.calculation.worker")
    printed, _ = communicate(worker, request, job, MOST_SECONDS)
    return json.loads(printed) if worker.returncode == 0 else []
