"""Merging and splitting PDFs."""

from functools import partial
from typing import Annotated, BinaryIO

from bridge.agent.tool import Plan, Result, tool
from bridge.errors import Invalid
from bridge.job import Job
from bridge.language import Text, count
from bridge.protocol.views import TextView
from bridge.tools.results.files import written_file
from bridge.traits import Fact, Holds
from bridge.workspace.actions import Derive, Write, WriteAll
from bridge.workspace.folder import Workspace

_MOST_LISTED = 500
_MOST_SAVED = 20


class NotNamedPdf(Invalid):
    en = "The merged file is a PDF, so {name} must end in .pdf."
    zh = "合并得到的是 PDF，因此 {name} 必须以 .pdf 结尾。"


@tool(Text("Merge PDFs", "合并 PDF"), returns={"pages": Fact.PLAIN, "output": Fact.DETAILS}, drop_rank=1)
def merge_pdfs(
    workspace: Workspace, job: Job, files: Annotated[list[str], Holds.INPUT], save_as: Annotated[str, Holds.OUTPUT]
) -> Plan[None]:
    """Join PDFs, pictures or Office files."""
    from bridge.document_editing.inputs import Inputs
    from bridge.document_editing.pdf.files import JOINABLE, PDFS, FilesToJoin
    from bridge.document_editing.pdf.joining import merged

    target, inputs = workspace.new_file(save_as), Inputs(workspace, job)
    if target.path.suffix.lower() in set(JOINABLE) - set(PDFS):  # It would be taken for that kind of file.
        raise NotNamedPdf(name=target)
    named = FilesToJoin(files, workspace, target, in_folders=PDFS)
    content, pages, notes = merged(named.files, inputs)
    sources = list(map(str, named.files))

    def fill(file: BinaryIO) -> None:
        file.write(content)

    def report(_: None) -> Result:
        en, zh = f"Merged {count(len(sources), 'file')} into {target}", f"已将 {len(sources):,} 个文件合并为 {target}"
        output = {"path": str(target), "pages": pages, "merged": sources[:_MOST_LISTED]}
        facts = written_file(target) | {"pages": pages, "output": output, "truncated": len(sources) > _MOST_LISTED}
        return Result(Text(en, zh), facts, notes=[*named.notes(), *notes])

    return Plan(Derive(inputs.files, Write(target, fill, TextView(text="\n".join(sources)))), report)


@tool(
    Text("Split a PDF", "拆分 PDF"),
    returns={"files_saved": Fact.PLAIN, "saved": Fact.SAVED, "output": Fact.DETAILS},
    drop_rank=1,
)
def split_pdf(
    workspace: Workspace,
    job: Job,
    file: Annotated[str, Holds.INPUT],
    folder: Annotated[str, Holds.OUTPUT],
    parts: list[str] | None = None,
) -> Plan[list[None]]:
    """A file for each page, or each part like 1-3,5."""
    from bridge.document_editing.inputs import Inputs
    from bridge.document_editing.pdf.splitting import Splitter

    inputs = Inputs(workspace, job)
    splitter = Splitter(file, parts, inputs)
    digits, source = len(str(len(splitter.parts))), splitter.file
    names = (f"{source.path.stem}_{number:0{digits}}.pdf" for number in range(1, len(splitter.parts) + 1))
    targets = [workspace.new_file(f"{folder or '.'}/{name}") for name in names]
    writes = [
        Write(target, partial(splitter.write, at), TextView(text=str(target))) for at, target in enumerate(targets)
    ]

    def report(_: object) -> Result:
        en, zh = f"Split {source} into {count(len(targets), 'file')}", f"已将 {source} 拆分为 {len(targets):,} 个文件"
        facts = {
            "files_saved": len(targets),
            "saved": list(map(written_file, targets[:_MOST_SAVED])),
            "output": {"count": len(targets), "files": list(map(str, targets[:_MOST_LISTED]))},
            "truncated": len(targets) > _MOST_LISTED,
        }
        return Result(Text(en, zh), facts, notes=splitter.notes())

    return Plan(Derive(inputs.files, WriteAll(writes)), report)
