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
_USUAL_HOLDERS = ("{http://schemas.openxmlformats.org/drawingml/2006/main}blip", f"{W}hyperlink")
_ANY_OLDER_SHAPE, _OLDER_LINK_ID = "{urn:schemas-microsoft-com:vml}*", "{urn:schemas-microsoft-com:office:office}relid"


class References:
    """To footnotes, endnotes and comments, as they were when it was made."""

    def __init__(self, stories: Sequence[Story]) -> None:
        self._roots = [story.root for story in stories]
        self._as_opened = self._references()

    def remove_orphans(self, file: WordFile) -> None:
        if not self._as_opened or not (gone := self._as_opened - self._references()):
            return
        for story in file.stories("footnotes", "endnotes"):
            xml.remove(note for note in story.root if (f"{note.tag}Reference", note.get(ID, "")) in gone)
        gone = self._as_opened - self._references()  # A note may have had comments.
        remove_comments(file, {comment for tag, comment in gone if tag == REFERENCE}, self._roots)

    def _references(self) -> set[tuple[str, str]]:
        tags = (f"{W}footnoteReference", f"{W}endnoteReference", REFERENCE)
        return {(mark.tag, mark.get(ID, "")) for root in self._roots for mark in root.iter(*tags)}


def remove_unused_links(package: EditablePackage, story: Story) -> None:
    """With the parts that only they lead to. One that the file came with unused stays."""
    ids = {link.id for link in package.links(story.part) if link.kind in _NAMED_IN_TEXT}
    # Most are found quickly where they usually are, which spares a look at every attribute of the story.
    ids -= {value for each in story.root.iter(*_USUAL_HOLDERS) for value in each.values()} if ids else set()
    if not ids or not (unused := ids - _named_links(package, story.part, story.root)):
        return
    if story.part in (source := Package(package.archive)):
        unused -= {link.id for link in source.links(story.part)} - _named_links(
            source, story.part, source.xml(story.part)
        )
    package.unlink_and_drop(story.part, unused)


def _named_links(package: Package, part: str, root: Element) -> set[str]:
    """A diagram's drawing is named by its data."""
    named = set(xml.attribute_values(root, RELATIONSHIPS, "*"))
    named.update(each.get(_OLDER_LINK_ID, "") for each in root.iter(_ANY_OLDER_SHAPE))
    data = (link.part for link in package.links(part) if link.kind == "diagramData" and link.id in named)
    return named | {each.get("relId", "") for name in data for each in package.xml(name).iter("{*}dataModelExt")}
