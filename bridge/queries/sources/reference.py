"""From a table's name in a query, such as 'claims/*.xlsx#Q2?header_row=3', to the sheets that it means."""

import re
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from itertools import islice
from pathlib import PurePosixPath
from typing import Any

from bridge.cells.address import Area
from bridge.cells.units import unit_named
from bridge.documents.tables.opening import open_table
from bridge.job import Job
from bridge.language import Text, size
from bridge.notes import Note, Phrase, joined, listed, note, phrase, warning
from bridge.queries import errors
from bridge.tables.appearance.model import Aspect
from bridge.tables.sheet import CONVENTIONS, Choices, Sheet
from bridge.workspace import kinds
from bridge.workspace.attachment_names import HEADERS
from bridge.workspace.folder import Place, Workspace, with_slashes
from bridge.workspace.resent import find_repeats, find_resent

MAX_TABLES = 1000
MAX_FILE_BYTES = 4 * 10**9
CELL_COLUMNS = ("cell", "letter", "text", "number")

_NAME = re.compile(
    r"(?P<file>.+?\.\w{2,4}|.+?\*|.+?)(?:#(?P<sheet>[^/\\]*?))?(?:!(?P<range>[\w$]+:[\w$]+))?(?:\?(?P<options>\w+=.*))?",
    re.DOTALL,
)
_OPTIONS = (
    "range, header_row, encoding, totals=keep|drop, skip_rows, keep_rows, fill_down, unit, dates=dmy|mdy|ymd|swap, "
    "decimal=comma|point, negative=CR|DR, exclude, as_is, correct=D5:12.50, cells=B2:H9|all, colors=manual|all"
)
_ROWS = re.compile(r"(?:(?P<table>.+):)?(?P<rows>\d{1,9}(?:-\d{1,7})?(?:[,，] ?\d{1,9}(?:-\d{1,7})?)*)")
_CORRECTION = re.compile(r"(?:(?P<table>.+?):)??(?P<cell>[A-Z]{1,3}[1-9]\d{0,6}):(?P<text>[^…]*)")


@dataclass(frozen=True)
class Reference:
    """One sheet of one file, and how to read it."""

    file: Place
    sheet: str | None = None
    area: Area | None = None
    header_row: int | None = None
    encoding: str | None = None
    choices: Choices = field(default_factory=Choices)
    is_numbered: bool = False
    """Whether its copy is to hold each record's row number."""
    colours: tuple[tuple[Aspect, str], ...] = ()
    """The colours that its copy is to hold, each with its column's heading."""
    sees_rules: bool = True
    """Whether those include the colours of conditional formats."""
    as_cells: bool = False
    """Whether each cell is a record, with the CELL_COLUMNS."""

    def table_in(self, sheet: Sheet) -> Sheet:
        return (sheet.within(self.area) if self.area else sheet).read_with(self.choices)

    def choosing(self, **choices: Any) -> "Reference":
        return replace(self, choices=replace(self.choices, **choices))


@dataclass(frozen=True)
class Resolved:
    references: list[Reference]
    spans_files: bool
    spans_sheets: bool
    notes: list[Note]


def resolve(
    name: str,
    workspace: Workspace,
    job: Job,
    is_output: Callable[[Place], bool] = lambda _: False,
    is_output_sheet: Callable[[Place, str], bool] = lambda *_: False,
) -> Resolved:
    """A pattern passes over the files that the result goes to, or a second run of a merge would count the first."""
    parts = _NAME.fullmatch(name if _is_file(name, workspace) else with_slashes(name))
    if not parts:
        raise errors.NoTableMatches(pattern=name)
    pattern, sheet = (name, None) if _is_file(name, workspace) else (parts["file"], parts["sheet"] or None)
    spans_files, spans_sheets = "*" in pattern, "*" in (sheet or "")
    files, missed = _matches(pattern, workspace) if spans_files else ([_one_file(pattern, workspace)], [])
    left_out = [file for file in files if spans_files and is_output(file)]
    options = Options(name, parts["options"] or "")
    area = Area.parse(parts["range"]) if parts["range"] else None
    references = (options.applied(Reference(_queryable(file), sheet, area)) for file in files if file not in left_out)
    if spans_sheets:
        wanted = [reference for reference in references if not options.excludes(reference)]
        references = (each for reference in wanted for each in _matching_sheets(reference, job))
    references = (options.with_rows(each) for each in references if not options.excludes(each))
    found = list(islice(references, MAX_TABLES + 1))
    if len(found) > MAX_TABLES:
        raise errors.TooManyTables(pattern=name, limit=MAX_TABLES)
    own_sheets = [each for each in found if spans_sheets and is_output_sheet(each.file, each.sheet or "")]
    if not (found := [each for each in found if each not in own_sheets]):
        raise errors.NoTableMatches(pattern=name)
    outputs = [*map(str, left_out), *(f"{each.file}#{each.sheet}" for each in own_sheets)]
    en, zh = "{names}: left out, because the result goes there.", "{names} 用于保存结果，因此未计入。"
    notes = [note("output_left_out", en, zh, names=listed(outputs))] if outputs else []
    notes += (warning("mail_left_out", "{text}", "{text}", text=text) for text in missed)
    if spans_files:
        notes += _with_other_endings(pattern, files, workspace, is_output)
        repeats = find_repeats(dict.fromkeys(each.file for each in found if "*" not in each.choices.as_is))
        found = [each for each in found if each.file not in repeats]
        notes += [*_on_repeats(repeats), *_on_resent(dict.fromkeys(each.file for each in found))]
    if found[0].file.path.name == HEADERS:
        en = "Each date is by this PC's clock, now UTC{offset}. read_file gives an .eml's as its sender wrote it."
        notes.append(note("time_zone", en, "日期按本机时区（UTC{offset}）显示。", offset=time.strftime("%z")))
    return Resolved(found, spans_files, spans_sheets, notes)


