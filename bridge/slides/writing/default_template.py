"""Deskhand's own template: 16:9, navy on white, with the usual seven layouts. Lengths are in points."""

from collections.abc import Iterator, Sequence
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

from pptx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE

from bridge.language import Language, Text
from bridge.ooxml import xml
from bridge.ooxml.package import LINK_ID
from bridge.ooxml.xml import Element, Namespace
from bridge.slides.measuring.inheritance import POINT
from bridge.slides.writing.geometry import Box
from bridge.slides.writing.markup import USUAL_TABLE_STYLE, A, P, outline_of

_WIDTH, _HEIGHT, _MARGIN = 960, 540, 56
_TEXT_WIDTH, _COLUMN_WIDTH = _WIDTH - 2 * _MARGIN, 406
_COLUMNS = (_MARGIN, _WIDTH - _MARGIN - _COLUMN_WIDTH)
_TOP, _BOTTOM = 116, 490

_COLOURS = {
    "dk1": "263238",
    "lt1": "FFFFFF",
    "dk2": "12304F",
    "lt2": "F1F5F9",
    "accent1": "1F5FA8",
    "accent2": "E8963A",
    "accent3": "2A9D8F",
    "accent4": "8496AD",
    "accent5": "C8553D",
    "accent6": "7663A8",
    "hlink": "1F5FA8",
    "folHlink": "7663A8",
}
_LATIN_FONT, _CHINESE_FONT = "Arial", "Microsoft YaHei"
_LEVELS = ((24, "•", 14), (20, "–", 6), (18, "•", 4), (18, "–", 4), (18, "•", 4))  # Size, bullet and space before.
_INDENT = 24
_PROMPTS = {"title": Text("Add a title", "单击此处添加标题"), "text": Text("Add text", "单击此处添加文本")}
_FIRST_ID = 2**31  # Of a master. Its layouts' follow.

_Part = tuple[str, str, Element, Sequence[tuple[str, str]]]
"""Its name, content type and XML, and the kind and target of each link."""


def default_template(language: Language) -> bytes:
    parts = list(_parts(language))
    types = Namespace("http://schemas.openxmlformats.org/package/2006/content-types")
    listed = types(
        "Types",
        types("Default", Extension="rels", ContentType=CONTENT_TYPE.OPC_RELATIONSHIPS),
        types("Default", Extension="xml", ContentType=CONTENT_TYPE.XML),
        *(types("Override", PartName=f"/ppt/{name}", ContentType=kind) for name, kind, _, _ in parts),
    )
    with ZipFile(saved := BytesIO(), "w", ZIP_DEFLATED) as package:
        package.writestr("[Content_Types].xml", xml.serialize(listed))
        package.writestr("_rels/.rels", _links([(RELATIONSHIP_TYPE.OFFICE_DOCUMENT, "ppt/presentation.xml")]))
        for name, _, root, links in parts:
            package.writestr(f"ppt/{name}", xml.serialize(root))
            if links:
                folder, _, file = f"ppt/{name}".rpartition("/")
                package.writestr(f"{folder}/_rels/{file}.rels", _links(links))
    return saved.getvalue()


