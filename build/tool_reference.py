"""Print the manual's tool reference, from the tools' own declarations. `build/check.py --write` saves it."""

import sys
from collections.abc import Iterator

from bridge.agent.tool import Tool
from bridge.models.prompt import Json
from bridge.tools.discovery import built_in_tools
from bridge.traits import Holds

INTRODUCTION = """\
<!-- Generated from the tools by `python build/check.py --write`. Don't edit it here. -->

# Tools

These are the tools that a model can call, described in the words that the model reads. You can run one yourself with
[`deskhand tool NAME JSON`](automation.md#commands). Paths are relative to the workspace, and `?` marks an optional
argument. For examples and the meaning of results, see [spreadsheets](spreadsheets.md), [documents](documents.md) and
[files](files.md), which also says [what asks first](files.md#what-asks-first).

Any result may also hold `path`, `truncated`, and [`warnings` and `notes`](spreadsheets.md#warnings-and-notes).
"""
TYPE_NAMES = {"string": "text", "integer": "whole number", "boolean": "true or false", "array": "list"}
# For an argument whose name says enough to a model, and so has no description.
USUAL_MEANINGS: dict[Holds | None, str] = {
    Holds.INPUT: "The file to read",
    Holds.EDITED: "The file to change",
    Holds.OUTPUT: "Where to write",
    Holds.PATH: "A file or a folder",
    Holds.SHEET: "A sheet's name",
    Holds.CONTENT: "The text to write",
}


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


def argument_rows(schema: Json, meanings: dict[str, str], prefix: str = "") -> Iterator[str]:
    for name, argument in schema["properties"].items():
        mark = "" if name in schema.get("required", []) else "?"
        meaning = argument.get("description") or meanings.get(name, "")
        yield f"| `{prefix}{name}{mark}` | {type_name(argument)} | {escaped(meaning)} |"
        for inner in objects_in(argument):
            yield from argument_rows(inner, {}, f"{prefix}{name}[].")


def section(tool: Tool) -> str:
    meanings = {name: USUAL_MEANINGS.get(one.holds, "") for name, one in tool.traits.parameters.items()}
    table = ["| Argument | Type | Meaning |", "|---|---|---|", *argument_rows(tool.portable_schema, meanings)]
    paragraphs = [f"## {tool.name}", escaped(tool.description), "\n".join(table)]
    if keys := ", ".join(f"`{key}`" for key in tool.traits.returns):
        paragraphs.append(f"Its result may hold {keys}.")
    return "\n\n".join(paragraphs) + "\n"


def what_it_changes(tool: Tool) -> str:
    outputs = [name for name, one in tool.traits.parameters.items() if one.holds is Holds.OUTPUT]
    if tool.traits.purpose == "make":
        return "Files"
    if tool.traits.purpose == "remember":
        return "The [assistant's](extending.md#the-assistant) memory"
    return f"Files, if given `{outputs[0]}`" if outputs else "Nothing"


def overview_row(tool: Tool) -> str:
    fits_a_recipe = tool.traits.purpose in ("answer", "make") and not tool.needs_model
    marks = " | ".join("Yes" if is_so else "" for is_so in (fits_a_recipe, tool.basic_rank))
    return f"| [`{tool.name}`](#{tool.name}) | {tool.title.en} | {what_it_changes(tool)} | {marks} |"


def overview(tools: list[Tool]) -> str:
    heading = ["| Tool | Does | Can change | Saved in recipes | Local model has it |", "|---|---|---|---|---|"]
    return "\n".join([*heading, *map(overview_row, tools)]) + "\n"


tools = list(built_in_tools())
sys.stdout.buffer.write("\n".join([INTRODUCTION, overview(tools), *map(section, tools)]).encode())
