"""A footnote, an endnote or a comment goes with the mark that refers to it, or its words would stay in the file."""

from collections.abc import Sequence

from bridge.ooxml import xml
from bridge.word.file import WordFile
from bridge.word.markup import ID, W
from bridge.word.revisions.comments import REFERENCE, remove_comments
from bridge.word.stories import Story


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
