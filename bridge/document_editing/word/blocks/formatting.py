"""Changing the look and the style of words and paragraphs."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

from bridge.cells.colours import shade_of
from bridge.document_editing.word.blocks import errors
from bridge.document_editing.word.blocks.definitions import style_named
from bridge.document_editing.word.blocks.lengths import Length, length_of
from bridge.document_editing.word.edit import WordEdit
from bridge.document_editing.word.finding import Span
from bridge.editing.steps.formats import stored_colour
from bridge.language import has_chinese
from bridge.notes import note
from bridge.ooxml import xml
from bridge.ooxml.xml import Element
from bridge.word.blocks.outline import OutlineLine
from bridge.word.markup import W, ancestor, find, value_of, w
from bridge.word.paragraphs import Paragraph
from bridge.word.places import Placed
from bridge.word.properties import properties_of, property_of, remove_properties, set_property

_ALIGNMENTS = {"justify": "both", "distributed": "distribute"}
_UNDERLINES: dict[bool | str, str] = {True: "single", False: "none"}
# Word has only a few colours of highlight.
_HIGHLIGHTS = {"gray": "lightGray", "pink": "magenta", "purple": "magenta", "orange": "yellow", "brown": "darkYellow"}
_CHINESE_FONTS = (
    "sim",
    "fangsong",
    "kaiti",
    "dengxian",
    "microsoft yahei",
    "nsimsun",
    "pmingliu",
    "noto sans cjk",
    "noto serif cjk",
)
_SET_BY_A_STYLE = ("keepNext", "numPr", "spacing", "ind", "jc", "outlineLvl")
_LOOK_OF_WORDS = ("rFonts", "b", "bCs", "i", "iCs", "color", "sz", "szCs")
_MOST_LINES = 5  # A larger line spacing with no unit is in points.
_USUAL_SIZE = 21  # In half points.

Measure = float | str | None


@dataclass(frozen=True)
class WordsFormat:
    bold: bool | None = None
    italic: bool | None = None
    underline: bool | str | None = None
    strike: bool | None = None
    font: str | None = None
    size: float | None = None
    color: str | None = None
    highlight: bool | str | None = None

    def apply(self, properties: Element) -> None:
        """Off is stated, since the style may have it on."""
        for names, is_on in ((("b", "bCs"), self.bold), (("i", "iCs"), self.italic), (("strike",), self.strike)):
            for name in names if is_on is not None else ():
                set_property(properties, w(name) if is_on else w(name, val=0))
        if self.underline is not None:
            set_property(properties, w("u", val=_UNDERLINES.get(self.underline, self.underline)))
        if self.font:
            _set_font(property_of(properties, "rFonts"), self.font)
        for name in ("sz", "szCs") if self.size else ():
            set_property(properties, w(name, val=round(2 * (self.size or 0))))
        if self.color:
            set_property(properties, w("color", val=stored_colour(self.color)[2:] or "auto"))
        if self.highlight is not None:
            remove_properties(properties, "highlight")
            if colour := _highlight(self.highlight):
                set_property(properties, w("highlight", val=colour))


@dataclass(frozen=True)
class ParagraphFormat:
    align: str | None = None
    indent: Measure = None
    first_line_indent: Measure = None
    line_spacing: Measure = None
    space_before: Measure = None
    space_after: Measure = None
    page_break_before: bool | None = None

    def apply(self, properties: Element, size: int) -> None:
        """`size` is that of its words, in half points."""
        if self.align:
            set_property(properties, w("jc", val=_ALIGNMENTS.get(self.align, self.align)))
        if self.page_break_before is not None:
            set_property(properties, w("pageBreakBefore", val=int(self.page_break_before)))
        if self.indent is not None:
            _set_indent(properties, "left", length_of(self.indent, "char", "chars"), size)
        if self.first_line_indent is not None:
            amount, unit = length_of(self.first_line_indent, "char", "chars", may_be_negative=True)
            _set_indent(properties, "hanging" if amount < 0 else "firstLine", Length(abs(amount), unit), size)
        if self.line_spacing is not None:
            _set_line_spacing(property_of(properties, "spacing"), self.line_spacing)
        for side, given in (("before", self.space_before), ("after", self.space_after)):
            if given is not None:
                space = length_of(given, "pt", "lines")
                lines, points = (0, space.stored) if space.unit == "pt" else (space.stored, round(space.amount * 240))
                _set(
                    property_of(properties, "spacing"), **{side: points, f"{side}Lines": lines, f"{side}Autospacing": 0}
                )


def format_spans(
    edit: WordEdit,
    spans: Sequence[Span],
    words: WordsFormat,
    layout: ParagraphFormat,
    style: str | None,
    fill: str | None,
) -> None:
    """What only a paragraph can have is given to each that a span is in."""
    has_words, has_layout = (
        any(getattr(each, field.name) is not None for field in fields(each)) for each in (words, layout)
    )
    if not (has_words or has_layout or style or fill):
        raise errors.NoFormatGiven
    defined = style_named(edit, style) if style else None
    style_id = "" if defined is None else defined.get(f"{W}styleId", "")
    is_of_words = defined is not None and defined.get(f"{W}type") == "character"
    for placed, start, end in spans:
        edit.job.check()
        is_whole = not (placed.text[:start].strip() or placed.text[end:].strip())
        if style_id and not is_of_words:
            _set_style(edit, placed.paragraph, style_id)
        if has_words or is_of_words:
            runs = _runs_of(placed.paragraph) if is_whole else edit.text_of(placed.paragraph).runs(start, end)
            # A list's number looks like the paragraph's mark.
            marks = [properties_of(placed.element)] if is_whole and has_words else []
            for owner in (*runs, *marks):
                with edit.tracker.changing(properties_of(owner)) as properties:
                    if is_of_words:
                        set_property(properties, w("rStyle", val=style_id))
                    words.apply(properties)
        for element in placed.paragraph.elements if has_layout else ():
            with edit.tracker.changing(properties_of(element)) as properties:
                layout.apply(properties, _size_of(OutlineLine(placed)))
        if fill:
            _shade(edit, placed, fill)
    en, zh = "Changed the format in {paragraphs:paragraph}.", "已修改 {paragraphs:,} 个段落中的格式。"
    edit.note(note("formatted", en, zh, paragraphs=len({span.placed for span in spans})))


def _shade(edit: WordEdit, placed: Placed, colour: str) -> None:
    cell = None if placed.row is None else ancestor(placed.element, "tc")
    with edit.tracker.changing(properties_of(placed.element if cell is None else cell)) as properties:
        set_property(properties, w("shd", val="clear", color="auto", fill=stored_colour(colour)[2:] or "auto"))


def _runs_of(paragraph: Paragraph) -> list[Element]:
    """Those of a field's code too, since Word may give their look to its result."""
    segments = (each for each in paragraph.segments() if each.visibility in ("shown", "instruction") and each.run)
    return list(dict.fromkeys(each.run.element for each in segments if each.run and each.run.element.tag == f"{W}r"))


