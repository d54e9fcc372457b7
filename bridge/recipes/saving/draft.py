"""From tool calls to a recipe: their input files and their period become parameters."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import PurePosixPath

from bridge.errors import DeskhandError
from bridge.export.existing import sheets_of
from bridge.job import Job
from bridge.protocol.entries import ToolRun
from bridge.queries.sources.reference import file_in
from bridge.recipes import errors
from bridge.recipes.filling import as_it_was
from bridge.recipes.inputs.columns import columns_used
from bridge.recipes.inputs.edit_steps import kept_columns_in, last_rows_in
from bridge.recipes.inputs.empty_filters import empty_filter, has_no_rows
from bridge.recipes.inputs.files import InputFiles, data_inputs, edited_inputs, holding, made_inputs, months_of
from bridge.recipes.inputs.row_options import has_row_options
from bridge.recipes.inputs.tables import TableReader, is_among, tables_of
from bridge.recipes.inputs.target_cells import target_of
from bridge.recipes.marks.abbreviations import with_shorthand_marked, with_the_rest_marked
from bridge.recipes.marks.input_names import words_of
from bridge.recipes.marks.marking import MARK, with_name_marked, with_period_marked
from bridge.recipes.marks.period_mentions import period_of_job
from bridge.recipes.periods import Period, period_in
from bridge.recipes.recipe import TODAY, Kind, Recipe, Step
from bridge.traits import READ_FILES
from bridge.workspace.folder import Workspace

_A_PERIOD = re.compile(r"(?i)\d+[年月日]|(?<![a-z])[a-z]\d+")


def draft(runs: Sequence[ToolRun], request: str, workspace: Workspace, job: Job) -> Recipe:
    if not runs:
        raise errors.NothingToRepeat
    steps = list(map(Step.of, runs))
    sources, files = _sources(steps, workspace)
    inputs, tables = _named(files), TableReader(steps, workspace, job)

    def with_placeholder(text: str) -> str:
        for name, file in inputs.items():
            if text == file or text.startswith((f"{file}#", f"{file}?", f"{file}!")):
                return f"${{{name}}}{text[len(file) :]}"
        return text

    general = [step.renamed(with_placeholder) for step in steps]
    written = json.dumps([step.arguments for step in general], ensure_ascii=False)
    recipe = Recipe(
        request=request,
        may_be_empty=[
            number
            for number, (run, step) in enumerate(zip(runs, steps, strict=True), 1)
            if has_no_rows(run) or empty_filter(step, tables)
        ],
        inputs={name: file for name, file in inputs.items() if f"${{{name}}}" in written},
        columns={with_placeholder(table): used for table, used in columns_used(sources, steps, tables) if used},
        last_rows={table: row for step in steps for table, row in last_rows_in(step, tables).items()},
        kept_columns={table: kept for step in steps for table, kept in kept_columns_in(step, tables).items()},
        steps=general,
    )
    return _with_its_data(recipe, InputFiles(recipe, tables), workspace, job)


def with_parameters(recipe: Recipe, of_dates: Sequence[Period] = ()) -> Recipe:
    """Its period and its inputs' names are marked wherever it has them. `of_dates` are its inputs' periods."""
    data = {name: recipe.inputs[name] for name in data_inputs(recipe)}
    of_names = [period for file in data.values() if (period := period_in(file))]
    texts = [text for step in recipe.steps for text in step.texts]
    texts += [("name", recipe.inputs[name]) for name in (*edited_inputs(recipe), *made_inputs(recipe))]
    own, words = [*of_names, *of_dates], [word for file in data.values() for word in words_of(file)]
    texts_of_files = [*texts, *(("name", file) for file in data.values())] if len(data) > 1 else texts
    period = period_of_job(texts, own, [each for each in own if _may_spell(texts_of_files, each, words)])
    if period:
        wordings = {text: " ".join(each for _, each in step.texts) for step in recipe.steps for _, text in step.texts}
        recipe = recipe.reworded(
            lambda kind, text: with_period_marked(kind, text, period, of_names, wordings.get(text, ""))
        )
    names: dict[str, str] = {}
    for name, file in data.items():
        for word in words_of(file):
            if (marked := recipe.reworded(partial(with_name_marked, word=word))).steps != recipe.steps:
                recipe, names[word] = marked, name
    if period:
        recipe = recipe.reworded(partial(with_the_rest_marked, period=period))
    return recipe.but(period=period and str(period), names=names)


def _may_spell(texts: Sequence[tuple[Kind, str]], period: Period, words: Sequence[str]) -> bool:
    """In shorthand. A length of 30 days shows no month, and a short number in an input's name follows that name."""
    for kind, text in texts:
        for word in (word for word in words if len(word) < 4):
            text = with_name_marked(kind, text, word)
        marked = with_the_rest_marked(kind, with_shorthand_marked(kind, text, period), period)
        if any(mark != "name" and old != str(period.days) for mark, old in MARK.findall(marked)):
            return True
    return False


