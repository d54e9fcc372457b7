import pytest

from bridge.bot import channel_runner
from tests.support.groups import acknowledging


@pytest.fixture(autouse=True)
def _quick_to_try_again(monkeypatch):
    monkeypatch.setattr(channel_runner, "_FIRST_WAIT", 0.05)
    monkeypatch.setattr(channel_runner, "_LONGEST_WAIT", 0.5)


@pytest.fixture
def model(model):
    model.otherwise = acknowledging
    return model


@pytest.fixture
def say(desk, model):
    """Write in a group, and get the bot's reply."""

    def write(text, chat="12345", user="67890"):
        answer = desk.app.bot.dispatcher.dispatch(text, chat, user, is_addressed=False)
        return answer and answer()

    return write
