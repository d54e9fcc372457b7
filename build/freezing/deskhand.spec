# PyInstaller runs this as Python, with Analysis, PYZ, EXE, COLLECT, SPECPATH and workpath given.
import json
import sys
from pathlib import Path

sys.path.insert(0, SPECPATH)
import choosing

project = Path(SPECPATH).parents[1]
found = Analysis(
    [f"{SPECPATH}/entry.py"],
    pathex=[str(project)],
    hiddenimports=choosing.imported_by_name(project),
    datas=choosing.data_files(project),
    excludes=choosing.UNUSED_MODULES,
    runtime_hooks=[f"{SPECPATH}/shared_modules.py"],
)
files = choosing.trimmed([*found.binaries, *found.datas])
sources = [source for _, source, kind in (*files, *found.pure) if kind != "SYMLINK"]
Path(workpath, "sources.json").write_text(json.dumps(sources))
files = [choosing.without_gpl_fonts(item, Path(workpath)) for item in files]

shared, own = PYZ(found.pure), PYZ(choosing.needed_to_report_damage(found.pure))
programs = [
    EXE(
        own,
        [script for script in found.scripts if script[0] not in choosing.UNUSED_HOOKS],
        [("X utf8", None, "OPTION")],
        name=name,
        console=has_console,
        icon=str(project / "bridge/desktop/icon.ico") if sys.platform == "win32" else None,
        exclude_binaries=True,
        contents_directory="lib",
    )
    # Not Deskhand and deskhand: on Windows those are one name.
    for name, has_console in (("Start Deskhand", False), ("deskhand", True))
]
COLLECT(*programs, files, [("modules.pyz", shared.name, "DATA")], name="Deskhand")
