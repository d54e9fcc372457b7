"""Whether a formula changed by more than the moves of the cells that it refers to."""

import re
from collections.abc import Mapping

from bridge.cells.address import column_letters, column_number
from bridge.comparison.pairing import Pairing

_CORNER = r"\$?[A-Z]{1,3}\$?\d+|\$?[A-Z]{1,3}(?=:)|(?<=:)\$?[A-Z]{1,3}|\$?\d+(?=:)|(?<=:)\$?\d+"
_TEXT_OR_REFERENCE = re.compile(
    rf""""[^"]*"|(?<![\w.$])(?:(?P<sheet>'(?:[^']|'')+'|[\w.]+)!)?(?P<start>{_CORNER})(?::(?P<end>{_CORNER}))?(?![\w(!])"""
)
_PARTS = re.compile(r"(\$?)([A-Z]*)(\$?)(\d*)")


def is_same_formula(before: str, after: str, own: Pairing, by_old_name: Mapping[str, Pairing]) -> bool:
    return before == after or _rewritten(before, own, by_old_name) == _rewritten(after, None, {})


def _rewritten(formula: str, own: Pairing | None, by_old_name: Mapping[str, Pairing]) -> str:
    """As a spreadsheet would rewrite it while rows and columns move, with sheets' names in one spelling."""

    def rewrite(found: re.Match[str]) -> str:
        if not found["start"]:
            return found[0]
        sheet = (found["sheet"] or "").strip("'").replace("''", "'").lower()
        pairing = by_old_name.get(sheet) if sheet else own
        corners = [found["start"], *filter(None, [found["end"]])]
        if pairing:
            sheet = sheet and (pairing.new.name or "").lower()
            corners = [_moved(corner, pairing, is_end=bool(at)) for at, corner in enumerate(corners)]
        return f"{sheet}!{':'.join(corners)}"

    return _TEXT_OR_REFERENCE.sub(rewrite, formula)


def _moved(corner: str, pairing: Pairing, *, is_end: bool) -> str:
    fixed_column, letters, fixed_row, digits = _PARTS.findall(corner)[0]
    if letters:
        letters = column_letters(pairing.column_now(column_number(letters) - 1, is_end=is_end) + 1)
    if digits:
        digits = pairing.row_now(int(digits), is_end=is_end)
    return f"{fixed_column}{letters}{fixed_row}{digits}"
