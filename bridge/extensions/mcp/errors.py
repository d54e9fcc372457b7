from bridge.errors import DeskhandError, Invalid


class NotJson(Invalid):
    en = "{where} is not valid JSON: {reason}. In a Windows path, write each backslash twice."
    zh = "{where}不是有效的 JSON：{reason}。Windows 路径中的反斜杠要写两次。"


class NotUtf8(Invalid):
    en = "{where} is not UTF-8 text. Open it and save it again as UTF-8."
    zh = "{where}不是 UTF-8 文本。请打开后以 UTF-8 重新保存。"


class NoFolder(Invalid):
    en = "{who} could not be started: its cwd, {folder}, is not a folder."
    zh = "无法启动{who}：它的 cwd（{folder}）不是文件夹。"


class NoServers(Invalid):
    en = '{where} names no server. It should look like {{"mcpServers": {{"time": {{"command": "mcp-server-time"}}}}}}.'
    zh = '{where}中没有任何服务器。格式应类似 {{"mcpServers": {{"time": {{"command": "mcp-server-time"}}}}}}。'


class BadEntry(Invalid):
    en = "The entry of the MCP server {name} is wrong: {reason}."
    zh = "MCP 服务器 {name} 的配置有误：{reason}。"


class NameTaken(Invalid):
    en = "There is an MCP server named {names} already. Give the new one another name, or remove that one first."
    zh = "已有名为 {names} 的 MCP 服务器。请给新的换个名称，或先移除原有的。"


class NotLocal(Invalid):
    en = "The MCP server {name} has an address instead of a command. Deskhand runs servers only over stdio."
    zh = "MCP 服务器 {name} 配置的是网址而不是命令。Deskhand 只通过 stdio 运行服务器。"


class TurnedOff(DeskhandError):
    code = "disabled"
    en = "The MCP server {name} has been turned off."
    zh = "MCP 服务器 {name} 已被关闭。"


class NeedsMore(DeskhandError):
    en = "{who} asked for more input during the call, which Deskhand does not offer."
    zh = "{who}在调用过程中要求补充输入，而 Deskhand 不支持这种方式。"
