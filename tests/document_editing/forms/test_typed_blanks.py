"""Word forms that are only typed: tables, colons, rules and boxes."""

import pytest

from tests.support.forms import LEFT, UP, bulleted, bullets, form, p, prompt_field, runs, shown, table
from tests.support.revisions import settled
from tests.support.schemas import assert_valid
from tests.support.word import a_picture, add_text_box, bytes_of, document_of, opened, text_of

BOX = '<w:r><w:sym w:font="Wingdings 2" w:char="00A3"/></w:r>'
LEADER = '<w:tabs><w:tab w:val="right" w:leader="underscore" w:pos="8000"/></w:tabs>'

LINES = [
    ("Quantity: (    ) boxes", {"Quantity": 3}, "Quantity: (3) boxes"),
    ("日期：20XX年XX月XX日", {"日期": "2026-01-02"}, "日期：2026年1月2日"),
    ("Phone: (___) ___-____", {"Phone": "518.555.0142"}, "Phone: («518») «555»-«0142»"),
    ("City, State: ____ Salary: $__", {"City, State": "NY", "Salary": "$75"}, "City, State: «NY‿» Salary: $«75»"),
    ("入职______日期____", {"入职": "3月5日"}, "入职«3月5日»日期____"),
    ("签字：          年  月  日", {"签字": "王芳", "日期": "2026-10-12"}, "签字：王芳  2026年10月12日"),
    ("日期：«2025»年«3»_月«15»日", {"日期": "2026-10-12"}, "日期：«2026»年«10»月«12»日"),
    ("人民币（大写）          ¥", {"大写": "伍元整", "小写": "5.00"}, "人民币（大写）伍元整    ¥5.00"),
    ("Sex: ☐ Male ☐ Female Driver: ☐", {"Sex": "female", "Driver": True}, "Sex: ☐ Male ☒ Female Driver: ☒"),
    ("姓名：", {"姓名": "张三"}, "姓名：张三"),
    (
        "姓　名：        性  别：      民族：",
        {"姓名": "张三", "性别": "男", "民族": "汉"},
        "姓　名：张三    性  别：男    民族：汉",
    ),
    ("姓名： 部门：", {"姓名": "张三", "部门": "财务"}, "姓名：张三  部门：财务"),
    ("Name:\tDate of birth:", {"name": "Ada", "Date of birth": "1990"}, "Name: Ada\tDate of birth: 1990"),
    ("1. *Full name (in capitals):", {"Full name": "ADA"}, "1. *Full name (in capitals): ADA"),
    ("姓名：李四    电话：", {"姓名": "张三丰", "电话": "139"}, "姓名：张三丰    电话：139"),
    ("申请人：        （签字）", {"申请人": "张三"}, "申请人：张三    （签字）"),
    ("金额：        元", {"金额": "500元"}, "金额：     500元"),
    ("Company: [Enter the company]", {"Company": "Acme"}, "Company: Acme"),
    ("姓名：________ 电话：________", {"姓名": "张三", "电话": 139}, "姓名：«张三‿‿‿‿» 电话：«139‿‿‿‿‿»"),
    (
        "姓名：«          »部门：«\u3000\u3000\u3000»",
        {"姓名": "张三", "部门": "财务"},
        "姓名：«张三      »部门：«财务\u3000»",
    ),
    ("姓名：«  李四光  »", {"姓名": "张三"}, "姓名：«  张三    »"),
    ("姓名：____", {"姓名": "欧阳娜娜"}, "姓名：«欧阳娜娜»"),
    ("Town ............", {"Town": "Ely"}, "Town «Ely‿‿‿‿»"),
    (p("Address:\t", LEADER), {"Address": "1 High St"}, "Address:«1 High St»\t"),
    (
        "兹证明______（姓名）在我单位工作，月工资为______元。",
        {"姓名": "张三", "月工资": 8000},
        "兹证明«‿张三‿»（姓名）在我单位工作，月工资为«‿8000‿»元。",
    ),
    ("________同志：", {"同志": "张三"}, "«张三‿‿‿‿»同志："),
    ("I, __________ (full name), agree.", {"full name": "Ada"}, "I, «Ada‿‿‿‿‿‿‿» (full name), agree."),
    ("日期：    年  月  日", {"日期": "2026-03-15"}, "日期：2026年3月15日"),
    ("填表日期：20__年__月__日", {"填表日期": "2026年3月15日"}, "填表日期：20«26»年«3»月«15»日"),
    (
        "期限：自____年__月__日至____年__月__日",
        {"期限": "2026-10-11至2027-12-13"},
        "期限：自«2026»年«10»月«11»日至«2027»年«12»月«13»日",
    ),
    ("Date (DD/MM/YYYY): __/__/____", {"Date": "2026-03-15"}, "Date (DD/MM/YYYY): «15»/«03»/«2026»"),
    ("籍贯：____省____市", {"籍贯": "浙江省杭州市"}, "籍贯：«浙江»省«杭州»市"),
    (
        "金额：（大写）________（小写）¥______",
        {"大写": "伍佰元整", "小写": "500.00"},
        "金额：（大写）«伍佰元整»（小写）¥«500.00»",
    ),
    ("邮编：□□□□□□", {"邮编": "100080"}, "邮编：100080"),
    ("性别：□男  □女    婚否：□是  □否", {"性别": "女", "婚否": False}, "性别：□男  ☑女    婚否：□是  ☑否"),
    ("性别：男□ 女□  婚否：是□ 否□", {"性别": "男", "婚否": True}, "性别：男☑ 女□  婚否：是☑ 否□"),
    ("假别 ☑事假 □病假 □年假", {"假别": "病假、年假"}, "假别 □事假 ☑病假 ☑年假"),
    ("学历：○本科 ○硕士", {"硕士": True}, "学历：○本科 ●硕士"),
    ("住宿：需要（  ） 不需要（  ）", {"住宿": "不需要"}, "住宿：需要（  ） 不需要（√）"),
    ("类别：口新办 口变更", {"类别": "变更"}, "类别：口新办 ☑变更"),
    (f"性别：{BOX}男 {BOX}女", {"性别": "女"}, "性别：<00A3>男 <F052>女"),
    ("来源：□网站 □其他______ □朋友", {"来源": ["其他", "朋友"], "其他": "报纸"}, "来源：□网站 ☑其他«报纸‿‿» ☑朋友"),
    ("Do you smoke? Yes ☐ No ☐", {"Do you smoke?": False}, "Do you smoke? Yes ☐ No ☒"),
    ("Contract: [ ] Full time [ ] Part time", {"Contract": "part-time"}, "Contract: [ ] Full time [X] Part time"),
    ("☐ I agree to the terms", {"I agree to the terms": True}, "☒ I agree to the terms"),
    ("姓名：      性别：□男 □女", {"姓名": "张三", "性别": "男"}, "姓名：张三  性别：☑男 □女"),
    ("Position applied for__________", {"Position applied for": "Cook"}, "Position applied for«‿Cook‿‿‿‿‿»"),
    ("甲方：____      乙方：", {"甲方": "华美公司"}, "甲方：«华美公司»  乙方："),
    ("在____部门任____职务。", {"部门": "研发", "职务": "经理"}, "在«研发»部门任«经理»职务。"),
    ("月工资为人民币____元。", {"月工资": 8000}, "月工资为人民币«8000»元。"),
    ("部门：          年  月  日  附件   张", {"部门": "销售", "附件": 3}, "部门：销售      年  月  日  附件  3张"),
    ("到达：  月  日  时", {"到达": "2026-05-06 14:30"}, "到达： 5月6日14:30时"),
    ("人民币____元（大写）____", {"大写": "1,005.20"}, "人民币____元（大写）«壹仟零伍元贰角整»"),
    ("金额（大写）：____元整", {"金额": 500}, "金额（大写）：«伍佰»元整"),
    ("大写：      ¥：", {"小写": "5.00"}, "大写：      ¥：5.00"),
    ("Amount: $__.__", {"Amount": 12.5}, "Amount: $«12».«50»"),
    ("病史 □无 □有（说明：____）", {"病史": "有", "说明": "哮喘"}, "病史 □无 ☑有（说明：«哮喘»）"),
    ("数量（大写）：", {"数量": 5}, "数量（大写）：5"),
    ("大写：  仟  佰  拾  元  角  分", {"大写": 203.05}, "大写：零仟贰佰零拾叁元零角伍分"),
    ("大写__佰__拾__元__角__分 ¥__", {"大写": 80, "小写": 80}, "大写«零»佰«捌»拾«零»元«零»角«零»分 ¥«80»"),
    ("Dear [Client name], see [1].", {"Client name": "Ada"}, "Dear Ada, see [1]."),
    (f"From:\t{prompt_field('[Click here]')}", {"From": "HR"}, "From:\tHR"),
    (f"{prompt_field('[Your company]')} Ltd", {"Your company": "Acme"}, "Acme Ltd"),
]

