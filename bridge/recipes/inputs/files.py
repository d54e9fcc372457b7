"""What a recipe's input files say of themselves: their dates, and whether they are the ones that it was saved with."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import date
from pathlib import Path

from bridge.cells.values import as_text, heading_key
from bridge.disk import digest_of
from bridge.errors import DeskhandError
from bridge.queries.sql import identifier, literal
from bridge.recipes.inputs.tables import TableReader, tables_of
from bridge.recipes.marks.marking import as_saved
from bridge.recipes.marks.period_mentions import HEADINGS
from bridge.recipes.periods import Grain, Period, numbered, period_in
from bridge.recipes.recipe import Months, Recipe
from bridge.traits import Holds

Dates = Counter[Period]
"""How many of a column's cells name each day or month."""

_NEARLY_ALL = 0.9  # A month's export may hold a few late entries of the month before.
_MOST_DATES = 5000


def edited_inputs(recipe: Recipe) -> list[str]:
    """The inputs that are changed in place, and so are outputs too."""
    paths = [step.edited_in_place for step in recipe.steps]
    return [name for name in recipe.inputs if f"${{{name}}}" in paths]


def made_inputs(recipe: Recipe) -> list[str]:
    """The inputs that a step creates if they are missing, by saving a sheet into them before any step reads them."""
    made, read = list[str](), set[str]()
    for step in recipe.steps:
        target = step.given.get(Holds.OUTPUT) or ""
        others = [text for _, text in step.texts if text != target]
        read.update(name for name in recipe.inputs if any(f"${{{name}}}" in text for text in others))
        made += [name for name in recipe.inputs if name not in read and target.startswith(f"${{{name}}}#")]
    return made


def data_inputs(recipe: Recipe) -> list[str]:
    """The inputs that bring the figures: not a template, nor a report that is filled in."""
    templates = [name for step in recipe.steps for name in step.given.texts(Holds.TEMPLATE)]
    others = [
        *edited_inputs(recipe),
        *made_inputs(recipe),
        *(name for name in recipe.inputs if f"${{{name}}}" in templates),
    ]
    return [name for name in recipe.inputs if name not in others]


def last_touched(path: Path) -> float:
    """When it was changed, or came here: a copy keeps its original's date."""
    status = path.stat()
    return max(status.st_mtime, status.st_ctime)


def holding(dates: Dates, grain: Grain) -> Period | None:
    """The one month, quarter or year in which nearly all the dates lie, if there is one."""
    periods = Dates()
    for period, cells in dates.items():
        if not period.is_longer_than(period.at(grain)):
            periods[period.at(grain)] += cells
    return next((period for period, cells in periods.most_common(1) if cells >= dates.total() * _NEARLY_ALL), None)


def months_of(dates: Dates) -> Months:
    months = _months(dates)
    stray = int(len(months) * (1 - _NEARLY_ALL))
    return Months(first=months[stray], last=months[-1 - stray], rows=len(months))


def has_moved_from(old: Months, dates: Dates) -> bool:
    """Whether most of the dates have left the saved months, as in next month's export. A growing ledger's have not."""
    months = _months(dates)
    kept = sum(old.first <= month <= old.last for month in months)
    return 2 * kept <= old.rows and 2 * kept < len(months)


def _months(dates: Dates) -> list[str]:
    """One for each cell, in order."""
    counted = sorted((f"{period.first:%Y-%m}", cells) for period, cells in dates.items())
    return [month for month, cells in counted for _ in range(cells)]


class InputFiles:
    def __init__(self, recipe: Recipe, tables: TableReader) -> None:
        self._recipe, self._tables = recipe, tables
        self._digests: dict[str, str] = {}

    def digest(self, file: str) -> str:
        """Of the input's contents. Empty for a folder, or for what isn't there."""
        if file not in self._digests:
            each = [digest_of(place.path) for place in self._tables.files(file)]
            self._digests[file] = hashlib.sha256("".join(each).encode()).hexdigest()[:16] if each else ""
        return self._digests[file]

    def is_as_saved(self, name: str, file: str) -> bool:
        return name in self._recipe.digests and self.digest(file) == self._recipe.digests[name]

    def is_newer(self, file: str, moment: float) -> bool:
        return any(last_touched(place.path) > moment for place in self._tables.files(file))

    def dates(self, name: str, file: str) -> Iterator[tuple[str, Dates]]:
        """Of each column of dates or months, with `file` as that input. What can't be read tells nothing."""
        for table in self._tables_of(name, file):
            with suppress(DeskhandError):
                fields = {field.name: field for part in self._tables.parts(table) for field in part.table.fields}
                for column, field in fields.items():
                    is_date = field.kind in ("date", "datetime")
                    if is_date or re.fullmatch(f"(?i){HEADINGS['month']}", column):
                        with suppress(DeskhandError):
                            yield column, self._dates_in(table, column, is_date=is_date)

    def all_dates(self, inputs: Mapping[str, str]) -> dict[str, Dates]:
        """Of the inputs that bring the figures, by input and column."""
        return {
            f"{name}.{heading_key(column)}": dates
            for name in data_inputs(self._recipe)
            for column, dates in self.dates(name, inputs[name])
            if dates
        }

    def sheets(self, name: str, file: str) -> list[str]:
        with suppress(DeskhandError):
            return [
                sheet for _ in self._tables_of(name, file)[:1] for sheet in self._tables.parts(file)[0].table.sheets
            ]
        return []

    def _tables_of(self, name: str, file: str) -> list[str]:
        """Where the sheet is named for the period, any of them may be the one."""
        placeholder, tables = f"${{{name}}}", list[str]()
        for step in self._recipe.steps:
            plain = step.reworded(lambda kind, text: as_saved(text))
            marked = "".join(text for _, text in step.texts)
            for table in (table for table in tables_of(plain) if table.startswith(placeholder)):
                rest = table.removeprefix(placeholder)
                follows = re.search(re.escape(placeholder) + r"#[^'\"?!]*\$\{", marked)
                tables.append(file + (re.sub(r"^#[^?!]*", "#*", rest) if follows else rest))
        return list(dict.fromkeys(tables))

    def _dates_in(self, table: str, column: str, *, is_date: bool) -> Dates:
        value = identifier(column) + ("::DATE" if is_date else "")
        sql = f"SELECT {value}, count(*) FROM {literal(table)} GROUP BY ALL LIMIT {_MOST_DATES}"
        dates = Dates()
        for cell, cells in self._tables.ask(sql).rows.read():
            text = as_text(cell)
            if isinstance(cell, date):
                period: Period | None = Period("day", cell)
            else:
                period = numbered("month", int(text)) if re.fullmatch("0?[1-9]|1[0-2]", text) else period_in(text)
            if period:
                dates[period] += int(as_text(cells))
        return dates
