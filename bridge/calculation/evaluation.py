"""One run of the engine, on some of a workbook's formulas and all that those rest on."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import islice

from bridge.calculation import causes, region_settings
from bridge.calculation.corrections.chinese import as_in_chinese_excel
from bridge.calculation.corrections.references import with_stored_spills, with_whole_columns_cut
from bridge.calculation.dependencies import Dependencies, Dependent
from bridge.calculation.engine import Engine
from bridge.calculation.engine_input import HELPER_SHEET, EngineInput
from bridge.calculation.messages import Reply, Request
from bridge.calculation.shortcuts import Shortcuts
from bridge.calculation.source import Source
from bridge.calculation.translation import Translation, translate
from bridge.cells.address import OPEN, Area
from bridge.cells.region import Position, Region, rows_of
from bridge.cells.values import NOT_CALCULATED, Cell, Fault
from bridge.formulas.tokens import tokens_of
from bridge.notes import Phrase

MOST_CELLS = 2_000_000
_DATE_AS_TEXT = re.compile(r"\d[-/年]\w+[-/月]\d")
_SEES_HIDDEN_ROWS = ("SUBTOTAL", "AGGREGATE")

Failures = dict[Phrase, Region]
"""The formulas that have no result, by the cause. Those that only rest on them are not listed."""


@dataclass
class Outcome:
    values: dict[Position, Cell] = field(default_factory=dict)
    spills: dict[Position, Area] = field(default_factory=dict)
    """The cells that each dynamic array formula fills, if it spills or used to."""
    failures: Failures = field(default_factory=dict)


class Evaluator:
    def __init__(self, source: Source, engine: Engine) -> None:
        self._source, self._engine = source, engine
        self.dependencies = Dependencies(source.names, source.formulas, source.job)
        self._translated = cache(lambda formula: translate(formula, source))

    @cached_property
    def without_results(self) -> Region:
        """With all the cells of an array formula that lacks any."""
        return self.dependencies.cells_of_formulas_in(self._source.without_results)

    def unsupported(self, cells: Region) -> Failures:
        failures: Failures = {}
        for formula, rows in self.dependencies.formulas_in(cells):
            if isinstance(cause := self._translated(formula), Phrase):
                formula.add_to(failures.setdefault(cause, Region()), rows)
        return failures

    def volatile(self, cells: Region, *, only_the_clock: bool = False) -> Region:
        found = Region()
        for formula, rows in self.dependencies.formulas_in(cells):
            translation = self._translated(formula)
            if isinstance(translation, Translation) and (
                translation.reads_the_clock if only_the_clock else translation.is_volatile
            ):
                formula.add_to(found, rows)
        return found

    def inputs_of(self, cells: Region, also_read: Region) -> tuple[Region, Region]:
        """The formulas to calculate for these cells, and every cell that they read.

        Any other formula's stored result counts as a plain value if the engine can't calculate it, or would get another
        each time. So does a spill, which thus keeps its cells when a new one wants them."""

        def is_taken_as_stored(formula: Dependent) -> bool:
            translation = self._translated(formula)
            return isinstance(translation, Phrase) or translation.is_volatile or _is_a_spill(formula)

        formulas, read = self.dependencies.inputs_of(cells, also_read, is_taken_as_stored)
        return formulas, read | self.dependencies.cells_of_formulas_in(read)

    def blocked_spills(self, changed: Region) -> Region:
        """Those that the change may have made room for. Excel stores #VALUE! for them."""
        near = Region()
        for formula in self.dependencies.formulas:
            run = formula.run
            if run.kind == "dynamic" and changed.rows_in(formula.sheet, Area(run.top, run.column, OPEN, OPEN)):
                near.add_area(formula.sheet, Area(run.top, run.column, run.bottom, run.column))
        return Region(position for position, value in self._source.stored(near) if value == Fault("#VALUE!"))

    def evaluate(self, formulas: Region, read: Region, outdated: Region, *, in_chinese: bool = False) -> Outcome:
        """Given what `inputs_of` found. All formulas but the `outdated` are to give what they have stored."""
        stored = dict(islice(self._source.stored((read | formulas) - self._source.without_results), MOST_CELLS + 1))
        if max(len(stored), len(formulas)) > MOST_CELLS:
            raise causes.GaveUp(causes.too_large(MOST_CELLS))
        stored |= dict.fromkeys((read & self._source.without_results) - formulas, NOT_CALCULATED)  # They block a spill.
        texts = [formula.run.text for formula, _ in self.dependencies.formulas_in(formulas)]
        in_chinese = in_chinese or region_settings.is_chinese(texts, (*self._source.names.sheets, *stored.values()))
        request = self._request(formulas, stored, outdated, in_chinese=in_chinese)
        reply = self._engine.calculate(request)
        failures = {
            causes.CIRCULAR: Region(reply.circular),
            causes.DEPENDS_ON_REGION: Region() if in_chinese else self._differing_by_region(request, reply, stored),
            causes.DATES_FROM_1904: self._misreading_dates(formulas, stored) if self._source.is_1904 else Region(),
            causes.NOT_REPRODUCED: Region(
                position
                for position in formulas - outdated
                if not _agree(reply.values.get(position, ""), stored.get(position, ""))
            ),
        }
        spills = dict(self._spills(formulas, reply))
        return Outcome(reply.values, spills, {cause: cells for cause, cells in failures.items() if cells})

    def _request(
        self, formulas: Region, stored: dict[Position, Cell], outdated: Region, *, in_chinese: bool
    ) -> Request:
        source, sheets = self._source, self._source.names.sheets
        book = EngineInput(source.names, is_1904=source.is_1904)
        calculated, with_computed_ranges = set(formulas), set[Position]()
        book.add_values({position: value for position, value in stored.items() if position not in calculated})
        last_rows = {sheet: found.last_row for sheet, found in source.formulas.items()}
        last_row = max(*last_rows.values(), *(outdated.rows(sheet).bit_length() - 1 for sheet in sheets))
        shortcuts = Shortcuts(stored, outdated, last_rows)
        stored_spills = {
            (each.sheet, each.run.top, each.run.column): each.run.area
            for each in self.dependencies.formulas
            if _is_a_spill(each) and not each.rows_in(formulas)
        }
        for formula, bits in self.dependencies.formulas_in(formulas):
            source.job.check()
            translation, run = self._translated(formula), formula.run
            assert isinstance(translation, Translation)
            tree = as_in_chinese_excel(translation.tree) if in_chinese else translation.tree
            if stored_spills:
                tree = with_stored_spills(tree, formula.sheet, stored_spills)
            if translation.kind != "plain":
                tree = with_whole_columns_cut(tree, last_row)
            rows = [run.top] if run.array else list(rows_of(bits))
            for row, text in zip(rows, shortcuts.texts(formula, tree, rows), strict=True):
                book.add_formula((formula.sheet, row, run.column), text, translation.kind, run.array)
            picks_by_formulas = "INDEX" in translation.functions and formula.rows_reading(formulas)
            if (translation.computes_ranges or picks_by_formulas) and not translation.is_volatile:
                with_computed_ranges.update((formula.sheet, row, run.column) for row in rows)
            book.layouts |= {sheet: source.layout(sheet) for sheet in _sheets_whose_layout_matters(formula)}
        for column, helpers in enumerate(shortcuts.helpers, 1):
            for row, text in enumerate(helpers, 1):
                book.add_formula((HELPER_SHEET, row, column), text, "plain")
        profile = region_settings.CHINESE if in_chinese else region_settings.AMERICAN
        return Request(book.as_file(), sheets, profile, with_computed_ranges)

    def _differing_by_region(self, request: Request, reply: Reply, stored: dict[Position, Cell]) -> Region:
        readers = self.dependencies.affected_by(region_settings.day_first_dates(stored | reply.values, self._source))
        if not (positions := [position for position in readers if position in reply.values]):
            return Region()
        elsewhere = self._engine.calculate(replace(request, profile=region_settings.DAY_FIRST)).values
        return Region(position for position in positions if elsewhere.get(position) != reply.values[position])

    def _misreading_dates(self, formulas: Region, stored: dict[Position, Cell]) -> Region:
        """The engine counts a date that is given as text from 1900, whatever the workbook does."""
        texts = Region(at for at, value in stored.items() if isinstance(value, str) and _DATE_AS_TEXT.search(value))
        found = self.dependencies.affected_by(texts) & formulas
        for formula, rows in self.dependencies.formulas_in(formulas):
            if any(token.kind == "text" and _DATE_AS_TEXT.search(token.text) for token in tokens_of(formula.run.text)):
                formula.add_to(found, rows)
        return found

    def _spills(self, formulas: Region, reply: Reply) -> Iterator[tuple[Position, Area]]:
        for formula, rows in self.dependencies.formulas_in(formulas):
            if (run := formula.run).kind == "dynamic":
                for row in [run.top] if run.array else rows_of(rows):
                    position = formula.sheet, row, run.column
                    if run.array or position in reply.arrays:
                        yield position, reply.arrays.get(position, Area(row, run.column, row, run.column))


def _is_a_spill(formula: Dependent) -> bool:
    return formula.run.kind == "dynamic" and formula.run.array is not None


def _sheets_whose_layout_matters(formula: Dependent) -> set[str]:
    """A subtotal passes over hidden rows, and merged cells block a spill."""
    sheets = {formula.sheet} if formula.run.kind == "dynamic" else set()
    if not formula.functions.isdisjoint(_SEES_HIDDEN_ROWS):
        sheets |= {each.sheet for each in formula.precedents}
    return sheets


def _agree(result: Cell, stored: Cell) -> bool:
    if isinstance(result, float) and isinstance(stored, float):
        return math.isclose(result, stored, rel_tol=1e-9, abs_tol=1e-7)  # IRR and its like only approach their answers.
    return result == stored or (isinstance(result, Fault) and isinstance(stored, Fault))
