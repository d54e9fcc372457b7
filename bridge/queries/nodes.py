"""What a single node of DuckDB's syntax tree is."""

from bridge.queries.statement import Node

# What these work out from one row is only shown, until something adds it up.
_OF_ONE_ROW = ("round", "abs", "trim", "upper", "lower", "concat", "strftime", "typeof", "printf", "format", "length")


def operands_of(comparison: Node) -> list[Node]:
    named = [comparison[key] for key in ("left", "right", "input", "lower", "upper") if key in comparison]
    return named or comparison.get("children") or [each["expression"] for each in comparison["arguments"]]


def text_of(node: Node) -> str | None:
    """Of a constant in quotes."""
    constant = node.get("literal") or {}
    return constant["text"] if constant.get("kind") == "STRING" else None


def function_of(node: Node) -> str:
    operators = {"OPERATOR_COALESCE": "coalesce", "OPERATOR_NOT": "not"}
    return operators.get(str(node.get("type")), str(node.get("function_name", "")).lower())


def is_of_one_row(node: Node) -> bool:
    if node.get("class") == "FUNCTION":
        return bool(node["is_operator"]) or node["function_name"].lower() in _OF_ONE_ROW
    return node.get("class") not in (
        "WINDOW",
        "SUBQUERY",
        "STAR",
        "POSITIONAL_REFERENCE",
        "CASE",
        "COMPARISON",
        "BETWEEN",
    )


def conjuncts(node: Node | None) -> list[Node]:
    if node and node["type"] == "CONJUNCTION_AND":
        return [each for child in node["children"] for each in conjuncts(child)]
    return [node] if node else []
