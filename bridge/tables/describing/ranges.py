"""Many cells, named in a few ranges."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from typing import TypeVar

from bridge.cells.address import Area, column_letters
from bridge.cells.region import Region, flags

MOST_RANGES = 20
_MOST_MERGES = 60

Key = TypeVar("Key")
Strip = tuple[int, int, int]
"""A column, with a top and a bottom row."""
_Edges = tuple[int, int, int, int]


def spans(numbers: Iterable[int]) -> Iterator[tuple[int, int]]:
    """The first and last of each run of rising numbers."""
    for _, pairs in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        run = [number for _, number in pairs]
        yield run[0], run[-1]


def rectangles(strips: Iterable[Strip]) -> list[Area]:
    """In reading order. Coloured rows are best told row by row, and formatted columns column by column."""
    every = list(strips)
    by_column, by_row = _by_column(every), _by_row(every)
    fewest = by_row if len(by_row) < len(by_column) else by_column
    return [Area(*edges) for edges in sorted(fewest)]


def united(areas: Iterable[Area]) -> list[Area]:
    """In reading order, with those that are as wide and follow each other made one."""
    found: list[Area] = []
    for area in sorted(areas, key=lambda area: (area.left, area.right, area.top)):
        last = found[-1] if found else None
        if last and (last.left, last.right) == (area.left, area.right) and area.top <= last.bottom + 1:
            found[-1] = replace(last, bottom=max(last.bottom, area.bottom))
        else:
            found.append(area)
    return sorted(found, key=lambda area: (area.top, area.left))


def enclosing(areas: Iterable[Area | None]) -> Area | None:
    """The smallest range that holds them all."""
    if not (edges := [(each.top, each.left, each.bottom, each.right) for each in areas if each]):
        return None
    tops, lefts, bottoms, rights = zip(*edges, strict=True)
    return Area(min(tops), min(lefts), max(bottoms), max(rights))


def cells_named(places: Iterable[tuple[int, int]]) -> str:
    """From their rows and columns."""
    return region_named(Region(("", row, column) for row, column in places))


def region_named(region: Region) -> str:
    """Of a region on one sheet, whose name is empty."""
    columns = region.columns("").items()
    return some_of(rectangles((column, *span) for column, rows in columns for span in _runs_in(rows)))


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


def _by_column(strips: Iterable[Strip]) -> list[_Edges]:
    """Strips that stand side by side and are as long are joined."""
    columns: dict[tuple[int, int], list[int]] = defaultdict(list)
    for column, top, bottom in strips:
        columns[top, bottom].append(column)
    return [(top, left, end, right) for (top, end), each in columns.items() for left, right in spans(sorted(each))]


def _by_row(strips: Iterable[Strip]) -> list[_Edges]:
    """Each range is as wide as it can be, and goes down for as long as it is just so wide."""
    changes: dict[int, int] = defaultdict(int)  # By row, a bit for each column where a strip starts or has ended.
    for column, top, bottom in strips:
        changes[top] ^= 1 << column
        changes[bottom + 1] ^= 1 << column
    found, columns, tops = list[_Edges](), 0, dict[tuple[int, int], int]()
    for row in sorted(changes):
        columns ^= changes[row]
        going_on = {span: tops.pop(span, row) for span in _runs_in(columns)}
        found += [(top, left, row - 1, right) for (left, right), top in tops.items()]
        tops = going_on
    return found


def _runs_in(bits: int) -> Iterator[tuple[int, int]]:
    """The first and last of each run of bits that are set."""
    return ((run.start(), run.end() - 1) for run in re.finditer("1+", flags(bits)))
