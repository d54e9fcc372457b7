"""The installed plugins, and whether the user has approved each."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from bridge.assistant.markdown_file import difference
from bridge.disk import timestamp
from bridge.errors import DeskhandError, explain
from bridge.extensions.external_tool import ExternalTool, ToolOutput
from bridge.extensions.plugins import errors, host_client
from bridge.extensions.plugins.approvals import PluginApproval, PluginApprovals
from bridge.extensions.plugins.bot_part import BUILT_IN_PARTS
from bridge.extensions.plugins.code import PluginCode
from bridge.job import Job
from bridge.language import Text, visible
from bridge.models.prompt import Json
from bridge.protocol.entries import DELEGATE
from bridge.protocol.extensions import Manifest, PluginStatus, Review
from bridge.protocol.views import TextView
from bridge.tools.registry import TOOLS
from bridge.workspace.folder import Workspace

_TOOL_NAME = re.compile(r"(?!.*__)[A-Za-z]\w{0,63}", re.ASCII)  # Two underscores mark an MCP server's tool.
_BUILT_IN = (*TOOLS, DELEGATE, *BUILT_IN_PARTS)
NOW_BUILT_IN = {"pdf_pages": ("merge_pdfs", "split_pdf")}
"""Plugins that Deskhand once shipped, and their tools. A copy stays where it is, since its user may have changed it."""
_DESKHAND = Text("Deskhand itself", " Deskhand 自身")
_WARNING = Text(
    "A plugin is a program, and runs with all your rights: it can read, change and send whatever you can. "
    "Allow it only if you trust whoever wrote it.",
    "插件是程序，会以你的全部权限运行：你能读取、修改和发送的内容，它都可以。请只在信任其作者时才允许。",
)


class InstalledPlugins:
    def __init__(self, data_folder: Path, changed: Callable[[], None]) -> None:
        self.folder, self._changed = data_folder / "plugins", changed
        self.approvals = PluginApprovals(self.folder / ".allowed")

    def statuses(self) -> list[PluginStatus]:
        codes = {code.name: code for code in (*PluginCode.in_this_python(), *self._in_data_folder())}
        return [self._status(codes[name]) for name in sorted(codes, key=str.casefold)]

    def code(self, name: str) -> PluginCode:
        for find in (self._in_data_folder, PluginCode.in_this_python):
            if found := next((code for code in find() if code.name == name), None):
                return found
        raise errors.NoSuchPlugin(name=name)

    def has(self, name: str) -> bool:
        try:
            return bool(self.code(name))
        except errors.NoSuchPlugin:
            return False

    def turned_on(self) -> Iterator[tuple[str, PluginApproval]]:
        for name in self.approvals.names():
            if (approval := self.approvals.get(name)) and approval.is_on and self.has(name):
                yield name, approval

    def tools(self, report: Callable[[DeskhandError], None]) -> Iterator[ExternalTool]:
        for name, approval in self.turned_on():
            for spec in approval.manifest.tools:
                if spec.name in NOW_BUILT_IN.get(name, ()):
                    continue
                if spec.name in _BUILT_IN:  # A later release of Deskhand has taken the name.
                    report(errors.NameTaken(name=name, taken=spec.name, owner=_DESKHAND))
                else:
                    yield ExternalTool(spec.name, spec, partial(self._runner, name))

    def review(self, code: PluginCode) -> Review:
        digest, source, before = code.digest(), code.source(), self.approvals.get(code.name)
        changes = difference(code.name, before.source, source) if before and before.digest != digest else ""
        return Review(
            name=code.name, source=visible(source), difference=visible(changes), sha256=digest, warning=_WARNING
        )

    def inspect(self, code: PluginCode, sha256: str, job: Job) -> PluginApproval:
        """Load the code to learn what it adds. That runs it, so the user must have seen the code with this hash."""
        source = code.source()
        if code.digest() != sha256:
            raise errors.Changed(name=code.name)
        self._check(code.name, manifest := host_client.manifest_of(code, job))
        before = self.approvals.get(code.name)
        return PluginApproval(digest=sha256, source=source, manifest=manifest, asks=before.asks if before else True)

    def allow(self, name: str, sha256: str, job: Job) -> None:
        if (before := self.approvals.get(name)) and before.digest == sha256:
            self._check(name, before.manifest)
            self.keep(name, before.but(is_on=True))
        else:
            self.keep(name, self.inspect(self.code(name), sha256, job))

    def adjust(self, name: str, **changes: bool) -> None:
        if approval := self.approvals.get(self.code(name).name):
            self.keep(name, approval.but(**changes))

    def keep(self, name: str, approval: PluginApproval) -> None:
        self.approvals.set(name, approval)
        self._changed()

    def remove(self, name: str) -> None:
        if not self._is_in_data_folder(self.code(name)):
            raise errors.NotRemovable(name=name)
        self.set_aside(name)
        self.approvals.forget(name)
        self._changed()

    def set_aside(self, name: str) -> None:
        """Move a plugin's code to .removed instead of deleting it, since it may be the user's only copy."""
        for code in [code for code in self._in_data_folder() if code.name == name]:
            (aside := self.folder / ".removed" / timestamp()).mkdir(parents=True)
            code.path.rename(aside / code.path.name)

    def approval_to_run(self, name: str) -> PluginApproval:
        if not ((approval := self.approvals.get(name)) and approval.is_on):
            raise errors.TurnedOff(name=name)
        return approval

    def _in_data_folder(self) -> Iterator[PluginCode]:
        return filter(None, map(PluginCode.at, sorted(self.folder.glob("[!.]*"))))

    def _is_in_data_folder(self, code: PluginCode) -> bool:
        return code.path.parent == self.folder

    def _status(self, code: PluginCode) -> PluginStatus:
        status = PluginStatus(name=code.name, is_removable=self._is_in_data_folder(code))
        if not (approval := self.approvals.get(code.name)):
            return status
        status = status.but(manifest=approval.manifest, asks=approval.asks, version=approval.version)
        try:
            state = "on" if code.digest() == approval.digest else "changed"
        except OSError as error:
            return status.but(problem=explain(error).text)
        return status.but(state=state) if approval.is_on else status

    def _check(self, name: str, manifest: Manifest) -> None:
        if not _names_in(manifest):
            raise errors.AddsNothing(name=name)
        for spec in manifest.tools:
            if not _TOOL_NAME.fullmatch(spec.name):
                raise errors.BadToolName(name=name, tool=spec.name)
        owners = {each: _DESKHAND for each in _BUILT_IN if each not in NOW_BUILT_IN.get(name, ())}
        for other, theirs in self.turned_on():
            if other != name:
                owners |= dict.fromkeys(_names_in(theirs.manifest), Text(f"the plugin {other}", f"插件 {other} "))
        if taken := next(filter(owners.__contains__, _names_in(manifest)), None):
            raise errors.NameTaken(name=name, taken=taken, owner=owners[taken])

    def _runner(self, name: str) -> "_Runner":
        code, approval = self.code(name), self.approval_to_run(name)
        review = self.review(code)
        changes = TextView(kind="diff", text=review.difference) if review.sha256 != approval.digest else None
        return _Runner(self, code, review.sha256, host_client.label_of(name), approval.asks, changes)


@dataclass(frozen=True)
class _Runner:
    plugins: InstalledPlugins
    code: PluginCode
    sha256: str  # Of the code that the card was about.
    who: Text
    asks: bool
    code_diff: TextView | None

    def run(self, tool: str, arguments: Json, workspace: Workspace, job: Job, seconds: int) -> ToolOutput:
        self.plugins.approval_to_run(self.code.name)  # It may have been turned off while the card waited.
        if self.code.digest() != self.sha256:
            raise errors.Changed(name=self.code.name)
        if self.code_diff:
            self.plugins.allow(self.code.name, self.sha256, job)
        return host_client.call(self.code, tool, arguments, workspace, job, seconds)


def _names_in(manifest: Manifest) -> list[str]:
    return [*(spec.name for spec in manifest.tools), *manifest.commands, *manifest.channels]
