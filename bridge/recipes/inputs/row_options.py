"""Options that settled a doubt about one file's rows, such as skip_rows=5, and say nothing about the next file's."""

import re
from collections.abc import Collection, Mapping
from contextlib import closing
from dataclasses import replace

from bridge.cells.address import OPEN
from bridge.documents.tables.opening import open_table
from bridge.job import Job
from bridge.queries.sources.reference import Reference
from bridge.recipes import errors
from bridge.recipes.recipe import Recipe

_ROW_OPTIONS = ("skip_rows=", "keep_rows=", "as_is=", "correct=")
_RANGE = re.compile(r"(?:[?&]range=|!)[\w$]+:[A-Za-z$]*\d")
INPUT = re.compile(r"\$\{(\w+)\}")


def has_row_options(recipe: Recipe) -> bool:
    queries = [text for step in recipe.steps for kind, text in step.texts if kind == "sql"]
    return any(_RANGE.search(sql) or any(option in sql for option in _ROW_OPTIONS) for sql in queries)


def with_options(table: str, changed: Collection[str], given: Mapping[str, str]) -> str:
    """The table's name with the options given for this run. A changed input loses its saved row options."""
    found = INPUT.match(table)
    if not found or found[1] not in (*changed, *given):
        return table
    name, _, saved = table.partition("?")
    added = _options(given.get(found[1], ""))
    dropped = (*(_ROW_OPTIONS if found[1] in changed else ()), *(option.partition("=")[0] + "=" for option in added))
    options = [option for option in _options(saved) if not option.startswith(dropped)] + added
    return f"{name}?{'&'.join(options)}" if options else name


def without_row_options(place: str) -> str:
    cells, _, saved = place.partition("?")
    options = [option for option in _options(saved) if not option.startswith(_ROW_OPTIONS)]
    return f"{cells}?{'&'.join(options)}" if options else cells


def check_range(reference: Reference, job: Job) -> None:
    """A range that fitted the last file would cut a longer one short."""
    if (area := reference.area) and area.bottom != OPEN:
        under = replace(area, top=area.bottom + 1, bottom=area.bottom + 1)
        sheet = open_table(reference.file, job, reference.sheet, reference.encoding)
        with closing(sheet.within(under).rows()) as rows:
            if any(cell != "" for row in rows for cell in row):
                raise errors.RowsPastRange(file=reference.file, area=area, row=under.top)


def _options(text: str) -> list[str]:
    return [option for option in re.split(r"&(?=\w+=)", text) if option]