def _parts(language: Language) -> Iterator[_Part]:
    master, theme = "slideMasters/slideMaster1.xml", "theme/theme1.xml"
    layouts = {f"slideLayouts/slideLayout{at}.xml": each for at, each in enumerate(_layouts(language), 1)}
    others = [
        (theme, CONTENT_TYPE.OFC_THEME, RELATIONSHIP_TYPE.THEME, _theme()),
        ("presProps.xml", CONTENT_TYPE.PML_PRES_PROPS, RELATIONSHIP_TYPE.PRES_PROPS, P("presentationPr")),
        ("viewProps.xml", CONTENT_TYPE.PML_VIEW_PROPS, RELATIONSHIP_TYPE.VIEW_PROPS, P("viewPr")),
        ("tableStyles.xml", CONTENT_TYPE.PML_TABLE_STYLES, RELATIONSHIP_TYPE.TABLE_STYLES, _table_styles()),
    ]
    links = [(RELATIONSHIP_TYPE.SLIDE_MASTER, master), *((link, name) for name, _, link, _ in others)]
    yield "presentation.xml", CONTENT_TYPE.PML_PRESENTATION_MAIN, _presentation(), links
    links = [
        *((RELATIONSHIP_TYPE.SLIDE_LAYOUT, f"../{name}") for name in layouts),
        (RELATIONSHIP_TYPE.THEME, f"../{theme}"),
    ]
    yield master, CONTENT_TYPE.PML_SLIDE_MASTER, _master(language, len(layouts)), links
    for name, layout in layouts.items():
        yield name, CONTENT_TYPE.PML_SLIDE_LAYOUT, layout, [(RELATIONSHIP_TYPE.SLIDE_MASTER, f"../{master}")]
    yield from ((name, kind, root, []) for name, kind, _, root in others)


def _links(links: Sequence[tuple[str, str]]) -> bytes:
    tag = Namespace("http://schemas.openxmlformats.org/package/2006/relationships")
    each = (tag("Relationship", Id=f"rId{at}", Type=kind, Target=to) for at, (kind, to) in enumerate(links, 1))
    return xml.serialize(tag("Relationships", *each))


def _presentation() -> Element:
    return P(
        "presentation",
        P("sldMasterIdLst", P("sldMasterId", id=_FIRST_ID, **{LINK_ID: "rId1"})),
        P("sldSz", cx=_WIDTH * POINT, cy=_HEIGHT * POINT),
        P("notesSz", cx=540 * POINT, cy=720 * POINT),
        P("defaultTextStyle", A("lvl1pPr", _type(18, "tx1", font="mn"))),
    )


def _table_styles() -> Element:
    return A("tblStyleLst", **{"def": USUAL_TABLE_STYLE})


