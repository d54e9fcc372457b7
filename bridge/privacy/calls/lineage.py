"""Which columns of a query's result are worked out from private ones.

Names are followed without regard to scope, which can only mask too much.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from bridge.privacy.files.headings import Headings
from bridge.protocol.privacy import Kind
from bridge.queries.parsing.statement import Node, nodes_of

MARKED_CONSTANT = "\u2060marked\u2060"  # Stands in a query wherever the model wrote a marked value's token.

# These choose and order rows, and put no value into the result.
_STEERING = ("filter", "partitions", "orders", "order_bys", "modifiers", "where_clause", "having", "qualify")
_STEERING_TOO = ("from_table", "cte_map", "group_expressions")
_COUNTING = ("count", "count_star", "approx_count_distinct")
_MEASURING = ("length", "len", "char_length", "strlen", "fill_color", "font_color", "fill_colour", "font_colour")
_PLAIN_SOURCES = ("BASE_TABLE", "JOIN", "SUBQUERY", "EMPTY", "TABLE_FUNCTION", "EXPRESSION_LIST")
_COPY_SUFFIX = re.compile(r"(?:_text_*|[_:]\d+)+$")


class Lineage:
    def __init__(self, tree: Node, sources: Mapping[str, Kind | None], headings: Headings) -> None:
        """`sources` has every column of the tables that the query reads, in lower case."""
        self._top, self._nodes, self._headings = tree, list(nodes_of(tree)), headings
        self._kinds = {name: kind for name, kind in sources.items() if kind}
        if "VALUE" in sources.values():  # A table's own name gives its whole row.
            self._kinds |= {name: "VALUE" for name in self._table_names() if name and name not in sources}
        while self._spread():
            pass

    def of_result(self, columns: Sequence[str]) -> list[Kind | None]:
        kinds = [self._of_name(name) for name in columns]
        for select in _branches(self._top):
            items = select.get("select_list", [])
            stars = [at for at, item in enumerate(items) if item["class"] == "STAR"] or [len(items)]
            places = [*range(stars[0]), *range(stars[-1] + 1 - len(items), 0)]
            for at in (at for at in places if -len(kinds) <= at < len(kinds)):
                is_count = items[at].get("function_name") in _COUNTING and select is self._top
                kinds[at] = None if is_count else _strongest([kinds[at], self._carried(items[at])])
        return kinds

    @property
    def is_traceable(self) -> bool:
        return not any(map(self._hides_names, self._nodes))

    @property
    def gives_marked_values(self) -> bool:
        items = [item for select in _branches(self._top) for item in select.get("select_list", [])]
        return any(_is_star(item) or self._carried(item) == "VALUE" for item in items)

    def _spread(self) -> bool:
        """Hand each expression's kind to its name, and to those at its place in a UNION. True if any was new."""
        before = dict(self._kinds)
        for node in self._nodes:
            lists = [branch["select_list"] for branch in _branches(node) if "select_list" in branch]
            for items in zip(*lists, strict=False):
                kind = _strongest(map(self._carried, items))
                for name in filter(None, map(_name, items)):
                    if strongest := _strongest([self._kinds.get(name), kind]):
                        self._kinds[name] = strongest
        return self._kinds != before

    def _carried(self, part: object) -> Kind | None:
        if isinstance(part, list):
            return _strongest(map(self._carried, part))
        if not isinstance(part, dict) or part.get("function_name") in _COUNTING:
            return None
        if part.get("class") == "COLUMN_REF":
            return self._of_name(part["column_names"][-1]) or self._of_structure(part["column_names"][:-1])
        if part.get("class") == "CONSTANT":
            return "VALUE" if MARKED_CONSTANT in part.get("literal", {}).get("text", "") else None
        kinds = {key: self._carried(inner) for key, inner in part.items() if key not in _STEERING + _STEERING_TOO}
        # Whether a row is one person's, or how long a code is, gives nothing away. Whether a salary is high does.
        is_a_test = part.get("class") == "COMPARISON" or part.get("function_name") in _MEASURING
        tests = kinds.keys() if is_a_test else ["when_expr"]
        return _strongest(kind for key, kind in kinds.items() if kind == "VALUE" or key not in tests)

    def _of_name(self, name: str) -> Kind | None:
        original = _COPY_SUFFIX.sub("", name)
        return _strongest([*map(self._kinds.get, (name.lower(), original.lower())), self._marked(original)])

    def _marked(self, name: str) -> Kind | None:
        return "VALUE" if self._headings.mark_in(name) else None

    def _of_structure(self, qualifiers: list[str]) -> Kind | None:
        aliases = {_name(item) for node in self._nodes for item in node.get("select_list", []) if item.get("alias")}
        return _strongest(self._kinds.get(name.lower()) for name in qualifiers if name.lower() in aliases)

    def _table_names(self) -> Iterator[str]:
        yield "unnamed_subquery"
        for node in self._nodes:
            if "class" not in node and node.get("type") in _PLAIN_SOURCES:
                yield (node.get("alias") or node.get("table_name", "")).lower()

    def _hides_names(self, node: Node) -> bool:
        """Whether values may reach a column by some other way than a name."""
        if "class" in node:
            operands = [argument["expression"] for argument in node.get("arguments", [])]
            inner = _branches(node["subquery"]["node"]) if node.get("subquery_type") == "SCALAR" else []
            reshapes = any(node.get(key) for key in ("columns", "expr", "replace_list", "rename_list"))
            unnests = node.get("function_name") == "unnest" and bool(self._carried(operands))
            has_star = any(map(_is_star, operands)) or any(map(_has_star, inner))
            return node["class"] == "POSITIONAL_REFERENCE" or (_is_star(node) and reshapes) or unnests or has_star
        if node.get("type") in ("TABLE_FUNCTION", "EXPRESSION_LIST"):
            return bool(self._carried([node.get("function"), node.get("values")]))
        if "select_list" in node and _has_star(node) and any(map(self._is_nameless, node["select_list"])):
            return True
        if (query := node.get("query_node") or node.get("subquery", {}).get("node")) is not None:
            items = [item for branch in _branches(query) for item in branch.get("select_list", [])]
            renames = node.get("aliases") or node.get("column_name_alias")
            reads = any(inner.get("type") == "BASE_TABLE" for inner in nodes_of(query))
            return bool(renames and (reads or self._carried(items))) or any(map(self._is_nameless, items))
        if (branches := _branches(node))[1:]:
            by_name = node.get("setop_type") == "UNION_BY_NAME"
            return by_name != any(map(_has_star, branches))
        sources = [node[key] for key in ("from_table", "left", "right") if node.get(key)]
        return any(source["type"] not in _PLAIN_SOURCES for source in sources) or bool(node.get("column_name_alias"))

    def _is_nameless(self, item: Node) -> bool:
        return not _name(item) and self._carried(item) == "VALUE"


def _branches(node: Node) -> list[Node]:
    """The SELECTs that a UNION joins."""
    if node.get("type") == "SET_OPERATION_NODE":
        return [branch for child in node["children"] for branch in _branches(child)]
    if node.get("type") == "RECURSIVE_CTE_NODE":
        return _branches(node["left"]) + _branches(node["right"])
    return [node]


def _name(item: Node) -> str:
    name: str = item.get("alias") or item.get("column_names", [""])[-1]
    return name.lower()


def _is_star(item: Node) -> bool:
    return item.get("class") == "STAR"


def _has_star(select: Node) -> bool:
    return any(map(_is_star, select.get("select_list", [])))


def _strongest(kinds: Iterable[Kind | None]) -> Kind | None:
    """A marked column's cells are all masked, and a column of names only where it holds text."""
    return max(filter(None, kinds), key=lambda kind: (kind == "VALUE", kind != "NAME", kind), default=None)