def with_option(name: str, option: Phrase) -> Phrase:
    """The table's name as a query would give it."""
    parts = _NAME.fullmatch(name)
    template = "'{name}&{option}'" if parts and parts["options"] else "'{name}?{option}'"
    return phrase(template, template, name=name.replace("'", "''"), option=option)


def file_in(name: str, workspace: Workspace) -> str:
    """A table's name without its sheet, range and options."""
    parts = _NAME.fullmatch(with_slashes(name))
    return parts["file"] if parts and not _is_file(name, workspace) else name


def _is_file(name: str, workspace: Workspace) -> bool:
    """A file's own name may hold a #."""
    return "#" in name and "*" not in name and "?" not in name and workspace.place(name).exists


def _one_file(name: str, workspace: Workspace) -> Place:
    """Small models leave the extension out."""
    if not workspace.place(name).path.is_file():
        spelled_out = [place for suffix in kinds.TABLES if (place := workspace.place(name + suffix)).exists]
        name = str(spelled_out[0]) if len(spelled_out) == 1 else name
    return workspace.file(name)


def _matches(pattern: str, workspace: Workspace) -> tuple[list[Place], Sequence[Text]]:
    """With what it may have missed in mail."""
    from bridge.workspace.organizing.sources import select
    from bridge.workspace.organizing.tree import Tree

    selection, has_ending = select(Tree(workspace), pattern), PurePosixPath(pattern).suffix[1:].isalnum()
    files = [workspace.file(node.path) for node in selection.nodes]
    tables = [file for file in files if has_ending or kinds.is_table(file.name)]
    if not tables and not PurePosixPath(pattern).suffix and any(kinds.is_mail(file.name) for file in files):
        raise errors.MatchesOnlyMail(pattern=pattern)
    return tables, selection.notes


def _with_other_endings(
    pattern: str, matched: list[Place], workspace: Workspace, is_output: Callable[[Place], bool]
) -> list[Note]:
    """Of thirty departments, a few send their table as CSV."""
    if not kinds.is_table(pattern) or kinds.is_hidden(PurePosixPath(pattern).name):
        return []
    wider, taken = f"{pattern.rpartition('.')[0]}.*", set(matched)
    others = [file for file in _matches(wider, workspace)[0] if file not in taken and not is_output(file)]
    en, zh = "Not read, for their endings: {names}. '{wider}' reads them too.", "因扩展名不同而未读取：{names}。"
    return [note("other_endings", en, zh, names=listed(others), wider=wider)] if others else []


def _on_repeats(repeats: dict[Place, Place]) -> list[Note]:
    pairs = [joined(pair, " = ", " = ") for pair in repeats.items()]
    en = "The very same file was sent twice, and is counted once: {pairs}. ?as_is=* counts both."
    return [warning("repeats", en, "同一文件重复发送，只计一次：{pairs}。", pairs=listed(pairs))] if pairs else []


def _on_resent(files: Iterable[Place]) -> list[Note]:
    en, zh = "{earlier}, and later {later}", "先发 {earlier}，后发 {later}"
    pairs = [phrase(en, zh, earlier=each.earlier, later=each.later) for each in find_resent(files)]
    en = "One sender sent two versions, and both are counted: {pairs}. If one corrects the other, add ?exclude=NAME."
    zh = "同一发件人先后发来了两个版本，均已计入：{pairs}。如果后发的是更正，请排除先发的。"
    return [warning("resent", en, zh, pairs=listed(pairs))] if pairs else []


