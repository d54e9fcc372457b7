"""A Word file while it is edited."""

from collections.abc import Callable, Hashable, Iterable, Set
from functools import cached_property
from typing import BinaryIO

from bridge.document_editing.edit import Edit, Task
from bridge.document_editing.word.finding import QUOTE_MORE, Match, Search
from bridge.document_editing.word.protection import Protected, allows, protection_in
from bridge.errors import Invalid
from bridge.language import Language
from bridge.notes import Phrase, note
from bridge.ooxml import xml
from bridge.ooxml.editable import EditablePackage
from bridge.ooxml.opening import open_for_change, reporting_damage
from bridge.ooxml.package import open_package
from bridge.ooxml.xml import Element
from bridge.passages.text import language_of
from bridge.word.file import WordFile
from bridge.word.markup import W, is_on, value_of
from bridge.word.orphans import References, remove_unused_links
from bridge.word.paragraphs import Paragraph
from bridge.word.places import Flow, Locations, Placed, flows_of, paragraphs_in
from bridge.word.revisions.changes import changes_in
from bridge.word.revisions.comments import remove_comments, remove_unused_comment_parts
from bridge.word.revisions.tracker import Tracker
from bridge.word.spans import ParagraphText
from bridge.word.text_boxes import TextBoxes

DEFAULT_AUTHOR = "Deskhand"

_REVIEWING = {"accept_changes", "reject_changes"}


class NotAsWritten(Invalid):
    en = "{name} did not read back as it was written ({part}), so nothing was saved. Change it in Word or WPS."
    zh = "{name} 写入后校验不一致（{part}），因此没有保存。请用 Word 或 WPS 修改。"


class WordEdit(Edit):
    """A step finds its place with `find` or `paragraphs`, and changes it through `text_of` and `tracker`, which track
    the change if that is wanted. Of a text box's two saved forms it need change only the first."""

    def __init__(self, task: Task, actions: Set[str]) -> None:
        """`actions` are those of the steps to come."""
        super().__init__(task)
        self._source = open_for_change(task.content, task.name, "document")
        self.package, self._main = EditablePackage(self._source), self._source.main_part or ""
        with reporting_damage(task.name):
            # The body nearly always changes, so the package is spared keeping a copy to compare it with.
            self.package.put(self._main, self._source.xml(self._main))
            self.read_parts()
            roots = [story.root for story in (*self.stories, *self.file.stories("comments"))]
            settings = self.file.settings
            self.changes_as_opened = changes_in(self.file.revisable_roots()) if actions & _REVIEWING else []
        self.protection = protection_in(settings)
        self.check_allows(actions)
        must_track = self.protection == "trackedChanges"
        if must_track and task.track_changes is False:
            raise Protected(self.name, self.protection)
        tracks_itself = must_track or is_on(value_of(settings, "trackRevisions"))
        self.is_tracked = tracks_itself if task.track_changes is None else task.track_changes
        if self.is_tracked and task.track_changes is None and actions - _REVIEWING - {"comment"}:
            en = "The document has Track Changes on, so the changes are tracked."
            self.note(note("tracked", en, "文档已开启修订，因此修改均记为修订。"))
        self.tracker = Tracker(roots, task.author or DEFAULT_AUTHOR, is_on=self.is_tracked)
        self._text_boxes, self._references = TextBoxes(roots), References(self.stories)
        self.after_steps: dict[Hashable, Callable[[], None]] = {}
        """What is left until all steps are done, each under a key that keeps it from being done twice."""
        self.removed_comments: set[str] = set()
        """Their ids. They go on saving, so that until then the others keep the numbers that were listed."""

    def read_parts(self) -> None:
        """Again, after a step has changed the styles, or added or removed a part."""
        self.file = WordFile(self.package, self._main)
        self.stories = self.file.text_stories

    @cached_property
    def language(self) -> Language:
        return language_of("".join(text.text or "" for text in self.file.body.root.iter(f"{W}t")))

    def check_allows(self, actions: Iterable[str]) -> None:
        if not all(allows(self.protection, action) for action in actions):
            raise Protected(self.name, self.protection)

    def flows(self) -> list[Flow]:
        """As the file now stands. Each call walks all of it."""
        self.job.check()
        with reporting_damage(self.name):
            return flows_of(self.file)

    def paragraphs(self) -> list[Placed]:
        """The body's, and then those of text boxes, notes, headers and footers. Each call walks the whole file."""
        return [placed for flow in self.flows() for placed in paragraphs_in(flow)]

    def locations(self) -> Locations:
        return Locations(self.paragraphs())

    def search(self, words: str) -> Search:
        return Search(self.flows(), self.filled(words))

    def find(self, words: str, near: str | None = None, how: Phrase = QUOTE_MORE) -> Match:
        """The one place that has these words. Otherwise the error shows the nearest, or says `how` to choose."""
        return self.search(words).one(near and self.filled(near), how)

    def text_of(self, paragraph: Paragraph) -> ParagraphText:
        return ParagraphText(paragraph, self.tracker)

    def finish_steps(self) -> None:
        while self.after_steps:
            self.after_steps.pop(next(iter(self.after_steps)))()

    def save(self, target: BinaryIO) -> None:
        self.finish_steps()
        self._references.remove_orphans(self.file)
        if self.removed_comments:
            remove_comments(self.file, self.removed_comments, [story.root for story in self.stories])
            remove_unused_comment_parts(self.package, self.file)
        for story in self.stories:
            remove_unused_links(self.package, story)
        self._text_boxes.update_older_forms(self.tracker)
        with reporting_damage(self.name):
            if not self._has_changed_the_body():
                self.package.restore(self.file.main)
            written = self.package.save_changes(target)
        self.report.is_unchanged = not written
        with open_package(target, self.name) as saved:
            for part in written:
                content = saved.read(part)  # This checks it against its checksum.
                if part.endswith((".xml", ".rels")) and not xml.is_well_formed([content]):
                    raise NotAsWritten(name=self.name, part=part)
        for story in self.stories:
            if story.part in written and _has_a_bare_cell(story.root):
                raise NotAsWritten(name=self.name, part=story.part)

    def _has_changed_the_body(self) -> bool:
        if any(change.now_at and not change.now_at.part for change in self.report.changes):
            return True
        return xml.serialize(self.file.body.root) != xml.serialize(self._source.xml(self.file.main))


def _has_a_bare_cell(root: Element) -> bool:
    """One with no paragraph, which Word would call damage."""
    return any(next(cell.iter(f"{W}p"), None) is None for cell in root.iter(f"{W}tc"))
