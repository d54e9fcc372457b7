"""Making a Word file of what another format holds. Lengths are in twentieths of a point."""

from collections.abc import Iterable, Mapping, Sequence
from copy import deepcopy
from functools import cache
from io import BytesIO
from itertools import count
from typing import NamedTuple

from lxml import etree
from PIL import Image

from bridge.job import Job
from bridge.language import Text
from bridge.old_formats.grid import Cell
from bridge.old_formats.looks import Change, Look
from bridge.old_formats.upgraded import FINE_FORMATS, PICTURES, Upgraded
from bridge.ooxml.escapes import storable
from bridge.ooxml.package import LINK_ID, RELATIONSHIPS
from bridge.ooxml.pictures import Picture
from bridge.ooxml.xml import Element, Namespace
from bridge.word.file import WordFile
from bridge.word.house_styles.parts import A4, Parts
from bridge.word.limits import Limit
from bridge.word.markup import W, content_type, run_content, w
from bridge.word.numbering import ListItem
from bridge.word.writing.pictures import inline_drawing

DEPTHS = range(9)  # Of lists, and of headings.
PLAIN = Look()
PAGE_FIELDS = ("PAGE", "NUMPAGES")

_CELLS = Limit(500_000, Text("table cells in one document", "个单元格/每份文档"))
_VML = Namespace("urn:schemas-microsoft-com:vml", "v")
_SIDES = ("top", "left", "bottom", "right")
_PICTURE_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "TIFF", "WMF")
_LINKED = ("http://", "https://", "mailto:")
_PIXEL, _INDENT, _USUAL_MARGIN, _MARGIN_TO_HEADER = 15, 420, 1440, 720


class Level(NamedTuple):
    """Of a list."""

    style: str = "bullet"
    text: str = "•"
    """As in 第%1条."""
    start: int = 1


