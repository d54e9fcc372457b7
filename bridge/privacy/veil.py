"""What stands between a chat and its provider for one turn."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from bridge.job import Job
from bridge.language import Text
from bridge.models.assembly import Piece
from bridge.models.prompt import CutRun, Json, Message, Prompt, cut, pictures_in
from bridge.models.veil import Update
from bridge.privacy.arguments import keys_over_marked, restored_arguments, restored_sql, with_texts
from bridge.privacy.headings import Headings
from bridge.privacy.ledger import Exposure, Ledger
from bridge.privacy.masking import Masker
from bridge.privacy.results import ResultMasker
from bridge.privacy.sources import Sources, is_learnt_from
from bridge.privacy.tokens import Issued, Restoring, Tokens
from bridge.protocol.entries import Entry, Notice, Reply, ToolCall, ToolRun, UserMessage
from bridge.workspace.folder import Workspace

_EXPLANATION = """

Private mode is on. Personal data reaches you as tokens such as [NAME#0] and [VALUE#0]. A letter after the number \
marks another spelling of the same value. Copy a token exactly, in replies and in tool arguments, and the user and \
the tools get the real value. Never guess what one holds or make one up: sort, compare and calculate in \
query_tables. Pictures are not sent."""
_NO_PICTURES = Text(
    "Private mode can't mask a picture, so the model got only its name.",
    "隐私模式无法对图片脱敏，因此模型只收到了图片的名称。",
)


class PrivateVeil:
    def __init__(
        self, ledger: Ledger, entries: Sequence[Entry], workspace: Workspace, marks: Sequence[str], job: Job
    ) -> None:
        self._ledger, self._marks, self._exposures = ledger, sorted(marks), ledger.exposures()
        self._tokens = Tokens(Issued(*row) for row in ledger.tokens())
        self._masker = Masker(self._tokens)
        self._sources = Sources(workspace, self._headings(), self._masker.known, job)
        self._calls: dict[str, ToolCall] = {}
        self._seen: set[str] = set()
        self._sources.learn_unasked()
        self._learn(entries)

    def learn_from(self, files: Sequence[str]) -> None:
        self._sources.learn(files)

    def cover(self, prompt: Prompt) -> Prompt:
        self._learn(prompt.history)
        system = self._masker.text(prompt.system) + _EXPLANATION
        history = [self._covered(message, is_apart=not prompt.tools) for message in prompt.history]
        self._ledger.add_tokens(self._tokens.unsaved)
        self._tokens.unsaved.clear()
        return replace(prompt, system=system, history=history, images={})

    def uncover(self, prompt: Prompt, updates: Iterable[Update]) -> Iterator[Update]:
        if prompt.images.keys() & pictures_in(prompt.history[-1]):
            yield Notice(text=_NO_PICTURES)
        text, reasoning = Restoring(self._tokens), Restoring(self._tokens)
        for update in updates:
            if isinstance(update, Piece):
                yield from _if_any(Piece(text.add(update.text), reasoning.add(update.reasoning)))
            elif isinstance(update, Reply):
                yield from _if_any(Piece(text.rest(), reasoning.rest()))
                yield self._uncovered(update)
            else:
                yield update

    def record(self, host: str, body: Json) -> None:
        self._ledger.add_request(host, body)

    def _headings(self) -> Headings:
        return Headings([*self._marks, *(name for found in self._exposures.values() for name in found.passed_on)])

    def _learn(self, entries: Sequence[Entry]) -> None:
        fresh = [entry for entry in entries if entry.id not in self._seen]
        self._seen.update(entry.id for entry in fresh)
        said = [entry.text for entry in fresh if isinstance(entry, UserMessage)]
        asked = [str(json.loads(entry.arguments)) for entry in fresh if isinstance(entry, ToolRun)]
        self._sources.learn_named("\n".join(said + asked))
        for entry in fresh:
            if isinstance(entry, UserMessage):
                self._sources.learn(filter(is_learnt_from, entry.attachments))
            elif isinstance(entry, Reply):
                self._calls |= {call.id: call for call in entry.calls}
            elif isinstance(entry, ToolRun) and entry.result:
                self._sources.learn(filter(is_learnt_from, entry.files_read))
                self._examine(entry.whole if isinstance(entry, CutRun) else entry)

    def _examine(self, run: ToolRun) -> None:
        facts, earlier = json.loads(run.result), self._exposures.get(run.id)
        if earlier is None or not set(earlier.marks).issuperset(self._marks):
            found = self._exposure(run, facts)
            if earlier:
                found = found.but(
                    columns=earlier.columns | found.columns, has_marks=earlier.has_marks or found.has_marks
                )
            self._exposures[run.id] = found
            self._ledger.set_exposure(run.id, found)
            self._sources.headings = self._headings() if found.passed_on else self._sources.headings
        self._result_masker(run).learn(facts)

    def _exposure(self, run: ToolRun, facts: Json) -> Exposure:
        call = self._calls.get(run.call_id)
        arguments, written = json.loads(run.arguments), json.loads((call and call.masked) or run.arguments)
        sql = self._traced(written["sql"]) if isinstance(written.get("sql"), str) else None
        found = self._sources.exposure(arguments, sql, facts, run.files_read)
        # A marked column that is saved under a new heading is as private in the new file.
        passed_on = [key for value in written.values() for key in keys_over_marked(value, self._tokens)]
        is_derived = facts.keys() == {"ok", "output"} and run.name != "delegate" and self._holds_marked(written)
        return found.but(is_derived=is_derived, marks=self._marks, passed_on=sorted({*found.passed_on, *passed_on}))

    def _holds_marked(self, arguments: Json) -> bool:
        return any(token.kind == "VALUE" for token in self._tokens.within(json.dumps(arguments, ensure_ascii=False)))

    def _traced(self, sql: str) -> str:
        from bridge.privacy.lineage import MARKED_CONSTANT

        marked = Issued("TEXT", MARKED_CONSTANT)
        return restored_sql(sql, self._tokens, lambda token: marked if token.kind == "VALUE" else token)

    def _result_masker(self, run: ToolRun) -> ResultMasker:
        return ResultMasker(self._masker, self._sources.headings, self._exposures[run.id])

    def _covered(self, message: Message, *, is_apart: bool) -> Message:
        match message:
            case UserMessage(text=text, attachments=names):
                # A tool's question quotes the file that it is about, marked columns and all.
                studies = self._sources.learn(filter(is_learnt_from, names)) if is_apart else []
                text = self._masker.text(text, self._masker.is_known if any(one.has_marks for one in studies) else None)
                return message.but(text=text, attachments=list(map(self._masker.text, names)))
            case Reply():
                said, thought = message.masked or (None, None)
                return message.but(
                    text=self._words(message.text, said),
                    reasoning=self._words(message.reasoning, thought),
                    calls=[call.but(arguments=self._arguments(call)) for call in message.calls],
                )
            case CutRun():  # Masked whole and cut again, or the cut might leave half a value.
                return cut(self._covered_run(message.whole), message.tokens)
        return self._covered_run(message)

    def _covered_run(self, run: ToolRun) -> ToolRun:
        if not run.result:
            return run
        facts = self._result_masker(run).masked(json.loads(run.result), run.notes)
        return run.but(result=json.dumps(facts, ensure_ascii=False, separators=(",", ":")))

    def _words(self, real: str, masked: str | None) -> str:
        """A model gets its own words back. Those from before private mode, or cut short by Stop, are masked anew."""
        return self._masker.text(real, self._masker.is_known) if masked is None else self._masker.around_tokens(masked)

    def _arguments(self, call: ToolCall) -> str:
        def numbers_as_text(literal: str) -> Any:
            return literal if self._masker.text(literal) != literal else json.loads(literal)

        if call.masked is None:
            given = json.loads(call.arguments, parse_int=numbers_as_text, parse_float=numbers_as_text)
            return json.dumps(with_texts(given, self._masker.text, self._masker.text), ensure_ascii=False)
        hide = self._masker.around_tokens
        return json.dumps(
            {k: with_texts(v, hide, hide) for k, v in json.loads(call.masked).items()}, ensure_ascii=False
        )

    def _uncovered(self, reply: Reply) -> Reply:
        tokens = self._tokens
        return reply.but(
            text=tokens.restored(reply.text),
            reasoning=tokens.restored(reply.reasoning),
            calls=[
                call.but(arguments=restored_arguments(call.arguments, tokens), masked=call.arguments)
                for call in reply.calls
            ],
            masked=(reply.text, reply.reasoning),
        )


def _if_any(piece: Piece) -> list[Piece]:
    return [piece] if piece.text or piece.reasoning else []
