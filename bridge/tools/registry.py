"""Which tools there are, and which of them a model is offered."""

import json

from bridge.agent.tool import Tool
from bridge.models.prompt import estimate_tokens
from bridge.settings.values import Settings
from bridge.tools.discovery import built_in_tools
from bridge.traits import OF_AN_EXTENSION, Holds, Traits

TOOLS = {tool.name: tool for tool in built_in_tools()}
MEMORY_TOOLS = [tool for tool in TOOLS.values() if tool.traits.purpose == "remember"]

_MOST_OF_THE_CONTEXT = 0.5


def traits_of(name: str) -> Traits:
    return TOOLS[name].traits if name in TOOLS else OF_AN_EXTENSION


def offered(settings: Settings, *, basic: bool) -> list[Tool]:
    """Without the memory's tools, which the assistant's folder adds."""
    tools = [tool for tool in TOOLS.values() if tool not in MEMORY_TOOLS]
    if settings.strict_mode:
        tools = [tool for tool in tools if not _runs_commands(tool)]
    if basic:
        return sorted((tool for tool in tools if tool.basic_rank), key=lambda tool: tool.basic_rank)
    room = settings.context_tokens * _MOST_OF_THE_CONTEXT
    if sum(map(_cost, tools)) <= room:
        return tools
    costs = {tool: _cost(tool) for tool in map(Tool.without_extras, tools)}
    for tool in sorted((tool for tool in costs if tool.drop_rank), key=lambda tool: tool.drop_rank):
        if sum(costs.values()) > room:
            del costs[tool]
    return list(costs)


def _cost(tool: Tool) -> int:
    return estimate_tokens(json.dumps(tool.declaration()))


def _runs_commands(tool: Tool) -> bool:
    return any(parameter.holds is Holds.COMMAND for parameter in tool.traits.parameters.values())
