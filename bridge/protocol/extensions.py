"""Plugins, MCP servers and roles, as the Extensions page shows them."""

from typing import Any, Literal

from bridge.language import Text
from bridge.protocol.record import Record


class ToolSpec(Record):
    """A tool, as its plugin or server declares it."""

    name: str
    title: Text
    description: str
    parameters: dict[str, Any]


class Manifest(Record):
    """What a plugin was found to add when it was allowed, so that none of its code runs until it is used."""

    tools: list[ToolSpec] = []
    commands: list[str] = []
    channels: list[str] = []


class PluginStatus(Record):
    name: str
    is_removable: bool
    state: Literal["on", "off", "changed"] = "off"
    version: str = ""
    manifest: Manifest | None = None
    asks: bool = True
    problem: Text | None = None


class Review(Record):
    """Code that has not run yet, for the user to read."""

    name: str
    source: str
    difference: str  # From what was allowed before, if anything was.
    sha256: str
    warning: Text


class Listing(Record):
    """A plugin that could be installed."""

    name: str
    title: Text
    description: Text
    version: str
    location: str
    sha256: str
    is_in_a_catalogue: bool = False
    state: Literal["available", "installed", "outdated"] = "available"


class Catalogue(Record):
    listings: list[Listing]
    problem: Text | None  # With the index that the settings name.


class ServerStatus(Record):
    name: str
    command: str
    state: Literal["off", "starting", "running", "failed"]
    tools: list[ToolSpec] = []
    problem: Text | None = None


class Role(Record):
    name: str
    title: Text
    description: Text
    tools: list[str] | None = None  # Without a list, all that its caller has.
    model: str = ""
    is_read_only: bool = False
    instructions: str = ""
    problem: Text | None = None
