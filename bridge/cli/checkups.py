"""What `deskhand doctor` looks at besides the window. Each gives a line that holds no secret, or raises."""

import platform
import tempfile
from collections.abc import Callable

from bridge import __version__
from bridge.app import App
from bridge.language import Text
from bridge.portable.integrity import check_hashes
from bridge.program import IS_PORTABLE, PROGRAM_FOLDER
from bridge.settings.encrypted_keys import EncryptedKeys, KeysLocked
from bridge.workspace.commands import confinement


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


CHECKUPS: dict[str, Callable[[App], Text]] = {
    "program": _program,
    "data folder": _data_folder,
    "keys": _keys,
    "confinement": _confinement,
    "policy": _policy,
    "model": _model,
}
