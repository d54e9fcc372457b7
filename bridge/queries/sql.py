"""Text made safe to stand in SQL. DuckDB's own parameters can't stand in a view or a setting."""


def literal(text: object) -> str:
    return "'" + str(text).replace("'", "''") + "'"


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
