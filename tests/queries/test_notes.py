"""Notes are few, and worded in both languages."""

from bridge.notes import Quote, listed, note, quoted
from tests.support.workbooks import workbook_of


def test_a_note_knows_which_of_its_parts_came_from_cells():
    cells = listed([quoted("{x}", "pay"), quoted("长" * 70)], total=9)
    told = note(
        "kind",
        "{file} has {rows:odd row}: {cells}.",
        "{file} 有 {rows:,} 行：{cells}。",
        file="a{b}",
        rows=1200,
        cells=cells,
    )
    assert told.text.en == f"a{{b}} has 1,200 odd rows: “{{x}}”, “{'长' * 60}…” and 7 more."
    assert told.text.zh == f"a{{b}} 有 1,200 行：“{{x}}”、“{'长' * 60}…” 等 9 项。"
    assert [part for part in told.wording.parts if isinstance(part, Quote)] == [
        Quote("a{b}"),
        Quote("{x}", "cell", "pay"),
        Quote("长" * 70, "cell"),
    ]


def test_thirty_untidy_files_take_two_routine_lines_and_one_check(desk, query):
    for number in range(1, 31):
        rows = [
            [" 007", "2025/4/1", f"¥{number}.50"],
            [],
            ["008", "2025年4月2日", "1,000.00"],
            ["合计", None, 1000.5 + number],
        ]
        desk.write(
            {f"{number}.xlsx": workbook_of([[f"部门{number}"], ["工号", "日期", "金额"], *rows, [f"注：{number}"]])}
        )
    result = query("SELECT 日期, sum(金额) FROM '*.xlsx' GROUP BY 1")
    assert (result["warnings"], len(result["notes"])) == ([], 3)
    assert len(" ".join(result["notes"])) < 500
    assert len(desk.tool("read_excel", path="1.xlsx")["notes"]) == 3
