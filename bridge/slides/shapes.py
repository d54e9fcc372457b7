"""A slide's shapes: which are placeholders, and the names by which a model tells its tables and charts apart."""

from collections import Counter
from collections.abc import Iterable, Iterator

from bridge.ooxml.document_package import children
from bridge.ooxml.xml import Element, find_all, is_on, local_name

TITLES = ("title", "ctrTitle")
FOOTERS = ("dt", "ftr", "sldNum")
_KINDS = {"tbl": "Table", "chart": "Chart"}


def shapes_in(group: Element) -> Iterator[Element]:
    """Those that show and can hold words, however deep in groups."""
    for shape in children(group):
        if is_on(find_all(shape, "*", "cNvPr"), "hidden"):
            continue
        if local_name(shape) in ("sp", "graphicFrame"):
            yield shape
        elif local_name(shape) in ("cSld", "spTree", "grpSp"):
            yield from shapes_in(shape)


def role_of(shape: Element) -> str:
    """Its kind of placeholder, if it is one."""
    return "" if (mark := placeholder_mark(shape)) is None else mark.get("type", "body")


def role_on_master(shape: Element) -> str:
    """A master has only a title, a body and footers."""
    role = role_of(shape)
    return "title" if role in TITLES else role if role in FOOTERS else "body"


def placeholder_mark(shape: Element) -> Element | None:
    return shape.find("./*/{*}nvPr/{*}ph")


def placeholder_behind(shape: Element, on_layout: Iterable[Element]) -> Element | None:
    """The one with the same index, or else of the same kind. LibreOffice gives a body no index."""
    if (mark := placeholder_mark(shape)) is None:
        return None
    indexes = {each: its.get("idx", "0") for each in on_layout if (its := placeholder_mark(each)) is not None}
    by_index = [each for each, index in indexes.items() if index == mark.get("idx", "0") != "0"]
    return next(iter(by_index or [each for each in indexes if role_on_master(each) == role_on_master(shape)]), None)


def named_frames(slide: Element) -> dict[str, Element]:
    """A lone one is Table or Chart. Several are Table 1, Table 2 and so on."""
    contents = ((shape, each) for shape in shapes_in(slide) for each in find_all(shape, "graphic", "graphicData", "*"))
    kinds = {shape: _KINDS[local_name(each)] for shape, each in contents if local_name(each) in _KINDS}
    totals, seen, named = Counter(kinds.values()), Counter[str](), {}
    for shape, kind in kinds.items():
        seen[kind] += 1
        named[f"{kind} {seen[kind]}" if totals[kind] > 1 else kind] = shape
    return named