def _queryable(file: Place) -> Place:
    if kinds.is_secret(str(file)):
        raise errors.SecretTable(name=file)
    if (length := file.path.stat().st_size) > MAX_FILE_BYTES:
        raise errors.TooLargeToQuery(name=file, size=size(length), limit=size(MAX_FILE_BYTES))
    return file


class Options:
    """What follows the ? in a table's name."""

    def __init__(self, name: str, given: str) -> None:
        self._name = name
        # A column's name may hold an & too.
        self._given = [option.partition("=")[::2] for option in re.split(r"&(?=\w+=)", given) if option]

    def applied(self, reference: Reference) -> Reference:
        for option, value in self._given:
            chosen = reference.choices
            match option:
                case "range":
                    reference = replace(reference, area=Area.parse(value))
                case "cells":
                    area = reference.area if value in ("all", "*", "") else Area.parse(value)
                    reference = replace(reference, area=area, as_cells=True)
                case "colors" | "colours" if value in ("manual", "all"):
                    reference = replace(reference, sees_rules=value == "all")
                case "header_row" if value.isdecimal():
                    reference = replace(reference, header_row=int(value))
                case "encoding":
                    reference = replace(reference, encoding=value)
                case "totals" if value in ("keep", "drop"):
                    reference = reference.choosing(totals=value)
                case "unit" if (unit := unit_named(value)) and unit.power is not None:
                    reference = reference.choosing(unit=unit)
                case "dates" if value == "swap":
                    reference = reference.choosing(swaps_dates=True)
                case "dates" | "decimal" if convention := CONVENTIONS.get(f"{option}={value.lower()}"):
                    reference = reference.choosing(conventions=(*chosen.conventions, convention))
                case "negative" if value.upper() in ("CR", "DR"):
                    reference = reference.choosing(negative=value.upper())
                case "fill_down":
                    reference = reference.choosing(fill_down=(*chosen.fill_down, *_names(value)))
                case "as_is":
                    reference = reference.choosing(as_is=(*chosen.as_is, *_names(value)))
                case "exclude":
                    pass
                case "skip_rows" | "keep_rows" if _ROWS.fullmatch(value):
                    pass
                case "correct" if _CORRECTION.fullmatch(value):
                    pass
                case _:
                    raise errors.BadOption(name=self._name, option=f"{option}={value}", options=_OPTIONS)
        return reference

    def excludes(self, reference: Reference) -> bool:
        return any(
            _is_named(reference, name)
            for option, value in self._given
            if option == "exclude"
            for name in (value, *_names(value))
        )

    def with_rows(self, reference: Reference) -> Reference:
        """Among several tables, rows are given with their table's name, as in skip_rows=may.xlsx:5."""
        rows: dict[str, list[int]] = {"skip_rows": [], "keep_rows": []}
        for option, value in self._given:
            if (
                option in rows
                and (found := _ROWS.fullmatch(value))
                and (not found["table"] or _is_named(reference, found["table"]))
            ):
                for run in _names(found["rows"]):
                    first, _, last = run.partition("-")
                    rows[option] += range(int(first), int(last or first) + 1)
        chosen = {option: tuple(numbers) for option, numbers in rows.items()}
        return reference.choosing(**chosen, corrections=tuple(self._corrections(reference)))

    def _corrections(self, reference: Reference) -> Iterator[tuple[int, int, str]]:
        for found in (_CORRECTION.fullmatch(value) for option, value in self._given if option == "correct"):
            if found and (not found["table"] or _is_named(reference, found["table"])):
                cell = Area.parse(found["cell"])
                yield cell.top, cell.left - 1, found["text"]


def _names(value: str) -> list[str]:
    return [name.strip().strip('"') for name in re.split("[,，]", value)]


def _is_named(reference: Reference, pattern: str) -> bool:
    """By its file, with or without the folder, by its sheet, or by both."""
    files = (str(reference.file), reference.file.path.name)
    names = [*files, reference.sheet or "", *(f"{file}#{reference.sheet}" for file in files)]
    wanted = pattern.casefold().replace("[", "[[]")
    return any(fnmatchcase(name.casefold(), wanted) for name in names)


def _matching_sheets(reference: Reference, job: Job) -> Iterator[Reference]:
    sheets = open_table(reference.file, job, None, reference.encoding).siblings
    if not sheets:
        yield replace(reference, sheet=None)
    for sheet in sheets:
        if fnmatchcase(sheet.casefold(), (reference.sheet or "").casefold()):
            yield replace(reference, sheet=sheet)
