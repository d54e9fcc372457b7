"""Totals, serial numbers and the numbers of clauses, which people type and Word does not keep right."""

import docx
import pytest

from tests.support.contracts import drop_unused_styles
from tests.support.revisions import settled
from tests.support.tracked import redline
from tests.support.word import add_table, bytes_of, document_of, rows_of

QUOTATION = """序号|名称|数量|单价（元）|金额（元）
1|复印纸|20|25.00|500.00
2|打印机|2|1,800.00|3,600.00
合 计||22||¥4,100.00
人民币（大写）：肆仟壹佰圆整||||"""
INVOICE = "Item|Amount\nDesign|$1,000.00\nHosting|$200.00\nSubtotal|$1,200.00\n{}|$240.00\nTotal due|{}"


def step(action, **fields):
    return {"action": action, **fields}


def a_file(*lines, table=None):
    drop_unused_styles(document := document_of(*lines))
    if table:
        add_table(document, [row.split("|") for row in table.splitlines()])
        document.add_paragraph()
    return bytes_of(document)


def run(desk, content, *steps, **arguments):
    """The file as it then is, and the warnings."""
    desk.write({"a.docx": content})
    result = desk.perform("edit_document", path="a.docx", steps=list(steps), **arguments)
    return docx.Document(desk.root / "a.docx"), " ".join(result.get("warnings", []))


def lines_of(document):
    return ["|".join(row) for row in rows_of(document.tables[0])]


def test_a_new_row_is_spelled_numbered_and_added_to_the_total(desk):
    new = step("insert_rows", after="复印纸", rows=[{"名称": "硒鼓", "数量": 3, "单价": 410.5, "金额": 1231.5}])
    document, warnings = run(desk, a_file("合同总价为4100元。", table=QUOTATION), new)
    assert lines_of(document)[2:] == [
        "2|硒鼓|3|410.50|1,231.50",
        "3|打印机|2|1,800.00|3,600.00",
        "合 计||25||¥5,331.50",
        "人民币（大写）：伍仟叁佰叁拾壹元伍角整||||",
    ]
    assert "also stated here, and was not changed: paragraph 1" in warnings


def test_steps_quote_the_table_as_it_was_read_and_its_new_figures_are_tracked(desk):
    steps = step("insert_rows", rows=["硒鼓", 1, 9, 9]), step("delete_rows", row=1), step("delete_rows", row=2)
    run(desk, content := a_file(table=QUOTATION), *steps, track_changes=True)
    assert "[-¥4,100.00-]{+¥9.00+}" in redline(path := desk.root / "a.docx")
    assert settled(path, "reject") == settled(content, "reject")


@pytest.mark.parametrize(
    ("table", "row", "last_rows", "warned_of"),
    [
        (INVOICE.format("VAT 20%", "$1,440.00"), "Help|300", "$300.00 $1,500.00 $300.00 $1,800.00", ""),
        (INVOICE.format("Discount", "$960.00"), "Help|300", "$300.00 $1,500.00 $240.00 $1,260.00", ""),
        (INVOICE.format("Tax", "$1,440.00"), "Help|300", "$1,500.00 $240.00 $1,440.00", "“$240.00”, “$1,440.00”"),
        ("Ware|Preis\nTisch|1.200,00 €\nSumme|1.200,00 €", "Stuhl|80.5", "80,50 € 1.280,50 €", ""),
        ("事项|金额\n打车|30\n合计|30", "午餐|12.5", "12.5 42.5", ""),
        ("事项|金额\n合计|70\n打车|30\n午餐|40", "住宿|300", "370 30 40 300", ""),
        ("事项|金额\n打车|30\n其中：夜间|10\n午餐|40\n合计|70", "住宿|300", "370", ""),
        ("姓名|得分\n甲|80\n乙|90\n平均分|85.0", "丙|90", "86.7", ""),
        ("事项|金额\n打车|30\n午餐|40\n合计：柒拾元整（¥70）|", "住宿|300", "合计：叁佰柒拾元整（¥370）", ""),
        ("Firm|Since\nAcme|2020\nTotal Energies|2021", "Bolt|2023", "2021", "“2021”"),
        ("事项|金额\n打车|30\n午餐|40\n合计|90", "住宿|300", "300 90", "“90”"),
        ("事项|金额\n打车|30\n午餐|40\n合计|70", "设备|1.2万", "1.2万 70", "“70”"),
        ("Item|Cost\nTaxi|$30\nTotal|$30", "Hotel|€90", "€90 $30", "“$30”"),
    ],
)
def test_a_total_is_worked_out_as_the_old_one_was_or_else_left_with_a_warning(desk, table, row, last_rows, warned_of):
    document, warnings = run(desk, a_file(table=table), step("insert_rows", rows=row.split("|")))
    assert " ".join(value or label for label, value in rows_of(document.tables[0])).endswith(last_rows)
    assert warned_of in warnings if warned_of else not warnings


