/**
 * Chinese for the notes of bridge/tables and bridge/charts. The first entry that fits is used.
 * {n} is a count, and {phrase} another entry; notes.ts has the other kinds of hole.
 */
const FINDING_THE_TABLE = {
  "{phrase} ({n} row(s)): {lines}": "{phrase}（{n} 行）：{lines}",
  "Above the table, left out": "表格上方的内容未计入",
  "Units under the header left out": "表头下方的单位行未计入",
  "Totals left out": "合计行未计入",
  "Repeats of the header left out": "重复的表头未计入",
  "Notes under the table left out": "表格下方的备注未计入",
  "Kept as data, but may be totals": "已计入，但可能是合计行",
  "Kept as data, but may head another table, which range can read alone": "已计入，但可能是另一张表的表头",
  "Skipped {n} empty row(s).": "跳过了 {n} 个空行。",
  "Labels merged over several rows were repeated in {n} cell(s).": "跨行合并的内容已补到 {n} 个单元格中。",
  "The sheet is empty.": "工作表是空的。",
  "There is no header, so columns are named by their letters. If there is one, give header_row.":
    "没有找到表头，各列以字母命名。如果有表头，请说明它在第几行。",
  "The header is rows {n} to {n2}, joined. If that is wrong, give header_row.":
    "表头由第 {n} 至 {n2} 行合并而成。如果不对，请说明表头在第几行。",
  "The header is row {n}. If that is wrong, give header_row (0 for none).":
    "表头在第 {n} 行。如果不对，请说明表头在第几行。",
  "Columns with values but no heading are named by their letters: {a}.": "有数据但没有列名的列以字母命名：{a}。",
  "Repeated headings were numbered: {a}.": "重复的列名已加上编号：{a}。",
  "Some rows are longer than the header. If a value holds an unquoted separator, they are shifted.":
    "有些行比表头长。如果某个值含有未加引号的分隔符，这些行会错位。",
  "Spaces around text were trimmed.": "已去掉文本首尾的空格。",
  "Marks that only protect text were removed, as in {a}.": "已去掉仅用于保护文本的符号，例如{a}。",
  "Rows that are hidden or filtered out ({n}) are included.": "隐藏或被筛选掉的 {n} 行也已计入。",
  "Hidden columns are included: {a}.": "隐藏的列也已计入：{a}。",
  "Hidden sheets: {a}.": "隐藏的工作表：{a}。",
  "This file has no sheets, so the sheet name {a} was ignored.": "此文件没有工作表，因此忽略了工作表名 {a}。",
  "The first sheet, {a}, holds little. The table may be on another.":
    "第一个工作表 {a} 内容很少，表格可能在别的工作表中。",
  "Formula results may be out of date until the file is opened and saved in Excel or WPS.":
    "公式的结果可能已过时，用 Excel 或 WPS 打开并保存后才会更新。",
  "This is rows {n} to {n2} of {n3} rows. For a total, use query_tables; add none up.":
    "模型读到的是第 {n} 至 {n2} 行，全表共 {n3} 行。",
  "This is none of {n} rows. For a total, use query_tables; add none up.": "模型没有读到数据行，全表共 {n} 行。",
  "Formulas: {list}": "公式：{list}",
};

const TYPING_A_COLUMN = {
  "Column “{a}”: {phrase}": "“{a}”列：{phrase}",
  "codes or ids, kept as text.": "是编号或代码，按文本处理。",
  "text was converted, such as “{a}” to {b}.": "文本已转换，例如“{a}”读作 {b}。",
  "shown as percentages, so {a} appears as {b}%.": "以百分比显示，{a} 即 {b}%。",
  "“{a}” was read with {phrase}, like {phrase2}.": "参照{phrase2}，“{a}”按{phrase}读取。",
  "its other cells": "本列其他单元格",
  "other columns": "其他列",
  "a decimal point": "句点为小数点",
  "a decimal comma": "逗号为小数点",
  "the year first": "年在前",
  "the month first": "月在前",
  "the day first": "日在前",
  "“{a}” is ambiguous ({readings}). A comma was read as thousands, a point as decimals; tell the user.":
    "“{a}”有歧义（{readings}）。已把逗号当作千位分隔符，句点当作小数点。",
  "“{a}” is ambiguous ({readings}), so it stays text. Ask which is meant.":
    "“{a}”有歧义（{readings}），因此仍按文本处理。请说明是哪一种。",
  "{n} cell(s) with no usable value ({a}).": "{n} 个单元格没有可用的值（{a}）。",
  "a workbook keeps {n} digits of a number, so the last digits of longer ones may be lost.":
    "工作簿中的数字只保留 {n} 位，更长的数字末几位可能已丢失。",
  "“{a}” may be a long number that Excel shortened. Only the original has its digits.":
    "“{a}”可能是被 Excel 缩写的长数字，完整的数字只能从原始数据中找回。",
  "typed as text, though it has {n} number(s).": "按文本处理，但其中有 {n} 个数字。",
  "typed as text, though it has {n} date(s).": "按文本处理，但其中有 {n} 个日期。",
  "these may be dates that lost their format, in which case {a} is {b}.": "可能是丢了格式的日期，若是，{a} 即 {b}。",
  "it mixes the units {a}, so its numbers can't simply be added.": "混用了单位 {a}，不能直接相加。",
  "it mixes spellings ({a}); check the values.": "写法不统一（{a}），请核对。",
  "not a {phrase} in {n} cell(s) ({a}), kept as found.": "{n} 个单元格不是{phrase}（{a}），已保留原样。",
  "numbers with many digits are given as text, so that none is rounded.": "位数很多的数字以文本给出，以免被舍入。",
  number: "数字",
  boolean: "逻辑值",
  date: "日期",
  datetime: "日期和时间",
  time: "时间",
  duration: "时长",
};

