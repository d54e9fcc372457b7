"""A content control's settings: what it is called, what kind of value it takes, and which it has."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from bridge.ooxml import xml
from bridge.ooxml.xml import Element, local_name
from bridge.word.markup import VALUE, W14, W, find, find_every, is_on, value_of, w
from bridge.word.paragraphs import shows_prompt

_KINDS = ("text", "date", "dropDownList", "comboBox", "checkbox", "picture")
_WRAPPERS = (
    "docPartObj",
    "docPartList",
    "group",
    "repeatingSection",
    "repeatingSectionItem",
    "citation",
    "bibliography",
    "equation",
)


@dataclass(frozen=True)
class ContentControl:
    element: Element

    @property
    def kind(self) -> str:
        """The name of the setting that says it, or richText."""
        names = map(local_name, find_every(self.element, "sdtPr/*"))
        return next((name for name in names if name in _KINDS + _WRAPPERS), "richText")

    @property
    def names(self) -> list[str]:
        """Its title and its tag. Google Docs puts a tag of its own on ordinary text."""
        names = (each.get(VALUE, "") for path in ("alias", "tag") for each in find_every(self.element, f"sdtPr/{path}"))
        return [name for name in dict.fromkeys(names) if name and not name.startswith("goog_")]

    @property
    def content(self) -> Element:
        if (content := find(self.element, "sdtContent")) is None:
            self.element.append(content := w("sdtContent"))
        return content

    @property
    def shows_prompt(self) -> bool:
        return shows_prompt(self.element)

    @property
    def prompt(self) -> str:
        return "".join(text.text or "" for text in self.element.iter(f"{W}t")) if self.shows_prompt else ""

    @property
    def is_locked(self) -> bool:
        return value_of(self.element, "sdtPr/lock") in ("contentLocked", "sdtContentLocked")

    @property
    def is_one_line(self) -> bool:
        return self.kind != "richText" and not is_on(self._settings.get(f"{W}multiLine"))

    @property
    def options(self) -> list[tuple[str, str]]:
        """Each as it is shown, and as it is stored. One that stores nothing is the prompt."""
        items = find_every(self.element, "sdtPr/*/listItem")
        stored = ((item, item.get(f"{W}value", item.get(f"{W}displayText", ""))) for item in items)
        return [(item.get(f"{W}displayText", value), value) for item, value in stored if value]

    @property
    def date_format(self) -> str:
        return value_of(self._settings, "dateFormat") or ""

    @property
    def is_ticked(self) -> bool:
        return any(is_on(each.get(f"{W14}val")) for each in self._settings.iter(f"{W14}checked"))

    def set_ticked(self, is_ticked: bool) -> tuple[str, str]:
        """Gives the character that shows it, and that character's font."""
        xml.find_or_insert(self._settings, "checked", ("checked",)).set(f"{W14}val", str(int(is_ticked)))
        state = self._settings.find(f"{W14}{'checkedState' if is_ticked else 'uncheckedState'}")
        if state is None or not (code := state.get(f"{W14}val")):
            return "☒" if is_ticked else "☐", ""
        return chr(int(code, 16)), state.get(f"{W14}font", "")

    def set_choice(self, stored: str) -> None:
        self._settings.set(f"{W}lastValue", stored)

    def set_date(self, day: date | None) -> str:
        """Gives it as the control's data holds it."""
        if day is None:
            self._settings.attrib.pop(f"{W}fullDate", "")
            return ""
        self._settings.set(f"{W}fullDate", moment := f"{day:%Y-%m-%dT%H:%M:%S}Z")
        return moment if value_of(self._settings, "storeMappedDataAs") in (None, "dateTime") else f"{day:%Y-%m-%d}"

    def unbind(self) -> None:
        xml.remove(xml.find_all(self.element, "sdtPr", "dataBinding"))

    @property
    def _settings(self) -> Element:
        """Those of its kind."""
        return next(iter(xml.find_all(self.element, "sdtPr", self.kind)), w("richText"))


def unfilled_in(root: Element) -> Iterator[tuple[str, list[str]]]:
    """The name and the options of each empty control, and of each drop-down list of the older kind."""
    for control in map(ContentControl, filter(shows_prompt, root.iter(f"{W}sdt"))):
        yield next(iter(control.names), control.prompt), [shown for shown, _ in control.options]
    for settings in root.iter(f"{W}ffData"):
        if options := [each.get(VALUE, "") for each in find_every(settings, "ddList/listEntry")]:
            yield next((each.get(VALUE, "") for each in find_every(settings, "name")), ""), options


def is_for_a_value(element: Element) -> bool:
    """Others only wrap a part of the document, such as its contents or a table."""
    control = ContentControl(element)
    if (
        control.kind in _WRAPPERS
        or next(element.iterdescendants(f"{W}sdt", f"{W}tr", f"{W}txbxContent"), None) is not None
    ):
        return False
    is_short = len(find_every(element, "sdtContent/p")) <= 1
    return control.kind != "richText" or control.shows_prompt or (bool(control.names) and is_short)
