"""A PDF form's fields. A field holds a value, and its widgets show that on the pages."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntFlag
from typing import Any

from pypdf.generic import ArrayObject, DictionaryObject, StreamObject

from bridge.pdf.writing.canvas import Area, area_of
from bridge.pdf.writing.document import fields_of
from bridge.pdf.writing.objects import dictionaries, entry, items, put, resolved

OFF = "/Off"
_HIDDEN = 2


class Flag(IntFlag):
    READ_ONLY = 1
    MULTILINE = 1 << 12
    PASSWORD = 1 << 13
    RADIO = 1 << 15
    PUSH_BUTTON = 1 << 16
    DROP_DOWN = 1 << 17
    EDITABLE = 1 << 18
    SEVERAL_CHOICES = 1 << 21
    COMB = 1 << 24


@dataclass(frozen=True, eq=False)
class Widget:
    annotation: DictionaryObject
    page: int
    """From 1."""
    area: Area
    form: DictionaryObject

    def inherited(self, key: str) -> Any:
        values = (entry(owner, key) for owner in (*fields_of(self.annotation), self.form))
        return next((value for value in values if value is not None), None)

    @property
    def is_hidden(self) -> bool:
        return bool(int(entry(self.annotation, "/F") or 0) & _HIDDEN)

    @property
    def states(self) -> list[str]:
        """Those of a box for which it has an appearance."""
        drawn = entry(self.annotation, "/AP", "/N")
        return list(drawn) if isinstance(drawn, DictionaryObject) and not isinstance(drawn, StreamObject) else []

    @property
    def on_state(self) -> str:
        return next((state for state in self.states if state != OFF), "/Yes")


@dataclass(eq=False)
class Field:
    name: str
    widgets: list[Widget] = field(default_factory=list)

    def setting(self, key: str) -> Any:
        return self.widgets[0].inherited(key)

    def has(self, flag: Flag) -> bool:
        return bool(int(self.setting("/Ff") or 0) & flag)

    @property
    def is_box(self) -> bool:
        return bool(self.setting("/FT") == "/Btn")

    @property
    def names(self) -> list[str]:
        """Its tooltip, its whole name, and the last part of that."""
        names = (_text(self.setting("/TU")), self.name, self.name.rpartition(".")[2].removesuffix("[0]"))
        return list(dict.fromkeys(filter(None, names)))

    @property
    def options(self) -> list[tuple[str, str]]:
        """Each as it is shown, and as it is stored."""
        listed = self.setting("/Opt")
        pairs = (each if isinstance(each, ArrayObject) else [each] for each in map(resolved, listed or []))
        return [(_text(resolved(pair[-1])), _text(resolved(pair[0]))) for pair in pairs if pair]

    @property
    def text(self) -> str:
        shown = {stored: words for words, stored in self.options}
        values = map(_text, items(self._owners()[0], "/V"))
        return "\n".join(shown.get(value, value) for value in values)

    def store(self, **entries: object) -> None:
        """Rich text and the places of earlier choices would be shown instead of a new value, so they go."""
        for owner in self._owners():
            owner.pop("/RV", None)
            owner.pop("/I", None)
            put(owner, **entries)

    def _owners(self) -> list[DictionaryObject]:
        """One, unless the form repeats a field by giving its name to another."""
        return [next(each for each in fields_of(widget.annotation) if "/T" in each) for widget in self.widgets]


def fields_on(pages: Sequence[DictionaryObject], form: DictionaryObject) -> list[Field]:
    """Those that take a value, so no buttons or signatures."""
    fields: dict[str, Field] = {}
    for number, page in enumerate(pages, 1):
        for annotation in dictionaries(page, "/Annots"):
            if entry(annotation, "/Subtype") == "/Widget" and (area := area_of(annotation, "/Rect")):
                name = ".".join(_text(entry(each, "/T")) for each in fields_of(annotation)[::-1] if "/T" in each)
                fields.setdefault(name, Field(name)).widgets.append(Widget(annotation, number, area, form))
    return [
        each
        for each in fields.values()
        if each.name and each.setting("/FT") in ("/Tx", "/Ch", "/Btn") and not each.has(Flag.PUSH_BUTTON)
    ]


def _text(value: object) -> str:
    if isinstance(value, StreamObject):
        value = value.get_data()
    if isinstance(value, bytes):
        return value.decode("utf-16" if value.startswith(b"\xfe\xff") else "utf-8-sig", "replace")
    return str(value) if isinstance(value, str) else ""
