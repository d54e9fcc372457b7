"""Comments. Their words are in a part of their own, and another part says which are replies and which are resolved."""

from dataclasses import dataclass
from itertools import count

from lxml import etree

from bridge.ooxml import xml
from bridge.ooxml.document_package import COMPATIBILITY
from bridge.ooxml.editable import EditablePackage
from bridge.ooxml.xml import Element, Namespace
from bridge.passages.text import one_line
from bridge.word.file import WordFile
from bridge.word.markup import ID, W14, WORD_2010, W, content_type, find_every, is_on, run_content, w
from bridge.word.paragraphs import Paragraph
from bridge.word.revisions.tracker import AUTHOR, DATE, DELETIONS, INSERTIONS, Tracker
from bridge.word.structure import content_of, parent_of

_ANCHORS = (_START, _END, REFERENCE) = (f"{W}commentRangeStart", f"{W}commentRangeEnd", f"{W}commentReference")

_WORD_2012 = Namespace("http://schemas.microsoft.com/office/word/2012/wordml", "w15")
_THREADS_LINK = "http://schemas.microsoft.com/office/2011/relationships/commentsExtended"
_PARAGRAPH_ID = f"{W14}paraId"
_OWN_ID, _PARENT_ID, _DONE = map(_WORD_2012.tag, ("paraId", "paraIdParent", "done"))
_PARTS = ("comments", "commentsExtended", "commentsIds", "commentsExtensible", "people")
_FIRST_PARAGRAPH_ID = 0x5D000001  # Any below 0x80000000 will do.


@dataclass(frozen=True)
class Comment:
    element: Element
    text: str
    parent: Element | None
    """The comment that began the thread, if this is a reply."""
    is_resolved: bool

    @property
    def author(self) -> str:
        return self.element.get(AUTHOR, "")

    @property
    def date(self) -> str:
        return self.element.get(DATE, "")


def comments_in(file: WordFile) -> list[Comment]:
    threads = {entry.get(_OWN_ID): entry for entry in _thread_entries(file)}
    comments = []
    for story in file.stories("comments"):
        by_paragraph = {key: element for element in story.root if (key := _key_of(element))}
        for element in story.root:
            lines = (Paragraph(each, story.styles).text_and_anchors()[0] for each in element.iter(f"{W}p"))
            entry = threads.get(_key_of(element), w("none"))
            parent = by_paragraph.get(entry.get(_PARENT_ID, ""))
            comments.append(Comment(element, one_line(" ".join(lines)), parent, is_on(entry.get(_DONE))))
    return comments


def commented_words(roots: list[Element]) -> dict[str, str]:
    """By the comment's id."""
    pieces: dict[str, list[str]] = {}
    for root in roots:
        begun: dict[str, list[str]] = {}
        for element in root.iter(_START, _END, f"{W}t", f"{W}p"):
            if element.tag == _START:
                begun[element.get(ID, "")] = []
            elif element.tag == _END:
                pieces[element.get(ID, "")] = begun.pop(element.get(ID, ""), [])
            else:
                for words in begun.values():
                    words.append(element.text or "" if element.tag == f"{W}t" else " ")
    return {comment: one_line("".join(words)) for comment, words in pieces.items()}


def remove_comments(file: WordFile, ids: set[str], roots: list[Element]) -> None:
    gone = [each for story in file.stories("comments") for each in story.root if each.get(ID) in ids]
    keys = set(filter(None, map(_key_of, gone)))
    xml.remove(gone)
    for anchor in [each for root in roots for each in root.iter(*_ANCHORS) if each.get(ID) in ids]:
        _remove_anchor(anchor)
    for entry in _thread_entries(file):
        if entry.get(_OWN_ID) in keys:
            xml.remove([entry])
        elif entry.get(_PARENT_ID) in keys:
            del entry.attrib[_PARENT_ID]


def remove_unused_comment_parts(package: EditablePackage, file: WordFile) -> None:
    """Once no comment is left. They still name the reviewers."""
    if not comments_in(file):
        package.unlink_and_drop(file.main, file.linked(*_PARTS))
        file.reread_links()


