"""`deskhand doctor`: opens the real window, checks it and closes it."""

import socket
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from functools import partial
from typing import TYPE_CHECKING

import click
import psutil

from bridge.app import App
from bridge.cli.checkups import CHECKUPS
from bridge.cli.common import Approval, common_options, exit_without_waiting, print_json, running
from bridge.errors import DeskhandError, explain
from bridge.language import Text

if TYPE_CHECKING:
    from bridge.desktop.window import Window

_PAINT_TIMEOUT_SECONDS = 60
_PAINTED_AT = "performance.timeOrigin + (performance.getEntriesByName('painted')[0]?.startTime ?? NaN) || null"


class NeverPainted(DeskhandError):
    en = "The window opened, but its page did not appear. See deskhand.log in the data folder."
    zh = "窗口已打开，但页面没有显示。请查看数据文件夹中的 deskhand.log。"


class PortsOpen(DeskhandError):
    en = "Deskhand should have no port open, but has {ports}. Check for a remote-debugging variable."
    zh = "Deskhand 不应打开任何端口，但发现了 {ports}。请检查是否设置了远程调试变量。"


class PortsUnchecked(DeskhandError):
    en = "Not checked, since the window did not open."
    zh = "窗口未能打开，因此没有检查。"


@dataclass
class Check:
    name: str
    ok: bool
    detail: str


@dataclass
class Report:
    ok: bool = False
    engine: str | None = None
    first_paint_ms: int | None = None
    listening_ports: list[int] = field(default_factory=list)
    checks: list[Check] = field(default_factory=list)


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")
@common_options
def doctor(as_json: bool, workspace: str | None, approve: Approval) -> None:
    """Check the window and this PC, and print a report for IT. It holds no secrets."""
    report = Report()

    def finish(error: DeskhandError | None = None) -> None:
        if error:
            report.checks.append(Check("start", False, error.text.en))
        report.ok = all(check.ok for check in report.checks)
        if as_json:
            print_json(asdict(report))
            return
        for check in report.checks:
            click.echo(f"{'ok    ' if check.ok else 'FAILED'} {check.name:<12} {check.detail}")

    with running(workspace, finish) as app:
        checks: dict[str, Callable[[], Text]] = {
            "window": lambda: _window(app, report),
            "ports": lambda: _ports(report),
            **{name: partial(look, app) for name, look in CHECKUPS.items()},
        }
        for name, check in checks.items():
            try:
                report.checks.append(Check(name, True, check()[app.settings.language]))
            except Exception as error:
                report.checks.append(Check(name, False, explain(error).text[app.settings.language]))
        finish()
    exit_without_waiting(0 if report.ok else 1)


def _window(app: App, report: Report) -> Text:
    desktop = app.desktop()
    threading.Thread(target=_examine, args=[desktop.window, report], daemon=True).start()
    desktop.run()
    if report.first_paint_ms is None:
        raise NeverPainted
    engine, paint = report.engine, report.first_paint_ms
    return Text(f"{engine}, first paint after {paint:,} ms", f"{engine}，首次绘制用时 {paint:,} 毫秒")


def _examine(window: "Window", report: Report) -> None:
    deadline, painted_at = time.monotonic() + _PAINT_TIMEOUT_SECONDS, None
    while not painted_at and time.monotonic() < deadline:
        time.sleep(0.1)
        with suppress(Exception):  # The window may not be up yet.
            painted_at = window.evaluate_js(_PAINTED_AT)
    try:
        report.engine, report.listening_ports = window.engine, bound_ports(psutil.Process())
        report.first_paint_ms = round(painted_at - 1000 * _process_start()) if painted_at else None
    finally:
        window.close()


def _process_start() -> float:
    created = psutil.Process().create_time()
    if sys.platform == "linux":
        # There psutil counts from a boot time that is rounded to the second.
        created += time.time() - time.clock_gettime(time.CLOCK_BOOTTIME) - psutil.boot_time()
    return created


def bound_ports(root: psutil.Process) -> list[int]:
    """The TCP ports that a process or any of its children listens on, and their UDP ports."""
    ports = set()
    for process in (root, *root.children(recursive=True)):
        with suppress(psutil.NoSuchProcess, psutil.AccessDenied):
            for found in process.net_connections("inet"):
                if found.laddr and (found.status == psutil.CONN_LISTEN or found.type == socket.SOCK_DGRAM):
                    ports.add(found.laddr.port)
    return sorted(ports)


def _ports(report: Report) -> Text:
    if report.engine is None:
        raise PortsUnchecked
    if report.listening_ports:
        raise PortsOpen(ports=report.listening_ports)
    return Text("none open", "未打开任何端口")
