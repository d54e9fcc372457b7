"""What a Word file's owner allows, under Restrict Editing or with a password to modify."""

from bridge.errors import Refused
from bridge.language import Text
from bridge.ooxml.xml import Element
from bridge.word.markup import W, find_every, is_on

_ALLOWED_ACTIONS = {"forms": ("fill",), "comments": ("comment",), "styles": ("fill", "comment"), "readOnly": ()}
_RULES = {
    "forms": Text("only its form fields may be filled in", "只能填写窗体"),
    "comments": Text("only comments may be added", "只能添加批注"),
    "trackedChanges": Text("every change must stay tracked", "所有修改都必须保留为修订"),
    "styles": Text("its formatting is restricted", "格式设置受到限制"),
    "readOnly": Text("it may only be read", "只能阅读"),
}


class Protected(Refused):
    en = "{name} is protected: {rule}. Ask its owner to stop the protection (Review, Restrict Editing)."
    zh = "{name} 已被保护：{rule}。请让文档所有者停止保护（审阅 → 限制编辑）。"

    def __init__(self, name: str, protection: str) -> None:
        super().__init__(name=name, rule=_RULES[protection])


def protection_in(settings: Element) -> str:
    """forms, comments, trackedChanges, styles or readOnly. Empty if anything is allowed."""
    for lock in find_every(settings, "writeProtection"):
        if any(lock.get(W + name) for name in ("hash", "hashValue", "password")):
            return "readOnly"
    for lock in find_every(settings, "documentProtection"):
        if is_on(lock.get(f"{W}enforcement")):
            if (kind := lock.get(f"{W}edit", "")) in _RULES:
                return kind
            return "styles" if is_on(lock.get(f"{W}formatting")) else ""
    return ""


def allows(protection: str, action: str) -> bool:
    if protection == "trackedChanges":
        return action not in ("accept_changes", "reject_changes")
    return not protection or action in _ALLOWED_ACTIONS[protection]
