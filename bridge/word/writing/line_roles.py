"""What each line of the Markdown is for, and what follows for the document as a whole."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from bridge.render.structure import Listing, Paragraph, Span, plain_text
from bridge.word.house_styles.contents import says_contents
from bridge.word.house_styles.house_style import HouseStyle
from bridge.word.house_styles.roles import HEADINGS, Line, Role, is_prose, roles_of
from bridge.word.writing.page_marks import Piece, TextLine

_ONE_PLACEHOLDER = re.compile(r"[{｛«]+[^{}｛｝«»]+[}｝»]+")
# One row's value may read like a heading or an annex's label, but the template is for all rows.
_NEVER_BY_A_VALUE = (*HEADINGS, Role.ANNEX_LABEL, Role.ATTACHMENTS, Role.CAPTION, Role.COPIES, Role.PRINTED)
_LEAST_PROSE, _LEAST_PROSE_THAT_WRAPS = 2 / 3, 1 / 3  # Shares of the text.
_CHARACTERS_TO_A_LINE = 42


class PieceWithRole(NamedTuple):
    piece: Piece
    role: Role
    text: str
    """As it will read, once any placeholders are filled. Only a line of words has any."""


def with_roles(pieces: Sequence[Piece], style: HouseStyle, sample: Callable[[str], str]) -> list[PieceWithRole]:
    lines = [_as_line(piece, sample) for piece in pieces]
    return [
        PieceWithRole(piece, _as_meant(role, piece, line, style) if isinstance(piece, TextLine) else role, line.text)
        for piece, line, role in zip(pieces, lines, roles_of(lines), strict=True)
    ]


def with_letterhead(items: Sequence[PieceWithRole], style: HouseStyle) -> list[PieceWithRole]:
    """The style's, unless the text has an issuer's mark of its own."""
    if any(item.role is Role.ISSUER for item in items):
        return list(items)
    at = next((at for at, item in enumerate(items) if item.role is not Role.MARKING), 0)
    return [
        *items[:at],
        *(PieceWithRole(TextLine([Span(text)]), Role.ISSUER, text) for text in style.letterhead),
        *items[at:],
    ]


def is_running_text(items: Sequence[PieceWithRole]) -> bool:
    """As a letter or a report is. A payslip, a form, a quiz or a label would look ragged with indents."""
    if any(item.role is Role.ADDRESSEE for item in items):
        return True
    lines = [item.text for item in items if item.role is Role.BODY]
    firsts = (each[0] for item in items if isinstance(item.piece, Listing) for each in item.piece.items if each)
    listed = sum(len(plain_text(each.spans)) for each in firsts if isinstance(each, Paragraph))
    prose = [len(line) for line in lines if is_prose(line)]
    least = _LEAST_PROSE_THAT_WRAPS if max(prose, default=0) > _CHARACTERS_TO_A_LINE else _LEAST_PROSE
    return sum(prose) >= least * (sum(map(len, lines)) + listed)


def _as_line(piece: Piece, sample: Callable[[str], str]) -> Line:
    if not isinstance(piece, TextLine) or any(span.picture for span in piece.spans):
        return Line()
    text = sample(plain_text(piece.spans)).strip()
    return Line() if says_contents(text) else Line(text, piece.heading, piece.role, piece.alignment)


def _as_meant(role: Role, typed: TextLine, line: Line, style: HouseStyle) -> Role:
    """A line without # is a title or a heading only in a style that was asked for, and only if its words say so."""
    ordinary = Role.UNINDENTED if line.alignment else Role.BODY
    if line.heading:
        return role
    if role in _NEVER_BY_A_VALUE and _ONE_PLACEHOLDER.fullmatch(plain_text(typed.spans).strip()):
        return ordinary
    if role not in (Role.TITLE, *HEADINGS):
        return role
    is_evident = (role is Role.TITLE or line.numbering) and (line.alignment or not line.text.isascii())
    return role if is_evident and not style.keeps_heading_levels else ordinary
