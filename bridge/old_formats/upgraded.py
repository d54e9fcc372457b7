"""What a file of an old format becomes."""

from dataclasses import dataclass, field
from typing import Literal

from bridge.language import Text

Ending = Literal[".docx", ".pptx"]

SHAPES = Text("some drawn shapes", "部分图形")
PICTURES = Text("some pictures", "部分图片")
OBJECTS = Text("embedded charts, formulas or files", "嵌入的图表、公式或文件")
FINE_FORMATS = Text("styles and finer formatting", "样式和细节格式")


@dataclass
class Upgraded:
    content: bytes
    ending: Ending = ".docx"
    not_kept: list[Text] = field(default_factory=list)
    """What the new file lacks."""
    notes: list[Text] = field(default_factory=list)
    """What even a reader of its text must know."""
