"""A plan in words: its one-line summary, and what the user should know before approving it."""

from collections import Counter
from collections.abc import Iterator, Sequence

from bridge.language import Text, count, first_few, size, well_formed
from bridge.workspace import kinds
from bridge.workspace.folder import Workspace
from bridge.workspace.organizing.draft import Draft, Row, Verb

NOTHING_DELETED = Text("No existing file is deleted or overwritten.", "不会删除或覆盖任何现有文件。")
_MOST_SHOWN = 5
_TO_DO = {"move": "移动", "copy": "复制", "delete": "删除", "zip": "压缩", "unzip": "解压"}
_DONE = {"move": "moved", "copy": "copied", "delete": "deleted", "zip": "zipped", "unzip": "unzipped"}


def tally(rows: Sequence[Row]) -> dict[str, int]:
    """Such as {"moved": 2940, "deleted": 60}."""
    return {_DONE[verb]: number for verb, number in _counts(rows).items()}


def command(rows: Sequence[Row]) -> Text:
    """Such as "move 2,940 files, delete 60"."""
    return Text(_in_english(dict(_counts(rows).items()), rows) or "make folders", _in_chinese(rows))


def summary(rows: Sequence[Row]) -> Text:
    return Text(_in_english(tally(rows), rows).capitalize() or "Made folders", f"已{_in_chinese(rows)}")


def warnings(draft: Draft) -> list[Text]:
    deleted, held = len(draft.deleted), size(sum(draft.deleted.values()))
    loss = Text(f"{count(deleted, 'file')} ({held}) will be deleted.", f"将删除 {deleted:,} 个文件（{held}）。")
    risks = [warning for row in draft.rows for warning in _risks(row, draft.tree.workspace)]
    return [*([loss] if deleted else []), *briefly(risks), *briefly(draft.notes)]


def briefly(texts: Sequence[Text]) -> list[Text]:
    return [Text(well_formed(text.en), well_formed(text.zh)) for text in first_few(dict.fromkeys(texts), _MOST_SHOWN)]


def _risks(row: Row, workspace: Workspace) -> Iterator[Text]:
    about_source = None if row.action == "unzip" else workspace.write_warning(row.before)
    is_secret = about_source is not None and kinds.is_secret(row.before)
    if is_secret:
        yield Text(f"{row.before} may hold passwords or keys.", f"{row.before} 中可能有密码或密钥。")
    if row.after and (written := workspace.write_warning(row.after)):
        yield written
    elif row.action in ("move", "delete") and about_source and not is_secret:
        yield about_source


def _counts(rows: Sequence[Row]) -> Counter[Verb]:
    return Counter(row.action for row in rows)


def _has_folders(rows: Sequence[Row]) -> bool:
    return any(row.before.endswith("/") for row in rows)


def _in_english(counts: dict[str, int], rows: Sequence[Row]) -> str:
    noun = "item" if _has_folders(rows) else "file"
    counted = enumerate(counts.items())
    return ", ".join(
        f"{verb} {number:,}" if place else f"{verb} {count(number, noun)}" for place, (verb, number) in counted
    )


def _in_chinese(rows: Sequence[Row]) -> str:
    noun = "项" if _has_folders(rows) else "个文件"
    return "，".join(f"{_TO_DO[verb]} {number:,} {noun}" for verb, number in _counts(rows).items()) or "新建文件夹"
