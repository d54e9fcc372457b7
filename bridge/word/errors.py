"""Why a document could not be written."""

from bridge.errors import Invalid, Refused


class NotATemplate(Invalid):
    en = "{name} is not a .docx file inside: it may have macros. Open it in Word or WPS and save it as a plain .docx."
    zh = "{name} 实际上不是 .docx 文件，可能带有宏。请用 Word 或 WPS 另存为普通的 .docx。"


class MergeRule(Invalid):
    en = "The template has the mail-merge rule {rule}, which only Word can follow. Put a placeholder in its place."
    zh = "模板中含有邮件合并规则 {rule}，只有 Word 才能执行。请把它换成占位符。"


class CannotCombine(Invalid):
    en = (
        "The template holds a chart, SmartArt or an embedded file, which can't be repeated in one document. "
        "Put a placeholder in the path, for a file each."
    )
    zh = "模板中含有图表、SmartArt 或嵌入的文件，无法在同一份文档中重复。请在路径中加入占位符，分别生成文件。"


class CannotCountPages(Invalid):
    en = (
        "The template has several sections and prints its number of pages, which in one document would count "
        "everyone's. Put a placeholder in the path, for a file each."
    )
    zh = "模板有多个节且印有总页数，合并成一份文档后会把所有人的页数都算上。请在路径中加入占位符，分别生成文件。"


class OverTheLimit(Refused):
    en = "That is more than the limit of {limit:,} {what}. Do a part at a time."
    zh = "超过了上限（{limit:,} {what}）。请分批处理。"