class CommentWriter:
    def __init__(self, package: EditablePackage, file: WordFile, tracker: Tracker, roots: list[Element]) -> None:
        """`roots` are those of the stories that may hold a comment's anchor."""
        self._package, self._file, self._tracker, self._roots = package, file, tracker, roots

    def add(self, text: str, first_run: Element, last_run: Element) -> None:
        comment_id = self._write(text).get(ID)
        self._tracker.put_beside(first_run, w("commentRangeStart", id=comment_id), before=True)
        self._tracker.put_beside(last_run, end := w("commentRangeEnd", id=comment_id))
        end.addnext(self._reference(comment_id))

    def reply(self, text: str, to: Comment) -> None:
        """It goes at the end of the thread, on the same words."""
        first = to.element if to.parent is None else to.parent
        thread = {each.element.get(ID) for each in comments_in(self._file) if first in (each.element, each.parent)}
        anchors = {each.tag: each for root in self._roots for each in root.iter(*_ANCHORS) if each.get(ID) in thread}
        reply = self._write(text)
        if _START in anchors:
            anchors[_START].addnext(w("commentRangeStart", id=reply.get(ID)))
        if REFERENCE in anchors:
            self._tracker.put_beside(parent_of(anchors[REFERENCE]), run := self._reference(reply.get(ID)))
            if _START in anchors:
                run.addprevious(w("commentRangeEnd", id=reply.get(ID)))
        threads = self._part("commentsExtended", _THREADS_LINK, _WORD_2012("commentsEx"))
        if (parent_key := self._keyed(first)) not in {entry.get(_OWN_ID) for entry in threads}:
            threads.append(_WORD_2012("commentEx", **{_OWN_ID: parent_key, _DONE: 0}))
        threads.append(_WORD_2012("commentEx", **{_OWN_ID: self._keyed(reply), _PARENT_ID: parent_key, _DONE: 0}))

    def _write(self, text: str) -> Element:
        lines = [
            w("p", self._styled("pPr", "pStyle", "annotation text"), w("r", *run_content(line)))
            for line in text.strip().splitlines() or [""]
        ]
        mark = w("r", self._styled("rPr", "rStyle", "annotation reference"), w("annotationRef"))
        lines[0][-1].addprevious(mark)
        comment = self._tracker.mark("comment", *lines)
        comment.set(f"{W}initials", "".join(word[0] for word in self._tracker.author.split()))
        self._part("comments", "comments", w("comments")).append(comment)
        return comment

    def _reference(self, comment_id: str | None) -> Element:
        return w("r", self._styled("rPr", "rStyle", "annotation reference"), w("commentReference", id=comment_id))

    def _styled(self, properties: str, setting: str, name: str) -> Element | None:
        """Word does without these styles, so a file that lacks them keeps its styles part as it is."""
        style = self._file.styles.id_of(name)
        return w(properties, w(setting, val=style)) if style else None

    def _part(self, kind: str, link_type: str, empty: Element) -> Element:
        if not self._package.linked(self._file.main, kind):
            usual = f"word/{kind}.xml"
            name = f"word/{kind}{{}}.xml" if usual in self._package else usual
            self._package.add(self._file.main, link_type, name, content_type(kind), empty)
            self._file.reread_links()
        return self._package.xml(self._package.linked(self._file.main, kind)[0])

    def _keyed(self, comment: Element) -> str:
        """A thread knows a comment by the id of its last paragraph, which is given one if it has none."""
        if key := _key_of(comment):
            return key
        _declare_paragraph_ids(root := parent_of(comment))
        taken = {each.get(_PARAGRAPH_ID) for story in (root, *self._roots) for each in story.iter(f"{W}p", f"{W}tr")}
        key = next(key for key in map("{:08X}".format, count(_FIRST_PARAGRAPH_ID)) if key not in taken)
        if not find_every(comment, "p"):
            comment.append(w("p"))
        find_every(comment, "p")[-1].set(_PARAGRAPH_ID, key)
        return key


def _remove_anchor(anchor: Element) -> None:
    """With the run and the tracked change that held nothing else."""
    holder = parent_of(anchor)
    holder.remove(anchor)
    if holder.tag in (f"{W}r", *INSERTIONS, *DELETIONS) and not content_of(holder):
        _remove_anchor(holder)


def _key_of(comment: Element) -> str:
    paragraphs = find_every(comment, "p")
    return paragraphs[-1].get(_PARAGRAPH_ID, "") if paragraphs else ""


def _thread_entries(file: WordFile) -> list[Element]:
    return [entry for part in file.linked("commentsExtended").values() for entry in file.package.xml(part)]


def _declare_paragraph_ids(root: Element) -> None:
    """And tell older programs to ignore them."""
    prefixes = {"w14": WORD_2010, "mc": COMPATIBILITY}
    etree.cleanup_namespaces(root, prefixes, keep_ns_prefixes=[*filter(None, root.nsmap), *prefixes])
    ignorable = f"{{{COMPATIBILITY}}}Ignorable"
    root.set(ignorable, " ".join(dict.fromkeys([*root.get(ignorable, "").split(), "w14"])))