PAGES = [
    (["Who?", "", "Why us?", ""], {"Who": "Ann", "Why us": "Pay"}, ["Who?", "Ann", "Why us?", "Pay"]),
    (["一、工资", "", "乙方的工资为____元。"], {"工资": 8000}, ["一、工资", "", "乙方的工资为«8000»元。"]),
    (["Why us?", "", "___"], {"Why us": "Pay"}, ["Why us?", "", "«Pay»"]),
    (["Tel: ------", "Smoker: ( ) Yes ( ) No"], {"Tel": 5, "Smoker": False}, ["Tel: 5", "Smoker: ( ) Yes (X) No"]),
    ([[["Vendor", "TBD"], ["Site", "{{site}}"]]], {"Vendor": "A", "Site": "B"}, [[["Vendor", "A"], ["Site", "B"]]]),
    (
        ["单位（盖章）：", "年  月  日"],
        {"单位": "华美", "日期": "2026-10-12"},
        ["单位（盖章）：华美", "2026年10月12日"],
    ),
    (["甲方：    乙方：", "代表：    电话："], {"甲方 代表": "王"}, ["甲方：    乙方：", "代表：王  电话："]),
    (["性别：□男 □女", "☑本人同意"], {"性别": "男"}, ["性别：☑男 □女", "☑本人同意"]),
    (["申请理由：", "________", "________"], {"申请理由": "回家探望父母"}, ["申请理由：", "«回家探望»", "«父母‿‿‿‿»"]),
    (["Diet:", "☐ Vegan", "☐ No nuts"], {"Diet": ["No nuts"]}, ["Diet:", "☐ Vegan", "☒ No nuts"]),
    (["______    ______", "Name      Date"], {"Date": "May"}, ["______    «May‿‿‿»", "Name      Date"]),
    (
        ["甲方：", "电话：", "乙方：", "电话："],
        {"乙方 电话": "2", "电话#1": "1"},
        ["甲方：", "电话：1", "乙方：", "电话：2"],
    ),
    (
        ["甲方（盖章）    乙方（盖章）", "电话：     电话："],
        {"乙方": {"电话": "2"}},
        ["甲方（盖章）    乙方（盖章）", "电话：     电话：2"],
    ),
    (
        ["Applicant", "Name:", "Emergency contact", "Name:"],
        {"Name": "A", "Emergency contact name": "B"},
        ["Applicant", "Name: A", "Emergency contact", "Name: B"],
    ),
]

