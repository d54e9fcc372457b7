import pytest

from bridge.chats.assistant_folder import AssistantFolder
from bridge.chats.interview_schedule import InterviewSchedule
from tests.support.assistant import state_of_one_onboarded


@pytest.fixture
def at_home(desk, monkeypatch, calendar):
    """The workspace is the assistant's folder, and is empty."""
    monkeypatch.setenv("ASSISTANT_WORKSPACE", str(desk.root))


@pytest.fixture
def folder(desk, model, at_home):
    return AssistantFolder(desk.app.workspaces, desk.app.settings)


@pytest.fixture
def home(folder):
    """Set up, and not yet onboarded."""
    folder.create_missing(folder.home())
    return folder.home()


@pytest.fixture
def onboarded(desk, home):
    desk.write(state_of_one_onboarded())
    return home


@pytest.fixture
def schedule(desk, folder):
    return InterviewSchedule(desk.app.chats, desk.app.settings)
