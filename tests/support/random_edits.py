"""Random steps on a Word file, made once outright and once as tracked changes."""

import random
from dataclasses import dataclass

from lxml import etree
from pydantic import TypeAdapter

from bridge.document_editing.edit import Task
from bridge.document_editing.inputs import Inputs
from bridge.document_editing.request import Step
from bridge.document_editing.run import edited
from bridge.errors import Invalid
from bridge.job import Job
from bridge.workspace.folder import Workspace
from tests.support.revisions import W
from tests.support.word import a_picture
from tests.support.zip_parts import parts_of

_STEPS = TypeAdapter(list[Step])
_TEXTS = (
    "New words {n} follow.",
    "First {n} line.\nSecond **bold {n}** line.",
    "# Heading {n}\n\nUnder it {n} stands.",
    "- point {n}\n- other {n}",
    "1. step {n}\n2. then {n}",
    "| Key {n} | Value |\n|---|---|\n| name {n} | 12 |",
    "（三）新增{n}。各部门照此办理。",
)
_FORMATS = (
    *({"bold": True}, {"italic": False}, {"underline": True}, {"size": "三号"}, {"font": "黑体"}, {"color": "red"}),
    *({"highlight": "yellow"}, {"align": "center"}, {"first_line_indent": 2}, {"line_spacing": "28pt"}),
    {"style": "Heading 2"},
)


@dataclass
class Trial:
    original: bytes
    steps: list
    untracked: bytes
    tracked: bytes


class Editor:
    def __init__(self, folder):
        (folder / "seal.png").write_bytes(a_picture())
        self._inputs = Inputs(Workspace(folder, folder / "data"), Job())

    def edit(self, content, steps, *, track=False, author=None):
        return edited(Task("a.docx", content, self._inputs, None, track, author), _STEPS.validate_python(steps))[0]

    def trial(self, original, seed, length=4):
        """A step that is refused is drawn again. With an odd seed each step is by another author, in its own call."""
        chance, steps, untracked = random.Random(seed), [], original
        for number in range(8 * length):
            step = _step(chance, untracked, number)
            try:
                if step["action"] == "move":  # That of a chart is refused only when it is tracked.
                    self.edit(untracked, [step], track=True)
                # Totals follow once a call's steps are done.
                untracked = self.edit(untracked, [step]) if seed % 2 else self.edit(original, [*steps, step])
            except Invalid:
                continue
            steps.append(step)
            if len(steps) == length:
                break
        tracked = original
        for number, call in enumerate([[step] for step in steps] if seed % 2 else [steps]):
            tracked = self.edit(tracked, call, track=True, author=f"Author {number}")
        return Trial(original, steps, untracked, tracked)


def _step(chance, content, number):
    parts = parts_of(content)
    names = sorted(name for name in parts if name.startswith(("word/document.", "word/header", "word/footnotes")))
    paragraphs = [each for name in names for each in etree.fromstring(parts[name]).iter(f"{W}p") if _text(each)]
    in_rows = [each for each in paragraphs if each.getparent().tag == f"{W}tc"] or paragraphs

    def quote(among=paragraphs):
        return _text(chance.choice(among)) if among else "end"

    def some_words():
        start = chance.randrange(len(text := quote()))
        return text[start : start + chance.randint(3, 14)]

    def place(among=paragraphs):
        return {chance.choice(("after", "before")): quote(among)}

    def any_place():
        return chance.choice((place(), place(), place(), {"after": "end"}, {"after": "table 1"}))

    def blocks():
        at = chance.randrange(len(paragraphs)) if paragraphs else 0
        span = {"paragraph": quote(paragraphs[at : at + 1]), "through": quote(paragraphs[at : at + 9])}
        return chance.choice(({"paragraph": quote()}, span, span, {"section": quote()}, {"table": 1}, {"picture": 1}))

    cells = [f"cell {number}{letter}" for letter in "abc"[: chance.randint(2, 3)]]
    cells[0] = chance.choice((cells[0], ""))
    return chance.choice(
        (
            {"action": "replace", "old": some_words(), "new": chance.choice(("", f"other {number}", f"a\nb{number}"))},
            {"action": "insert", "text": chance.choice(_TEXTS).format(n=number), **any_place()},
            {"action": "insert", **chance.choice(({"picture": "seal.png"}, {"text": f"P{number}."})), **any_place()},
            {"action": "delete", **blocks()},
            {"action": "move", **blocks(), **any_place()},
            {"action": "move", "row": quote(in_rows), **place(in_rows)},
            {"action": "insert_rows", "rows": [cells], **place(in_rows)},
            {"action": "delete_rows", "row": quote(in_rows)},
            {
                "action": "format",
                **chance.choice(({"text": some_words()}, {"paragraph": quote()})),
                **chance.choice(_FORMATS),
            },
        )
    )


def _text(paragraph):
    own = (each for each in paragraph.iter(f"{W}t", f"{W}tab") if next(each.iterancestors(f"{W}p")) is paragraph)
    return "".join(each.text or " " for each in own).strip()
