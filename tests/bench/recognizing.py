"""How many amounts of generated scans are read exactly, how many of the rest are flagged, and how long a page takes."""

import math
import os
import re
from collections import Counter
from dataclasses import replace
from functools import partial

from bridge.job import Job
from bridge.ocr.recognition import recognize
from bridge.passages.text import UNSURE
from tests.bench.timing import medians
from tests.support.scans import Scanner, contract, form, invoice, scanned, statement

KINDS = [
    statement,
    invoice,
    partial(statement, ruled=False),
    contract,
    statement,
    form,
    partial(statement, ruled=False),
]
FIRST_SEED = 9000  # The limits in bridge/ocr were chosen on lower seeds.
SETS = {
    "150 to 300 dpi, noise, tilt, stamps": (Scanner.usual, 84),
    "the same in grey, stamps too": (lambda seed: replace(Scanner.usual(seed), is_grey=True), 14),
    "100 dpi, heavy blur": (Scanner.poor, 14),
    "clean": (lambda seed: Scanner(seed=seed), 14),
}
_NUMBER = re.compile(rf"([-(]?\d(?:[\d,.-]*\d)?\)?)({re.escape(UNSURE)})?")


def measure(workspace, server):
    for name, (scanner_of, pages) in SETS.items():
        counts = Counter()
        for seed in range(FIRST_SEED, FIRST_SEED + pages):
            paper, scanner = paper_of(seed), scanner_of(seed)
            counts.update(each[:3] for each in outcomes(paper, scanner, recognize(scanned(paper, scanner), Job())))
        for kind in ("amounts", "dates and other numbers"):
            yield f"OCR of {pages} pages ({name}), {kind}: {summary(counts, kind)}"
    yield from _speed()


def paper_of(seed):
    return KINDS[seed % len(KINDS)](seed, ("zh", "en")[seed % 2])


def outcomes(paper, scanner, recognition):
    """For each printed number: its kind, whether it was read exactly in its place, and whether it is flagged."""
    for printed in paper.printed:
        (x, y), half = paper.middle_of(printed), paper.width_of(printed.text, printed.size) / 2
        places = [scanner.place_of(x + half * step / 10, y) for step in range(-9, 10)]
        read = " ".join(line.text for line in recognition.lines if any(_covers(line.corners, at) for at in places))
        found = dict(_NUMBER.findall(read))
        for number, _ in _NUMBER.findall(printed.text):
            kind = "amounts" if number in paper.amounts else "dates and other numbers"
            yield kind, number in found, bool(found.get(number, UNSURE in read)), number, read


def summary(counts, kind):
    right, wrong = (counts[kind, is_exact, False] + counts[kind, is_exact, True] for is_exact in (True, False))
    return (
        f"{right} of {right + wrong} exact ({right / (right + wrong):.2%}); {counts[kind, False, True]} of the other "
        f"{wrong} flagged; {counts[kind, True, True]} right ones flagged ({counts[kind, True, True] / right:.1%})"
    )


def _covers(corners, point):
    sides = zip(corners, [*corners[1:], corners[0]], strict=True)
    return all((x2 - x1) * (point[1] - y1) >= (y2 - y1) * (point[0] - x1) for (x1, y1), (x2, y2) in sides)


def _speed():
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    from rapidocr import RapidOCR

    bare, times = RapidOCR(params={"Global.log_level": "error"}), []
    for seed in range(FIRST_SEED, FIRST_SEED + len(KINDS)):
        picture = scanned(paper_of(seed), Scanner.usual(seed))
        times.append(medians(3, partial(recognize, picture, Job()), partial(bare, picture)))
    ours, theirs = map(math.fsum, zip(*times, strict=True))
    yield (
        f"OCR of a page: {ours / len(times):.1f} s, {ours / theirs:.2f}x bare rapidocr; "
        f"{max(one / other for one, other in times):.2f}x at worst, of {len(times)} pages"
    )
