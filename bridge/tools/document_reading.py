"""What read_file gives of a document, a picture or a recording."""

from bridge.agent.tool import Result
from bridge.documents.cache import DocumentCache
from bridge.documents.excerpts import excerpt_of
from bridge.documents.pictures import page_name, pages_in
from bridge.job import Job
from bridge.language import Text, count
from bridge.models.prompt import estimate_tokens
from bridge.notes import listed, note
from bridge.passages.document import Document
from bridge.protocol.views import TextView
from bridge.settings.values import Settings
from bridge.workspace.folder import Place
from bridge.workspace.kinds import is_picture, is_recording

MOST_SCANS = 5
_SHARE_OF_CONTEXT = 0.5


def report_on(file: Place, offset: int, limit: int, settings: Settings, job: Job) -> Result:
    document = _opened(file, settings, job)
    part = excerpt_of(document, offset, limit, MOST_SCANS)
    # Chinese costs a token a character. Were the text cut to fit later, reading on would skip some of it.
    if (share := estimate_tokens(part.text) / (settings.context_tokens * _SHARE_OF_CONTEXT)) > 1:
        part = excerpt_of(document, offset, limit, MOST_SCANS, int(len(part.text) / share))
    notes = document.as_notes()
    if document.scans:
        en, zh = (
            "No text layer on page {pages}: these can only be looked at.",
            "第 {pages} 页没有文字层，只能当作图片查看。",
        )
        notes.append(note("scans", en, zh, pages=listed(document.scans, 30)))
    elif not document.passages:
        notes.append(note("empty", "It holds no text.", "其中没有文字。"))
    facts: dict[str, object] = {"truncated": part.truncated}
    if part.truncated:
        facts["next_offset"] = offset + len(part.lines)
    if offset and part.lines:
        facts["starts_at"] = part.lines[0].location.text.en
    lines, scans = len(part.lines) - len(part.scans), len(part.scans)
    amounts = []
    if lines or not scans:
        amounts.append(Text(count(lines, "line"), f"{lines:,} 行"))
    if scans:
        amounts.append(Text(count(scans, "picture"), f"{scans:,} 张图片"))
    if part.truncated:
        amounts.append(Text("not all", "未读完"))
    en, zh = ", ".join(amount.en for amount in amounts), "，".join(amount.zh for amount in amounts)
    if is_recording(file.name):
        en, zh = f"{en} · figures and names may be misheard", f"{zh} · 数字和人名可能听错"
    summary, pictures = Text(f"Read {file} · {en}", f"已读取 {file} · {zh}"), [page_name(file, at) for at in part.scans]
    # The text goes last, so that a result cut to fit the context keeps the rest.
    return Result(summary, facts | {"text": part.text}, TextView(text=part.text), pictures, notes)


def _opened(file: Place, settings: Settings, job: Job) -> Document:
    if is_recording(file.name):
        from bridge.tools.recording_reading import transcript_of

        return transcript_of(file, settings, job)
    if is_picture(file.name):
        return Document(scans=list(range(1, pages_in(file) + 1)))
    with DocumentCache(file.workspace) as cache:
        return cache.read(file, job)
