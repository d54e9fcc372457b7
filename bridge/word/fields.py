"""Word's fields, such as MERGEFIELD and PAGE, in both of the ways that it stores them."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from bridge.word.markup import Element, W, swap, w


@dataclass
class Field:
    start: Element
    instruction: str = ""
    machinery: list[Element] = field(default_factory=list)
    shown: list[Element] = field(default_factory=list)
    """The texts of its last result."""
    within: "Field | None" = None

    @property
    def kind(self) -> str:
        return next(iter(self.instruction.upper().split()), "")

    def instruct(self, instruction: str) -> None:
        pieces = [element for element in self.machinery if element.tag == f"{W}instrText"]
        for at, piece in enumerate(pieces):
            piece.text = "" if at else instruction
        if not pieces:
            self.start.set(f"{W}instr", instruction)

    def unlink(self) -> list[Element]:
        """Leave only its result, as ordinary text. That has at least one piece."""
        is_simple = self.start.tag == f"{W}fldSimple"
        if not self.shown:
            self.shown.append(text := w("t"))
            self.start.addprevious(w("r", text) if is_simple else text)
        swap(self.start, *(self.start.iterfind(f"{W}r") if is_simple else ()))
        for element in self.machinery:
            swap(element)
        return self.shown


def fields_in(story: Element) -> list[Field]:
    return list(_fields(story))


def _fields(story: Element) -> Iterator[Field]:
    begun: list[Field] = []
    for element in story.iter(f"{W}fldSimple", f"{W}fldChar", f"{W}instrText", f"{W}t"):
        outer, step = begun[-1] if begun else None, element.get(f"{W}fldCharType")
        if element.tag == f"{W}fldSimple":
            yield Field(element, element.get(f"{W}instr", ""), shown=list(element.iter(f"{W}t")), within=outer)
        elif step == "begin":
            begun.append(Field(element, within=outer))
        elif outer and element.tag == f"{W}t":
            outer.shown.append(element)
        elif outer:
            outer.machinery.append(element)
            outer.instruction += (element.text or "") if step is None else ""
            if step == "end":
                yield begun.pop()
