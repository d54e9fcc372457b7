"""The properties of a paragraph, a run, a row or a cell. Word calls a file unreadable if they are out of order."""

from bridge.ooxml import xml
from bridge.ooxml.xml import Element, local_name
from bridge.word.markup import W, find, w

ORDERS = {
    "pPr": [
        "pStyle",
        "keepNext",
        "keepLines",
        "pageBreakBefore",
        "framePr",
        "widowControl",
        "numPr",
        "suppressLineNumbers",
        "pBdr",
        "shd",
        "tabs",
        "suppressAutoHyphens",
        "kinsoku",
        "wordWrap",
        "overflowPunct",
        "topLinePunct",
        "autoSpaceDE",
        "autoSpaceDN",
        "bidi",
        "adjustRightInd",
        "snapToGrid",
        "spacing",
        "ind",
        "contextualSpacing",
        "mirrorIndents",
        "suppressOverlap",
        "jc",
        "textDirection",
        "textAlignment",
        "textboxTightWrap",
        "outlineLvl",
        "divId",
        "cnfStyle",
        "rPr",
        "sectPr",
        "pPrChange",
    ],
    "rPr": [
        "ins",
        "del",
        "moveFrom",
        "moveTo",
        "rStyle",
        "rFonts",
        "b",
        "bCs",
        "i",
        "iCs",
        "caps",
        "smallCaps",
        "strike",
        "dstrike",
        "outline",
        "shadow",
        "emboss",
        "imprint",
        "noProof",
        "snapToGrid",
        "vanish",
        "webHidden",
        "color",
        "spacing",
        "w",
        "kern",
        "position",
        "sz",
        "szCs",
        "highlight",
        "u",
        "effect",
        "bdr",
        "shd",
        "fitText",
        "vertAlign",
        "rtl",
        "cs",
        "em",
        "lang",
        "eastAsianLayout",
        "specVanish",
        "oMath",
        "rPrChange",
    ],
    "trPr": [
        "cnfStyle",
        "divId",
        "gridBefore",
        "gridAfter",
        "wBefore",
        "wAfter",
        "cantSplit",
        "trHeight",
        "tblHeader",
        "tblCellSpacing",
        "jc",
        "hidden",
        "ins",
        "del",
        "trPrChange",
    ],
    "tcPr": [
        "cnfStyle",
        "tcW",
        "gridSpan",
        "hMerge",
        "vMerge",
        "tcBorders",
        "shd",
        "noWrap",
        "tcMar",
        "textDirection",
        "tcFitText",
        "vAlign",
        "hideMark",
        "headers",
        "cellIns",
        "cellDel",
        "cellMerge",
        "tcPrChange",
    ],
}


def properties_of(owner: Element) -> Element:
    """Of a p, an r, a tr or a tc, or of a paragraph's mark if given its pPr. They are added if they are missing."""
    if owner.tag == f"{W}pPr":
        return property_of(owner, "rPr")
    name = f"{local_name(owner)}Pr"
    if (found := find(owner, name)) is None:
        owner.insert(int(find(owner, "tblPrEx") is not None), found := w(name))
    return found


def property_of(properties: Element, name: str) -> Element:
    """It is added, with no attributes, if it is missing."""
    found = find(properties, name)
    return set_property(properties, w(name)) if found is None else found


def set_property(properties: Element, new: Element) -> Element:
    """In the place of any of the same name."""
    name, kind = local_name(new), local_name(properties)
    remove_properties(properties, name)
    if name == f"{kind}Change":  # After those of newer versions of Word too.
        properties.append(new)
        return new
    order = ORDERS[kind]
    earlier = {W + each for each in order[: order.index(name)]}
    properties.insert(max((at for at, each in enumerate(properties, 1) if each.tag in earlier), default=0), new)
    return new


def remove_properties(properties: Element, *names: str) -> None:
    xml.remove(each for name in names for each in properties.iterchildren(W + name))
