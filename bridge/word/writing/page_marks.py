"""What Markdown has no way to say about a page: settings at its top, alignment, a signature block, contents."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from bridge.cells.display import text_width
from bridge.language import Language
from bridge.passages.text import language_of
from bridge.render.structure import Block, Listing, Paragraph, Span, Spans, blocks_of, plain_text
from bridge.word.house_styles.roles import Alignment, Line, Role, begins_attachments, is_date

_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n((?:[\w -]+:.*\n)+)---[ \t]*(?:\n|\Z)")
_SETTINGS = {
    "header": "header",
    "页眉": "header",
    "footer": "footer",
    "页脚": "footer",
    "toc": "toc",
    **dict.fromkeys(("letterhead", "红头"), "letterhead"),
    **dict.fromkeys(("indent", "firstlineindent", "首行缩进"), "indent"),
    **dict.fromkeys(("pagenumbers", "pagenumber", "页码"), "page_numbers"),
}
_OFF = ("false", "no", "none", "off", "0", "否", "无")
_CONTENTS = re.compile(r"(?i)\[\[?_?(?:toc|contents|目录)_?\]\]?|\\(?:tableofcontents|toc)|<!--\s*toc\s*-->")
_KIND = r"(center|centre|right|left|noindent|signature)"
_OPENING = re.compile(
    rf"(?i)\s*(?::::+\s*\{{?\.?{_KIND}\}}?|<{_KIND}>|<(?:p|div)\s[^>]*?(?:align|class)\s*[=:]\s*[\"']?{_KIND}[^>]*>)\s*"
)
_CLOSING = re.compile(rf"(?i)\s*(?::::+|</(?:{_KIND}|p|div)>)\s*$")
_NARROWEST_WRAPPED = 48  # In half characters.
_IN_MID_SENTENCE = re.compile("[一-鿿，、]")
_REST_OF_A_SENTENCE = re.compile("[^：:]*?[，。；！？]")
_BARE_LABEL = re.compile(r"[^：:]+[：:]\s*")


@dataclass(frozen=True)
class FrontMatter:
    header: str = ""
    footer: str = ""
    indent: bool | None = None
    page_numbers: bool | None = None
    letterhead: bool = True


@dataclass(frozen=True)
class TextLine:
    """One line of a paragraph that is in no list or quotation."""

    spans: Spans
    heading: int = 0
    alignment: Alignment = ""
    role: Role | None = None
    """Where the Markdown says it."""
    continues: bool = False
    """Whether it is in the same paragraph as the line before."""


class Contents:
    pass


Piece = TextLine | Contents | Block


def language_of_words(markdown: str) -> Language:
    """Rather than of the marks around them."""
    return language_of(_OPENING.sub(" ", re.sub(r"</\w+>", " ", _front_matter(markdown)[1])))


def pieces_of(markdown: str) -> tuple[FrontMatter, list[Piece]]:
    given, text = _front_matter(markdown.replace("\r\n", "\n"))
    switches = {name: value.lower() not in _OFF for name, value in given.items()}
    settings = FrontMatter(
        header=given.get("header", ""),
        footer=given.get("footer", ""),
        indent=switches.get("indent"),
        page_numbers=switches.get("page_numbers"),
        letterhead=switches.get("letterhead", True),
    )
    pieces = list(_with_attachments_as_lines(_unwrapped(_marked(blocks_of(text)))))
    if switches.get("toc") and pieces:
        pieces.insert(int(isinstance(pieces[0], TextLine) and pieces[0].heading == 1), Contents())
    return settings, pieces


def _front_matter(markdown: str) -> tuple[dict[str, str], str]:
    """Lines that are no setting stay in the text."""
    if not (found := _FRONT_MATTER.match(markdown)):
        return {}, markdown
    given, others = {}, []
    for line in found[1].splitlines():
        name, _, value = line.partition(":")
        if setting := _SETTINGS.get(re.sub(r"[\s_-]", "", name.lower())):
            given[setting] = re.sub(r"""^(["'])(.*)\1$""", r"\2", value.strip())
        else:
            others.append(line)
    return (given, "\n".join([*others, "", markdown[found.end() :]])) if given else ({}, markdown)


def _marked(blocks: Sequence[Block]) -> Iterator[Piece]:
    """A mark that is never closed stays text."""
    kind, last_closed = "", max((at for at, block in enumerate(blocks) if _has_closing_mark(block)), default=-1)
    for at, block in enumerate(blocks):
        if not isinstance(block, Paragraph):
            yield block
            continue
        continues = False
        for spans in [list(block.spans)] if block.heading else _lines(block.spans):
            if at <= last_closed and spans and _is_plain_text(spans[0]) and (opening := _OPENING.match(spans[0].text)):
                kind, continues = next(filter(None, opening.groups())).lower(), False
                spans[0] = replace(spans[0], text=spans[0].text[opening.end() :])
            if closing := kind and spans and _is_plain_text(spans[-1]) and _CLOSING.search(spans[-1].text):
                spans[-1] = replace(spans[-1], text=spans[-1].text[: closing.start()])
            if spans and _is_plain_text(spans[0]) and _CONTENTS.fullmatch(plain_text(spans).strip()):
                yield Contents()
                continues = False
            elif spans := [span for span in spans if span.text or span.picture]:
                yield _line(spans, block.heading, kind, continues=continues)
                continues = True
            if closing:
                kind, continues = "", False


def _has_closing_mark(block: Block) -> bool:
    return isinstance(block, Paragraph) and any(_CLOSING.search(line[-1].text) for line in _lines(block.spans))


def _unwrapped(pieces: Iterable[Piece]) -> list[Piece]:
    """A Chinese sentence that was typed over several lines is one line again."""
    joined: list[Piece] = []
    above = ""
    for piece in pieces:
        if (
            isinstance(piece, TextLine)
            and joined
            and isinstance(last := joined[-1], TextLine)
            and _goes_on(above, piece)
        ):
            joined[-1] = replace(last, spans=[*last.spans, *piece.spans])
        else:
            joined.append(piece)
        above = plain_text(piece.spans) if isinstance(piece, TextLine) else ""
    return joined


def _goes_on(above: str, line: TextLine) -> bool:
    is_unfinished = text_width(above) >= _NARROWEST_WRAPPED and "，" in above and _IN_MID_SENTENCE.match(above[-1])
    text = plain_text(line.spans)
    is_plain = line.continues and not (line.alignment or line.role or Line(text).numbering)
    return bool(is_unfinished and is_plain and _REST_OF_A_SENTENCE.match(text))


def _lines(spans: Spans) -> list[list[Span]]:
    return [list(line) for is_end, line in groupby(spans, lambda span: span == Span("\n")) if not is_end]


def _is_plain_text(span: Span) -> bool:
    return "code" not in span.marks and span.picture is None


def _line(spans: Spans, heading: int, kind: str, *, continues: bool) -> TextLine:
    line = TextLine(spans, heading, continues=continues)
    match kind:
        case "center" | "centre":
            return replace(line, alignment="center")
        case "right":
            return replace(line, alignment="right")
        case "signature":
            return replace(line, role=Role.DATE if is_date(plain_text(spans)) else Role.SIGNATURE)
        case "left" | "noindent" if not heading:
            return replace(line, role=Role.UNINDENTED)
    return line


def _with_attachments_as_lines(pieces: Sequence[Piece]) -> Iterator[Piece]:
    """A numbered list after 附件： is set as the standard has it, with its first item on that line."""
    for before, piece, after in zip([None, *pieces], pieces, [*pieces[1:], None], strict=False):
        if isinstance(piece, TextLine) and _is_bare_label(piece) and (items := _attachments(piece, after)):
            yield replace(piece, spans=[*piece.spans, *items[0]])
        elif items := _attachments(before, piece):
            yield from map(TextLine, items[1:] if isinstance(before, TextLine) and _is_bare_label(before) else items)
        else:
            yield piece


def _is_bare_label(line: TextLine) -> bool:
    return bool(_BARE_LABEL.fullmatch(plain_text(line.spans)))


def _attachments(label: Piece | None, listing: Piece | None) -> list[Spans]:
    if not (isinstance(label, TextLine) and isinstance(listing, Listing)) or label.heading:
        return []
    text = plain_text(label.spans)
    lines = [item[0].spans for item in listing.items if len(item) == 1 and isinstance(item[0], Paragraph)]
    if text.isascii() or not begins_attachments(text) or listing.marker != "number" or len(lines) < len(listing.items):
        return []
    numbered = ([Span(f"{number}."), *spans] for number, spans in enumerate(lines, listing.start))
    return [line for spans in numbered for line in _lines(spans)]
