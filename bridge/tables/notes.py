"""Wording that the notes for the model share."""

from decimal import Decimal

from bridge.tables.address import column_letters
from bridge.tables.values import EXACT_DIGITS, Percent, as_text


def quote(text: str, longest: int = 40) -> str:
    return f"“{text if len(text) <= longest else text[:longest] + '…'}”"


def percent_note(example: Percent) -> str:
    shown = (Decimal(f"{example:.{EXACT_DIGITS}g}") * 100).normalize()
    return f"shown as percentages, so {as_text(example)} appears as {shown:f}%."


def hidden_notes(rows: int, columns: list[int]) -> list[str]:
    notes = [f"Rows that are hidden or filtered out ({rows:,}) are included."] if rows else []
    if columns:
        notes.append(f"Hidden columns are included: {', '.join(map(column_letters, columns))}.")
    return notes
