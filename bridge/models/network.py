"""Outbound HTTP with the user's proxy and certificates."""

import ipaddress
import socket
import ssl
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

import httpx2
import truststore

from bridge.models import errors
from bridge.settings.folders import typed_path
from bridge.settings.values import Settings

# A large model on a slow server may think for many minutes, and Stop is always there.
TIMEOUT = httpx2.Timeout(30 * 60, connect=15)

# A thread that sets this is told each socket that it connects, so that it can be hung up before any answer has come.
on_connect: ContextVar[Callable[[socket.socket], None]] = ContextVar("on_connect")


def http_client(settings: Settings, host: str = "") -> httpx2.Client:
    direct = _is_this_pc(host)
    try:
        return httpx2.Client(
            verify=_trust(settings.ca_file),
            proxy=None if direct else settings.proxy or None,
            trust_env=not direct,
            timeout=TIMEOUT,
            follow_redirects=True,
            event_hooks={"request": [_trace_connections]},
        )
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
