import time

import pytest
from hypothesis import settings

from bridge.settings import folders, policy, store
from bridge.settings.values import FROM_ENVIRONMENT
from tests.support.assistant import Calendar
from tests.support.desk import Desk
from tests.support.flushing import skip_flushes
from tests.support.model_server import ModelServer
from tests.support.screen import Page, virtual_screen

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Whole office jobs are slow, and so is the real window, of which the quick tests keep the core."""
    for item in items:
        folder, name = item.path.parent.name, item.path.name
        is_core = name in ("test_turns.py", "test_no_port.py")
        if folder in ("jobs", "window") and name.startswith("test_") and not is_core:
            item.add_marker(pytest.mark.slow)
    items.sort(key=lambda item: item.path.parent.name != "portable")  # The longest, so that none is left for last.


@pytest.fixture(autouse=True)
def apart_from_this_pc(tmp_path_factory, monkeypatch):
    """No test sees the developer's settings, keyring or language."""
    for name in FROM_ENVIRONMENT:
        monkeypatch.delenv(name.upper(), raising=False)
    monkeypatch.setenv("DESKHAND_HOME", str(tmp_path_factory.mktemp("home")))
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
    monkeypatch.delenv("DESKHAND_POLICY", raising=False)
    monkeypatch.setattr(policy, "MACHINE_POLICY", tmp_path_factory.mktemp("machine") / "policy.toml")
    monkeypatch.setenv("LANGUAGE", "en")
    monkeypatch.setattr(store, "PROGRAM_FOLDER", tmp_path_factory.mktemp("program"))


@pytest.fixture(autouse=True)
def _without_flushes(monkeypatch):
    skip_flushes(monkeypatch)


@pytest.fixture
def desk(tmp_path):
    (tmp_path / "Office").mkdir()
    desk = Desk(tmp_path / "Office", folders.data_folder())
    yield desk
    desk.close()


@pytest.fixture
def model(monkeypatch):
    """The scripted server, set as the provider."""
    with ModelServer() as server:
        monkeypatch.setenv("BASE_URL", server.url)
        monkeypatch.setenv("MODEL", "scripted")
        yield server


@pytest.fixture
def calendar():
    if not hasattr(time, "tzset"):
        pytest.skip("NOT TESTED where a process can't change its time zone")
    with pytest.MonkeyPatch.context() as monkeypatch:
        yield Calendar(monkeypatch)
    time.tzset()


@pytest.fixture(scope="session")
def _display():
    with virtual_screen() as display:
        yield display


@pytest.fixture
def screen(_display, monkeypatch):
    monkeypatch.setenv("DISPLAY", _display)
    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")


@pytest.fixture
def open_window(screen, desk):
    pages = []

    def open_one(**options):
        pages.append(Page(desk.root, **options))
        return pages[-1].appear()

    yield open_one
    for page in pages:
        page.kill()


@pytest.fixture
def page(model, open_window):
    """The real window, with the scripted server as its provider."""
    return open_window()
