"""The usual functions, on untidy cells, beside LibreOffice's answer."""

from datetime import datetime

import pytest
from openpyxl.utils.datetime import to_excel

from tests.support.libreoffice import converted, needs_libreoffice
from tests.support.stored import cells_in
from tests.support.workbooks import workbook_of

ROWS = [
    ["华东", 10.5, 45761, "pen", 1],
    ["华南", -2.675, 45016, "Pen ", 2],
    ["华东", "缺考", 45351.75, "ink", 3],
    [None, None, 36526, "PEN", 3],
    ["West", 1.005, 45657, "a*b", 5],
    ["华东", 0, 45322, "欧阳", 8],
]
FORMULAS = """
SUM(B1:B6) SUM(B:B,1) AVERAGE(B1:B6) AVERAGE(B4) MIN(B1:B6) MAX(B2:B4) MAX(A1:A6) MEDIAN(B1:B6) PRODUCT(B1:B5)
COUNT(A1:E6) COUNTA(A1:B6) COUNTBLANK(A1:B6) SUMPRODUCT(B1:B6,E1:E6) SUMPRODUCT((A1:A6="华东")*E1:E6)
SUMPRODUCT(--(E1:E6>2)) SUBTOTAL(9,B1:B6) SUBTOTAL(101,B1:B6) SUBTOTAL(3,A1:A6) AND(B1>0,E1=1) OR(B2>0,B4) NOT(B6)
TRUE() FALSE() NA() IF(B4="",1,2) IF(B4=0,1,2) IF(D1=D4,"same") IF(B3>60,1,0) IF(B1<0,1) IF(0.1+0.2=0.3,1,0)
IFS(B1<0,1,B1>0,2) IFERROR(B1/B6,"-") IFERROR(B3*2,0) IFNA(MATCH(9,E1:E6,0),0) CHOOSE(E2,"a","b") ROW() ROW(B5) COLUMN()
ISBLANK(B4) ISNUMBER(B3) ISTEXT(B3) ISERROR(1/B4) ISNA(1/B4) B4 B4&"x" B1&"元" -E2^2 2^3^2 B1% 1+"5" E1/E3 B1*3-B2
ROUND(B2,2) ROUND(B5,2) ROUND(1250,-2) ROUNDUP(B2,1) ROUNDUP(0.1+0.2,1) ROUNDDOWN(4.35*100,0)
ROUNDDOWN(B2,1) INT(B2) TRUNC(B2,1) ABS(B2) SIGN(B2) MOD(B2,2) MOD(-7,3) POWER(E2,0.5) SQRT(E6)
PMT(0.05/12,24,-10000) FV(0.03,10,-100) PV(0.03,10,-100)
SUMIF(A1:A6,"华东",B1:B6) SUMIF(B1:B6,">0") SUMIF(D1:D6,"<>ink",E1:E6) SUMIF(D1:D6,"p*",E1:E6) SUMIF(E1:E6,"3",C1:C6)
SUMIF(A1:A6,"",E1:E6) SUMIF(A1:A6,A4,E1:E6) SUMIF(C1:C6,">="&DATE(2024,1,31),E1:E6) SUMIF(C1:C6,">2024-02-01",E1:E6)
AVERAGEIF(A1:A6,"华东",B1:B6) SUMIFS(E1:E6,A1:A6,"华?",B1:B6,">=0") AVERAGEIFS(B1:B6,E1:E6,"<6")
MAXIFS(B1:B6,E1:E6,">1") MINIFS(B1:B6,A1:A6,"none") COUNTIF(D1:D6,"pen") COUNTIF(D1:D6,"a~*b") COUNTIF(B1:B6,"<60")
COUNTIF(B1:B6,"<>") COUNTIF(B1:B6,0) COUNTIF(A1:A9,"") COUNTIFS(A1:A6,A1,E1:E6,">"&E1)
VLOOKUP("west",A1:E6,5,FALSE) VLOOKUP("none",A:E,2,0) VLOOKUP(4,E1:E6,1) VLOOKUP("华*",A2:E6,5,0) VLOOKUP(A4,A1:E6,5,0)
VLOOKUP(0,B1:E6,4,)+VLOOKUP(VLOOKUP("ink",D:E,2,0),E:E,1,0) HLOOKUP(0,A4:E5,2,0)
HLOOKUP("pen",A1:E6,3,0) COUNTIF(B1:B9,"<1") SUMIF(B:B,0,E:E) COUNTIFS(A:A,A4) COUNTIF(E1:E6,"=3") RANK(B6,B:B)
 MATCH(3,E1:E6,0) MATCH(3,E1:E6) INDEX(A1:E6,2,4) INDEX(B1:B6,4)
INDEX(A1:E1,2) RANK(E3,E1:E6) RANK(B2,B1:B6,1) RANK.EQ(E5,E:E) LARGE(B1:B6,2) SMALL(B1:B6,2)
LEFT(D6) LEFT(C1,2) RIGHT(D2,2) MID(A1,2,5) LEN(D6) LEN(B1) UPPER(D2) LOWER(D4) FIND("东",A1) SUBSTITUTE(D2,"e","é")
EXACT(D1,D4) CONCATENATE(A1,B4,E1) CONCAT(A1:B2) DATE(2025,14,0) YEAR(C1) MONTH(C3) DAY(C3) DAYS(C1,C2) EDATE(C6,1)
EOMONTH(C1,-1) WEEKDAY(C1) WEEKDAY(C1,2) DATEDIF(C4,C1,"Y") DATEDIF(C2,C1,"m") DATEDIF(C6,C1,"D") TIME(8,30,0)
HOUR(C3) MINUTE(TIME(8,29,0)) MINUTE(C1+1/24/60*7) YEAR("2025-04-14") "2025-04-14"-C2
COUNTIF(A1:A9,"<>华东") SUMIF(A:A,"<>"&A1,E:E) MATCH(99,E1:E9) VLOOKUP(99,E:E,1,TRUE) SUMIF(A1:A6,"华东",E1:E2)
TRIM(D2) PROPER(D4) SEARCH("E",D1) REPLACE(D1,2,1,"i") REPT(D3,2) VALUE("1,250.5") TEXT(B2,"0.00") TEXT(C1,"yyyy-mm")
TEXTJOIN(",",TRUE,A1:A6) MAXIFS(E1:E6,A1:A6,"华东",B1:B6,">1") OFFSET(A1,2,3) SUM(OFFSET(E1,1,0,3)) INDIRECT("E"&E5)
LOOKUP(2,1/(A1:A6="华东"),E1:E6) NETWORKDAYS(C2,C1) WORKDAY(C1,5) WEEKNUM(C1,2) YEARFRAC(C2,C1) MROUND(B1,4)
SUMPRODUCT(MID(C1,ROW(INDIRECT("1:"&LEN(C1))),1)*1) SUMPRODUCT(SUBTOTAL(3,OFFSET(A1,ROW(A1:A6)-1,0)),E1:E6)
SUM(SUMIF(A1:A6,{"华东","West"},E1:E6)) INDEX(D1:D6,SMALL(IF(A1:A6="华东",ROW(A1:A6)),2)) STDEV(E1:E6) MODE(E1:E6)
PERCENTILE(E1:E6,0.9) NPV(0.1,E1:E6) SLN(100,10,3) SWITCH(E2,1,"a",2,"b") ADDRESS(2,3) CEILING(B1,4) FLOOR(B1,4)
""".split()  # noqa: SIM905


@needs_libreoffice
def test_each_result_is_libreoffices(book, tmp_path):
    edited = book(workbook_of(ROWS))
    edited.edit(cells={f"G{row}": {"formula": formula} for row, formula in enumerate(FORMULAS, 1)})
    ours, typed = edited.cells(), edited.cells(formulas=True)
    rows = [
        [*(ROWS[row - 1] if row <= len(ROWS) else [None] * 5), None, typed[f"G{row}"]]
        for row in range(1, len(FORMULAS) + 1)
    ]
    (bare := tmp_path / "bare.xlsx").write_bytes(workbook_of(rows))
    theirs = cells_in(converted([bare], "xlsx", tmp_path / "out")[0])
    pairs = {formula: (ours.get(f"G{row}"), theirs.get(f"G{row}")) for row, formula in enumerate(FORMULAS, 1)}
    assert {formula: pair for formula, pair in pairs.items() if not are_alike(*pair)} == {}


def are_alike(ours, theirs):
    """A formula that gives a date gets a date's format from Deskhand, as from Excel."""
    ours, theirs = (to_excel(each) if isinstance(each, datetime) else each for each in (ours, theirs))
    return ours == (pytest.approx(theirs, rel=1e-12) if isinstance(theirs, float) else theirs)