@pytest.mark.slow
def test_subtotals_follow_a_moved_row_and_ids_are_not_serial_numbers(desk):
    table = "工号|姓名|金额\n1|甲|100\n2|乙|300\n小计||400\n3|丙|600\n小计||600\n总计||1000"
    document, _ = run(desk, a_file(table=table), step("move", row="甲", after="丙"))
    assert lines_of(document)[1:] == ["2|乙|300", "小计||300", "3|丙|600", "1|甲|100", "小计||700", "总计||1000"]


@pytest.mark.parametrize(
    "data",
    [
        {"sql": "SELECT 名称, sum(n) 数量, max(p), sum(n * p) 金额 FROM 's.csv' GROUP BY ROLLUP (1) ORDER BY 4"},
        {"rows": [["名称", "单价", "数量", "金额"], ["胶水", 2.5, 4, 10], ["硒鼓", 410, 3, 1230]], "table": 1},
    ],
)
@pytest.mark.slow
def test_new_data_takes_the_place_of_the_records(desk, data):
    desk.write({"s.csv": "名称,n,p\n硒鼓,3,410\n胶水,4,2.5\n"})
    document, _ = run(desk, a_file(table=QUOTATION), step("set_data", **data))
    assert lines_of(document)[1:4] == ["1|胶水|4|2.50|10.00", "2|硒鼓|3|410.00|1,230.00", "合 计||7||¥1,240.00"]


@pytest.mark.slow
def test_an_amount_with_a_cell_for_each_digit_is_not_added_digit_by_digit(desk):
    content = a_file(table="事项|十|元|角|分\n打车|1|8|0|0\n合计|1|8|0|0")
    document, warnings = run(desk, content, step("insert_rows", rows=["午餐", 2, 5, 0, 0]))
    assert lines_of(document)[-1] == "合计|1|8|0|0"
    assert "Not recalculated" in warnings


@pytest.mark.slow
def test_a_rate_is_worked_out_from_the_new_sums_and_accepted_with_the_row(desk):
    content = a_file(table="地区|销售额|目标|完成率\n华东|90|100|90.0%\n华南|60|50|120.0%\n合计|150|150|100.0%")
    steps = step("insert_rows", rows=["华北", 10, 50, "20.0%"]), step("accept_changes")
    assert lines_of(run(desk, content, *steps, track_changes=True)[0])[-1] == "合计|160|200|80.0%"


@pytest.mark.slow
def test_a_query_under_a_heading_in_ten_thousands_is_warned_of_and_its_row_reported_once(desk):
    desk.write({"a.docx": a_file(table="序号|地区|金额（万元）\n1|华东|12")})
    new = step("insert_rows", sql="SELECT '华南' 地区, 80000 金额")
    result = desk.perform("edit_document", path="a.docx", steps=[new])
    assert "under “金额（万元）” as they were" in result["warnings"][0]
    assert [(each["change"], each["after"][:10]) for each in result["changes"]] == [("added", "| 2 | 华南 |")]


def test_a_total_that_a_step_sets_stays(desk):
    steps = step("delete_rows", row="午餐"), step("replace", old="70", new="25")
    assert lines_of(run(desk, a_file(table="事项|金额\n打车|30\n午餐|40\n合计|70"), *steps)[0])[-1] == "合计|25"


