"""The formats that the converter passes over or gets wrong, said again on each paragraph in terms that it knows."""

import math
import re
from functools import cache
from itertools import islice, pairwise

from bridge.conversion.office.fonts import Fonts, is_a_chinese_font, is_installed, nearest_font
from bridge.conversion.office.word.measures import Holders, Lines, Measures, number, setting, settings
from bridge.language import has_chinese
from bridge.ooxml import xml
from bridge.ooxml.symbols import bullet
from bridge.ooxml.xml import Element
from bridge.word.file import WordFile
from bridge.word.markup import VALUE, W, ancestor, find, find_every, is_on, replace, run_content, value_of, w
from bridge.word.numbering import ListCounter
from bridge.word.paragraphs import Paragraph, Run
from bridge.word.properties import properties_of, property_of, remove_properties, set_property

_IN_CHARACTERS = {
    "firstLineChars": "firstLine",
    "hangingChars": "hanging",
    "leftChars": "left",
    "startChars": "left",
    "rightChars": "right",
    "endChars": "right",
}
_HIGHLIGHTS = {"FFFF00": "yellow", "00FF00": "green", "00FFFF": "cyan", "FF0000": "red", "0000FF": "blue"}
_HIGHLIGHTS |= {"000080": "darkBlue", "008000": "darkGreen", "800000": "darkRed", "000000": "black"}
_HIGHLIGHTS |= {"808080": "darkGray", "C0C0C0": "lightGray"}
_USUAL_CHINESE_FONT, _USUAL_HALF_POINTS = "宋体", 20
_SINGLE_SPACING = 240
_CLEARANCE, _SLACK = 60, 10
_LATIN_LINE, _CHINESE_LINE, _YAHEI_LINE = 1.2, 1.3, 1.72  # Times the font's size, as Word sets them.


