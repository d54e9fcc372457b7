"""Where Deskhand keeps its data, and the paths that its settings name."""

import json
import os
from contextlib import suppress
from itertools import chain
from pathlib import Path

import platformdirs
from dotenv import dotenv_values

from bridge.errors import DeskhandError, Invalid
from bridge.language import Text
from bridge.program import IS_PORTABLE, PROGRAM_FOLDER


class DataFolderUnusable(DeskhandError):
    en = "The data folder {path} can't be used: {reason}. Set DESKHAND_HOME to a folder that you can write to."
    zh = "无法使用数据文件夹 {path}：{reason}。请把 DESKHAND_HOME 设为可写入的文件夹。"


class EnvFileNotUtf8(Invalid):
    en = "{path} is not UTF-8 text. Open it and save it again as UTF-8."
    zh = "{path} 不是 UTF-8 文本。请打开后以 UTF-8 重新保存。"


def typed_path(typed: str) -> Path:
    """A path as a user types it: perhaps with ~, or in the quotes that Windows' "Copy as path" adds."""
    return Path(os.path.expanduser(typed.strip('"')))  # noqa: PTH111 (Path's own raises for an unknown user)


def read_env_file(folder: Path) -> dict[str, str]:
    path = folder / ".env"
    if not path.is_file():
        return {}
    try:
        # Notepad may write a byte order mark, and PowerShell writes UTF-16.
        values = dotenv_values(path, encoding=json.detect_encoding(path.read_bytes()), interpolate=False)
    except UnicodeDecodeError:
        raise EnvFileNotUtf8(path=path) from None
    return {name: value for name, value in values.items() if value}


def variable(name: str, *other_folders: Path) -> str:
    """A variable from the environment, or else from a .env beside the program or in the other folders."""
    sources = chain([os.environ], map(read_env_file, (PROGRAM_FOLDER, *other_folders)))
    return next((source[name] for source in sources if source.get(name)), "")


def data_folder() -> Path:
    if chosen := variable("DESKHAND_HOME"):
        path = Path(chosen).expanduser()
    else:
        if IS_PORTABLE:
            with suppress(DataFolderUnusable):
                return _usable(PROGRAM_FOLDER / "data", try_writing=True)
        path = platformdirs.user_data_path("Deskhand", appauthor=False)
    return _usable(path)


def warnings_about(folder: Path) -> list[Text]:
    if not IS_PORTABLE or variable("DESKHAND_HOME") or folder == (PROGRAM_FOLDER / "data").resolve():
        return []
    return [
        Text(
            f"Deskhand can't write in {PROGRAM_FOLDER}, so it keeps your data on this PC, in {folder}.",
            f"Deskhand 无法写入 {PROGRAM_FOLDER}，因此把你的数据保存在本机的 {folder} 中。",
        )
    ]


def _usable(path: Path, *, try_writing: bool = False) -> Path:
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
        if try_writing:  # On Windows only trying tells. The file stays, so that a full disk is not taken for read-only.
            (path / ".writable").open("ab").close()
    except OSError as error:
        raise DataFolderUnusable(path=path, reason=error.strerror) from error
    return path.resolve()
