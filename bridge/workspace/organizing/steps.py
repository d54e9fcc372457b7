"""One step of a plan, as the model writes it."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from bridge.traits import Holds
from bridge.workspace.organizing import errors

_ACTIONS_THAT_TAKE = {
    "destination": ("move", "copy", "zip", "unzip"),
    "only_duplicates": ("move", "delete", "duplicates"),
    "encoding": ("unzip",),
}


class Step(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True, defer_build=True)

    action: Literal["move", "copy", "delete", "zip", "unzip", "duplicates"]
    source: Annotated[str, Holds.PATH] = Field(
        min_length=1, description="A file, a folder, or a glob of files: *.pdf, scans/**/*.jpg. */ takes folders"
    )
    destination: Annotated[str | None, Holds.OUTPUT] = Field(
        default=None,
        description="A folder or a final / means into. May hold {name} {stem} {ext} {folder} and, of the date "
        "modified, {year} {month} {day}: {year}/{ext}/ or {folder}-{stem}.{ext}",
    )
    keep_both: bool | None = Field(default=None, description="Number names that collide")
    only_duplicates: bool | None = Field(
        default=None, description="Move or delete all but the oldest of each group of identical files"
    )
    encoding: str | None = Field(default=None, description="Of garbled names in a zip")

    def check(self) -> None:
        """An option that is silently ignored would turn "delete to trash/" into a deletion."""
        for option, actions in _ACTIONS_THAT_TAKE.items():
            if getattr(self, option) and self.action not in actions:
                raise errors.OptionMisplaced(action=self.action, option=option)
