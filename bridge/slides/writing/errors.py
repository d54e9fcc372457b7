"""Why slides could not be made. Each is named by its heading's place in the Markdown, which quotes no value."""

from bridge.errors import Invalid


class NoSlides(Invalid):
    en = "The Markdown makes no slide. Write # for the title slide, and ## before each slide's title."
    zh = "Markdown 中没有幻灯片。请用 # 写封面标题，用 ## 写每页的标题。"


class TooMuch(Invalid):
    en = "One call can write at most {most:,} {what}. Sum the rows up in the query, or make several decks."
    zh = "一次最多写入 {most:,} {what}。请在查询中汇总，或分成几份演示文稿。"


class NoLayouts(Invalid):
    en = "The template has no slide layouts. Save it again in PowerPoint or WPS, or leave it out."
    zh = "模板中没有幻灯片版式。请用 PowerPoint 或 WPS 重新保存，或不使用模板。"


class TitleTooLong(Invalid):
    en = "Title {number} of the Markdown does not fit its slide even in small type. Shorten it."
    zh = "Markdown 中的第 {number} 个标题即使缩小字号也放不下。请缩短。"


class DoesNotFit(Invalid):
    en = (
        "Under title {number} of the Markdown, a table's row or a figure is too large for a slide even in small type. "
        "Shorten it, or write it as text."
    )
    zh = "Markdown 第 {number} 个标题下，有表格行或数字即使缩小字号也放不下。请缩短，或改写成正文。"
