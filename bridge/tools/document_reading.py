"""What read_file gives of a document, a picture or a recording."""

from collections.abc import Iterator

from bridge.agent.tool import Result
from bridge.documents.cache import DocumentCache
from bridge.documents.excerpts import Excerpt, excerpt_of, scans_needed, settled_lines
from bridge.documents.pictures import page_name
from bridge.documents.scans.notes import named, notes_on_recognition
from bridge.documents.tables.sheets import DocumentTables
from bridge.job import Job
from bridge.language import Text, count
from bridge.models.prompt import estimate_tokens
from bridge.notes import Note, note, warning
from bridge.ocr.errors import RecognitionFailed, TooManyPixels
from bridge.passages.document import Document
from bridge.passages.errors import Damaged
from bridge.protocol.views import TextView
from bridge.settings.values import Settings
from bridge.tools.results.invoices import pointer_to_ledger
from bridge.workspace.folder import Place
from bridge.workspace.kinds import is_mail, is_picture, is_recording

MOST_SCANS = 5  # That one call recognizes, and that it shows as pictures.
_SHARE_OF_CONTEXT = 0.5


def report_on(file: Place, offset: int, limit: int, settings: Settings, job: Job) -> Result:
    document, failure = _opened(file, offset, limit, settings, job)
    if document.scans and not failure:
        limit = settled_lines(document, offset, limit)
    part = excerpt_of(document, offset, limit, MOST_SCANS)
    # Chinese costs a token a character. Were the text cut to fit later, reading on would skip some of it.
    if (share := estimate_tokens(part.text) / (settings.context_tokens * _SHARE_OF_CONTEXT)) > 1:
        part = excerpt_of(document, offset, limit, MOST_SCANS, int(len(part.text) / share))
    notes = [*document.as_notes(), *_notes_on_scans(document, part, failure), *pointer_to_ledger([part.text])]
    if is_mail(file.name):
        from bridge.documents.mail import how_to_open_attachments

        notes += how_to_open_attachments(file, document)
    notes += DocumentTables(file, document).advice()
    if not (document.passages or document.scans or document.recognized):
        notes.append(note("empty", "It holds no text.", "其中没有文字。"))
    # A photo or a screenshot is seldom only its text.
    shown = sorted({line.location.page for line in part.lines})[:MOST_SCANS] if is_picture(file.name) else part.scans
    facts: dict[str, object] = {"truncated": part.truncated}
    if part.truncated:
        facts["next_offset"] = offset + len(part.lines)
    if offset and part.lines:
        facts["starts_at"] = part.lines[0].location.text.en
    lines, scans = len(part.lines) - len(part.scans), len(shown)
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
    summary, pictures = Text(f"Read {file} · {en}", f"已读取 {file} · {zh}"), [page_name(file, at) for at in shown]
    # The text goes last, so that a result cut to fit the context keeps the rest.
    return Result(summary, facts | {"text": part.text}, TextView(text=part.text), pictures, notes)


def _opened(file: Place, offset: int, limit: int, settings: Settings, job: Job) -> tuple[Document, Note | None]:
    """With the scans recognized that these lines need. If that fails, the note says why: they can still be seen."""
    if is_recording(file.name):
        from bridge.tools.recording_reading import transcript_of

        return transcript_of(file, settings, job), None
    with DocumentCache(file.workspace) as cache:
        document = cache.read(file, job, recognizing=())
        if not (needed := scans_needed(document, offset, limit, MOST_SCANS)):
            return document, None
        try:
            return cache.read(file, job, needed), None
        except (RecognitionFailed, TooManyPixels, Damaged) as error:
            if isinstance(error, Damaged) and not document.passages:
                raise
            return cache.read(file, job, ()), warning("not_recognized", "{why}", "{why}", why=error.wording)


def _notes_on_scans(document: Document, part: Excerpt, failure: Note | None) -> Iterator[Note]:
    yield from notes_on_recognition(document, (document.scan_at(line.location) for line in part.lines), part.text)
    if failure:
        yield failure
    if document.scans:
        en = "Scans that are not read yet: {pages}. Reading on reads them, and search_files with read_scans reads all."
        yield note("scans", en, "{pages}是扫描件，尚未识别。", pages=named(document, document.scans))
