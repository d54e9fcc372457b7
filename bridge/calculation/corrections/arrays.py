"""Functions that Excel applies to each value of an array, and the engine does not. MAP does that for them."""

import re
from collections.abc import Callable
from itertools import count

from bridge.formulas.functions import functions
from bridge.formulas.shapes import Shape, Shapes, size_of
from bridge.formulas.syntax import (
    Call,
    Node,
    from_template,
    parse,
    rewritten,
    written,
)
from bridge.formulas.tokens import Token, tokens_of

# Given an array where they take one value, these fail, or use only its first.
_FAIL_ON_ARRAYS = re.compile(
    r"LOOKUP|RANK.*|CODE|LENB|WEEKNUM|WORKDAY.*|NETWORKDAYS.*|REGEXTEST|REGEXREPLACE|SUBTOTAL|X?NPV|FVSCHEDULE|SERIESSUM"
    r"|Z\.?TEST|COUP.*|TBILL.*|ACCRINT.*|PRICE.*|YIELD.*|AMOR.*|ODD[FL].*|M?DURATION|DISC|INTRATE|RECEIVED"
)
_MAKE_A_RANGE = ("OFFSET", "INDIRECT")


def with_arrays_mapped(formula: Node) -> Node:
    shapes, variables = Shapes(formula), (Token("name", f"_xlpm.each{number}") for number in count())

    def correct(call: Call) -> Node:
        if _fails_on_its_arrays(call, shapes):
            arrays: dict[Node, Node] = {}
            single = _with_variables(call, shapes, arrays, lambda: next(variables))
            return _for_each(arrays, single)
        if call.function in ("IFS", "SWITCH") and any(position > 0 for position in shapes.lifted_arguments(call)):
            return _as_nested_ifs(call)
        return call

    return rewritten(formula, correct)


def makes_many_ranges(node: Node, shapes: Shapes) -> bool:
    """As OFFSET(A1,{1,2},0) does. The engine has no arrays of ranges."""
    if not (isinstance(node, Call) and node.function in _MAKE_A_RANGE):
        return False
    arguments = [node.arguments[position] for position in shapes.lifted_arguments(node)]
    counts = any(isinstance(each, Call) and each.function in ("ROW", "COLUMN") for each in arguments)
    return counts or any(shapes.of(each) == Shape.ARRAY or size_of(each) for each in arguments)


def _fails_on_its_arrays(call: Call, shapes: Shapes) -> bool:
    positions = shapes.lifted_arguments(call)
    if call.function in ("VLOOKUP", "HLOOKUP"):
        return 2 in positions
    if positions and _FAIL_ON_ARRAYS.fullmatch(call.function):
        return True
    takes_ranges = call.function in ("N", "T") or "R" in getattr(functions().get(call.function), "required", "")
    return takes_ranges and any(makes_many_ranges(call.arguments[position], shapes) for position in positions)


def _with_variables(call: Call, shapes: Shapes, arrays: dict[Node, Node], new_variable: Callable[[], Token]) -> Call:
    """With a variable in the place of each array that it takes a value at a time. Those are added to `arrays`."""
    arguments = list(call.arguments)
    for position in shapes.lifted_arguments(call):
        argument = arguments[position]
        if isinstance(argument, Call) and makes_many_ranges(argument, shapes):
            arguments[position] = _with_variables(argument, shapes, arrays, new_variable)
        else:
            arguments[position] = new_variable()
            arrays[arguments[position]] = argument
    return Call(call.opening, tuple(arguments))


def _for_each(arrays: dict[Node, Node], body: Node) -> Node:
    given = list(map(written, arrays.values()))
    if len(given) > 1:  # MAP wants arrays of one size, where Excel repeats a row or a column to fit the other.
        all_true = "+".join(f"ISERROR({each})" for each in given) + "+1"
        given = [f"IF({all_true},{each})" for each in given]
    return parse(
        tokens_of(f"_xlfn.MAP({','.join(given)},_xlfn.LAMBDA({','.join(map(written, arrays))},{written(body)}))")
    )


def _as_nested_ifs(call: Call) -> Node:
    """In IFS and SWITCH, the engine takes the size of the result from the first argument alone."""
    cases = list(call.arguments)
    if call.function == "SWITCH":
        value = cases.pop(0)
        cases[:-1:2] = [from_template("({})=({})", value, each) for each in cases[:-1:2]]
    result = cases.pop() if len(cases) % 2 else from_template("NA()")
    for condition, chosen in reversed(list(zip(cases[::2], cases[1::2], strict=True))):
        result = from_template("IF({},{},{})", condition, chosen, result)
    return result
