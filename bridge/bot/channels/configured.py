"""The channels that the settings describe."""

import re
from collections.abc import Iterator

from bridge.bot import errors
from bridge.bot.channels.api_client import ApiClient
from bridge.bot.channels.channel import Channel
from bridge.bot.channels.matrix import Matrix
from bridge.settings.store import SettingsStore
from bridge.settings.values import BotSecret

ChannelKey = tuple[str, ...]
"""All the settings that a channel is built from. When they change, it is built again."""

_WEBHOOK = re.compile(r"([^\s=,;]+)\s*=\s*(https?://[^\s,;]+)[\s,;]*")


def channels_in(store: SettingsStore) -> Iterator[tuple[ChannelKey, Channel]]:
    settings = store.current
    network = settings.proxy, settings.ca_file
    if address := settings.matrix_url:
        account = settings.matrix_user, _secret(store, "matrix_secret", "Matrix")
        yield ("matrix", address, *account, *network), Matrix(ApiClient(address, settings), *account)
    if settings.wps_app_id:
        try:
            from bridge.bot.channels.wps import Wps
        except ImportError:
            raise errors.WpsNotInstalled from None
        if _WEBHOOK.sub("", listed := store.bot_secret("wps_webhooks")):
            raise errors.BadWebhooks
        webhooks = {chat_id: ApiClient(address, settings) for chat_id, address in _WEBHOOK.findall(listed)}
        address, app = settings.wps_url, (settings.wps_app_id, _secret(store, "wps_secret", "WPS"))
        yield ("wps", address, *app, listed, *network), Wps(ApiClient(address, settings), *app, webhooks)


def _secret(store: SettingsStore, name: BotSecret, channel: str) -> str:
    if not (secret := store.bot_secret(name)):
        raise errors.SecretMissing(channel=channel, variable=name.upper())
    return secret
