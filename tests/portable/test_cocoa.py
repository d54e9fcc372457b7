"""pywebview's own macOS classes, over stand-ins for PyObjC and Apple's frameworks."""

import importlib.util
import sys
from pathlib import PurePosixPath
from types import SimpleNamespace
from unittest.mock import MagicMock, Mock, call

import pytest

PAGE = PurePosixPath("/Volumes/办公 工具/Deskhand/index.html")


def add_methods(kind, methods):
    for method in methods:
        setattr(kind, method.__name__, method)


@pytest.fixture
def classes(monkeypatch):
    """pywebview's BrowserView, as Deskhand leaves it."""

    def load(name):
        module = importlib.util.module_from_spec(spec := importlib.util.find_spec(name))
        monkeypatch.setitem(sys.modules, name, module)
        spec.loader.exec_module(module)
        return module

    bases = {name: type(name, (), {}) for name in ("NSObject", "NSWindow", "NSPopUpButton", "WKWebView")}
    for name in ("AppKit", "Foundation", "WebKit", "PyObjCTools", "objc"):
        monkeypatch.setitem(sys.modules, name, MagicMock(classAddMethods=add_methods, **bases))
    view = load("webview.platforms.cocoa").BrowserView
    load("bridge.desktop.cocoa").prepare(PAGE, lambda: "zh")
    return view


def test_a_response_from_a_file_is_shown_although_it_has_no_headers(classes):
    from_a_file, decide = Mock(spec=["URL", "MIMEType"]), Mock()
    response = SimpleNamespace(canShowMIMEType=lambda: True, response=lambda: from_a_file)
    classes.BrowserDelegate().webView_decidePolicyForNavigationResponse_decisionHandler_(Mock(), response, decide)
    assert decide.mock_calls == [call(1)]


@pytest.mark.parametrize(("url", "policy"), [(PAGE.as_uri(), 1), ("file:///Volumes/a.html", 0), ("https://a.test/", 0)])
def test_only_the_page_is_navigated_to(classes, url, policy):
    action, decide = Mock(), Mock()
    action.request().URL().absoluteString.return_value = url
    classes.BrowserDelegate().webView_decidePolicyForNavigationAction_decisionHandler_(Mock(), action, decide)
    assert decide.mock_calls == [call(policy)]


def test_a_window_may_move_before_it_has_a_screen_which_pywebview_alone_does_not_survive(classes):
    window = Mock(screen=lambda: None)
    classes.instances["master"], moved = SimpleNamespace(window=window), SimpleNamespace(object=lambda: window)
    classes.WindowDelegate().windowDidMove_(moved)
    with pytest.raises(AttributeError, match="frame"):
        classes.WindowDelegate.__base__().windowDidMove_(moved)


def test_a_right_click_offers_the_editing_commands_in_the_users_language(classes):
    classes.WebKitHost().willOpenMenu_withEvent_(menu := Mock(), None)
    added = [each.args[:2] for each in menu.addItemWithTitle_action_keyEquivalent_.call_args_list]
    assert menu.mock_calls[0] == call.removeAllItems()
    assert added == [("剪切", "cut:"), ("复制", "copy:"), ("粘贴", "paste:"), ("全选", "selectAll:")]