def _set_style(edit: WordEdit, paragraph: Paragraph, style_id: str) -> None:
    """As in Word, formats that were set by hand on all of it give way to the style's. Emphasis within it stays."""
    for element in paragraph.elements:
        with edit.tracker.changing(properties_of(element)) as properties:
            remove_properties(properties, *_SET_BY_A_STYLE)
            set_property(properties, w("pStyle", val=style_id))
    runs = [run for run in _runs_of(paragraph) if find(run, "t") is not None]
    shared = [name for name in _LOOK_OF_WORDS if all(find(run, f"rPr/{name}") is not None for run in runs)]
    for owner in (*runs, properties_of(paragraph.element)):
        if (own := find(owner, "rPr")) is not None:
            with edit.tracker.changing(own):
                remove_properties(own, *shared)


def _set_font(fonts: Element, name: str) -> None:
    """A Western font has no Chinese characters, so those keep theirs. A theme's font would outrank the name."""
    is_chinese = has_chinese(name) or name.lower().startswith(_CHINESE_FONTS)
    for script in ("ascii", "hAnsi", "eastAsia" if is_chinese else "cs"):
        fonts.attrib.pop(f"{W}{script}{'theme' if script == 'cs' else 'Theme'}", "")
        fonts.set(W + script, name)


def _set_indent(properties: Element, side: str, length: Length, size: int) -> None:
    """A count of characters outranks a length, even from the style, so it is always stated."""
    indents = property_of(properties, "ind")
    for name in ("left", "start") if side == "left" else ("firstLine", "hanging"):
        indents.attrib.pop(W + name, "")
        indents.attrib.pop(f"{W}{name}Chars", "")
    characters, points = (
        (0, length.stored) if length.unit == "pt" else (length.stored, round(length.amount * size * 10))
    )
    _set(indents, **{side: points, f"{side}Chars": characters})
    if side == "hanging" and indents.get(f"{W}left", "0") == "0":  # Or the first line would stand in the margin.
        _set(indents, left=points)


def _set_line_spacing(spacing: Element, given: float | str) -> None:
    length = length_of(given, "line", "lines")
    if length.unit == "lines" and length.amount > _MOST_LINES:
        length = Length(length.amount, "pt")
    if not length.stored:
        raise errors.BadLength(given=str(given))
    line, rule = (length.stored, "exact") if length.unit == "pt" else (round(length.amount * 240), "auto")
    _set(spacing, line=line, lineRule=rule)


def _set(element: Element, **attributes: object) -> None:
    xml.set_attributes(element, **{W + name: value for name, value in attributes.items()})


def _highlight(given: bool | str) -> str:
    """Empty for none."""
    if isinstance(given, bool):
        return "yellow" if given else ""
    name = shade_of(rgb[2:]).split()[-1] if (rgb := stored_colour(given)) else ""
    return _HIGHLIGHTS.get(name, name)


def _size_of(line: OutlineLine) -> int:
    size = value_of(line.usual_run, "rPr/sz") or line.placed.paragraph.setting("rPr/sz") or ""
    return int(size) if size.isdecimal() else _USUAL_SIZE
