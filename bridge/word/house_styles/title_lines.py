"""Where a long Chinese title wraps. It is given a width, since a typed break would get in the way of a search."""

import re
from itertools import accumulate, pairwise

from bridge.cells.display import text_width

# The usual words of titles. Those between them are taken to have two characters each, as most do.
_WORD = re.compile(
    r"[《（“]*(?:[\dA-Za-z.\-—]+(?:年度|学年|[年月日号届])?|第.{1,3}?[届次批期]|[上下]半年|人民政府|有限公司"
    r"|进一步|办公[室厅]|委员会|高质量|中小学生?|[一-鿿]{2}[化性]|关于|印发|转发|开展|做好|加强|组织|召开|推进|实施|工作|管理"
    r"|方案|办法|通知|报告|请示|意见|以及|[和与及暨的、，])[》）”]*的?"
)
_CANNOT_BEGIN_A_LINE = "》）”、，的"
_SHORTEST_LINE = 8


def line_width(title: str, room: int) -> int:
    """The width at which it wraps between words, into lines of like length. Widths are in half characters."""
    ends, faults = list(accumulate(map(text_width, title), initial=0)), _faults_of_breaks(title)

    def fault(width: int) -> float:
        starts = [0]
        for at, end in enumerate(ends[1:]):
            if end - ends[starts[-1]] > width:
                starts.append(at)
        last = ends[-1] - ends[starts[-1]]
        return sum(faults[at] + 1 for at in starts[1:]) + (width - last) / 24 + 3 * (last < _SHORTEST_LINE)

    return min(range(max(2, room // 2), room + 1), key=fault, default=room)


def _faults_of_breaks(title: str) -> list[float]:
    """How bad a break before each character would be."""
    faults = [3.0] * (len(title) + 1)
    for (_, start), (end, _) in pairwise([(0, 0), *(each.span() for each in _WORD.finditer(title)), (len(title), 0)]):
        for at in range(start + 2, end - 1, 2):
            faults[at] = 1.5 if (end - start) % 2 else 0.4
        faults[start] = faults[end] = 0
    for at, character in enumerate(title):
        if character in _CANNOT_BEGIN_A_LINE or title[at - 1] in "《（“":
            faults[at] = 5
    return faults