TABLES = [
    ([["意见", "\n年  月  日"]], {"意见": "同意"}, [["意见", "同意\n年  月  日"]]),
    ([["联系人", "", "电话", ""]], {"联系人 电话": "1"}, [["联系人", "", "电话", "1"]]),
    ([["VENDOR"], ["[Company]\n[Street]"]], {"Vendor": "Acme\nHigh St"}, [["VENDOR"], ["Acme\nHigh St"]]),
    ([["Amount due", "$0.00"]], {"Amount due": "12.50"}, [["Amount due", "$12.50"]]),
    (
        [["金额", "（大写）", "（小写）￥"]],
        {"金额": 50, "金额 小写": 50},
        [["金额", "（大写）伍拾元整", "（小写）￥50"]],
    ),
    (
        [["摘要", "金额", *[LEFT] * 4], [UP, *"百十元角分"], [""] * 6, [""] * 6, ["合计", *[""] * 5]],
        {"摘要": ["车票", "邮费"], "金额": [120.5, "8"], "合计": "¥128.50"},
        [["摘要", "金额"], ["", *"百十元角分"], ["车票", *"12050"], ["邮费", "", "", *"800"], ["合计", *"12850"]],
    ),
    ([["姓名", "«        »"]], {"姓名": "张三"}, [["姓名", "«张三    »"]]),
    ([["Select committee", ":", ""]], {"Select committee": "Law"}, [["Select committee", ":", "Law"]]),
    ([["项目", "内容", "备注"], ["姓名", "", ""]], {"姓名": "张三"}, [["项目", "内容", "备注"], ["姓名", "张三", ""]]),
    (
        [["姓　名", "", "出生\n年月", ""], ["*联系电话：", "", "身高（cm）", ""]],
        {"姓名": "张三", "出生年月": "1990.1", "联系电话": "139", "身高": 170},
        [["姓　名", "张三", "出生\n年月", "1990.1"], ["*联系电话：", "139", "身高（cm）", "170"]],
    ),
    (
        [["姓名\nName", ""], ["国籍 Nationality", ""]],
        {"name": "Ada", "国籍": "UK"},
        [["姓名\nName", "Ada"], ["国籍 Nationality", "UK"]],
    ),
    (
        [["Name", "Desk"], ["", ""], ["Start", "Floor"], ["", ""]],
        {"Name": "Ada", "Floor": "2"},
        [["Name", "Desk"], ["Ada", ""], ["Start", "Floor"], ["", "2"]],
    ),
    (
        [["金额", "元", "日期", "年  月  日"], ["事由", "（请简要说明）", "预算", "¥"]],
        {"金额": 12.5, "日期": "2026/3/5", "事由": "出差", "预算": 9},
        [["金额", "12.5元", "日期", "2026年3月5日"], ["事由", "出差", "预算", "¥9"]],
    ),
    (
        [["姓名", "李四", "性别", "男"], ["电话", "", "部门", ""]],
        {"姓名": "张三", "电话": "1"},
        [["姓名", "张三", "性别", "男"], ["电话", "1", "部门", ""]],
    ),
    ([["邮编", *[""] * 6]], {"邮编": "100080"}, [["邮编", *"100080"]]),
    ([["姓名：", "部门："]], {"姓名": "张三"}, [["姓名：张三", "部门："]]),
    (
        [["意见", "\n\n签字：    年  月  日"]],
        {"意见": "同意\n请办理"},
        [["意见", "同意\n请办理\n签字：    年  月  日"]],
    ),
    ([["自我评价\n\n"]], {"自我评价": "好"}, [["自我评价\n好\n"]]),
    ([["性别", "□男", "□女"]], {"性别": "女"}, [["性别", "□男", "☑女"]]),
    (
        [["Check", "Yes", "No"], ["Insured", "☐", "☐"], ["Trained", "☐", "☐"]],
        {"Insured": True, "Trained": "No"},
        [["Check", "Yes", "No"], ["Insured", "☒", "☐"], ["Trained", "☐", "☒"]],
    ),
    ([["□", "身份证"], ["□", "毕业证"]], {"毕业证": True}, [["□", "身份证"], ["☑", "毕业证"]]),
    ([["项目", "满意", "一般"], ["服务", "", ""]], {"服务": "一般"}, [["项目", "满意", "一般"], ["服务", "", "√"]]),
    (
        [["", "甲方", "乙方"], ["电话", "", ""], ["地址", "", ""]],
        {"乙方电话": "2", "地址": ["京", "沪"]},
        [["", "甲方", "乙方"], ["电话", "", "2"], ["地址", "京", "沪"]],
    ),
    (
        [["甲方", "", "乙方", ""], ["电话", "", "电话", ""]],
        {"甲方 电话": "1"},
        [["甲方", "", "乙方", ""], ["电话", "1", "电话", ""]],
    ),
    (
        [["甲方", "电话", ""], [UP, "地址", ""], ["乙方", "电话", ""], [UP, "地址", ""]],
        {"乙方/地址": "沪"},
        [["甲方", "电话", ""], ["", "地址", ""], ["乙方", "电话", ""], ["", "地址", "沪"]],
    ),
    (
        [["姓名", "", LEFT], ["家庭成员", "姓名", "关系"], [UP, "", ""], [UP, "", ""]],
        {"姓名": "张三", "家庭成员": [{"姓名": "甲", "关系": "父"}, {"关系": "母"}]},
        [["姓名", "张三"], ["家庭成员", "姓名", "关系"], ["", "甲", "父"], ["", "", "母"]],
    ),
    (
        [["序号", "品名", "金额"], ["1", "笔", "5"], ["2", "", ""], ["3", "", ""], ["合计", LEFT, ""]],
        {"品名": ["纸", "墨"], "金额": [6, 7], "合计": 18},
        [["序号", "品名", "金额"], ["1", "笔", "5"], ["2", "纸", "6"], ["3", "墨", "7"], ["合计", "18"]],
    ),
]

