"""Word documents that are one XML file, as report templates make them: flat OPC, and the format of Word 2003."""

from base64 import b64decode
from collections.abc import Iterator
from typing import Any

from bridge.old_formats.builder import DEPTHS, PAGE_FIELDS, Level, WordBuilder
from bridge.old_formats.form_fields import form_field_text
from bridge.old_formats.grid import MOST_COLUMNS, Cell
from bridge.old_formats.looks import Change, Look
from bridge.old_formats.upgraded import OBJECTS, Upgraded
from bridge.old_formats.values import (
    ALIGNMENTS,
    NUMBER_STYLES,
    attributes,
    color_of,
    count_of,
    heading_level,
    length_of,
)
from bridge.ooxml.editable import EditablePackage
from bridge.ooxml.symbols import bullet
from bridge.ooxml.xml import Element, find_all, local_name
from bridge.word.fields import drawn_at
from bridge.word.markup import is_on, w
from bridge.word.numbering import ListItem

_SWITCHES = {"b": "bold", "i": "italic", "strike": "strike", "dstrike": "strike", "vanish": "hidden"}
_SWITCHES |= {"pageBreakBefore": "new_page"}
_LENGTHS = {"left": "left", "first-line": "first_line", "before": "before", "after": "after"}
_PAGES = {"odd": "default", "even": "even", "first": "first"}
_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


def from_flat_opc(root: Element) -> Upgraded:
    package = EditablePackage.blank()
    for part in root:
        own, inner = attributes(part), find_all(part, "xmlData", "*")
        name = own["name"].lstrip("/")
        package.put(name, inner[0] if inner else b64decode(part.findtext("{*}binaryData") or ""))
        package.declare(name, own["contentType"])
    return Upgraded(package.saved(), ".pptx" if "ppt/presentation.xml" in package else ".docx")


class Word2003Reader:
    """Its elements are nearly those of a .docx, but are in no fixed order and hold their notes and pictures."""

    def __init__(self, root: Element, builder: WordBuilder) -> None:
        self._root, self._builder = root, builder
        self._styles = {attributes(each).get("styleId"): each for each in find_all(root, "styles", "style")}
        self._pictures = {attributes(each).get("name"): each.text or "" for each in root.iter("{*}binData")}
        defined = {
            attributes(each).get("listDefId"): builder.new_list([_level(level) for level in find_all(each, "lvl")])
            for each in find_all(root, "lists", "listDef")
        }
        self._lists = {
            attributes(each).get("ilfo"): builder.restarted(defined[_value(each, "ilst")], _starts(each))
            for each in find_all(root, "lists", "list")
            if _value(each, "ilst") in defined
        }

    def build(self) -> None:
        self._builder.finish([block for body in find_all(self._root, "body") for block in self._blocks(body)])

    def _blocks(self, container: Element) -> Iterator[Element]:
        for element in container:
            match local_name(element):
                case "p":
                    yield self._paragraph(element)
                    for section in find_all(element, "pPr", "sectPr"):
                        self._set_section(section)
                        yield self._builder.end_section()
                case "tbl":
                    yield self._table(element)
                case "sectPr":
                    self._set_section(element)
                case _:
                    yield from self._blocks(element)

    def _paragraph(self, element: Element) -> Element:
        owners = [*self._with_bases(_value(element, "pPr", "pStyle")), element]
        look = _restyled(_restyled(Look(), owners[:-1], "rPr"), owners, "pPr")
        if len(owners) > 1 and (level := heading_level(_value(owners[-2], "name") or "")):
            look = look._replace(heading=level)
        list_id, depth = (
            next(filter(None, (_value(each, "pPr", "listPr", name) for each in reversed(owners))), "0")
            for name in ("ilfo", "ilvl")
        )
        item = ListItem(self._lists[list_id], min(count_of(depth, 0), DEPTHS[-1])) if list_id in self._lists else None
        return self._builder.paragraph(self._runs(element, look), look, item)

    def _runs(self, parent: Element, look: Look) -> Iterator[Element]:
        builder = self._builder
        for element in parent:
            own = attributes(element)
            match name := local_name(element):
                case "r":
                    owners = [*self._with_bases(_value(element, "rPr", "rStyle")), element]
                    yield from self._runs(element, _restyled(look, owners, "rPr"))
                case "t" | "delText":
                    yield builder.run((element.text or "").replace("\n", " "), look)
                case "br" if own.get("type") == "page":
                    yield w("r", w("br", type="page"))
                case _ if name in _CHARACTERS:
                    yield builder.run(_CHARACTERS[name], look)
                case "sym":
                    yield builder.run(chr(int(own.get("char", "20")[:4], 16)), look._replace(font=own.get("font", "")))
                case "fldChar":
                    form_field = b64decode((element.findtext("{*}fldData") or "") + "==")
                    yield builder.run(form_field_text(form_field) or drawn_at(element), look)
                case "fldSimple" if (kind := own.get("instr", "").strip().partition(" ")[0]) in PAGE_FIELDS:
                    yield builder.page_field(kind, look)
                case "footnote" | "endnote":
                    yield builder.note(name, list(self._blocks(element)))
                case "annotation" if own.get("type") == "Word.Comment":
                    yield builder.note("comment", list(self._blocks(element)), own.get("author", ""))
                case "annotation" if own.get("type") in ("Word.Deletion", "Word.Insertion"):
                    change = Change("del" if own["type"] == "Word.Deletion" else "ins", own.get("author", ""))
                    yield from self._runs(element, look._replace(change=change))
                case "txbxContent":
                    yield builder.text_box(list(self._blocks(element)))
                case "imagedata":
                    style = dict(each.strip().partition(":")[::2] for each in parent.get("style", "").split(";"))
                    data = b64decode(self._pictures.get(own.get("src"), "") + "==")
                    yield builder.picture(data, length_of(style.get("width")), length_of(style.get("height")))
                case "OLEObject":
                    builder.not_kept.append(OBJECTS)
                case _ if name not in ("pPr", "rPr", "rt"):
                    yield from self._runs(element, look._replace(link=own.get("dest", look.link)))

    def _table(self, table: Element) -> Element:
        rows = []
        for row in _below(table, "tr"):
            skipped = min(count_of(_value(row, "trPr", "gridBefore"), 0), MOST_COLUMNS)
            rows.append(cells := [Cell(columns=skipped)] if skipped else [])
            for cell in _below(row, "tc"):
                own = {local_name(each).lower(): attributes(each) for each in find_all(cell, "tcPr", "*")}
                span = max(1, min(count_of(own.get("gridspan", {}).get("val")), MOST_COLUMNS))
                cells.append(Cell(list(self._blocks(cell)), span, fill=color_of(f"#{own.get('shd', {}).get('fill')}")))
                if "vmerge" in own:
                    cells[-1].merge = "restart" if own["vmerge"].get("val") == "restart" else "continue"
        widths = [count_of(attributes(each).get("w"), 0) for each in find_all(table, "tblGrid", "gridCol")]
        owners = [*self._with_bases(_value(table, "tblPr", "tblStyle")), table]
        rules = (
            rule for each in owners for name in ("tbl", "tc") for rule in each.iterfind(f".//{{*}}{name}Borders/*")
        )
        return self._builder.table(
            rows, widths, is_ruled=any(attributes(each).get("val") not in ("nil", "none") for each in rules)
        )

    def _set_section(self, section: Element) -> None:
        for each in section:
            own, page = attributes(each), self._builder.page
            if local_name(each) in ("pgSz", "pgMar"):
                own |= {"width": own.get("w", ""), "height": own.get("h", "")}
                page |= {side: count_of(own.get(side), page[side]) for side in page}
            elif local_name(each) in ("hdr", "ftr") and (pages := _PAGES.get(own.get("type", "odd"))):
                is_used = {
                    "first": find_all(section, "titlePg"),
                    "even": find_all(self._root, "docPr", "evenAndOddHeaders"),
                }
                if is_used.get(pages, True):
                    self._builder.margin(
                        "header" if local_name(each) == "hdr" else "footer", list(self._blocks(each)), pages
                    )

    def _with_bases(self, style: str | None) -> list[Element]:
        chain: list[Element] = []
        while style and style in self._styles and self._styles[style] not in chain:
            chain.insert(0, self._styles[style])
            style = _value(chain[0], "basedOn")
        return chain


