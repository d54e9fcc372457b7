"""Reading a catalogue or a plugin from a folder, a share or an https address."""

import re
from pathlib import Path
from urllib.parse import urljoin

from bridge.extensions.plugins import errors
from bridge.job import Job
from bridge.language import Text, size
from bridge.settings.values import Settings

MOST_BYTES = 200 * 10**6
_SILENT_SECONDS = 30


def is_address(place: str) -> bool:
    return bool(re.match(r"[A-Za-z]{2,}://", place))


def locate_in_index(index: str, file: str) -> str:
    """Resolve a file that an index names. An index on the web can't name a file on this PC."""
    if is_address(index):
        _check_https(address := urljoin(index, file))
        return address
    return file if is_address(file) else str(Path(index).parent / file)


def fetch(place: str, settings: Settings, job: Job) -> bytes:
    if is_address(place):
        return _download(place, settings, job)
    try:
        _check_size(place, Path(place).stat().st_size)
        return Path(place).read_bytes()
    except OSError as error:
        raise errors.Unreachable(place=place, reason=error.strerror) from None


def _download(address: str, settings: Settings, job: Job) -> bytes:
    import httpx2

    from bridge.models.network import http_client

    _check_https(address)
    data, label = bytearray(), Text(f"Downloading {address}", f"正在下载 {address}")
    try:
        with http_client(settings, httpx2.URL(address).host) as client:
            client.event_hooks["request"].append(lambda request: _check_https(str(request.url)))  # Redirects too.
            with client.stream("GET", address, timeout=_SILENT_SECONDS) as response:
                if not response.is_success:
                    raise errors.Unreachable(place=address, reason=f"HTTP {response.status_code}")
                for piece in response.iter_bytes():
                    data += piece
                    _check_size(address, len(data))
                    job.progress(label, len(data), int(response.headers.get("content-length", MOST_BYTES)))
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        raise errors.Unreachable(place=address, reason=str(error) or type(error).__name__) from None
    return bytes(data)


def _check_https(address: str) -> None:
    if not address.lower().startswith("https://"):
        raise errors.NotHttps(place=address)


def _check_size(place: str, byte_count: int) -> None:
    if byte_count > MOST_BYTES:
        raise errors.TooLarge(name=place, limit=size(MOST_BYTES))
