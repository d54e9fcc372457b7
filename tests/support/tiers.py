"""Which tests run when. `--quick` runs a part of the usual tests, and `-m slow` runs all that those leave out."""

import pytest

from tests.support.libreoffice import needs_libreoffice

_SLOW_FOLDERS = ("jobs", "window")
_CORE_OF_THE_WINDOW = ("test_turns.py", "test_no_port.py")


def add_markers(items):
    for item in items:
        folder, name = item.path.parent.name, item.path.name
        if folder in _SLOW_FOLDERS and name.startswith("test_") and name not in _CORE_OF_THE_WINDOW:
            item.add_marker(pytest.mark.slow)
        if "screen" in item.fixturenames or needs_libreoffice.mark in item.iter_markers():
            item.add_marker(pytest.mark.costly)


def split_for_quick_run(items):
    """The first case of each test that is not costly, and the rest."""
    first_cases, rest = {}, []
    for item in items:
        test = item.parent, item.originalname
        if test in first_cases or item.get_closest_marker("costly"):
            rest.append(item)
        else:
            first_cases[test] = item
    return list(first_cases.values()), rest