class Formats:
    def __init__(self, file: WordFile, fonts: Fonts) -> None:
        self._fonts, self._numbering, self._counter = fonts, file.numbering, ListCounter(file.numbering)
        self._styles, self._defaults = file.styles, find_every(file.styles.root, "docDefaults/*")
        of_paragraphs = (each for each in find_every(file.styles.root, "style") if each.get(f"{W}type") == "paragraph")
        self._usual = next((each.get(f"{W}styleId") for each in of_paragraphs if is_on(each.get(f"{W}default"))), None)
        self._themes = [file.package.xml(part) for part in file.linked("theme").values()]
        self._theme_font, self._row_has_chinese = cache(self._font_in_theme), cache(_holds_chinese)
        grids = (each for each in file.body.root.iter(f"{W}docGrid") if each.get(f"{W}type", "default") != "default")
        self._grid = next((number([each], ".", "linePitch") for each in grids), 0)
        self.measures = Measures()

    def spell_out(self, paragraph: Paragraph, text_width: int) -> None:
        """Paragraphs must come in their order, since lists are counted."""
        element, table = paragraph.element, ancestor(paragraph.element, "tbl")
        styles = (paragraph.style or self._usual, value_of(table, "tblPr/tblStyle"))
        inherited = [*(each for style in styles for each in self._styles.with_bases(style)), *self._defaults]
        level = self._write_label(paragraph)
        _as_plain_tabs(element, inherited, text_width)
        # A list's indents come before a style's, unless the style itself names the list.
        is_own = find(element, "pPr/numPr") is not None
        holders = [element, *level, *inherited] if is_own else [element, *inherited[:1], *level, *inherited[1:]]
        texts: dict[Run, str] = {}
        for segment in paragraph.segments():
            if segment.run and segment.text:
                texts[segment.run] = texts.get(segment.run, "") + segment.text
        runs = {run: [run.element, *self._styles.with_bases(run.setting("rStyle")), *inherited] for run in texts}
        has_tabs = any("\t" in text for text in texts.values())
        size = _half_points(next(iter(runs.values()), inherited))
        _indent_in_twips(element, holders, size, always=bool(level or has_tabs))
        if has_tabs:
            _restate_tab_stops(element, holders, text_width)
            _rule_underlined_tabs(element)
            _keep_spaces_before_tabs(element)
        self._space_in_twips(element, holders)
        if runs:
            # Figures beside a Chinese label need its line height, or they would stand higher.
            is_beside_chinese = self._row_has_chinese(ancestor(element, "tr"))
            chinese = [runs[run] for run in texts if is_beside_chinese or has_chinese(texts[run])]
            self._keep_line_height(element, holders, chinese, max(map(_half_points, runs.values())))
        for run, text in texts.items():
            self._name_fonts(run.element, text, runs[run])
            _imitate_looks(run.element, runs[run])
        if setting(holders, "pPr/jc", "val") == "distribute":  # Which it would set flush left.
            set_property(properties_of(element), w("jc", val="center"))
        if self.has_a_frame_at_the_foot(paragraph):
            for lines in islice(settings(holders, "pPr/pBdr"), 1):
                set_property(properties_of(element), xml.copy(lines))
        self.measures.lines[element] = self._lines(holders, max(map(_half_points, runs.values()), default=size))
        if level:
            set_property(properties_of(element), w("numPr", w("numId", val=0)))

    def _lines(self, holders: Holders, half_points: int) -> Lines:
        line, rule = number(holders, "pPr/spacing", "line"), setting(holders, "pPr/spacing", "lineRule") or "auto"
        single = max(half_points * 10 * _CHINESE_LINE, self._grid)
        heights = {"exact": line, "atLeast": max(line, single)}
        height = heights.get(rule, single * (line or _SINGLE_SPACING) / _SINGLE_SPACING)
        return Lines(
            half_points, round(height), *(number(holders, "pPr/spacing", side) for side in ("before", "after"))
        )

    def has_a_frame_at_the_foot(self, paragraph: Paragraph) -> bool:
        holders = [paragraph.element, *self._styles.with_bases(paragraph.style)]
        is_in_the_body = any(each.tag == f"{W}body" for each in islice(paragraph.element.iterancestors(), 1))
        return is_in_the_body and setting(holders, "pPr/framePr", "yAlign") == "bottom"

    def _write_label(self, paragraph: Paragraph) -> Holders:
        """As text, since the converter prints 第十一条 as 11 and loses count. Gives the paragraph's level."""
        item, label = self._numbering.item_of(paragraph), self._counter.next_label(paragraph)
        if not item or (level := self._numbering.lists[item.list_id].levels.get(item.depth)) is None:
            return []
        looks = properties_of(run := w("r"))
        for each in (*find_every(paragraph.element, "pPr/rPr/*"), *find_every(level, "rPr/*")):
            if xml.local_name(each) in ("rFonts", "b", "i", "color", "sz"):
                set_property(looks, xml.copy(each))
        if value_of(level, "numFmt") == "bullet":
            label = bullet(*self._numbering.bullet_of(paragraph))
            remove_properties(looks, "rFonts")
        run.extend(run_content(label + {"space": " ", "nothing": ""}.get(value_of(level, "suff") or "", "\t")))
        if label:
            properties_of(paragraph.element).addnext(run)
        return [level]

    def _space_in_twips(self, paragraph: Element, holders: Holders) -> None:
        """Chinese Word gives the space around a paragraph in hundredths of a line."""
        for side in ("before", "after"):
            if lines := number(holders, "pPr/spacing", f"{side}Lines"):
                twips = lines * (self._grid or _SINGLE_SPACING) // 100
                property_of(properties_of(paragraph), "spacing").set(W + side, str(twips))

    def _keep_line_height(self, paragraph: Element, holders: Holders, chinese: list[Holders], half_points: int) -> None:
        """The stand-ins for Chinese fonts have far taller lines, which would push a form onto a second page. So has a
        paragraph that the converter sets on the page's grid though it is told not to."""
        fonts, rule = list(map(self._chinese_font, chinese)), setting(holders, "pPr/spacing", "lineRule") or "auto"
        grid = 0 if setting(holders, "pPr/snapToGrid", "val") in ("0", "false") else self._grid
        has_a_picture = next(paragraph.iter(f"{W}drawing", f"{W}pict", f"{W}object"), None) is not None
        if rule == "exact" or has_a_picture or (all(map(is_installed, fonts)) and grid == self._grid):
            return
        is_yahei = any("雅黑" in name or "yahei" in name.lower() for name in fonts)
        single = half_points * 10 * (_YAHEI_LINE if is_yahei else _CHINESE_LINE if fonts else _LATIN_LINE)
        least = math.ceil(single / grid - 0.01) * grid if grid else single
        line = number(holders, "pPr/spacing", "line") or _SINGLE_SPACING
        if rule == "atLeast":
            height = max(line, least)
        else:
            height = max(grid * line / _SINGLE_SPACING, least) if grid else single * line / _SINGLE_SPACING
        spacing = property_of(properties_of(paragraph), "spacing")
        xml.set_attributes(spacing, **{f"{W}line": round(height), f"{W}lineRule": "exact"})
        if (cell := paragraph.getparent()) is not None and cell.tag == f"{W}tc":
            _pad_the_cell(cell, paragraph, holders)

    def _name_fonts(self, run: Element, text: str, holders: Holders) -> None:
        """A font is reported missing only if the run has words in it."""
        latin, chinese = self._font_of(holders, "ascii"), self._chinese_font(holders)
        has_latin = any(char.isalnum() and not has_chinese(char) for char in text)
        latin = self._fonts.installed_for(latin) if has_latin else nearest_font(latin)
        chinese = self._fonts.installed_for(chinese) if has_chinese(text) else nearest_font(chinese)
        names = {"ascii": latin, "hAnsi": latin, "eastAsia": "" if text.isascii() else chinese}
        set_property(properties_of(run), w("rFonts", **{script: name for script, name in names.items() if name}))

    def _chinese_font(self, holders: Holders) -> str:
        name = self._font_of(holders, "eastAsia")
        return name if is_a_chinese_font(name) else _USUAL_CHINESE_FONT  # As in Word, for one such as Calibri.

    def _font_of(self, holders: Holders, script: str) -> str:
        for fonts in settings(holders, "rPr/rFonts"):
            if in_theme := fonts.get(f"{W}{script}Theme"):
                return self._theme_font(in_theme)
            if name := fonts.get(W + script):
                return name
        return ""

    def _font_in_theme(self, role: str) -> str:
        """Such as minorEastAsia or majorHAnsi."""
        paths = ("{*}ea", "{*}font[@script='Hans']") if role.endswith("EastAsia") else ("{*}latin",)
        schemes = (each for theme in self._themes for each in theme.iter(f"{{*}}{role[:5]}Font"))
        names = (font.get("typeface") for scheme in schemes for path in paths for font in scheme.findall(path))
        return next(filter(None, names), "")


