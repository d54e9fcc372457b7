"""The tables and charts of a slide, and the names by which a model tells them apart."""

from collections import Counter
from collections.abc import Iterator

from bridge.ooxml.document_package import children
from bridge.ooxml.xml import Element, find_all, is_on, local_name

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
    return next((placeholder.get("type", "body") for placeholder in find_all(shape, "*", "nvPr", "ph")), "")


def named_frames(slide: Element) -> dict[str, Element]:
    """A lone one is Table or Chart. Several are Table 1, Table 2 and so on."""
    contents = ((shape, each) for shape in shapes_in(slide) for each in find_all(shape, "graphic", "graphicData", "*"))
    kinds = {shape: _KINDS[local_name(each)] for shape, each in contents if local_name(each) in _KINDS}
    totals, seen, named = Counter(kinds.values()), Counter[str](), {}
    for shape, kind in kinds.items():
        seen[kind] += 1
        named[f"{kind} {seen[kind]}" if totals[kind] > 1 else kind] = shape
    return named
