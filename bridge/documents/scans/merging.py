"""One page from what is real text on it and what was recognized in its pictures."""

from dataclasses import replace

from bridge.layout.geometry import Box, bounding_box
from bridge.layout.page import Page
from bridge.ocr.result import Recognition


def merged(real: Page, recognition: Recognition, size: tuple[int, int]) -> Page:
    """`size` is that of the picture of the whole page, in pixels."""
    seen = recognition.page
    if not seen.fragments:
        is_exact = bool(real.fragments) and not real.is_scan
        return replace(real, asides=[*real.asides, *seen.asides], is_scan=False, is_recognized=not is_exact)
    asides = [*seen.asides, *real.asides]
    if not real.fragments or _is_turned(recognition):
        # A sheet that was scanned on its side shares no lines with what was stamped on it afterwards.
        return replace(seen, asides=[*asides, *(each.text for each in real.fragments)], comments=real.comments)

    xs, ys = zip(*(corner for line in recognition.lines for corner in line.corners), strict=True)
    points, written = real.box.width / size[0], bounding_box(each.box for each in seen.fragments)
    scale = points * (max(xs) - min(xs)) / written.width
    left = real.box.left + points * min(xs) - scale * written.left
    top = real.box.top + points * (min(ys) + max(ys)) / 2 - scale * written.y

    def placed(box: Box) -> Box:
        return Box(left + box.left * scale, top + box.top * scale, left + box.right * scale, top + box.bottom * scale)

    # Text is laid out in the order in which it was written, so the scan's goes after all that stands above it.
    above = max((each.order + 1 for each in real.fragments if each.box.y < placed(written).top), default=0)
    fragments = [each for each in real.fragments if each.order < above]
    fragments += [replace(each, box=placed(each.box)) for each in seen.fragments]
    fragments += [each for each in real.fragments if each.order >= above]
    return replace(
        real,
        fragments=[replace(each, order=order) for order, each in enumerate(fragments)],
        rules=[*real.rules, *map(placed, seen.rules)],
        asides=asides,
        is_scan=False,
        is_recognized=True,
    )


def _is_turned(recognition: Recognition) -> bool:
    runs = [(end[0] - start[0], end[1] - start[1]) for start, end, *_ in (line.corners for line in recognition.lines)]
    return sum(across for across, _ in runs) <= abs(sum(down for _, down in runs))