MISTAKES = [
    (["Name:", "Where?", "<w:p><w:r><w:pict/></w:r></w:p>"], {"Where": "x"}, "no blank for “Where”"),
    (["Where?", "", [["Town", ""]]], {"Where": "x"}, "no blank for “Where”"),
    (["预算：____万元"], {"预算": "50000元"}, "is in “万元”"),
    (["甲方：    乙方：", "代表：    电话："], {"乙方 代表": "王"}, "no blank for “乙方 代表”"),
    (["大写__拾__元__角__分"], {"大写": 100}, "has the places “拾元角分”"),
    (["大写__拾__元__角__分"], {"大写": -1}, "has the places"),
    (["大写："], {"大写": 1.005}, "has the places"),
    (["Days: ☐ 1.5 ☐ 2"], {"Days": "5, 15"}, "no option “5”"),
    (["单位：元", "姓名："], {"单位": "华美"}, "no blank for “单位”"),
    (
        [f"<w:p>{runs('Date: ')}<w:fldSimple w:instr='DATE'>{runs('1 May')}</w:fldSimple></w:p>"],
        {"Date": "x"},
        "by a field",
    ),
    (["姓名：", "联系电话："], {"电话": "1"}, "no blank for “电话”. Its labels are: “姓名”, “联系电话”"),
    (["甲方：", "电话：", "乙方：", "电话："], {"电话": "1"}, "“甲方 电话”, “乙方 电话”"),
    (["电话：", "电话："], {"电话": "1"}, "“电话#1”, “电话#2”"),
    (["甲方：", "电话：", "乙方："], {"乙方 电话": "1"}, "no blank for “乙方 电话”"),
    (["姓名："], {"姓名": "甲", "姓 名": "乙"}, "the same blank"),
    (["性别：□男 □女"], {"性别": "M"}, "Its options are: “男”, “女”"),
    (["姓名：", "注意：请用黑色笔填写。"], {"注意": "x"}, "no blank for “注意”"),
    ([[["姓名", "语文"], ["张三", "90"], ["李四", ""]]], {"姓名": "x"}, "no blank for “姓名”"),
    ([[["姓名", "性别"], ["电话", ""]]], {"姓名": "x"}, "no blank for “姓名”"),
    ([[["品名", "数量"], ["", ""]]], {"品名": ["a", "b"]}, "1 empty row, and 2 values"),
    ([[["邮编", *[""] * 6]]], {"邮编": "1234567"}, "room for 6 characters"),
    (["Date: __/__/____"], {"Date": "2026-03-04"}, "Give a list"),
    (["日期：2025年__月__日"], {"日期": "2026-03-04"}, "Give a list"),
    (["Dear all, the office is shut."], {"Name": "x"}, "No place to fill in"),
]


