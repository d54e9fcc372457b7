"""A recipe, and the texts in its steps."""

import json
from collections.abc import Callable
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator

from bridge.protocol.entries import ToolRun
from bridge.queries.sql import Token, rewrite
from bridge.recipes.periods import Period, period_in
from bridge.tools.registry import traits_of
from bridge.traits import COLUMNS, FILES, RANGES, SQL, TYPED, Argument, Arguments, Holds

FORMAT = 1
TODAY = "today"

Kind = Literal["name", "sql", "formula", "text", "command"]
"""What a text in a step is. A name is a file's or a sheet's."""

_KINDS: dict[Holds | None, Kind] = {
    **dict.fromkeys((*FILES, Holds.SHEET), "name"),
    **dict.fromkeys((*TYPED, *COLUMNS, Holds.PASSAGE, Holds.TEXT), "text"),
    **dict.fromkeys(SQL, "sql"),
    Holds.FORMULA: "formula",
    Holds.COMMAND: "command",
}


class Step(BaseModel):
    model_config = ConfigDict(extra="allow", frozen=True)

    tool: str

    @classmethod
    def of(cls, run: ToolRun) -> "Step":
        return cls(tool=run.name, **json.loads(run.arguments))

    @property
    def arguments(self) -> dict[str, Any]:
        return self.model_extra or {}

    @property
    def given(self) -> Arguments:
        """Its arguments, with what its tool declares that they hold."""
        return traits_of(self.tool).arguments(self.arguments)

    @property
    def queries(self) -> list[str]:
        return self.given.texts(Holds.QUERY)

    @property
    def outputs(self) -> list[str]:
        """As it names them: a file, a sheet of one, a folder, or a name with placeholders."""
        return self.given.texts(Holds.OUTPUT)

    @property
    def edited_in_place(self) -> str | None:
        return None if self.outputs else self.given.get(Holds.EDITED)

    @property
    def texts(self) -> list[tuple[Kind, str]]:
        found: list[tuple[Kind, str]] = []

        def note(kind: Kind, text: str) -> str:
            found.append((kind, text))
            return text

        self.reworded(note)
        return found

    def changed(self, change: Callable[[Argument], Any]) -> "Step":
        return Step(tool=self.tool, **self.given.changed(change))

    def renamed(self, change: Callable[[str], str]) -> "Step":
        """With `change` made to every file's name in it. In a query a name stays within its quotes, whatever it is."""

        def in_quotes(token: Token) -> str:
            return token.with_value(change(token.value)) if token.is_quoted else token.text

        def renamed(argument: Argument) -> Any:
            match argument.value:
                case str(sql) if argument.holds in SQL:
                    return rewrite(sql, in_quotes)
                case str(name) if argument.holds in FILES:
                    return change(name)
                case list(names) if argument.holds in FILES:
                    return [change(name) if isinstance(name, str) else name for name in names]
            return argument.value

        return self.changed(renamed)

    def reworded(self, change: Callable[[Kind, str], str]) -> "Step":
        """With `change` made to every text that could name a period. A cell's address, such as Q2, is none."""

        def within(kind: Kind, value: Any) -> Any:
            match value:
                case str():
                    return change(kind, value)
                case list():
                    return [within(kind, each) for each in value]
                case {"formula": str(formula)}:
                    return value | {"formula": change("formula", formula)}
                case dict():
                    return {within(kind, key): within(kind, each) for key, each in value.items()}
            return value

        def address(cells: str) -> str:
            sheet, mark, rest = cells.rpartition("!")
            return change("name", sheet) + mark + rest if mark else cells

        def reworded(argument: Argument) -> Any:
            holds = argument.holds
            match argument.value:
                case dict(cells) if holds is Holds.CELLS:
                    return {address(at): within("text", content) for at, content in cells.items()}
                case dict(by_range) if holds in RANGES:
                    return {address(at): value for at, value in by_range.items()}
                case list(ranges) if holds in RANGES:
                    return [address(at) if isinstance(at, str) else at for at in ranges]
                case str(at) if holds in RANGES:
                    return address(at)
            return within(_KINDS[holds], argument.value) if holds in _KINDS else argument.value

        return self.changed(reworded)


class Months(BaseModel):
    """Those in which most of a column's dates lie."""

    first: str
    last: str
    rows: int


class Recipe(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    format: int = FORMAT
    request: str = ""
    period: str | None = None
    """That its steps are written for. Empty if they are to stay as they are, and None if nobody has said."""
    other_dates: list[str] = []
    """Columns whose dates lay in another period, as a payday may, and so can't tell a run's."""
    may_be_empty: list[int] = []
    """The steps, from 1, whose filters may match nothing."""
    inputs: dict[str, str] = {}
    """Each one's usual file or pattern."""
    names: dict[str, str] = {}
    """Words that the steps take from an input's name, each with that input."""
    digests: dict[str, str] = {}
    """Of the inputs as they were, by which a run knows that it has the same data."""
    months: dict[str, Months] = {}
    """Of its inputs' columns of dates, by which a run knows another month's file of the same name."""
    columns: dict[str, list[str]] = {}
    """Those that the steps need, by table as a query names it."""
    last_rows: dict[str, int] = {}
    """Where the tables ended, by their saved names, of which an edit names rows by number."""
    kept_columns: dict[str, list[str]] = {}
    """What was left of the tables from which an edit deletes columns."""
    steps: list[Step] = Field(min_length=1)

    @field_validator("period")
    @classmethod
    def _is_a_period(cls, text: str | None) -> str | None:
        if text and not period_in(text):
            raise ValueError("write it like 2025-04, 2025-Q2 or 2025-04-14")
        return text

    @property
    def saved_period(self) -> Period | None:
        return period_in(self.period or "")

    def reworded(self, change: Callable[[Kind, str], str]) -> "Recipe":
        """A column's name changes only along with a step that names it."""
        steps = [step.reworded(change) for step in self.steps]
        written = "\n".join(text for step in steps for _, text in step.texts)

        def column(name: str) -> str:
            return changed if (changed := change("text", name)).casefold() in written.casefold() else name

        columns = {change("name", table): list(map(column, used)) for table, used in self.columns.items()}
        return self.but(steps=steps, columns=columns)

    def but(self, **changes: object) -> "Recipe":
        return self.model_copy(update=changes)
