"""A Word file with placeholders, and the filled copies that are made of it."""

from typing import BinaryIO, NamedTuple, Self

from bridge.ooxml import xml
from bridge.ooxml.editable import EditablePackage, Prepacked
from bridge.ooxml.opening import open_for_change, reporting_damage
from bridge.ooxml.package import Package
from bridge.ooxml.xml import Element
from bridge.passages.text import language_of
from bridge.passwords.unlocking import unlocked
from bridge.word import errors, limits
from bridge.word.file import WordFile
from bridge.word.markup import W, ancestor, content_type, find, find_every
from bridge.word.templates.placeholders import Filling, formatted_fields, make_slots, slots_in
from bridge.word.templates.unique_ids import UniqueIds
from bridge.workspace.file_status import check_present
from bridge.workspace.folder import Place

_DOCX, _DOTX = content_type("document.main"), content_type("template.main")
EMBEDDED_OBJECTS = ("chart", "chartEx", "diagramData", "oleObject", "package")


class Placeholder(NamedTuple):
    name: str
    row: Element | None
    table: Element | None


class Template:
    def __init__(self, source: Package, name: str) -> None:
        file = _as_document(source, name)
        stories = [file.body, *file.stories("header", "footer", "footnotes", "endnotes")]
        self.formatted_fields = [field for story in stories for field in formatted_fields(story)]
        for story in stories:
            make_slots(story)
        # Or each copy would ask, on opening, for the list that the template was once merged with.
        for settings in file.linked("settings").values():
            xml.remove(find_every(file.package.xml(settings), "mailMerge"))

        self.language = language_of(" ".join(text.text or "" for text in file.body.root.iter(f"{W}t")))
        self.body_bytes = source.size(file.main)
        self.has_embedded_objects = bool(file.linked(*EMBEDDED_OBJECTS))
        self._main = file.main
        self._with_slots = {story.part: story.root for story in stories if slots_in(story.root)}
        self._prepacked = Prepacked(file.package, self._with_slots)

    @classmethod
    def of_file(cls, file: Place) -> Self:
        check_present(file.path)
        limits.TEMPLATE_MB.check(file.path.stat().st_size / 10**6)
        return cls.of_bytes(unlocked(file.path).read_bytes(), str(file))

    @classmethod
    def of_bytes(cls, data: bytes, name: str) -> Self:
        with reporting_damage(name):
            return cls(open_for_change(data, name, "document"), name)

    def placeholders(self) -> list[Placeholder]:
        slots = (slot for root in self._with_slots.values() for slot in slots_in(root))
        return [Placeholder(name, ancestor(slot, "tr"), ancestor(slot, "tbl")) for slot, name in slots]

    def write(self, filling: Filling, target: BinaryIO) -> None:
        filled = {part: filling.filled_copy(root) for part, root in self._with_slots.items()}
        if filling.listed:
            ids = UniqueIds()
            for root in filled.values():
                ids.renew(root)
        self._prepacked.save(target, filled)

    def editable_copy(self) -> tuple[EditablePackage, WordFile]:
        """With its slots still to be filled."""
        package = self._prepacked.editable({part: xml.copy(root) for part, root in self._with_slots.items()})
        return package, WordFile(package, self._main)


def _as_document(source: Package, name: str) -> WordFile:
    """A .docx or a .dotx, as a .docx that can be changed."""
    limits.TEMPLATE_MB.check(sum(map(source.size, source.parts)) / 10**6)
    main = source.main_part or ""
    package, kind = EditablePackage(source), source.content_type(main)
    if kind not in (_DOCX, _DOTX) or find(package.xml(main), "body") is None:
        raise errors.NotATemplate(name=name)
    if kind == _DOTX:
        package.declare(main, _DOCX)
    return WordFile(package, main)