def _theme() -> Element:
    def fonts(role: str) -> Element:
        faces = {"latin": _LATIN_FONT, "ea": _CHINESE_FONT, "cs": ""}
        return A(role, *(A(script, typeface=face) for script, face in faces.items()))

    formats = A(
        "fmtScheme",
        A("fillStyleLst", *(_fill("phClr") for _ in range(3))),
        A("lnStyleLst", *(A("ln", _fill("phClr"), w=halves * POINT // 2) for halves in (1, 2, 3))),
        A("effectStyleLst", *(A("effectStyle", A("effectLst")) for _ in range(3))),
        A("bgFillStyleLst", *(_fill("phClr") for _ in range(3))),
        name="Flat",
    )
    colours = A("clrScheme", *(A(name, A("srgbClr", val=code)) for name, code in _COLOURS.items()), name="Navy")
    faces = A("fontScheme", fonts("majorFont"), fonts("minorFont"), name=_LATIN_FONT)
    return A("theme", A("themeElements", colours, faces, formats), name="Navy")


def _master(language: Language, layouts: int) -> Element:
    def footer(kind: str, index: int, left: int, width: int, alignment: str) -> Element:
        style = A("lvl1pPr", _type(11, "tx1", tint=65), algn=alignment)
        return _placeholder(kind, index, language, (left, 502, width, 22), style, anchor="ctr")

    levels = (
        A(
            f"lvl{level}pPr",
            A("lnSpc", A("spcPct", val=105_000)),
            A("spcBef", A("spcPts", val=before * 100)),
            A("buClr", A("schemeClr", val="accent1")),
            A("buFont", typeface="Arial"),
            A("buChar", char=bullet),
            _type(size, "tx1", font="mn"),
            marL=level * _INDENT * POINT,
            indent=-_INDENT * POINT,
        )
        for level, (size, bullet, before) in enumerate(_LEVELS, 1)
    )
    shapes = [
        _block("accent1", (0, 44, 12, 40)),
        _placeholder("title", 0, language, (_MARGIN, 28, _TEXT_WIDTH, 72), anchor="ctr"),
        _placeholder("body", 1, language, (_MARGIN, _TOP, _TEXT_WIDTH, _BOTTOM - _TOP), anchor="t"),
        footer("dt", 2, 680, 140, "r"),
        footer("ftr", 3, _MARGIN, 600, "l"),
        footer("sldNum", 4, 844, 60, "r"),
    ]
    same = {name: name for name in _COLOURS if not name.startswith(("dk", "lt"))}
    listed = (P("sldLayoutId", id=_FIRST_ID + at, **{LINK_ID: f"rId{at}"}) for at in range(1, layouts + 1))
    return P(
        "sldMaster",
        _page(shapes, "bg1"),
        P("clrMap", bg1="lt1", tx1="dk1", bg2="lt2", tx2="dk2", **same),
        P("sldLayoutIdLst", *listed),
        P(
            "txStyles",
            P("titleStyle", A("lvl1pPr", A("buNone"), _type(30, "tx2", font="mj", b=1), algn="l")),
            P("bodyStyle", *levels),
            P("otherStyle", A("lvl1pPr", _type(18, "tx1", font="mn"))),
        ),
    )


def _layouts(language: Language) -> Iterator[Element]:
    def layout(kind: str, name: Text, *shapes: Element, background: str | None = None) -> Element:
        footers = [_placeholder(each, index, language) for index, each in enumerate(("dt", "ftr", "sldNum"), 10)]
        page = _page([*shapes, *([] if background else footers)], background, name=name[language])
        mapping = P("clrMapOvr", A("masterClrMapping"))
        return P("sldLayout", page, mapping, type=kind, preserve=1, showMasterSp=int(not background))

    def plain(size: int, colour: str, **look: int) -> Element:
        spacing = A("spcBef", A("spcPts", val=400))
        return A("lvl1pPr", spacing, A("buNone"), _type(size, colour, None, **look), marL=0, indent=0)

    def title() -> Element:
        return _placeholder("title", 0, language)

    def columns(top: int) -> Iterator[Element]:
        for index, left in enumerate(_COLUMNS, 1):
            smaller = (
                A(f"lvl{level}pPr", A("defRPr", sz=size * 100)) for level, size in enumerate((20, 18, 16, 16, 16), 1)
            )
            yield _placeholder("obj", index, language, (left, top, _COLUMN_WIDTH, _BOTTOM - top), *smaller)

    def headings() -> Iterator[Element]:
        for index, left in enumerate(_COLUMNS, 3):
            yield _placeholder(
                "body", index, language, (left, _TOP, _COLUMN_WIDTH, 38), plain(22, "accent1", b=1), anchor="ctr"
            )
            yield _block("accent1", (left, _TOP + 40, _COLUMN_WIDTH, 1))

    yield layout(
        "title",
        Text("Title Slide", "标题幻灯片"),
        _block("accent1", (690, 0, 270, _HEIGHT), corners=((70, 0), (100, 0), (100, 100), (0, 100)), opacity=35),
        _block("accent1", (790, 54, 170, _HEIGHT - 54), corners=((100, 0), (100, 100), (0, 100))),
        _block("accent2", (72, 302, 64, 4)),
        _placeholder("ctrTitle", 0, language, (72, 116, 680, 170), plain(44, "bg1"), anchor="b"),
        _placeholder("subTitle", 1, language, (72, 322, 620, 120), plain(20, "bg2"), anchor="t"),
        background="tx2",
    )
    yield layout("obj", Text("Title and Content", "标题和内容"), title(), _placeholder("obj", 1, language))
    yield layout(
        "secHead",
        Text("Section Header", "节标题"),
        _block("tx2", (790, 54, 170, _HEIGHT - 54), corners=((100, 0), (100, 100), (0, 100))),
        _block("accent2", (72, 302, 64, 4)),
        _placeholder("title", 0, language, (72, 156, 700, 130), plain(38, "tx2"), anchor="b"),
        _placeholder("body", 1, language, (72, 322, 700, 110), plain(20, "tx1"), anchor="t"),
        background="bg2",
    )
    yield layout("twoObj", Text("Two Content", "两栏内容"), title(), *columns(_TOP))
    yield layout("twoTxTwoObj", Text("Comparison", "比较"), title(), *headings(), *columns(_TOP + 54))
    yield layout("titleOnly", Text("Title Only", "仅标题"), title())
    yield layout("blank", Text("Blank", "空白"))


def _page(shapes: Sequence[Element], background: str | None, **named: str) -> Element:
    group = P("nvGrpSpPr", P("cNvPr", name=""), P("cNvGrpSpPr"), P("nvPr"))
    tree = P("spTree", group, P("grpSpPr"), *shapes)
    for number, name in enumerate(tree.iter(P.tag("cNvPr")), 1):
        name.set("id", str(number))
    filled = [P("bg", P("bgPr", _fill(background), A("effectLst")))] if background else []
    return P("cSld", *filled, tree, **named)


def _placeholder(
    kind: str, index: int, language: Language, place: Sequence[int] = (), *levels: Element, anchor: str | None = None
) -> Element:
    """Without a place, it takes the master's."""
    mark = P("ph", **({} if kind == "obj" else {"type": kind}), **({"idx": index} if index else {}))
    names = P("nvSpPr", P("cNvPr", name=f"{kind} {index}"), P("cNvSpPr", A("spLocks", noGrp=1)), P("nvPr", mark))
    frame = A("bodyPr", A("normAutofit"), lIns=0, rIns=0, anchor=anchor) if anchor else A("bodyPr")
    if kind == "sldNum":
        words = [A("fld", A("t", "‹#›"), id="{7D1B5C52-3E0A-4F6B-9A41-2C8E60D7F913}", type="slidenum")]
    else:
        words = [] if kind in ("dt", "ftr") else [A("r", A("t", _PROMPTS["text" if index else "title"][language]))]
    text = P("txBody", frame, A("lstStyle", *levels), A("p", *words))
    return P("sp", names, outline_of(_box(place)) if place else P("spPr"), text)


def _block(colour: str, place: Sequence[int], corners: Sequence[tuple[int, int]] = (), opacity: int = 100) -> Element:
    """A rectangle, or a polygon whose corners are in hundredths of it."""
    outline = outline_of(_box(place), _fill(colour, *([A("alpha", val=opacity * 1000)] if opacity < 100 else [])))
    if corners:
        steps = (A("lnTo" if at else "moveTo", A("pt", x=x, y=y)) for at, (x, y) in enumerate(corners))
        outline[1] = A("custGeom", A("pathLst", A("path", *steps, A("close"), w=100, h=100)))
    outline.append(A("ln", A("noFill")))
    return P("sp", P("nvSpPr", P("cNvPr", name="Decoration"), P("cNvSpPr"), P("nvPr", userDrawn=1)), outline)


def _type(size: int, colour: str, font: str | None = None, tint: int = 100, **look: int) -> Element:
    faces = {"latin": "lt", "ea": "ea", "cs": "cs"} if font else {}
    lighter = [A("lumMod", val=tint * 1000), A("lumOff", val=(100 - tint) * 1000)] if tint < 100 else []
    fonts = (A(script, typeface=f"+{font}-{short}") for script, short in faces.items())
    return A("defRPr", _fill(colour, *lighter), *fonts, sz=size * 100, **look)


def _fill(colour: str, *changes: Element) -> Element:
    return A("solidFill", A("schemeClr", *changes, val=colour))


def _box(place: Sequence[int]) -> Box:
    return Box(*(length * POINT for length in place))