class WordBuilder:
    """Gives the elements, which the caller nests, and keeps whatever they refer to."""

    def __init__(self, job: Job) -> None:
        self.page = {"width": A4[0], "height": A4[1], **dict.fromkeys(_SIDES, _USUAL_MARGIN)}
        """Of the section that is being built."""
        self.not_kept: list[Text] = [FINE_FORMATS]
        self.notes: list[Text] = []
        self.levels: dict[str, Sequence[Level]] = {}
        """Of each list."""
        self._job, self._parts, self._ids = job, Parts.blank(), count(1)
        self._margins: dict[tuple[str, str], list[Element]] = {}
        self._targets: dict[str, tuple[str, str]] = {}  # The kind and the target of each link, by its id.
        self._stories = {self._parts.main: self._parts.body}
        self._notes: dict[str, Element] = {}
        self._definitions: dict[str, Element] = {}  # By list.
        self._cells = 0
        self._lists: list[Element] = []
        self._run_properties = cache(Look.run_properties)

    def run(self, text: str, look: Look = PLAIN) -> Element:
        self._job.check()
        run = w("r", deepcopy(self._run_properties(look)), *run_content(text))
        if look.change:
            for each in run.iter(f"{W}t") if look.change.kind == "del" else ():
                each.tag = f"{W}delText"
            run = self._tracked(look.change, run)
        if look.link.lower().startswith(_LINKED):
            (run := w("hyperlink", run)).set(LINK_ID, self._link("hyperlink", storable(look.link)))
        return run

    def page_field(self, kind: str, look: Look) -> Element:
        """One of PAGE_FIELDS."""
        return w("fldSimple", self.run("1", look), instr=kind)

    def paragraph(self, runs: Iterable[Element], look: Look = PLAIN, item: ListItem | None = None) -> Element:
        """`look` is also that of its mark. One that is tracked as deleted joins it to the next."""
        properties = look.paragraph_properties(item and item.mark())
        if look.change or look.hidden:
            properties.append(
                w("rPr", look.change and self._tracked(look.change), w("vanish") if look.hidden else None)
            )
        return w("p", properties, *runs)

    def table(self, rows: Sequence[Sequence[Cell]], widths: Sequence[int] = (), *, is_ruled: bool = True) -> Element:
        self._cells += sum(map(len, rows))
        _CELLS.check(self._cells)
        columns = max((sum(cell.columns for cell in row) for row in rows), default=1) or 1
        if len(widths) != columns or min(widths) <= 0:
            widths = [self.text_width // columns] * columns
        rules = (w(side, val="single", sz=4) for side in (*_SIDES, "insideH", "insideV"))
        padding = w("tblCellMar", w("left", w=80, type="dxa"), w("right", w=80, type="dxa"))
        properties = w("tblPr", w("tblW", w=sum(widths), type="dxa"), w("tblBorders", *rules) if is_ruled else None)
        properties.append(padding)
        grid = w("tblGrid", *(w("gridCol", w=width) for width in widths))
        return w("tbl", properties, grid, *(_row(row, widths) for row in rows if row))

    def picture(self, data: bytes, width: int = 0, height: int = 0) -> Element:
        """A run. With no size, it has its own."""
        try:
            image = Image.open(BytesIO(data), formats=_PICTURE_FORMATS)
        except (OSError, ValueError, ZeroDivisionError, Image.DecompressionBombError):
            self.not_kept.append(PICTURES)
            return w("r")
        kind = "emf" if data[40:44] == b" EMF" else (image.format or "").lower().replace("mpo", "jpeg")
        package, shape = self._parts.package, (width, height) if width > 0 < height else image.size
        package.put(part := package.free_name(f"word/media/image{{}}.{kind}"), data)
        package.declare(part, f"image/{'x-' if image.format == 'WMF' else ''}{kind}")
        width = min(width if width > 0 else image.width * _PIXEL, self.text_width)
        return w(
            "r", inline_drawing(Picture(data, "png", *shape), width, "", self._link("image", part), next(self._ids))
        )

    def text_box(self, blocks: Sequence[Element]) -> Element:
        return text_box(blocks, self.text_width)

    def note(self, kind: str, blocks: Sequence[Element], author: str = "") -> Element:
        """The run that refers to a new footnote, endnote or comment."""
        if kind not in self._notes:
            self._notes[kind] = w(f"{kind}s")
            self._add_story(f"{kind}s", self._notes[kind])
        number, raised, blocks = next(self._ids), Look(position="superscript"), _closed(blocks)
        if kind != "comment" and blocks[0].tag == f"{W}p":
            blocks[0].insert(1, w("r", raised.run_properties(), w(f"{kind}Ref")))
        signed = {"author": storable(author)} if kind == "comment" else {}
        self._notes[kind].append(w(kind, *blocks, id=number, **signed))
        return w("r", raised.run_properties(), w(f"{kind}Reference", id=number))

    def margin(self, kind: str, blocks: Sequence[Element], pages: str = "default") -> None:
        """A header or a footer of this section. `pages` may also be first or even."""
        self._margins[kind, pages] = _closed(blocks)

    def new_list(self, levels: Sequence[Level]) -> str:
        definition = w("abstractNum", *map(_level, DEPTHS, levels), abstractNumId=next(self._ids))
        self.levels[list_id := self._list_of(definition, {})] = levels
        return list_id

    def restarted(self, list_id: str, starts: Mapping[int, int]) -> str:
        """A list that counts on from another, except at the depths in `starts`."""
        self.levels[new_id := self._list_of(self._definitions[list_id], starts)] = self.levels[list_id]
        return new_id

    def end_section(self, *, on_new_page: bool = True) -> Element:
        """The paragraph that ends it. `on_new_page` is how this one began."""
        return w("p", w("pPr", self._section(on_new_page)))

    @property
    def text_width(self) -> int:
        return max(self.page["width"] - self.page["left"] - self.page["right"], _USUAL_MARGIN)

    def finish(self, blocks: Sequence[Element], *, on_new_page: bool = True) -> WordFile:
        self._parts.body[:] = [*_closed(blocks), self._section(on_new_page)]
        self._parts.root("numbering").extend([*dict.fromkeys(self._definitions.values()), *self._lists])
        self._parts.root("styles").extend(_styles())
        for part, root in self._stories.items():
            use_usual_prefix(root)
            for user in root.iter(f"{W}hyperlink", "{*}blip"):
                kind, target = self._targets[link_id := str(user.values()[0])]
                self._parts.package.link(part, kind, target, is_external=kind == "hyperlink", link_id=link_id)
        return self._parts.file()

    def upgraded(self) -> Upgraded:
        """Once it is finished."""
        return Upgraded(self._parts.saved(), ".docx", self.not_kept, self.notes)

    def _section(self, on_new_page: bool) -> Element:
        section, page = w("sectPr"), self.page
        for (kind, pages), blocks in self._margins.items():
            link_id = self._add_story(kind, w("hdr" if kind == "header" else "ftr", *blocks))
            section.append(w(f"{kind}Reference", type=pages))
            section[-1].set(LINK_ID, link_id)
        orient = "landscape" if page["width"] > page["height"] else "portrait"
        sides = {side: abs(page[side]) for side in _SIDES}
        section.append(w("type", val="nextPage" if on_new_page else "continuous"))
        section.append(w("pgSz", w=abs(page["width"]), h=abs(page["height"]), orient=orient))
        section.append(w("pgMar", **sides, header=_MARGIN_TO_HEADER, footer=_MARGIN_TO_HEADER, gutter=0))
        kinds = {pages for _, pages in self._margins}
        if "first" in kinds:
            section.append(w("titlePg"))
        if "even" in kinds and (settings := self._parts.root("settings")).find(f"{W}evenAndOddHeaders") is None:
            settings.insert(0, w("evenAndOddHeaders"))
        self._margins = {}
        return section

    def _add_story(self, kind: str, root: Element) -> str:
        name = f"word/{kind}{'' if kind.endswith('s') else '{}'}.xml"
        part, link_id = self._parts.package.add(self._parts.main, kind, name, content_type(kind), root)
        self._stories[part] = root
        return link_id

    def _link(self, kind: str, target: str) -> str:
        """It is made at the end, when the part that holds it is known."""
        self._targets[link_id := f"link{next(self._ids)}"] = kind, target
        return link_id

    def _tracked(self, change: Change, run: Element | None = None) -> Element:
        return w(change.kind, run, id=next(self._ids), author=storable(change.author))

    def _list_of(self, definition: Element, starts: Mapping[int, int]) -> str:
        restarts = (w("lvlOverride", w("startOverride", val=start), ilvl=at) for at, start in starts.items())
        self._definitions[list_id := str(len(self._lists) + 1)] = definition
        self._lists.append(
            w("num", w("abstractNumId", val=definition.get(f"{W}abstractNumId")), *restarts, numId=list_id)
        )
        return list_id


def use_usual_prefix(root: Element) -> None:
    """For its links. The library that draws pages finds them by r: alone."""
    etree.cleanup_namespaces(root, top_nsmap={"r": RELATIONSHIPS})


def text_box(blocks: Sequence[Element], width: int) -> Element:
    """A run. The box stands in its line, and grows with its text."""
    box = _VML("textbox", w("txbxContent", *_closed(blocks)), style="mso-fit-shape-to-text:t")
    return w("r", w("pict", _VML("rect", box, style=f"width:{width // 20}pt;height:24pt")))


def _closed(blocks: Sequence[Element]) -> list[Element]:
    """Word wants a paragraph at the end, and joins two tables that have none between them."""
    closed = []
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        closed.append(block)
        if block.tag == f"{W}tbl" and (following is None or following.tag == block.tag):
            closed.append(w("p"))
    return closed or [w("p")]


def _row(cells: Sequence[Cell], widths: Sequence[int]) -> Element:
    row, column = w("tr"), 0
    for cell in cells:
        properties = w(
            "tcPr",
            w("tcW", w=sum(widths[column : column + cell.columns]), type="dxa"),
            w("gridSpan", val=cell.columns) if cell.columns > 1 else None,
            w("vMerge", val=cell.merge) if cell.merge else None,
            w("shd", val="clear", fill=cell.fill) if cell.fill else None,
        )
        row.append(w("tc", properties, *_closed(cell.blocks)))
        column += cell.columns
    return row


def _level(depth: int, level: Level) -> Element:
    settings = w("start", val=level.start), w("numFmt", val=level.style), w("lvlText", val=storable(level.text))
    return w("lvl", *settings, w("pPr", w("ind", left=_INDENT * (depth + 1), hanging=_INDENT)), ilvl=depth)


def _styles() -> Iterable[Element]:
    yield w("docDefaults", w("rPrDefault", w("rPr", w("sz", val=21))))
    yield w("style", w("name", val="Normal"), type="paragraph", default=1, styleId="Normal")
    for depth in DEPTHS:
        name, outline = w("name", val=f"heading {depth + 1}"), w("pPr", w("keepNext"), w("outlineLvl", val=depth))
        yield w("style", name, w("basedOn", val="Normal"), outline, type="paragraph", styleId=f"Heading{depth + 1}")
