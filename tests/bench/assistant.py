import time

from bridge.assistant.system_prompt import prompt_files, prompt_section
from bridge.chats.assistant_folder import AssistantFolder
from bridge.job import Job
from tests.bench.timing import bare_walk, medians
from tests.support.desk import Desk

NOTES, RUNS = 10_000, 9


def measure(workspace, _server):
    desk = Desk(workspace, None)
    folder = AssistantFolder(desk.app.workspaces, desk.app.settings)
    small, large = (folder.home(_vault(workspace / f"vault-{notes}", notes)) for notes in (10, NOTES))
    few, many = medians(
        RUNS,
        lambda: prompt_section(prompt_files(small)[0], 128_000),
        lambda: prompt_section(prompt_files(large)[0], 128_000),
    )
    yield f"the prompt, beside {NOTES:,} notes: {many * 1000:.1f} ms, {many / few:.2f}x that beside 10"

    root = large.workspace.root

    def refresh():
        folder.refresh_docs(large, Job())

    def refresh_after_a_new_note():
        (root / f"area 0/{time.time_ns()}.md").touch()
        refresh()

    def write_all_anew():
        for doc in [*root.glob("*.ai.md"), *root.glob("*/*.ai.md")]:
            doc.unlink()
        refresh()

    bare, *times = medians(RUNS, lambda: bare_walk(root), write_all_anew, refresh_after_a_new_note, refresh)
    yield f"a scandir and stat walk of {NOTES:,} notes: {bare * 1000:.0f} ms"
    for name, seconds in zip(("all written", "after a new note", "unchanged"), times, strict=True):
        yield f"folder docs, {name}: {seconds * 1000:.0f} ms, {seconds / bare:.2f}x"
    desk.close()


def _vault(root, notes):
    """Ten areas of ten topics, a month of daily notes, and four files over their budget."""
    names = [f"area {number % 10}/topic {number // 10 % 10}/笔记 {number}.md" for number in range(notes)]
    for name in [*names, *(f"memory/daily/2025-03-{day:02}.md" for day in range(1, 32))]:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text("每周五开具发票。\n" * 20, encoding="utf-8")
    for name in ("claude.md", "soul.md", "user.md", "memory.md"):
        (root / name).write_text("每周五开具发票。\n" * 1000, encoding="utf-8")
    return root