const QUERYING = {
  "Only the sheet {a} was read, of {b}.": "只读取了工作表 {a}（共有 {b}）。",
  "Column “{a}” is missing from {n} table(s) of {n2} ({list}), and is NULL in their rows.":
    "{n2} 张表中有 {n} 张没有“{a}”列（{list}），它们的行在此列为空。",
  "a cell that is not a {phrase} is NULL, so sums, counts, averages and joins leave it out. Its text is in {a}.":
    "不是{phrase}的单元格视为空，不参与求和、计数、平均和匹配。其原文在 {a} 列中。",
  "time zones were dropped, so each time is as its own clock showed it.": "已去掉时区，各时间均为其当地时间。",
  "its numbers differ so much in size that a sum keeps {n} digits.": "数值大小相差悬殊，求和只保留 {n} 位有效数字。",
  "{a} matches {b}, but was left out because the result goes there.": "{a} 符合 {b}，但它用于保存结果，因此未计入。",
  "{a} was left out because the result goes there.": "{a} 用于保存结果，因此未计入。",
  "There are {n} more notes, which read_excel gives by file.": "另有 {n} 条说明，逐个读取文件即可看到。",
};

const CHARTING = {
  "Each value of “{a}” is a series.": "“{a}”的每个值是一个系列。",
  "With no ORDER BY, the labels were sorted by {phrase}.": "查询未指定顺序，已按{phrase}排序。",
  name: "名称",
  size: "大小",
  "Not drawn: {n} row(s) with no “{a}” to place on the axis.": "有 {n} 行缺少“{a}”，没有画出。",
  "Left as gaps, not zeros: {n} value(s) missing or not a number.": "有 {n} 个值缺失或不是数字，图中留空，不当作 0。",
};

const COMPARING = {
  "Only the sheet {a} was compared, of {b}.": "只比较了工作表 {a}（共有 {b}）。",
  "Only values were compared. Formulas are too when both files are .xlsx or .xlsm.":
    "只比较了值。两个文件都是 .xlsx 或 .xlsm 时才会比较公式。",
  "In the second file, {phrase}": "第二个文件中，{phrase}",
  "In sheet {a}, {phrase}": "工作表 {a} 中，{phrase}",
  "the columns are in another order. They were matched by heading.": "列的顺序不同，已按列名对应。",
  "rows are in another order. If order does not matter, compare again with a key.":
    "行的顺序不同。如果顺序无关紧要，可以指定按哪一列对应，再比较一次。",
  "{a} has formulas that are not yet calculated, so their results are unknown.": "{a} 中有尚未计算的公式，其结果未知。",
  "Repeated or blank: {n} key(s) ({list}). Of those rows, identical ones count as unchanged and the rest as removed or added. To match them, add a column to the key.":
    "用于对应的值有 {n} 个重复或为空（{list}）。这些行中，完全相同的算作未变，其余算作删除或新增。多指定一列即可对应上。",
};

