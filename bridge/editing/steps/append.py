"""The step that adds records to the end of a table."""

from typing import TYPE_CHECKING, Annotated, Any, Literal

from bridge.editing.steps.base import BaseStep
from bridge.traits import Holds

if TYPE_CHECKING:
    from bridge.editing.context import EditContext


class Append(BaseStep):
    action: Literal["append"]
    rows: Annotated[list[dict[str, Any] | list[Any]], Holds.APPENDED_ROWS]

    def apply(self, edit: "EditContext") -> None:
        from bridge.editing.appending.append import append

        append(edit, self.rows)
