"""The bot as its owner runs it."""

import threading
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from bridge.audit import AuditLog
from bridge.bot import errors
from bridge.bot.built_in_commands import COMMANDS
from bridge.bot.channel_runner import ChannelRunner
from bridge.bot.channels.configured import ChannelKey, channels_in
from bridge.bot.dispatcher import Dispatcher
from bridge.bot.plugins import BotPlugins
from bridge.extensions.service import Extensions
from bridge.models.service import Models
from bridge.protocol.bot import BotStatus
from bridge.settings.store import SettingsStore


class Bot:
    def __init__(self, settings: SettingsStore, models: Models, extensions: Extensions, data_folder: Path) -> None:
        if not settings.policy.allows_bot:
            raise errors.BotForbidden
        self.hub = Dispatcher(settings, models, AuditLog(data_folder / "audit"))
        self._settings, self._links, self._lock = settings, dict[ChannelKey, ChannelRunner](), threading.RLock()
        # Two copies would answer everything twice.
        self._claim = FileLock(data_folder / "bot.lock", timeout=0, thread_local=False)
        self._plugged = BotPlugins(extensions, self.hub.report)
        self._load_plugins()
        extensions.listeners.append(self._follow_plugins)

    def start(self) -> None:
        """Or follow changed settings. A channel whose own are the same goes on, with all that waits in it."""
        with self._lock:
            self.hub.problem = None
            self._load_plugins()
            if not (channels := dict([*channels_in(self._settings), *self._plugged.channels()])):
                self.stop()
                raise errors.NoChannel
            try:
                self._claim.acquire()
            except Timeout:
                raise errors.RunningElsewhere from None
            self._keep_only({key for key in channels if key in self._links and not self._links[key].has_failed})
            fresh = {
                key: ChannelRunner(channel, self.hub) for key, channel in channels.items() if key not in self._links
            }
            self._links = self._links | fresh
            for link in fresh.values():
                link.start()
            self.hub.changed()

    def stop(self) -> None:
        with self._lock:
            self._keep_only(set())
            self._claim.release(force=True)
            self.hub.changed()

    def status(self) -> BotStatus:
        return BotStatus(
            is_running=bool(self._links),
            connections=[link.connection for link in self._links.values()],
            has_plugin_channel=self._plugged.has_channel,
            history=self.hub.history.all(),
            unlisted=self.hub.unlisted,
            problem=self.hub.problem,
        )

    def _load_plugins(self) -> None:
        self._plugged.refresh()
        self.hub.commands = self._plugged.commands | COMMANDS

    def _follow_plugins(self) -> None:
        with self._lock, suppress(errors.NoChannel):
            self.start() if self._links else self._load_plugins()

    def _keep_only(self, kept: set[ChannelKey]) -> None:
        for key in self._links.keys() - kept:
            self._links[key].stop()
        self._links = {key: link for key, link in self._links.items() if key in kept}
