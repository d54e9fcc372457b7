"""The folder of models on this PC."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from bridge.job import Job
from bridge.language import Text
from bridge.models.local import errors
from bridge.models.local.catalogue import CATALOGUE, KNOWN_MODELS, TEST_MODEL, named
from bridge.program import IS_PORTABLE, PROGRAM_FOLDER
from bridge.settings.folders import typed_path

if TYPE_CHECKING:
    from bridge.models.local.hub import DownloadSource


class Library:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.absolute()

    def installed(self) -> list[str]:
        """Names that `find` takes: the catalogue's models, best first, then the files that were put here by hand."""
        return list(self._files())

    def find(self, name: str) -> Path | None:
        """The file for a name or a path; for "", the best installed model. None if it is not downloaded yet."""
        files = self._files()
        if not name:
            return next((file for label, file in files.items() if label != TEST_MODEL.name), None)
        if model := named(name):
            return files.get(model.name)
        for label, file in files.items():
            if name.casefold() in (label.casefold(), file.name.casefold()):
                return file
        return _file_at(name)

    def get(self, name: str, source: "DownloadSource", job: Job, say: Callable[[Text], None]) -> Path:
        """Like `find`, but download what is missing. For "", that is the best model that the hub will give."""
        from bridge.models.local.hub import Hub
        from bridge.models.local.installation import install

        if file := self.find(name):
            return file
        hub = Hub(source, job, errors.OTHER_SOURCES)
        if model := named(name):
            return install(model, self.folder, hub, job, say)
        for model in CATALOGUE:
            try:
                return install(model, self.folder, hub, job, say)
            except errors.HubRefused:
                say(Text(f"{hub.host} does not offer {model.name} here.", f"{hub.host} 在这里不提供 {model.name}。"))
        raise errors.HubRefused(
            hub=hub.host, name=Text("any offline model", "任何离线模型"), advice=errors.OTHER_SOURCES
        )

    def _files(self) -> dict[str, Path]:
        # A portable build may bring a model along.
        folders = [PROGRAM_FOLDER / "models", self.folder] if IS_PORTABLE else [self.folder]
        files = (file for folder in folders for file in sorted(folder.glob("*.gguf")))
        present = {file.name.casefold(): file for file in files if _is_gguf(file)}
        known = {model.name: file for model in KNOWN_MODELS if (file := present.pop(model.file_name.casefold(), None))}
        return known | {file.stem: file for file in present.values()}


def _file_at(name: str) -> Path:
    path = typed_path(name)
    if _is_gguf(path):
        return path.absolute()
    if path.exists():
        raise errors.NotGguf(path=path)
    if path.suffix.lower() == ".gguf":
        raise errors.ModelFileMissing(path=path)
    raise errors.UnknownModel(name=name, known=", ".join(model.name for model in CATALOGUE))


def _is_gguf(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(4) == b"GGUF"