def _holds_chinese(row: Element | None) -> bool:
    return row is not None and any(has_chinese(text.text or "") for text in row.iter(f"{W}t"))


def _indent_in_twips(paragraph: Element, holders: Holders, half_points: int, *, always: bool) -> None:
    """An indent in hundredths of a character takes the place of one in twips."""
    given = {name: number(holders, "pPr/ind", name) for name in _IN_CHARACTERS}
    twips = {_IN_CHARACTERS[name]: count * half_points // 10 for name, count in given.items() if count}
    if not (twips or always):
        return
    if "hanging" in twips:  # In characters, the left indent is that of the first line.
        twips["left"] = twips.get("left", 0) + twips["hanging"]
    indents = {
        name: number(holders, "pPr/ind", name) or number(holders, "pPr/ind", other)
        for name, other in (("left", "start"), ("right", "end"))
    }
    if not twips.keys() & {"firstLine", "hanging"}:  # These two exclude each other, so the nearest decides.
        stated = ((each, name) for each in settings(holders, "pPr/ind") for name in ("hanging", "firstLine"))
        indents |= next(({name: number([each], ".", name)} for each, name in stated if each.get(W + name)), {})
    indents |= twips
    set_property(properties_of(paragraph), w("ind", **indents))


def _as_plain_tabs(paragraph: Element, inherited: Holders, text_width: int) -> None:
    """Those that carry their own alignment, as in the three-column header that Word offers."""
    if not (tabs := find_every(paragraph, "r/ptab")):
        return
    stops = {number([each], ".", "pos"): "clear" for holder in inherited for each in find_every(holder, "pPr/tabs/tab")}
    for tab in tabs:
        side = tab.get(f"{W}alignment", "left")
        stops[{"center": text_width // 2, "right": text_width}.get(side, 0)] = side
        replace(tab, w("tab"))
    set_property(
        properties_of(paragraph), w("tabs", *(w("tab", val=side, pos=at) for at, side in sorted(stops.items())))
    )


def _restate_tab_stops(paragraph: Element, holders: Holders, text_width: int) -> None:
    """The converter counts them from where the line starts, and not from the margin, and breaks the line at one that is
    on or past the right margin. A hanging indent is a stop too."""
    left, hanging, first = (number([paragraph], "pPr/ind", name) for name in ("left", "hanging", "firstLine"))
    stated = {
        number([each], ".", "pos"): each for holder in reversed(holders) for each in find_every(holder, "pPr/tabs/tab")
    }
    stops = {at: each for at, each in stated.items() if each.get(VALUE) not in ("clear", "num", "bar")}
    if hanging:
        stops.setdefault(left, w("tab", val="left"))
    start = left - hanging + (0 if hanging else first)
    moved = {min(at, text_width - _SLACK) - start: each for at, each in sorted(stops.items()) if at > start}
    cleared = (w("tab", val="clear", pos=at) for at in stated.keys() - moved.keys())
    set_property(
        properties_of(paragraph),
        w("tabs", *(xml.copy(each, **{f"{W}pos": at}) for at, each in moved.items()), *cleared),
    )


def _pad_the_cell(cell: Element, paragraph: Element, holders: Holders) -> None:
    """Around lines of exact height the converter drops the space at a cell's edges, and the text touches its lines."""
    paragraphs, tables = find_every(cell, "p"), list(cell.iterancestors(f"{W}tbl"))[:1]
    for edge, side, outermost in (("top", "before", paragraphs[0]), ("bottom", "after", paragraphs[-1])):
        if outermost is paragraph and find(cell, f"tcPr/tcMar/{edge}") is None:
            margin = number([*tables, *holders], f"tblPr/tblCellMar/{edge}", "w") + number(holders, "pPr/spacing", side)
            padding = w(edge, w=max(margin, _CLEARANCE if edge == "top" else 0), type="dxa")
            property_of(properties_of(cell), "tcMar").append(padding)
            property_of(properties_of(paragraph), "spacing").set(W + side, "0")


def _imitate_looks(run: Element, holders: Holders) -> None:
    """Smaller letters take the width of narrow ones, so that a letterhead that was squeezed onto one line stays there.
    A double line through text becomes a single one, and shading the nearest highlight."""
    properties = properties_of(run)
    if 0 < (percent := number(holders, "rPr/w", "val")) < 100:
        set_property(properties, w("sz", val=_half_points(holders) * percent // 100))
    if is_on(next((each.get(VALUE, "1") for each in settings(holders, "rPr/dstrike")), None)):
        remove_properties(properties, "dstrike")
        set_property(properties, w("strike"))
    fill = setting(holders, "rPr/shd", "fill") or ""
    if re.fullmatch(r"(?i)(?!(?:[EF].){3})[\dA-F]{6}", fill) and not setting(
        holders, "rPr/highlight", "val"
    ):  # Not near white.
        nearest = min(_HIGHLIGHTS, key=lambda each: math.dist(bytes.fromhex(each), bytes.fromhex(fill)))
        set_property(properties, w("highlight", val=_HIGHLIGHTS[nearest]))


def _rule_underlined_tabs(paragraph: Element) -> None:
    """The converter does not underline a tab, which is how many forms draw a blank."""
    tabs = paragraph.findall(f".//{W}r/{W}tab")
    for tab, stop in zip(tabs, find_every(paragraph, "pPr/tabs/tab"), strict=False):
        if any(value_of(run, "rPr/u") not in (None, "none") for run in tab.iterancestors(f"{W}r")):
            stop.set(f"{W}leader", "underscore")


def _keep_spaces_before_tabs(paragraph: Element) -> None:
    """The converter does not measure them, so what follows the tab would run over the margin."""
    for text, following in pairwise(paragraph.iter(f"{W}t", f"{W}tab")):
        if text.text and following.tag == f"{W}tab":
            text.text = text.text.rstrip(" ").ljust(len(text.text), "\N{NO-BREAK SPACE}")


def _half_points(holders: Holders) -> int:
    return number(holders, "rPr/sz", "val") or _USUAL_HALF_POINTS
