"""The libraries for .doc and .ppt, in a process of their own: none can be interrupted, and one is native code.

doc2docx and ppt2pptx keep numbering, page setup and looks, but are strict. office-oxide keeps little more than text,
but reads nearly anything, Word 6 and 95 too. So it checks that they lost no text, and stands in where they give up.
"""

import re
import shutil
import struct
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import office_oxide
import olefile
import ppt2pptx

from bridge.language import Text
from bridge.old_formats.binary import doc_converter
from bridge.old_formats.binary.doc_mending import mend_document, mend_text_only
from bridge.old_formats.binary.ppt_mending import MASTER_TITLE, mend_deck, slides_and_master
from bridge.old_formats.upgraded import FINE_FORMATS, MACROS, OBJECTS, PICTURES, SHAPES, Upgraded
from bridge.workers import serve

# By the codes in the two converters' reports.
_NOT_KEPT = {
    r"PICTURE.*(DEFERRED|MALFORMED|MISSING|INVALID)": PICTURES,
    r"SHAPE_TYPES_DEFERRED|OFFICEART_MALFORMED|FREEFORM|SMARTART": SHAPES,
    r"OLE_.*(OMITTED|MISSING)|CHART_OMITTED|ACTIVEX": OBJECTS,
    r"MACRO": MACROS,
    r"ANIMATION|AUDIO|VIDEO|MEDIA": Text("animations, sound or video", "动画、声音或视频"),
    r"PROTECTION_PASSWORD": Text("the password against editing", "限制编辑的密码"),
    r"STYLE_TABLE_MALFORMED": FINE_FORMATS,
}
# The tables that each rests on, by their numbers in the file's header (FibRgFcLcb97).
_DISPENSABLE = {
    Text("fields, bookmarks and settings", "域、书签和文档设置"): (16, 17, 18, 19, 20, 48, 21, 22, 23, 31),
    Text("floating pictures and shapes", "浮动的图片和图形"): (40, 41, 50, 56, 57, 58, 59, 75, 76),
    Text("page setup", "页面设置"): (6, 11),
    Text("fonts", "字体"): (15,),
}
_FIRST_TABLE_PLACE = 0x9A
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
    """Or why it can't be read. None of the libraries has one error for that."""
    target, second_reading = source.with_suffix(f"{source.suffix}x"), {}
    with suppress(office_oxide.OfficeOxideError):
        second_reading = office_oxide.Document.open(source).to_ir()
    with suppress(Exception):
        result, codes = (_document if source.suffix == ".doc" else _deck)(source, target, second_reading)
        result.not_kept += [what for pattern, what in _NOT_KEPT.items() if re.search(pattern, "\n".join(codes))]
        result.notes += [doubt for pattern, doubt in _DOUBTS.items() if re.search(pattern, "\n".join(codes))]
        result.notes += [] if second_reading else [_UNCHECKED]
        return result
    try:
        return _text_only(source, target, second_reading)
    except Exception as error:
        return str(error)


def _document(source: Path, target: Path, second_reading: dict[str, Any]) -> tuple[Upgraded, list[str]]:
    """One odd record makes doc2docx give up, so it is tried again without those that the text can do without."""
    copy, not_kept = Path(shutil.copyfile(source, source.with_stem("simplified"))), list[Text]()
    for what, tables in _DISPENSABLE.items():
        with suppress(Exception):
            codes = doc_converter.convert(copy, target)
            break
        _forget(copy, tables)
        not_kept.append(what)
    else:
        codes = doc_converter.convert(copy, target)
    mend_document(result := Upgraded(target.read_bytes(), ".docx", not_kept), partial(_stream, source), second_reading)
    return result, codes


def _forget(document: Path, tables: Iterable[int]) -> None:
    main_stream = bytearray(_stream(document, "WordDocument"))
    for table in tables:
        struct.pack_into("<II", main_stream, _FIRST_TABLE_PLACE + 8 * table, 0, 0)
    with olefile.OleFileIO(str(document), write_mode=True) as streams:
        streams.write_stream("WordDocument", bytes(main_stream))


def _deck(source: Path, target: Path, second_reading: dict[str, Any]) -> tuple[Upgraded, list[str]]:
    report = ppt2pptx.convert(source, target).report
    mend_deck(result := Upgraded(target.read_bytes(), ".pptx"), _stream(source, "PowerPoint Document"), second_reading)
    return result, [each["code"] for each in report.warnings]


def _text_only(source: Path, target: Path, second_reading: dict[str, Any]) -> Upgraded:
    office_oxide.Document.open(source).save_as(target)
    if source.suffix == ".ppt":
        slides, lines = slides_and_master(second_reading)
        not_own = {(len(slides) + 1, line) for line in (*lines, MASTER_TITLE)}
        not_own |= {(number, f"Slide {number}") for number in range(1, len(slides) + 1)}  # For a missing title.
        return Upgraded(target.read_bytes(), ".pptx", [FINE_FORMATS], [_TEXT_ONLY], not_own)
    result = Upgraded(target.read_bytes(), ".docx", [FINE_FORMATS], [_TEXT_ONLY, _NUMBERS_UNSURE])
    mend_text_only(result, _stream(source, "WordDocument"))
    return result


def _stream(file: Path, name: str) -> bytes:
    with olefile.OleFileIO(str(file)) as streams:
        return bytes(streams.openstream(name).read())


if __name__ == "__main__":
    serve(_upgrade)