def first_label(case):
    return next(iter(case)) if isinstance(case, dict) else ""


@pytest.mark.parametrize(("line", "values", "expected"), LINES, ids=first_label)
def test_a_blank_in_a_line_is_filled(desk, fill, line, values, expected):
    assert fill(form(line), values).get("error") is None
    assert shown(desk.root / "out.docx") == [expected]


@pytest.mark.slow
@pytest.mark.parametrize(("lines", "values", "expected"), PAGES, ids=first_label)
def test_a_label_may_be_on_another_line(desk, fill, lines, values, expected):
    assert fill(form(*lines), values).get("error") is None
    assert shown(desk.root / "out.docx") == expected


@pytest.mark.parametrize(("rows", "values", "expected"), TABLES, ids=first_label)
def test_a_cell_is_filled(desk, fill, rows, values, expected):
    assert fill(form(rows), values).get("error") is None
    assert shown(desk.root / "out.docx") == [expected]


@pytest.mark.slow
@pytest.mark.parametrize(("blocks", "values", "message"), MISTAKES, ids=first_label)
def test_a_label_or_a_value_that_is_in_doubt_changes_nothing(desk, fill, blocks, values, message):
    assert message in fill(form(*blocks), values)["error"]["message"]
    assert not (desk.root / "out.docx").exists()


@pytest.mark.slow
def test_tracked_filling_can_be_rejected_or_accepted(desk, fill):
    lines = [
        "姓名：______ 性别：□男 □女",
        "日期：    年  月  日",
        bulleted("住宿"),
        f"电话：{prompt_field('[单击此处]')}",
        [["部门", "", "照片\n（一寸）"], ["事由", "（请填写）", UP]],
    ]
    values = {"姓名": "张三", "性别": "女", "日期": "2026-03-05", "部门": "财务", "事由": "出差", "照片": "me.png"}
    values |= {"住宿": True, "电话": "139"}
    desk.write({"me.png": a_picture((30, 40))})
    original, out = desk.root / "form.docx", desk.root / "out.docx"
    assert fill(form(*lines), values)["ok"]
    untracked = settled(out, "accept")
    assert fill(form(*lines), values, track_changes=True)["ok"]
    assert_valid(out, original)
    assert settled(out, "reject") == settled(original, "accept")
    assert settled(out, "accept") == untracked


