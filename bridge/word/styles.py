"""What a Word paragraph or run inherits from its styles."""

import re
from collections.abc import Iterator

from bridge.ooxml.xml import Element
from bridge.word.markup import W, find_every, value_of

_HEADING = re.compile(r"(?i)heading ([1-9])|title")
_BODY_TEXT = 9


class Styles:
    def __init__(self, root: Element) -> None:
        self.root = root
        self._by_id = {style.get(f"{W}styleId"): style for style in find_every(root, "style")}
        self._inherited: dict[tuple[str | None, str], str | None] = {}

    def setting(self, style: str | None, path: str) -> str | None:
        """From the style itself, or from the nearest that it is based on."""
        if (style, path) not in self._inherited:
            values = (value_of(base, path) for base in self.with_bases(style))
            self._inherited[style, path] = next(filter(None, values), None)
        return self._inherited[style, path]

    def id_of(self, name: str) -> str | None:
        """Of the style with this name, in any letter case."""
        names = ((style_id, value_of(style, "name") or "") for style_id, style in self._by_id.items())
        return next((style_id for style_id, own in names if own.casefold() == name.casefold()), None)

    def heading_level(self, style: str | None, outline_level: str | None) -> int:
        """From 1, or 0 for body text. A style's id follows Word's language, but its name does not."""
        if outline_level:
            return int(outline_level) + 1 if int(outline_level) < _BODY_TEXT else 0
        named = _HEADING.fullmatch(self.setting(style, "name") or "")
        return int(named[1] or 1) if named else 0

    def with_bases(self, style: str | None) -> Iterator[Element]:
        seen: set[str | None] = {None}
        while style not in seen and style in self._by_id:
            seen.add(style)
            yield self._by_id[style]
            style = value_of(self._by_id[style], "basedOn")
