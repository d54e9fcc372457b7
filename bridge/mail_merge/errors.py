"""Why a template could not be filled from a query."""

from bridge.errors import Invalid, Refused


class NeedsOneSource(Invalid):
    en = "Give either markdown, the document's text, or template, a file to fill in."
    zh = "请提供 markdown（文档内容）或 template（要填写的模板文件），二者取其一。"


class NeedsQuery(Invalid):
    en = "A template, group_by or a path with braces needs sql. For one document: SELECT 'Ada' AS name."
    zh = "使用模板、group_by 或带花括号的路径时需要提供 sql。只生成一份时可写：SELECT '张三' AS 姓名。"


class NotDocx(Refused):
    en = "{name} can't be written: documents are saved as .docx. Word or WPS can then save one as PDF."
    zh = "无法写入 {name}：文档只能保存为 .docx。之后可用 Word 或 WPS 另存为 PDF。"


class OverTheTemplate(Refused):
    en = "{name} is the template, which is never written over. Choose another path."
    zh = "{name} 是模板本身，不能被覆盖。请另选路径。"


class SecretTemplate(Refused):
    en = "{name} is a file for passwords or keys, so it is not made into a document."
    zh = "{name} 是存放密码或密钥的文件，不能用来生成文档。"


class NoPlaceholders(Invalid):
    en = "The text has no placeholder for the query to fill. Write one as {{{{column}}}}, for any of: {columns}."
    zh = "文中没有可供查询结果填写的占位符。请按 {{{{列名}}}} 的形式写入，可用的列：{columns}。"


class NoSuchColumn(Invalid):
    en = "The query has no column for {missing}, so nothing was written. Name one for each with AS. It has: {columns}."
    zh = "查询结果中没有与 {missing} 对应的列，因此未写入任何文件。请用 AS 为其各命名一列。现有的列：{columns}。"


class PartOfAFen(Invalid):
    en = (
        "{placeholder} spells out whole fen, but the amount has more decimals in {rows:,} of the rows, so nothing was "
        "written. Round it in the query: round(x, 2)."
    )
    zh = "{placeholder} 只能写到分，但有 {rows:,} 行的金额超过两位小数，未写入文件。请在查询中用 round(x, 2) 舍入。"


class DiffersWithinDocument(Invalid):
    en = (
        "The rows that group_by puts in one document differ in {names}, which is not in a table row that could "
        "repeat. Group by a column that tells the documents apart, or total it with sum(x) OVER (PARTITION BY …)."
    )
    zh = (
        "group_by 归入同一份文档的各行在 {names} 上取值不同，而它不在可重复的表格行中。"
        "请改用能区分各份文档的列分组，或用 sum(x) OVER (PARTITION BY …) 求合计。"
    )


class NothingRepeats(Invalid):
    en = (
        "group_by puts several rows in one document, but no table row has a placeholder in which they differ, "
        "so some would not show. Add such a row, or select one row for each document."
    )
    zh = (
        "group_by 把多行归入同一份文档，但没有哪个表格行含有能区分它们的占位符，部分行将无法显示。"
        "请添加这样的表格行，或让每份文档只对应一行。"
    )
