"""One call's conversions: of one file, or of every file that a folder or a pattern names."""

import os
from collections import Counter
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from bridge.conversion import errors
from bridge.conversion.office.converter import Converter
from bridge.conversion.office.print_copy import Selection
from bridge.conversion.routes import Converted, route_for, routes_from
from bridge.errors import DeskhandError, explain
from bridge.job import Job
from bridge.language import Text
from bridge.notes import Note, Phrase, failure_of, joined
from bridge.word.limits import Limit
from bridge.workspace.folder import Place, Workspace, comparison_key
from bridge.workspace.kinds import READABLE_PICTURES
from bridge.workspace.named_files import files_named, names_many, readable

_MEGABYTES = Limit(1000, Text("MB of new files in one call", "MB/每次生成的文件"))
_CONVERTING = Text("Converting the files", "正在转换文件")
_REASONS_GIVEN = 3


@dataclass
class Conversions:
    """All are made in memory, so Stop leaves no file behind."""

    sources: list[Place] = field(default_factory=list)
    files: dict[Place, bytes] = field(default_factory=dict)
    notes: dict[Place, list[Note]] = field(default_factory=dict)
    """By source."""
    failures: list[Phrase] = field(default_factory=list)
    pages: int = 0

    def add(self, sources: list[Place], name: str, converted: Converted) -> None:
        """Several pictures are numbered, as name-01.png."""
        path, count, workspace = PurePosixPath(name), len(converted.files), sources[0].workspace
        numbered = (path.with_stem(f"{path.stem}-{at:0{len(str(count))}}") for at in range(1, count + 1))
        files = [workspace.new_file(str(each)) for each in (numbered if count > 1 else [name])]
        self.files |= dict(zip(files, converted.files, strict=True))
        self.sources += sources
        self.notes[sources[0]] = list(converted.notes)
        self.pages += converted.pages


def convert(source: str, destination: str, sheet: str | None, workspace: Workspace, job: Job) -> Conversions:
    destination, done = destination.replace("\\", "/"), Conversions()
    if not _names_a_file(destination, workspace):
        destination = f"{destination.rstrip('/')}/*.pdf"
    is_a_pattern, ending = "*" in PurePosixPath(destination).name, PurePosixPath(destination).suffix.lower()
    if names_many(source, workspace):
        sources = files_named([source], workspace, lambda file: _can_become(file, ending))
        # PDFs are made searchable only where nothing else can be meant.
        sources = [file for file in sources if file.path.suffix.lower() != ending] or sources
    else:
        route_for((only := workspace.file(source)).path, ending)
        sources = [only]
    if is_a_pattern or len(sources) == 1:
        _convert_each(_named(sources, destination), Selection(sheet), done, job)
    elif ending == ".pdf" and all(file.path.suffix.lower() in READABLE_PICTURES for file in sources):
        from bridge.conversion.searchable import searchable_pdf_of_pictures

        pdf = searchable_pdf_of_pictures(list(map(readable, sources)), job)
        done.add(sources, destination, Converted([pdf.content], pdf.notes, pdf.pages))
    else:
        raise errors.NeedsAPattern(ending=ending)
    return done


def _convert_each(names: dict[Place, str], selection: Selection, done: Conversions, job: Job) -> None:
    """Of many files, one that can't be converted is skipped."""
    with closing(Converter(job if len(names) == 1 else job.quietly())) as converter:
        for count, (file, name) in enumerate(names.items()):
            job.progress_as_share(_CONVERTING, count / len(names))
            try:
                route = route_for(readable(file).path, PurePosixPath(name).suffix.lower())
                done.add([file], name, route(file, selection, converter))
            except (DeskhandError, OSError) as error:
                if len(names) == 1:
                    raise
                done.failures.append(failure_of(file, explain(error).wording))
            _MEGABYTES.check(sum(map(len, done.files.values())) / 10**6)
    if not done.files:
        raise errors.NoFileConverted(files=len(names), reasons=joined(done.failures[:_REASONS_GIVEN]))


def _named(sources: list[Place], destination: str) -> dict[Place, str]:
    """Subfolders are kept. Where a.docx and a.xlsx would both be a.pdf, they are a.docx.pdf and a.xlsx.pdf."""
    pattern, top = PurePosixPath(destination), os.path.commonpath([file.address.parent for file in sources])

    def name_of(file: Place, stem: str) -> str:
        return str(pattern.parent / file.address.parent.relative_to(top).as_posix() / pattern.name.replace("*", stem))

    uses = Counter(comparison_key(name_of(file, file.path.stem)) for file in sources)
    is_alone = {file: uses[comparison_key(name_of(file, file.path.stem))] == 1 for file in sources}
    return {file: name_of(file, file.path.stem if is_alone[file] else file.path.name) for file in sources}


def _names_a_file(destination: str, workspace: Workspace) -> bool:
    """And not a folder, which may have a dot in its name, as 2025.03 has."""
    ending = PurePosixPath(destination).suffix[1:]
    if "*" in destination:
        return True
    return (
        ending[:1].isalpha()
        and ending.isascii()
        and not destination.endswith("/")
        and not workspace.place(destination).path.is_dir()
    )


def _can_become(file: Place, ending: str) -> bool:
    """Office keeps a small file named ~$… beside each that it has open."""
    return ending in routes_from(file.path) and not file.path.name.startswith("~$")
