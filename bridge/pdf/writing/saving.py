"""Writing out what a document's catalogue leads to, and nothing else.

pypdf's own copying follows a link or a field into pages that were left out, and recurses as deep as a chain of links
is long.
"""

from collections.abc import Callable
from copy import copy
from typing import Any, BinaryIO

from pypdf import PdfReader, PdfWriter
from pypdf.generic import ArrayObject, DictionaryObject, IndirectObject, NullObject, PdfObject, StreamObject

from bridge.job import Job
from bridge.pdf.writing.content import used_resources
from bridge.pdf.writing.objects import entry, resolved

# In other arrays a member's position has a meaning, so one that is left out becomes null.
_LISTS = ("/Annots", "/Kids", "/Fields", "/CO", "/K")


class Output:
    """The only user of pypdf's private names: it has no public way to add an object, or to keep a file's encryption."""

    def __init__(self, is_left_out: Callable[[PdfObject], bool], trims_resources: bool, job: Job) -> None:
        self._is_left_out, self._trims_resources, self._job = is_left_out, trims_resources, job
        self._writer = PdfWriter()
        self._references: dict[int, tuple[PdfObject, IndirectObject]] = {}
        self._waiting: list[tuple[Any, Any]] = []

    def write(self, root: DictionaryObject, original: PdfReader | None, header: str, target: BinaryIO) -> None:
        """The properties, the identity and the restrictions are those of the original."""
        writer = self._writer
        writer.pdf_header = header
        properties = entry(original.trailer, "/Info") if original else None
        for value, own in ((root, writer.root_object), (properties, writer._info)):
            if isinstance(value, DictionaryObject) and own is not None and own.indirect_reference:
                own.clear()
                self._references[id(value)] = value, own.indirect_reference
                self._waiting.append((value, own))
        while self._waiting:
            self._job.check()
            self._fill(*self._waiting.pop())
        if original:
            writer._file_identifiers = original._file_identifiers
            if original.is_encrypted:
                writer._encryption, writer._encrypt_entry = original._encryption, _encryption_entry(original)
                writer._add_object(writer._encrypt_entry)
        writer.write_stream(target)

    def _copied(self, value: Any, key: str = "") -> PdfObject | None:
        target = resolved(value)
        if not isinstance(target, DictionaryObject | ArrayObject):
            return target  # type: ignore[no-any-return]
        if self._is_left_out(target):
            return None
        if id(target) in self._references:
            return self._references[id(target)][1]
        empty = _emptied(target)
        if not _stands_alone(value) or (key in _LISTS and isinstance(target, ArrayObject)):
            self._fill(target, empty, key)
            return empty
        self._references[id(target)] = target, self._writer._add_object(empty)
        self._waiting.append((target, empty))
        return self._references[id(target)][1]

    def _fill(self, original: Any, empty: Any, key: str = "") -> None:
        if isinstance(original, ArrayObject):
            members = [self._copied(member) for member in original]
            empty.extend(
                NullObject() if each is None else each for each in members if each is not None or key not in _LISTS
            )
            return
        for name, value in original.items():
            is_trimmed = name == "/Resources" and self._trims_resources
            if (copied := self._copied(used_resources(original) if is_trimmed else value, name)) is not None:
                empty[name] = copied


def _stands_alone(value: PdfObject) -> bool:
    """Whether it is written as an object with a number, and not inside its owner."""
    return isinstance(value, IndirectObject | StreamObject) or getattr(value, "indirect_reference", None) is not None


def _emptied(original: DictionaryObject | ArrayObject) -> DictionaryObject | ArrayObject:
    """A stream keeps its data, still compressed."""
    if isinstance(original, StreamObject):
        (empty := copy(original)).clear()
        return empty
    return ArrayObject() if isinstance(original, ArrayObject) else DictionaryObject()


def _encryption_entry(original: PdfReader) -> DictionaryObject:
    return DictionaryObject({key: resolved(value) for key, value in entry(original.trailer, "/Encrypt").items()})
