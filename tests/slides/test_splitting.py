"""Where the slides of some Markdown begin, in the ways that models and people mark them."""

import pytest

from bridge.slides.writing.splitting import split_into_slides


@pytest.mark.parametrize(
    ("markdown", "slides"),
    [
        ("# T\n## A\ntext\n---\n## B", [(1, "T", ""), (2, "A", "text"), (2, "B", "")]),
        ("# T\n## Sub\n---\n## A", [(1, "T", "Sub"), (2, "A", "")]),
        ("# T\n## Sub\nAnn\n---\n# A\n- a\n---\n# End\nBye", [(1, "T", "Sub Ann"), (2, "A", "- a"), (1, "End", "Bye")]),
        ("Acme\n# T\nAnn", [(1, "T", "Acme Ann")]),
        ("T\n===\n\nA\n----\ntext", [(1, "T", ""), (2, "A", "text")]),
        (
            "# T\n---\n**A**\n- a\n---\n### B\n---\nmore",
            [(1, "T", ""), (2, "A", "- a"), (2, "B", ""), (2, "B", "more")],
        ),
        ("```markdown\n# T\n## A\n```\n", [(1, "T", ""), (2, "A", "")]),
        ("---\nstyle: |\n  h1 {}\n---\n# T\n<center>Ann</center>", [(1, "T", "Ann")]),
        ("# 总结\n[TOC]\n## 1. 成绩", [(1, "总结", ""), (2, "目录", "- 1\\. 成绩"), (2, "1. 成绩", "")]),
    ],
)
def test_slides_are_found_however_they_are_marked(markdown, slides):
    found = split_into_slides(markdown, has_cover=False)
    assert [(each.level, each.title, " ".join(filter(None, each.body))) for each in found] == slides
