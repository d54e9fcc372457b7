"""Where the engine, left to itself, is silently wrong: or where programs differ."""

import re
from datetime import time

import pytest

from tests.support.libreoffice import converted, needs_libreoffice
from tests.support.stored import calculated_workbook, cells_in
from tests.support.workbooks import workbook_of
from tests.support.zip_parts import with_part

ROWS = [
    [0.8, time(8, 30), 1000, 45761, "2025-04", "110101199001011234", 0.1, ">=100%", "=0.1+0.7", "=1.1*100"],
    [1, time(9), 1500, 45762, "2025-04", "110101199001011235", 0.2, "80%", 0.9, 19.99],
    [1.2, time(9, 5), 999, "2025-04-14", "1月", "320101199001011234", 0.3, "refund\nlate", 0.5, "=0.3/0.1"],
]
CRITERIA = {
    'COUNTIF(A1:A3,">=100%")': 2,
    'SUMIF(A:A,"80%",C:C)': 1000,
    'COUNTIF(A1:A3,"<>80%")': 2,
    'COUNTIF(B1:B3,">9:00")': 1,
    'COUNTIF(B1:B3,">8:30")': 2,
    'COUNTIFS(B1:B3,">=8:30",B1:B3,"<=9:00:00")': 2,
    'COUNTIF(B1:B3,"9:00")': 1,
    'SUMIF(C1:C3,">1,000")': 1500,
    'AVERAGEIF( C1:C3, "> 999" )': 1250,
    'SUMIFS(C1:C3,A1:A3,"<120%",C1:C3,"1,500")': 1500,
    'MAXIFS(C1:C3,A1:A3,"<100%")': 1000,
    'COUNTIF(G1:G3,">="&AVERAGE(G1:G3))': 2,
    'COUNTIF(G1:G3,"<="&0.7-0.4)': 3,
    'COUNTIF(D1:D3,">"&"2025-4-"&14)': 1,
    "SUMIF(E:E,E1,C:C)": 2500,
    'SUMIF(E:E,"1月",C:C)': 999,
    "SUMIF(F:F,F3,C:C)": 999,
    'COUNTIF(F:F,F1&"*")': 1,
}
EDGES = {
    "INT(19.99*100)/100": 19.99,
    "INT(J2*100)": 1999,
    "INT(-J1)": -110,
    "TRUNC(J2*100)": 1999,
    "ROUNDDOWN(J2*100,0)": 1999,
    "ROUNDUP(J1,0)": 110,
    "MOD(J2,2)": 1.99,
    "MOD(C2,500)": 0,
    "RIGHT(J2*100,2)": "99",
    "LEN(J1)": 3,
    'J2*100&"分"': "1999分",
    'SUM(G1:G2)&""="0.3"': True,
    'CONCATENATE(I1,"")': "0.8",
    'ROUND(-0.001,2)&""': "0",
    "HOUR(0.7-0.2)": 12,
    'HOUR("9:30")': 9,
    "MINUTE(B3-B2)": 5,
    'SUMPRODUCT(--(E1:E3&C1:C3="1月999"))': 1,
}
CRITERIA_FROM_CELLS = {
    "COUNTIF(A1:A3,H1)": 2,
    "COUNTIF(A1:A3,H2)": 1,
    'COUNTIF(A1:A3,">="&A2*100&"%")': 2,
    'COUNTIF(H1:H3,"80%")': 1,
    'COUNTIF(C1:C3,">¥1000")': 1,
    'COUNTIF(C1:C3,"(5)")': 0,
    'COUNTIF(D1:D3,">=2025年4月14日")': 2,
    'COUNTIF(D1:D3,">2025-04-14 06:00")': 1,
    'COUNTIF(D1:D3,"2025-04-14")': 2,
    'COUNTIF(E1:E3,"6602.01.01")': 0,
    "COUNTIF(F1:F3,F1)": 2,  # Excel too looks at only 15 digits of an id.
    'COUNTIF(H1:H3,"*late*")': 1,
    'COUNTIF(E3,"1*")': 1,
    "CONCAT(I1:I2)": "0.80.9",
    "FLOOR(J2,0.01)": 19.99,
    "CEILING(J1,1)": 110,
}
CORRECTED = {
    "IFERROR(VLOOKUP(0,K1:K3,1,0),HLOOKUP(0,K1:K3,1,0))": "#N/A",
    "IFERROR(HLOOKUP(K1,K1:K3,1,0),7)": 7,
    "VLOOKUP(1,A1:C3,A2-1,0)": "#VALUE!",
    "IFERROR(VLOOKUP(K1,K1:K3,1,0),7)": 7,
    'SUMIF(A1:B3,">0.9",C1:C2)': 2499,
    'SUM(ROW(INDIRECT("2:4")),COLUMN(INDIRECT("B:C")))': 14,
    "SUM(VLOOKUP(1,A1:D3,{3,4},0))": 47262,
    "SUM(VLOOKUP(A1:A2,A1:C3,{1,3},0))": 2501.8,
    "SUM(LOOKUP(A1:A3,{0,1},{5,7}))": 19,
    "CONCAT(RANK(C1:C3,C1:C3))": "213",
    "SUM(N(OFFSET(C1,{0,2},0)))": 1999,
    'SUM(SUMIF(INDIRECT({"Data","Data"}&"!C:C"),">999"))': 5000,
    'CONCAT(SWITCH(TRUE,A1:A3>1,"a",A1:A3=1,"b","c"))': "cba",
    'CONCAT(IFS(A1>1,"x",A1:A3<1,"a",TRUE,"b"))': "abb",
    'TEXTJOIN("-",,G1:G5)': "0.1-0.2-0.3",
    "SUMPRODUCT(SUBTOTAL(9,OFFSET(C1,ROW(1:2),)))": 2499,
    "SUM(EOMONTH(D1:D2,0),WEEKNUM(D1:D2))": 91586,
    'XLOOKUP(1,(A:A>0.9)*(E:E="1月"),C:C)': 999,
    "SUM(FILTER(ROW(A:A),A:A>0.9))": 5,
    'SUMPRODUCT(--(A:A=""))': 1048573,
    "ROWS(UNIQUE(E:E))": 3,
    "SUM(SEQUENCE(,3,,2))": 9,
    'TEXTAFTER("a b"," ",,1)': "b",
    'ADDRESS(1,2,,,"Data")': "Data!$B$1",
    'MAXIFS(C1:C3,A1:A3,">0",G1:G3,"<0.2")': 1000,
}
CAPITALS = 'TEXT(INT({0}),"[DBNum2]G/通用格式元;;")&TEXT(RIGHT(RMB({0}),2),"[DBNum2]0角0分;;整")'
CHINESE = {
    CAPITALS.format(10010.07): "壹万零壹拾元零角柒分",
    CAPITALS.format("C2"): "壹仟伍佰元整",
    'TEXT(1234.56,"[DBNum2]")': "壹仟贰佰叁拾肆.伍陆",
    'TEXT(100000001,"[DBNum2][$-804]General")': "壹亿零壹",
    'TEXT(-5,"[>0][dbnum2];[<0]负[dbnum2];;")': "负伍",
    'TEXT(15,"[DBNum2]"&IF(A1,"General"))': "壹拾伍",
    'TEXT(5,"0""General"";[Red]-0")': "5General",
    'TEXT(D1,"e年m月d日 aaaa")': "2025年4月14日 星期一",
    'TEXT(12345,"0.00E+00")': "1.23E+04",
    'TEXT(12345,"0!.0,万")': "1.2万",
    '--TEXT(MID(F1,7,8),"0000-00-00")': 32874,
    "NUMBERSTRING(1230456.7,1)": "一百二十三万〇四百五十七",
    "NUMBERSTRING(1230456,2)": "壹佰贰拾叁万零肆佰伍拾陆",
    "NUMBERSTRING(1203,3)": "一二〇三",
    "NUMBERSTRING(-1,2)": "#NUM!",
    "RMB(1234.567)": "¥1,234.57",
    "DOLLAR(1234.567)": "$1,234.57",
    'MIDB("张三138",SEARCHB("?","张三138"),9)': "138",
    'WIDECHAR("A1")': "Ａ１",
    'LENB("中文a")': 5,
}


