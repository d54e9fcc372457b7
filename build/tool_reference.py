"""Print the manual's tool reference, from the tools' own declarations. `build/check.py --write` saves it."""

import sys
from collections.abc import Iterator

from bridge.agent.schema import type_name
from bridge.agent.tool import Tool
from bridge.models.prompt import Json
from bridge.tools.discovery import built_in_tools
from bridge.tools.edit_steps import CATALOGUES, Catalogue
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
STEPS_INTRODUCTIONS = {
    "edit_excel": "Each step may name its own `sheet`. [Editing](editing.md#steps) says how they behave.",
    "edit_document": "[Editing documents](editing-documents.md) says how they behave.",
}
# For an argument whose name says enough to a model, and so has no description.
USUAL_MEANINGS: dict[Holds | None, str] = {
    Holds.INPUT: "The file to read",
    Holds.EDITED: "The file to change",
    Holds.OUTPUT: "Where to write",
    Holds.PATH: "A file or a folder",
    Holds.SHEET: "A sheet's name",
    Holds.CONTENT: "The text to write",
}


def escaped(text: str) -> str:
    """A description is plain text but for its backticks, so Markdown must not read a glob as emphasis."""
    pieces = text.split("`")
    pieces[::2] = ["".join(f"\\{sign}" if sign in "\\*[<|" else sign for sign in piece) for piece in pieces[::2]]
    return "`".join(pieces)


def marked(name: str, schema: Json) -> str:
    return f"`{name}`" if name in schema.get("required", []) else f"`{name}?`"


def argument_table(schema: Json, meanings: dict[str, str]) -> str:
    rows = ["| Argument | Type | Meaning |", "|---|---|---|"]
    for name, argument in schema["properties"].items():
        meaning = argument.get("description", "").partition(" Actions: ")[0] or meanings.get(name, "")
        rows.append(f"| {marked(name, schema)} | {type_name(argument)} | {escaped(meaning)} |")
    return "\n".join(rows)


def item_tables(tool: Tool) -> Iterator[str]:
    """For each argument that is a list of objects."""
    for name, argument in tool.portable_schema["properties"].items():
        item = argument.get("items", {})
        if item.get("additionalProperties") and "action" in item.get("properties", {}):
            yield f"Each step has an `action`, and is described [below](#steps-of-{tool.name})."
        elif item.get("properties"):
            yield f"Each item of `{name}` takes:\n\n{argument_table(item, {})}"


def step_section(catalogue: Catalogue, action: str) -> str:
    rows = [f"| `{name}` | {kind} | {escaped(meaning)} |" for name, kind, meaning in catalogue.field_help(action)]
    table = ["", "| Field | Type | Meaning |", "|---|---|---|", *rows] if rows else []
    return "\n".join([f"### {action}", "", escaped(catalogue.purpose(action)), *table, ""])


def step_sections() -> Iterator[str]:
    for name, catalogue in CATALOGUES.items():
        yield f"## Steps of {name}\n\n{STEPS_INTRODUCTIONS[name]}\n"
        yield from (step_section(catalogue, action) for action in catalogue.steps)


def section(tool: Tool) -> str:
    schema = tool.portable_schema
    meanings = {name: USUAL_MEANINGS.get(one.holds, "") for name, one in tool.traits.parameters.items()}
    paragraphs = [f"## {tool.name}", escaped(tool.description), argument_table(schema, meanings), *item_tables(tool)]
    if keys := ", ".join(f"`{key}`" for key in tool.traits.returns):
        paragraphs.append(f"The result may hold {keys}.")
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
sections = [INTRODUCTION, overview(tools), *map(section, tools), *step_sections()]
sys.stdout.buffer.write("\n".join(sections).encode())
