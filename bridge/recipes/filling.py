"""A recipe's steps with one run's files, period and names in them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any

from bridge.job import Job
from bridge.language import Text, some
from bridge.notes import Quote
from bridge.protocol.recipes import RunChoices
from bridge.recipes import errors
from bridge.recipes.inputs.files import Dates, InputFiles, data_inputs, edited_inputs, made_inputs, months_of
from bridge.recipes.inputs.row_options import INPUT, with_options
from bridge.recipes.inputs.run_period import RunPeriod, after, check_period, period_for
from bridge.recipes.inputs.tables import TableReader
from bridge.recipes.inputs.target_cells import placed
from bridge.recipes.marks.abbreviations import with_the_rest_marked
from bridge.recipes.marks.input_names import counterpart
from bridge.recipes.marks.marking import MARK, PERIOD_MARK, Filler, with_name_marked, with_period_marked
from bridge.recipes.marks.period_mentions import spots_in
from bridge.recipes.periods import Period, period_in
from bridge.recipes.recipe import TODAY, Months, Recipe, Step
from bridge.traits import TYPED, Holds
from bridge.workspace.folder import Workspace

_OPTIONS = re.compile(r"\?(?=\w+=)")
_FIGURE = re.compile(
    r"(?<![\w.-])\d[\d,]*\d(?:\.\d+)?(?![\d-])|\d\.\d+|(?<=[^\x00-\x7f])\d\d+|(?:(?<=[:|] )|(?<=[：$¥,]))\d\b"
)
_NO_FIGURE = re.compile(r"(?i)(?:\b(?:top|room|floor|store|no\.)|[#第前]) ?\d+|\d+ ?(?:days?\b|[天号楼])|\d+:\d\d")
_FIT_FOR_A_NAME = re.compile(r"[\w &()（）+-]+")
_CHOSEN = Text("as you gave it", "由你指定")


@dataclass(frozen=True)
class FilledRecipe:
    """One run of a recipe."""

    inputs: dict[str, str]
    run_period: RunPeriod | None
    names: dict[str, str]
    changed: list[str]
    """The files that a range in the steps may no longer fit."""
    columns: dict[str, list[str]]
    steps: list[Step]
    may_be_empty: list[int]
    made: list[str]
    """The inputs that its own steps write first."""
    chosen: list[str]
    """The files that the user gave."""
    months: dict[str, Months]
    dates: dict[str, Dates] = field(default_factory=dict)
    digests: list[str] = field(default_factory=list)
    """These three tell one run's data from another's that has the same name."""
    untouched: list[str] = field(default_factory=list)
    """The input files that are just as the saved job left them."""
    saved_at: float = 0
    last_rows: dict[str, int] = field(default_factory=dict)
    kept_columns: dict[str, list[str]] = field(default_factory=dict)

    @property
    def has_new_data(self) -> bool:
        return any(file not in self.untouched for file in self.inputs.values())

    @property
    def described(self) -> Text | None:
        """Its parameters, if it has any beside its files."""
        parts = [Text(f"{word} → {new}", f"{word} → {new}") for word, new in self.names.items() if new != word]
        if run_period := self.run_period:
            parts.insert(
                0,
                Text(
                    f"Period: {run_period.period} ({run_period.source.en})",
                    f"期间：{run_period.period}（{run_period.source.zh}）",
                ),
            )
        if not parts:
            return None
        files = some(self.inputs.values())
        if self.inputs:
            parts.append(Text(f"Inputs: {files.en}", f"输入：{files.zh}"))
        return Text(" · ".join(part.en for part in parts), " · ".join(part.zh for part in parts))


def check_choices(recipe: Recipe, choices: RunChoices) -> None:
    """Refuse the choices that are wrong whatever the files hold."""
    none = Text("none", "无")
    if unknown := choices.inputs.keys() - recipe.inputs.keys():
        raise errors.NoSuchInput(name=min(unknown), inputs=some(recipe.inputs) if recipe.inputs else none)
    for word, value in choices.names.items():
        if word not in recipe.names:
            raise errors.NoSuchName(name=word, names=some(recipe.names) if recipe.names else none)
        if value and not _FIT_FOR_A_NAME.fullmatch(value):
            raise errors.UnfitName(name=value)
    if choices.period and (saved := recipe.saved_period):
        _chosen_period(choices.period, saved)


def as_it_was(recipe: Recipe) -> FilledRecipe:
    run_period = RunPeriod(period, _CHOSEN) if (period := recipe.saved_period) else None
    return _filled(recipe, RunChoices(), run_period, [])


def fill(recipe: Recipe, choices: RunChoices, workspace: Workspace, job: Job, saved_at: float) -> FilledRecipe:
    """Fill the recipe in for one run. Without digests, an input counts as changed if it is newer than `saved_at`."""
    check_choices(recipe, choices)
    today, saved = {TODAY: date.today().isoformat()}, recipe.saved_period
    given = {name: _with(_OPTIONS.split(file)[0], today) for name, file in choices.inputs.items()}
    recipe = recipe.but(inputs={name: _with(file, today) for name, file in recipe.inputs.items()})
    saved_steps = as_it_was(recipe).steps
    files = InputFiles(recipe, TableReader(saved_steps, workspace, job))

    def changed(inputs: Mapping[str, str]) -> list[str]:
        return [name for name in data_inputs(recipe) if not files.is_as_saved(name, inputs[name])]

    if choices.period and not saved:
        raise errors.HasNoPeriod
    run_period = None
    if saved and choices.period:
        run_period = RunPeriod(_chosen_period(choices.period, saved), _CHOSEN)
    elif saved:
        for file in (file for file in given.values() if "*" not in file and not workspace.place(file).exists):
            workspace.file(file)  # For its account of what is there instead.
        run_period = period_for(recipe, saved, given, changed(recipe.inputs | given), files)
    inputs = _filled(recipe, choices, run_period, []).inputs
    if saved and run_period and choices.period:
        check_period(recipe, saved, run_period.period, inputs, files)
    others = changed(inputs)
    if not recipe.digests:
        others = [
            name for name in others if inputs[name] != recipe.inputs[name] or files.is_newer(inputs[name], saved_at)
        ]
    filled = _filled(recipe, choices, run_period, others)
    dates, digests = files.all_dates(inputs), [files.digest(inputs[name]) for name in data_inputs(recipe)]
    filled = replace(filled, months={name: months_of(dates[name]) for name in dates}, dates=dates, digests=digests)
    same = (file for name, file in inputs.items() if file == recipe.inputs[name])
    untouched = [file for file in same if not files.is_newer(file, saved_at)]
    filled = replace(filled, untouched=untouched, saved_at=saved_at)
    filled = replace(filled, last_rows=recipe.last_rows, kept_columns=recipe.kept_columns)
    if not (saved and run_period) or run_period.period.overlaps(saved):
        return filled
    pairs, periods = zip(filled.steps, saved_steps, strict=True), (saved, run_period.period)
    return replace(filled, steps=[placed(step, old, filled.steps, periods, workspace, job) for step, old in pairs])


def _filled(recipe: Recipe, choices: RunChoices, run_period: RunPeriod | None, changed: list[str]) -> FilledRecipe:
    saved, today = recipe.saved_period, {TODAY: date.today().isoformat()}
    parted = {name: _OPTIONS.split(file, maxsplit=1) for name, file in choices.inputs.items()}
    given, options = (
        {name: each[0] for name, each in parted.items()},
        {name: each[1] for name, each in parted.items() if each[1:]},
    )
    names = {
        word: choices.names.get(word) or counterpart(word, recipe.inputs.get(name, ""), given.get(name, ""))
        for word, name in recipe.names.items()
    }
    filler = Filler(saved, run_period.period if run_period else None, names)
    inputs = {name: _with(given.get(name) or filler.filled(_marked(recipe, name)), today) for name in recipe.inputs}
    if saved and run_period and run_period.period.first != saved.first:
        _check_nothing_is_typed(recipe, saved)

    def with_files(text: str) -> str:
        return _with(with_options(text, changed, options), today | inputs)

    return FilledRecipe(
        inputs,
        run_period,
        names,
        [inputs[name] for name in changed if "range=" not in options.get(name, "")],
        {with_files(filler.filled(table)): list(map(filler.filled, used)) for table, used in recipe.columns.items()},
        [step.reworded(lambda _, text: filler.filled(text)).renamed(with_files) for step in recipe.steps],
        recipe.may_be_empty,
        [inputs[name] for name in made_inputs(recipe)],
        list(given.values()),
        recipe.months,
    )


def _marked(recipe: Recipe, name: str) -> str:
    """An input that is not chosen follows the period too: April's budget does not go with May's sales."""
    file = recipe.inputs[name]
    if period := recipe.saved_period:
        file = with_period_marked("name", file, period, list(filter(None, map(period_in, recipe.inputs.values()))))
    for word in recipe.names:
        file = with_name_marked("name", file, word)
    return with_the_rest_marked("name", file, period) if period else file


def _chosen_period(text: str, saved: Period) -> Period:
    if not (period := period_in(text, saved)) or period.is_longer_than(saved):
        raise errors.BadPeriod(text=text, example=saved)
    return after(period.at(saved.grain), saved)


def _check_nothing_is_typed(recipe: Recipe, saved: Period) -> None:
    """Figures that the model typed are the saved period's, and would now stand under another's name."""
    dated = [f"${{{name}}}" for name in edited_inputs(recipe) if PERIOD_MARK.search(_marked(recipe, name))]
    for number, step in enumerate(recipe.steps, 1):
        is_dated = step.given.get(Holds.EDITED) in dated or any(PERIOD_MARK.search(text) for _, text in step.texts)
        if is_dated and not step.queries and (figure := _figure_in(step.given.all(*TYPED))):
            raise errors.TypedFigures(number=number, figure=Quote(figure, "text"), saved=saved)


def _figure_in(typed: Any) -> str | None:
    match typed:
        case bool() | None | {"formula": _}:
            return None
        case str():
            text = _NO_FIGURE.sub(" ", MARK.sub(" ", typed))
            dates = [range(spot.start, spot.end) for spot in spots_in("text", text)]
            figures = (found for found in _FIGURE.finditer(text) if not any(found.start() in each for each in dates))
            return next((found[0] for found in figures), None)
        case dict() | list():
            return next(filter(None, map(_figure_in, typed.values() if isinstance(typed, dict) else typed)), None)
    return str(typed)


def _with(text: str, values: Mapping[str, str]) -> str:
    return INPUT.sub(lambda found: values.get(found[1], found[0]), text)
