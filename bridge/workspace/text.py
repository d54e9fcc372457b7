"""Reading text files of any size, in the encoding that they have."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TextIO

from bridge.encoding import SAMPLE_BYTES, detect_encoding
from bridge.job import Job
from bridge.language import Text
from bridge.workspace import errors, kinds
from bridge.workspace.folder import Place

MOST_CHARACTERS = 60_000
_CHUNK = 2**20


@dataclass(frozen=True)
class Excerpt:
    text: str
    lines: int
    truncated: bool
    encoding: str
    is_line_cut: bool = False


def read_lines(file: Place, offset: int, limit: int, encoding: str | None, job: Job) -> Excerpt:
    """Up to `limit` lines after the first `offset`, and no more than MOST_CHARACTERS."""
    encoding = encoding or encoding_of(file)
    lines: list[str] = []
    room = MOST_CHARACTERS
    with open_text(file, encoding, newline=None) as stream:
        if stream.read(1) != "\ufeff":  # A byte-order mark that the encoding leaves in.
            stream.seek(0)
        while offset and (piece := stream.readline(_CHUNK)):
            if piece.endswith("\n"):
                offset -= 1
            job.check()
        while len(lines) < limit and (line := stream.readline(room + 1)):
            if len(line) > room:
                # A cut line is given only when it stands alone, so that reading on never skips text.
                return Excerpt("".join(lines) or line[:room], len(lines) or 1, True, encoding, not lines)
            lines.append(line)
            room -= len(line)
        return Excerpt("".join(lines), len(lines), bool(stream.read(1)), encoding)


def every_line(file: Place, job: Job) -> Iterator[str]:
    """A file that is not text is refused at once, before any line is asked for."""
    encoding = encoding_of(file)

    def lines() -> Iterator[str]:
        with open_text(file, encoding, newline=None) as stream:
            for line in stream:
                job.check()
                yield line.removeprefix("\ufeff")

    return lines()


def encoding_of(file: Place) -> str:
    suffix = file.path.suffix.lower()
    with file.path.open("rb") as stream:
        if encoding := detect_encoding(stream.read(SAMPLE_BYTES)):
            return encoding.lower()
    if suffix in kinds.WORKBOOKS:
        raise errors.NotText(path=file, advice=Text("Use read_excel.", "请使用 read_excel。"))
    advice = Text(
        "It holds control codes or begins like a binary file. To read it as text anyway, give its encoding.",
        "其中含有控制字符，或开头像二进制文件。如仍要按文本读取，请指明编码。",
    )
    raise errors.NotText(path=file, advice=advice)


def refuse_text_over_document(file: Place) -> None:
    if file.path.suffix.lower() in kinds.NOT_TEXT:
        raise errors.TextOverDocument(path=file, advice=_instead_of_text(file))


def _instead_of_text(file: Place) -> Text:
    """What to do instead. For a file that exists, it never suggests a tool that would replace it whole."""
    suffix = file.path.suffix.lower()
    if suffix in kinds.WORKBOOKS:
        tool = "edit_excel" if file.exists else "write_excel"
        return Text(f"Use {tool}.", f"请使用 {tool}。")
    if file.exists and suffix in kinds.EDITABLE_DOCUMENTS:
        return Text("Use edit_document.", "请使用 edit_document。")
    if file.exists and suffix in kinds.OLD_WORD_FILES | kinds.OLD_SLIDE_FILES:
        return Text(
            "Leave it as it is. Make a .docx or a .pptx of it with convert_file, and change that with edit_document.",
            "请保持原样，先用 convert_file 转为 .docx 或 .pptx，再用 edit_document 修改。",
        )
    if file.exists:
        return Text(
            "No tool changes part of it. Leave it as it is, and tell the user what to change in its own program.",
            "没有工具能局部修改它。请保持原样，在对应的程序中修改。",
        )
    if suffix in (".docx", ".pptx", ".pdf"):
        return Text("Use write_document.", "请使用 write_document。")
    return Text("Use write_file with a name ending in .md or .txt.", "请用 write_file 写入 .md 或 .txt 文件。")


@contextmanager
def open_text(file: Place, encoding: str, newline: str | None) -> Iterator[TextIO]:
    try:
        with file.path.open(encoding=encoding, newline=newline) as stream:
            yield stream
    except (ValueError, LookupError):
        raise errors.WrongEncoding(path=file, encoding=encoding) from None
