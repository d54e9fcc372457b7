"""Which proxy the system's settings give an address.

Python's own reading of them, which httpx2 uses, leaves out the exceptions and any PAC script.
"""

import re
import sys
import urllib.request
from dataclasses import dataclass
from fnmatch import fnmatchcase

import httpx2


@dataclass(frozen=True)
class InternetOptions:
    """The proxy settings of Windows, as it spells them."""

    detects_script: bool = False
    script_url: str = ""
    proxies: str = ""  # One for all, or such as "http=a:80;https=b:80".
    exceptions: str = ""  # Such as "*.example.com;10.*;<local>".


def system_proxies(url: httpx2.URL) -> list[str]:
    """The proxies for an address, in the order to try them. With none, it is reached directly."""
    if sys.platform == "win32":
        from bridge.models import winhttp

        return proxies_under(InternetOptions(*winhttp.internet_options()), url)
    proxy = urllib.request.getproxies().get(url.scheme)
    return [proxy] if proxy and not urllib.request.proxy_bypass(url.host) else []


def proxies_under(options: InternetOptions, url: httpx2.URL) -> list[str]:
    """As in a browser, a PAC script decides, and the fixed proxy is used if no script can be run."""
    if sys.platform == "win32" and (options.script_url or options.detects_script):
        from bridge.models import winhttp

        answer = winhttp.ask_script(str(url), options.script_url, detect=options.detects_script)
        if answer is not None:
            return _for_scheme(answer, url.scheme)
    if any(_is_excepted(url, pattern) for pattern in _entries(options.exceptions.lower())):
        return []
    return _for_scheme(options.proxies, url.scheme)


def _for_scheme(proxies: str, scheme: str) -> list[str]:
    entries = [entry.rpartition("=") for entry in _entries(proxies)]
    addresses = [address for label, _, address in entries if label.lower() in ("", scheme)]
    return [address if "://" in address else f"http://{address}" for address in addresses]


def _is_excepted(url: httpx2.URL, pattern: str) -> bool:
    if pattern == "<local>":
        return "." not in url.host and ":" not in url.host
    scheme, _, pattern = pattern.rstrip("/").rpartition("://")
    host = f"[{url.host}]" if ":" in url.host else url.host
    names = (host, f"{host}:{url.port or (443 if url.scheme == 'https' else 80)}")
    pattern = ("*" + pattern if pattern.startswith(".") else pattern).replace("[", "[[]")
    return scheme in ("", url.scheme) and any(fnmatchcase(name, pattern) for name in names)


def _entries(listed: str) -> list[str]:
    return re.findall(r"[^;,\s]+", listed)
