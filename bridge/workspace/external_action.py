"""Code that is not Deskhand's can't say what it will change, so the workspace is saved before and compared after."""

import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace

from bridge.job import Job, Stopped
from bridge.language import Text, count, well_formed
from bridge.protocol.views import TextView
from bridge.workspace.actions import Action, Outcome, Preview
from bridge.workspace.journal.journal import Journal

HAS_ALL_RIGHTS = Text(
    "It has all your rights, and what it does outside this folder can't be undone.",
    "它拥有你的全部权限，在此文件夹之外所做的改动无法撤销。",
)
_UNDOABLE = Text("What it changes in this folder can be undone.", "它在此文件夹中所做的改动可以撤销。")


@dataclass(frozen=True)
class ExternalAction(Action[Outcome]):
    """A subclass does its work inside `change.watching`."""

    journal: Journal
    unsaved: Mapping[str, Text]  # With the reason.

    is_opaque = True

    def with_undo_notice(self, preview: Preview) -> Preview:
        if not self.unsaved:
            return replace(preview, notes=[*preview.notes, _UNDOABLE])
        en = f"{count(len(self.unsaved), 'item')} could not be saved, so a change there can't be undone."
        warning = Text(en, f"有 {len(self.unsaved):,} 项未能备份，对它们的改动无法撤销。")
        return replace(
            preview,
            warnings=[*preview.warnings, warning, *dict.fromkeys(self.unsaved.values())],
            detail=preview.detail or TextView(text=well_formed("\n".join(sorted(self.unsaved)))),
        )

    @contextmanager
    def while_asking(self) -> Iterator[None]:
        def snapshot_early() -> None:
            # A failure will happen again, and be reported, once it is approved.
            with suppress(Stopped, Exception):
                self.journal.take_snapshot(self.unsaved, job)

        with _in_the_background(snapshot_early, job := Job()):
            yield


@contextmanager
def _in_the_background(work: Callable[[], None], job: Job) -> Iterator[None]:
    """Run `work` during the block, but only if the block lasts a moment, as it does when a person is asked."""
    timer = threading.Timer(0.3, work)
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        job.stop.set()
        timer.join()
