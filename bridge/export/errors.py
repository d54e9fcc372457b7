"""Why a result could not be saved."""

from bridge.errors import Invalid, Refused


class NowhereToSplit(Invalid):
    en = "split_by needs save_as: a folder such as out/, or a name such as out/{{value}}.xlsx."
    zh = "使用 split_by 时需要同时给出 save_as：可以是文件夹（如 out/），也可以是文件名（如 out/{{value}}.xlsx）。"


class NothingToSplitBy(Invalid):
    en = "{name} has a placeholder in braces. Give split_by, the column whose values fill it, or take the braces out."
    zh = "{name} 中含有花括号占位符。请用 split_by 指定用哪一列的值来填充，或去掉花括号。"


class NoSuchSplitColumn(Invalid):
    en = "The result has no column {column} to split by. Select it too, or choose one of: {columns}."
    zh = "结果中没有可用于拆分的 {column} 列。请把它加入查询，或从以下列中选择：{columns}。"


class SplitIntoSheets(Invalid):
    en = "split_by makes files, not sheets. For a sheet a value, run one query for each, saved as book.xlsx#Name."
    zh = "split_by 生成的是文件，不是工作表。如需每个值一个工作表，请逐个查询，并保存为 book.xlsx#名称。"


class TooManyFiles(Refused):
    en = "{column} has more than {limit:,} values, the most files that one split makes. Split a part at a time."
    zh = "{column} 列有超过 {limit:,} 个不同的值，而一次拆分最多生成这么多文件。请分批拆分。"


class NotCsv(Invalid):
    en = "This text can't be read as CSV ({reason}). Check that every quotation mark is closed."
    zh = "这段文本无法按 CSV 读取（{reason}）。请检查引号是否都已闭合。"


class UnwritableFormat(Refused):
    en = "{name} can't be written: tables are saved as .xlsx or .csv, or into an existing .xlsm. Use one of those."
    zh = "无法写入 {name}：表格只能保存为 .xlsx 或 .csv，或写入已有的 .xlsm。请改用这些格式。"


class NothingToWrite(Invalid):
    en = "There is nothing to write. Give at least one row with at least one column."
    zh = "没有可写入的内容。请至少提供一行一列。"
