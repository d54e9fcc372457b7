"""Against stand-ins for .NET's objects, since Wine can run neither .NET nor WebView2."""

import os
import sys
from types import SimpleNamespace

import pytest
import webview

from bridge.desktop import webview2
from bridge.desktop.window import PAGE


class Event(list):
    def __iadd__(self, handler):
        self.append(handler)
        return self


@pytest.mark.parametrize("inside", ["", "Microsoft.WebView2.FixedVersionRuntime.x64", None])
def test_a_runtime_beside_the_program_is_used_only_if_it_holds_the_engine(inside, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "clr", SimpleNamespace())
    monkeypatch.setitem(webview.settings, "WEBVIEW2_RUNTIME_PATH", None)
    monkeypatch.setattr(webview2, "PROGRAM_FOLDER", tmp_path)
    monkeypatch.setenv("WEBVIEW2_ADDITIONAL_BROWSER_ARGUMENTS", "--remote-debugging-port=9222")
    (runtime := tmp_path / "WebView2" / (inside or "")).mkdir(parents=True)
    if inside is not None:
        (runtime / "msedgewebview2.exe").touch()
    webview2.prepare()
    assert webview.settings["WEBVIEW2_RUNTIME_PATH"] == (None if inside is None else str(runtime))
    assert "WEBVIEW2_ADDITIONAL_BROWSER_ARGUMENTS" not in os.environ


def test_an_engine_that_fails_to_start_ends_with_its_reason(monkeypatch, capsys):
    view = SimpleNamespace(NavigationStarting=Event(), CoreWebView2InitializationCompleted=Event())
    webview2.harden(SimpleNamespace(webview=view), PAGE, "en")
    monkeypatch.setattr(os, "_exit", sys.exit)
    (started,) = view.CoreWebView2InitializationCompleted
    with pytest.raises(SystemExit, match="1"):
        started(view, SimpleNamespace(IsSuccess=False, InitializationException=SimpleNamespace(Message="Blocked")))
    assert "web engine could not start: Blocked" in capsys.readouterr().err
