"""The commands and channels that plugins add. They outlive a request, so they run in the bot's own process."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import wraps

from bridge.bot.channels.channel import Channel, PluginChannel
from bridge.bot.channels.configured import ChannelKey
from bridge.bot.command import Command, Response
from bridge.errors import DeskhandError
from bridge.extensions.plugins import errors
from bridge.extensions.plugins.code import PluginCode
from bridge.extensions.service import Extensions
from bridge.language import Text


class BotPlugins:
    def __init__(self, extensions: Extensions, report: Callable[[DeskhandError], None]) -> None:
        self._extensions, self._report = extensions, report
        self._loaded: dict[tuple[PluginCode, str], list[object]] = {}

    @property
    def commands(self) -> dict[str, Command]:
        declared = ((code, one) for (code, _), defined in self._loaded.items() for one in defined)
        return {one.name: _wrapped(one, code) for code, one in declared if isinstance(one, Command)}

    @property
    def has_channel(self) -> bool:
        return any(isinstance(one, PluginChannel) for defined in self._loaded.values() for one in defined)

    def channels(self) -> Iterator[tuple[ChannelKey, Channel]]:
        for (code, digest), defined in self._loaded.items():
            for declared in (one for one in defined if isinstance(one, PluginChannel)):
                try:
                    made = declared.make()
                    made.name = declared.name
                except Exception as error:
                    self._report(errors.PluginFailed(name=code.name, reason=code.reason_for(error)))
                else:
                    yield (declared.name, digest), made

    def refresh(self) -> None:
        """Load the plugins that are on. With nobody to ask, changed code is left out until the owner reviews it."""
        if not self._extensions.are_allowed:
            return
        wanted = []
        for name, approval in self._extensions.plugins.turned_on():
            if approval.manifest.commands or approval.manifest.channels:
                wanted.append((self._extensions.plugins.code(name), approval.digest))
        self._loaded = {key: self._loaded.get(key) or self._load(*key) for key in wanted}

    def _load(self, code: PluginCode, digest: str) -> list[object]:
        try:
            if code.digest() != digest:
                raise errors.Changed(name=code.name)
            return list(code.load())
        except errors.Changed as error:
            self._report(error)
        except (Exception, SystemExit) as error:
            self._report(errors.NotLoaded(name=code.name, reason=code.reason_for(error)))
        return []


def _wrapped(command: Command, code: PluginCode) -> Command:
    """The command, with its result turned into text and its exceptions reported under the plugin's name."""

    @wraps(command.function)
    def answer(*arguments: str, **services: object) -> Response:
        try:
            response = command.function(*arguments, **services)
        except (Exception, SystemExit) as error:
            raise errors.PluginFailed(name=code.name, reason=code.reason_for(error)) from error
        return response if isinstance(response, Text | None) else str(response)

    return replace(command, function=answer)
