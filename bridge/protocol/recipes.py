"""Recipes as the window shows them."""

from bridge.language import Text
from bridge.protocol.record import Record


class Candidate(Record):
    """A finished tool call that could become a step."""

    entry_id: str
    request: str
    summary: Text
    is_chosen: bool
    is_repeatable: bool
    caution: Text | None


class RecipeSummary(Record):
    name: str
    path: str
    request: str = ""
    inputs: dict[str, str] = {}
    period: str = ""  # That it was saved for, if it has one.
    names: list[str] = []
    steps: list[Text] = []
    problem: Text | None = None


class RunChoices(Record):
    """What the user has given for one run. The rest is filled in from it."""

    inputs: dict[str, str] = {}
    period: str = ""
    names: dict[str, str] = {}


class RunPreview(Record):
    """What a run with those choices would work on and write, or why it would not start."""

    inputs: dict[str, str]
    period: str = ""
    source: Text | None = None  # Of the period.
    names: dict[str, str] = {}
    lacks_a_period: bool = False
    outputs: list[str] = []
    problem: Text | None = None
