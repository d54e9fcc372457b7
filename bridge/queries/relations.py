"""A traced query's parts: its tables and SELECTs, their columns, and where each column comes from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from bridge.queries.statement import Node, TableName


@dataclass(frozen=True)
class Origin:
    table: TableName
    column: str
    under: frozenset[str] = frozenset()
    """The functions that it has passed through."""

    def through(self, *functions: str) -> "Origin":
        return replace(self, under=self.under.union(functions))


@dataclass(frozen=True)
class Output:
    name: str
    origins: tuple[Origin, ...] = ()
    """Those whose use depends on what is done with this."""
    is_copy: bool = False
    """Whether it holds their very cells."""
    source: "tuple[Input, int] | None" = None
    unit_of: tuple[Origin, ...] = ()
    """Whose unit it has, as a sum does."""
    has_their_digits: bool = True
    is_from_a_star: bool = False


@dataclass(eq=False)
class Relation:
    """A table, a SELECT, or a set operation on several."""

    outputs: list[Output]
    node: Node = field(default_factory=dict)
    table: TableName | None = None
    inputs: "list[Input]" = field(default_factory=list)
    branches: "list[Relation]" = field(default_factory=list)

    def tables(self) -> Iterator[TableName]:
        if self.table:
            yield self.table
        for inner in (*self.branches, *(each.relation for each in self.inputs)):
            yield from inner.tables()


@dataclass(frozen=True)
class Input:
    relation: Relation
    name: str
    """That qualifies its columns."""
    has_alias: bool
    renamed: Sequence[str] = ()

    def outputs(self) -> Iterator[Output]:
        for at, output in enumerate(self.relation.outputs):
            yield replace(output, name=self.renamed[at] if at < len(self.renamed) else output.name, source=(self, at))


@dataclass(frozen=True)
class Comparison:
    node: Node
    operands: list[tuple[Node, Output | None]]
    """Each with the column that it is, if it is just one."""
    is_required: bool
    """Whether every row of its SELECT must pass it."""
    is_negated: bool


class Untraceable(Exception):
    """The query is too roundabout to follow its columns through."""


def paired_outputs(node: Node, branches: Sequence[Relation]) -> list[list[int | None]]:
    """For each column of a set operation, its place in each branch."""
    if node["setop_type"] != "UNION_BY_NAME":
        if len({len(branch.outputs) for branch in branches}) > 1:
            raise Untraceable
        return [[at] * len(branches) for at in range(len(branches[0].outputs))]
    names = [[output.name.lower() for output in branch.outputs] for branch in branches]
    every = dict.fromkeys(name for own in names for name in own)
    return [[own.index(name) if name in own else None for own in names] for name in every]