def _restyled(look: Look, owners: list[Element], properties: str) -> Look:
    changes: dict[str, Any] = {}
    for setting in (each for owner in owners for each in find_all(owner, properties, "*")):
        value = (own := attributes(setting)).get("val", "on")
        match name := local_name(setting):
            case _ if name in _SWITCHES:
                changes[_SWITCHES[name]] = is_on(value)
            case "u":
                changes["underline"] = value != "none"
            case "sz":
                changes["size"] = count_of(value, 0) * 10
            case "color":
                changes["color"] = color_of(f"#{value}")
            case "vertAlign":
                changes["position"] = value if value in ("superscript", "subscript") else ""
            case "rFonts":
                changes |= {
                    to: own[key] for key, to in (("ascii", "font"), ("fareast", "east_asian_font")) if key in own
                }
            case "jc":
                changes["align"] = ALIGNMENTS.get(value, "both")
            case "outlineLvl":
                changes["heading"] = count_of(value) + 1 if count_of(value) in DEPTHS else 0
            case "ind" | "spacing":
                changes |= {to: count_of(own[key], 0) for key, to in _LENGTHS.items() if key in own}
    return look._replace(**changes)


def _level(level: Element) -> Level:
    style = NUMBER_STYLES.get(count_of(_value(level, "nfc"), 0), "decimal")
    text = _value(level, "lvlText") or ""
    if style == "bullet":
        fonts = (attributes(each).get("ascii", "") for each in find_all(level, "rPr", "rFonts"))
        return Level(text=bullet(text, next(fonts, "")))
    return Level(style, text, count_of(_value(level, "start")))


def _starts(use: Element) -> dict[int, int]:
    starts = {
        count_of(attributes(each).get("ilvl"), 0): _value(each, "startOverride")
        for each in find_all(use, "lvlOverride")
    }
    return {depth: count_of(start) for depth, start in starts.items() if start}


def _below(parent: Element, name: str) -> Iterator[Element]:
    """Through the elements of a template's own schema."""
    for each in parent:
        yield from [each] if local_name(each) == name else _below(each, name)


def _value(element: Element, *path: str) -> str | None:
    return next((attributes(each).get("val") for each in find_all(element, *path)), None)
