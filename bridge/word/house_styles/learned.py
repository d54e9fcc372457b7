"""The house style of one of the user's documents, whether it is in that file's styles or was applied by hand."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from bridge.job import Job
from bridge.language import Language
from bridge.ooxml import xml
from bridge.ooxml.package import LINK_ID
from bridge.ooxml.xml import Element
from bridge.passages.text import language_of
from bridge.render.structure import Marker
from bridge.word.house_styles.house_style import HouseStyle
from bridge.word.house_styles.lines import BodyBlock, blocks_in, body_blocks, look_of, shown_text
from bridge.word.house_styles.looks import Look, StyleSheet, length, standard_copy
from bridge.word.house_styles.margins import MARGINS, Margin, Margins
from bridge.word.house_styles.parts import Parts, has_picture
from bridge.word.house_styles.roles import HEADINGS, Role
from bridge.word.house_styles.shipped import TITLE_AS_HEADING, definitions, list_definitions, shipped_style
from bridge.word.markup import W, find, find_every, is_on, value_of, w
from bridge.word.paragraphs import Paragraph
from bridge.word.properties import property_of, remove_properties, set_properties

_Item = TypeVar("_Item")

_PAGINATION = ("pageBreakBefore", "keepNext", "keepLines")
_OF_ONE_PARAGRAPH = (*_PAGINATION, "numPr", "tabs")
_OF_A_FEW_WORDS = ("highlight", "vanish", "strike", "dstrike", "vertAlign", "fitText", "lang", "noProof")
# What these look like follows from the body text.
_NOT_LEARNED = (Role.UNINDENTED, Role.ATTACHMENTS, Role.ATTACHMENTS_CONTINUED, Role.COPIES, Role.PRINTED)
_MARKERS: dict[str | None, Marker] = {"bullet": "bullet", "decimal": "number"}
_OFFICIAL_SIZE = 32
_MOST_UNDER_A_HEADING = 120
_DEEPEST_TYPED_INDENT = 8  # In half characters.


def learned_style(parts: Parts, language: Language, job: Job) -> HouseStyle:
    """`parts` is a copy, which gets a style for every role. `language` is that of the text to be set in it."""
    return _Learning(parts, language, job).style()


class _Learning:
    def __init__(self, parts: Parts, language: Language, job: Job) -> None:
        self._parts, self._sheet = parts, parts.style_sheet()
        self._lines = body_blocks(parts, job)
        self._by_role = defaultdict[Role | None, list[BodyBlock]](list)
        for each in self._lines:
            if not (each.role is Role.BODY and each.item):
                self._by_role[each.role].append(each)
        self._examples = {
            role: _commonest(lines, lambda each: _main_features(each.look), lambda each: len(each.line.text))
            for role, lines in self._by_role.items()
            if role and role not in _NOT_LEARNED
        }
        text = " ".join(each.line.text for each in self._lines)
        self._language = language_of(text) if text.strip() else language
        self._names = self._style_names()
        example = self._examples.get(Role.BODY)
        self._body = self._look(example) if example else self._sheet.look(self._style_for_typing())
        self._is_official = "仿宋" in self._body.font and self._body.size == _OFFICIAL_SIZE
        # In such a file, the styles that nobody used are still as the program made them.
        self._is_by_hand = any(
            each.style == "normal" and (role is not Role.BODY or _differ(each.look, self._sheet.look("normal")))
            for role, each in self._examples.items()
            if role in (Role.BODY, *HEADINGS)
        ) and not any(each.line.heading for each in self._lines)

    def style(self) -> HouseStyle:
        has_title = Role.TITLE in self._examples
        looks = {self._names[role]: self._look(example) for role, example in self._examples.items()}
        table = max(filter(_is_of_records, (each.element for each in self._lines)), key=_cells, default=None)
        looks |= {} if table is None else self._table_text(table)
        self._define({self._names[Role.BODY]: self._body} | looks)
        if table is not None:
            self._table_style(table)
        section = self._main_section()
        return HouseStyle(
            self._parts,
            section if find(section, "pgSz") is not None else shipped_style("business", self._language).section,
            list_definitions(self._body.indent("firstLine")) | self._lists(),
            self._names,
            dict(self._margins(section)),
            own_title="".join(each.line.text for each in self._by_role[Role.TITLE]),
            letterhead=tuple(each.line.text for each in self._by_role[Role.ISSUER] if has_title),
            is_official=self._is_official,
            keeps_heading_levels=self._names[Role.TITLE] == "heading 1" or not (has_title or self._is_by_hand),
        )

    def _style_names(self) -> dict[Role, str]:
        """A style that the file uses for one purpose keeps its name."""
        names = {role: role.value.lower() for role in Role}
        if (title := self._examples.get(Role.TITLE)) and title.style == "heading 1":
            names |= TITLE_AS_HEADING
        uses = Counter(each.style for each in self._examples.values())
        for role, each in self._examples.items():
            is_free = each.style not in (*names.values(), "normal", "normal (web)", "list paragraph", "plain text")
            if is_free and uses[each.style] == 1:
                names[role] = each.style
        return names

    def _style_for_typing(self) -> str:
        """In a template with no text. Its Body Text counts only if it is offered in Word's gallery."""
        is_offered = "body text" in self._sheet and find(self._sheet["body text"], "qFormat") is not None
        return "body text" if is_offered else "normal"

    def _look(self, example: BodyBlock) -> Look:
        """With the spaces and empty lines that were typed around it as indents and spacing."""
        look, role, peers = example.look.changed(), example.role, self._by_role[example.role]
        in_its_style = self._sheet.look(example.style).paragraph
        numbering = find_every(in_its_style, "numPr")
        if example.item and role in HEADINGS and not numbering:
            numbering = [example.item.mark()]
        remove_properties(look.paragraph, *_OF_ONE_PARAGRAPH)
        remove_properties(look.run, *_OF_A_FEW_WORDS)
        added = [*numbering, *(each for each in in_its_style if xml.local_name(each) in _PAGINATION)]
        spaces = _commonest(peers, lambda each: each.spaces).spaces
        if example.line.alignment not in ("", look.alignment):
            right = 2 * look.character * (example.line.alignment == "right")
            remove_properties(look.paragraph, "ind")
            added += [w("jc", val=example.line.alignment), w("ind", firstLine=0, firstLineChars=0, right=right)]
        elif 1 < spaces <= _DEEPEST_TYPED_INDENT and not example.line.alignment:
            added.append(w("ind", firstLineChars=200, firstLine=2 * look.character))
        added += self._without_own_adjustments(example)
        spacing = find((peers[-1] if role is Role.TITLE else example).look.paragraph, "spacing")
        if role is Role.TITLE:
            added.append(w("spacing", after=length(spacing, "after")))
        if role in (Role.TITLE, Role.NUMBER, Role.ISSUER, Role.BODY):
            gap = _commonest(peers, lambda each: each.empty_after) if role is Role.BODY else peers[-1]
            if gap.empty_after and (role is not Role.BODY or len(peers) > 2):
                added.append(w("spacing", after=length(spacing, "after") + min(gap.empty_after, 2) * look.line))
        if role is Role.NUMBER and find(look.paragraph, "pBdr") is None and self._has_drawn_rule():
            added.append(w("pBdr", w("bottom", val="single", sz=12, space=6, color="FF0000")))
        if role in HEADINGS:
            added.append(w("keepNext"))
            if find(look.paragraph, "outlineLvl") is None or not example.line.heading:
                added.append(w("outlineLvl", val=HEADINGS.index(role)))
        return look.changed(added)

    def _has_drawn_rule(self) -> bool:
        """Most people draw the red rule under the document number, or give it an empty paragraph of its own."""
        numbers, titles = self._by_role[Role.NUMBER], self._by_role[Role.TITLE]
        if not (self._by_role[Role.ISSUER] and titles):
            return False
        blocks = list(blocks_in(self._parts.body))
        near = blocks[max(0, blocks.index(numbers[0].element) - 1) : blocks.index(titles[0].element) + 1]
        return any(has_picture(each) or find(each, "pPr/pBdr") is not None for each in near)

    def _without_own_adjustments(self, example: BodyBlock) -> list[Element]:
        """Undoes what suited only that line's length or neighbours."""
        date = self._examples.get(Role.DATE)
        flush = w("ind", left=0, right=0, firstLine=0, leftChars=0, rightChars=0, firstLineChars=0)
        match example.role:
            case Role.NUMBER if "签发人" in example.line.text:
                return [flush, w("jc", val="center")]
            case Role.TITLE | Role.ANNEX_TITLE if example.look.alignment == "center":
                return [flush]
            case Role.SIGNATURE if date and date.look.alignment == example.look.alignment == "right":
                return [w("ind", right=date.look.indent("right"), rightChars=0), w("spacing", before=0)]
            case Role.SIGNATURE:
                return [w("spacing", before=0, after=0)]
        return []

    def _define(self, looks: dict[str, Look]) -> None:
        sheet, shipped = self._sheet, definitions(self._language, self._body.size, is_official=self._is_official)
        body_name = self._names[Role.BODY]
        for name, look in looks.items():
            sheet.define(_spelled(name, shipped), look)
        unused = {self._names[role] for role in (Role.TITLE, Role.SUBTITLE, Role.CAPTION, *HEADINGS)} | {"quote"}
        replaced = {"list paragraph", "date", "signature", "salutation", *(unused if self._is_by_hand else ())}
        missing = [
            name
            for name in map(shipped.name, (style.get(f"{W}styleId") for style in find_every(shipped.root, "style")))
            if name not in looks and (name not in sheet or name in replaced)
        ]
        if body_name != "body text" and "body text" in missing:
            sheet.define(Role.BODY.value, self._body)
            missing.remove("body text")
        sheet.take((shipped[name] for name in missing), shipped)
        set_properties(sheet["unindented"], w("basedOn", val=sheet.id(body_name)))
        fonts = find_every(self._body.run, "rFonts")
        for name in set(missing) & {"table text", "page footer"}:
            set_properties(property_of(sheet[name], "rPr"), *map(xml.copy, fonts))
        if Role.SIGNATURE in self._examples and Role.DATE not in self._examples:
            sheet.define("Date", sheet.look(self._names[Role.SIGNATURE]))
        if not self._is_official:
            self._derive_headings(missing)
        self._run_in_headings()

    def _derive_headings(self, missing: Sequence[str]) -> None:
        """Those that the file has no example of are its body text in bold, which is sure to suit it."""
        after = min(length(find(self._body.paragraph, "spacing"), "after"), _MOST_UNDER_A_HEADING)
        bold = self._body.changed([w("keepNext"), w("spacing", after=after)], [w("b")])
        for level, role in enumerate(HEADINGS):
            if self._names[role] in missing:
                self._sheet.define(self._names[role], bold.changed([w("outlineLvl", val=level)]))
        flush = w("ind", firstLine=0, firstLineChars=0)
        if "title" in missing:
            spacing, size = w("spacing", after=bold.line, line=240, lineRule="auto"), w("sz", val=bold.size + 10)
            self._sheet.define("title", bold.changed([flush, spacing, w("jc", val="center")], [size]))
        if "toc heading" in missing:
            self._sheet.define("toc heading", bold.changed([flush]))

    def _run_in_headings(self) -> None:
        for level, role in enumerate(HEADINGS[:2], 1):
            if role in self._examples:
                run = self._sheet.look(self._names[role]).run
                kept = (xml.copy(each) for name in ("rFonts", "b", "color") for each in find_every(run, name))
                set_properties(self._sheet[f"run-in heading {level}"], w("rPr", *kept))

    def _table_text(self, table: Element) -> dict[str, Look]:
        styles, looks = self._parts.file().styles, {}
        header, *rows = find_every(table, "tr")
        for name, within in (("table heading", [header]), ("table text", rows)):
            paragraphs = (Paragraph(each, styles) for row in within for each in row.iter(f"{W}p"))
            if found := [look_of(each, self._sheet) for each in paragraphs if shown_text(each).strip()]:
                look = _commonest(found, _main_features)
                looks[name] = self._without_defaults(look, is_heading=within is not rows)
        return looks

    def _without_defaults(self, look: Look, *, is_heading: bool) -> Look:
        """What a table's own style says counts only where its paragraphs' styles are silent."""
        normal, look = self._sheet.look("normal"), look.changed()
        for own, usual in ((look.paragraph, normal.paragraph), (look.run, normal.run)):
            inherited = set(map(xml.canonical, usual))
            xml.remove(each for each in own if xml.canonical(each) in inherited)
        remove_properties(look.paragraph, *_OF_ONE_PARAGRAPH)
        return look.changed([w("keepNext")] if is_heading else [])

    def _table_style(self, table: Element) -> None:
        """The style that it has, with the rules and the shading that were added by hand."""
        sheet, own = self._sheet, self._sheet.name(value_of(table, "tblPr/tblStyle"))
        bases = sheet.with_bases(own) if own != "normal" else []
        style = w("style", w("name", val="Ruled"), type="table", customStyle=1, styleId="Ruled")
        properties, regions = w("tblPr"), dict[str, Element]()
        for base in reversed(bases):
            set_properties(
                style, *(standard_copy(each) for name in ("pPr", "rPr", "tcPr") for each in find_every(base, name))
            )
            set_properties(properties, *(standard_copy(each) for each in find_every(base, "tblPr/*")))
            regions |= {each.get(f"{W}type", ""): standard_copy(each) for each in find_every(base, "tblStylePr")}
        set_properties(
            properties,
            *(
                standard_copy(each)
                for name in ("tblBorders", "tblCellMar")
                for each in find_every(table, f"tblPr/{name}")
            ),
        )
        rows = find_every(table, "tr")
        rule = next(
            (each for each in find_every(rows[1], "tc/tcBorders/*") if each.get(f"{W}val") not in ("nil", "none")), None
        )
        if rule is not None and find(properties, "tblBorders") is None:
            edges = ["top", "left", "bottom", "right", "insideH", "insideV"]
            if find(rows[1], "tc/tcBorders/left") is None and find(rows[1], "tc/tcBorders/start") is None:
                edges = ["top", "bottom", "insideH"]
            set_properties(properties, w("tblBorders", *(_renamed(rule, edge) for edge in edges)))
        if find(properties, "tblCellMar") is None:
            set_properties(properties, w("tblCellMar", w("left", w=108, type="dxa"), w("right", w=108, type="dxa")))
        if (shading := find(rows[0], "tc/tcPr/shd")) is not None:
            regions["firstRow"] = w("tblStylePr", w("tcPr", standard_copy(shading)), type="firstRow")
        set_properties(style, properties)
        style.extend(regions.values())
        sheet.take([style])

    def _lists(self) -> dict[Marker, Element]:
        lists, found = self._parts.file().numbering.lists, dict[Marker, Element]()
        used = Counter(each.item.list_id for each in self._lines if each.item and each.role is Role.BODY)
        for list_id, _ in used.most_common():
            levels = lists[list_id].levels
            marker = _MARKERS.get(value_of(levels.get(0), "numFmt"))
            if marker and marker not in found:
                found[marker] = definition = list_definitions()[marker]
                for depth, usual in enumerate(find_every(definition, "lvl")):
                    if depth in levels:
                        definition.replace(usual, standard_copy(levels[depth]))
                xml.remove(find_every(definition, "lvl/pStyle"))
        return found

    def _main_section(self) -> Element:
        """The one with the most paragraphs, rather than a cover or a wide table."""
        sections, sizes = self._parts.sections(), [0]
        for block in blocks_in(self._parts.body):
            sizes[-1] += 1
            if find(block, "pPr/sectPr") is not None:
                sizes.append(0)
        return max(zip(sections, sizes, strict=False), key=lambda each: each[1])[0]

    def _margins(self, main: Element) -> Iterator[tuple[tuple[Margin, str], str]]:
        sections, linked = self._parts.sections(), self._parts.file().linked(*MARGINS)
        is_shown = {
            "default": True,
            "even": Margins(self._parts).has_even_pages,
            "first": is_on(value_of(main, "titlePg")),
        }
        for section in sections[: sections.index(main) + 1]:
            for kind in MARGINS:
                for reference in find_every(section, f"{kind}Reference"):
                    pages = reference.get(f"{W}type", "default")
                    if is_shown.get(pages) and (part := linked.get(reference.get(LINK_ID, ""))):
                        yield (kind, pages), part


