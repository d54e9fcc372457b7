"""`deskhand doctor`: checks the real window and this PC. Each check gives a line with no secret in it, or raises."""

import platform
import socket
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from functools import partial
from typing import TYPE_CHECKING

import click
import psutil

from bridge import __version__
from bridge.app import App
from bridge.cli.common import Approval, common_options, exit_without_waiting, print_json, running
from bridge.errors import DeskhandError, explain
from bridge.language import Text
from bridge.portable.integrity import check_hashes
from bridge.program import IS_PORTABLE, PROGRAM_FOLDER
from bridge.settings.encrypted_keys import EncryptedKeys, KeysLocked
from bridge.workspace.commands import confinement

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
            **{name: partial(look, app) for name, look in PC_CHECKS.items()},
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


def _program(app: App) -> Text:
    facts = f"Deskhand {__version__}, {platform.platform()}, {PROGRAM_FOLDER}"
    if not IS_PORTABLE:
        return Text(facts, facts)
    files = check_hashes(PROGRAM_FOLDER)
    return Text(f"{facts}; all {files:,} files match their checksums", f"{facts}；{files:,} 个文件均与校验和一致")


def _data_folder(app: App) -> Text:
    with tempfile.TemporaryFile(dir=app.data_folder, buffering=0) as file:
        file.write(b"writable")
    return Text(str(app.data_folder), str(app.data_folder))


def _keys(app: App) -> Text:
    keys = app.settings.keys
    if isinstance(keys, EncryptedKeys):
        if keys.seal == "none":
            return Text("kept for one run at a time; no keyring is used", "仅在每次运行期间保留；不使用系统密钥环")
        return Text(f"kept under a passphrase in {keys.sealed_file}", f"受口令保护，保存在 {keys.sealed_file} 中")
    if keys.keyring:
        return Text("kept in the system's keyring", "保存在系统密钥环中")
    return Text(f"no keyring, so kept in {keys.file}", f"没有系统密钥环，保存在 {keys.file} 中")


def _confinement(app: App) -> Text:
    if app.settings.current.strict_mode:
        return Text("commands are off", "命令已关闭")
    return confinement.why_unavailable() or Text("commands are confined to the workspace", "命令被限制在工作文件夹内")


def _policy(app: App) -> Text:
    if not (rules := app.settings.policy.described()):
        return Text("none", "无")
    return Text(rules, rules)


def _model(app: App) -> Text:
    settings = app.settings.current
    if app.models.needs_download():
        return Text("basic offline mode; not downloaded yet", "基础离线模式；尚未下载模型")
    if not settings.base_url:
        name = app.models.current().endpoint.model
        return Text(f"basic offline mode, {name}", f"基础离线模式，{name}")
    from bridge.models.probe import reach

    try:
        key = app.settings.api_key(settings.base_url)
    except KeysLocked:
        key = ""
    endpoint = app.models.model_for(settings, key).endpoint
    name, host, status = endpoint.model, endpoint.host, reach(endpoint)
    return Text(f"{name} at {host}; reached, HTTP {status}", f"{host} 的 {name}；可以连接，HTTP {status}")


PC_CHECKS: dict[str, Callable[[App], Text]] = {
    "program": _program,
    "data folder": _data_folder,
    "keys": _keys,
    "confinement": _confinement,
    "policy": _policy,
    "model": _model,
}
