"""What every step has. A new kind subclasses BaseStep, and joins the union in `editing/request.py`."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Annotated, Any, ClassVar

from pydantic import BaseModel, ConfigDict, model_validator
from pydantic.fields import FieldInfo

from bridge.traits import Holds

if TYPE_CHECKING:
    from bridge.editing.context import EditContext


class BaseStep(BaseModel, ABC):
    """A subclass's docstring and its fields' descriptions are the help that a model and the manual get."""

    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True, defer_build=True)

    may_add_sheet: ClassVar[bool] = False
    """Whether its sheet is added if it is missing, as suits a step that writes."""

    chooses_its_sheet: ClassVar[bool] = False
    """Whether `edit.sheet` is the name as it was given, which may be a chart's, a new one, or in another workbook."""

    other_names: ClassVar[dict[str, str]] = {}
    """The field that is meant by each name which models often guess."""

    action: str
    sheet: Annotated[str | None, Holds.SHEET] = None

    @abstractmethod
    def apply(self, edit: "EditContext") -> None: ...

    @classmethod
    def own_fields(cls) -> dict[str, FieldInfo]:
        """By the names that a model gives them, and without those that every step has."""
        fields = cls.model_fields.items()
        return {field.alias or name: field for name, field in fields if name not in BaseStep.model_fields}

    @model_validator(mode="before")
    @classmethod
    def _as_meant(cls, given: Any) -> Any:
        """Models write null for an option that they mean to leave out."""
        if not isinstance(given, dict):
            return given
        return {cls.other_names.get(name, name): value for name, value in given.items() if value is not None}
