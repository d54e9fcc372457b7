import os

import pytest

from bridge.job import Job
from bridge.models import network
from bridge.models.chat_model import ChatModel
from bridge.models.prompt import Prompt
from bridge.models.service import endpoint_of
from bridge.protocol.entries import Reply, UserMessage
from bridge.settings.values import Settings


@pytest.fixture
def no_proxy_of_this_pc(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setattr(network, "system_proxies", lambda url: [])


@pytest.fixture
def reply_from():
    """One reply through the real client, with no chat around it."""

    def reply_from(url, key="", **settings):
        endpoint = endpoint_of(Settings(base_url=url, model="scripted", **settings), key)
        with endpoint.http:
            chat_model = ChatModel(endpoint, None, 64_000, is_basic=False)
            updates = list(chat_model.reply(Prompt("Be brief.", [UserMessage(text="Hello")]), Job()))
        return next(update for update in updates if isinstance(update, Reply))

    return reply_from