def results_of(formulas, book):
    edited = book(workbook_of(ROWS))
    edited.edit(cells={f"L{row}": {"formula": formula} for row, formula in enumerate(formulas, 1)})
    return dict(zip(formulas, (cell for [cell] in edited.read(f"L1:L{len(formulas)}")), strict=True))


@pytest.mark.parametrize(
    "right",
    [CRITERIA, CRITERIA_FROM_CELLS, EDGES, CORRECTED, CHINESE],
    ids=["criteria", "other criteria", "the edge of a float", "corrected", "Chinese"],
)
def test_the_result_is_the_one_that_a_person_would_work_out(book, right):
    assert results_of(right, book) == right


@needs_libreoffice
def test_libreoffice_agrees(tmp_path):
    right = CRITERIA | EDGES
    typed = [[f"={formula}".replace("MAXIFS", "_xlfn.MAXIFS")] for formula in right]
    rows = [[*(ROWS[at] if at < len(ROWS) else [None] * 10), None, *each] for at, each in enumerate(typed)]
    (bare := tmp_path / "bare.xlsx").write_bytes(workbook_of(rows))
    theirs = cells_in(converted([bare], "xlsx", tmp_path / "out")[0])
    assert {formula: theirs[f"L{row}"] for row, formula in enumerate(right, 1)} == pytest.approx(right)


@pytest.mark.parametrize(
    ("formula", "result"),
    [("CODE(CHAR(160))", 160), ('N(DATEVALUE("4/14/2025"))', 45761), ("RMB(5)", "¥5.00"), ("NUMBERSTRING(5,2)", "伍")],
)
def test_a_workbook_with_no_chinese_in_it_is_american_but_for_chinese_functions(book, formula, result):
    edited = book(workbook_of([[1]]))
    edited.edit(cells={"B1": {"formula": formula}})
    assert edited.cells()["B1"] == result


