"""Steps that change words."""

from typing import Annotated, Literal

from pydantic import Field

from bridge.document_editing.steps.base import DocumentStep
from bridge.traits import Holds


class Replace(DocumentStep):
    """Replace words wherever they stand, keeping their look."""

    action: Literal["replace"]
    old: Annotated[str, Field(min_length=1, description="The words as read_file shows them"), Holds.PASSAGE]
    new: Annotated[str, Holds.CONTENT]
    all: Annotated[bool, Field(description="Replace every match. Otherwise there must be only one")] = False
