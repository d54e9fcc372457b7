"""A turn of onboarding or of a check-in. The model asks; Deskhand saves."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date

from bridge.agent.asking import Asker
from bridge.agent.gate import Gate
from bridge.agent.instructions import Background
from bridge.agent.loop import Agent
from bridge.agent.tool import Tool
from bridge.assistant import save_answers
from bridge.assistant.answer_block import AnswerBlock, Answers
from bridge.assistant.errors import BadBlock
from bridge.assistant.home import Home
from bridge.assistant.interviews import ONBOARDING, Interview, answers_among, is_request
from bridge.errors import DeskhandError
from bridge.language import Text
from bridge.protocol.entries import Entry, InterviewStage, Reply, UserMessage
from bridge.protocol.events import Emit, EntryChanged, Event, Status, Token
from bridge.workspace.actions import WriteAll

_ASKED_AGAIN = 2
_MESSAGES_SEEN = 40  # At least, whatever the history limit: the block is made from all the answers.
_SAVED, _SAVING = Text("Saved", "已保存"), Text("Saving your answers", "正在保存你的回答")
_THANKS = Text("Thank you. I have noted that.", "谢谢，我记下了。")


class Interviewer:
    def __init__(self, interview: Interview, home: Home, gate: Gate) -> None:
        self._interview, self._home, self._gate = interview, home, gate
        self._language, self._blocks = gate.settings.effective_language, AnswerBlock(interview.tag)

    def converse(self, tools: Sequence[Tool], history: Sequence[Entry], background: Background) -> str:
        curtain = _Curtain(self._blocks, self._gate.emit)
        settings = self._gate.settings.but(history_limit=max(self._gate.settings.history_limit, _MESSAGES_SEEN))
        text = f"{background.text}\n\n{self._interview.instructions(self._language)}".strip()
        gate = replace(self._gate, emit=curtain.emit, settings=settings)
        agent = Agent(gate.model(), tools, gate, history, replace(background, text=text))
        reply = agent.run()
        if (answers := self._answers(curtain.take, agent)) is not None:
            self._save(answers)
        return self._blocks.hidden(reply)

    def read_out(self, so_far: Sequence[Entry], agent: Agent) -> str:
        """Ask the questions from a fixed list, for a small model. After any other request, repeat the open question."""
        said = [agent.run() for entry in so_far[-1:] if isinstance(entry, UserMessage) and is_request(entry)]
        answers = answers_among(self._interview, so_far)
        left = [question.wording for key, question in self._interview.questions.items() if key not in answers]
        reply = Reply(text=[*left, _THANKS][0][self._language])
        self._gate.emit(Token(entry_id=reply.id, text=reply.text))
        self._gate.emit(EntryChanged(entry=reply))
        if not left:
            self._save(answers)
        return "\n\n".join([*said, reply.text])

    def _answers(self, what_was_written: Callable[[], str], agent: Agent) -> Answers | None:
        for _ in range(_ASKED_AGAIN):
            try:
                return self._blocks.answers_in(what_was_written())
            except BadBlock as error:
                agent.correct(f"{error} Reply with the {self._interview.tag} block alone: one flat object of strings.")
        return self._blocks.answers_in(what_was_written())

    def _save(self, answers: Answers) -> None:
        home, gate, today = self._home, self._gate, date.today()
        home.check_writable()
        gate.emit(Status(text=_SAVING))
        if self._interview is ONBOARDING:
            writes = save_answers.onboarding_writes(home, answers, self._draft, self._language, today)
        else:
            writes = save_answers.check_in_writes(home, answers, self._language, today)
        WriteAll(writes).perform(gate.job, gate.change)
        gate.emit(EntryChanged(entry=InterviewStage(topic=self._interview.topic, stage="saved", text=_SAVED)))

    def _draft(self, instructions: str, material: str) -> str:
        asker = Asker(self._gate.model, self._gate.audit, self._interview.topic)
        try:
            return "" if asker.model.is_basic else asker.draft(instructions, material, self._gate.job)
        except DeskhandError as error:
            logging.getLogger(__name__).warning("A draft failed, so its template is used: %s", error)
            return ""


class _Curtain:
    """Passes a turn's events on without the block."""

    def __init__(self, blocks: AnswerBlock, emit: Emit) -> None:
        self._blocks, self._emit = blocks, emit
        self._streamed, self._shown = "", 0
        self._written: list[str] = []

    def emit(self, event: Event) -> None:
        match event:
            case Token(text=text, reasoning=reasoning):
                self._streamed += text
                if (fresh := self._blocks.safe_to_show(self._streamed)[self._shown :]) or reasoning:
                    self._shown += len(fresh)
                    self._emit(event.but(text=fresh))
            case EntryChanged(entry=Reply() as reply):
                text, shown = self._blocks.hidden(reply.text), self._streamed[: self._shown]
                if text.startswith(shown) and (rest := text[len(shown) :]):
                    self._emit(Token(entry_id=reply.id, text=rest))
                self._streamed, self._shown = "", 0
                self._written.append(reply.text)
                self._emit(EntryChanged(entry=reply.but(text=text)))
            case _:
                self._emit(event)

    def take(self) -> str:
        """The replies since it was last asked, as the model wrote them."""
        written, self._written = "\n".join(self._written), []
        return written
