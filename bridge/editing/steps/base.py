"""What every step has. A new kind subclasses BaseStep, and joins the union in `editing/request.py`."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Annotated, ClassVar

from bridge.steps import TypedStep
from bridge.traits import Holds

if TYPE_CHECKING:
    from bridge.editing.context import EditContext


class BaseStep(TypedStep, ABC):
    common_fields = ("action", "sheet")

    may_add_sheet: ClassVar[bool] = False
    """Whether its sheet is added if it is missing, as suits a step that writes."""

    chooses_its_sheet: ClassVar[bool] = False
    """Whether `edit.sheet` is the name as it was given, which may be a chart's, a new one, or in another workbook."""

    sheet: Annotated[str | None, Holds.SHEET] = None

    @abstractmethod
    def apply(self, edit: "EditContext") -> None: ...
