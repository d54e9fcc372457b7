"""Whether each part of a formula gives one value or many, and what that means with and without the array flag.

Excel 365 works out =A1:A9*2 for every cell of the range. Older versions take only the cell in the formula's own row,
which is called implicit intersection. A file tells the two apart by flagging the first as an array formula."""

from collections.abc import Callable, Iterable
from enum import IntEnum

from bridge.cells.address import Area
from bridge.formulas.functions import functions
from bridge.formulas.syntax import (
    EMPTY,
    ArrayConstant,
    Call,
    Chain,
    Node,
    Operation,
    calls_of,
    children,
    with_children,
)
from bridge.formulas.tokens import Token

_SINGLE = Token("function", "_xlfn.SINGLE(")
_ZERO, _ONE = Token("number", "0"), Token("number", "1")
_LAMBDAS_OF_VALUES = ("MAP", "SCAN", "MAKEARRAY")
# These need the array flag to take many values at once, even inside SUMPRODUCT.
_NEED_THE_FLAG = ("IF", "IFS", "IFERROR", "IFNA", "CHOOSE", "SWITCH", "INDEX", "VLOOKUP", "HLOOKUP")


class Shape(IntEnum):
    VALUE = 0
    RANGE = 1
    """Also whatever may be one."""
    ARRAY = 2


class Shapes:
    def __init__(self, formula: Node, definition_of: Callable[[Token], Node | None] = lambda _: None) -> None:
        """`definition_of` gives what a defined name stands for, with no names left in it."""
        self._formula, self._definition_of = formula, definition_of
        self._variables: dict[str, Shape] = {}
        for call in calls_of(formula):
            self._declare_variables(call)

    def of(self, node: Node) -> Shape:
        match node:
            case Token():
                return self._of_token(node)
            case ArrayConstant():
                return Shape.ARRAY
            case Chain():
                return Shape.RANGE
            case Operation():
                return Shape.ARRAY if self._any_has_many(node.parts) else Shape.VALUE
        return self._of_call(node)

    def lifted_arguments(self, call: Call) -> list[int]:
        """The positions of the arguments that give many values, or many ranges, where the function takes one."""
        if not (function := functions().get(call.function)):
            return []
        kinds = {"v": (Shape.RANGE, Shape.ARRAY), "R": (Shape.ARRAY,)}
        return [
            position
            for position, argument in enumerate(call.arguments)
            if (kind := function.parameter(position)) in kinds and self.of(argument) in kinds[kind]
        ]

    def with_intersections(self) -> Node:
        """What the formula means without the array flag, written as one that has it. SINGLE is Excel's @."""
        formula = self._intersected(self._formula, in_array=False)
        return Call(_SINGLE, (formula,)) if self.of(formula) != Shape.VALUE else formula

    def needs_array_flag(self) -> bool:
        called = (functions().get(call.function) for call in calls_of(self._formula))
        return any(each and each.gives == "array" for each in called) or self.with_intersections() != self._formula

    def _intersected(self, node: Node, *, in_array: bool) -> Node:
        function = functions().get(node.function) if isinstance(node, Call) else None
        if isinstance(node, Call) and node.function in _NEED_THE_FLAG:
            in_array = False
        new = []
        for position, child in enumerate(children(node)):
            kind = function.parameter(position) if function else "v" if isinstance(node, Operation) else "p"
            child = self._intersected(child, in_array=in_array or kind == "a")
            is_intersected = kind == "v" and not in_array and self.of(child) == Shape.RANGE
            new.append(Call(_SINGLE, (child,)) if is_intersected else child)
        return with_children(node, new)

    def _of_token(self, token: Token) -> Shape:
        if token.kind == "area":
            # Not by its size, since A$1:A1 grows as it is filled down.
            return Shape.RANGE if ":" in token.text else Shape.VALUE
        if token.kind not in ("name", "table") or token.text.upper() in ("TRUE", "FALSE"):
            return Shape.VALUE
        if token.text.upper() in self._variables:
            return self._variables[token.text.upper()]
        definition = self._definition_of(token)
        return Shape.RANGE if definition is None else Shapes(definition).of(definition)

    def _of_call(self, call: Call) -> Shape:
        function, arguments = functions().get(call.function), call.arguments
        if not call.function and len(arguments) == 1:
            return self.of(arguments[0])
        if function is None or not function.accepts(len(arguments)):
            return Shape.RANGE
        if function.gives == "array" or self.lifted_arguments(call):
            return Shape.ARRAY
        match call.function, arguments:
            case "LET", [*_, result]:
                return self.of(result)
            case "ROW" | "COLUMN", [cells]:
                return self.of(cells)
            case "AGGREGATE", [_, _, _, rank]:
                return Shape.ARRAY if self.of(rank) == Shape.ARRAY else Shape.VALUE
            case "INDEX", [source, *indexes]:
                is_one_cell = {EMPTY, _ZERO}.isdisjoint(indexes) and (indexes[1:] or 1 in self._size(source))
                return Shape.VALUE if is_one_cell else max(Shape.RANGE, self.of(source))
            case "OFFSET", [start, _, _, *size] if self.of(start) == Shape.VALUE and set(size) <= {EMPTY, _ONE}:
                return Shape.VALUE
            case "XLOOKUP", [_, keys, results, *rest] if self._size(keys) == self._size(results) != ():
                return self.of(rest[0]) if rest else Shape.VALUE
        passed_on = [self.of(each) for at, each in enumerate(arguments) if function.parameter(at) == "p"]
        return max([Shape.RANGE if function.gives == "reference" else Shape.VALUE, *passed_on])

    def _size(self, node: Node) -> tuple[int, ...]:
        if isinstance(node, Token) and node.kind in ("name", "table"):
            node = self._definition_of(node) or node
        return size_of(node)

    def _any_has_many(self, nodes: Iterable[Node]) -> bool:
        return any(self.of(node) != Shape.VALUE for node in nodes)

    def _declare_variables(self, call: Call) -> None:
        if call.function == "LET":
            for name, value in zip(call.arguments[:-1:2], call.arguments[1::2], strict=False):
                self._declare(name, self.of(value))
        elif call.function in _LAMBDAS_OF_VALUES:
            for function in call.arguments[-1:]:
                for name in children(function)[:-1]:
                    self._declare(name, Shape.VALUE)

    def _declare(self, name: Node, shape: Shape) -> None:
        if isinstance(name, Token):
            self._variables[name.text.upper()] = shape


def variables_in(formula: Node) -> set[str]:
    """Those that LET and LAMBDA declare, in capitals."""
    declared: list[Node] = []
    for call in calls_of(formula):
        declared += {"LET": call.arguments[:-1:2], "LAMBDA": call.arguments[:-1]}.get(call.function, ())
    return {name.text.upper() for name in declared if isinstance(name, Token) and name.kind == "name"}


def size_of(node: Node) -> tuple[int, ...]:
    """The rows and columns of a plain reference. Nothing for anything else."""
    if isinstance(node, Token) and node.kind == "area":
        area = Area.parse(node.text)
        return area.height, area.width
    return ()
