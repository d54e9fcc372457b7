"""Telling what OCR may have caused from what was changed, where one side of a comparison is a scan."""

import re
from collections.abc import Iterator
from dataclasses import replace

from bridge.documents.comparison.revisions import Revision, with_moves
from bridge.documents.matching import loosely_folded
from bridge.passages.document import Document, Location
from bridge.passages.text import FIGURE, UNSURE_FIGURE

_NEGATIVE = re.compile(r"(?<![\dA-Za-z\]])[-−－](?=[¥$€£]?\d)|[(（](?=[\d,]+\.\d\d(?:\[\?\])?[)）])")
_PLACEHOLDER = "ʘ"  # A letter, so that folding keeps it.
_LONGEST_RUN = 6
_LONGEST_SCRIBBLE = 3  # Characters. A signature, a tick or a speck is read as a few.
_SEAL = re.compile(r".{0,30}(?:公司|专用章|公章|委员会|[局厂院所])(?:\w{0,4}专用章)?\d{0,15}")


def without_noise(revisions: list[Revision], old: Document, new: Document) -> list[Revision]:
    """Spacing and punctuation no longer count. What may be a misreading or a seal is `unsure`, and comes last."""
    found = [_judged(each, old, new) for each in _with_moves(list(_really_different(revisions)))]
    return sorted(found, key=lambda each: each.change == "unsure")


def _really_different(revisions: list[Revision]) -> Iterator[Revision]:
    """Not a few in a row that read the same together, and so were only cut into lines and cells otherwise."""
    at = 0
    while at < len(revisions):
        runs = (revisions[at : at + length] for length in range(1, _LONGEST_RUN + 1))
        if same := next(filter(_reads_the_same, runs), None):
            at += len(same)
        else:
            yield revisions[at]
            at += 1


def _reads_the_same(run: list[Revision]) -> bool:
    if any(each.change == "moved" for each in run):
        return len(run) == 1 and _is_in_or_out_of_a_margin(run[0])
    return _plain(" ".join(each.before for each in run)) == _plain(" ".join(each.after for each in run))


def _with_moves(revisions: list[Revision]) -> list[Revision]:
    return [each for each in with_moves(revisions, _plain) if not _reads_the_same([each])]


def _is_in_or_out_of_a_margin(move: Revision) -> bool:
    """Whether a line of a scan is a header, a footnote or a part of the text is a guess."""
    return any(location and location.part for location in (move.was_at, move.now_at))


def _judged(revision: Revision, old: Document, new: Document) -> Revision:
    before, after = revision.before, revision.after
    if before and after:
        is_unsure = revision.change != "moved" and (_may_read_as(before, after) or _may_read_as(after, before))
    else:
        document, location = (old, revision.was_at) if before else (new, revision.now_at)
        is_unsure = _is_recognized(document, location) and _may_be_a_mark(before or after)
    return replace(revision, change="unsure") if is_unsure else revision


def _may_read_as(text: str, other: str) -> bool:
    """Whether they differ only in figures that `text` is unsure of."""
    pieces = _plain(UNSURE_FIGURE.sub(_PLACEHOLDER, text)).split(_PLACEHOLDER)
    first, *rest = map(re.escape, pieces)
    figure = r"[-\d.,:/%a-z]+?"
    # Each figure ends where the words after it first fit, so that a long row of them costs no more than its length.
    pattern = first + "".join(f"(?>{figure}{piece})" for piece in rest[:-1])
    return bool(rest and re.fullmatch(pattern + figure + rest[-1], _plain(other)))


def _may_be_a_mark(text: str) -> bool:
    """A seal or a signature, which a signed copy is expected to gain."""
    plain = _plain(text)
    return bool(_SEAL.fullmatch(plain) and not re.search("[，。；：,;:]", text)) or (
        len(plain) <= _LONGEST_SCRIBBLE and not FIGURE.search(plain)
    )


def _is_recognized(document: Document, location: Location | None) -> bool:
    return location is not None and document.scan_at(location) in document.recognized


def _plain(text: str) -> str:
    """A minus, or brackets around an amount, is no mere punctuation. A row may have been read as a line."""
    return loosely_folded(_NEGATIVE.sub("负", text).replace("|", " "))
