"""Print the manual's tool reference, from the tools' own declarations. `build/check.py --write` saves it."""

import sys
from collections.abc import Iterator

from bridge.agent.tool import Tool
from bridge.models.prompt import Json
from bridge.tools.discovery import built_in_tools

INTRODUCTION = """\
<!-- Generated from the tools by `python build/check.py --write`. Don't edit it here. -->

# Tools

These are the tools that a model can call, described in the words that the model reads. You can run one yourself with
[`deskhand tool NAME JSON`](automation.md#commands). Paths are relative to the workspace, and `?` marks an optional
argument. For examples and the meaning of results, see [spreadsheets](spreadsheets.md), [documents](documents.md) and
[files](files.md), which also says [what asks first](files.md#what-asks-first).
"""
TYPE_NAMES = {"string": "text", "integer": "whole number", "boolean": "true or false", "array": "list"}


def type_name(schema: Json) -> str:
    if "enum" in schema:
        return ", ".join(f"`{choice}`" for choice in schema["enum"])
    if "anyOf" in schema:
        return " or ".join(dict.fromkeys(type_name(choice) for choice in schema["anyOf"]))
    return TYPE_NAMES.get(schema["type"], str(schema["type"]))


def escaped(text: str) -> str:
    """A description is plain text but for its backticks, so Markdown must not read a glob as emphasis."""
    pieces = text.split("`")
    pieces[::2] = ["".join(f"\\{sign}" if sign in "\\*[<|" else sign for sign in piece) for piece in pieces[::2]]
    return "`".join(pieces)


def objects_in(schema: Json) -> Iterator[Json]:
    """The kinds of object that an argument, or each item of it, may be."""
    if schema.get("properties"):
        yield schema
    if "items" in schema:
        yield from objects_in(schema["items"])
    for choice in schema.get("anyOf", []):
        yield from objects_in(choice)


def argument_rows(schema: Json, prefix: str = "") -> Iterator[str]:
    for name, argument in schema["properties"].items():
        mark = "" if name in schema.get("required", []) else "?"
        yield f"| `{prefix}{name}{mark}` | {type_name(argument)} | {escaped(argument.get('description', ''))} |"
        for inner in objects_in(argument):
            yield from argument_rows(inner, f"{prefix}{name}[].")


def section(tool: Tool) -> str:
    table = ["| Argument | Type | Meaning |", "|---|---|---|", *argument_rows(tool.portable_schema)]
    return "\n\n".join([f"## {tool.name}", escaped(tool.description), "\n".join(table)]) + "\n"


def overview(tools: list[Tool]) -> str:
    rows = [f"| [`{tool.name}`](#{tool.name}) | {tool.title.en} |" for tool in tools]
    return "\n".join(["| Tool | Does |", "|---|---|", *rows]) + "\n"


tools = list(built_in_tools())
sys.stdout.buffer.write("\n".join([INTRODUCTION, overview(tools), *map(section, tools)]).encode())