def test_a_value_has_its_blanks_look_and_not_its_labels_or_its_hints(desk, fill):
    hint = '<w:r><w:rPr><w:i/><w:color w:val="999999"/><w:sz w:val="18"/></w:rPr><w:t>Your town</w:t></w:r>'
    empty = '<w:p><w:pPr><w:rPr><w:sz w:val="28"/></w:rPr></w:pPr></w:p>'
    assert fill(form("**Name:**", [["Town", hint], ["Age", empty]]), {"Name": "Ada", "Town": "Ely", "Age": 36})["ok"]
    document = opened(desk.root / "out.docx")
    paragraphs = [document.paragraphs[0], *(row.cells[1].paragraphs[0] for row in document.tables[0].rows)]
    looks = [
        (run.text, run.bold, run.italic, run.font.color.rgb, run.font.size)
        for run in (each.runs[-1] for each in paragraphs)
    ]
    assert looks == [
        (" Ada", None, None, None, None),
        ("Ely", None, None, None, 114300),
        ("36", None, None, None, 177800),
    ]


def test_boxes_that_are_bullets_are_ticked_and_cleared(desk, fill):
    out = desk.root / "out.docx"
    assert fill(form("Travel:", bulleted("Bus"), bulleted("Car")), {"Travel": "Car"})["total_changes"] == 1
    assert bullets(out) == ["F0A8", "F0FE"]
    assert fill(out.read_bytes(), {"Travel": "Bus"})["ok"]
    assert bullets(out) == ["F0FE", "F0A8"]


def test_a_rule_that_was_filled_in_takes_another_value(desk, fill):
    assert fill(form("兹证明________在职。"), {"兹证明": "张三"})["ok"]
    assert fill((desk.root / "out.docx").read_bytes(), {"兹证明": "王芳"})["ok"]
    assert shown(desk.root / "out.docx") == ["兹证明«‿‿王芳‿‿»在职。"]


def test_a_value_skips_a_cell_that_only_makes_space(desk, fill):
    assert fill(form(table(["Name", "", ""], widths=[2000, 100, 4000])), {"Name": "Ada"})["ok"]
    assert shown(desk.root / "out.docx") == [[["Name", "", "Ada"]]]


def test_a_heading_with_a_colon_names_the_table_under_it(desk, fill):
    assert fill(form("家庭成员：", [["姓名", "关系"], ["", ""]]), {"家庭成员": [{"关系": "父"}]})["ok"]
    assert shown(desk.root / "out.docx") == ["家庭成员：", [["姓名", "关系"], ["", "父"]]]


def test_replacing_an_earlier_value_is_told(fill):
    result = fill(form("姓名：李四"), {"姓名": "张三"})
    assert result["warnings"] == ["“姓名” was filled in already, and its value was replaced."]


def test_both_forms_of_a_text_box_and_every_copy_of_a_header_are_filled(desk, fill):
    document = document_of("申请表")
    add_text_box(document.paragraphs[0], "密级：______")
    section = document.sections[0]
    section.header.paragraphs[0].text = section.first_page_header.paragraphs[0].text = "编号："
    assert fill(bytes_of(document), {"密级": "内部", "编号": "A7"})["ok"]
    filled = opened(desk.root / "out.docx")
    assert text_of(filled).count("密级：内部") == 2
    assert [each.paragraphs[0].text for each in (filled.sections[0].header, filled.sections[0].first_page_header)] == [
        "编号：A7"
    ] * 2


def test_a_photo_fits_the_cell_that_asks_for_it(desk, fill):
    desk.write({"me.png": a_picture((300, 400))})
    rows = table(["姓名", "", "一寸\n照片"], ["电话", "", UP], ["部门", "", UP], widths=[2000, 4000, 1600], height=600)
    assert fill(form(rows), {"照片": "me.png"})["ok"]
    [photo] = opened(desk.root / "out.docx").inline_shapes
    assert photo.width.twips < 1600
    assert 1600 < photo.height.twips < 1800
    assert shown(desk.root / "out.docx")[0][0] == ["姓名", "", ""]
