"""Strips what a model writes besides its answer: its reasoning, a copied label, an echo of the question."""

import re

from bridge.bot.labels import unlabelled

# A lone tag that is quoted, or called a tag, is being talked about.
_LONE = r"(?![`'\"”]| ?(?:tags?\b|标签))"
_THOUGHT = re.compile(rf"<think(?:ing)?>(?:.*?</think(?:ing)?>|{_LONE}.*)", re.DOTALL | re.IGNORECASE)
# Some servers put the opening tag in the prompt, so that only the closing one is written.
_THOUGHT_WITHOUT_OPENING = re.compile(rf"\A.*</think(?:ing)?>{_LONE}", re.DOTALL | re.IGNORECASE)
_SENTENCE_ENDS = tuple("?？。")


def answer_in(reply: str, question: str) -> str:
    text = unlabelled(_THOUGHT_WITHOUT_OPENING.sub("", _THOUGHT.sub("", reply)).strip()).strip()
    # "Hello" may begin "Hello there", but a line of its own, or a whole question, is an echo.
    ending = "" if question.endswith(_SENTENCE_ENDS) else r"[?？。]?[ \t]*(?:\n|\Z)"
    return unlabelled(re.sub(rf"\A(?:> *)?(?:ai_chat +)?{re.escape(question)}{ending}", "", text).strip()).strip()
