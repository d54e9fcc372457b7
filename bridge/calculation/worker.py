"""IronCalc, in a process of its own: it can't be interrupted, and a long chain of formulas overflows its stack.

It reads sheets, values and formulas as JSON, and prints each formula's result and whether that is an error."""

import json
import sys

import ironcalc


def main() -> None:
    given, model = json.load(sys.stdin.buffer), ironcalc.create("book")
    model.rename_sheet(0, given["sheets"][0])
    for name in given["sheets"][1:]:
        model.add_sheet(name)
    for sheet, row, column, value in given["values"]:
        if isinstance(value, bool):
            model.update_cell_with_bool(sheet, row, column, value)
        elif isinstance(value, str):
            model.update_cell_with_text(sheet, row, column, value)
        else:
            model.update_cell_with_number(sheet, row, column, value)
    for sheet, row, column, formula in given["formulas"]:
        model.update_cell_with_formula(sheet, row, column, formula)
    model.evaluate()
    results = [
        (
            model.get_cell_value(sheet, row, column),
            model.get_cell_type(sheet, row, column) == ironcalc.CellType.ErrorValue,
        )
        for sheet, row, column, _ in given["formulas"]
    ]
    print(json.dumps(results))


if __name__ == "__main__":
    main()
