"""A tool's JSON Schema, reduced to the part that every provider takes.

One keyword that a provider dislikes fails the whole request. llama.cpp compiles `pattern` and lengths into a grammar,
and gives up on many. Gemini knows no `$ref`, `const` or list of types. Moonshot wants a type on every value, and none
beside `anyOf`. So only `type`, `description`, `properties`, `required`, `items`, `anyOf`, an `enum` of strings, a
number's range and `additionalProperties: true` are sent. The tool still checks its arguments against the full schema.
"""

import json
from collections.abc import Iterator, Sequence
from typing import Any
from urllib.parse import unquote

from bridge.models.prompt import Json

_TYPES = {str: "string", bool: "boolean", int: "integer", float: "number", dict: "object", list: "array"}
_TYPE_NAMES = {"string": "text", "integer": "whole number", "boolean": "true or false", "array": "list"}
_NULL: Json = {"type": "null"}
_FREE_KEYS: Json = {"additionalProperties": True}  # Without it, Gemini fills in `{}`.
_SIMPLE: list[Json] = [
    {"type": "string"},
    {"type": "number"},
    {"type": "boolean"},
    _NULL,
    {"type": "object"} | _FREE_KEYS,
]
_ANYTHING: list[Json] = [*_SIMPLE, {"type": "array", "items": {"anyOf": _SIMPLE}}]
_WORTH_TELLING = ("default", "format", "pattern", "maxLength", "minItems", "maxItems", "additionalProperties")
_DEEPEST = 12
_MOST_REFERENCES = 200  # Each is written out in place, so a few that name each other could fill any context.


def portable(schema: Json, *, tell_the_rest: bool = False) -> Json:
    """With `tell_the_rest`, the dropped keywords that a model needs to know go into the descriptions."""
    return _Reducer(schema, tell_the_rest).parameters()


def type_name(schema: Json) -> str:
    """Of a value in a portable schema, in words."""
    if "enum" in schema:
        return ", ".join(f"`{choice}`" for choice in schema["enum"])
    if "anyOf" in schema:
        return " or ".join(dict.fromkeys(type_name(choice) for choice in schema["anyOf"]))
    return _TYPE_NAMES.get(schema["type"], str(schema["type"]))


