"""What a model is told about the steps of an edit. With every request it gets only their names and fields, since their
help would fill a small context. That comes on request, and with the error for a wrong step."""

from collections.abc import Iterator
from difflib import get_close_matches
from inspect import getdoc
from typing import Annotated, Any

from pydantic import ValidationError, ValidatorFunctionWrapHandler, WithJsonSchema, WrapValidator

from bridge.agent.schema import portable, type_name
from bridge.agent.tool import Plan, Result, tool
from bridge.editing.errors import BadStep, StepLabel, UnknownAction, name_step
from bridge.editing.request import STEPS, Step
from bridge.editing.steps.base import BaseStep
from bridge.language import Text
from bridge.traits import Fact
from bridge.workspace.actions import Consult

_MOST_FAULTS = 5


def signature(action: str) -> str:
    fields = STEPS[action].own_fields().items()
    names = [name if field.is_required() else f"{name}?" for name, field in fields]
    return f"{action}({', '.join(sorted(names, key=lambda name: name.endswith('?')))})"


def field_help(action: str) -> Iterator[tuple[str, str, str]]:
    """Each field's name, type and meaning."""
    step = STEPS[action]
    schemas = portable(step.model_json_schema())["properties"]
    for name, field in step.own_fields().items():
        yield name if field.is_required() else f"{name}?", type_name(schemas[name]), field.description or ""


def purpose(action: str) -> str:
    return " ".join((getdoc(STEPS[action]) or "").split())


def _help(action: str) -> str:
    fields = (f"{name} ({kind}): {meaning}".removesuffix(": ") for name, kind, meaning in field_help(action))
    return "\n".join([purpose(action), *fields])


def _check_action(action: object) -> None:
    if not isinstance(action, str) or action not in STEPS:
        nearest = get_close_matches(str(action), STEPS, cutoff=0.5)
        raise UnknownAction(action=str(action)[:40], actions=", ".join(dict.fromkeys([*nearest, *STEPS])))


def _with_help_on_failure(given: Any, validate: ValidatorFunctionWrapHandler) -> list[BaseStep] | None:
    try:
        steps: list[BaseStep] | None = validate(given)
    except ValidationError as error:
        if not isinstance(given, list):
            raise
        at = int(error.errors()[0]["loc"][0])
        action = given[at].get("action") if isinstance(given[at], dict) else None
        # A fault's place is the step's index and its action, and then the field.
        faults = [(each["loc"][2:3], each["msg"]) for each in error.errors() if each["loc"][0] == at]
        listed = "; ".join(": ".join([*map(str, field), message]) for field, message in faults[:_MOST_FAULTS])
        try:
            _check_action(action)
            raise BadStep(faults=listed, help=_help(str(action)))
        except (UnknownAction, BadStep) as fault:
            name_step(fault, StepLabel(at + 1, str(action)[:40]))
            raise
    return steps


_ONE_STEP = {
    "type": "object",
    "properties": {"action": {"type": "string"}, "sheet": {"type": "string"}},
    "required": ["action"],
    "additionalProperties": True,
}
Steps = Annotated[
    list[Step] | None,
    'Made in order, all or none, such as {"action": "sort", "by": ["amount desc"]}. Without a range, a step means the '
    "sheet's table, less its title, header and totals. explain_steps has the details. Actions: "
    + ", ".join(map(signature, STEPS)),
    WrapValidator(_with_help_on_failure),
    WithJsonSchema({"type": "array", "items": _ONE_STEP}),
]


@tool(Text("Look up editing steps", "查看修改步骤的用法"), purpose="look", returns={"steps": Fact.PLAIN}, drop_rank=1)
def explain_steps(actions: list[str]) -> Plan[None]:
    """What these actions of edit_excel do, and what their fields take."""
    known = [action for action in actions if action in STEPS]
    if actions and not known:
        _check_action(actions[0])
    helps = {action: _help(action) if action in known else "There is no such action." for action in actions}
    summary = Text(f"Looked up {', '.join(known)}", f"已查看 {'、'.join(known)} 的用法")
    return Plan(Consult([]), lambda _: Result(summary, {"steps": helps}))
