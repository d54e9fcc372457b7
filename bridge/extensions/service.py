"""Everything that the user has added. Nothing is read or started until it is asked for."""

import json
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from bridge.errors import DeskhandError
from bridge.extensions import errors
from bridge.job import Job
from bridge.language import Text, some
from bridge.models.prompt import estimate_tokens
from bridge.settings.store import SettingsStore

if TYPE_CHECKING:
    from bridge.agent.tool import Tool
    from bridge.extensions.mcp.servers import Servers
    from bridge.extensions.plugins.installed import InstalledPlugins
    from bridge.extensions.plugins.installer import Installer
    from bridge.extensions.roles.library import RoleLibrary

Report = Callable[[DeskhandError], None]

_MOST_TOOLS = 127  # OpenAI, DeepSeek and Groq take 128, and `delegate` may come on top.
_MOST_OF_THE_CONTEXT = 0.6  # For all tools together.


class Extensions:
    def __init__(self, settings: SettingsStore, data_folder: Path) -> None:
        self.listeners: list[Callable[[], None]] = []
        self.are_allowed = settings.policy.allows_extensions
        self._settings, self._data_folder = settings, data_folder
        self._told: set[Text] = set()

    @cached_property
    def plugins(self) -> "InstalledPlugins":
        from bridge.extensions.plugins.installed import InstalledPlugins

        return InstalledPlugins(self._folder, self._changed)

    @cached_property
    def servers(self) -> "Servers":
        from bridge.extensions.mcp.servers import Servers

        return Servers(self._folder, self._changed)

    @cached_property
    def roles(self) -> "RoleLibrary":
        from bridge.extensions.roles.library import RoleLibrary

        return RoleLibrary(self._folder)

    def installer(self, job: Job) -> "Installer":
        from bridge.extensions.plugins.installer import Installer

        return Installer(self.plugins, self._settings.current, job)

    def tools(self, job: Job, report: Report, *, with_servers: bool = True) -> dict[str, "Tool"]:
        """The tools of plugins and servers. What is broken is reported and left out."""
        if not self.are_allowed:
            return {}
        tools = [*self.plugins.tools(report), *(self.servers.tools(job, report) if with_servers else ())]
        return {tool.name: tool for tool in tools}

    def once(self, report: Report) -> Report:
        """Wrap `report` to drop repeats, since every turn would meet the same fault."""

        def tell(error: DeskhandError) -> None:
            if error.text not in self._told:
                self._told.add(error.text)
                report(error)

        return tell

    def close(self) -> None:
        if "servers" in vars(self):
            self.servers.close()

    @property
    def _folder(self) -> Path:
        """The data folder. Every part is built from it, so the policy is checked here, once."""
        if not self.are_allowed:
            raise errors.ExtensionsForbidden
        return self._data_folder

    def _changed(self) -> None:
        for listener in self.listeners:
            listener()


def with_room_for(added: Sequence["Tool"], built_in: Sequence["Tool"], context: int, report: Report) -> list["Tool"]:
    def cost(tool: "Tool") -> int:
        return estimate_tokens(json.dumps(tool.declaration(), ensure_ascii=False))

    offered, left_out, room = list(built_in), [], context * _MOST_OF_THE_CONTEXT - sum(map(cost, built_in))
    for tool in added:
        if cost(tool) <= room and len(offered) < _MOST_TOOLS:
            offered.append(tool)
            room -= cost(tool)
        else:
            left_out.append(tool.name)
    if left_out:
        report(errors.NoRoom(names=some(left_out)))
    return offered
