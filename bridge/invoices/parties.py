"""Which name and which tax id on an invoice are the buyer's, and which the seller's."""

import re
from collections.abc import Callable, Iterator, Mapping
from itertools import product

from bridge.invoices.fields import Fields
from bridge.invoices.words import Label
from bridge.layout.geometry import Box

_PARTIES = ("buyer", "seller")
_ID_AFTER_NAME = re.compile(r"[ (（]?(\d\d[0-9A-Z]{13,18})[)）]?$")
_LINES_APART = 7  # At most, from a heading to its name, or from a name to its tax id.
_WEIGHT_OF_HEIGHT = 8  # What belongs together may be far apart on one line, but not many lines apart.


def parties_in(
    fields: Fields, side_labels: Mapping[str, Box], usual_party: Callable[[Box], str]
) -> Iterator[tuple[str, str]]:
    """A label names its party, or belongs to the nearest that does, or else stands in the party's usual place."""
    headings = {
        party: side_labels[first] for party, first in zip(_PARTIES, "购销", strict=True) if first in side_labels
    }
    names, ids = dict[str, Label](), dict[str, Label]()
    # On the official form, a label that names its party is part of a remark.
    for party in (each for each in _PARTIES if each not in headings or not fields.labels("name")):
        if own := fields.labels(f"{party}_heading"):
            headings.setdefault(party, own[0].box)
        if named := fields.labels(party) or [each for each in own if not side_labels and fields.cell(each)]:
            names[party] = named[0]
        if named := fields.labels(f"{party}_tax_id"):
            ids[party] = named[0]
    _assign(names, fields.labels("name"), headings, usual_party)
    _assign(ids, fields.labels("tax_id"), headings | {party: each.box for party, each in names.items()}, usual_party)
    for party, label in names.items():
        name, *unlabelled_id = _ID_AFTER_NAME.split(fields.name(label, ids.get(party)))
        yield party, name
        if unlabelled_id:
            yield f"{party}_tax_id", unlabelled_id[0]
    for party, label in ids.items():
        yield f"{party}_tax_id", fields.value([label], "^[0-9A-Za-z*]{6,}")


def _assign(
    found: dict[str, Label], labels: list[Label], anchors: Mapping[str, Box], usual_party: Callable[[Box], str]
) -> None:
    """Gives each party that has no label yet one of these, the nearest pairs first."""
    left = list(labels)
    pairs = [(party, label) for party, label in product(anchors, labels) if _may_belong(label.box, anchors[party])]
    for party, label in sorted(pairs, key=lambda pair: _distance(pair[1].box, anchors[pair[0]])):
        if party not in found and label in left:
            found[party] = label
            left.remove(label)
    for label in left:
        party = usual_party(label.box)
        found.setdefault("seller" if party in found and not anchors.get("seller") else party, label)


def _may_belong(label: Box, anchor: Box) -> bool:
    """A heading at the side of its lines may be lower than the first of them."""
    lines = (label.y - anchor.y) / label.height
    return (-3 if anchor.right <= label.left else -0.6) < lines < _LINES_APART


def _distance(label: Box, anchor: Box) -> float:
    down, across = label.y - anchor.y, max(0, label.left - anchor.right, anchor.left - label.right)
    if label.is_level_with(anchor) and label.left > anchor.left:
        return across / _WEIGHT_OF_HEIGHT
    return max(down, -down * 2) * _WEIGHT_OF_HEIGHT + across
