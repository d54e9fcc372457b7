"""What passes between Deskhand and the converter's process."""

from dataclasses import dataclass, field
from typing import Literal

Kind = Literal["docx", "xlsx", "pptx"]


@dataclass(frozen=True)
class Request:
    content: bytes
    kind: Kind
    last_resort_font: str | None


@dataclass(frozen=True)
class Reply:
    pdf: bytes = b""
    failure: str = ""
    """Why there is no PDF."""
    not_drawn: list[str] = field(default_factory=list)
    """What was left out or simplified, in the library's words."""
    megabytes: float = 0
    """The memory that the process now takes."""
