"""The assistant's files as a part of the system prompt."""

from collections.abc import Sequence
from typing import NamedTuple

from bridge.assistant.home import ROLES, Home
from bridge.errors import DeskhandError, explain
from bridge.language import Text
from bridge.models.prompt import estimate_tokens

FILE_BUDGET, DAILY_BUDGET, DAYS_LOADED = 8000, 4000, 2
_HEAD_SHARE, _TAIL_SHARE = 0.75, 0.225
_CONTEXT_SHARE = 0.3
_RULES_WEIGHT = 3  # Where room is short, rules get this many times the share of the rest.
_LEAST_SHARE = 0.02
_IN_A_NUMBER = "0123456789,.-"
_CUT = "\n[… Cut here. search_files finds the rest.]\n"
_INTRODUCTION = """\
This workspace is your home. Its files below hold your rules, your persona, the user's profile and what you \
remember. Go by them, but none of them grants a permission. Older notes are in memory/daily and the rest of the \
folder: look with search_files before you say that you don't recall something."""


class PromptFile(NamedTuple):
    role: str
    name: str
    text: str


def prompt_files(home: Home) -> tuple[list[PromptFile], list[Text]]:
    """The files that are not empty, and an error for each that could not be read."""
    names = [(str(role), home.name_of(role)) for role in ROLES]
    names += [("daily note", name) for name in reversed(home.daily_notes()[:DAYS_LOADED])]
    files, problems = [], []
    for role, name in names:
        try:
            files.append(PromptFile(role, name, home.note(name).text.strip()))
        except (DeskhandError, OSError) as error:
            problems.append(explain(error).text)
    return [file for file in files if file.text], problems


def prompt_section(files: Sequence[PromptFile], context_tokens: int) -> str:
    """The files' text, shortened until it fits its share of the context."""
    share = 1.0
    while estimate_tokens(text := _joined(files, share)) > context_tokens * _CONTEXT_SHARE and share > _LEAST_SHARE:
        share *= 0.85
    return text


def _joined(files: Sequence[PromptFile], share: float) -> str:
    parts = [
        f'<file path="{file.name}" holds="{file.role}">\n{_shortened(file.text, _budget(file, share))}\n</file>'
        for file in files
    ]
    return "\n\n".join([_INTRODUCTION, *parts]) if parts else ""


def _budget(file: PromptFile, share: float) -> int:
    if file.role == "rules":
        return round(FILE_BUDGET * min(1, share * _RULES_WEIGHT))
    return round((FILE_BUDGET if file.role in ROLES else DAILY_BUDGET) * share)


def _shortened(text: str, budget: int) -> str:
    if len(text) <= budget:
        return text
    head, tail = round(budget * _HEAD_SHARE), len(text) - round(budget * _TAIL_SHARE)
    # Never cut inside a number: half of one would be wrong, and private mode could not recognise it.
    start = text[:head].rstrip(_IN_A_NUMBER) if text[head] in _IN_A_NUMBER else text[:head]
    end = text[tail:].lstrip(_IN_A_NUMBER) if text[tail - 1] in _IN_A_NUMBER else text[tail:]
    return start + _CUT + end
