"""From a catalogue entry to a whole, checked model in the library's folder."""

import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from bridge import disk
from bridge.job import Job
from bridge.language import Text, size
from bridge.models.local import errors
from bridge.models.local.catalogue import LocalModel
from bridge.models.local.hub import Hub, RemoteFile

_CONVERTED_SHARE = 0.55  # Q8_0 keeps 8.5 bits of every 16, and the vocabulary comes on top.
_WAITING = Text(
    "Another Deskhand is downloading a model. Waiting for it.", "另一个 Deskhand 正在下载模型，等待其完成。"
)


# Takes the model's name, the downloaded files in their release's order, and the target.
Conversion = Callable[[str, Sequence[Path], Path, Job], None]


def _to_gguf(name: str, sources: Sequence[Path], target: Path, job: Job) -> None:
    from bridge.models.local.conversion import convert

    config, tokenizer, weights = sources
    convert(name, config, tokenizer, weights, target, job)


def install(
    model: LocalModel, folder: Path, hub: Hub, job: Job, say: Callable[[Text], None], convert: Conversion = _to_gguf
) -> Path:
    target, unfinished = folder / model.file_name, folder / "unfinished" / model.name
    was_there = target.exists()  # Then it is damaged, or the library would have found it.
    with _locked(folder, job, say):
        if target.exists() and not was_there:
            return target
        remotes = [hub.locate(model, file) for file in model.release.files]
        # Named by checksum, so that a download never resumes into a file of another release.
        parts = [unfinished / remote.sha256 for remote in remotes]
        _require_room(model, remotes, parts, folder)
        unfinished.mkdir(parents=True, exist_ok=True)

        total = size(sum(remote.size for remote in remotes))
        say(
            Text(
                f"Downloading {model.name} ({total}) from {hub.host}.",
                f"正在从 {hub.host} 下载 {model.name}（{total}）。",
            )
        )
        _download(model, remotes, parts, hub, job)
        if model.needs_conversion:
            say(Text(f"Converting {model.name} to run on this PC.", f"正在转换 {model.name}，以便在本机运行。"))
            convert(model.name, parts, target, job)
        else:
            disk.replace(parts[0], target)
        shutil.rmtree(unfinished, ignore_errors=True)
    return target


@contextmanager
def _locked(folder: Path, job: Job, say: Callable[[Text], None]) -> Iterator[None]:
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / ".lock")
    if not _acquire(lock):
        say(_WAITING)
        while not _acquire(lock):
            job.sleep(0.2)
    try:
        yield
    finally:
        lock.release()


def _acquire(lock: FileLock) -> bool:
    try:
        lock.acquire(blocking=False)
    except Timeout:
        return False
    return True


def _require_room(model: LocalModel, remotes: Sequence[RemoteFile], parts: Sequence[Path], folder: Path) -> None:
    total = sum(remote.size for remote in remotes)
    needed = total - sum(part.stat().st_size for part in parts if part.exists())
    if model.needs_conversion:
        needed += round(total * _CONVERTED_SHARE)
    if needed > (free := shutil.disk_usage(folder).free):
        raise errors.NoRoom(name=model.name, needed=size(needed), free=size(free), folder=folder)


def _download(model: LocalModel, remotes: Sequence[RemoteFile], parts: Sequence[Path], hub: Hub, job: Job) -> None:
    label = Text(f"Downloading {model.name}", f"正在下载 {model.name}")
    finished, total = 0, sum(remote.size for remote in remotes)
    for remote, part in zip(remotes, parts, strict=True):
        for done in hub.download(remote, part):
            job.progress(label, finished + done, total)
        finished += remote.size