def _commonest(
    items: Iterable[_Item], key: Callable[[_Item], object], weight: Callable[[_Item], int] = lambda _: 1
) -> _Item:
    weights, first = Counter[object](), dict[object, _Item]()
    for item in items:
        first.setdefault(kind := key(item), item)
        weights[kind] += weight(item)
    return first[weights.most_common(1)[0][0]]


def _main_features(look: Look) -> object:
    return look.font, look.size, look.is_bold, look.alignment, look.indent("firstLine"), look.line


def _differ(one: Look, other: Look) -> bool:
    return (one.font, one.size) != (other.font, other.size)


def _spelled(name: str, shipped: StyleSheet) -> str:
    """With its capitals, for a style that has to be made."""
    return (value_of(shipped[name], "name") if name in shipped else None) or name


def _cells(table: Element) -> int:
    return len(find_every(table, "tr/tc"))


def _is_of_records(table: Element) -> bool:
    """Rather than one without rules that only sets a letterhead or signatures side by side."""
    rows = find_every(table, "tr")
    is_ruled = any(find(table, path) is not None for path in ("tblPr/tblStyle", "tblPr/tblBorders", ".//tcBorders"))
    return is_ruled and len(rows) > 1 and _cells(table) > len(rows)


def _renamed(element: Element, name: str) -> Element:
    copy = standard_copy(element)
    copy.tag = W + name
    return copy
