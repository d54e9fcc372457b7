"""What the Qt engine, used on Linux, needs beyond pywebview's defaults."""

import logging
import os
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

import webview.util

from bridge.desktop import errors
from bridge.desktop.page import EDITING_MENU, is_url_of
from bridge.language import Language
from bridge.portable.alert import alert
from bridge.program import IS_PORTABLE


def prepare(language: Language) -> None:
    if not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        raise errors.NoDisplay
    os.environ.pop("QTWEBENGINE_REMOTE_DEBUGGING", None)  # Left over from other work, it would open a port.
    # Office PCs and virtual desktops often have no GPU, and emulating one costs three times the CPU of plain drawing.
    os.environ.setdefault("QTWEBENGINE_CHROMIUM_FLAGS", "--disable-gpu")
    os.environ.setdefault("QT_QUICK_BACKEND", "software")
    if os.geteuid() == 0:
        os.environ["QTWEBENGINE_DISABLE_SANDBOX"] = "1"  # Chromium refuses to start its sandbox as root.
    _drop_automatic_device_access()
    try:
        from PySide6 import QtCore

        _stand_in_for_qtpy()
    except ImportError as error:  # It names the missing system library.
        raise errors.NoEngine(reason=error) from error
    if IS_PORTABLE:  # Where file dialogs keep their history. XDG_CONFIG_HOME must stay: input methods are found by it.
        for form in (QtCore.QSettings.Format.NativeFormat, QtCore.QSettings.Format.IniFormat):
            QtCore.QSettings.setPath(form, QtCore.QSettings.Scope.UserScope, os.environ["XDG_CACHE_HOME"])
    recent: list[str] = []

    def on_message(kind: QtCore.QtMsgType, _context: object, message: str) -> None:
        logging.getLogger("qt").info(message)
        if kind != QtCore.QtMsgType.QtFatalMsg:
            recent[:] = [*recent[-9:], message]
            return
        # Qt aborts as soon as this returns, so there is no raising from here.
        is_display = any("could not connect to display" in line for line in recent)
        error = errors.NoDisplay() if is_display else errors.NoEngine(reason=(recent or [message])[0])
        alert(error.text[language])
        os._exit(1)

    QtCore.qInstallMessageHandler(on_message)


def _drop_automatic_device_access() -> None:
    """pywebview adds a Chromium flag that gives any page the microphone and the camera unasked."""
    append = webview.util.environ_append
    vars(webview.util)["environ_append"] = lambda name, *flags: append(
        name, *(flag for flag in flags if flag != "--use-fake-ui-for-media-stream")
    )


def _stand_in_for_qtpy() -> None:
    """pywebview reaches Qt through qtpy, whose `import *` builds every Qt class, at a fifth of the time to start."""
    from PySide6 import QtCore, QtGui, QtNetwork, QtWebChannel, QtWebEngineCore, QtWebEngineWidgets, QtWidgets

    vars(QtWidgets)["QAction"] = QtGui.QAction
    for name in ("QWebEnginePage", "QWebEngineProfile", "QWebEngineSettings"):  # Where Qt 5 had them.
        vars(QtWebEngineWidgets)[name] = getattr(QtWebEngineCore, name)
    qtpy = sys.modules["qtpy"] = ModuleType("qtpy")
    vars(qtpy).update(PYQT6=False, PYSIDE6=True, QtCore=QtCore)
    for module in (QtCore, QtGui, QtNetwork, QtWebChannel, QtWebEngineCore, QtWebEngineWidgets, QtWidgets):
        sys.modules[module.__name__.replace("PySide6", "qtpy")] = module


def translate_dialogs(language: Language) -> None:
    """Translate the file dialogs that Qt draws itself where the desktop has none."""
    if language != "zh":
        return
    from PySide6.QtCore import QCoreApplication, QLibraryInfo, QTranslator

    translator = QTranslator(QCoreApplication.instance())
    if translator.load("qtbase_zh_CN", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)):
        QCoreApplication.installTranslator(translator)


def harden(native: Any, page: Path, language: Callable[[], Language]) -> None:
    from PySide6 import QtCore, QtWidgets

    view = native.webview

    def guard(request: Any) -> None:
        if not is_url_of(page, request.url().toEncoded().toStdString()):
            request.reject()

    def show_editing_menu(position: QtCore.QPoint) -> None:
        menu = QtWidgets.QMenu(view)
        for name, label in EDITING_MENU.items():
            action = view.pageAction(getattr(view.page().WebAction, name[0].upper() + name[1:]))
            action.setText(label[language()])
            menu.addAction(action)
        menu.setAttribute(QtCore.Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.popup(view.mapToGlobal(position))

    view.page().navigationRequested.connect(guard)
    # Dictation records in Python, so the page needs no device.
    view.page().featurePermissionRequested.disconnect()
    view.page().permissionRequested.connect(lambda permission: permission.deny())
    view.page().nav_handler = None  # pywebview's way of opening new windows, which would load them in this one.
    # For copying a chart's picture. Reading the clipboard is another attribute, which stays off.
    view.settings().setAttribute(view.settings().WebAttribute.JavascriptCanAccessClipboard, True)
    view.setContextMenuPolicy(QtCore.Qt.ContextMenuPolicy.CustomContextMenu)
    view.customContextMenuRequested.connect(show_editing_menu)
