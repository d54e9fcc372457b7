"""Finds the built-in tools: every function with `@tool` at the top level of a module in this package."""

import pkgutil
from collections.abc import Iterator
from importlib import import_module
from importlib.abc import InspectLoader
from importlib.util import find_spec
from typing import cast, get_args

import bridge.tools
from bridge.agent.tool import Tool
from bridge.traits import Purpose


def built_in_tools() -> list[Tool]:
    """Those that only look come first. The order never varies, since providers cache the start of a prompt."""
    return sorted(_tools_beside("tool"), key=lambda tool: get_args(Purpose).index(tool.traits.purpose))


def find_tool(name: str) -> Tool | None:
    """Imports only the module that has it, so that one call from the terminal starts quickly."""
    return next((tool for tool in _tools_beside(name) if tool.name == name), None)


def _tools_beside(name: str) -> Iterator[Tool]:
    """The tools of the modules whose top level uses this name."""
    for module in sorted(each.name for each in pkgutil.iter_modules(bridge.tools.__path__, "bridge.tools.")):
        if name in _top_level_names(module):
            members = vars(import_module(module)).values()
            yield from (each for each in members if isinstance(each, Tool) and each.function.__module__ == module)


def _top_level_names(module: str) -> tuple[str, ...]:
    """Read from its compiled code, without running it. The portable folder has that code, but no source."""
    spec = find_spec(module)
    code = spec and cast(InspectLoader, spec.loader).get_code(module)
    return code.co_names if code else ()
