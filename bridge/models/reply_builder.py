"""Putting a reply together from stream chunks, in every dialect that providers are known to speak."""

import json
from dataclasses import dataclass, field
from typing import Any

from bridge.language import well_formed
from bridge.models.prompt import Json
from bridge.protocol.entries import Reply, ToolCall, new_id

# Zhipu and DeepSeek have reasons of their own for ending a reply.
_STANDARD_REASON = {
    "sensitive": "content_filter",
    "model_context_window_exceeded": "length",
    "aborted": "interrupted",
    "network_error": "interrupted",
    "insufficient_system_resource": "interrupted",
}


@dataclass(frozen=True)
class Delta:
    text: str
    reasoning: str


class ReplyBuilder:
    def __init__(self) -> None:
        self.finish_reason: str | None = None
        self.prompt_tokens: int | None = None
        self._text, self._reasoning = _TextBuffer(), _TextBuffer()
        self._reasoning_field = ""
        self._think_tags = _ThinkTags()
        self._calls: list[_OpenCall] = []

    def add(self, chunk: Json) -> None:
        self.prompt_tokens = (chunk.get("usage") or {}).get("prompt_tokens") or self.prompt_tokens
        for choice in (chunk.get("choices") or [])[:1]:
            if reason := choice.get("finish_reason"):
                self.finish_reason = _STANDARD_REASON.get(reason, reason)
            delta = choice.get("delta") or choice.get("message") or {}
            self._add_reasoning(delta)
            self._add_piece(self._think_tags.split(_text_of(delta.get("content") or delta.get("refusal"))))
            for fragment in delta.get("tool_calls") or []:
                self._call_for(fragment).add(fragment)

    def take(self) -> Delta:
        """The words that have arrived since the last take."""
        return Delta(self._text.take(), self._reasoning.take())

    def finish(self, origin: str) -> Reply:
        self._add_piece(self._think_tags.rest())
        calls: list[ToolCall] = []
        for open_call in self._calls:
            cut_off = self.finish_reason in ("length", "content_filter") and open_call is self._calls[-1]
            call = open_call.close(cut_off=cut_off)
            is_unique = call.id and all(call.id != other.id for other in calls)
            calls.append(call if is_unique else call.but(id=f"call_{new_id()}"))
        text, reasoning = self._text.whole(), self._reasoning.whole()
        return Reply(text=text, reasoning=reasoning, calls=calls, origin=origin, reasoning_field=self._reasoning_field)

    def _add_reasoning(self, delta: Json) -> None:
        fields = [name for name in ("reasoning_content", "reasoning") if isinstance(delta.get(name), str)]
        if filled := next(filter(delta.get, fields), None):
            self._reasoning_field = filled
            self._reasoning.add(delta[filled])
        elif fields and not self._reasoning_field:  # DeepSeek wants the field back even if it held nothing.
            self._reasoning_field = fields[0]

    def _add_piece(self, piece: Delta) -> None:
        self._text.add(piece.text)
        self._reasoning.add(piece.reasoning)

    def _call_for(self, fragment: Json) -> "_OpenCall":
        """The call that a fragment belongs to. Indexes may be missing or all alike, and ids empty or random."""
        index, call_id = fragment.get("index"), str(fragment.get("id") or "")
        name = (fragment.get("function") or {}).get("name")
        at_index = [call for call in self._calls if index is None or call.index == index]
        with_id = [call for call in at_index if call_id and call.id == call_id]
        if with_id:
            return with_id[-1]
        if at_index and not (name and at_index[-1].name and (call_id or at_index[-1].is_followed_by(fragment))):
            return at_index[-1]
        self._calls.append(_OpenCall(index))
        return self._calls[-1]


@dataclass
class _OpenCall:
    index: int | None
    id: str = ""
    name: str = ""
    extra_content: Any = None
    parts: list[str] = field(default_factory=list)

    def add(self, fragment: Json) -> None:
        function = fragment.get("function") or {}
        self.id = self.id or str(fragment.get("id") or "")
        self.name = self.name or well_formed(function.get("name") or "")
        self.extra_content = self.extra_content or fragment.get("extra_content")
        if arguments := function.get("arguments"):
            self.parts.append(arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False))

    def is_followed_by(self, fragment: Json) -> bool:
        """With no ids, a named fragment starts a call if it has another name, or arguments after complete ones."""
        function = fragment["function"]
        return function["name"] != self.name or (bool(function.get("arguments")) and _is_object("".join(self.parts)))

    def close(self, *, cut_off: bool) -> ToolCall:
        arguments = well_formed("".join(self.parts)).strip() or "{}"
        call = ToolCall(id=self.id, name=self.name or "unnamed", arguments=arguments, extra_content=self.extra_content)
        if cut_off or not _is_object(arguments):
            # Never repaired; and broken arguments in the history would fail every later request.
            return call.but(arguments="{}", flaw="cut_off" if cut_off else "malformed")
        return call


class _TextBuffer:
    def __init__(self) -> None:
        self._parts: list[str] = []
        self._taken = 0

    def add(self, text: str) -> None:
        if text:
            self._parts.append(text)

    def take(self) -> str:
        fresh = "".join(self._parts[self._taken :])
        if "\ud800" <= fresh[-1:] <= "\udbff":  # The other half of an emoji is still to come.
            return ""
        self._taken = len(self._parts)
        return well_formed(fresh)

    def whole(self) -> str:
        return well_formed("".join(self._parts))


class _ThinkTags:
    """Separates a leading <think>…</think>, wherever the chunks divide it."""

    _OPEN, _CLOSE = "<think>", "</think>"

    def __init__(self) -> None:
        self._state = "start"
        self._held = ""

    def split(self, content: str) -> Delta:
        text, self._held, thought = self._held + content, "", ""
        if self._state == "start":
            if text.lstrip().startswith(self._OPEN):
                self._state, text = "thinking", text.lstrip().removeprefix(self._OPEN)
            elif self._OPEN.startswith(text.lstrip()):
                self._held, text = text, ""
            else:
                self._state = "answering"
        if self._state == "thinking":
            thought, closed, text = text.partition(self._CLOSE)
            if closed:
                self._state = "closed"
            elif (tag := thought.rfind("<")) >= 0 and self._CLOSE.startswith(thought[tag:]):
                thought, self._held = thought[:tag], thought[tag:]
        if self._state == "closed" and (text := text.lstrip()):
            self._state = "answering"
        return Delta(text, thought)

    def rest(self) -> Delta:
        return Delta("", self._held) if self._state == "thinking" else Delta(self._held.strip(), "")


def _text_of(content: object) -> str:
    if isinstance(content, list):
        return "".join(part.get("text") or "" for part in content if isinstance(part, dict))
    return content if isinstance(content, str) else ""


def _is_object(arguments: str) -> bool:
    try:
        return isinstance(json.loads(arguments, parse_constant=int), dict)  # int refuses NaN and Infinity.
    except (ValueError, RecursionError):
        return False
