"""A Word file's parts. Over an EditablePackage, whatever is changed in them is saved with it."""

from functools import cached_property

from bridge.ooxml.package import Package
from bridge.ooxml.xml import Element
from bridge.word.markup import w
from bridge.word.numbering import Numbering
from bridge.word.stories import Story
from bridge.word.styles import Styles


class WordFile:
    def __init__(self, package: Package, main: str) -> None:
        self.package, self.main = package, main
        self.reread_links()

    def reread_links(self) -> None:
        """After a part has been added or replaced."""
        self._stories: dict[str, Story] = {}
        self._links = [link for link in self.package.links(self.main) if link.part in self.package]

    @cached_property
    def body(self) -> Story:
        return self.story(self.main)

    @cached_property
    def styles(self) -> Styles:
        return Styles(self._root_or_empty("styles"))

    @cached_property
    def numbering(self) -> Numbering:
        return Numbering(self._root_or_empty("numbering"))

    @cached_property
    def settings(self) -> Element:
        return self._root_or_empty("settings")

    @property
    def text_stories(self) -> list[Story]:
        """The body, the notes, the headers and the footers."""
        return [self.body, *self.stories("footnotes", "endnotes"), *self.stories("header", "footer")]

    def story(self, part: str) -> Story:
        if part not in self._stories:
            self._stories[part] = Story(part, self.package.xml(part), self.styles)
        return self._stories[part]

    def stories(self, *kinds: str) -> list[Story]:
        """Of these kinds: header, footer, footnotes, endnotes, comments."""
        return [self.story(part) for part in dict.fromkeys(self.linked(*kinds).values())]

    def revisable_roots(self) -> list[Element]:
        """Of every part that may hold tracked changes."""
        stories = [*self.text_stories, *self.stories("comments")]
        return [*(story.root for story in stories), self.styles.root, self.numbering.root]

    def linked(self, *kinds: str) -> dict[str, str]:
        """The parts of these kinds, by the ids that the body knows them by."""
        return {link.id: link.part for link in self._links if link.kind in kinds}

    def _root_or_empty(self, kind: str) -> Element:
        return next(map(self.package.xml, self.linked(kind).values()), w(kind))
