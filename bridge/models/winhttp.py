"""The calls to Windows' WinHTTP that read the user's proxy settings and run a PAC script."""

import ctypes
import sys
from ctypes import wintypes

assert sys.platform == "win32"

_NO_PROXY = 1
_AUTO_DETECT, _CONFIG_URL = 0x1, 0x2
_IN_THE_SERVICE_ONLY = 0x20000  # Detection in this process would bind a UDP port.
_BY_DHCP_AND_DNS = 0x3
_TIMEOUT_MS = 10_000


# Strings that Windows allocates are plain pointers here, so that they can be freed.
class _UserConfig(ctypes.Structure):
    _fields_ = (
        ("auto_detect", wintypes.BOOL),
        ("script_url", wintypes.LPVOID),
        ("proxy", wintypes.LPVOID),
        ("bypass", wintypes.LPVOID),
    )


class _ScriptOptions(ctypes.Structure):
    _fields_ = (
        ("flags", wintypes.DWORD),
        ("detect_by", wintypes.DWORD),
        ("script_url", wintypes.LPCWSTR),
        ("reserved_pointer", wintypes.LPVOID),
        ("reserved", wintypes.DWORD),
        ("log_on_if_challenged", wintypes.BOOL),
    )


class _ProxyInfo(ctypes.Structure):
    _fields_ = (("access", wintypes.DWORD), ("proxy", wintypes.LPVOID), ("bypass", wintypes.LPVOID))


_winhttp, _kernel = ctypes.WinDLL("winhttp"), ctypes.WinDLL("kernel32")
_winhttp.WinHttpOpen.restype = wintypes.HANDLE


def internet_options() -> tuple[bool, str, str, str]:
    """Whether to detect a script, a script's address, the fixed proxies, and their exceptions."""
    config = _UserConfig()
    _winhttp.WinHttpGetIEProxyConfigForCurrentUser(ctypes.byref(config))  # It fails where there are none.
    return (
        bool(config.auto_detect),
        _read_and_free(config.script_url),
        _read_and_free(config.proxy),
        _read_and_free(config.bypass),
    )


def ask_script(url: str, script_url: str, *, detect: bool) -> str | None:
    """The proxies that the script names, which is "" for a direct connection. None, if no script could be run."""
    flags = _IN_THE_SERVICE_ONLY | (_CONFIG_URL if script_url else 0) | (_AUTO_DETECT if detect else 0)
    options = _ScriptOptions(flags, _BY_DHCP_AND_DNS if detect else 0, script_url or None, log_on_if_challenged=True)
    session, answer = wintypes.HANDLE(_winhttp.WinHttpOpen("Deskhand", _NO_PROXY, None, None, 0)), _ProxyInfo()
    try:
        _winhttp.WinHttpSetTimeouts(session, _TIMEOUT_MS, _TIMEOUT_MS, _TIMEOUT_MS, _TIMEOUT_MS)
        if not _winhttp.WinHttpGetProxyForUrl(session, url, ctypes.byref(options), ctypes.byref(answer)):
            return None
    finally:
        _winhttp.WinHttpCloseHandle(session)
    proxies, _ = _read_and_free(answer.proxy), _read_and_free(answer.bypass)
    return "" if answer.access == _NO_PROXY else proxies


def _read_and_free(pointer: int | None) -> str:
    if not pointer:
        return ""
    text = ctypes.wstring_at(pointer)
    _kernel.GlobalFree(wintypes.HGLOBAL(pointer))
    return text
