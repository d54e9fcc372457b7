"""The step that fills in a form."""

from typing import Annotated, Any, Literal

from bridge.document_editing.steps.base import DocumentStep
from bridge.traits import Holds


class Fill(DocumentStep):
    """Fill in a form by its labels."""

    action: Literal["fill"]
    values: Annotated[dict[str, Any], Holds.CONTENT]
