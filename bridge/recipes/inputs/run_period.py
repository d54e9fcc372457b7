"""Telling which period a run's inputs are for: by their names, or else by their dates."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from bridge.cells.values import heading_key
from bridge.language import Text
from bridge.recipes import errors
from bridge.recipes.inputs.files import Dates, InputFiles, data_inputs, holding
from bridge.recipes.marks.abbreviations import with_shorthand_marked
from bridge.recipes.marks.marking import PERIOD_MARK, Filler, follows_the_period
from bridge.recipes.periods import Period, period_in
from bridge.recipes.recipe import Recipe

AS_SAVED = Text("as when the recipe was saved", "与保存流程时相同")
_PICKED = re.compile(rf"(?is)\b(?:where|when|filter|having|on)\b.*{PERIOD_MARK.pattern}")
_NEARBY = (*range(9), *range(-1, -4, -1), *range(9, 25))  # For a name in shorthand, the likeliest first.
_MONTHS_AHEAD = 3  # A month with no year is more likely one to come than one gone by.


@dataclass(frozen=True)
class RunPeriod:
    period: Period
    source: Text


def period_for(
    recipe: Recipe, saved: Period, given: Mapping[str, str], changed: Collection[str], files: InputFiles
) -> RunPeriod:
    """`given` are the files that were chosen, and `changed` the inputs that are not known to be as they were saved."""
    data = data_inputs(recipe)
    files_named = dict(given)
    if not any(name in data for name in given):
        files_named |= {name: recipe.inputs[name] for name in changed}
    found = [
        run_period for name, file in files_named.items() if (run_period := _by_name(recipe.inputs[name], file, saved))
    ]
    if data and not changed and not found:
        return RunPeriod(saved, AS_SAVED)
    dates: list[Dates] = []
    for name in data:
        usual, file = period_in(recipe.inputs[name], saved), given.get(name, recipe.inputs[name])
        # One that is named for a period and was not chosen follows the others, and last month's has its own dates.
        if usual and (name not in files_named or not (usual.overlaps(saved) or _is_a_later_day(usual, saved))):
            continue
        columns = _telling_columns(recipe, dict(files.dates(name, file)))
        dates += columns.values()
        # Beside the files that were chosen, older dates are those of a list that is only looked up in.
        found += [
            run_period
            for run_period in _by_dates(file, columns, saved)
            if name in files_named or run_period.period.near(saved).last >= saved.first
        ]
        if not found and name in files_named:
            found += filter(None, [_by_sheets(file, files.sheets(name, file), saved)])
    if found:
        return _agreed(found, saved)
    is_usual = all(file == recipe.inputs[name] for name, file in given.items())
    if is_usual and (saved.grain == "year" or _ends_with(dates, saved, recipe)):
        return RunPeriod(saved, AS_SAVED)
    raise errors.PeriodUnknown(saved=saved, example=saved.plus(1))


def check_period(recipe: Recipe, saved: Period, period: Period, inputs: Mapping[str, str], files: InputFiles) -> None:
    """Refuse a period that the user gave, if the inputs are clearly for another."""
    is_filtered = any(_PICKED.search(sql) for step in recipe.steps for sql in step.queries)
    ended, has_rows = list[RunPeriod](), False
    for name in data_inputs(recipe):
        usual, file = period_in(recipe.inputs[name], saved), inputs[name]
        if usual and not (usual.overlaps(saved) or _is_a_later_day(usual, saved)):
            continue  # Last month's, to compare with.
        columns = _telling_columns(recipe, dict(files.dates(name, file)))
        has_its_rows = any(day.overlaps(period) for dates in columns.values() for day in dates)
        has_rows |= has_its_rows
        found = _by_dates(file, columns, saved)
        if not (found or has_its_rows or (usual and usual.grain == "day")):
            found += filter(None, [_by_name(recipe.inputs[name], file, saved)])
        if (
            found
            and not (has_its_rows and is_filtered)
            and not any(run_period.period.overlaps(period) for run_period in found)
        ):
            raise errors.NotThatPeriod(period=period, own=found[0].period, source=found[0].source)
        for column, dates in columns.items():
            first, *_, last = sorted([day.near(saved) for day in dates] * 2, key=lambda day: day.first)
            # The year so far, as a list of people who joined over many years is not.
            if saved.first <= last.first < period.near(saved).first and last.since(first, "month") < 12:
                ended.append(RunPeriod(last.at(saved.grain), _from_column(column, file)))
    if ended and not has_rows:
        raise errors.NotThatPeriod(period=period, own=ended[0].period, source=ended[0].source)


def _from_column(column: str, file: str) -> Text:
    return Text(f"from “{column}” in {file}", f"根据 {file} 的“{column}”列")


def _by_name(usual: str, file: str, saved: Period) -> RunPeriod | None:
    """If the usual file is last month's, or an export dated just after the period, so is this one."""
    own, old = period_in(file, saved), period_in(usual, saved)
    source = Text(f"from the name {file}", f"根据文件名 {file}")
    if (marked := with_shorthand_marked("name", usual, saved)) != usual and not (old or "${unclear:" in marked):
        spelled = (each for each in map(saved.plus, _NEARBY) if Filler(saved, each, {}).filled(marked) == file)
        if found := next(spelled, None):
            return RunPeriod(found, source)
    if not own or own.is_longer_than(saved) or (old and not follows_the_period(old, saved)):
        return None
    offset = old.near(saved).since(saved, saved.grain) if old and (old.grain == "day") == (own.grain == "day") else 0
    if own.grain == "day" and saved.grain != "day" and not (old and old.grain == "day"):
        return None  # It may be the day of the export.
    return RunPeriod(own.at(saved.grain).plus(-offset), source)


