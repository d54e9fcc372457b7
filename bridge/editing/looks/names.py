"""Defining and removing names."""

import re

from bridge.cells.address import prefix_for
from bridge.editing.context import EditContext
from bridge.editing.looks.errors import BadName, NameTaken, NoSuchName
from bridge.editing.looks.formulas import is_one_of, recalculate_users
from bridge.formulas.tokens import Token, absolute, spelled, tokens_of
from bridge.formulas.typed import BadFormula, read_typed
from bridge.language import Text, count, some
from bridge.workbook.features.defined_names import define, definition, undefine
from bridge.workbook.formula_places import places_on

_NAME = re.compile(r"(?i)(?!(?:r\d*)?(?:c\d*)?$|true$|false$|_xl)[^\W\d][\w.]{0,254}")


def check_name(name: str) -> None:
    if not _NAME.fullmatch(name) or tokens_of(name) != [Token("name", name)]:
        raise BadName(name=name)


def define_name(edit: EditContext, name: str, typed: str, scope: str | None) -> str:
    """Gives what is stored. A reference with no $ gets them, or it would move with the cell that uses the name."""
    check_name(name)
    names = edit.editor.names
    if any(table.name.lower() == name.lower() for table in names.tables):
        raise NameTaken(name=name)

    def fixed(token: Token) -> Token:
        if token.kind != "area":
            return token
        return Token(
            "area", token.text if "$" in token.text else absolute(token.text), token.prefix or prefix_for(edit.sheet)
        )

    tokens = tokens_of(read_typed(typed, names, edit.sheet, 1, 1, is_in_cell=False).text)
    if any(token.kind == "name" and is_one_of(token, [name.lower()]) for token in tokens):
        raise BadFormula(formula=typed[:200], reason=Text("a name can't refer to itself", "名称不能引用自身"))
    formula = spelled(map(fixed, tokens))
    define(edit.editor.writer, name, scope, formula)
    _after_change(edit, name)
    return formula


def remove_name(edit: EditContext, name: str) -> None:
    """The sheet's own, or else the workbook's. The user is asked if something uses it."""
    edit.current()
    writer = edit.editor.writer
    scopes = [scope for scope in (edit.sheet, None) if definition(writer, name, scope) is not None]
    if not scopes:
        known = dict.fromkeys(each for _, each in edit.editor.names.defined if not each.startswith("_xl"))
        raise NoSuchName(name=name, names=some(known, 30) if known else Text("none", "无"))
    undefine(writer, name, scopes[0])
    others = [place.formula for sheet in writer.sheets for place in places_on(writer, sheet)]
    others += edit.editor.names.defined.values()
    rules = sum(any(is_one_of(token, [name.lower()]) for token in tokens_of(each)) for each in others)
    if (users := _after_change(edit, name) + rules) and len(scopes) == 1:
        en = f"The name {name} is used by {count(users, 'formula')}, which will give #NAME?."
        edit.ask_first(Text(en, f"有 {users:,} 个公式用到名称 {name}，删除后将显示 #NAME?。"))


def _after_change(edit: EditContext, name: str) -> int:
    """Gives how many cells use it. The workbook is written, so that later steps know its names."""
    users = recalculate_users(edit, lambda token: is_one_of(token, [name.lower()]))
    edit.changes(edit.sheet)
    edit.current()
    return len(users)
