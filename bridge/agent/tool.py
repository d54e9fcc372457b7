"""A tool is an annotated function: its signature gives the schema and the validation, its docstring the description."""

import inspect
import json
from collections.abc import Callable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Any, Generic, TypedDict, Unpack, get_args, get_origin, overload

from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model

from bridge.agent import errors
from bridge.agent.asking import Asker
from bridge.agent.schema import portable
from bridge.job import Job
from bridge.language import Text
from bridge.models.prompt import Json
from bridge.notes import Note
from bridge.protocol.entries import ToolRun
from bridge.protocol.record import faults_in
from bridge.protocol.views import View
from bridge.settings.values import Settings
from bridge.traits import Fact, Parameter, Purpose, Traits
from bridge.workspace.actions import Action, Outcome
from bridge.workspace.folder import Workspace
from bridge.workspace.journal.journal import Journal

# A parameter of one of these types is filled in by Deskhand, and hidden from the model.
Supply = Workspace | Journal | Settings | Job | Asker | ToolRun


@dataclass(frozen=True)
class Result:
    """`facts` go to the model; the one-line `summary` and the `view` go to the screen."""

    summary: Text
    facts: Mapping[str, object] = field(default_factory=dict)
    view: View | None = None
    pictures: Sequence[str] = ()
    """Photos and scanned pages for the model to look at."""
    notes: Sequence[Note] | None = None
    """The model gets them as `warnings` and `notes`, and the screen shows all but the routine ones unfolded."""


@dataclass(frozen=True)
class Plan(Generic[Outcome]):
    """What a built-in tool returns: an action for the gate to preview, ask about and perform, and a report on it."""

    action: Action[Outcome]
    report: Callable[[Outcome], Result]


ToolFunction = Callable[..., object]


class Declared(TypedDict, total=False):
    """What `@tool` takes beside the title. `bridge.traits` explains the first two."""

    purpose: Purpose
    returns: Mapping[str, Fact]
    basic_rank: int
    """Its place, from 1, among the few tools that a small model gets. Each costs it seconds and some of its aim."""
    drop_rank: int
    """Its turn, from 1, to be left out where the tools' descriptions would leave a small context no room."""
    extras: Sequence[str]
    """The options that go unmentioned in such a context, before any whole tool is left out."""


class Tool:
    def __init__(self, function: ToolFunction, title: Text, **declared: Unpack[Declared]) -> None:
        self.name, self.title = function.__name__, title
        self.description = " ".join((function.__doc__ or "").split())
        self.function = function
        self._parameters = inspect.signature(function, eval_str=True).parameters
        parameters = {name: Parameter.of(one.annotation) for name, one in self._parameters.items()}
        self.traits = Traits(declared.get("purpose", "make"), parameters, declared.get("returns", {}))
        self.basic_rank, self.drop_rank = declared.get("basic_rank", 0), declared.get("drop_rank", 0)
        self._extras = declared.get("extras", ())

    def without_extras(self) -> "Tool":
        lean, schema = copy(self), self.portable_schema
        kept = {name: each for name, each in schema["properties"].items() if name not in self._extras}
        lean.portable_schema = schema | {"properties": kept}
        return lean

    def declaration(self, *, brief: bool = False) -> Json:
        """The tool as a provider wants it. A brief one leaves out the options that a small model would misuse."""
        parameters = self.portable_schema
        if brief:
            properties = parameters["properties"]
            kept = parameters["required"] or list(properties)[:1]
            parameters = parameters | {"properties": {name: properties.get(name, {}) for name in kept}}
        description = self.description.partition(". ")[0].rstrip(".") + "." if brief else self.description
        return {
            "type": "function",
            "function": {"name": self.name, "description": description, "parameters": parameters},
        }

    def parse(self, arguments: str) -> Json:
        try:
            given = json.loads(arguments)
            json.dumps(given, ensure_ascii=False, allow_nan=False).encode()
            # Models write null for an option that they mean to leave out.
            meant = {name: value for name, value in given.items() if value is not None or self._must_be_given(name)}
            return self._validated(meant)
        except ValidationError as error:
            faults = "; ".join(faults_in(error)[:5])
            raise errors.BadArguments(name=self.name, faults=faults, parameters=self.signature) from None
        except (ValueError, AttributeError, RecursionError):
            raise errors.CallMalformed from None

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        """It is still the function, for another tool or a test to call."""
        return self.function(*arguments, **named)

    def run(self, arguments: Json, *supplies: Supply) -> Any:
        by_type = {type(supply): supply for supply in supplies}
        supplied = {name: by_type[one.annotation] for name, one in self._parameters.items() if name not in arguments}
        return self.function(**supplied, **arguments)

    @property
    def needs_model(self) -> bool:
        return any(parameter.annotation is Asker for parameter in self._parameters.values())

    @property
    def signature(self) -> str:
        return ", ".join(
            name if self._must_be_given(name) else f"{name}?" for name in self.portable_schema["properties"]
        )

    @cached_property
    def schema(self) -> Json:
        return self._arguments.model_json_schema()

    @cached_property
    def portable_schema(self) -> Json:
        return portable(self.schema)

    def _must_be_given(self, name: str) -> bool:
        return name in self.portable_schema["required"]

    def _validated(self, given: Json) -> Json:
        return dict(self._arguments(**given))

    @cached_property
    def _arguments(self) -> type[BaseModel]:
        fields: dict[str, Any] = {
            name: (_described(one.annotation), ... if one.default is one.empty else one.default)
            for name, one in self._parameters.items()
            if one.annotation not in get_args(Supply)
        }
        return create_model(self.name, __config__=ConfigDict(extra="forbid", coerce_numbers_to_str=True), **fields)


@overload
def tool(title: Text | str, /, **declared: Unpack[Declared]) -> Callable[[ToolFunction], Tool]: ...
@overload
def tool(function: ToolFunction, /) -> Tool: ...
def tool(given: Text | str | ToolFunction, /, **declared: Unpack[Declared]) -> Tool | Callable[[ToolFunction], Tool]:
    """Declare a tool. The chat shows its title, or else its name, until the call has a summary of its own."""
    if callable(given):
        return tool(given.__name__.replace("_", " ").capitalize())(given)
    return lambda function: Tool(function, given if isinstance(given, Text) else Text(given, given), **declared)


def _described(annotation: Any) -> Any:
    """A string inside Annotated describes the parameter."""
    if get_origin(annotation) is not Annotated:
        return annotation
    kind, *extras = get_args(annotation)
    return Annotated[kind, *(Field(description=extra) if isinstance(extra, str) else extra for extra in extras)]
