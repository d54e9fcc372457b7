"""What every step has. A new kind subclasses BaseStep, and joins the union in `editing/request.py`."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Annotated

from pydantic import BaseModel, ConfigDict

from bridge.traits import Holds

if TYPE_CHECKING:
    from bridge.editing.context import EditContext


class BaseStep(BaseModel, ABC):
    # A docstring on a subclass would be sent to the model with every request.
    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True, defer_build=True)

    action: str
    sheet: Annotated[str | None, Holds.SHEET] = None

    @abstractmethod
    def apply(self, edit: "EditContext") -> None: ...
