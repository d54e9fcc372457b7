"""Outbound HTTP with the user's proxy and certificates."""

import ipaddress
import socket
import ssl
import time
import urllib.request
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import Any

import httpx2
import truststore

from bridge.models import errors
from bridge.models.system_proxy import system_proxies
from bridge.settings.folders import typed_path
from bridge.settings.values import Settings

# A large model on a slow server may think for many minutes, and Stop is always there.
TIMEOUT = httpx2.Timeout(30 * 60, connect=15)
_ANSWER_LASTS_SECONDS = 60  # Looking for a PAC script may take seconds, but a laptop changes networks.

# A thread that sets this is told each socket that it connects, so that it can be hung up before any answer has come.
on_connect: ContextVar[Callable[[socket.socket], None]] = ContextVar("on_connect")


def http_client(settings: Settings, host: str = "") -> httpx2.Client:
    """A client that uses the proxy in the settings, or else the environment's, or else the system's."""
    direct, trust = _is_this_pc(host), _trust(settings.ca_file)
    is_chosen = settings.proxy or urllib.request.getproxies_environment().keys() & {"http", "https", "all"}
    with _proxy_errors():
        return httpx2.Client(
            verify=trust,
            proxy=None if direct else settings.proxy or None,
            transport=None if direct or is_chosen else _SystemProxyTransport(trust),
            trust_env=not direct,
            timeout=TIMEOUT,
            follow_redirects=True,
            event_hooks={"request": [_trace_connections]},
        )


class _SystemProxyTransport(httpx2.BaseTransport):
    """Looks up the proxy for each request, since a redirect may lead from the intranet to the internet."""

    def __init__(self, trust: ssl.SSLContext) -> None:
        self._trust = trust
        self._transports: dict[str | None, httpx2.HTTPTransport] = {}
        self._answers: dict[httpx2.URL, tuple[float, list[str]]] = {}

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        *preferred, last = self._proxies_for(request.url) or [None]
        for proxy in preferred:
            with suppress(httpx2.ConnectError, httpx2.ConnectTimeout):  # Nothing has been sent yet.
                return self._transport_for(proxy).handle_request(request)
        return self._transport_for(last).handle_request(request)

    def close(self) -> None:
        for transport in self._transports.values():
            transport.close()

    def _proxies_for(self, url: httpx2.URL) -> Sequence[str | None]:
        if _is_this_pc(url.host) or urllib.request.proxy_bypass_environment(url.host):  # type: ignore[attr-defined]
            return []
        # A script is shown no path or query, which may hold a secret.
        scheme = {"ws": "http", "wss": "https"}.get(url.scheme, url.scheme)
        origin = httpx2.URL(scheme=scheme, host=url.host, port=url.port, path="/")
        if origin not in self._answers or self._answers[origin][0] < time.monotonic():
            proxies = system_proxies(origin)
            self._answers[origin] = time.monotonic() + _ANSWER_LASTS_SECONDS, proxies
        return self._answers[origin][1]

    def _transport_for(self, proxy: str | None) -> httpx2.HTTPTransport:
        if proxy not in self._transports:
            with _proxy_errors():
                self._transports[proxy] = httpx2.HTTPTransport(verify=self._trust, proxy=proxy)
        return self._transports[proxy]


@contextmanager
def _proxy_errors() -> Iterator[None]:
    try:
        yield
    except (ValueError, ImportError, httpx2.InvalidURL):
        raise errors.BadProxy from None


def parse_base_url(typed: str) -> httpx2.URL:
    try:
        url = httpx2.URL("".join(typed.split()))
    except httpx2.InvalidURL:
        raise errors.BadUrl(url=typed) from None
    if url.scheme not in ("http", "https") or not url.host or (url.port or 0) > 65535:
        raise errors.BadUrl(url=typed)
    return url.copy_with(path=url.path.rstrip("/").removesuffix("/chat/completions"))


def _trust(ca_file: str) -> ssl.SSLContext:
    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    if ca_file:
        path = typed_path(ca_file)
        try:
            if b"-----BEGIN" in (data := path.read_bytes()):
                context.load_verify_locations(path)
            else:
                context.load_verify_locations(cadata=data)  # Windows exports DER.
        except (OSError, ValueError):
            raise errors.BadCaFile(path=path) from None
    return context


def _trace_connections(request: httpx2.Request) -> None:
    def trace(event: str, facts: dict[str, Any]) -> None:
        if event.endswith(("connect_tcp.complete", "start_tls.complete")) and (tell := on_connect.get(None)):
            tell(facts["return_value"].get_extra_info("socket"))

    request.extensions["trace"] = trace


def _is_this_pc(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
