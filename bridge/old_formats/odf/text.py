"""OpenDocument's text. An element that is not known gives the text within it, which is a field's result."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from bridge.old_formats.builder import DEPTHS, WordBuilder
from bridge.old_formats.grid import MOST_COLUMNS, Cell, with_covered_cells
from bridge.old_formats.looks import Change, Look
from bridge.old_formats.odf.file import OdfFile, levels_of
from bridge.old_formats.upgraded import OBJECTS, SHAPES
from bridge.old_formats.values import attributes, color_of, count_of, length_of
from bridge.ooxml.xml import Element, find_all, local_name, namespace_of, remove
from bridge.word.markup import find_every, w
from bridge.word.numbering import ListItem

_NOT_TEXT = frozenset(("tracked-changes", "forms", "number", "ruby-text", "script", "creator", "date", "change-info"))
_PAGE_FIELDS = {"page-number": "PAGE", "page-count": "NUMPAGES"}
_MARGINS = {"": "default", "left": "even", "first": "first"}
_MOST_REPEATS = 200  # Of a row or a space. A table that came from a sheet repeats its empty row a million times.
_SPACES = re.compile(r"[ \t\r\n]+")


@dataclass
class TextReader:
    file: OdfFile
    builder: WordBuilder
    _lists: dict[str, str] = field(default_factory=dict)  # The latest of each style, and each that has an id.
    _outline: str = ""  # The list that numbers the headings.
    _changes: dict[str, Element] = field(default_factory=dict)
    _open_change: Change | None = None
    _page_breaks: int = 0  # That the next paragraph must tell of.

    def build(self) -> None:
        self._changes = {attributes(each)["id"]: each[0] for each in find_all(self.file.body, "tracked-changes", "*")}
        if (outline := self.file.named("outline-style")) is not None:
            self._outline = self.builder.new_list(levels_of(outline))
        self._begin_page(self.file.named("master-page"))
        blocks: list[Element] = []
        for element in self.file.body:
            family = "table" if local_name(element) == "table" else "paragraph"
            if master := self.file.style(family, attributes(element).get("style-name", "")).get("master-page-name"):
                blocks += [self.builder.end_section()] if blocks else []
                self._begin_page(self.file.named("master-page", master))
                self._page_breaks += bool(blocks)
            blocks += self._block(element, Look(), None, [])
        breaks = find_every(self.builder.finish(blocks).body.root, ".//lastRenderedPageBreak")
        if len(breaks) + 1 != self.file.pages:  # They were saved before the pages were laid out.
            remove(breaks)

    def blocks(self, container: Element, look: Look) -> list[Element]:
        return [block for element in container for block in self._block(element, look, None, [])]

    def rows(self, table: Element, look: Look) -> list[list[Cell]]:
        return with_covered_cells(
            [each for cell in find_all(row, "table-cell") for each in self._cells(cell, look)][:MOST_COLUMNS]
            for row in self._rows_of(table)
        )

    def widths(self, table: Element) -> list[int]:
        styles = (self.file.style("table-column", _style_of(each)) for each in _repeated(table, "column"))
        return [length_of(style.get("column-width")) for style in styles]

    def _rows_of(self, table: Element) -> Iterator[Element]:
        for row in _repeated(table, "row"):
            before = row.getprevious()
            self._page_breaks += before is not None and local_name(before) == "soft-page-break"
            yield row

    def _begin_page(self, master: Element | None) -> None:
        layout = self.file.page(master)
        for side in self.builder.page:
            self.builder.page[side] = (
                length_of(layout.get(f"page-{side}") or layout.get(f"margin-{side}")) or self.builder.page[side]
            )
        for margin in () if master is None else master:
            kind, _, pages = local_name(margin).partition("-")
            if kind in ("header", "footer") and pages in _MARGINS and attributes(margin).get("display") != "false":
                self.builder.margin(kind, self.blocks(margin, Look()), _MARGINS[pages])

    def _block(self, element: Element, look: Look, within: ListItem | None, item: list[ListItem]) -> Iterator[Element]:
        """`item` holds the number that the next paragraph gets, if any."""
        own = attributes(element)
        match name := local_name(element):
            case "p" | "h":
                yield self._paragraph(element, look, item.pop() if item else None, is_in_list=within is not None)
            case "list":
                yield from self._list(element, look, within)
            case "table":
                styles = (self.file.style("table-cell", _style_of(each)) for each in element.iter("{*}table-cell"))
                is_ruled = any("solid" in value for style in styles for key, value in style.items() if "border" in key)
                yield self.builder.table(self.rows(element, look), self.widths(element), is_ruled=is_ruled)
            case "soft-page-break":
                self._page_breaks += 1
            case "change-start" | "change-end":
                list(self._inline(element, look))
            case _ if "drawing" in namespace_of(element):
                yield self.builder.paragraph(self._drawing(element, look))
            case _ if name not in _NOT_TEXT and not name.endswith("-source"):
                inner = look._replace(hidden=look.hidden or own.get("display") == "none")
                for child in element:
                    yield from self._block(child, inner, within, item)

    def _paragraph(self, element: Element, outer: Look, item: ListItem | None, *, is_in_list: bool) -> Element:
        own, look = attributes(element), self.file.look(outer._replace(left=0), "paragraph", _style_of(element) or None)
        style = self.file.style("paragraph", _style_of(element))
        if local_name(element) == "h":
            look = look._replace(heading=max(1, min(count_of(own.get("outline-level")), len(DEPTHS))))
            is_unnumbered = "true" in own.get("is-list-header", "") or style.get("list-style-name") == ""
            if not is_in_list and not is_unnumbered and self._outline:
                item = ListItem(self._outline, look.heading - 1)
        if any(attributes(each).get("is-hidden") == "true" for each in find_all(element, "hidden-paragraph")):
            look = look._replace(hidden=True)
        breaks, self._page_breaks = [_saved_break() for _ in range(self._page_breaks)], 0
        if look.new_page and element.find("{*}soft-page-break") is None:
            breaks.append(_saved_break())
        runs = [*breaks, *self._runs(element, look)]
        if style.get("break-after") == "page":
            runs += [w("r", w("br", type="page")), _saved_break()]
        return self.builder.paragraph(runs, look, item)

    def _list(self, element: Element, look: Look, outer: ListItem | None) -> Iterator[Element]:
        own, style = attributes(element), _style_of(element)
        earlier = own.get("continue-list") or (style if own.get("continue-numbering") == "true" else None)
        if outer:
            list_id, depth = outer.list_id, min(outer.depth + 1, DEPTHS[-1])
        elif earlier and earlier in self._lists:
            list_id, depth = self._lists[earlier], 0
        else:
            list_id, depth = self.builder.new_list(levels_of(self.file.named("list-style", style))), 0
        self._lists |= dict.fromkeys(filter(None, (style, own.get("id"))), list_id)
        for entry in element:
            if start := attributes(entry).get("start-value"):
                list_id = self.builder.restarted(list_id, {depth: count_of(start)})
            item = [ListItem(list_id, depth)] if local_name(entry) == "list-item" else []
            yield from self._block(entry, look, ListItem(list_id, depth), item)

    def _cells(self, cell: Element, look: Look) -> Iterator[Cell]:
        own, style = attributes(cell), self.file.style("table-cell", _style_of(cell))
        columns, rows = (count_of(own.get(f"number-{what}-spanned")) for what in ("columns", "rows"))
        for _ in range(min(count_of(own.get("number-columns-repeated")), MOST_COLUMNS)):
            yield Cell(
                self.blocks(cell, look),
                columns,
                rows,
                color_of(style.get("background-color")),
            )

    def _runs(self, parent: Element, look: Look) -> Iterator[Element]:
        for each in (parent.text, *(piece for child in parent for piece in (child, child.tail))):
            if isinstance(each, str):
                yield self.builder.run(_SPACES.sub(" ", each), look._replace(change=look.change or self._open_change))
            elif each is not None:
                yield from self._inline(each, look)

    def _inline(self, element: Element, look: Look) -> Iterator[Element]:
        own, builder = attributes(element), self.builder
        match name := local_name(element):
            case _ if "drawing" in namespace_of(element):
                yield from () if look.hidden else self._drawing(element, look)
            case "s" | "tab" | "line-break":
                spaces = " " * min(count_of(own.get("c")), _MOST_REPEATS)
                yield builder.run({"tab": "\t", "line-break": "\n"}.get(name, spaces), look)
            case "soft-page-break":
                yield _saved_break()
            case "note" | "annotation":
                kind = (
                    "comment"
                    if name == "annotation"
                    else "endnote"
                    if own.get("note-class") == "endnote"
                    else "footnote"
                )
                yield builder.note(kind, self.blocks(element, Look()), element.findtext("{*}creator") or "")
            case "change" | "change-start" | "change-end":
                yield from self._change(name, self._changes.get(own.get("change-id", "")), look)
            case "fieldmark":
                yield builder.run(_form_value(element), look)
            case _ if name in _PAGE_FIELDS:
                yield builder.page_field(_PAGE_FIELDS[name], look)
            case _ if name not in ("number", "ruby-text", "script") and own.get("is-hidden") != "true":
                inner = self.file.look(look, "text", own.get("style-name"))
                yield from self._runs(element, inner._replace(link=own.get("href", look.link)))

    def _change(self, mark: str, region: Element | None, look: Look) -> Iterator[Element]:
        """Deleted text is kept apart from the body, which marks its place."""
        if region is None or local_name(region) == "format-change":
            return
        change = Change("del" if local_name(region) == "deletion" else "ins", region.findtext(".//{*}creator") or "")
        self._open_change = change if mark == "change-start" else None
        if mark == "change":
            texts = ("".join(map(str, each.itertext())) for each in region if local_name(each) != "change-info")
            yield self.builder.run(" ".join(texts), look._replace(change=change))

    def _drawing(self, shape: Element, look: Look) -> Iterator[Element]:
        own = attributes(shape)
        if find_all(shape, "object") or find_all(shape, "object-ole"):
            self.builder.not_kept.append(OBJECTS)
        if local_name(shape) in ("g", "a"):
            yield from (run for each in shape for run in self._drawing(each, look))
        elif images := find_all(shape, "image"):  # The last is in the plainest format.
            yield self.builder.picture(
                self.file.picture(images[-1]), length_of(own.get("width")), length_of(own.get("height"))
            )
        elif any(each.text or len(each) for each in shape.iter("{*}p", "{*}h")):
            boxes = find_all(shape, "text-box") or [shape]
            content = (each for each in boxes[0] if boxes[0] is not shape or "drawing" not in namespace_of(each))
            yield self.builder.text_box([block for each in content for block in self._block(each, Look(), None, [])])
        else:
            self.builder.not_kept.append(SHAPES)


def _repeated(parent: Element, kind: str) -> Iterator[Element]:
    """A table's rows or columns, through the groups that hold them."""
    for each in parent:
        if local_name(each) == f"table-{kind}":
            yield from [each] * min(count_of(attributes(each).get(f"number-{kind}s-repeated")), _MOST_REPEATS)
        elif kind in local_name(each):
            yield from _repeated(each, kind)


def _form_value(mark: Element) -> str:
    """Of a tick box or a drop-down list that came from Word."""
    settings = [(own.get("name"), own.get("value", "")) for own in map(attributes, mark)]
    if attributes(mark).get("type", "").endswith("CHECKBOX"):
        return "☑" if ("Checkbox_Checked", "true") in settings else "☐"
    chosen = count_of(dict(settings).get("Dropdown_Selected"), 0)
    return "".join([value for name, value in settings if name == "Dropdown_ListEntry"][chosen : chosen + 1])


def _style_of(element: Element) -> str:
    return attributes(element).get("style-name", "")


def _saved_break() -> Element:
    return w("r", w("lastRenderedPageBreak"))
