"""Steps that add, copy, rename, move, hide and delete whole sheets."""

from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from bridge.editing.steps.base import BaseStep
from bridge.editing.steps.formats import stored_colour
from bridge.traits import Holds

if TYPE_CHECKING:
    from bridge.editing.context import EditContext


class _SheetStep(BaseStep):
    chooses_its_sheet = True


class _PlacingStep(_SheetStep):
    position: Annotated[int, Field(ge=-1)] | Literal["first", "last"] | None = Field(
        default=None, description="Its number among the tabs, from 1, or first or last."
    )
    before: Annotated[str | None, Holds.SHEET] = Field(default=None, description="The sheet that is to follow it.")
    after: Annotated[str | None, Holds.SHEET] = Field(default=None, description="The sheet that it is to follow.")

    @model_validator(mode="after")
    def _has_one_place(self) -> Self:
        if [self.position, self.before, self.after].count(None) < 2:
            raise ValueError("give only one of position, before and after")
        return self

    def _index(self, edit: "EditContext", moved: str | None = None) -> int:
        """From 0, among the other sheets."""
        from bridge.editing.sheets import sheet_named

        order = edit.editor.writer.sheets
        others = [name for name in order if name != moved]
        if beside := self.before or self.after:
            beside = sheet_named(edit, beside)
            return order.index(beside) if beside == moved else others.index(beside) + bool(self.after)
        match self.position:
            case "first" | 0:
                return 0
            case int(number) if number > 0:
                return min(number - 1, len(others))
        return len(others)


class AddSheet(_PlacingStep):
    """Add an empty sheet, last unless a place is given. A step that writes to a new name adds its sheet by itself."""

    rare_fields = ("position", "before")

    action: Literal["add_sheet"]
    name: Annotated[str, Holds.SHEET]

    @model_validator(mode="before")
    @classmethod
    def _named_by_sheet(cls, given: Any) -> Any:
        return (
            given | {"name": given["sheet"]}
            if isinstance(given, dict) and given.get("sheet") and not given.get("name")
            else given
        )

    def apply(self, edit: "EditContext") -> None:
        from bridge.editing import sheets

        sheets.add(edit, self.name, self._index(edit))
        edit.sheet = self.name


class CopySheet(_PlacingStep):
    """Copy `sheet` with its formulas, looks, rules, pictures, charts and print settings. From another workbook, a
    formula that reads a sheet which stays behind keeps only its value.
    Such as {"sheet": "Jan", "to": "Feb", "after": "Jan"}, or {"from": "east.xlsx", "sheet": "Sales", "to": "East"}"""

    rare_fields = ("position", "before", "after")

    action: Literal["copy_sheet"]
    to: Annotated[str | list[str] | None, Holds.SHEET] = Field(
        default=None, description="The copy's name, or a list of names for many copies."
    )
    source: Annotated[str | None, Holds.INPUT] = Field(
        default=None, alias="from", description="Another workbook. Without `sheet`, its first is copied."
    )

    def apply(self, edit: "EditContext") -> None:
        from bridge.editing import sheets

        names = [self.to] if self.to and isinstance(self.to, str) else self.to or []
        if self.source:
            edit.sheet = sheets.copy_from(edit, self.source, self.sheet, names, self._index(edit))
        else:
            edit.sheet = sheets.copy(edit, sheets.sheet_named(edit, edit.sheet), names, self._index(edit))


class RenameSheet(_SheetStep):
    """Rename `sheet`. Every reference to it follows, and later steps know it by its new name."""

    action: Literal["rename_sheet"]
    to: Annotated[str, Holds.SHEET]

    def apply(self, edit: "EditContext") -> None:
        from bridge.editing import sheets

        sheets.rename(edit, sheets.sheet_named(edit, edit.sheet), self.to)


class MoveSheet(_PlacingStep):
    """Move `sheet` among the tabs. Such as {"sheet": "Summary", "position": 1}"""

    action: Literal["move_sheet"]

    @model_validator(mode="after")
    def _has_a_place(self) -> Self:
        if self.position is None and not (self.before or self.after):
            raise ValueError("give position, before or after")
        return self

    def apply(self, edit: "EditContext") -> None:
        from bridge.editing import sheets

        sheet = sheets.sheet_named(edit, edit.sheet)
        sheets.move(edit, sheet, self._index(edit, sheet))


class HideSheet(_SheetStep):
    """Hide `sheet`, or show it again. One sheet must stay visible."""

    action: Literal["hide_sheet"]
    hidden: bool = Field(default=True, description="false shows it again.")

    def apply(self, edit: "EditContext") -> None:
        from bridge.editing import sheets

        (sheets.hide if self.hidden else sheets.show)(edit, sheets.sheet_named(edit, edit.sheet))


class ColourTab(_SheetStep):
    """Colour the tab of `sheet`."""

    other_names = {"colour": "color"}

    action: Literal["color_tab"]
    color: str = Field(description="Such as C00000 or red, or none")

    def apply(self, edit: "EditContext") -> None:
        from bridge.editing import sheets

        sheets.colour(edit, sheets.sheet_named(edit, edit.sheet), stored_colour(self.color))


class DeleteSheet(_SheetStep):
    """Delete `sheet`, once the user agrees. References to it become #REF!, as in Excel."""

    action: Literal["delete_sheet"]

    def apply(self, edit: "EditContext") -> None:
        from bridge.editing import sheets

        sheets.delete(edit, sheets.sheet_named(edit, edit.sheet))
