"""The libraries for .doc and .ppt, in a process of their own: none can be interrupted, and one is native code.

doc2docx and ppt2pptx keep numbering, page setup and looks, but are strict. office-oxide keeps little more than text,
but reads nearly anything, Word 6 and 95 too. So it checks that they lost no text, and stands in where they give up.
"""

import re
from contextlib import suppress
from pathlib import Path
from typing import Any

import doc2docx
import office_oxide
import olefile
import ppt2pptx

from bridge.language import Text
from bridge.old_formats.doc_mending import mend_document
from bridge.old_formats.ppt_mending import mend_deck
from bridge.old_formats.upgraded import FINE_FORMATS, OBJECTS, PICTURES, SHAPES, Upgraded
from bridge.workers import serve

# By the codes in the two converters' reports.
_NOT_KEPT = {
    r"PICTURE.*(DEFERRED|MALFORMED|MISSING|INVALID)": PICTURES,
    r"SHAPE_TYPES_DEFERRED|OFFICEART_MALFORMED|FREEFORM|SMARTART": SHAPES,
    r"OLE_.*(OMITTED|MISSING)|CHART_OMITTED|ACTIVEX": OBJECTS,
    r"MACRO": Text("macros", "宏"),
    r"ANIMATION|AUDIO|VIDEO|MEDIA": Text("animations, sound or video", "动画、声音或视频"),
    r"PROTECTION_PASSWORD": Text("the password against editing", "限制编辑的密码"),
    r"STYLE_TABLE_MALFORMED": FINE_FORMATS,
}
_NUMBERS_UNSURE = Text(
    "Its automatic numbering could not be read for certain, so cite a clause by its words and not by its number.",
    "无法确定其中的自动编号，引用条款时请以文字为准。",
)
_TABLES_UNSURE = Text("A table in it is irregular, so its columns may be wrong.", "其中有不规则的表格，各列可能错位。")
_TEXT_ONLY = Text(
    "It is of an early or irregular kind, of which little more than the text could be read.",
    "此文件的格式较早或不规范，基本上只能读出文字。",
)
_DOUBTS = {
    "NUMBERING_TABLE_MALFORMED|LIST_NUMBER_FORMAT": _NUMBERS_UNSURE,
    "MALFORMED_TABLE|TABLE_DEPTH": _TABLES_UNSURE,
}
_UNCHECKED = Text("It could not be checked for lost text.", "未能核对是否有文字缺失。")


def _upgrade(source: Path) -> Upgraded | str:
    """Or why it can't be read."""
    target = source.with_suffix(f"{source.suffix}x")
    with suppress(Exception):  # They have no one error for what they can't read.
        return _converted(source, target)
    try:
        office_oxide.Document.open(source).save_as(target)
    except office_oxide.OfficeOxideError as error:
        return str(error)
    notes = [_TEXT_ONLY, _NUMBERS_UNSURE]
    return Upgraded(target.read_bytes(), ".docx" if source.suffix == ".doc" else ".pptx", [FINE_FORMATS], notes)


def _converted(source: Path, target: Path) -> Upgraded:
    second_reading: dict[str, Any] = {}
    with suppress(office_oxide.OfficeOxideError):
        second_reading = office_oxide.Document.open(source).to_ir()
    if source.suffix == ".doc":
        codes = [each.code for each in doc2docx.convert(source, target).report.warnings]
        mend_document(result := Upgraded(target.read_bytes()), second_reading)
    else:
        codes = [each["code"] for each in ppt2pptx.convert(source, target).report.warnings]
        with olefile.OleFileIO(str(source)) as streams:
            stream = streams.openstream("PowerPoint Document").read()
        mend_deck(result := Upgraded(target.read_bytes(), ".pptx"), stream, second_reading)
    result.not_kept += [what for pattern, what in _NOT_KEPT.items() if re.search(pattern, "\n".join(codes))]
    result.notes += [doubt for pattern, doubt in _DOUBTS.items() if re.search(pattern, "\n".join(codes))]
    result.notes += [] if second_reading else [_UNCHECKED]
    return result


if __name__ == "__main__":
    serve(_upgrade)
