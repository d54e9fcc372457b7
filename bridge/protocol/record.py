"""The base of everything that is stored or sent to the page."""

from typing import Self

from pydantic import BaseModel, ConfigDict, ValidationError


class Record(BaseModel):
    # Deferred building keeps these models out of the time to first paint.
    model_config = ConfigDict(frozen=True, defer_build=True, json_schema_serialization_defaults_required=True)

    def but(self, **changes: object) -> Self:
        """A copy with these fields changed."""
        return self.model_copy(update=changes)


def faults_in(error: ValidationError) -> list[str]:
    """One line for each fault, with its place, as in "steps.0.tool: Field required"."""
    return [f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors()]
