"""README.ai.md and PATH.ai.md, for the root and each folder in it. They hold no date, so a refresh changes little."""

import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from bridge.assistant.home import Home
from bridge.assistant.markdown_file import MarkdownFile
from bridge.job import Job
from bridge.language import Language, Text, count, visible, well_formed
from bridge.workspace.actions import Write
from bridge.workspace.file_status import is_folder
from bridge.workspace.folder import Workspace
from bridge.workspace.kinds import is_hidden

START, END = "<!-- AI_GENERATED_START -->", "<!-- AI_GENERATED_END -->"
MOST_PATHS = 50_000
_README, _INDEX = "README.ai.md", "PATH.ai.md"
_MOST_NAMED = 30

Tree = Mapping[str, Sequence[str]]
"""The names of the files in each folder, by its path with a closing slash. The top one's is empty."""


def outdated_docs(home: Home, language: Language, job: Job) -> list[Write[int]]:
    tree = _walk(home.workspace, job)
    trees: dict[str, dict[str, Sequence[str]]] = {"": dict(tree)}
    for folder, names in tree.items():
        if folder:
            top, _, below = folder.partition("/")
            trees.setdefault(f"{top}/", {})[below] = names
    texts = {
        home.note(top + name): write(top.rstrip("/") or home.workspace.name, branch, language)
        for top, branch in trees.items()
        for name, write in ((_README, _overview), (_INDEX, _index))
    }
    return [
        note.rewritten(new) for note, text in texts.items() if (new := _with_generated_section(note, text)) != note.text
    ]


def _walk(workspace: Workspace, job: Job) -> Tree:
    tree, pending = {}, [""]
    while pending:
        job.check()
        with suppress(OSError), os.scandir(workspace.root / (folder := pending.pop())) as listing:
            files, others = list[str](), list[str]()
            for entry in listing:
                if not is_hidden(entry.name):
                    (files if entry.is_file(follow_symlinks=False) else others).append(entry.name)
            tree[folder] = sorted(name for name in files if name not in (_README, _INDEX))
            paths = [workspace.root / folder / name for name in sorted(others, reverse=True)]
            pending += [f"{folder}{path.name}/" for path in paths if is_folder(path) and workspace.holds(path)]
    return tree


def _overview(title: str, tree: Tree, language: Language) -> Iterator[str]:
    sizes = Counter[str]()
    for folder, names in tree.items():
        sizes[folder.partition("/")[0]] += len(names)
    types = Counter(name.rpartition(".")[2] for names in tree.values() for name in names if "." in name)
    kinds = ", ".join(f"{number:,} .{suffix}" for suffix, number in types.most_common(8))
    total = _files(sizes.total())[language]
    yield f"# {title}\n\n{total} ({kinds})" if kinds else f"# {title}\n\n{total}"
    yield Text(f"\n{_INDEX} lists every path.\n", f"\n全部路径见 {_INDEX}。\n")[language]
    yield from (f"- `{folder}/` · {_files(size)[language]}" for folder, size in sizes.items() if folder)
    yield from _listed([f"- `{name}`" for name in tree[""]], _MOST_NAMED, language)


def _index(title: str, tree: Tree, language: Language) -> Iterator[str]:
    yield Text(f"# Paths in {title}\n", f"# {title} 中的路径\n")[language]
    paths = [f"- `{folder}{name}`" for folder, names in tree.items() for name in names or [""] if folder or name]
    yield from _listed(paths, MOST_PATHS, language)


def _listed(lines: list[str], most: int, language: Language) -> list[str]:
    rest = len(lines) - most
    return lines if rest <= 0 else [*lines[:most], Text(f"- and {rest:,} more", f"- 另有 {rest:,} 项")[language]]


def _files(number: int) -> Text:
    return Text(count(number, "file"), f"{number:,} 个文件")


def _with_generated_section(note: MarkdownFile, lines: Iterator[str]) -> str:
    """Replace the text between the markers. If a marker is missing, append, since any text may be the user's."""
    # Escaped, so that a file's name can't be taken for a marker.
    body = well_formed("\n".join(lines)).replace("<!--", "&lt;!--").replace("\r", visible("\r"))
    generated, start = f"{START}\n{body}\n{END}", note.text.rfind(START)
    if start < 0 or (end := note.text.find(END, start)) < 0:
        return note.followed_by(f"{generated}\n")
    return note.text[:start] + generated + note.text[end + len(END) :]
