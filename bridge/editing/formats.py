"""Formats as they are asked for, checked, since Excel calls a workbook with a bad one corrupt."""

import re

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from bridge.editing import errors
from bridge.workbook.styles import Format

_SECTION = r"""(?:"[^"]*"|\[[^\[\]]+\]|[\\_*].|general|am/pm|a/p|e[-+]|[ymdhsae]|[^a-z"\[\]\\;_*])*+"""
_NUMBER_FORMAT = re.compile(rf"(?is){_SECTION}(?:;{_SECTION}){{0,3}}")


class Asked(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    number_format: str | None = Field(default=None, min_length=1, max_length=255)
    bold: bool | None = None
    fill: str | None = None
    width: float | None = Field(default=None, gt=0, le=255)


def checked_format(place: str, given: object) -> tuple[Format, float | None]:
    """With the columns' width."""
    try:
        asked = Asked.model_validate(given)
    except ValidationError:
        raise errors.BadFormat(cells=place) from None
    if (code := asked.number_format) and not (code.isprintable() and _NUMBER_FORMAT.fullmatch(code)):
        raise errors.BadNumberFormat(code=code)
    return Format(code, asked.bold, asked.fill and _colour(asked.fill)), asked.width


def _colour(given: str) -> str:
    from PIL import ImageColor

    if given.lower() == "none":
        return ""
    try:
        red, green, blue, *_ = ImageColor.getrgb(re.sub(r"(?i)^(?:FF)?([0-9A-F]{6})$", r"#\1", given.strip()))
    except ValueError:
        raise errors.BadColour(colour=given) from None
    return f"FF{red:02X}{green:02X}{blue:02X}"
