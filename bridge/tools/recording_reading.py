"""A recording as a document, so that it is kept, paged through and masked like any other."""

from bridge.documents.cache import DocumentCache
from bridge.job import Job
from bridge.language import Text
from bridge.models.speech.availability import require_voice
from bridge.models.speech.library import SpeechLibrary
from bridge.models.speech.transcription import transcribe
from bridge.passages.document import Document, Location, Passage
from bridge.settings.values import Settings
from bridge.workspace.file_status import check_present
from bridge.workspace.folder import Place

_CAUTION = Text(
    "Figures, dates and names may be misheard, [?] marks speech that was not made out, and speakers are not told "
    "apart. Where written notes differ, prefer them, and tell the user what to check against the recording.",
    "数字、日期和人名可能听错，[?] 表示没有听清，也不区分说话人。",
)


def transcript_of(file: Place, settings: Settings, job: Job) -> Document:
    require_voice(settings)
    model = SpeechLibrary(file.workspace.data_folder).ready(settings.speech_model)
    origin = Text(f"A machine's transcript, by {model.name}.", f"由 {model.name} 自动转写。")

    def transcribed() -> Document:
        check_present(file.path)
        transcript = transcribe(file.path, str(file), model, job)
        passages = [Passage(text, Location(time=time)) for time, text in transcript.lines]
        length = Text(f"The recording lasts {transcript.length}.", f"录音时长 {transcript.length}。")
        return Document(passages, [origin, _CAUTION, length])

    with DocumentCache(file.workspace) as cache:
        kept = cache.kept(file)
        return kept if kept and origin in kept.notes else cache.keep(file, transcribed)
