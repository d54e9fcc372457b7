"""Progress and questions, on standard error."""

import getpass
import os
import re
import signal
import sys
import threading
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

import click

from bridge.cli.common import Approval
from bridge.job import Stopped
from bridge.language import Language, Text, visible
from bridge.protocol.events import Answer, ApprovalRequired, Choice, Progress
from bridge.protocol.views import PlanView, ReviewView, TextView

if TYPE_CHECKING:
    from rich.console import Console
    from rich.progress import Progress as Bars

_PROMPT = Text(
    "Allow? y = yes, {others}anything else = no, and is passed on as the reason: ",
    "允许吗？y = 允许，{others}其他内容 = 拒绝并作为理由：",
)
_OFFERS: dict[Choice, Text] = {
    "keep_both": Text("b = keep both, ", "b = 保留两者，"),
    "unconfined": Text("u = run it unconfined, with all your rights, ", "u = 不隔离，以你的全部权限运行，"),
}
_PICKING = Text("numbers such as 1,3 = just those, ", "序号（如 1,3）= 只选这几项，")
_MASK_MORE = Text("m word, word = yes, with these masked too, ", "m 词，词 = 再遮盖这些词后发送，")
_NOBODY_TO_ASK = Text(
    "Add --approve ask or --approve all to allow it.", "加上 --approve ask 或 --approve all 即可批准。"
)
_PASSWORD = Text("Password (it is not shown; Enter alone skips the file): ", "密码（输入时不显示；直接回车则跳过）：")
_WRONG_PASSWORD = Text("That password is wrong.", "密码不正确。")
_NO_TERMINAL = Text(
    "There is no terminal to type it in, so the file is skipped. Run this in a terminal, or use the window.",
    "没有可输入密码的终端，因此跳过该文件。请在终端中运行，或改用窗口。",
)
_REPLIES: dict[Choice, tuple[str, ...]] = {
    "allow": ("y", "yes", "是", "允许"),
    "keep_both": ("b",),
    "unconfined": ("u",),
    "deny": ("n", "no", "否", ""),
}


def can_type() -> bool:
    """Whether a person is at a terminal. On Windows, isatty holds for NUL too."""
    for stream in (sys.stdin, sys.stderr):
        with suppress(OSError, ValueError, AttributeError):
            os.get_terminal_size(stream.fileno())
            return True
    return False


