"""HTTP requests to a chat platform, with failures sorted into transient and permanent ones."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import httpx2

from bridge.bot import errors
from bridge.models.network import http_client, parse_base_url
from bridge.models.prompt import Json
from bridge.settings.values import Settings

_TIMEOUT = httpx2.Timeout(60, connect=15)


class ApiClient:
    def __init__(self, address: str, settings: Settings) -> None:
        self.url = parse_base_url(address)
        self.host = self.url.netloc.decode()
        self.http = http_client(settings, self.url.host)
        # A password in a request's body would follow a redirect to any host.
        self.http.timeout, self.http.follow_redirects = _TIMEOUT, False

    def url_of(self, path: str) -> httpx2.URL:
        return httpx2.URL(str(self.url).rstrip("/") + path) if path else self.url

    def request(self, method: str, path: str, *, may_repeat: bool = True, **options: Any) -> Json:
        with self.translating_errors(may_repeat=may_repeat):
            response = self.http.request(method, self.url_of(path), **options)
        if not may_repeat and response.status_code in (500, 502, 504):
            raise errors.MaybeSent(host=self.host)
        if not response.is_success:
            raise self.error_for(response.status_code, response.headers, _json_in(response) or {})
        if (answer := _json_in(response)) is None and may_repeat:
            raise errors.BadResponse(host=self.host)
        return answer or {}

    @contextmanager
    def translating_errors(self, *, may_repeat: bool = True) -> Iterator[None]:
        try:
            yield
        except httpx2.HTTPError as error:
            if not (may_repeat or isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError)):
                raise errors.MaybeSent(host=self.host) from None
            # Not the text of a protocol error, which may quote a header with a secret in it.
            reason = error if isinstance(error, httpx2.NetworkError) else type(error).__name__
            raise errors.Unreachable(host=self.host, reason=reason) from None

    def error_for(self, status: int, headers: httpx2.Headers, body: Json) -> errors.TransientError | errors.Rejected:
        if status in (408, 429) or status >= 500:
            busy = errors.Busy(host=self.host, status=status)
            with suppress(ValueError, TypeError):
                busy.seconds = float(headers.get("retry-after") or body.get("retry_after_ms", 0) / 1000)
            return busy
        if status < 400:  # As from a network's sign-in page.
            return errors.BadResponse(host=self.host)
        said = str(body.get("error") or body.get("msg") or "")[:200]
        kind = errors.NotAuthorized if status == 401 else errors.Rejected
        (rejection := kind(host=self.host, status=status, said=said or "–")).said = said
        return rejection


def _json_in(response: httpx2.Response) -> Json | None:
    with suppress(ValueError, RecursionError):
        return body if isinstance(body := response.json(), dict) else None
    return None