def _is_a_later_day(usual: Period, saved: Period) -> bool:
    return usual.grain == "day" and usual.near(saved).first > saved.last


def _telling_columns(recipe: Recipe, columns: dict[str, Dates]) -> dict[str, Dates]:
    """Those that the steps use, if there are any."""
    used = {heading_key(name) for needed in recipe.columns.values() for name in needed}
    others = set(map(heading_key, recipe.other_dates))
    columns = {name: dates for name, dates in columns.items() if dates and heading_key(name) not in others}
    return {name: dates for name, dates in columns.items() if heading_key(name) in used} or columns


def _by_dates(file: str, columns: Mapping[str, Dates], saved: Period) -> list[RunPeriod]:
    return [
        RunPeriod(period, _from_column(column, file))
        for column, dates in columns.items()
        if (period := holding(dates, saved.grain))
    ]


def _by_sheets(file: str, sheets: list[str], saved: Period) -> RunPeriod | None:
    named = [period for sheet in sheets if (period := period_in(sheet, saved)) and period.grain == saved.grain]
    source = Text(f"from the sheet's name in {file}", f"根据 {file} 的工作表名称")
    return RunPeriod(named[0], source) if len(set(named)) == 1 else None


def _ends_with(dates: list[Dates], saved: Period, recipe: Recipe) -> bool:
    """A ledger from which the queries pick their period, and which has not grown past it."""
    queries = [sql for step in recipe.steps for sql in step.queries]
    lasts = [max(each, key=lambda period: period.near(saved).first) for each in dates]
    return bool(lasts) and any(map(PERIOD_MARK.search, queries)) and all(last.overlaps(saved) for last in lasts)


def _agreed(found: list[RunPeriod], saved: Period) -> RunPeriod:
    first = found[0]
    dated = next((each.period for each in found if each.period.has_year), None)
    for other in found:
        if not other.period.overlaps(first.period) or (dated and not other.period.overlaps(dated)):
            raise errors.PeriodsDiffer(first=first.period, one=first.source, second=other.period, other=other.source)
    return RunPeriod(dated or after(first.period, saved), first.source)


def after(period: Period, saved: Period) -> Period:
    """A period that has no year, put in the year that a run of this recipe most likely means."""
    return period.near(saved.plus(_MONTHS_AHEAD, "month")) if saved.has_year or not period.has_year else period
