"""The step that adds records to the end of a table."""

from typing import TYPE_CHECKING, Annotated, Any, Literal

from bridge.editing.steps.base import BaseStep
from bridge.traits import Holds

if TYPE_CHECKING:
    from bridge.editing.context import EditContext


class Append(BaseStep):
    """Add records under the table's last one and above its total, with that record's looks and formulas. Totals grow to
    take them in. Such as {"rows": [{"date": "2025-04-14", "amount": 20.5}]}"""

    may_add_sheet = True

    action: Literal["append"]
    rows: Annotated[list[dict[str, Any] | list[Any]], Holds.APPENDED_ROWS]

    def apply(self, edit: "EditContext") -> None:
        from bridge.editing.appending.append import append

        append(edit, self.rows)