def with_period_of_its_cells(recipe: Recipe, workspace: Workspace, job: Job, of_dates: Sequence[Period] = ()) -> Recipe:
    """If the steps name no period, take the one that heads the cells they fill, unless the inputs are for another."""
    if recipe.period is not None:
        return recipe
    steps, of_names = as_it_was(recipe).steps, (period_in(recipe.inputs[name]) for name in data_inputs(recipe))
    own = [*filter(None, of_names), *of_dates]
    groups = (group for step in steps for group in step.given.groups())
    for target in filter(None, (target_of(group, steps, workspace, job) for group in groups)):
        for label in target.labels:
            if alike := [
                period
                for period in own
                if period.overlaps(label.period) and not period.is_longer_than(label.period)
                if label.period.grain != "year" or period.grain == "year"
            ]:
                return recipe.but(period=str(label.period.near(max(alike, key=lambda period: period.has_year))))
            if not own and label.is_direct and label.period.grain not in ("day", "year"):
                return recipe.but(period=str(label.period))
    return recipe


def is_unexamined(recipe: Recipe) -> bool:
    """Whether no period has been looked for, as in a recipe from an earlier Deskhand or one written by hand."""
    return recipe.period is None and not any(MARK.search(text) for step in recipe.steps for _, text in step.texts)


def _with_its_data(recipe: Recipe, files: InputFiles, workspace: Workspace, job: Job) -> Recipe:
    data = {name: recipe.inputs[name] for name in data_inputs(recipe)}
    dates = [each for name, file in data.items() for each in files.dates(name, file)]
    of_dates = (holding(days, "month") or holding(days, "quarter") or holding(days, "year") for _, days in dates)
    periods = list(filter(None, of_dates))
    recipe = with_period_of_its_cells(with_parameters(recipe, periods), workspace, job, periods)
    if period := recipe.saved_period:
        held = ((column, holding(days, period.grain)) for column, days in dates)
        recipe = recipe.but(other_dates=[column for column, own in held if own and not own.overlaps(period)])
    recipe = recipe.but(months={name: months_of(each) for name, each in files.all_dates(recipe.inputs).items()})
    if period or has_row_options(recipe):
        recipe = recipe.but(digests={name: digest for name, file in data.items() if (digest := files.digest(file))})
    return recipe


def _sources(steps: Sequence[Step], workspace: Workspace) -> tuple[list[str], list[str]]:
    """The tables, and all the files, that are read before any step has written them."""
    tables, files, written = list[str](), list[str](), list[str]()
    for step in steps:
        own = [table for table in tables_of(step) if not is_among(table, written)]
        named = step.given.texts(*READ_FILES)
        tables += own
        files += [file_in(name, workspace) for name in (*own, *named) if not is_among(name, written)]
        written += [each for output in step.outputs for each in _as_read(output, workspace)]
    return list(dict.fromkeys(tables)), list(dict.fromkeys(files))


def _as_read(output: str, workspace: Workspace) -> list[str]:
    """A workbook's only sheet is also read by the file's name alone."""
    file, mark, sheet = output.rpartition("#")
    with suppress(DeskhandError):
        if mark and sheets_of(workspace.file(file)) == [sheet]:
            return [output, file]
    return [output]


def _named(files: Sequence[str]) -> dict[str, str]:
    """After the file, or a pattern's folder, without the numbers that will differ next month."""
    inputs: dict[str, str] = {}
    for file in files:
        path = PurePosixPath(file.replace("\\", "/"))
        words = (re.findall(r"[^\W\d_]+", _A_PERIOD.sub(" ", part)) for part in (path.stem, path.parent.name))
        stem = "_".join(next(filter(None, words), ["input"])).lower()
        names = (f"{stem}_{number}" if number > 1 else stem for number in count(1))
        inputs[next(name for name in names if name not in (*inputs, TODAY))] = file
    return inputs
