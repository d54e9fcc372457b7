"""The properties of paragraphs, runs and styles, and what they come to once inheritance is worked out."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from bridge.ooxml import xml
from bridge.ooxml.xml import Element, local_name
from bridge.word.markup import MAIN, W, find, find_every, is_on, value_of, w
from bridge.word.properties import ORDERS, properties_of, set_properties

_NOT_A_LOOK = frozenset(
    (
        "pStyle",
        "rStyle",
        "rPr",
        "sectPr",
        "pPrChange",
        "rPrChange",
        "ins",
        "del",
        "moveFrom",
        "moveTo",
        "divId",
        "cnfStyle",
    )
)
_INHERITED_BY_ATTRIBUTE = ("rFonts", "ind", "spacing", "lang")
_OVERRIDES = {"ascii": "asciiTheme", "hAnsi": "hAnsiTheme", "eastAsia": "eastAsiaTheme", "firstLine": "hanging"}
_WORDS_DEFAULT_SIZE = 20


def merge(properties: Element, others: Iterable[Element]) -> None:
    """Lay `others` over them, as Word lays a style over its base."""
    for other in others:
        name = local_name(other)
        if name in _NOT_A_LOOK or other.tag != W + name or name not in ORDERS[local_name(properties)]:
            continue
        new, old = xml.copy(other), properties.find(other.tag)
        if old is not None and name in _INHERITED_BY_ATTRIBUTE:
            overridden = {W + loser for winner, loser in _OVERRIDES.items() if W + winner in new.attrib}
            for key, value in old.items():
                if key not in overridden and key not in new.attrib:
                    new.set(key, value)
        set_properties(properties, new)


def set_paragraph(paragraph: Element, *properties: Element) -> None:
    merge(properties_of(paragraph), properties)


def length(element: Element | None, attribute: str) -> int:
    """0 where it is missing, or is given in a unit."""
    try:
        return 0 if element is None else round(float(element.get(W + attribute, 0)))
    except ValueError:
        return 0


def standard_copy(element: Element) -> Element:
    """Without the extensions of newer programs, which the part that it goes into may not declare."""
    copy = xml.copy(element)
    xml.remove(each for each in copy.iter() if xml.namespace_of(each) != MAIN)
    for each in copy.iter():
        for name in [name for name in each.keys() if not str(name).startswith(W)]:  # noqa: SIM118 (it is no dict)
            del each.attrib[name]
    return copy


@dataclass(frozen=True)
class Look:
    paragraph: Element
    run: Element

    def changed(self, paragraph: Iterable[Element] = (), run: Iterable[Element] = ()) -> Self:
        """A copy, with these properties laid over its own."""
        look = type(self)(xml.copy(self.paragraph), xml.copy(self.run))
        merge(look.paragraph, paragraph)
        merge(look.run, run)
        return look

    @property
    def size(self) -> int:
        """In half points."""
        return length(find(self.run, "sz"), "val") or _WORDS_DEFAULT_SIZE

    @property
    def character(self) -> int:
        """The width of a Chinese character. Lengths are in twentieths of a point, as Word counts them."""
        return self.size * 10

    @property
    def line(self) -> int:
        spacing = find(self.paragraph, "spacing")
        if spacing is not None and spacing.get(f"{W}lineRule") in ("exact", "atLeast"):
            return max(length(spacing, "line"), self.character)
        return self.size * 13

    @property
    def is_bold(self) -> bool:
        return is_on(value_of(self.run, "b"))

    @property
    def font(self) -> str:
        """That of Chinese text."""
        fonts = find(self.run, "rFonts")
        return "" if fonts is None else fonts.get(f"{W}eastAsia", "")

    @property
    def alignment(self) -> str:
        return {"start": "left", "end": "right"}.get(given := value_of(self.paragraph, "jc") or "left", given)

    def indent(self, side: str) -> int:
        """`side` is left, right, firstLine or hanging. A number of characters counts before a length."""
        indents = find(self.paragraph, "ind")
        return length(indents, f"{side}Chars") * self.character // 100 or length(indents, side)


class StyleSheet:
    """A document's styles by name, since their ids differ with the language of the Word that saved it."""

    def __init__(self, root: Element) -> None:
        self.root = root
        styles = find_every(root, "style")
        self._by_id = {style.get(f"{W}styleId", ""): style for style in styles}
        self._by_name = {_key(style): style for style in styles}
        self._looks: dict[str, Look] = {}

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._by_name

    def __getitem__(self, name: str) -> Element:
        return self._by_name[name.lower()]

    def id(self, name: str) -> str:
        return self[name].get(f"{W}styleId", "")

    def name(self, style_id: str | None) -> str:
        """In lower case."""
        return _key(self._by_id[style_id]) if style_id in self._by_id else "normal"

    def look(self, name: str) -> Look:
        """With all that it inherits. It is kept, so a style that was asked about is changed only through `define`."""
        if name not in self._looks:
            defaults = (find_every(self.root, f"docDefaults/{kind}Default/{kind}/*") for kind in ("pPr", "rPr"))
            look = Look(w("pPr"), w("rPr")).changed(*defaults)
            for style in reversed(self.with_bases(name)):
                look = look.changed(find_every(style, "pPr/*"), find_every(style, "rPr/*"))
            self._looks[name] = look
        return self._looks[name]

    def with_bases(self, name: str) -> list[Element]:
        chain: list[Element] = []
        style = self._by_name.get(name.lower())
        while style is not None and style not in chain:
            chain.append(style)
            style = self._by_id.get(value_of(style, "basedOn") or "")
        return chain

    def define(self, name: str, look: Look) -> None:
        """Give a paragraph style this look, whatever it had."""
        if name not in self:
            self.take([w("style", w("name", val=name), w("qFormat"), type="paragraph", styleId=name.replace(" ", ""))])
        if "normal" in self and name.lower() != "normal":
            set_properties(self[name], w("basedOn", val=self.id("normal")))
        set_properties(self[name], xml.copy(look.paragraph), xml.copy(look.run))
        self._looks.clear()

    def take(self, styles: Iterable[Element], origin: "StyleSheet | None" = None) -> dict[str, str]:
        """Add another document's styles, each in the place of any of its name. Gives their new ids by their old.
        With its sheet as `origin`, they may also refer to styles that both documents have."""
        copies = [standard_copy(style) for style in styles]
        names = {style_id: _key(style) for style_id, style in origin._by_id.items()} if origin else {}
        ids = {style_id: self.id(name) for style_id, name in names.items() if name in self}
        for copy in copies:
            old_id, name = copy.get(f"{W}styleId", ""), _key(copy)
            if name in self:
                new_id = self.id(name)
                self.root.replace(self[name], copy)
            else:
                new_id = old_id
                while new_id in self._by_id:
                    new_id += "0"
                self.root.append(copy)
            copy.set(f"{W}styleId", new_id)
            ids[old_id], self._by_id[new_id], self._by_name[name] = new_id, copy, copy
        for copy in copies:
            rename_styles(copy, ids)
        self._looks.clear()
        return ids


def rename_styles(root: Element, ids: dict[str, str]) -> None:
    """A reference to a style that has no new id is dropped."""
    for reference in list(
        root.iter(*(W + name for name in ("basedOn", "next", "link", "pStyle", "rStyle", "tblStyle")))
    ):
        if new_id := ids.get(reference.get(f"{W}val", "")):
            reference.set(f"{W}val", new_id)
        else:
            xml.remove([reference])


def _key(style: Element) -> str:
    if style.get(f"{W}type") == "paragraph" and is_on(style.get(f"{W}default")):
        return "normal"
    return (value_of(style, "name") or style.get(f"{W}styleId", "")).lower()
