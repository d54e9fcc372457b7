"""The styles that come with Deskhand: a plain business style, and GB/T 9704-2012 for official documents."""

from dataclasses import replace
from importlib.resources import files
from string import Template

from bridge.language import Language
from bridge.ooxml import xml
from bridge.ooxml.xml import Element
from bridge.render.structure import Marker
from bridge.word.house_styles import names
from bridge.word.house_styles.house_style import HouseStyle
from bridge.word.house_styles.looks import StyleSheet
from bridge.word.house_styles.parts import A4, Parts
from bridge.word.house_styles.roles import HEADINGS, Role
from bridge.word.markup import find_every, value_of, w
from bridge.word.properties import set_properties

# Lengths are in twentieths of a point, as Word counts them.
LIST_INDENT = 420
LIST_DEPTHS = range(9)
TITLE_AS_HEADING = {role: f"heading {level}" for level, role in enumerate((Role.TITLE, *HEADINGS[:-1]), 1)}
"""The styles of a document whose title is its only Heading 1."""

_LIST_FORMATS: dict[Marker, str] = {"bullet": "bullet", "number": "decimal", "letter": "upperLetter"}
_BULLETS = "•◦▪"
# What business.xml leaves open. The fonts are ones that every copy of Windows has.
_TYPOGRAPHY: dict[Language, dict[str, object]] = {
    "en": {"latin": "Arial", "hint": "default", "line": 280, "heading": "1F3552"}
    | {"body": "left", "title": "left", "signature": "left"},
    "zh": {"latin": "Times New Roman", "hint": "eastAsia", "line": 380, "heading": "auto"}
    | {"body": "both", "title": "center", "signature": "right"},
}
_SIZES: dict[Language, int] = {"en": 21, "zh": 22}
_OFFICIAL_SIZE = 32  # 三号, in half points.
_OFFICIAL_CHARACTER = 315  # A little closer than its size, for 28 to a line of 156 mm.


def shipped_style(name: str | None, language: Language) -> HouseStyle:
    if name is None:
        return _business_with_plain_headings(language)
    return _official() if names.is_official(name) else _business(language)


def definitions(language: Language, size: int, *, is_official: bool = False) -> StyleSheet:
    """For body text of this size, in half points. gb9704.xml has only the styles that differ from business.xml."""
    character = _OFFICIAL_CHARACTER if is_official else size * 10
    values = _TYPOGRAPHY[language] | {f"chars{n}": n * character for n in range(1, 5)}
    indent = 2 if language == "zh" else 0
    values |= {"size": size, "indent": indent * character, "indentChars": indent * 100}
    values |= {"attachments": (indent + 3) * character, "attachmentsContinued": (indent + 4) * character}

    def read(name: str) -> Element:
        return xml.parse(Template(files(__package__).joinpath(name).read_text("utf-8")).substitute(values).encode())

    sheet = StyleSheet(read("business.xml"))
    if is_official:
        official = read("gb9704.xml")
        set_properties(sheet.root, *find_every(official, "docDefaults"))
        for style in find_every(official, "style"):
            set_properties(sheet[value_of(style, "name") or ""], *list(style)[1:])
    return sheet


def list_definitions(indent: int = 0) -> dict[Marker, Element]:
    """With an `indent`, items are set as paragraphs are, whose later lines go back to the margin."""
    return {marker: _list_definition(marker, indent) for marker in _LIST_FORMATS}


def official_heading_numbers() -> Element:
    forms = (("chineseCounting", "%1、"), ("chineseCounting", "（%2）"), ("decimal", "%3."), ("decimal", "（%4）"))
    levels = (
        w(
            "lvl",
            w("start", val=1),
            w("numFmt", val=form),
            w("suff", val="nothing"),
            w("lvlText", val=text),
            w("pPr", w("ind", firstLine=2 * _OFFICIAL_CHARACTER)),
            ilvl=depth,
        )
        for depth, (form, text) in enumerate(forms)
    )
    return w("abstractNum", w("multiLevelType", val="multilevel"), *levels)


def _business(language: Language) -> HouseStyle:
    margins = w("pgMar", **dict.fromkeys(("top", "right", "bottom", "left"), 1304), header=680, footer=680, gutter=0)
    source = _file_of(definitions(language, _SIZES[language]))
    return HouseStyle(source, w("sectPr", _a4(), margins), list_definitions(), is_shipped=True)


def _business_with_plain_headings(language: Language) -> HouseStyle:
    """Where no style is asked for, # is Heading 1. So each level takes the look of the one above it."""
    style = _business(language)
    sheet = style.source.style_sheet()
    moved = {name: sheet.look(role.value) for role, name in TITLE_AS_HEADING.items()}
    for level, (name, look) in enumerate(moved.items()):
        sheet.define(name, look.changed([w("outlineLvl", val=level)]))
    return replace(style, names=TITLE_AS_HEADING, keeps_heading_levels=True)


def _official() -> HouseStyle:
    """The text area is 156 by 225 mm, 37 mm from the top and 28 mm from the binding. It has 22 lines of 28 characters,
    and the dashes of the page number are 7 mm under it."""
    margins = w("pgMar", top=2098, right=1474, bottom=1984, left=1587, header=851, footer=1417, gutter=0)
    grid = w("docGrid", type="lines", linePitch=579)
    source = _file_of(definitions("zh", _OFFICIAL_SIZE, is_official=True))
    # Windows does not come with the title's font. This tells Word what to use on a PC that lacks it.
    substitute = (w("altName", val="宋体"), w("charset", val="86"), w("family", val="roman"))
    source.root("fontTable").append(w("font", *substitute, name="方正小标宋简体"))
    source.root("settings").insert(0, w("characterSpacingControl", val="compressPunctuation"))
    lists = list_definitions(2 * _OFFICIAL_CHARACTER)
    return HouseStyle(source, w("sectPr", _a4(), margins, grid), lists, is_official=True, is_shipped=True)


def _a4() -> Element:
    return w("pgSz", w=A4[0], h=A4[1], orient="portrait")


def _file_of(sheet: StyleSheet) -> Parts:
    parts = Parts.blank()
    parts.root("styles").extend(sheet.root)
    return parts


def _list_definition(marker: Marker, indent: int) -> Element:
    def level(depth: int) -> Element:
        number = f"（%{depth + 1}）" if indent and depth % 2 and marker == "number" else f"%{depth + 1}."
        hanging = w("ind", left=LIST_INDENT * (depth + 1), hanging=LIST_INDENT)
        return w(
            "lvl",
            w("start", val=1),
            w("numFmt", val=_LIST_FORMATS[marker]),
            w("suff", val="space" if marker == "bullet" else "nothing") if indent else None,
            w("lvlText", val=_BULLETS[depth % len(_BULLETS)] if marker == "bullet" else number),
            w("lvlJc", val="left"),
            w("pPr", w("ind", left=0, firstLine=indent) if indent else hanging),
            w("rPr", w("rFonts", ascii="Arial", hAnsi="Arial", hint="default")) if marker == "bullet" else None,
            ilvl=depth,
        )

    return w("abstractNum", w("multiLevelType", val="multilevel"), *map(level, LIST_DEPTHS))
