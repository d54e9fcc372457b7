"""LibreOffice, as a reader that shares nothing with Deskhand."""

import shutil
import subprocess
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

needs_libreoffice = pytest.mark.skipif(
    not shutil.which("soffice"), reason="NOT TESTED in LibreOffice, which is not installed"
)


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
