"""Making each copy in a bound file count its pages and lists from the start."""

from copy import deepcopy
from itertools import count

from bridge.word.fields import fields_in
from bridge.word.markup import VALUE, Element, W, child, swap, value_at, w
from bridge.word.writing.lists import restart

_IN_A_SECTION = (
    *("headerReference", "footerReference", "footnotePr", "endnotePr", "type"),
    *("pgSz", "pgMar", "paperSrc", "pgBorders", "lnNumType"),
)
_BEFORE_NUMBERING = ("pStyle", "keepNext", "keepLines", "pageBreakBefore", "framePr", "widowControl")


def start_afresh(section: Element) -> None:
    """On a new page, which is page 1, with footnote 1."""
    for kind in section.findall(f"{W}type"):
        if kind.get(VALUE) in ("continuous", "nextColumn"):
            swap(kind)
    pages = child(section, "pgNumType", after=_IN_A_SECTION)
    pages.set(f"{W}start", pages.get(f"{W}start", "1"))
    notes = child(section, "footnotePr", after=_IN_A_SECTION[:2])
    notes_restart = child(notes, "numRestart", after=("pos", "numFmt", "numStart"))
    notes_restart.set(VALUE, notes_restart.get(VALUE, "eachSect"))


def count_pages_by_section(story: Element) -> None:
    """For "page 1 of 2", where the whole file has 600."""
    for field in fields_in(story):
        if field.kind == "NUMPAGES":
            field.instruct(field.instruction.replace(field.instruction.split()[0], "SECTIONPAGES"))


class Lists:
    def __init__(self, numbering: Element, styles: Element) -> None:
        self._lists = {one.get(f"{W}numId"): one for one in numbering.iterfind(f"{W}num")}
        self._definitions = {one.get(f"{W}abstractNumId"): one for one in numbering.iterfind(f"{W}abstractNum")}
        self._of_style = {
            style.get(f"{W}styleId"): mark for style in styles if (mark := style.find(f"{W}pPr/{W}numPr")) is not None
        }
        self._unused = map(str, count(max((int(number or 0) for number in self._lists), default=0) + 1))

    def restart_in(self, story: Element) -> None:
        renewed: dict[str, str] = {}
        for properties in list(story.iter(f"{W}pPr")):
            of_style = self._of_style.get(value_at(properties, "pStyle"))
            if of_style is not None and properties.find(f"{W}numPr") is None:
                child(properties, "numPr", after=_BEFORE_NUMBERING).extend(deepcopy(of_style))
            for mark in properties.iterfind(f"{W}numPr/{W}numId"):
                if (number := mark.get(VALUE, "")) in self._lists:
                    renewed[number] = renewed.get(number) or self._restarted(self._lists[number])
                    mark.set(VALUE, renewed[number])

    def _restarted(self, original: Element) -> str:
        copy = deepcopy(original)
        copy.set(f"{W}numId", number := next(self._unused))
        if copy.find(f"{W}lvlOverride[@{W}ilvl='0']") is None:
            definition = self._definitions.get(value_at(copy, "abstractNumId"), w("abstractNum"))
            copy.insert(1, restart(0, value_at(definition, "lvl", "start") or 1))
        original.addnext(copy)
        return number
