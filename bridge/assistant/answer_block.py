"""The fenced block that ends an interview: kept off the screen as it streams, and read once it is whole."""

import json
import re

from bridge.assistant.errors import BadBlock
from bridge.language import Text, well_formed

Answers = dict[str, str]

_NOT_JSON = Text("it is not one JSON object", "它不是一个 JSON 对象")
_NOT_FLAT = Text("it needs at least one value, and all must be strings", "至少要有一项，且每一项都必须是字符串")
_MAY_OPEN = re.compile(r"[`~]+[ \t]*[\w-]*\Z")


class AnswerBlock:
    def __init__(self, tag: str) -> None:
        # The closing fence ends its line, which backticks inside a JSON string can't.
        opening = rf"(?P<fence>`{{3,}}|~{{3,}})[ \t]*{re.escape(tag)}\b"
        self._opening = re.compile(opening, re.IGNORECASE)
        self._block = re.compile(rf"{opening}(?P<body>.*?)(?:(?P=fence)[`~]*[ \t\r]*(?:\n|\Z)|\Z)", re.I | re.DOTALL)

    def hidden(self, text: str) -> str:
        """The text without its blocks."""
        return self._block.sub("", text).strip() if self._opening.search(text) else text

    def safe_to_show(self, text_so_far: str) -> str:
        """The text up to where a block begins, or may be about to begin."""
        found = self._opening.search(text_so_far) or _MAY_OPEN.search(text_so_far, max(0, len(text_so_far) - 80))
        return text_so_far[: found.start()] if found else text_so_far

    def answers_in(self, text: str) -> Answers | None:
        """The answers in the last block, or None if there is no block."""
        if not (bodies := [block["body"] for block in self._block.finditer(text)]):
            return None
        try:
            answers = json.loads(bodies[-1], strict=False)
        except (ValueError, RecursionError):
            answers = None
        if not isinstance(answers, dict):
            raise BadBlock(reason=_NOT_JSON)
        if not (answers and all(isinstance(answer, str) for answer in answers.values())):
            raise BadBlock(reason=_NOT_FLAT)
        return {well_formed(key): well_formed(answer).strip() for key, answer in answers.items()}
