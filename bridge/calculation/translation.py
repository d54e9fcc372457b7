"""A formula as the engine is to be given it, or the reason why it can't be."""

from dataclasses import dataclass
from functools import cached_property

from bridge.calculation import causes
from bridge.calculation.corrections.arrays import with_arrays_mapped
from bridge.calculation.corrections.chinese import with_chinese_functions
from bridge.calculation.corrections.functions import MISREAD_WHEN_PLAIN, with_functions_corrected
from bridge.calculation.corrections.left_out import cause_to_leave_out
from bridge.calculation.corrections.references import with_references_spelled_out
from bridge.calculation.dependencies import Dependent
from bridge.calculation.source import Source
from bridge.formulas.functions import functions
from bridge.formulas.runs import WHAT_IF_TABLE, FormulaKind, Run
from bridge.formulas.shapes import Shape, Shapes, size_of, variables_in
from bridge.formulas.syntax import Call, MalformedFormula, Node, calls_of, children, parse, written
from bridge.formulas.tokens import Token, tokens_of
from bridge.notes import Phrase


@dataclass(frozen=True)
class Translation:
    tree: Node
    """Of the run's first cell, with no defined names or tables in it. It means what it would as an array formula."""
    kind: FormulaKind
    """What the engine is told that it is."""

    @cached_property
    def functions(self) -> set[str]:
        return {call.function for call in calls_of(self.tree)}

    @property
    def computes_ranges(self) -> bool:
        return not self.functions.isdisjoint(("OFFSET", "INDIRECT"))

    @property
    def reads_the_clock(self) -> bool:
        return not self.functions.isdisjoint(("TODAY", "NOW"))

    @property
    def is_volatile(self) -> bool:
        """Whether it may give another result each time."""
        return self.reads_the_clock or not self.functions.isdisjoint(("RAND", "RANDBETWEEN", "RANDARRAY"))


def translate(formula: Dependent, source: Source) -> Translation | Phrase:
    if source.rounds_as_shown:
        return causes.ROUNDS_AS_SHOWN
    if formula.run.text == WHAT_IF_TABLE:
        return causes.WHAT_IF_TABLE
    try:
        return _translated(formula, source)
    except MalformedFormula:
        return causes.MALFORMED


def _translated(formula: Dependent, source: Source) -> Translation | Phrase:
    sheet, run, names = formula.sheet, formula.run, source.names

    def is_filtered(cells: Node) -> bool:
        first = cells
        while children(first):  # As in OFFSET(Data!A1,…).
            first = children(first)[0]
        return source.layout((isinstance(first, Token) and first.sheet) or sheet).is_filtered

    tree = parse(tokens_of(run.text))
    if run.kind == "plain":
        tree = Shapes(tree, lambda name: names.definition_of(name, sheet, run.top, run.column)).with_intersections()
    tokens = names.expanded(tokens_of(written(tree)), sheet, run.top, run.column)
    if any(token.is_external for token in tokens):
        return causes.OTHER_WORKBOOK
    tree = parse(tokens)
    variables = variables_in(tree)
    for call in calls_of(tree):
        if function := functions().get(call.function):
            if not function.accepts(len(call.arguments)):
                return causes.MALFORMED
        elif call.function and call.function not in variables and not names.is_defined(call.function, sheet):
            return causes.unknown_function(call.opening.text[:-1])
    tree = with_arrays_mapped(with_chinese_functions(tree))
    tree = with_functions_corrected(tree, is_filtered)
    tree = with_references_spelled_out(tree, names)
    shapes = Shapes(tree)
    return cause_to_leave_out(tree, shapes) or Translation(tree, _kind_for_the_engine(run, tree, shapes))


def _kind_for_the_engine(run: Run, tree: Node, shapes: Shapes) -> FormulaKind:
    """It would add intersections of its own to a plain formula, but each array formula slows every other down."""
    if not run.array and _has_no_arrays(tree, shapes):
        return "plain"
    return "dynamic" if run.kind == "dynamic" else "array"


def _has_no_arrays(node: Node, shapes: Shapes) -> bool:
    """Whether each part gives one value, but for plain ranges that are handed to functions which take them."""
    parts = list(children(node))
    if (
        isinstance(node, Call)
        and node.function not in MISREAD_WHEN_PLAIN
        and (function := functions().get(node.function))
    ):
        parts = [each for at, each in enumerate(parts) if not (size_of(each) and function.takes_a_range(at))]
    return shapes.of(node) == Shape.VALUE and all(_has_no_arrays(each, shapes) for each in parts)
