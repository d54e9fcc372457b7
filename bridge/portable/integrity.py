"""Checks that the folder is complete. A virus scanner or an unfinished unzip often removes or truncates a file."""

import json
import os
from collections.abc import Iterable
from pathlib import Path

from bridge.disk import digest_of
from bridge.errors import DeskhandError
from bridge.language import some

CHECKSUMS, SIZES = "SHA256SUMS.txt", "lib/sizes.json"


class FolderDamaged(DeskhandError):
    en = "Deskhand's folder is incomplete or damaged: {names}. Unpack it again, and keep your `data` folder."
    zh = "Deskhand 的文件夹不完整或已损坏：{names}。请重新解压，并保留你的 `data` 文件夹。"


def check_sizes(folder: Path) -> None:
    """Check each file's size, which is quick enough for every start."""
    try:
        sizes = json.loads((folder / SIZES).read_bytes())
    except (OSError, ValueError):
        raise FolderDamaged(names=SIZES) from None
    _refuse(name for name, size in sizes.items() if _size_of(f"{folder}/{name}") != size)


def check_hashes(folder: Path) -> int:
    """Check each file's checksum, and return the number of files."""
    listed = [line.split("  ", 1) for line in (folder / CHECKSUMS).read_text(encoding="utf-8").splitlines()]
    _refuse(name for digest, name in listed if not (folder / name).is_file() or digest_of(folder / name) != digest)
    return len(listed)


def _size_of(path: str) -> int | None:
    try:
        return os.stat(path).st_size  # noqa: PTH116 (making a Path for each costs more than the look)
    except OSError:
        return None


def _refuse(faulty: Iterable[str]) -> None:
    if names := list(faulty):
        raise FolderDamaged(names=some(names))
