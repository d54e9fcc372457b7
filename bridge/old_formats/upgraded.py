"""What a file of an old format becomes."""

from dataclasses import dataclass, field
from typing import Literal

from bridge.language import Text
from bridge.passages.document import Document

Ending = Literal[".docx", ".pptx"]

SHAPES = Text("some drawn shapes", "部分图形")
PICTURES = Text("some pictures", "部分图片")
OBJECTS = Text("embedded charts, formulas or files", "嵌入的图表、公式或文件")
MACROS = Text("macros", "宏")
FINE_FORMATS = Text("styles and finer formatting", "样式和细节格式")


@dataclass
class Upgraded:
    content: bytes
    ending: Ending = ".docx"
    not_kept: list[Text] = field(default_factory=list)
    """What the new file lacks."""
    notes: list[Text] = field(default_factory=list)
    """What even a reader of its text must know."""
    not_own: set[tuple[int, str]] = field(default_factory=set)
    """The lines that a converter put on a slide, such as those of its master, each with the slide's number."""

    def amend(self, document: Document) -> None:
        """What was read from `content`."""
        document.passages = [each for each in document.passages if (each.location.slide, each.text) not in self.not_own]
        document.notes += self.notes
        unread = (each for each in (PICTURES, OBJECTS) if each in self.not_kept)
        document.notes += [Text(f"Not read: {each.en}.", f"未读取{each.zh}。") for each in unread]
