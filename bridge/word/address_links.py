"""Links that show their own address, as a typed web or mail address does. Their words and their target must agree."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from bridge.ooxml.editable import EditablePackage
from bridge.ooxml.package import LINK_ID
from bridge.ooxml.xml import Element
from bridge.word.fields import Field, fields_in
from bridge.word.markup import W
from bridge.word.stories import Story

_ADDRESS = re.compile(r'[^\s"\\]+\.[^\s"\\]+')  # With nothing that could end the address in a field's code.


@dataclass(frozen=True)
class _Link:
    element: Element
    shown: str
    target: str
    field: Field | None = None


class AddressLinks:
    """Those of one story, as they were when it was made."""

    def __init__(self, package: EditablePackage, story: Story) -> None:
        self._package, self._story = package, story
        links = (link for link in self._links() if _ADDRESS.fullmatch(link.shown) and link.shown in link.target)
        self._as_they_were = {link.element: link.shown for link in links}

    def have_changed(self) -> bool:
        return bool(self._changed())

    def follow_their_words(self) -> None:
        for link in self._changed():
            scheme = r"(?:\w+://)?" if "://" in link.shown else ""  # The new words may bring their own.
            before, after = re.split(scheme + re.escape(self._as_they_were[link.element]), link.target, maxsplit=1)
            target = before + link.shown + after
            if link.field:
                link.field.set_instruction(target)
                continue
            old_id, part = link.element.get(LINK_ID, ""), self._story.part
            link.element.set(LINK_ID, self._package.link(part, "hyperlink", target, is_external=True))
            if all(each.get(LINK_ID) != old_id for each in self._story.root.iter()):
                self._package.unlink(part, {old_id})

    def _changed(self) -> list[_Link]:
        links = (link for link in self._links() if _ADDRESS.fullmatch(link.shown)) if self._as_they_were else ()
        return [link for link in links if self._as_they_were.get(link.element, link.shown) != link.shown]

    def _links(self) -> Iterator[_Link]:
        elements = [each for each in self._story.root.iter(f"{W}hyperlink") if LINK_ID in each.attrib]
        targets = {link.id: link.target for link in self._package.links(self._story.part)} if elements else {}
        for element in elements:
            yield _Link(element, _words(element.iter(f"{W}t")), targets.get(element.get(LINK_ID, ""), ""))
        for field in fields_in(self._story.root):
            if field.kind == "HYPERLINK":
                yield _Link(field.start, _words(field.result), field.instruction, field)


def _words(texts: Iterable[Element]) -> str:
    return "".join(text.text or "" for text in texts).strip()
