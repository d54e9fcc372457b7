"""An interview whose user takes an answer back, undoes what was saved, or stays away too long."""

import time
from collections.abc import Sequence
from itertools import dropwhile

from bridge.assistant.interviews import has_lapsed, last_stage
from bridge.changes.history import History
from bridge.chats.turn import Turn
from bridge.language import Text
from bridge.protocol.changes import ChangeSummary
from bridge.protocol.entries import Entry, FilesChanged, InterviewStage, Notice, UserMessage, new_id
from bridge.protocol.events import EntryChanged

_STAYS = Text(
    "What was saved from the earlier answers stays. Undo it under Changes if it is wrong.",
    "根据之前的回答保存的内容仍然保留。如有不妥，请在“改动记录”中撤销。",
)
_LAPSED = Text(
    "The questions above were left unfinished, so nothing was saved", "上面的问题没有答完，因此未保存任何内容"
)


def take_back_the_save(replaced: Sequence[Entry], history: History, turn: Turn) -> None:
    """Undo the interview's save, so that a corrected answer replaces the wrong one.

    If later changes may rest on that save, it is left to the user.
    """
    stages = [entry.stage for entry in replaced if isinstance(entry, InterviewStage)]
    if stages[:1] != ["saved"] or not (save := _save_among(replaced, history)) or not save.can_undo:
        return
    is_latest = save.id == history.next_to_undo()
    for note in history.reverse(save.id, None, undo=True, job=turn.job) if is_latest else [_STAYS]:
        turn.emit(EntryChanged(entry=Notice(text=note)))


def brought_up_to_date(entries: Sequence[Entry], history: History, turn: Turn) -> Sequence[Entry]:
    """The entries, with an interview resumed if its save was undone, or ended if it lapsed half answered."""
    stage, since = last_stage(entries)
    if stage is None:
        return entries
    if stage.stage == "begun" and has_lapsed(stage, time.time()):
        if any(isinstance(entry, UserMessage) and not entry.is_trigger for entry in since[:-1]):
            turn.emit(EntryChanged(entry=InterviewStage(topic=stage.topic, stage="skipped", text=_LAPSED)))
    elif stage.stage == "saved" and (save := _save_among([stage, *since], history)) and save.state == "undone":
        beginning, _ = last_stage(entries[: entries.index(stage)])
        if beginning and not has_lapsed(beginning, time.time()):
            turn.emit(EntryChanged(entry=(again := beginning.but(id=new_id()))))
            return [*entries[:-1], again, entries[-1]]
    return entries


def _save_among(entries: Sequence[Entry], history: History) -> ChangeSummary | None:
    after_it = dropwhile(lambda entry: not isinstance(entry, InterviewStage), entries)
    return next((history.of_turn(entry.turn_id, 0) for entry in after_it if isinstance(entry, FilesChanged)), None)