CLAUSES = (
    "第一章 总则",
    "第一条 期限三年。",
    "第二条 试用",
    "2.1 两个月。",
    "第二章 报酬",
    "第三条 见第二条。",
    "甲方（盖章）：",
)


def test_the_first_wrong_number_is_named_unless_a_later_step_mends_it(desk):
    gone = step("delete", section="第二条")
    assert "is “第三条” (paragraph 4), which should be “第二条”" in run(desk, a_file(*CLAUSES), gone)[1]
    assert not run(desk, a_file(*CLAUSES), gone, step("insert", after="第一条", text="第二条 地点"))[1]


def test_a_clause_with_no_place_goes_before_the_signatures(desk):
    document, warnings = run(desk, a_file(*CLAUSES), step("insert", text="第四条 一式两份。"))
    assert ([each.text for each in document.paragraphs[-2:]], warnings) == (["第四条 一式两份。", CLAUSES[-1]], "")


def test_renumbering_takes_subclauses_along_and_says_where_a_number_is_cited(desk):
    document, warnings = run(desk, a_file(*CLAUSES), step("delete", section="第一条"), step("renumber"))
    assert [each.text for each in document.paragraphs[1:5]] == [
        "第一条 试用",
        "1.1 两个月。",
        "第二章 报酬",
        "第二条 见第二条。",
    ]
    assert "cited here" in warnings
    assert "out of order" not in warnings


@pytest.mark.parametrize(
    ("typed", "right"),
    [
        ("一、 （一） （二） 三、 （二） （三）", "一、 （一） （二） 二、 （一） （二）"),
        ("一、 1. 2. 二、 4. 5. 三、 6.", "一、 1. 2. 二、 3. 4. 三、 5."),
        ("1. 2. 2. 另： 1. 3.", "1. 2. 3. 另： 1. 2."),
        ("第一条 第三条 附件 第一条 第二条", "第一条 第二条 附件 第一条 第二条"),
        ("第十九条 第十九条 第二十条", "第十九条 第二十条 第二十一条"),
        ("1. (a) (c) 2. (a)", "1. (a) (b) 2. (a)"),
        ("1. (a) (i) (ii) (b)", "1. (a) (i) (ii) (b)"),
        ("I. III. IV.", "I. II. III."),
    ],
)
@pytest.mark.slow
def test_each_list_is_renumbered_by_itself(desk, typed, right):
    document, _ = run(desk, a_file(*(f"{label} Words" for label in typed.split())), step("renumber"))
    assert [each.text.split()[0] for each in document.paragraphs] == right.split()


@pytest.mark.parametrize("data", [{"sql": "FROM 's.csv'"}, {"rows": [["地区", "9月", "10月"], ["华东", 20, 30]]}])
def test_headings_of_periods_move_on_with_the_data(desk, data):
    desk.write({"s.csv": "地区,9月,10月\n华东,20,30\n"})
    document, _ = run(
        desk, a_file(table="地区|8月（元）|9月（元）\n华东|10|20\n华南|1|2\n合计|11|22"), step("set_data", **data)
    )
    assert lines_of(document) == ["地区|9月（元）|10月（元）", "华东|20|30", "合计|20|30"]


@pytest.mark.parametrize("is_tracked", [False, True])
def test_a_price_that_no_longer_agrees_with_its_capitals_is_a_warning(desk, is_tracked):
    content = a_file("第3条 总价为人民币壹万元整（¥10,000.00），30日内付清。")
    figure, capitals = step("replace", old="10,000.00", new="12,000.00"), step("replace", old="壹万", new="壹万贰仟")
    term = step("replace", old="30日", new="45日")
    warned = [
        "now differ" in run(desk, content, *steps, track_changes=is_tracked)[1]
        for steps in ([figure], [capitals], [figure, capitals], [term])
    ]
    assert warned == [True, True, False, False]


def test_a_page_number_is_not_typed_into_a_footer(desk):
    desk.write({"a.docx": a_file("Text")})
    result = desk.tool("edit_document", path="a.docx", steps=[step("insert", after="footer", text="{page} / {pages}")])
    assert "number_pages" in result["error"]["message"]
