"""Asks an interview's questions from a fixed list, since small models skip them and can't write the answer block."""

import re
from collections.abc import Sequence
from itertools import pairwise

from bridge.assistant.answer_block import Answers
from bridge.assistant.interviews import Interview
from bridge.protocol.entries import Entry, Reply, UserMessage

_REQUEST = re.compile(
    r"[?？]\s*\Z|\w\.(?:csv|xls\w?|docx?|pdf|pptx|txt|md)(?![a-z])|帮我|\A(?:麻烦|(?:can|could|would) you|help me)",
    re.IGNORECASE,
)
_NOTHING = re.compile(
    r"(?:\W|no|none|nope|nothing|not really|skip|n/a|new|else|changes?|thanks|thank you|same"
    r"|暂时|暂|也|都|没有?|无|不[用变]|不需要|什么|啥|变化?|了|跳过|谢谢)*",
    re.IGNORECASE,
)
_LONGEST_NO = 30


def is_request(message: UserMessage) -> bool:
    return bool(message.attachments or _REQUEST.search(message.text))


def answers_among(interview: Interview, entries: Sequence[Entry]) -> Answers:
    """A message answers the question just before it, unless it asks for something."""
    keys = {text: key for key, one in interview.questions.items() for text in (one.wording.en, one.wording.zh)}
    return {
        keys[asked.text]: "" if len(given.text) <= _LONGEST_NO and _NOTHING.fullmatch(given.text) else given.text
        for asked, given in pairwise(entry for entry in entries if isinstance(entry, Reply | UserMessage))
        if isinstance(asked, Reply) and asked.text in keys and isinstance(given, UserMessage) and not is_request(given)
    }
