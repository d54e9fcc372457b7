"""Two stretches of text, cut anew so that their units match wherever their words do."""

from bisect import bisect
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import Match, SequenceMatcher
from functools import reduce
from itertools import accumulate, chain, pairwise

from bridge.documents.comparison.words import Words, spans_of, words_of
from bridge.job import Job
from bridge.passages.document import Location, Passage
from bridge.passages.text import run_on

_RUN = 3  # So many equal words in a row are no coincidence.
_LONGEST_UNIT = 300  # Words, after which the end of a sentence ends it.
_SENTENCE_ENDS = frozenset("。！？；.!?;")
_MOST_MATCHED_EXACTLY = 5000


@dataclass(frozen=True)
class Unit:
    """A paragraph or a row, or as much of a long one as is shown as one change."""

    words: Words
    text: str
    locations: Sequence[Location]  # Of each word.


class _Side:
    def __init__(self, passages: Sequence[Passage]) -> None:
        words = [words_of(passage.text) for passage in passages]
        self._passages, self._starts = passages, [0, *accumulate(map(len, words))]
        self.words: Words = tuple(chain(*words))
        self._locations = [passage.location for passage, own in zip(passages, words, strict=True) for _ in own]
        self.breaks = set(self._starts)

    def ends_of(self, places: range) -> tuple[bool, bool]:
        """Whether there is a break at each."""
        return places[0] in self.breaks, places[-1] in self.breaks

    def unit(self, start: int, stop: int) -> Unit:
        texts = []
        for at in range(bisect(self._starts, start) - 1, bisect(self._starts, stop - 1)):
            text, first = self._passages[at].text, self._starts[at]
            if spans := spans_of(text)[max(start - first, 0) : stop - first]:
                texts.append(text[spans[0][0] : spans[-1][1]])
        return Unit(self.words[start:stop], reduce(run_on, texts), self._locations[start:stop])

    def units(self, cuts: list[int]) -> list[Unit]:
        return list(map(self.unit, cuts, cuts[1:]))


class _StoppableMatcher(SequenceMatcher[Words]):
    def __init__(self, old: list[Words], new: list[Words], job: Job) -> None:
        super().__init__(None, old, new, autojunk=len(new) > _MOST_MATCHED_EXACTLY)
        self._job = job

    def find_longest_match(self, alo: int = 0, ahi: int | None = None, blo: int = 0, bhi: int | None = None) -> Match:
        self._job.check()
        return super().find_longest_match(alo, ahi, blo, bhi)


def regrouped(before: Sequence[Passage], after: Sequence[Passage], job: Job) -> Iterator[tuple[list[Unit], list[Unit]]]:
    """In turn, the units that have no counterpart, and then one unit from each side that share most of their words."""
    old, new = _Side(before), _Side(after)
    runs = _equal_runs(old.words, new.words, job)
    _agree_on_breaks(old, new, runs)
    olds, news, at, to = sorted(old.breaks), sorted(new.breaks), 0, 0
    for first, stop, new_first, new_stop in _matching_units(olds, news, runs):
        yield old.units(olds[at : first + 1]), new.units(news[to : new_first + 1])
        yield [old.unit(olds[first], olds[stop])], [new.unit(news[new_first], news[new_stop])]
        at, to = stop, new_stop
    yield old.units(olds[at:]), new.units(news[to:])


def _equal_runs(old: Words, new: Words, job: Job) -> list[Match]:
    """Single words repeat so much that matching them would take quadratic time."""
    if old == new:
        return [Match(0, 0, len(old))]
    matcher = _StoppableMatcher(_phrases(old), _phrases(new), job)
    runs, at, to = [], 0, 0
    for a, b, phrases in matcher.get_matching_blocks()[:-1]:
        # A phrase goes by its last word, and may begin in the run before.
        start = max(1 - _RUN, at - a, to - b)
        if (size := min(phrases, len(old) - a, len(new) - b) - start) > 0:
            runs.append(Match(a + start, b + start, size))
            at, to = a + start + size, b + start + size
    return runs


def _phrases(words: Words) -> list[Words]:
    """Padded, so that even one equal word at either end is a run."""
    padding = ("",) * (_RUN - 1)
    padded = padding + words + padding
    return [padded[at : at + _RUN] for at in range(len(words) + len(padding))]


def _agree_on_breaks(old: _Side, new: _Side, runs: list[Match]) -> None:
    """Amid equal words, a break that only one side has is where a line or a page happened to end."""
    last = 0
    for a, b, size in runs:
        for at, to in zip(range(a + 1, a + size), range(b + 1, b + size), strict=True):
            is_due = at - last > _LONGEST_UNIT and old.words[at - 1] in _SENTENCE_ENDS
            if is_due or (at in old.breaks and to in new.breaks):
                old.breaks.add(last := at)
                new.breaks.add(to)
            else:
                old.breaks.discard(at)
                new.breaks.discard(to)
    for (a, b, size), (next_a, next_b, _) in pairwise(runs):
        edits = range(a + size, next_a + 1), range(b + size, next_b + 1)
        # A word that was replaced may have gone from the start of one line to the end of the line before.
        if all(1 < len(edit) <= _RUN + 1 for edit in edits) and old.ends_of(edits[0]) != new.ends_of(edits[1]):
            old.breaks.difference_update(edits[0])
            new.breaks.difference_update(edits[1])


def _matching_units(olds: list[int], news: list[int], runs: list[Match]) -> list[tuple[int, int, int, int]]:
    """The start and stop of a range of units on each side. Two units that match the same one share a range."""
    shared = Counter(
        (bisect(olds, a + step) - 1, bisect(news, b + step) - 1) for a, b, size in runs for step in range(size)
    )
    pairs: list[tuple[int, int, int, int]] = []
    for (at, to), words in shared.items():
        if 2 * words >= min(olds[at + 1] - olds[at], news[to + 1] - news[to]):
            is_joined = pairs and (at < pairs[-1][1] or to < pairs[-1][3])
            first, _, new_first, _ = pairs.pop() if is_joined else (at, at, to, to)
            pairs.append((first, at + 1, new_first, to + 1))
    return pairs