class _Reducer:
    def __init__(self, root: Json, tell_the_rest: bool) -> None:
        self._root, self._tell_the_rest = root, tell_the_rest
        self._references_left = _MOST_REFERENCES

    def parameters(self) -> Json:
        """OpenAI and Anthropic take no choice at the top, so there each alternative's properties become options."""
        root, trail = self._flattened(self._root, ("#",))
        for choice in _choices_in(root):
            root["properties"] = _dict(self._flattened(choice, trail)[0], "properties") | _dict(root, "properties")
        return {"type": "object", "properties": {}, "required": []} | self._members(root, trail)

    def _value(self, given: object, trail: Sequence[str], *, is_optional: bool = False) -> Json:
        schema, trail = self._flattened(given, trail)
        options = [option for option in self._options(schema, trail) if not (is_optional and option == _NULL)]
        options = list({json.dumps(option): option for option in options}.values()) or [_NULL]
        value = dict(options[0]) if len(options) == 1 else {"anyOf": options}
        description = " ".join(self._remarks(schema)) or value.get("description")
        return value | ({"description": description} if description else {})

    def _options(self, schema: Json, trail: Sequence[str]) -> Iterator[Json]:
        if len(trail) > _DEEPEST:
            yield from _ANYTHING
        elif choices := _choices_in(schema):
            shared = {key: schema[key] for key in ("type", "properties", "required", "items", "enum") if key in schema}
            for choice in choices:
                option = self._value({"allOf": [shared, choice]}, [*trail, "anyOf"])
                yield from option.get("anyOf", [option])
        elif types := _types_of(schema):
            yield from ({"type": name} | self._keywords_for(name, schema, trail) for name in types)
        else:
            yield from _ANYTHING

    def _keywords_for(self, kind: str, schema: Json, trail: Sequence[str]) -> Json:
        if kind == "object":
            members = self._members(schema, trail)
            return members | (_FREE_KEYS if schema.get("additionalProperties", not members) else {})
        if kind == "array":
            positions = _list(schema, "prefixItems") or _list(schema, "items")
            items = {"anyOf": positions} if positions else schema.get("items")
            return {"items": self._value(items, [*trail, "items"])}
        if kind in ("integer", "number"):
            return {key: schema[key] for key in ("minimum", "maximum") if type(schema.get(key)) in (int, float)}
        return {"enum": words} if kind == "string" and (words := _words_of(schema)) else {}

    def _members(self, schema: Json, trail: Sequence[str]) -> Json:
        """An object with free keys has no `properties`: given an empty set, llama.cpp would allow only `{}`."""
        given = {name: value for name, value in _dict(schema, "properties").items() if value is not False}
        required = [name for name in given if name in _list(schema, "required")]
        properties = {
            name: self._value(value, [*trail, "properties"], is_optional=name not in required)
            for name, value in given.items()
        }
        return {key: value for key, value in {"properties": properties, "required": required}.items() if value}

    def _remarks(self, schema: Json) -> Iterator[str]:
        if isinstance(description := schema.get("description"), str) and description:
            yield description
        told = {key: schema.get(key) for key in _WORTH_TELLING if self._tell_the_rest}
        if isinstance(told.get("additionalProperties"), bool):
            del told["additionalProperties"]
        if _values_of(schema) and not _words_of(schema):
            told["enum"] = _values_of(schema)
        if told := {key: value for key, value in told.items() if value is not None}:
            yield json.dumps(told, ensure_ascii=False)

    def _flattened(self, given: object, trail: Sequence[str]) -> tuple[Json, Sequence[str]]:
        """With its `$ref` and `allOf` merged in. `trail` is the way here, which gains the references followed."""
        if not isinstance(given, dict):
            return {}, trail
        parts, merged, followed = _list(given, "allOf"), dict[str, Any](), list(trail)
        if isinstance(reference := given.get("$ref"), str):
            self._references_left -= 1
            target = self._target_of(reference)
            is_endless = reference in trail or self._references_left < 0
            parts = [{"type": target.get("type")} if is_endless else target, *parts]
            trail = followed = [*trail, reference]
        for part in parts:
            flat, way = self._flattened(part, trail)
            merged, followed = _merged(merged, flat), [*followed, *way[len(trail) :]]
        return _merged(merged, {key: given[key] for key in given if key not in ("$ref", "allOf")}), followed

    def _target_of(self, reference: str) -> Json:
        """Nothing is fetched: a reference to another document stands for any value."""
        document, *steps = unquote(reference).split("/")
        place: object = self._root if document == "#" else None
        for step in steps:
            members = {str(index): each for index, each in enumerate(place)} if isinstance(place, list) else place
            place = members.get(step.replace("~1", "/").replace("~0", "~")) if isinstance(members, dict) else None
        return place if isinstance(place, dict) else {}


def _merged(first: Json, second: Json) -> Json:
    properties = _dict(first, "properties") | _dict(second, "properties")
    required = _list(first, "required") + _list(second, "required")
    return first | second | {"properties": properties, "required": required}


def _choices_in(schema: Json) -> list[Any]:
    return _list(schema, "anyOf") or _list(schema, "oneOf")


def _types_of(schema: Json) -> list[str]:
    """As stated, or else as its other keywords imply."""
    stated = _list(schema, "type") or [schema.get("type")]
    if known := [name for name in stated if name in (*_TYPES.values(), "null")]:
        return known
    if values := _values_of(schema):
        return [_TYPES.get(type(value), "null") for value in values]
    return ["object"] if schema.get("properties") else ["array"] if "items" in schema else []


def _values_of(schema: Json) -> list[Any]:
    return [schema["const"]] if "const" in schema else _list(schema, "enum")


def _words_of(schema: Json) -> list[str]:
    """Gemini takes an `enum` only of strings that are not empty."""
    values = [value for value in _values_of(schema) if value is not None]
    return values if all(isinstance(value, str) and value for value in values) else []


def _list(schema: Json, key: str) -> list[Any]:
    return value if isinstance(value := schema.get(key), list) else []


def _dict(schema: Json, key: str) -> Json:
    return value if isinstance(value := schema.get(key), dict) else {}
