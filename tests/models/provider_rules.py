"""What providers are documented, or reported, to refuse. A rule gives the refusal's words, or nothing.

Each has a `breach`: a change that turns a request which all would take into one that the rule refuses.
"""

import json
import re
from itertools import takewhile


def rule(breach):
    def declare(check):
        check.breach = breach
        return check

    return declare


def good_request():
    call = {"id": "call_1", "type": "function", "function": {"name": "look", "arguments": "{}"}}
    parameters = {"type": "object", "properties": {"path": {"type": "string"}}, "required": []}
    messages = [
        {"role": "system", "content": "Be brief."},
        {"role": "user", "content": "Look"},
        {"role": "assistant", "content": "", "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "call_1", "content": "{}"},
    ]
    tool = {"type": "function", "function": {"name": "look", "description": "Look.", "parameters": parameters}}
    return {"messages": messages, "tools": [tool]}


def _functions(body):
    return [tool["function"] for tool in body.get("tools", [])]


def _replies(body):
    return [message for message in body["messages"] if message["role"] == "assistant"]


def _calls(body):
    return [call for reply in _replies(body) for call in reply.get("tool_calls", [])]


def _schemas(body):
    waiting = [function["parameters"] for function in _functions(body)]
    while waiting:
        yield (schema := waiting.pop())
        if isinstance(schema, dict):
            waiting += [*schema.get("properties", {}).values(), *schema.get("$defs", {}).values()]
            waiting += [each for key in ("anyOf", "oneOf", "allOf") for each in schema.get(key, [])]
            waiting += [schema["items"]] if "items" in schema else []


def _parameter(schema):
    return lambda body: _functions(body)[0]["parameters"]["properties"].update(other=schema)


def _schema_rule(example, words, is_wrong):
    return rule(_parameter(example))(lambda body: any(map(is_wrong, _schemas(body))) and words)


# OpenAI's API reference, on chat messages and function names, which the others follow.
@rule(lambda body: body["messages"].pop())
def each_call_has_its_result(body):
    for index, message in enumerate(body["messages"]):
        results = takewhile(lambda later: later["role"] == "tool", body["messages"][index + 1 :])
        asked = [call["id"] for call in message.get("tool_calls", [])]
        if message["role"] != "tool" and sorted(asked) != sorted(result["tool_call_id"] for result in results):
            return "An assistant message with 'tool_calls' must be followed by tool messages for each 'tool_call_id'."
    return None


@rule(lambda body: _functions(body)[0].update(name="查看"))
def names_are_plain(body):
    return not all(re.fullmatch(r"[\w-]{1,64}", each["name"], re.ASCII) for each in _functions(body)) and "Invalid name"


# 0x4m4/hexstrike-ai#29
@rule(lambda body: body["tools"].extend(body["tools"] * 128))
def at_most_128_tools(body):
    return len(_functions(body)) > 128 and "Invalid 'tools': array too long."


# vercel/ai#5171, BerriAI/litellm#11392
@rule(lambda body: _calls(body)[0].update(id="x" * 41))
def ids_are_short(body):
    return any(len(call["id"]) > 40 for call in _calls(body)) and "Invalid 'tool_calls[0].id': string too long."


# Azure's guide to function calling; modelcontextprotocol/servers#799
@rule(lambda body: _functions(body)[0].update(description="x" * 1025))
def descriptions_are_short(body):
    is_long = any(len(function["description"]) > 1024 for function in _functions(body))
    return is_long and "Invalid 'tools[0].function.description': string too long. Expected a maximum length 1024"


# vybestack/llxprt-code#964
@rule(lambda body: _calls(body)[0].update(id="functions.look:0"))
def ids_are_plain(body):
    is_plain = all(re.fullmatch(r"[a-zA-Z0-9_-]+", call["id"]) for call in _calls(body))
    return not is_plain and "tool_use.id: String should match pattern '^[a-zA-Z0-9_-]+$'"


# NousResearch/hermes-agent#16021 for replies without calls, and #17341 for an empty one.
@rule(lambda body: _replies(body)[0].update(reasoning_content=""))
def every_reply_has_its_reasoning(body):
    is_missing = not all(reply.get("reasoning_content") for reply in _replies(body))
    return is_missing and "The `reasoning_content` in the thinking mode must be passed back to the API."


# Kimi's error reference; openclaw/openclaw#59689 for an empty one.
@rule(lambda body: _replies(body)[0].update(reasoning_content=""))
def every_call_has_its_reasoning(body):
    is_missing = any("tool_calls" in reply and not reply.get("reasoning_content") for reply in _replies(body))
    return is_missing and "thinking is enabled but reasoning_content is missing in assistant tool call message"


# janhq/jan#8136, karthink/gptel#774
@rule(lambda body: _replies(body)[0].update(reasoning_content="Hmm"))
def no_vendor_fields(body):
    names = {name for reply in _replies(body) for name in reply} | {name for call in _calls(body) for name in call}
    unknown = names - {"role", "content", "tool_calls", "id", "type", "function"}
    return unknown and f"for 'role:assistant' property '{min(unknown)}' is unsupported"


# Google's guide to thought signatures: the first call of each step, in the current turn.
@rule(lambda body: _calls(body)[0].pop("extra_content", None))
def steps_are_signed(body):
    turn = takewhile(lambda message: message["role"] != "user", reversed(body["messages"]))
    firsts = [message["tool_calls"][0] for message in turn if "tool_calls" in message]
    is_signed = all(call.get("extra_content", {}).get("google", {}).get("thought_signature") for call in firsts)
    return not is_signed and "Function call is missing a thought_signature in functionCall parts."


# vLLM and Ollama parse the arguments of earlier calls, to put them into the model's template.
@rule(lambda body: _calls(body)[0]["function"].update(arguments='{"pa'))
def arguments_are_json(body):
    try:
        return not all(isinstance(json.loads(call["function"]["arguments"]), dict) for call in _calls(body))
    except ValueError:
        return "invalid tool call arguments"


# MoonshotAI/walle's validator, and 14790897/MiqroForge-Desktop#1165 for the top.
@rule(lambda body: _functions(body)[0]["parameters"].pop("type"))
def parameters_are_an_object(body):
    is_object = all(function["parameters"].get("type") == "object" for function in _functions(body))
    return not is_object and 'tools.function.parameters.type is required and must be "object"'


no_type_beside_any_of = _schema_rule(
    {"type": "string", "anyOf": [{"type": "string"}]},
    "not a valid moonshot flavored json schema: when using anyOf, type should be defined in anyOf items",
    lambda schema: {"type", "anyOf"} <= schema.keys(),
)
# MoonshotAI/kimi-cli#2061
nothing_beside_a_reference = _schema_rule(
    {"$ref": "#", "description": "Itself"},
    "not a valid moonshot flavored json schema: conflicting keywords found after $ref expansion",
    lambda schema: "$ref" in schema and len(schema) > 1,
)
# Moonshot: earendil-works/pi#5822. Gemini: danny-avila/LibreChat#6971.
every_value_has_a_type = _schema_rule(
    {"type": "array", "items": {}}, "type is not defined", lambda schema: not schema.keys() & {"type", "anyOf", "$ref"}
)
# Seen with Ollama 0.24.
schemas_are_objects = _schema_rule(
    True, "json: cannot unmarshal bool into Go struct field", lambda schema: not isinstance(schema, dict)
)
# AstrBotDevs/AstrBot#6029
arrays_have_items = _schema_rule(
    {"type": "array"}, "items: missing field.", lambda schema: schema.get("type") == "array" and "items" not in schema
)
# zed-industries/zed#44875, openswarm-ai/openswarm#24
only_keywords_of_gemini = _schema_rule(
    {"type": "string", "const": "a"},
    "Invalid JSON payload received. Unknown name: Cannot find field.",
    lambda schema: schema.keys() & {"const", "$schema", "$ref", "propertyNames"},
)
# openclaw/openclaw#112050
one_type_each = _schema_rule(
    {"type": ["string", "number"]}, "Proto field is not repeating", lambda schema: isinstance(schema.get("type"), list)
)
# anomalyco/opencode#11889, NousResearch/hermes-agent#38972
keywords_suit_the_type = _schema_rule(
    {"type": "string", "items": {"type": "string"}},
    "only allowed for OBJECT or ARRAY type",
    lambda schema: any(
        key in schema and schema.get("type") != kind
        for key, kind in {"properties": "object", "required": "object", "items": "array"}.items()
    ),
)
# weave-os/router#83
enums_hold_words = _schema_rule(
    {"type": "string", "enum": [""]},
    "enum[0]: cannot be empty",
    lambda schema: not all(isinstance(value, str) and value for value in schema.get("enum", [])),
)
# lmstudio-ai/lmstudio-bug-tracker#2197
patterns_are_anchored = _schema_rule(
    {"type": "string", "pattern": r"\S"},
    "JSON schema conversion failed: Pattern must start with '^' and end with '$'",
    lambda schema: not re.fullmatch(r"\^.*\$", schema.get("pattern", "^$")),
)
# firecrawl/firecrawl#4512, ggml-org/llama.cpp#25746 and #25895
grammar_is_small = _schema_rule(
    {"type": "string", "maxLength": 10_000},
    "Failed to initialize samplers: failed to parse grammar",
    lambda schema: schema.get("maxLength", 0) >= 2000 or "pattern" in schema.get("items", {}),
)
