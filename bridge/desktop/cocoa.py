"""What the WebKit engine, used on macOS, needs beyond pywebview's defaults. PyObjC dictates the methods' names."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import objc
from webview.platforms.cocoa import BrowserView

from bridge.desktop.page import EDITING_MENU, is_url_of
from bridge.language import Language

_CANCEL, _ALLOW = 0, 1  # In both WKNavigationActionPolicy and WKNavigationResponsePolicy.


def prepare(page: Path, language: Callable[[], Language]) -> None:
    """Call this before the window exists, since pywebview's own delegate can fail while it is being made."""

    class DeskhandBrowserDelegate(BrowserView.BrowserDelegate):
        def webView_decidePolicyForNavigationAction_decisionHandler_(
            self, _view: Any, action: Any, decide: Any
        ) -> None:
            decide(_ALLOW if is_url_of(page, str(action.request().URL().absoluteString())) else _CANCEL)

        def webView_decidePolicyForNavigationResponse_decisionHandler_(
            self, _view: Any, response: Any, decide: Any
        ) -> None:
            # pywebview reads the HTTP headers here, which a file's response lacks.
            decide(_ALLOW if response.canShowMIMEType() else _CANCEL)

    class DeskhandWindowDelegate(BrowserView.WindowDelegate):
        def windowDidMove_(self, _notification: Any) -> None:
            """pywebview measures the window's screen here, and a window that is not yet shown may have none."""

    def willOpenMenu_withEvent_(view: Any, menu: Any, _event: Any) -> None:
        menu.removeAllItems()
        menu.setAutoenablesItems_(True)
        for name, label in EDITING_MENU.items():
            menu.addItemWithTitle_action_keyEquivalent_(label[language()], f"{name}:", "").setTarget_(view)

    for name, delegate in (("BrowserDelegate", DeskhandBrowserDelegate), ("WindowDelegate", DeskhandWindowDelegate)):
        setattr(BrowserView, name, delegate)
    # Not a subclass: the view's methods reach their parent through this name, so they would call themselves.
    objc.classAddMethods(BrowserView.WebKitHost, [willOpenMenu_withEvent_])
