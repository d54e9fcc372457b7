"""The names that Excel allows a sheet."""

import re
from collections.abc import Iterable
from itertools import chain, count

from bridge.notes import Note, note
from bridge.workbook.errors import BadSheetName

_NOT_IN_A_NAME = re.compile(r"[\\/?*\[\]:\x00-\x1f\ud800-\udfff\ufffe\uffff]")
_LONGEST_NAME = 31
DEFAULT_SHEET = "Sheet1"


def is_sheet_name(name: str) -> bool:
    return (
        bool(name.strip())
        and name == name.strip("'")
        and len(name) <= _LONGEST_NAME
        and not _NOT_IN_A_NAME.search(name)
    )


def check_sheet_name(name: str) -> None:
    if not is_sheet_name(name):
        raise BadSheetName(sheet=name)


def legal_sheet_name(title: str, taken: Iterable[str], fallback: str) -> str:
    used = {"history", *map(str.lower, taken)}  # Excel keeps that name for itself.
    plain = " ".join(_NOT_IN_A_NAME.sub(" ", title).split()).strip("' ") or fallback
    endings = chain([""], (f" ({number})" for number in count(2)))
    names = (_cut(plain, _LONGEST_NAME - len(ending)) + ending for ending in endings)
    return next(name for name in names if name.lower() not in used)


def _cut(text: str, length: int) -> str:
    """As Excel counts, for which an emoji is two characters."""
    return text.encode("utf-16-le")[: 2 * length].decode("utf-16-le", "ignore").rstrip("' ")


def is_same_sheet(sheet: str | None, other: str | None) -> bool:
    return (sheet or "").lower() == (other or "").lower()


def choose_sheet_to_write(sheets: list[str], wanted: str | None) -> tuple[str, list[Note]]:
    """Sheet names ignore letter case, so `data` means an existing `Data`."""
    if wanted is None and len(sheets) == 1:
        return sheets[0], []
    chosen = wanted or DEFAULT_SHEET
    chosen = next((name for name in sheets if name.lower() == chosen.lower()), chosen)
    en, zh = (
        "No sheet was named and the workbook has several, so {sheet} was used.",
        "工作簿有多个工作表，而未指定哪一个，因此使用了 {sheet}。",
    )
    return chosen, [] if wanted else [note("default_sheet", en, zh, sheet=chosen)]
