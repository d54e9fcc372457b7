"""Whether the Windows folder holds every DLL that its programs import.

A builder's PC has the Visual C++ runtime, and an office PC may not. So the folder is checked against a list of what is
part of Windows, and not against the builder's System32.
"""

import re
from collections.abc import Iterator
from importlib.metadata import packages_distributions
from pathlib import Path

import pefile

# What every Windows 10 has. Add a name only if Microsoft documents it as a part of the system.
_PART_OF_WINDOWS = re.compile(
    r"(api-ms-win-[\w-]+|advapi32|bcrypt|bcryptprimitives|cfgmgr32|combase|comctl32|comdlg32|crypt32|dbghelp|dxgi"
    r"|gdi32|imagehlp|iphlpapi|kernel32|mscoree|msvcrt|ncrypt|netapi32|ntdll|ole32|oleaut32|pdh|powrprof|propsys|psapi"
    r"|rpcrt4|rstrtmgr|secur32|setupapi|shell32|shlwapi|ucrtbase|user32|userenv|version|winmm|wintrust"
    r"|ws2_32)\.dll"
)


def missing_dlls(folder: Path) -> list[str]:
    """One line for each import that Windows would not find."""
    binaries = [file for file in sorted(folder.rglob("*")) if file.suffix.lower() in (".dll", ".exe", ".pyd")]
    lib, distributions, missing = folder / "lib", packages_distributions(), []
    always_searched = (lib, lib / "pywin32_system32")  # PyInstaller adds these at the start.
    for binary in binaries:
        # A wheel adds folders of its own to the search. Another wheel's are there only if that was imported first.
        own = []
        if binary.is_relative_to(lib):
            package = binary.relative_to(lib).parts[0]
            wheels = distributions.get(package, ())
            own = [lib / package, *(lib / f"{wheel.replace('-', '_')}.libs" for wheel in wheels)]
        within_reach = {
            other.name.lower()
            for other in binaries
            if other.parent in (binary.parent, *always_searched) or any(map(other.is_relative_to, own))
        }
        missing += [
            f"{binary.relative_to(folder).as_posix()} needs {name}"
            for name in _imports_of(binary)
            if name not in within_reach and not _PART_OF_WINDOWS.fullmatch(name)
        ]
    return missing


def _imports_of(binary: Path) -> Iterator[str]:
    imports = pefile.DIRECTORY_ENTRY["IMAGE_DIRECTORY_ENTRY_IMPORT"]
    with pefile.PE(binary, fast_load=True) as image:
        image.parse_data_directories([imports], import_dllnames_only=True)
        for entry in getattr(image, "DIRECTORY_ENTRY_IMPORT", ()):
            yield entry.dll.decode().lower()
