"""What save_as means: a file, a sheet of one, or with a placeholder a file or a sheet for each value."""

import glob
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import partial
from itertools import count
from pathlib import PurePosixPath

from bridge.cells.display import displayed
from bridge.cells.values import Cell, as_text, heading_key
from bridge.errors import DeskhandError
from bridge.export import errors
from bridge.export.write import check_format, is_csv
from bridge.workbook.sheet_names import legal_sheet_name
from bridge.workspace.folder import Place, Workspace, comparison_key

_WITH_SHEET = re.compile(r"(?is)(.+\.(?:xlsx|xlsm|csv))#([^/\\]*)")
_PLACEHOLDER = re.compile(r"\{\{?([^{}/]*)\}\}?")
_EXTENSION = re.compile(r"(?i)\.[a-z]{2,4}$")
_BLANK = "(blank)"
_LONGEST_VALUE_BYTES = 120

Record = Mapping[str, Cell]
"""A row, by its columns' names as `column_key` spells them."""


@dataclass(frozen=True)
class Destination:
    workspace: Workspace
    name: str
    sheet: str | None
    split_by: str | None
    is_divided: bool
    """Whether the name or the sheet holds a placeholder."""

    @classmethod
    def parse(
        cls, save_as: str | None, split_by: str | None, workspace: Workspace, *, may_name_records: bool = False
    ) -> "Destination":
        """With `may_name_records`, a placeholder needs no `split_by`: each row then has a file or a sheet."""
        if not save_as:
            raise errors.NowhereToSave
        parts = _WITH_SHEET.fullmatch(save_as)
        name, sheet = (parts[1], parts[2] or None) if parts else (save_as, None)
        names_sheets = bool(_PLACEHOLDER.search(sheet or ""))
        if split_by and not names_sheets:
            name = _with_placeholder(name, workspace)
        names_files = bool(_PLACEHOLDER.search(name)) and bool(split_by or not workspace.place(name).exists)
        if names_files and names_sheets:
            raise errors.FilesAndSheets
        if (names_files or names_sheets) and not (split_by or may_name_records):
            raise errors.NothingToSplitBy(name=save_as)
        file = workspace.new_file(name)
        check_format(file.path.name, exists=file.exists)
        if names_sheets and is_csv(name):
            raise errors.NeedsAWorkbook(option=f"#{sheet}")
        return cls(workspace, file.name, sheet, split_by or None, names_files or names_sheets)

    @property
    def names_sheets(self) -> bool:
        return bool(_PLACEHOLDER.search(self.sheet or ""))

    @property
    def placeholders(self) -> list[str]:
        return _PLACEHOLDER.findall(f"{self.name}#{self.sheet}") if self.is_divided else []

    @property
    def file(self) -> Place:
        return self.workspace.new_file(self.name)

    def files_for(self, records: Iterable[Record]) -> Iterator[Place]:
        return map(self.workspace.new_file, distinct_names(partial(self._filled, record) for record in records))

    def sheets_for(self, records: Iterable[Record], taken: Iterable[str]) -> Iterator[str]:
        names = list(taken)
        for record in records:
            names.append(legal_sheet_name(self.worded(self.sheet or "", record) or _BLANK, names, _BLANK))
            yield names[-1]

    def worded(self, pattern: str, record: Record) -> str:
        """A sheet's name or a title, with the record's values for its placeholders."""

        def value(found: re.Match[str]) -> str:
            cell = self._value(found[1], record)
            return displayed(cell) or as_text(cell)

        return _PLACEHOLDER.sub(value, pattern) if self.is_divided else pattern

    def existing(self) -> Iterator[Place]:
        """The files that its placeholders could name."""
        pattern = _PLACEHOLDER.sub("*", glob.escape(self.name))
        for path in sorted(self.workspace.root.glob(re.sub(r"\*+", "*", pattern))):
            with suppress(DeskhandError):
                yield self.workspace.file(self.workspace.name_of(path))

    def could_name(self, file: Place) -> bool:
        return fnmatchcase(comparison_key(file.name), _PLACEHOLDER.sub("*", glob.escape(comparison_key(self.name))))

    def names(self, file: Place, record: Record) -> bool:
        """Whether a split could have put `record` in `file`."""
        before, _, after = comparison_key(self._filled(record, "\0")).partition("\0")
        return bool(re.fullmatch(rf"{re.escape(before)}(?: \(\d+\))?{re.escape(after)}", comparison_key(file.name)))

    def _filled(self, record: Record, mark: str) -> str:
        marks = iter([mark])
        return _PLACEHOLDER.sub(lambda found: legal_name(self._value(found[1], record)) + next(marks, ""), self.name)

    def _value(self, placeholder: str, record: Record) -> Cell:
        """A placeholder stands for the column that it names, or else for the one that is split by."""
        return record.get(column_key(placeholder), record.get(column_key(self.split_by or ""), ""))


def distinct_names(namers: Iterable[Callable[[str], str]]) -> Iterator[str]:
    """Each namer is given the mark to put in its name: a number, if Windows or the eye would take it for another."""
    taken: set[str] = set()
    marks: dict[str, Iterator[str]] = {}
    for namer in namers:
        name = namer("")
        unused = marks.setdefault(comparison_key(name), (f" ({number})" for number in count(2)))
        while comparison_key(name) in taken:
            name = namer(next(unused))
        taken.add(comparison_key(name))
        yield name


def column_key(name: str) -> str:
    return heading_key(name).strip('"')


def _with_placeholder(name: str, workspace: Workspace) -> str:
    is_folder = name.endswith(("/", "\\")) or workspace.place(name).path.is_dir()
    name = name.replace("\\", "/").rstrip("/") if name.strip("/\\") else name
    if not is_folder and _EXTENSION.search(name):
        path = PurePosixPath(name)
        return name if _PLACEHOLDER.search(name) else str(path.with_stem(f"{path.stem}_{{}}"))
    return f"{name}.xlsx" if not is_folder and _PLACEHOLDER.search(name) else f"{name}/{{}}.xlsx"


def legal_name(value: Cell) -> str:
    """As part of a name that every system accepts and shows."""
    from pathvalidate import sanitize_filename

    text = (
        " ".join((displayed(value) or as_text(value)).split()).encode()[:_LONGEST_VALUE_BYTES].decode(errors="ignore")
    )
    visible = re.sub(r"^[.~]|[. ]$", "_", text)
    return sanitize_filename(visible, replacement_text="_", platform="universal") or _BLANK
