"""A Word file while it is edited."""

from collections.abc import Callable, Hashable, Iterable
from functools import cached_property
from typing import BinaryIO

from bridge.document_editing.edit import Edit, Task
from bridge.document_editing.word.finding import QUOTE_MORE, Match, Search
from bridge.errors import Invalid, Refused
from bridge.language import Language, Text
from bridge.notes import Phrase, note
from bridge.ooxml import xml
from bridge.ooxml.editable import EditablePackage
from bridge.ooxml.opening import open_for_change, reporting_damage
from bridge.ooxml.package import open_package
from bridge.ooxml.xml import Element
from bridge.passages.text import language_of
from bridge.word.file import WordFile
from bridge.word.markup import W, find_every, is_on, value_of
from bridge.word.orphans import References, remove_unused_links
from bridge.word.paragraphs import Paragraph
from bridge.word.places import Flow, Locations, Placed, flows_of, paragraphs_in
from bridge.word.revisions.changes import changes_in
from bridge.word.revisions.comments import remove_comments, remove_unused_comment_parts
from bridge.word.revisions.tracker import Tracker
from bridge.word.spans import ParagraphText
from bridge.word.text_boxes import TextBoxes

DEFAULT_AUTHOR = "Deskhand"

_ALLOWED_ACTIONS = {"forms": ("fill",), "comments": ("comment",), "styles": ("fill", "comment"), "readOnly": ()}
_PROTECTIONS = {
    "forms": Text("only its form fields may be filled in", "只能填写窗体"),
    "comments": Text("only comments may be added", "只能添加批注"),
    "trackedChanges": Text("every change must stay tracked", "所有修改都必须保留为修订"),
    "styles": Text("its formatting is restricted", "格式设置受到限制"),
    "readOnly": Text("it may only be read", "只能阅读"),
}


class Protected(Refused):
    en = "{name} is protected: {rule}. Ask its owner to stop the protection (Review, Restrict Editing)."
    zh = "{name} 已被保护：{rule}。请让文档所有者停止保护（审阅 → 限制编辑）。"


class NotAsWritten(Invalid):
    en = "{name} did not read back as it was written ({part}), so nothing was saved. Change it in Word or WPS."
    zh = "{name} 写入后校验不一致（{part}），因此没有保存。请用 Word 或 WPS 修改。"


class WordEdit(Edit):
    """A step finds its place with `find` or `paragraphs`, and changes it through `text_of` and `tracker`, which track
    the change if that is wanted. Of a text box's two saved forms it need change only the first."""

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self._source = open_for_change(task.content, task.name, "document")
        self.package, main = EditablePackage(self._source), self._source.main_part or ""
        with reporting_damage(task.name):
            # The body nearly always changes, so the package is spared keeping a copy to compare it with.
            self.package.put(main, self._source.xml(main))
            self.read_parts()
            roots = [story.root for story in (*self.stories, *self.file.stories("comments"))]
            settings = self.file.settings
            self.changes_as_opened = changes_in(self.file.revisable_roots())
        self.protection = _protection_in(settings)
        """What the document's owner allows: forms, comments, trackedChanges, styles or readOnly. Empty if anything."""
        must_track = self.protection == "trackedChanges"
        if must_track and task.track_changes is False:
            raise self._protected()
        tracks_itself = must_track or is_on(value_of(settings, "trackRevisions"))
        self.is_tracked = tracks_itself if task.track_changes is None else task.track_changes
        if self.is_tracked and task.track_changes is None:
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
        self.file = WordFile(self.package, self.package.main_part or "")
        self.stories = self.file.text_stories

    @cached_property
    def language(self) -> Language:
        return language_of("".join(text.text or "" for text in self.file.body.root.iter(f"{W}t")))

    def check_allows(self, actions: Iterable[str]) -> None:
        for action in actions:
            if action not in _ALLOWED_ACTIONS.get(self.protection, (action,)):
                raise self._protected()
            if self.protection and action in ("accept_changes", "reject_changes"):
                raise self._protected()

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

    def _protected(self) -> Protected:
        return Protected(name=self.name, rule=_PROTECTIONS[self.protection])


def _protection_in(settings: Element) -> str:
    for lock in find_every(settings, "writeProtection"):
        if any(lock.get(W + name) for name in ("hash", "hashValue", "password")):
            return "readOnly"
    for lock in find_every(settings, "documentProtection"):
        if is_on(lock.get(f"{W}enforcement")):
            if (kind := lock.get(f"{W}edit", "")) in _PROTECTIONS:
                return kind
            return "styles" if is_on(lock.get(f"{W}formatting")) else ""
    return ""


def _has_a_bare_cell(root: Element) -> bool:
    """One with no paragraph, which Word would call damage."""
    return any(next(cell.iter(f"{W}p"), None) is None for cell in root.iter(f"{W}tc"))
