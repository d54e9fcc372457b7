"""Which columns an edit has filled from private ones, or left without the heading that showed them to be private."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from bridge.cells.address import Area, column_letters
from bridge.cells.values import heading_key
from bridge.formulas.tokens import tokens_of
from bridge.models.prompt import Json
from bridge.privacy.files.sheets import ANY_COLUMN, Layout, columns_read
from bridge.privacy.files.sources import Source
from bridge.privacy.text.normalizing import amount_in
from bridge.queries.sql import assignments_in, code_tokens
from bridge.traits import TYPED_CELLS, Arguments, Holds


@dataclass(frozen=True)
class EditedColumns:
    arguments: Arguments
    changes: Sequence[Json]
    """The cells that the result lists."""
    versions: Sequence[Source]
    """Of all the files that the edit read or wrote, from before it and after."""
    is_partial: bool
    """Whether it changed more cells than those."""

    def made_private(self, layout: Layout, given: Collection[str], *, from_query: bool) -> set[int]:
        """In a sheet as the edit left it. `given` are the marked values that the model put in by their tokens."""
        # What tells a copy now is its original, which the edit may have moved or overwritten.
        found = {at for at, decision in layout.decisions.items() if decision.reason == "derived"}
        found.update(self._renamed(layout), self._assigned(layout, is_given_marks=bool(given)))
        takes_figures = from_query or self._has_a_formula_on_marks(layout)
        copies = any(self._is_private(name) for name in self.arguments.texts(Holds.COPIED_COLUMN))
        private = {*given, *self._transposed_amounts()}
        for change in (each for each in self.changes if each.get("sheet") == layout.sheet):
            area, after = Area.parse(change["cell"]), change.get("after")
            is_a_figure = isinstance(after, int | float) and (from_query or not change.get("formula_after"))
            is_copied = copies and after not in (None, "")
            if is_copied or (takes_figures and is_a_figure) or (amount_in(str(after)) or after) in private:
                found.add(area.left - 1)
        if copies and self.is_partial:
            found.update(at for at, name in layout.names.items() if self._is_new(name, layout))
        return found

    @property
    def _layouts(self) -> list[Layout]:
        return [layout for source in self.versions for layout in source.layouts.values()]

    def _renamed(self, layout: Layout) -> Iterator[int]:
        """Those that have a new heading, or none, where a marked one stood."""
        for old in (each for each in self._layouts if each.sheet == layout.sheet):
            for at in old.marked:
                is_gone = old.names.get(at) not in layout.names.values()
                if is_gone and at in layout.names and layout.names[at] not in old.names.values():
                    yield at

    def _assigned(self, layout: Layout, *, is_given_marks: bool) -> Iterator[int]:
        """Whether a row met a condition on someone's pay is as private as a figure worked out from it."""
        for step in self.arguments.groups():
            if not (sql := step.get(Holds.ASSIGNMENTS)):
                continue
            is_chosen_by_marks = any(self._is_marked(name) for name in _names_in(step.get(Holds.CONDITION) or ""))
            for target, expression in assignments_in(sql).items():
                if is_given_marks or is_chosen_by_marks or any(map(self._is_private, _names_in(expression))):
                    yield from _columns_called(target, layout)

    def _transposed_amounts(self) -> Iterator[str]:
        """A marked column that is laid on its side puts one amount into each of many columns."""
        if any(step.values.get("transpose") for step in self.arguments.groups()):
            yield from (amount for each in self._layouts for at in each.marked for amount in each.amounts.get(at, ()))

    def _has_a_formula_on_marks(self, layout: Layout) -> bool:
        """A later step of the same edit may have put its results in its place."""
        marked = {(each.sheet, at) for each in self._layouts for at in each.marked}
        formulas = _formulas_in(self.arguments.all(*TYPED_CELLS))
        read = {column for formula in formulas for column in columns_read(tokens_of(formula), layout.sheet)}
        return bool(marked and read & {*marked, ANY_COLUMN})

    def _is_private(self, name: str) -> bool:
        return any(at in each.private for each in self._layouts for at in _columns_called(name, each))

    def _is_marked(self, name: str) -> bool:
        return any(at in each.marked for each in self._layouts for at in _columns_called(name, each))

    def _is_new(self, name: str, layout: Layout) -> bool:
        return any(name not in each.names.values() for each in self._layouts if each.sheet == layout.sheet)


def _columns_called(name: str, layout: Layout) -> list[int]:
    """As a step finds them: by heading, else by letter, else by a part of the heading."""
    key, headings = heading_key(name), {at: heading_key(heading) for at, heading in layout.names.items()}
    return (
        [at for at, heading in headings.items() if key in (heading, f"{heading}_text")]
        or [at for at in headings if column_letters(at + 1) == name.upper()]
        or [at for at, heading in headings.items() if key[1:] and key in heading]
    )


def _names_in(sql: str) -> list[str]:
    """Without those of functions."""
    tokens = code_tokens(sql)
    following = [*(token.text for token in tokens[1:]), ""]
    return [token.value for token, after in zip(tokens, following, strict=False) if token.is_name and after != "("]


def _formulas_in(typed: object) -> Iterator[str]:
    match typed:
        case {"formula": str(formula)}:
            yield formula.removeprefix("=")
        case dict() | list():
            for each in typed.values() if isinstance(typed, dict) else typed:
                yield from _formulas_in(each)
