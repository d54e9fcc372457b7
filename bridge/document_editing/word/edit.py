"""A Word file while it is edited."""

from functools import cached_property
from io import BytesIO
from typing import BinaryIO
from zipfile import ZipFile

from bridge.document_editing.edit import Edit, Task
from bridge.language import Language, has_chinese
from bridge.ooxml.editable import EditablePackage
from bridge.ooxml.package import Package
from bridge.word.file import WordFile
from bridge.word.markup import W


class WordEdit(Edit):
    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self.package = EditablePackage(Package(ZipFile(BytesIO(task.content))))
        self.file = WordFile(self.package, self.package.main_part or "")
        self.is_tracked = bool(task.track_changes)

    @cached_property
    def language(self) -> Language:
        return "zh" if has_chinese(*(text.text or "" for text in self.file.body.root.iter(f"{W}t"))) else "en"

    def save(self, target: BinaryIO) -> None:
        self.package.save(target)
