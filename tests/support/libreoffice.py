"""LibreOffice, as a reader that shares nothing with Deskhand."""

import json
import shutil
import subprocess
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

needs_libreoffice = pytest.mark.skipif(
    not shutil.which("soffice"), reason="NOT TESTED in LibreOffice, which is not installed"
)


_UNO_PYTHON = Path("/usr/bin/python3")
needs_uno = pytest.mark.skipif(
    not Path("/usr/lib/python3/dist-packages/uno.py").exists(), reason="NOT TESTED: python3-uno is not installed"
)


def edited_by_libreoffice(steps_by_file, folder):
    """The paths of copies in which it has made the steps itself. In a workbook those are inserting, deleting,
    move_cells and rename_sheet, and in a Word file accept_changes and reject_changes."""
    folder.mkdir()
    for file in steps_by_file:
        shutil.copyfile(file, folder / file.name)
    jobs = {str(folder / file.name): steps for file, steps in steps_by_file.items()}
    (listed := folder / "jobs.json").write_text(json.dumps(jobs), encoding="utf-8")
    subprocess.run([_UNO_PYTHON, "-I", Path(__file__).with_name("libreoffice_steps.py"), listed], check=True)
    return [folder / file.name for file in steps_by_file]


def converted(files, kind, folder):
    """The paths of the files after they were opened and saved as `kind`. One start serves them all."""
    profile = f"-env:UserInstallation={Path(_profile().name).as_uri()}"
    command = ["soffice", "--headless", profile, "--convert-to", kind, "--outdir", folder, *files]
    subprocess.run(command, check=True, capture_output=True)
    return [folder / f"{file.stem}.{kind.partition(':')[0]}" for file in files]


@cache
def _profile():
    """One for each pytest process, since setting it up is half of a first start."""
    return TemporaryDirectory(prefix="libreoffice-", ignore_cleanup_errors=True)
