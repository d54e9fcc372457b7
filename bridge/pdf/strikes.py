"""Text that is struck out. A PDF has no such format, only a line that is drawn over it, or an annotation."""

from bisect import bisect

from bridge.layout.geometry import Box, is_vertical
from bridge.pdf.characters import Character

_MIDDLE = 0.3, 0.68  # Of a character's box, from its top. An underline is lower.
_OVERHANG = 12  # Points.


def mark_struck(characters: list[Character], rules: list[Box], annotated: list[Box]) -> list[Box]:
    """Changes `characters`. Returns the rules that strike nothing out."""
    if not rules and not annotated:
        return rules
    ys, order = (
        zip(*sorted((each.box.y, at) for at, each in enumerate(characters)), strict=True) if characters else ((), ())
    )
    reach = max((each.box.height for each in characters), default=0) * 0.2
    struck, others = set[int](), []
    for box in annotated:
        near = order[bisect(ys, box.top) : bisect(ys, box.bottom)]
        struck.update(at for at in near if box.holds_centre_of(characters[at].box))
    for rule in rules:
        near = () if is_vertical(rule) else order[bisect(ys, rule.y - reach) : bisect(ys, rule.y + reach)]
        crossed = [at for at in near if _crosses(rule, characters[at].box)]
        if crossed and _is_as_long(rule, [characters[at].box for at in crossed]):
            struck.update(crossed)
        else:
            others.append(rule)
    for at in struck:
        characters[at] = characters[at]._replace(is_struck=True)
    return others


def _crosses(rule: Box, box: Box) -> bool:
    return rule.left <= box.x <= rule.right and _MIDDLE[0] * box.height < rule.y - box.top < _MIDDLE[1] * box.height


def _is_as_long(rule: Box, crossed: list[Box]) -> bool:
    """A rule that merely runs through text, as under a form that was filled in badly, goes on beyond it."""
    overhang = max(min(box.left for box in crossed) - rule.left, rule.right - max(box.right for box in crossed))
    return overhang < _OVERHANG