def test_each_row_has_its_own_criterion(book):
    edited = book(workbook_of([[1, ">0.5"], [2, ">150%"], [3, ">2"]]))
    edited.edit(cells={"C1:C3": {"formula": "COUNTIF(A$1:A$3,B1)"}, "C4": {"formula": "SUM(C1:C3)"}})
    assert edited.read("C1:C4") == [[3], [2], [1], [6]]


@pytest.mark.parametrize(
    "inner",
    ["SUBTOTAL(9,{})", "ROUND(SUBTOTAL(9,{}),2)", "SUBTOTAL(9,{})*1", "_xlfn.AGGREGATE(9,0,{})"],
)
@pytest.mark.parametrize("totalled", ["A1:A6", "A:A", "A1:B6"])
def test_a_subtotal_passes_over_every_cell_that_has_one_in_it(book, inner, totalled):
    first, second = (f"={inner.format(cells)}" for cells in ("A1:A2", "A4:A5"))
    rows = [[1, None, (f"=SUBTOTAL(9,{totalled})", 15)], [2], [(first, 3)], [4], [8], [(second, 12)]]
    edited = book(calculated_workbook(Data=rows))
    edited.edit(cells={"A1": 101})
    assert edited.read("C1") == [[115]]


def test_a_filled_subtotal_passes_over_others(book):
    edited = book(workbook_of([[1], ["=ROUND(SUBTOTAL(9,A1:A1),2)"], [2]]))
    edited.edit(cells={"B2:B3": {"formula": "SUBTOTAL(9,A$1:A2)"}, "C1:C2": {"formula": "SUBTOTAL(9,A$3:A3)"}})
    assert (edited.read("B2:B3"), edited.read("C1:C2")) == ([[1], [3]], [[2], [2]])


def test_a_growing_sumif_adds_from_a_range_that_is_given_by_its_first_cell(book):
    edited = book(workbook_of([["a", 1], ["b", 2], ["a", 4], ["a", 8]]))
    edited.edit(cells={"C1:C4": {"formula": "=SUMIF(A$1:A1,A1,B$1)"}})
    edited.edit(cells={"B3": 40})
    assert edited.read("C1:C4") == [[1], [2], [41], [49]]


def test_a_named_lambda_is_corrected_like_any_formula_and_may_call_itself(book):
    def define(book):
        book.define_name("Cents", "=_xlfn.LAMBDA(_xlpm.n,INT(_xlpm.n*100))")
        book.define_name("Steps", "=_xlfn.LAMBDA(_xlpm.n,IF(_xlpm.n<1,0,1+Steps(_xlpm.n-1)))")

    edited = book(calculated_workbook(define, Data=[[19.99]]))
    edited.edit(cells={"B1": {"formula": "=Cents(A1)"}, "C1": {"formula": "=Steps(3)"}})
    assert edited.read("B1:C1") == [[1999, 3]]


def test_a_date_as_text_is_left_out_where_dates_count_from_1904(book):
    content = with_part(
        workbook_of([[44000]]), "xl/workbook.xml", lambda xml: re.sub(r"<workbookPr\b", '<workbookPr date1904="1"', xml)
    )
    edited = book(content)
    edited.edit(cells={"B1": {"formula": "=YEAR(A1)"}, "C1": {"formula": '=COUNTIF(A1,">=2024-01-01")'}})
    assert edited.read("B1:C1") == [[2024, "not yet calculated"]]


ACROSS_SHEETS = {
    'INDIRECT("2月!B1")': 20,
    'SUM(INDIRECT("工资!B1:B2"))': 7,
    'SUMPRODUCT(SUMIF(INDIRECT(ROW(1:2)&"月!A:A"),"a",INDIRECT(ROW(1:2)&"月!B:B")))': 30,
    'ISERROR(INDIRECT("My pay!B1"))': True,
    "SUM(VSTACK('1月:2月'!B1:B2))": 33,
    "CONCAT(TOCOL('1月:2月'!B1:B2))": "101202",
    """TEXTJOIN("-",TRUE,'1月:2月'!B1)""": "10-20",
}


def test_other_sheets_are_reached_as_chinese_workbooks_name_them(book):
    sheets = {
        "工资": [["a", 3], ["b", 4]],
        "1月": [["a", 10], ["b", 1]],
        "2月": [["a", 20], ["b", 2]],
        "My pay": [[1, 2]],
    }
    edited = book(workbook_of(**sheets))
    edited.edit(cells={f"D{row}": {"formula": text} for row, text in enumerate(ACROSS_SHEETS, 1)})
    assert [cell for [cell] in edited.read(f"D1:D{len(ACROSS_SHEETS)}")] == list(ACROSS_SHEETS.values())
