"""Word's fields, such as MERGEFIELD and PAGE, in both of the ways that it stores them.

A simple field is one element around its result. A complex one is spread over runs: a mark where it begins, its
instruction, a mark that separates that from its result, and a mark where it ends. Complex fields may be nested.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain

from bridge.ooxml import xml
from bridge.ooxml.escapes import storable
from bridge.ooxml.symbols import SYMBOL_FONTS, symbol
from bridge.ooxml.xml import Element, local_name
from bridge.word.markup import VALUE, W, ancestor, find, find_every, is_on, replace, value_of, w

_SIMPLE, _MARK, _INSTRUCTION, _TEXT = (W + name for name in ("fldSimple", "fldChar", "instrText", "t"))
_SYMBOL = re.compile(r'(?i)SYMBOL\s+(\d{1,5})\b(?:.*?\\f\s*"([^"]+)")?')
_BUTTON = re.compile(r"(?i)MACROBUTTON\s+\S+\s+(.+)")
_OVERLAY = re.compile(r"(?i)EQ\b.*?\\o(?:\s*\\a.)?\s*\((.*?)(?:[,;]([^,;]*))?\)$")
_FRACTION = re.compile(r"(?i)EQ\s+([^\\]*)\\f\s*\(([^\\]*)[,;]([^\\]*)\)")
_LONGEST_DRAWING = 300  # The patterns above are slow on a far longer instruction.
_TICKS = {"√": "☑", "✓": "☑", "✔": "☑", "×": "☒"}


@dataclass
class Field:
    start: Element
    instruction: str = ""
    outer: "Field | None" = None
    code: list[Element] = field(default_factory=list)
    """Its instruction's pieces and its later marks."""
    result: list[Element] = field(default_factory=list)
    """The texts that it last showed."""
    unshown: list[Element] = field(default_factory=list)
    """Texts amid its instruction, such as the results of the fields that are nested there."""

    @property
    def kind(self) -> str:
        return next(iter(self.instruction.upper().split()), "")

    def set_instruction(self, instruction: str) -> None:
        pieces = [element for element in self.code if element.tag == _INSTRUCTION]
        for at, piece in enumerate(pieces):
            piece.text = "" if at else instruction
        if not pieces:
            self.start.set(f"{W}instr", instruction)

    def unlink(self) -> list[Element]:
        """Leave only its result, as ordinary text. That has at least one piece."""
        is_simple = self.start.tag == _SIMPLE
        if not self.result:
            self.result.append(text := w("t"))
            self.start.addprevious(w("r", text) if is_simple else text)
        replace(self.start, *find_every(self.start, "r"))
        xml.remove([*self.code, *self.unshown])
        return self.result


def fields_in(root: Element) -> list[Field]:
    """In the order in which they end."""
    has_fields = next(root.iter(_SIMPLE, _MARK), None) is not None
    return list(_fields(root)) if has_fields else []


def drawn_at(mark: Element) -> str:
    """What a field with no result shows, if it begins at this mark. Word's XML of 2003 has the same names."""
    if len(mark) and (value := _form_value(mark)):
        return value
    if "begin" not in mark.values() or (run := mark.getparent()) is None:
        return ""
    instruction = ""
    for each in chain(mark.itersiblings(), chain.from_iterable(run.itersiblings())):
        if (name := local_name(each)) == "instrText":
            instruction += each.text or ""
        elif name == "t" or (name == "fldChar" and "separate" not in each.values()):
            return drawn_by(instruction) if "end" in each.values() else ""
    return ""


def drawn_by(instruction: str) -> str:
    """Some fields have what they show in their instruction. Chinese Word puts a tick in a box as EQ \\o\\ac(□,√)."""
    instruction = instruction.strip()[:_LONGEST_DRAWING]
    if found := _SYMBOL.match(instruction):
        return symbol(int(found[1]), found[2]) if found[2] in SYMBOL_FONTS else storable(chr(int(found[1])))
    if found := _BUTTON.match(instruction):
        return found[1]
    if found := _FRACTION.match(instruction):
        return f"{found[1].strip()} ({found[2]})/({found[3]})".lstrip()
    if found := _OVERLAY.match(instruction):
        frame, text = sorted((found[1].strip(), (found[2] or "").strip()), key=lambda each: each in _TICKS)
        if "\\" in frame:  # A pronunciation, raised above the text.
            return text
        if frame in ("□", "○", "△", "◇") and text:
            return _TICKS.get(text, f"({text})")
        return frame + text
    return ""


def _form_value(mark: Element) -> str:
    """The older kind of form keeps a tick or a choice in the mark where its field begins."""
    if (box := find(mark, "ffData/checkBox")) is not None:
        return "☑" if is_on(value_of(box, "checked") or value_of(box, "default")) else "☐"
    choices = [entry.get(VALUE, "") for entry in find_every(mark, "ffData/ddList/listEntry")]
    chosen = int(value_of(mark, "ffData/ddList/result") or 0)
    return choices[chosen] if 0 <= chosen < len(choices) else ""


def _fields(root: Element) -> Iterator[Field]:
    begun: list[Field] = []
    in_instruction: list[Field] = []  # Those of `begun` whose result has not started.
    for element in root.iter(_SIMPLE, _MARK, _INSTRUCTION, _TEXT):
        inner, tag = begun[-1] if begun else None, element.tag
        if tag == _SIMPLE:
            yield Field(element, element.get(f"{W}instr", ""), inner, result=list(element.iter(_TEXT)))
        elif tag == _TEXT:
            # Only within its paragraph, so that a field with a mark missing can't hide the pages that follow.
            if in_instruction and ancestor(element, "p") is ancestor(in_instruction[-1].start, "p"):
                in_instruction[-1].unshown.append(element)
            elif inner:
                inner.result.append(element)
        elif ancestor(element, "del") is not None:
            continue
        elif element.get(f"{W}fldCharType") == "begin":
            begun.append(Field(element, outer=inner))
            in_instruction.append(begun[-1])
        elif inner:
            inner.code.append(element)
            if tag == _INSTRUCTION:
                inner.instruction += element.text or ""
            elif in_instruction and in_instruction[-1] is inner:
                in_instruction.pop()
            if element.get(f"{W}fldCharType") == "end":
                yield begun.pop()
