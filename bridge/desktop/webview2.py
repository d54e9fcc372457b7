"""What the WebView2 engine, used on Windows, needs beyond pywebview's defaults."""

import os
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import webview

from bridge.desktop import errors
from bridge.language import Language
from bridge.portable.alert import alert
from bridge.program import PROGRAM_FOLDER


def prepare() -> None:
    os.environ.pop("WEBVIEW2_ADDITIONAL_BROWSER_ARGUMENTS", None)  # Left over from debugging, it would open a port.
    try:
        import clr  # noqa: F401 (importing it starts .NET)
    except RuntimeError as error:
        raise errors.NoDotNet from error
    # Microsoft's archive unpacks into a folder of its own.
    if engine := next((PROGRAM_FOLDER / "WebView2").rglob("msedgewebview2.exe"), None):
        webview.settings["WEBVIEW2_RUNTIME_PATH"] = str(engine.parent)


def harden(native: Any, page: Path, language: Language) -> None:
    def guard(_sender: object, navigation: Any) -> None:
        # Any page that the window went to would be handed the whole bridge.
        navigation.Cancel = unquote(str(navigation.Uri)).casefold() != unquote(page.as_uri()).casefold()

    def refuse_devices(_sender: object, request: Any) -> None:
        # Dictation records in Python, so the page needs neither.
        if str(request.PermissionKind) in ("Microphone", "Camera"):
            request.State = type(request.State).Deny

    def started(view: Any, outcome: Any) -> None:
        if not outcome.IsSuccess:  # pywebview would leave a blank window, and .NET would swallow an exception.
            alert(errors.NoEngine(reason=outcome.InitializationException.Message).text[language])
            os._exit(1)
        view.CoreWebView2.PermissionRequested += refuse_devices

    native.webview.NavigationStarting += guard
    native.webview.CoreWebView2InitializationCompleted += started
