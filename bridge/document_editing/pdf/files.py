"""Which files the names in a call to merge or add pages stand for, and in what order."""

from collections.abc import Sequence

from bridge.charts.order import natural
from bridge.conversion.routes import OFFICE
from bridge.errors import Invalid
from bridge.notes import Note, listed, warning
from bridge.pdf.writing.pictures import PICTURE_ENDINGS
from bridge.workspace.errors import TooManyFiles
from bridge.workspace.folder import Place, Workspace
from bridge.workspace.kinds import is_hidden
from bridge.workspace.named_files import MOST_FILES, files_named

PDFS, PDFS_AND_PICTURES = (".pdf",), (".pdf", *PICTURE_ENDINGS)
_ANY = (*PDFS_AND_PICTURES, *OFFICE)
_SYSTEM_FILES = ("thumbs.db", "desktop.ini")


class NothingToJoin(Invalid):
    en = "There is no PDF, picture or Office file in {name}. List the folder to see what is there."
    zh = "{name} 中没有 PDF、图片或 Office 文件。请列出文件夹查看其中的内容。"


class CannotJoin(Invalid):
    en = "{name} is no PDF, picture or Office file that can be joined. Save it as .pdf, .jpg, .docx, .xlsx or .pptx."
    zh = "{name} 不是可合并的 PDF、图片或 Office 文件。请先另存为 .pdf、.jpg、.docx、.xlsx 或 .pptx。"


class FilesToJoin:
    """In the order named, and within a folder or a pattern 2.pdf before 10.pdf."""

    def __init__(self, names: Sequence[str], workspace: Workspace, result: Place, in_folders: tuple[str, ...]) -> None:
        """A folder stands for its files of the kinds `in_folders`, or if it has none, for any that can be joined."""
        self._workspace, self._result, self._in_folders = workspace, result, in_folders
        self._passed_over: list[Place] = []
        self.files = [file for name in names for file in self._named(name)]
        if not self.files:
            raise NothingToJoin(name="files")
        if len(self.files) > MOST_FILES:
            raise TooManyFiles(files=len(self.files), limit=MOST_FILES)

    def notes(self) -> list[Note]:
        taken = set(self.files)
        if not (left := [file for file in self._passed_over if file not in taken]):
            return []
        en = "Not included: {files}. To take PDFs, pictures and Office files alike, name them, or write folder/*."
        zh = "未包含：{files}。如需同时包含 PDF、图片和 Office 文件，请逐一指定，或写成“文件夹/*”。"
        return [warning("not_included", en, zh, files=listed(left))]

    def _named(self, name: str) -> list[Place]:
        place = None if "*" in name or "?" in name else self._workspace.place(name)
        if place and place.path.is_file():
            # A file without an ending may still be a PDF.
            if place.path.suffix and not _of_kinds([place], _ANY):
                raise CannotJoin(name=place)
            return [place]
        if place and place.path.is_dir():
            paths = (path for path in place.path.iterdir() if path.is_file() and not is_hidden(path.name))
            found, kinds = [self._workspace.place(f"{place}/{path.name}") for path in paths], self._in_folders
        else:
            found, kinds = files_named([name], self._workspace, lambda file: True), _ANY
        # Or merging a folder into itself again would double it.
        found = [file for file in found if file != self._result and file.path.name.lower() not in _SYSTEM_FILES]
        found.sort(
            key=lambda file: [*map(natural, file.path.parent.parts), natural(file.path.stem), [file.path.suffix]]
        )
        self._passed_over += found
        if not (taken := _of_kinds(found, kinds) or _of_kinds(found, _ANY)):
            raise NothingToJoin(name=name)
        return taken


def _of_kinds(files: list[Place], endings: tuple[str, ...]) -> list[Place]:
    return [file for file in files if file.path.suffix.lower() in endings]
