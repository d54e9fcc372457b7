"""Asking a provider what it offers, and whether a model there can do the job."""

from collections.abc import Sequence

import httpx2
import openai

from bridge.job import Job
from bridge.language import Text
from bridge.models import errors
from bridge.models.chat_model import ChatModel
from bridge.models.endpoint import Endpoint
from bridge.models.prompt import Json, Prompt
from bridge.models.stream import Rejection
from bridge.protocol.entries import Notice, Reply, UserMessage

_CONFIRM = {
    "name": "confirm",
    "description": "Confirm that the connection works.",
    "parameters": {"type": "object", "properties": {"word": {"type": "string"}}, "required": ["word"]},
}


def list_models(endpoint: Endpoint, *, add_v1: bool = False) -> list[str]:
    try:
        response = _listing(endpoint, add_v1=add_v1)
        # Gemini puts a prefix on its names that its own chat endpoint does not need.
        return sorted(model["id"].removeprefix("models/") for model in response.json()["data"] or [])
    except openai.APIConnectionError as error:
        raise endpoint.explain_connection_error(error) from None
    except openai.APIStatusError as error:
        rejection = Rejection.of(error)
    except (ValueError, KeyError, TypeError, AttributeError):
        rejection = Rejection(200, "<not an API>")
    if not add_v1 and endpoint.may_lack_v1(rejection):
        return list_models(endpoint, add_v1=True)
    raise endpoint.explain(rejection)


def reach(endpoint: Endpoint) -> int:
    """The HTTP status of the provider's model list. Any status shows that it is reachable: not all have a list."""
    try:
        return _listing(endpoint).status_code
    except openai.APIConnectionError as error:
        raise endpoint.explain_connection_error(error) from None
    except openai.APIStatusError as error:
        return error.status_code


def demand_tool_call(model: ChatModel, system: str, tools: Sequence[Json], job: Job) -> list[Text]:
    """Check that the model calls a tool, since some servers silently ignore `tools`. Returns notices for the user.

    A chat's instructions and tools go along, since a server may refuse those. No call is run.
    """
    request = UserMessage(text='Call the confirm tool with the word "ready".')
    updates = list(model.reply(Prompt(system, [request], [*tools, {"type": "function", "function": _CONFIRM}]), job))
    if not any(isinstance(update, Reply) and update.calls for update in updates):
        raise errors.NoToolCalls(model=model.endpoint.model)
    return [update.text for update in updates if isinstance(update, Notice)]


def _listing(endpoint: Endpoint, *, add_v1: bool = False) -> httpx2.Response:
    # Anthropic imitates OpenAI's chat, but not its list, which wants the key in a header of its own.
    is_anthropic = endpoint.url.host == "api.anthropic.com"
    headers: Json = {"x-api-key": endpoint.key, "anthropic-version": "2023-06-01", "Authorization": openai.omit}
    models = endpoint.client(add_v1=add_v1).models.with_raw_response
    return models.list(timeout=20, extra_headers=headers if is_anthropic else None).http_response
