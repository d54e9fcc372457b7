"""What only some systems can show."""

import ctypes
import sys

import pytest

_IS_WINDOWS = sys.platform == "win32"
IS_WINE = _IS_WINDOWS and hasattr(ctypes.windll.ntdll, "wine_get_version")
needs_windows = pytest.mark.skipif(not _IS_WINDOWS, reason="this runs on Windows, or under Wine")
needs_links = pytest.mark.skipif(_IS_WINDOWS, reason="NOT TESTED: making a link takes a right that users lack")
needs_long_paths = pytest.mark.skipif(_IS_WINDOWS, reason="NOT TESTED: Windows may end a path at 259 characters")
needs_change_times = pytest.mark.skipif(_IS_WINDOWS, reason="Windows keeps no time of change beside the date")
needs_port_owners = pytest.mark.skipif(_IS_WINDOWS, reason="NOT TESTED: Wine does not say which process has a port")
needs_extra_roots = pytest.mark.skipif(_IS_WINDOWS, reason="NOT TESTED: Wine can't check a chain against other roots")
