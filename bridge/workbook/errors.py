"""Why a workbook could not be written."""

from bridge.errors import Invalid, Refused


class TooMuchForASheet(Invalid):
    en = "A sheet holds 1,048,575 rows under its header and 16,384 columns, not {rows:,} by {columns:,}. Save as .csv."
    zh = "工作表最多容纳 1,048,575 行数据和 16,384 列，放不下 {rows:,} 行 {columns:,} 列。请保存为 .csv。"


class TextTooLong(Invalid):
    en = "A text in column {column} is longer than the 32,767 characters that a cell holds. Split it, or save as .csv."
    zh = "{column} 列中有文本超过单元格 32,767 个字符的上限。请拆分，或保存为 .csv。"


class BadSheetName(Invalid):
    en = "“{sheet}” can't name a sheet. Use 1 to 31 characters, none of \\ / ? * [ ] :, and no ' at either end."
    zh = "“{sheet}”不能用作工作表名称。请使用 1 到 31 个字符，不含 \\ / ? * [ ] :，且首尾不能是 '。"


class UnsafeWorkbook(Refused):
    en = "{name} can't be changed safely, because {reason}. Write to a new file instead."
    zh = "无法安全地修改 {name}，因为{reason}。请改为写入新文件。"


class UnsafeSheet(Refused):
    en = "The sheet {sheet} can't be replaced safely, because {reason}. Write to a new sheet instead."
    zh = "无法安全地替换工作表 {sheet}，因为{reason}。请改为写入新的工作表。"


class TooHeavyForASheet(Invalid):
    en = "This is more than the {limit} that one written sheet may hold. Save as .csv, or select fewer columns."
    zh = "数据量超过单个工作表 {limit} 的写入上限。请保存为 .csv，或减少列数。"
