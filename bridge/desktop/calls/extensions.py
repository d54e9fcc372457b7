"""Calls about plugins, MCP servers and roles."""

from pathlib import Path

from bridge.chats.service import Chats
from bridge.desktop.window import Window
from bridge.extensions.service import Extensions
from bridge.job import Job
from bridge.protocol.extensions import Catalogue, Listing, PluginStatus, Review, Role, ServerStatus
from bridge.protocol.record import Record


class Plugins(Record):
    folder: str
    plugins: list[PluginStatus]


class Servers(Record):
    file: str
    servers: list[ServerStatus]


class Roles(Record):
    folder: str
    roles: list[Role]


class PluginCalls:
    def __init__(self, extensions: Extensions, window: Window) -> None:
        self._extensions, self._window = extensions, window

    def list_plugins(self) -> Plugins:
        plugins = self._extensions.plugins
        plugins.folder.mkdir(exist_ok=True)
        return Plugins(folder=str(plugins.folder), plugins=plugins.statuses())

    def review_plugin(self, name: str) -> Review:
        return self._extensions.plugins.review(self._extensions.plugins.code(name))

    def allow_plugin(self, name: str, sha256: str) -> None:
        self._extensions.plugins.allow(name, sha256, Job())

    def turn_plugin_off(self, name: str) -> None:
        self._extensions.plugins.adjust(name, is_on=False)

    def set_plugin_asks(self, name: str, asks: bool) -> None:
        self._extensions.plugins.adjust(name, asks=asks)

    def remove_plugin(self, name: str) -> None:
        self._extensions.plugins.remove(name)

    def browse_catalogue(self) -> Catalogue:
        return self._extensions.installer(Job()).catalogue()

    def pick_plugin(self) -> Listing | None:
        installer = self._extensions.installer(Job())
        return next(map(installer.listing_of, self._window.pick_files(Path.home(), several=False)), None)

    def review_listing(self, listing: Listing) -> Review:
        return self._extensions.installer(Job()).review(listing)

    def install_plugin(self, listing: Listing) -> None:
        self._extensions.installer(Job()).install(listing)


class ServerCalls:
    def __init__(self, extensions: Extensions) -> None:
        self._extensions = extensions

    def list_servers(self) -> Servers:
        """List the servers. Those that are on are started, to learn their tools."""
        servers = self._extensions.servers
        return Servers(file=str(servers.file.path), servers=[server.status() for server in servers.started()])

    def servers_replaced_by(self, pasted: str) -> dict[str, list[str]]:
        return self._extensions.servers.file.replaced_by(pasted)

    def add_servers(self, pasted: str, replace: list[str] | None = None) -> None:
        self._extensions.servers.file.add(pasted, replace or ())

    def switch_server(self, name: str, is_on: bool) -> None:
        """Turn a server on or off. Turning on one that is running restarts it."""
        self._extensions.servers.file.switch(name, is_on=is_on)
        self._extensions.servers.forget(name)

    def remove_server(self, name: str) -> None:
        self._extensions.servers.file.remove(name)
        self._extensions.servers.forget(name)


class RoleCalls:
    def __init__(self, extensions: Extensions, chats: Chats) -> None:
        self._extensions, self._store = extensions, chats.store

    def list_roles(self) -> Roles:
        library = self._extensions.roles
        library.folder.mkdir(exist_ok=True)
        return Roles(folder=str(library.folder), roles=library.all())

    def set_role(self, chat_id: str, name: str) -> None:
        self._store.set_role(chat_id, name and self._extensions.roles.named(name).name)
