"""Pages that are given line by line, and the tables that are found on them."""

import re

from bridge.passages.text import cells_of
from tests.support.documents import SONG, drawn


def typed(*pages):
    """In a line, `50:Rent|400>5.00|480^Paid` starts a text at 50, ends one at 400 and centres one on 480.
    A line that starts with + is set closer, as the rest of a cell is, and `@90` goes on at that height."""
    return drawn(*(lambda canvas, page=page: _type(canvas, page) for page in pages))


def _type(canvas, page):
    y, draw = 780, {":": canvas.drawString, ">": canvas.drawRightString, "^": canvas.drawCentredString}
    for line in map(str.strip, page.strip().splitlines()):
        if line.startswith("@"):
            y = int(line[1:])
            continue
        y += 3 * line.startswith("+")
        for x, align, text in re.findall(r"(\d+)([:>^])([^|]*)", line):
            canvas.setFont("Helvetica" if max(text) < "\u2100" else SONG, 9)
            draw[align](int(x), y, text)
        y -= 14


def tables_of(document):
    """The rows of each, without the repeats of its header."""
    tables = {}
    for text, location, _ in document.passages:
        if location.table:
            tables.setdefault(location.table, {}).setdefault(location.row, cells_of(text))
    return [list(rows.values()) for rows in tables.values()]
