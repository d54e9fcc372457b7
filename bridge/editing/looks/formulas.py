"""The formulas of rules and names, and the cells' formulas that change with something other than a cell."""

from collections.abc import Callable, Iterable, Sequence

from bridge.cells.address import Area
from bridge.cells.region import Region
from bridge.editing.context import EditContext
from bridge.formulas.tokens import Token, spelled, tokens_of
from bridge.formulas.typed import BadFormula, read_typed
from bridge.language import Text
from bridge.workbook.features.ranges import first_cell


def rule_formula(edit: EditContext, typed: str, sheet: str, areas: Sequence[Area]) -> str:
    """As for the first cell. Excel lets a rule name no table, so a table's columns become plain ranges."""
    names, (row, column) = edit.editor.names, first_cell(areas)
    tokens = tokens_of(read_typed(typed, names, sheet, row, column, is_in_cell=False).text)
    if Token("sign", "{") in tokens:
        reason = Text(
            "a rule takes no list in braces. Use OR(A2=1,A2=2)", "规则中不能使用常量数组。请改用 OR(A2=1,A2=2)"
        )
        raise BadFormula(formula=typed[:200], reason=reason)
    tables = {table.name.lower() for table in names.tables}

    def plain(token: Token) -> Token:
        if token.kind == "table" or (token.kind == "name" and token.text.lower() in tables):
            [token] = names.expanded([token], sheet, row, column)
        return token._replace(prefix="") if token.is_on(sheet, sheet) else token

    return spelled(map(plain, tokens))


def recalculate_users(edit: EditContext, is_used: Callable[[Token], bool]) -> Region:
    """Gives the formulas that have such a token, also by way of a name. They will be calculated again."""
    names, users = edit.editor.names, Region()
    through: set[str] = set()

    def uses(formula: str) -> bool:
        return any(is_used(each) or is_one_of(each, through) for each in tokens_of(formula))

    while more := {name for (_, name), formula in names.defined.items() if name not in through and uses(formula)}:
        through |= more
    for sheet, formulas in edit.editor.workbook.formulas.items():
        for run in formulas.runs:
            if uses(run.text):
                users.add_area(sheet, run.area)
    edit.editor.recalculate(users)
    return users


def recalculate_subtotals(edit: EditContext) -> None:
    """For when rows are hidden or shown."""
    recalculate_users(edit, lambda token: token.function in ("SUBTOTAL", "AGGREGATE"))


def is_one_of(token: Token, names: Iterable[str]) -> bool:
    """The names are in lower case. One that stands for a LAMBDA is called like a function."""
    return token.kind in ("name", "function") and token.text.removesuffix("(").lower() in names
