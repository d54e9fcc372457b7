"""The licences of all that a build holds, from the packages that its files came from."""

import json
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from importlib import metadata
from pathlib import Path

import embedded_fonts

_LICENCE_FILE = re.compile(r"(?i)licen[cs]e|copying|notice")
_STRONG_COPYLEFT = re.compile(r"(?<!L)GPL")
_UNDER_AN_EXCEPTION = ("pyinstaller",)  # Its launcher and run-time hooks may be shipped with any program.
_QT = """Qt and PySide6 are used under the GNU Lesser General Public License, version 3. They are separate, unchanged
libraries in lib/PySide6, which you may replace; delete their lines from lib/sizes.json if you do. Their source is at
https://download.qt.io/official_releases/. Qt WebEngine holds Chromium, whose parts are listed with their licences at
https://doc.qt.io/qt-6/qtwebengine-licensing.html."""
_FONTS = """These fonts are compiled into office2pdf's library, in lib/office2pdf. Deskhand's build has changed that
library in one way: the font NewCM10-Regular, which is under the GPL, is overwritten with zeros. The text of the
SIL Open Font License is under fonttools in this file."""
_COMMON = Path("/usr/share/common-licenses")


def write(folder: Path, sources: Sequence[Path]) -> None:
    sections = {**dict(_of_packages(set(sources))), **dict(_of_the_system(sources)), "Python": _of_python()}
    sections["Fonts in office2pdf"] = _of_the_fonts(folder)
    if any("PySide6" in source.parts for source in sources):
        texts = (file.read_text() for name in ("LGPL-3", "GPL-3") if (file := _COMMON / name).exists())
        sections["Qt"] = "\n\n".join([_QT, *texts])  # The lesser licence is a rider on the other.
    names = sorted(sections, key=str.casefold)
    parts = [f"{'=' * 100}\n{name}\n{'=' * 100}\n{sections[name]}" for name in names]
    text = "\n\n".join(["Deskhand includes:", "\n".join(names), *parts])
    (folder / "THIRD-PARTY-LICENCES.txt").write_text(text, encoding="utf-8")


def _of_packages(sources: set[Path]) -> Iterator[tuple[str, str]]:
    for package in metadata.distributions():
        files = [Path(str(file.locate())) for file in package.files or []]
        if package.name == "deskhand" or sources.isdisjoint(files):
            continue
        licence = _licence_of(package)
        if not package.name.startswith(_UNDER_AN_EXCEPTION):
            _refuse_gpl(package.name, licence)
        notices = [file for file in files if _LICENCE_FILE.search(f"{file.parent.name}/{file.name}")]
        texts = (file.read_text("utf-8", "replace") for file in notices if file.suffix not in (".py", ".pyc"))
        yield f"{package.name} {package.version} ({licence})", "\n\n".join([*texts, *_of_the_crates(files)])


def _refuse_gpl(name: str, licence: str) -> None:
    if all(_STRONG_COPYLEFT.search(choice) and "LGPL" not in choice for choice in licence.split(" OR ")):
        sys.exit(f"{name} is under {licence}, so it must not be in the portable folder.")


def _of_the_crates(files: Sequence[Path]) -> Iterator[str]:
    """A wheel that is written in Rust lists what it was compiled from, in a bill of materials."""
    for bill in (file for file in files if file.match("sboms/*.cyclonedx.json")):
        lines = []
        for crate in json.loads(bill.read_bytes()).get("components", []):
            licence = " AND ".join(filter(None, (each.get("expression") for each in crate.get("licenses", []))))
            _refuse_gpl(crate["name"], licence)
            source = [link["url"] for link in crate.get("externalReferences", []) if link["type"] == "vcs"]
            title = f"{crate['name']} {crate['version']} ({licence or 'as above'})"
            lines.append(", ".join(filter(None, [title, crate.get("author"), *source])))
        yield "\n".join(["It is compiled from these crates:", *lines])


def _of_the_fonts(folder: Path) -> str:
    (library,) = (file for file in (folder / "lib").glob(embedded_fonts.LIBRARY) if file.suffix in (".so", ".pyd"))
    by_notice: dict[str, list[str]] = {}
    for font in embedded_fonts.fonts_in(library.read_bytes()):
        _refuse_gpl(font.name, font.notice)
        by_notice.setdefault(font.notice, []).append(font.name)
    return "\n\n".join([_FONTS, *(f"{', '.join(names)}:\n{notice}" for notice, names in by_notice.items())])


def _licence_of(package: metadata.Distribution) -> str:
    facts = package.metadata
    classified = [line.rpartition(":: ")[2] for line in facts.get_all("Classifier", []) if line.startswith("License")]
    stated = [*facts.get_all("License-Expression", []), *facts.get_all("License", [])]
    return next((name for name in stated if len(name) < 120), "") or ", ".join(classified) or "see below"


def _of_the_system(sources: Sequence[Path]) -> Iterator[tuple[str, str]]:
    libraries = [source for source in sources if ".so" in source.suffixes and source.parts[1] in ("lib", "usr")]
    if libraries and shutil.which("dpkg"):
        owners = subprocess.run(["dpkg", "-S", *(f"*/{one.name}" for one in libraries)], capture_output=True, text=True)
        for name in set(re.findall(r"(?m)^[\w.+-]+(?=:)", owners.stdout)):
            yield name, Path("/usr/share/doc", name, "copyright").read_text("utf-8", "replace")


def _of_python() -> str:
    places = (Path(sys.base_prefix), Path(re.__file__).parents[1])
    return next((file.read_text("utf-8") for place in places for file in place.glob("LICENSE*.txt")), "PSF-2.0")