class Terminal:
    def __init__(self, language: Language, approval: Approval) -> None:
        self.language, self._approval = language, approval
        self._bars: Bars | None = None
        self._last_line: tuple[Text, int] | None = None
        self._is_asking = False

    def on_interrupt(self, stop: Callable[[], None]) -> None:
        """Ctrl+C, `kill` and a closed terminal all mean Stop, so that work under way is tidied up."""

        def handle_signal(*_: object) -> None:
            if self._is_asking:
                stop()
                raise Stopped
            threading.Thread(target=stop).start()  # The code that was interrupted may hold the lock that it needs.

        for name in ("SIGINT", "SIGTERM", "SIGHUP"):
            if (number := getattr(signal, name, None)) and signal.getsignal(number) != signal.SIG_IGN:
                signal.signal(number, handle_signal)

    def say(self, text: Text, style: str = "dim") -> None:
        self.end_progress()
        self._console.print(visible(text[self.language]), style=style)

    def progress(self, progress: Progress) -> None:
        label = visible(progress.label[self.language])
        if not sys.stderr.isatty():
            # A log gets a line for each tenth, not a bar that redraws itself.
            if self._last_line != (line := (progress.label, progress.progress // 10)):
                self._last_line = line
                click.echo(f"{label} [{'#' * line[1]:.<10}] {progress.progress}%", err=True)
            return
        if self._bars is None:
            from rich.progress import BarColumn, DownloadColumn, TextColumn, TimeRemainingColumn
            from rich.progress import Progress as Bars

            columns = (
                TextColumn("{task.description}", markup=False),
                BarColumn(),
                DownloadColumn(),
                TimeRemainingColumn(),
            )
            self._bars = Bars(*columns, console=self._console, transient=True, redirect_stdout=False)
            self._bars.add_task(label)
            self._bars.start()
        self._bars.update(self._bars.task_ids[0], description=label, completed=progress.done, total=progress.total)

    def end_progress(self) -> None:
        if self._bars:
            self._bars.stop()
        self._bars = None

    def approve(self, request: ApprovalRequired) -> Answer:
        if self._approval == "all" or (self._approval == "none" and request.is_advice):
            return Answer(choice="allow", by="flag")
        if self._approval == "none":
            self.say(Text(f"{request.command}: {_NOBODY_TO_ASK.en}", f"{request.shown.zh}：{_NOBODY_TO_ASK.zh}"))
            return Answer(choice="deny", by="flag")
        self.say(request.title, "bold")
        options = [
            f"  {number}. [{'x' if option.is_picked else ' '}] {option.text} ({option.place})"
            for number, option in enumerate(request.options, 1)
        ]
        self._console.print(f"  {request.shown[self.language]}", *(options or _lines_of(request.detail)), sep="\n")
        for note in request.notes:
            self.say(note)
        for warning in request.warnings:
            self.say(warning, "yellow")
        others = "".join(offer[self.language] for choice, offer in _OFFERS.items() if choice in request.choices)
        is_a_review = isinstance(request.detail, ReviewView)
        if is_a_review:
            others += _MASK_MORE[self.language]
        elif options:
            others += _PICKING[self.language]
        typed = self._read(_PROMPT[self.language].format(others=others))
        if is_a_review and typed.lower().startswith("m "):
            return Answer(choice="allow", marked=re.split("[,，、]", typed[2:]))
        numbers = re.split(r"[,，、\s]+", typed)
        if options and all(number.isdecimal() and 1 <= int(number) <= len(options) for number in numbers):
            return Answer(choice="allow", picked=[int(number) - 1 for number in numbers])
        choice = next((choice for choice, words in _REPLIES.items() if typed.lower() in words), None)
        return Answer(choice=choice) if choice else Answer(choice="deny", reason=typed)

    def ask_password(self, file: str, opens: Callable[[str], bool]) -> bool:
        wrong_tries = 0
        while (typed := self.password(file, wrong_tries)) and not opens(typed):
            wrong_tries += 1
        return typed is not None

    def password(self, file: str, wrong_tries: int) -> str | None:
        """None skips the file. It is never read from a pipe, nor where it would be shown."""
        needs_one = Text(f"{file} needs a password.", f"{file} 需要密码。")
        self.say(_WRONG_PASSWORD if wrong_tries else needs_one, "yellow" if wrong_tries else "bold")
        try:
            self._is_asking = True
            with (
                suppress(getpass.GetPassWarning),
                warnings.catch_warnings(action="error", category=getpass.GetPassWarning),
            ):
                if can_type():
                    return getpass.getpass(_PASSWORD[self.language]) or None
            self.say(_NO_TERMINAL, "yellow")
        except (Stopped, EOFError, UnicodeError):
            click.echo(err=True)
        except KeyboardInterrupt:  # On Windows, getpass takes the key itself, and no signal is sent.
            with suppress(Stopped):
                signal.raise_signal(signal.SIGINT)
        finally:
            self._is_asking = False
        return None

    @cached_property
    def _console(self) -> "Console":
        """Loaded at first use: most tool calls print nothing here, and importing it takes a tenth of their time."""
        from rich.console import Console

        return Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)

    def _read(self, prompt: str) -> str:
        try:
            self._is_asking = True
            self._console.print(prompt, end="")
            return sys.stdin.readline().strip()
        except Stopped:
            return ""
        finally:
            self._is_asking = False


def _lines_of(detail: TextView | PlanView | ReviewView | None) -> list[str]:
    if isinstance(detail, ReviewView):
        return [f"── {each.source} ──\n{each.text}" for each in detail.texts]
    if isinstance(detail, PlanView):
        return [
            f"{row.action} {row.before} → {row.after}" if row.after else f"{row.action} {row.before}"
            for row in detail.rows
        ]
    return [detail.text] if detail else []
