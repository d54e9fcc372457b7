"""Any tool's schema, as providers are sent it."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bridge.agent.schema import portable
from bridge.tools.registry import TOOLS
from tests.models.providers import Gemini, Kimi, LmStudio, Ollama

TEXT, NULL = {"type": "string"}, {"type": "null"}
RULES = {*Gemini.rules, *Kimi.rules, *LmStudio.rules, *Ollama.rules}


def refusals_of(parameters):
    body = {"messages": [], "tools": [{"function": {"name": "a", "parameters": parameters}}]}
    return [words for rule in RULES if (words := rule(body))]


def sent(schema, **root):
    return portable({"properties": {"a": schema}, **root}, tell_the_rest=True)["properties"]["a"]


@pytest.mark.parametrize("name", TOOLS)
def test_no_provider_refuses_a_built_in_tool(name):
    assert refusals_of(TOOLS[name].declaration()["function"]["parameters"]) == []


def test_rows_may_have_any_keys():
    """livekit/agents#7170: unless it is told so, Gemini sends each as an empty object."""
    rows = TOOLS["write_excel"].declaration()["function"]["parameters"]["properties"]["data"]
    assert rows["items"] == {"type": "object", "additionalProperties": True}


def test_what_is_not_sent_is_still_checked(desk):
    assert desk.tool("search_files", text="x" * 501)["error"]["code"] == "invalid"


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({**TEXT, "description": "A day.", "format": "date"}, {**TEXT, "description": 'A day. {"format": "date"}'}),
        ({**TEXT, "pattern": "^A", "minLength": 1}, {**TEXT, "description": '{"pattern": "^A"}'}),
        ({"type": ["string", "null"]}, TEXT),
        ({"oneOf": [{"const": "a"}, {"type": "number"}]}, {"anyOf": [{**TEXT, "enum": ["a"]}, {"type": "number"}]}),
        ({"enum": [1, 2]}, {"type": "integer", "description": '{"enum": [1, 2]}'}),
        ({"type": "string", "anyOf": [{"minLength": 1}, {"minLength": 2}]}, TEXT),
        ({"type": "array", "prefixItems": [TEXT, NULL]}, {"type": "array", "items": {"anyOf": [TEXT, NULL]}}),
        ({"type": "object", "properties": {}}, {"type": "object", "additionalProperties": True}),
        ({"allOf": [{"$ref": "#/$defs/a~1b"}], "description": "Own"}, {**TEXT, "description": "Own"}),
        (
            {"properties": {"pattern": TEXT, "title": TEXT}, "required": ["title", "gone"]},
            {"type": "object", "properties": {"pattern": TEXT, "title": TEXT}, "required": ["title"]},
        ),
    ],
)
def test_a_schema_keeps_its_meaning_in_plainer_words(given, expected):
    assert sent(given, **{"$defs": {"a/b": {**TEXT, "description": "Shared"}}}) == expected


def test_null_stays_where_the_value_can_not_be_left_out():
    assert sent({"type": ["string", "null"]}, required=["a"]) == {"anyOf": [TEXT, NULL]}


def test_a_choice_at_the_top_becomes_options():
    choices = [{"properties": {name: TEXT}, "required": [name]} for name in "ab"]
    assert portable({"oneOf": choices}) == {"type": "object", "properties": {"a": TEXT, "b": TEXT}, "required": []}


def test_references_that_multiply_or_never_end_stay_small():
    levels = {
        str(n): {"properties": {name: {"$ref": f"#/$defs/{(n + 1) % 9}"} for name in "abcdefgh"}} for n in range(9)
    }
    assert len(json.dumps(portable({"$ref": "#/$defs/0", "$defs": levels}))) < 100_000


KEYWORDS = "type properties required items prefixItems anyOf oneOf allOf $ref enum const description pattern minimum a"
WORDS = st.sampled_from(["", "a", "#", "#/properties/a", "#/anyOf/0", "string", "object", "array", "number", "null"])
ANY_JSON = st.recursive(
    WORDS | st.none() | st.booleans() | st.integers(0, 3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYWORDS.split()), inner, max_size=4),
    max_leaves=25,
)


@given(ANY_JSON)
def test_whatever_a_server_gives_as_a_schema_no_provider_refuses(schema):
    assert refusals_of(portable({"properties": {"a": schema}, "anyOf": [schema]}, tell_the_rest=True)) == []
