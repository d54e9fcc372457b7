"""What the WebView2 engine, used on Windows, needs beyond pywebview's defaults."""

import logging
import os
import subprocess
from pathlib import Path
from typing import Any, NoReturn

import webview

from bridge.desktop import errors
from bridge.desktop.page import EDITING_MENU, is_url_of
from bridge.errors import DeskhandError
from bridge.language import Language
from bridge.portable.alert import alert
from bridge.program import PROGRAM_FOLDER

# ALL APPLICATION PACKAGES and ALL RESTRICTED APPLICATION PACKAGES, by number, since Windows translates the names.
_APP_CONTAINERS = ("*S-1-15-2-1", "*S-1-15-2-2")
_ICACLS = os.path.expandvars(r"%SYSTEMROOT%\System32\icacls.exe")


def prepare() -> Path | None:
    """Start .NET and find the runtime. Returns a bundled runtime's folder if its sandbox may be unable to read it."""
    os.environ.pop("WEBVIEW2_ADDITIONAL_BROWSER_ARGUMENTS", None)  # Left over from debugging, it would open a port.
    try:
        import clr  # noqa: F401 (importing it starts .NET)
    except RuntimeError as error:
        raise errors.NoDotNet from error
    # Microsoft's archive unpacks into a folder of its own.
    if engine := next((PROGRAM_FOLDER / "WebView2").rglob("msedgewebview2.exe"), None):
        webview.settings["WEBVIEW2_RUNTIME_PATH"] = str(engine.parent)
        if not _let_app_containers_read(engine.parent):
            return engine.parent
    return None


def _let_app_containers_read(runtime: Path) -> bool:
    """From version 120, the renderer crashes on Windows 10 without this. Copying the folder loses the right."""
    grants = [word for group in _APP_CONTAINERS for word in ("/grant", f"{group}:(OI)(CI)(RX)")]
    try:
        subprocess.run(
            [_ICACLS, runtime, *grants],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=True,
            timeout=60,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except (OSError, subprocess.SubprocessError) as error:  # It may run even so: IT may have granted the right.
        logging.getLogger(__name__).warning("The rights on %s were not set: %s", runtime, error)
        return False
    return True


def harden(native: Any, page: Path, language: Language, ungranted_runtime: Path | None) -> None:
    def guard(_sender: object, navigation: Any) -> None:
        navigation.Cancel = not is_url_of(page, str(navigation.Uri))

    def refuse_devices(_sender: object, request: Any) -> None:
        # Dictation records in Python, so the page needs neither.
        if str(request.PermissionKind) in ("Microphone", "Camera"):
            request.State = type(request.State).Deny

    def give_up(error: DeskhandError) -> NoReturn:
        # pywebview would leave a blank window, and .NET would swallow an exception.
        alert(error.text[language])
        os._exit(1)

    def crashed(_sender: object, failure: Any) -> None:
        if ungranted_runtime and str(failure.ProcessFailedKind) == "RenderProcessExited":
            give_up(errors.NoRuntimeRights(folder=ungranted_runtime))

    def started(view: Any, outcome: Any) -> None:
        if not outcome.IsSuccess:
            give_up(errors.NoEngine(reason=outcome.InitializationException.Message))
        view.CoreWebView2.PermissionRequested += refuse_devices
        view.CoreWebView2.ProcessFailed += crashed
        view.CoreWebView2.ContextMenuRequested += _keep_editing_commands
        view.CoreWebView2.Settings.AreDefaultContextMenusEnabled = True  # pywebview has just turned them off.

    # pywebview would pass the URL through .NET's Uri, which has its own way of escaping what is not ASCII.
    native.browser.load_url = lambda url: native.webview.CoreWebView2.Navigate(url)
    native.webview.NavigationStarting += guard
    native.webview.CoreWebView2InitializationCompleted += started


def _keep_editing_commands(_sender: object, request: Any) -> None:
    """The browser's own menu also offers to go back, save, print and share the page."""
    items = request.MenuItems
    for position in reversed(range(items.Count)):
        if items[position].Name not in EDITING_MENU:
            items.RemoveAt(position)
    request.Handled = not items.Count  # Which shows no menu.
