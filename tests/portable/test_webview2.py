"""Against stand-ins for .NET's objects, since Wine can run neither .NET nor WebView2."""

import os
import sys
from pathlib import PureWindowsPath
from types import SimpleNamespace

import pytest
import webview

from bridge.desktop import webview2
from tests.support.commands import needs_bash


class Event(list):
    def __iadd__(self, handler):
        self.append(handler)
        return self

    def fire(self, sender=None, **arguments):
        given = SimpleNamespace(**arguments)
        for handler in self:
            handler(sender, given)
        return given


class MenuItems(list):
    Count, RemoveAt = property(len), list.pop


PAGE = PureWindowsPath(r"D:\办公 [v1]\Deskhand\index.html")


@pytest.fixture
def runtime(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "clr", SimpleNamespace())
    monkeypatch.setitem(webview.settings, "WEBVIEW2_RUNTIME_PATH", None)
    monkeypatch.setattr(webview2, "PROGRAM_FOLDER", tmp_path)
    (folder := tmp_path / "WebView2").mkdir()
    return folder


def opened(monkeypatch, ungranted_runtime=None, failure=None):
    """The form, once the engine has started and pywebview has set it up."""
    monkeypatch.setattr(os, "_exit", sys.exit)
    core = SimpleNamespace(PermissionRequested=Event(), ProcessFailed=Event(), ContextMenuRequested=Event(), visited=[])
    core.Settings, core.Navigate = SimpleNamespace(AreDefaultContextMenusEnabled=False), core.visited.append
    view = SimpleNamespace(NavigationStarting=Event(), CoreWebView2InitializationCompleted=Event(), CoreWebView2=None)
    form = SimpleNamespace(webview=view, browser=SimpleNamespace())
    webview2.harden(form, PAGE, "en", ungranted_runtime)
    view.CoreWebView2, reason = core, SimpleNamespace(Message=failure)
    view.CoreWebView2InitializationCompleted.fire(view, IsSuccess=not failure, InitializationException=reason)
    return form


@pytest.mark.parametrize("inside", ["", "Microsoft.WebView2.FixedVersionRuntime.x64", None])
def test_a_runtime_beside_the_program_is_used_only_if_it_holds_the_engine(inside, runtime, monkeypatch):
    monkeypatch.setenv("WEBVIEW2_ADDITIONAL_BROWSER_ARGUMENTS", "--remote-debugging-port=9222")
    (runtime := runtime / (inside or "")).mkdir(exist_ok=True)
    if inside is not None:
        (runtime / "msedgewebview2.exe").touch()
    webview2.prepare()
    assert webview.settings["WEBVIEW2_RUNTIME_PATH"] == (None if inside is None else str(runtime))
    assert "WEBVIEW2_ADDITIONAL_BROWSER_ARGUMENTS" not in os.environ


@needs_bash
def test_app_containers_are_given_the_right_to_read_a_runtime_beside_the_program(runtime, tmp_path, monkeypatch):
    (runtime / "msedgewebview2.exe").touch()
    (icacls := tmp_path / "icacls").write_text('#!/bin/sh\nprintf "%s\\n" "$@" > "$0.arguments"')
    icacls.chmod(0o700)
    monkeypatch.setattr(webview2, "_ICACLS", icacls)
    assert webview2.prepare() is None
    grants = ["/grant", "*S-1-15-2-1:(OI)(CI)(RX)", "/grant", "*S-1-15-2-2:(OI)(CI)(RX)"]
    assert (tmp_path / "icacls.arguments").read_text().splitlines() == [str(runtime), *grants]


def test_where_the_right_cannot_be_given_a_crash_says_what_to_ask_for(runtime, tmp_path, monkeypatch, capsys):
    (runtime / "msedgewebview2.exe").touch()
    monkeypatch.setattr(webview2, "_ICACLS", tmp_path / "absent")
    failures = opened(monkeypatch, webview2.prepare()).webview.CoreWebView2.ProcessFailed
    failures.fire(ProcessFailedKind="GpuProcessExited")
    with pytest.raises(SystemExit, match="1"):
        failures.fire(ProcessFailedKind="RenderProcessExited")
    assert f"the right to read {runtime}" in capsys.readouterr().err


def test_an_engine_that_fails_to_start_ends_with_its_reason(monkeypatch, capsys):
    with pytest.raises(SystemExit, match="1"):
        opened(monkeypatch, failure="Blocked")
    assert "web engine could not start: Blocked" in capsys.readouterr().err


def test_a_right_click_offers_the_editing_commands_and_nothing_of_the_browser(monkeypatch):
    core = opened(monkeypatch).webview.CoreWebView2

    def menu(*names):
        request = core.ContextMenuRequested.fire(MenuItems=MenuItems(SimpleNamespace(Name=name) for name in names))
        return None if request.Handled else [item.Name for item in request.MenuItems]

    assert core.Settings.AreDefaultContextMenusEnabled
    assert menu("emoji", "other", "cut", "copy", "paste", "selectAll", "share") == ["cut", "copy", "paste", "selectAll"]
    assert menu("back", "reload", "saveAs", "print") is None


def test_the_page_is_loaded_by_its_exact_url_and_no_other_is(monkeypatch):
    form = opened(monkeypatch)
    form.browser.load_url(PAGE.as_uri())
    assert form.webview.CoreWebView2.visited == [PAGE.as_uri()]
    urls = ("file:///d:/办公%20[v1]/Deskhand/index.html", "file:///D:/Office/index.html")
    assert [form.webview.NavigationStarting.fire(Uri=url).Cancel for url in urls] == [False, True]
