"""A note, a comment or a picture's data goes with the mark that refers to it, or it would stay in the file unseen."""

from collections.abc import Sequence

from bridge.ooxml import xml
from bridge.ooxml.editable import EditablePackage
from bridge.ooxml.package import RELATIONSHIPS, Package
from bridge.ooxml.xml import Element
from bridge.word.file import WordFile
from bridge.word.markup import ID, W
from bridge.word.revisions.comments import REFERENCE, remove_comments
from bridge.word.stories import Story

_NAMED_IN_TEXT = (
    *("image", "hdphoto", "hyperlink", "chart", "chartEx", "oleObject", "package"),
    *("diagramData", "diagramLayout", "diagramQuickStyle", "diagramColors", "diagramDrawing"),
)
_ANY_OLDER_SHAPE, _OLDER_LINK_ID = "{urn:schemas-microsoft-com:vml}*", "{urn:schemas-microsoft-com:office:office}relid"


class Notes:
    """Those that were referred to when it was made."""

    def __init__(self, file: WordFile, stories: Sequence[Story]) -> None:
        self._file, self._roots = file, [story.root for story in stories]
        self._as_opened = self._references()

    def remove_orphans(self) -> None:
        if not (gone := self._as_opened - self._references()):
            return
        for story in self._file.stories("footnotes", "endnotes"):
            xml.remove(note for note in story.root if (f"{note.tag}Reference", note.get(ID, "")) in gone)
        gone = self._as_opened - self._references()  # A note may have had comments.
        remove_comments(self._file, {comment for tag, comment in gone if tag == REFERENCE}, self._roots)

    def _references(self) -> set[tuple[str, str]]:
        tags = (f"{W}footnoteReference", f"{W}endnoteReference", REFERENCE)
        return {(mark.tag, mark.get(ID, "")) for root in self._roots for mark in root.iter(*tags)}


def remove_unused_links(package: EditablePackage, story: Story) -> None:
    """With the parts that only they lead to. One that the file came with unused stays."""
    ids = {link.id for link in package.links(story.part) if link.kind in _NAMED_IN_TEXT}
    if not ids or not (unused := ids - _named_links(package, story.part, story.root)):
        return
    if story.part in (source := Package(package.archive)):
        unused -= {link.id for link in source.links(story.part)} - _named_links(
            source, story.part, source.xml(story.part)
        )
    reachable = package.reachable()
    package.unlink(story.part, unused)
    for part in reachable - package.reachable():
        package.drop(part)


def _named_links(package: Package, part: str, root: Element) -> set[str]:
    """A diagram's drawing is named by its data."""
    named = set(xml.attribute_values(root, RELATIONSHIPS, "*"))
    named.update(each.get(_OLDER_LINK_ID, "") for each in root.iter(_ANY_OLDER_SHAPE))
    data = (link.part for link in package.links(part) if link.kind == "diagramData" and link.id in named)
    return named | {each.get("relId", "") for name in data for each in package.xml(name).iter("{*}dataModelExt")}
