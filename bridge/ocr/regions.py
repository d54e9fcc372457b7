"""The connected parts of a mask, and boxes in pixels."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bridge.layout.geometry import Box

Mask = NDArray[np.bool_]
Indices = NDArray[np.intp]


class Region(NamedTuple):
    box: Box
    area: int
    slope: float
    """Of the straight line that fits it best."""


def slices_of(box: Box) -> tuple[slice, slice]:
    return slice(max(round(box.top), 0), round(box.bottom)), slice(max(round(box.left), 0), round(box.right))


def grown(box: Box, across: float, down: float, size: tuple[int, int]) -> Box:
    """In whole pixels, within a picture of this size."""
    left, top = max(round(box.left - across), 0), max(round(box.top - down), 0)
    return Box(left, top, min(round(box.right + across), size[0]), min(round(box.bottom + down), size[1]))


def scaled(box: Box, scale: float) -> Box:
    return Box(*(float(edge * scale) for edge in box))


def stretches_of(flags: Mask) -> list[tuple[int, int]]:
    """The start and end of each run in a single row."""
    _, starts, ends = runs_of(flags[None])
    return list(zip(starts.tolist(), ends.tolist(), strict=True))


def stretch_at(at: float, flags: Mask) -> tuple[int, int]:
    """The run that holds this place. An empty one, if none does."""
    return next(((start, end) for start, end in stretches_of(flags) if start <= at < end), (int(at), int(at)))


def runs_of(mask: Mask) -> tuple[Indices, Indices, Indices]:
    """The row, start and end of each unbroken run along a row."""
    changes = np.flatnonzero(np.diff(mask, axis=1, prepend=False, append=False))
    rows, columns = np.divmod(changes, mask.shape[1] + 1)
    return rows[::2], columns[::2], columns[1::2]


def regions_of(mask: Mask, shortest_run: int = 1) -> list[Region]:
    """Pixels that touch, even at a corner, are one region."""
    rows, starts, ends = runs_of(mask)
    rows, starts, ends = (values[ends - starts >= shortest_run] for values in (rows, starts, ends))
    if not len(rows):
        return []
    labels = _labels(rows, starts, ends, mask.shape[1] + 2)
    order = np.argsort(labels, kind="stable")
    rows, starts, ends = rows[order], starts[order], ends[order]
    firsts = np.flatnonzero(np.diff(labels[order], prepend=-1))
    lengths, middles = ends - starts, (starts + ends) / 2
    areas = np.add.reduceat(lengths, firsts)
    x, y, xx, xy = (
        np.add.reduceat(values * lengths, firsts) / areas
        for values in (middles, rows, middles**2 + lengths**2 / 12, middles * rows)
    )
    lefts, rights = np.minimum.reduceat(starts, firsts), np.maximum.reduceat(ends, firsts)
    boxes = np.column_stack([lefts, rows[firsts], rights, np.maximum.reduceat(rows, firsts) + 1])
    slopes = (xy - x * y) / (xx - x * x)
    return list(map(Region, map(Box._make, boxes.tolist()), areas.tolist(), slopes.tolist()))


def _labels(rows: Indices, starts: Indices, ends: Indices, pitch: int) -> Indices:
    """For each run, the first run of its region: a union-find over all touching pairs at once."""
    first_below = np.searchsorted(rows * pitch + ends, (rows + 1) * pitch + starts)
    counts = np.searchsorted(rows * pitch + starts, (rows + 1) * pitch + ends, "right") - first_below
    labels = np.arange(len(rows))
    upper = np.repeat(labels, counts)
    lower = np.arange(len(upper)) + np.repeat(first_below - counts.cumsum() + counts, counts)
    while (labels[upper] != labels[lower]).any():
        one, other = labels[upper], labels[lower]
        np.minimum.at(labels, np.maximum(one, other), np.minimum(one, other))
        while (labels[labels] != labels).any():
            labels = labels[labels]
    return labels
