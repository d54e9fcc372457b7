"""How much one call may write."""

from dataclasses import dataclass

from bridge.language import Text
from bridge.word.errors import OverTheLimit


@dataclass(frozen=True)
class Limit:
    most: int
    what: Text

    def check(self, amount: float) -> None:
        if amount > self.most:
            raise OverTheLimit(limit=self.most, what=self.what)


COLUMNS = Limit(63, Text("columns in a Word table", "列/每个 Word 表格"))
MARKDOWN = Limit(1_000_000, Text("characters of Markdown", "个 Markdown 字符"))
TEMPLATE_MB = Limit(200, Text("MB in an unpacked template", "MB/解压后的模板"))
COMBINED_MB = Limit(500, Text("MB of XML in one document", "MB XML/每份文档"))
DOCUMENTS = Limit(5000, Text("documents", "份文档"))
