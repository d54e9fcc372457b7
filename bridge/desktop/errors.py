from bridge.errors import DeskhandError, Refused
from bridge.language import Text
from bridge.program import IS_PORTABLE

_RUN_THE_SCRIPT = Text(
    "`python build/start.py` installs what is missing.", "运行 `python build/start.py` 可安装缺少的组件。"
)
_ASK_IT = Text("Ask your IT team to install what is missing.", "请让 IT 部门安装缺少的组件。")


class NoDisplay(DeskhandError):
    en = "There is no display to open the window on. Start Deskhand from a desktop, or use `deskhand ask` here."
    zh = "没有可用于打开窗口的显示器。请在桌面环境中启动 Deskhand，或在此使用 `deskhand ask`。"


class NoEngine(DeskhandError):
    en = "The window's web engine could not start: {reason}. {advice}"
    zh = "窗口的网页引擎无法启动：{reason}。{advice}"

    def __init__(self, reason: object) -> None:
        super().__init__(reason=reason, advice=_ASK_IT if IS_PORTABLE else _RUN_THE_SCRIPT)


class NoDotNet(DeskhandError):
    en = (
        "The window needs Microsoft .NET Framework 4.7.2 or later, and could not load it. Ask your IT team to install "
        "or allow it. Meanwhile `deskhand ask` works in a terminal."
    )
    zh = (
        "窗口需要 Microsoft .NET Framework 4.7.2 或更高版本，但未能加载。请让 IT 部门安装或放行。"
        "在此之前，可在终端使用 `deskhand ask`。"
    )


class NoWebView2(DeskhandError):
    en = (
        "The window needs Microsoft Edge WebView2. Ask your IT team to install it, or to put its fixed-version runtime "
        "in a folder named WebView2 beside Deskhand. Meanwhile `deskhand ask` works in a terminal."
    )
    zh = (
        "窗口需要 Microsoft Edge WebView2。请让 IT 部门安装，或把它的固定版本运行时"
        "放到 Deskhand 旁名为 WebView2 的文件夹中。在此之前，可在终端使用 `deskhand ask`。"
    )


class NoRuntimeRights(DeskhandError):
    en = (
        "The window's web engine crashed, and Deskhand could not give it the right to read {folder}. Copy Deskhand to "
        "a folder of your own on this PC, or ask your IT team to let ALL APPLICATION PACKAGES and ALL RESTRICTED "
        "APPLICATION PACKAGES read and run what is there."
    )
    zh = (
        "窗口的网页引擎已崩溃，且 Deskhand 未能授予它读取 {folder} 的权限。请把 Deskhand 复制到本机你自己的文件夹中，"
        "或请 IT 部门为 ALL APPLICATION PACKAGES 和“所有受限制的应用程序包”授予该文件夹的读取和执行权限。"
    )


class NotAWebLink(Refused):
    en = "Only links that start with http:// or https:// are opened."
    zh = "只能打开以 http:// 或 https:// 开头的链接。"


class NotPicked(Refused):
    en = "Only a file that you picked or dropped can be copied in."
    zh = "只能复制你选择或拖入的文件。"
