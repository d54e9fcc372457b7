"""The search of a PDF for its source's words and figures."""

import pytest

from bridge.conversion.office.text_check import notes_on_lost_text


@pytest.mark.parametrize(
    ("texts", "printed"),
    [
        (["The office pays 1,200.50"], "THE OFﬁCE PAYS\r\n1,200.50"),
        (["本合同自双方签字之日起生效"], "本合同自双方\r\n第 1 页\r\n签字之日起生效"),
        (["110101199003071234"], "1101011990\r\n03071234"),
    ],
)
def test_text_that_is_only_set_differently_is_found(texts, printed):
    assert notes_on_lost_text(texts, printed) == []


@pytest.mark.parametrize(
    ("texts", "printed", "named"),
    [
        (["Total", "1,200.50"], "Total 1,200.05", "1,200.50"),
        (["甲方签字", "乙方签字"], "甲方签字", "乙方签字"),
        (["one", "a note on page two"], "one", "a note on page two"),
    ],
)
def test_text_that_is_lost_or_altered_is_quoted(texts, printed, named):
    [told] = notes_on_lost_text(texts, printed)
    assert (told.level, f": “{named}”. " in told.text.en) == ("warning", True)