const EDITING = {
  "Calculated {n} formula(s).": "已计算 {n} 个公式。",
  "Not yet calculated: {n} formula(s), because {phrase}. They get their results when the file is opened and saved in Excel or WPS.":
    "有 {n} 个公式尚未计算，因为{phrase}。用 Excel 或 WPS 打开并保存后即有结果。",
  "they, or formulas that they rest on, use something that Deskhand does not calculate":
    "它们或其引用的公式用到了 Deskhand 不能计算的功能",
  "Deskhand's engine did not reproduce the results stored in this workbook":
    "Deskhand 算出的结果与工作簿中原有的不一致",
  "they rest on over {n} cells": "它们引用的单元格超过 {n} 个",
  "The cells held these values already.": "这些单元格本来就是这些值。",
  "Formulas were overwritten: {list}.": "以下公式已被覆盖：{list}。",
  "Written as text, since a cell would alter it: {list}.": "为免被单元格改变，已写为文本：{list}。",
  "Written as text, since it was given in quotes: {list}. Give a number without them, and a formula as {a}.":
    "因带有引号，已写为文本，而不是数字或公式：{list}。",
  "Hidden, and still so: {list}.": "原本隐藏，现在仍然隐藏：{list}。",
  "Added sheet {a}.": "已添加工作表 {a}。",
  "Formatted {a}.": "已设置 {a} 的格式。",
  "The table {a} now covers {b}.": "表 {a} 的范围现在是 {b}。",
  "No sheet was named, so {a} was changed, of {list}.": "未指定工作表，因此修改了 {a}（共有 {list}）。",
  "The query gave no rows, so none were written.": "查询没有结果，因此没有写入。",
  "Appended {n} row(s) to {a}, from row {n2}.": "已在 {a} 中从第 {n2} 行起追加 {n} 行。",
  "Row {n} and those under it moved down by {n2}, and references follow them.":
    "第 {n} 行及以下各行下移了 {n2} 行，引用已随之调整。",
  "Whole rows moved, so what stands beside the table has a gap there.":
    "移动的是整行，因此表格旁边的内容在该处出现空行。",
  "The new rows follow the last group of records, under the total in row {n}.":
    "新行接在最后一组记录之后，位于第 {n} 行的合计下方。",
  "Row {n} and those under it were not taken for part of the table.": "第 {n} 行及以下各行未被视为表格的一部分。",
  "These formulas' ranges still end above the new rows: {list}.": "以下公式的范围不包含新行：{list}。",
  "These totals are typed, not formulas, so they leave out the new rows: {list}.":
    "以下合计是手工输入的，不是公式，因此不包含新行：{list}。",
  "Not filled down, since a range without $ would slip: {list}.": "没有向下填充，因为不带 $ 的范围会错位：{list}。",
  "{a}, directly under the result, is as it was. If it is left from a longer result, clear it. A range in at, such as {b}, is emptied first.":
    "紧挨在结果下方的 {a} 保持原样。如果它是上次较长的结果留下的，请清除。",
  "Pivot tables show their old figures until they are refreshed in Excel or WPS.":
    "数据透视表仍是旧数字，需要在 Excel 或 WPS 中刷新。",
  "This is a copy of {a} with its values and merged cells. Its formulas, formats and charts were not copied.":
    "这是 {a} 的副本，只含值和合并单元格，不含公式、格式和图表。",
};

const WRITING = {
  "Replaced the cells of sheet {a}.": "已替换工作表 {a} 的单元格。",
  "Sheet {a} is hidden, and stays so.": "工作表 {a} 原本隐藏，现在仍然隐藏。",
  "No sheet was named and the workbook has several, so {a} was used.":
    "工作簿有多个工作表，而未指定哪一个，因此使用了 {a}。",
  "A CSV file has no sheets, so the sheet name {a} was ignored.": "CSV 文件没有工作表，因此忽略了工作表名 {a}。",
  "Removed with the old cells: {phrases}.": "随旧单元格一并移除：{phrases}。",
  "The sheet's {phrases} stay where they were; check that they suit the new cells.":
    "工作表的{phrases}仍在原位，请检查是否适合新内容。",
  "merged cells": "合并单元格",
  "conditional formats": "条件格式",
  "validation rules": "数据验证",
  links: "链接",
  sparklines: "迷你图",
  "charts and pictures": "图表和图片",
  comments: "批注",
  "what a cell would alter, such as “{a}”, was written as text.": "会被单元格改变的值已写为文本，例如“{a}”。",
  "broken characters were replaced with {a}.": "损坏的字符已替换为 {a}。",
  "lists and objects were written as JSON text.": "列表和对象已写为 JSON 文本。",
  "{a} is not a number that a cell can hold, so it was written as text.": "单元格无法存放数字 {a}，已写为文本。",
  "Text that Excel would run as a formula was given a leading apostrophe.":
    "会被 Excel 当作公式的文本，前面已加上单引号。",
  "Codes are written in full, but Excel shortens them when it opens a CSV file; .xlsx keeps them.":
    "编号已完整写入，但 Excel 打开 CSV 文件时会把它们缩短；存为 .xlsx 则不会。",
};

export const PHRASEBOOK: Record<string, string> = {
  ...FINDING_THE_TABLE,
  ...TYPING_A_COLUMN,
  ...QUERYING,
  ...CHARTING,
  ...COMPARING,
  ...EDITING,
  ...WRITING,
  "{list}: {phrase}": "{list}：{phrase}", // A note on some of several files, or on some cells.
};
