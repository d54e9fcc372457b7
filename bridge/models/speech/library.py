"""The speech models on this PC. Each is a folder in CTranslate2's format."""

import hashlib
import os
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from bridge import disk
from bridge.job import Job
from bridge.language import Text
from bridge.models.speech import errors
from bridge.models.speech.availability import require_extra
from bridge.models.speech.catalogue import PUBLISHED_FILES, SPEECH_MODELS, speech_model_named
from bridge.models.speech.worker_client import SpeechWorker
from bridge.settings.folders import typed_path

if TYPE_CHECKING:
    from bridge.models.local.hub import DownloadSource

_CONVERTED_FILES = ("config.json", "vocabulary.json", "model.bin")


class SpeechLibrary:
    """A name is one from the catalogue, the path of a folder, or "" for the default."""

    def __init__(self, data_folder: Path) -> None:
        self.folder = data_folder.absolute() / "models" / "speech"

    def find(self, name: str) -> Path | None:
        """The model's folder; for "", the best installed one. None if it is not downloaded or converted yet."""
        places = [self._place_of(name)] if name else [self.folder / model.file_name for model in SPEECH_MODELS]
        return next((place for place in places if _holds(place, _CONVERTED_FILES)), None)

    def ready(self, name: str) -> Path:
        require_extra()
        if found := self.find(name):
            return found
        raise errors.NotDownloaded

    def get(self, name: str, source: "DownloadSource", job: Job, say: Callable[[Text], None]) -> Path:
        """Like `find`, but download and convert what is missing."""
        from bridge.models.local.hub import Hub
        from bridge.models.local.installation import install

        require_extra()
        if found := self.find(name):
            return found
        if model := speech_model_named(name or SPEECH_MODELS[0].name):
            hub = Hub(source, job, errors.OTHER_SOURCES)
            return install(model, self.folder, hub, job, say, _convert)
        target = self._place_of(name)
        _convert(_folder(name).name, [_folder(name) / file for file in PUBLISHED_FILES], target, job)
        return target

    def _place_of(self, name: str) -> Path:
        if model := speech_model_named(name):
            return self.folder / model.file_name
        if _holds(folder := _folder(name), _CONVERTED_FILES):
            return folder
        if _holds(folder, PUBLISHED_FILES):  # It may be a read-only share, so its conversion is kept here.
            return self.folder / f"{folder.name}-{hashlib.sha256(os.fsencode(folder)).hexdigest()[:8]}"
        known = ", ".join(model.name for model in SPEECH_MODELS)
        raise errors.UnknownModel(name=name, known=known, files=", ".join(PUBLISHED_FILES))


def _folder(name: str) -> Path:
    return typed_path(name).absolute()


def _holds(folder: Path, names: Sequence[str]) -> bool:
    return all((folder / name).is_file() for name in names)


def _convert(name: str, sources: Sequence[Path], target: Path, job: Job) -> None:
    label, draft = Text(f"Converting {name}", f"正在转换 {name}"), target.with_name(disk.scratch_name())
    draft.mkdir(parents=True)
    try:
        with SpeechWorker(sources[0].parent, convert=list(map(str, sources)), into=str(draft)) as worker:
            for _ in worker.messages(job, label):
                pass
        shutil.rmtree(target, ignore_errors=True)
        disk.replace(draft, target)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
