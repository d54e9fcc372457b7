"""Freeze Deskhand with PyInstaller, add what IT expects beside it, and pack it."""

import argparse
import json
import os
import platform
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import licences

from bridge import __version__
from bridge.disk import digest_of
from bridge.portable.integrity import CHECKSUMS, SIZES

HERE = Path(__file__).resolve().parent
PROJECT = HERE.parents[1]
SYSTEM = {"win32": "windows", "darwin": "macos"}.get(sys.platform, "linux")
# Others have no debugging symbols, or their wheels have patched them so that stripping breaks them.
_WITH_SYMBOLS = (
    *("libpython*.so*", "_duckdb*.so", "chardet/*.so", "cryptography/**/*.so", "fontTools/**/*.so"),
    *("office2pdf/*.so", "tree_sitter/*.so", "wasmtime/**/*.so", "xllamacpp/*.so", "yaml/*.so"),
)
# A downloaded zip marks its files as foreign, and .NET would refuse to load the window's libraries.
_ALLOW_MARKED_FILES = '<configuration><runtime><loadFromRemoteSources enabled="true"/></runtime></configuration>\n'


def main() -> None:
    parser = argparse.ArgumentParser(prog="build/portable.py", description=__doc__)
    parser.add_argument("--out", type=Path, default=PROJECT / "dist", help="where the folder and the archive go")
    parser.add_argument("--model", type=Path, help="a GGUF file to include, for PCs with no network")
    parser.add_argument("--voice", action="store_true", help="include speech recognition, without its model")
    parser.add_argument("--no-archive", action="store_true")
    options = parser.parse_args()
    folder = options.out.resolve() / "Deskhand"
    if (folder / "data").exists():
        parser.error(f"{folder} has been used, and a build would delete its data. Move it, or choose another --out.")
    if options.model and not (options.model.is_file() and options.model.suffix == ".gguf"):
        parser.error(f"{options.model} is no .gguf file. `deskhand model get` downloads one and prints its path.")
    os.environ["DESKHAND_WITH_VOICE"] = "1" * options.voice  # For the spec, which is read in another process.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # PyInstaller imports onnxruntime, which would report to its maker.
    freeze(folder)
    strip(folder)
    check_dlls(folder)
    furnish(folder, options.model)
    list_contents(folder)
    print(folder if options.no_archive else pack(folder))


def freeze(folder: Path) -> None:
    with tempfile.TemporaryDirectory() as work:
        places = ["--distpath", str(folder.parent), "--workpath", work]
        line = [sys.executable, "-m", "PyInstaller", "--noconfirm", "--log-level=WARN", *places]
        subprocess.run([*line, str(HERE / "deskhand.spec")], check=True)
        sources = json.loads(Path(work, "deskhand", "sources.json").read_bytes())
    licences.write(folder, list(map(Path, sources)))


def strip(folder: Path) -> None:
    if SYSTEM == "linux":
        libraries = [file for name in _WITH_SYMBOLS for file in (folder / "lib").glob(name)]
        subprocess.run(["strip", "--strip-unneeded", *libraries], check=True)


def check_dlls(folder: Path) -> None:
    if SYSTEM == "windows":
        from dll_imports import missing_dlls  # It needs pefile, which PyInstaller brings on Windows alone.

        if missing := missing_dlls(folder):
            sys.exit("\n".join(["The folder lacks DLLs that are no part of Windows:", *missing]))


def furnish(folder: Path, model: Path | None) -> None:
    shutil.copy(PROJECT / "LICENSE", folder / "LICENSE.txt")
    shutil.copy(PROJECT / "README.md", folder)
    shutil.copytree(PROJECT / "docs", folder / "docs")
    for program in list(folder.glob("*.exe")):
        program.with_name(f"{program.name}.config").write_text(_ALLOW_MARKED_FILES)
    if model:
        (folder / "models").mkdir()
        shutil.copy(model, folder / "models")


def list_contents(folder: Path) -> None:
    def files(top: Path) -> dict[str, Path]:
        return {file.relative_to(folder).as_posix(): file for file in sorted(top.rglob("*")) if file.is_file()}

    (folder / SIZES).write_text(json.dumps({name: file.stat().st_size for name, file in files(folder / "lib").items()}))
    lines = [f"{digest_of(file)}  {name}\n" for name, file in files(folder).items()]
    (folder / CHECKSUMS).write_text("".join(lines), encoding="utf-8", newline="\n")


def pack(folder: Path) -> Path:
    name = f"Deskhand-{__version__}-{SYSTEM}-{platform.machine().lower()}"
    if SYSTEM == "windows":
        archive = Path(shutil.make_archive(str(folder.with_name(name)), "zip", folder.parent, folder.name))
    else:
        with tarfile.open(archive := folder.with_name(f"{name}.tar.gz"), "w:gz", compresslevel=5) as packed:
            packed.add(folder, folder.name)
    archive.with_name(f"{archive.name}.sha256").write_text(f"{digest_of(archive)}  {archive.name}\n", newline="\n")
    return archive


main()
