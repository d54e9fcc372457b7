"""Telling a field with line breaks in it from records that an inch mark or a ditto has run together."""

import csv
from collections.abc import Sequence

from bridge.cells.recognition import kind_of


def records_in(lines: Sequence[str], separator: str, width: int) -> list[list[str]] | None:
    """The lines as rows of their own, if each is a whole record with its values where the others have theirs."""
    rows = [_alone(line, separator) for line in lines]
    filled = [row for row in rows if any(row)]
    if len(filled) < 2 or width < 2 or any(len(row) != width for row in filled):
        return None
    values = [{at for at, field in enumerate(row) if kind_of(field.strip()) != "text"} for row in filled]
    agreeing = max(sum(at in each for each in values) for at in range(width))
    return rows if agreeing > len(filled) / 2 or is_malformed(lines, separator) else None


def is_malformed(lines: Sequence[str], separator: str) -> bool:
    """Whether a quotation mark closes in the middle of a field, as no program would write it."""
    try:
        list(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        return True
    return False


def _alone(line: str, separator: str) -> list[str]:
    if is_malformed([line], separator):
        return line.rstrip("\r\n").split(separator)
    return next(csv.reader([line], delimiter=separator), [])
