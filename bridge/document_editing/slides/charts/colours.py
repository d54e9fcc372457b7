"""Colours for the series and slices that a chart gains."""

from collections.abc import Sequence
from typing import cast

from bridge.charts.native.slide import accent
from bridge.ooxml import xml
from bridge.ooxml.xml import Element, find_all, local_name

_COLOURS = ("{*}srgbClr", "{*}schemeClr", "{*}sysClr", "{*}prstClr")

_Key = tuple[str, ...]


class Colours:
    def __init__(self, theme: Element | None) -> None:
        """The theme tells when a colour that is spelled out, as LibreOffice does, is one of its own."""
        scheme = [] if theme is None else find_all(theme, "themeElements", "clrScheme", "*")
        self._codes = {local_name(each): each[0].get("val", "") for each in scheme if len(each)}

    def of(self, element: Element) -> _Key:
        """Of a series or a point. One that names none gets the theme's by its number."""
        looks = [*find_all(element, "spPr"), *find_all(element, "marker", "spPr")]
        named = [colour for look in looks for colour in look.iter(*_COLOURS)]
        return self._key(named[0] if named else accent(int(find_all(element, "idx")[0].get("val", 0))))

    def another(self, model: Element, others: Sequence[Element], number: int) -> Element:
        """A copy with this number, in the first of the theme's colours that none of the others has."""
        twin, taken, own = xml.copy(model), set(map(self.of, others)), self.of(model)
        xml.remove(find_all(twin, "extLst"))
        find_all(twin, "idx")[0].set("val", str(number))
        free = next((at for at in range(len(others) + 1) if self._key(accent(at)) not in taken), number)
        for colour in [each for each in twin.iter(*_COLOURS) if self._key(each) == own]:
            cast(Element, colour.getparent()).replace(colour, accent(free))
        return twin

    def _key(self, colour: Element) -> _Key:
        values = (each.get("val", "") for each in colour.iter())
        return tuple(self._codes.get(value, value).lower() for value in values)
