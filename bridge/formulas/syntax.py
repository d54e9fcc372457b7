"""A formula's tokens as a tree of calls. Operators are not ranked, since only the engine works anything out."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from bridge.formulas.tokens import Token, spelled, tokens_of

_DEEPEST = 100  # Excel nests 64 calls.
_OPERANDS = ("text", "error", "area", "number", "table", "name")
_OPERATORS = frozenset("+-*/^&=<>")
_END = Token("sign", "")


class MalformedFormula(Exception):
    pass


@dataclass(frozen=True)
class Call:
    """Brackets count as a call of no function."""

    opening: Token
    arguments: tuple["Node", ...]

    @property
    def function(self) -> str:
        return self.opening.function


@dataclass(frozen=True)
class Operation:
    """Operands with the operators around them. An argument that is left empty is one with no parts."""

    parts: tuple["Node", ...]


@dataclass(frozen=True)
class Chain:
    """Operands that bind before any operator: A1:INDEX(…), ranges that intersect, or a LAMBDA and its arguments."""

    parts: tuple["Node", ...]


@dataclass(frozen=True)
class ArrayConstant:
    text: str


Node = Token | Call | Operation | Chain | ArrayConstant
EMPTY = Operation(())


def parse(tokens: Sequence[Token]) -> Node:
    parser = _Parser(tokens)
    formula = parser.expression()
    parser.expect("")
    return formula


def from_template(template: str, *nodes: Node) -> Node:
    """A formula with these nodes in the place of its braces."""
    return parse(tokens_of(template.format(*map(written, nodes))))


def text_token(text: str) -> Token:
    return Token("text", '"' + text.replace('"', '""') + '"')


def written(node: Node) -> str:
    match node:
        case Token():
            return node.prefix + node.text
        case ArrayConstant():
            return node.text
        case Call():
            return f"{written(node.opening)}{','.join(map(written, node.arguments))})"
    return "".join(map(written, node.parts))


def children(node: Node) -> tuple[Node, ...]:
    if isinstance(node, Call):
        return node.arguments
    return node.parts if isinstance(node, Operation | Chain) else ()


def with_children(node: Node, new: Sequence[Node]) -> Node:
    if isinstance(node, Call):
        return replace(node, arguments=tuple(new))
    return replace(node, parts=tuple(new)) if isinstance(node, Operation | Chain) else node


def nodes_of(node: Node) -> Iterator[Node]:
    """Outer ones first."""
    yield node
    for child in children(node):
        yield from nodes_of(child)


def calls_of(node: Node) -> Iterator[Call]:
    return (each for each in nodes_of(node) if isinstance(each, Call))


def rewritten(node: Node, change: Callable[[Call], Node]) -> Node:
    """With each call changed, inner ones first."""
    node = with_children(node, [rewritten(child, change) for child in children(node)])
    return change(node) if isinstance(node, Call) else node


class _Parser:
    def __init__(self, tokens: Sequence[Token]) -> None:
        self._tokens, self._at, self._depth = [*tokens, _END], 0, 0

    def expression(self) -> Node:
        parts: list[Node] = []
        while True:
            while self._next().text in ("+", "-"):
                parts.append(self._take())
            parts.append(self._chain())
            while self._next().text == "%":
                parts.append(self._take())
            if self._next().text not in _OPERATORS:
                return parts[0] if len(parts) == 1 else Operation(tuple(parts))
            parts.append(operator := self._take())
            if operator.text + self._tokens[self._at].text in ("<=", ">=", "<>"):
                parts.append(self._take())

    def expect(self, sign: str) -> None:
        if self._take().text != sign:
            raise MalformedFormula

    def _chain(self) -> Node:
        parts = [self._operand()]
        while True:
            is_spaced, following = self._tokens[self._at].kind == "space", self._tokens[self._next_place()]
            if following.text == ":":
                parts += [self._take(), self._operand()]
            elif following.text == "(" and not is_spaced and isinstance(parts[-1], Call):
                parts.append(self._operand())
            elif is_spaced and (following.kind != "sign" or following.text == "("):
                parts += [Token("sign", " "), self._operand()]
            else:
                break
        if len(parts) > 1 and any(isinstance(part, Token) and part.kind in ("text", "number") for part in parts):
            raise MalformedFormula
        return parts[0] if len(parts) == 1 else Chain(tuple(parts))

    def _operand(self) -> Node:
        token = self._take()
        if token.kind in _OPERANDS:
            return token
        if token.text == "{":
            return self._array()
        if token.kind != "function" and token.text != "(":
            raise MalformedFormula
        self._depth += 1
        if self._depth > _DEEPEST:
            raise MalformedFormula
        arguments = self._arguments()
        self._depth -= 1
        if token.text == "(" and (not arguments or EMPTY in arguments):
            raise MalformedFormula
        return Call(token, tuple(arguments))

    def _arguments(self) -> list[Node]:
        arguments = [self._argument()]
        while self._next().text == ",":
            self._take()
            arguments.append(self._argument())
        self.expect(")")
        return [] if arguments == [EMPTY] else arguments

    def _argument(self) -> Node:
        return EMPTY if self._next().text in (",", ")") else self.expression()

    def _array(self) -> ArrayConstant:
        """Such as {1,-2;"a",TRUE}: rows of equal length, with nothing in them to work out."""
        tokens: list[Token] = []
        widths = [0]
        while not tokens or tokens[-1].text != "}":
            if self._next().text in ("+", "-"):
                tokens.append(self._take())
                if self._next().kind != "number":
                    raise MalformedFormula
            value, separator = self._take(), self._take()
            is_constant = value.kind in ("text", "number", "error") or value.text.upper() in ("TRUE", "FALSE")
            if not is_constant or separator.text not in (",", ";", "}"):
                raise MalformedFormula
            tokens += [value, separator]
            widths[-1] += 1
            if separator.text == ";":
                widths.append(0)
        if len(set(widths)) > 1:
            raise MalformedFormula
        return ArrayConstant("{" + spelled(tokens))

    def _next_place(self) -> int:
        return self._at + 1 if self._tokens[self._at].kind == "space" else self._at

    def _next(self) -> Token:
        return self._tokens[self._next_place()]

    def _take(self) -> Token:
        token, self._at = self._next(), min(self._next_place() + 1, len(self._tokens) - 1)
        return token
