"""Trying a model with what a chat would send it."""

from bridge.agent.instructions import system_prompt
from bridge.extensions.service import Extensions, with_room_for
from bridge.job import Job
from bridge.language import Text
from bridge.models.chat_model import ChatModel
from bridge.models.probe import demand_tool_call
from bridge.settings.values import Settings
from bridge.tools.registry import offered


def try_model(model: ChatModel, settings: Settings, extensions: Extensions, job: Job) -> list[Text]:
    """Raises if it won't do, and returns its limits. An extension's own faults are left for a chat to report."""
    model.measure_context(job)
    built_in = offered(settings.but(context_tokens=model.context_tokens), basic=model.is_basic)
    added = list(extensions.tools(job, lambda fault: None).values())
    tools = with_room_for(added, built_in, model.context_tokens, lambda fault: None)
    declarations = [tool.declaration(brief=model.is_basic) for tool in tools]
    return demand_tool_call(model, system_prompt(basic=model.is_basic, background=""), declarations, job)
