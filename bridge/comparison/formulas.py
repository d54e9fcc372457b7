"""Whether a formula changed by more than the moves of the cells that it refers to."""

from collections.abc import Mapping

from bridge.cells.address import column_letters, column_number
from bridge.comparison.pairing import Pairing
from bridge.formulas.tokens import Token, coordinates, tokens_of


def is_same_formula(before: str, after: str, own: Pairing, by_old_name: Mapping[str, Pairing]) -> bool:
    return before == after or _rewritten(before, own, by_old_name) == _rewritten(after, None, {})


def _rewritten(formula: str, own: Pairing | None, by_old_name: Mapping[str, Pairing]) -> str:
    """As a spreadsheet would rewrite it while rows and columns move, with sheets' names in one spelling."""

    def rewrite(token: Token) -> str:
        if token.kind != "area":
            return token.prefix + token.text
        sheet = (token.sheet or "").lower()
        pairing = by_old_name.get(sheet) if sheet else own
        if not pairing:
            return f"{sheet}!{token.text}"
        corners = (_moved(corner, pairing, is_end=at > 0) for at, corner in enumerate(token.text.split(":")))
        return f"{(pairing.new.name or '').lower() if sheet else ''}!{':'.join(corners)}"

    return "".join(map(rewrite, tokens_of(formula)))


def _moved(corner: str, pairing: Pairing, *, is_end: bool) -> str:
    def moved(coordinate: str) -> str:
        place = coordinate.removeprefix("$")
        if place.isdecimal():
            now = str(pairing.row_now(int(place), is_end=is_end))
        else:
            now = column_letters(pairing.column_now(column_number(place.upper()) - 1, is_end=is_end) + 1)
        return coordinate.replace(place, now)

    return "".join(map(moved, coordinates(corner)))
