"""Protecting a sheet, and lifting a protection that has no password."""

from bridge.editing.context import EditContext
from bridge.editing.looks.errors import HasPassword
from bridge.language import Text
from bridge.notes import note
from bridge.ooxml import xml

_PROTECTED = ("sheet", "objects", "scenarios")
_PASSWORD = ("password", "hashValue", "algorithmName", "saltValue", "spinCount")


def protect(edit: EditContext, sheet: str) -> None:
    """As Excel does by default, except that filter buttons go on working."""
    edit.current()  # Or the changes of earlier steps would be refused.
    if (worksheet := edit.worksheet(sheet)).is_protected:
        edit.notes.append(note("protected", "{sheet} was protected already.", "{sheet} 原本已受保护。", sheet=sheet))
        return
    settings = worksheet.section("sheetProtection")
    for name in _PASSWORD:  # One that is left from an earlier protection would come into force again.
        settings.attrib.pop(name, "")
    xml.set_attributes(settings, **dict.fromkeys(_PROTECTED, 1), autoFilter=settings.get("autoFilter", 0))
    en = "Protected {sheet}, without a password. Only its unlocked cells can be changed."
    edit.notes.append(note("protected", en, "已保护 {sheet}（无密码），只有未锁定的单元格可以修改。", sheet=sheet))


def unprotect(edit: EditContext, sheet: str) -> None:
    """What it allowed, such as sorting, is kept for when the sheet is protected again."""
    if not (worksheet := edit.worksheet(sheet)).is_protected:
        edit.notes.append(note("unprotected", "{sheet} was not protected.", "{sheet} 原本未受保护。", sheet=sheet))
        return
    settings = worksheet.section("sheetProtection")
    if any(map(settings.get, _PASSWORD)):
        raise HasPassword(sheet=sheet)
    xml.set_attributes(settings, **dict.fromkeys(_PROTECTED, 0))
    edit.ask_first(Text(f"The protection of {sheet} will be lifted.", f"将撤销 {sheet} 的工作表保护。"))
    edit.notes.append(note("unprotected", "Unprotected {sheet}.", "已撤销 {sheet} 的保护。", sheet=sheet))
