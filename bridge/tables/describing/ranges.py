"""Many cells, named in a few ranges."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import TypeVar

from bridge.cells.address import Area, column_letters

MOST_RANGES = 20
_MOST_MERGES = 60

Key = TypeVar("Key")
Strip = tuple[int, int, int]
"""A column, with a top and a bottom row."""


def spans(numbers: Iterable[int]) -> Iterator[tuple[int, int]]:
    """The first and last of each run of rising numbers."""
    for _, pairs in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        run = [number for _, number in pairs]
        yield run[0], run[-1]


def rectangles(strips: Iterable[Strip]) -> list[Area]:
    """Strips that stand side by side and are as long are joined. They come in reading order."""
    columns: dict[tuple[int, int], list[int]] = defaultdict(list)
    for column, top, bottom in strips:
        columns[top, bottom].append(column)
    found = (
        (top, left, bottom, right) for (top, bottom), each in columns.items() for left, right in spans(sorted(each))
    )
    return [Area(*edges) for edges in sorted(found)]


def cells_named(places: Iterable[tuple[int, int]]) -> str:
    """From their rows and columns."""
    rows: dict[int, list[int]] = defaultdict(list)
    for row, column in sorted(places):
        rows[column].append(row)
    return some_of(rectangles((column, *span) for column, each in rows.items() for span in spans(each)))


def rows_named(rows: Iterable[int], most: int = MOST_RANGES) -> str:
    return some_of([f"{first}:{last}" for first, last in spans(sorted(rows))], most)


def columns_named(columns: Iterable[int]) -> str:
    return some_of([f"{column_letters(first)}:{column_letters(last)}" for first, last in spans(sorted(columns))])


def merges_named(merges: Iterable[Area], area: Area) -> str:
    inside = [merge for merge in merges if merge.overlaps(area)]
    return some_of(sorted(inside, key=lambda merge: (merge.top, merge.left)), _MOST_MERGES)


def some_of(ranges: Iterable[object], most: int = MOST_RANGES) -> str:
    every = list(ranges)
    first = ", ".join(map(str, every[:most]))
    return f"{first} and {len(every) - most:,} more" if every[most:] else first


def grouped(pairs: Iterable[tuple[int, Key]], name: Callable[[list[int]], str]) -> dict[str, Key]:
    """From rows or columns with their sizes, say, to each size once, under the name of all that have it."""
    places: dict[Key, list[int]] = defaultdict(list)
    for place, key in pairs:
        places[key].append(place)
    return {name(each): key for key, each in list(places.items())[:MOST_RANGES]}
