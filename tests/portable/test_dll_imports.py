"""The build's check of the Windows folder, on the real DLLs of the installed wheels."""

import shutil
import sys
import sysconfig
from pathlib import Path

import pytest

from tests.support.command_line import PROJECT
from tests.support.systems import needs_windows

pytestmark = needs_windows
INSTALLED = Path(sysconfig.get_path("platlib"))


@pytest.fixture
def lacking(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(PROJECT / "build/freezing")
    from dll_imports import missing_dlls

    (tmp_path / "lib").mkdir()
    for name in ("python3*.dll", "vcruntime140.dll"):
        for file in Path(sys.base_prefix).glob(name):
            shutil.copy(file, tmp_path / "lib")
    return lambda package: {line.split()[-1] for line in missing_dlls(tmp_path) if line.startswith(f"lib/{package}/")}


def test_the_runtime_that_the_local_model_needs_is_missed_although_the_builder_has_it(lacking, tmp_path):
    shutil.copytree(INSTALLED / "xllamacpp", tmp_path / "lib/xllamacpp")
    assert lacking("xllamacpp") == {"msvcp140.dll", "vcomp140.dll", "vcruntime140_1.dll"}
    shutil.copy(tmp_path / "lib/vcruntime140.dll", tmp_path / "lib/VCOMP140.DLL")
    assert lacking("xllamacpp") == {"msvcp140.dll", "vcruntime140_1.dll"}


def test_a_dll_counts_in_the_wheels_own_folder_and_not_in_another_wheels(lacking, tmp_path):
    shutil.copytree(INSTALLED / "re2", tmp_path / "lib/re2")
    libraries = shutil.copytree(INSTALLED / "google_re2.libs", tmp_path / "lib/numpy.libs")
    (runtime,) = (file.name for file in libraries.glob("msvcp140*.dll"))
    assert runtime in lacking("re2")
    libraries.rename(tmp_path / "lib/google_re2.libs")
    assert runtime not in lacking("re2")
