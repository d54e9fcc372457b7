import pytest
from openpyxl.utils.formulas import FORMULAE

from bridge.cells.address import Area
from bridge.formulas.functions import functions
from bridge.formulas.names import ExcelTable, Names
from bridge.formulas.typed import read_typed

SALES = ExcelTable("Sales", "Data", "", Area(1, 8, 9, 10), ["Unit price", "Pieces", "Sum"], True, False)
NAMES = Names(["Data", "3月"], {(None, "rate"): "Data!$A$1", (None, "prices"): "Data!$A$1:$A$9"}, [SALES])


def stored(typed):
    return read_typed(typed, NAMES, "Data", 2, 10)


@pytest.mark.parametrize(
    ("typed", "text"),
    [
        ('=IF(a1>0, "a", true)', 'IF(A1>0, "a", TRUE)'),
        ("=if（A1=“（甲）”，1，3月!A1）", "IF(A1=\"（甲）\",1,'3月'!A1)"),
        ("{=SUM(A1:A2*2)}", "SUM(A1:A2*2)"),
        ("=SORT(FILTER(A1:A9,B1:B9))", "_xlfn._xlws.SORT(_xlfn._xlws.FILTER(A1:A9,B1:B9))"),
        (
            "=LET(n,2,f,LAMBDA(x,x*N),f(3))",
            "_xlfn.LET(_xlpm.n,2,_xlpm.f,_xlfn.LAMBDA(_xlpm.x,_xlpm.x*_xlpm.N),_xlpm.f(3))",
        ),
        ("=_xlfn.LET(_xlpm.n,2,_xlpm.n)", "_xlfn.LET(_xlpm.n,2,_xlpm.n)"),
        ("=LET(sum,2,SUM(sum,1))", "_xlfn.LET(_xlpm.sum,2,SUM(_xlpm.sum,1))"),
        ("=BYROW(A1:B2,sum)", "_xlfn.BYROW(A1:B2,_xleta.SUM)"),
        (
            "=SUM(Data!A1#)+@INDEX(A:A,(1))+@B:B",
            "SUM(_xlfn.ANCHORARRAY(Data!A1))+_xlfn.SINGLE(INDEX(A:A,(1)))+_xlfn.SINGLE(B:B)",
        ),
        ("=[@Pieces]*[@[Unit price]]", "Sales[[#This Row],[Pieces]]*Sales[[#This Row],[Unit price]]"),
        ("=SUM(Sales[@[Unit price]:[Pieces]],[Pieces])", "SUM(Sales[[#This Row],[Unit price]:[Pieces]],Sales[Pieces])"),
        ("=RMB(A1)&DOLLAR(A1)&NUMBERSTRING(A1,2)", "DOLLAR(A1)&USDOLLAR(A1)&NUMBERSTRING(A1,2)"),
        ("=NETWORKDAYS.INTL(A1,A2)+STDEV.S(A1:A2)", "NETWORKDAYS.INTL(A1,A2)+_xlfn.STDEV.S(A1:A2)"),
    ],
)
def test_it_is_spelled_as_a_file_spells_it(typed, text):
    assert stored(typed).text == text


PLAIN = """
A1*Rate SUM(A:A) SUMPRODUCT((A1:A9>1)*B1:B9) VLOOKUP(A1,B:C,2,0) INDEX(A:A,MATCH(B1,C:C,0)) INDEX(A1:C9,2,3)
XLOOKUP(A1,B:B,C:C) LOOKUP(2,1/(A1:A9>0),B1:B9) SUM(IF(A1,B1:B9,C1:C9)) SUM(Prices) [@Pieces]*2 ROW()+ROW(A1)
MAXIFS(A:A,B:B,1,C:C,2) SUM(SUMIF(A:A,{1,2},B:B)) OFFSET(A1,1,1) LET(x,A1,x*2) SUM(A$1:A1) SUM(Sales[Pieces])
""".split()  # noqa: SIM905
DYNAMIC = """
A1:A9 Prices*2 SUM(A1:A9*2) SUM(IF(A1:A9>0,1)) SUMPRODUCT(IF(A1:A9>0,1)) MATCH(1,(A1:A9>0)*1,0) {1,2} SEQUENCE(2)
INDEX(A1:C9,2) INDEX(A1:C9,0,1) XLOOKUP(A1,B:B,C:D) IF(A1,B1:B9) ROW(A1:A9) INDIRECT("A1") OFFSET(A1,0,0,2) A1#
SUMIF(A:A,B1:B9,C:C) LET(x,A1:A9,x*2) LET(x,A1:A9*2,SUM(x)) Sales[Pieces]*2 MAX(LEN(A$1:A1)) TRANSPOSE(A1:B1)
""".split()  # noqa: SIM905


def test_it_gets_the_array_flag_only_where_it_could_mean_something_else_without():
    kinds = {typed: stored(typed).kind for typed in (*PLAIN, *DYNAMIC)}
    assert kinds == dict.fromkeys(PLAIN, "plain") | dict.fromkeys(DYNAMIC, "dynamic")


def test_deep_nesting_costs_no_more_than_its_length():
    assert stored("IF(A1,1," * 63 + "0" + ")" * 63).kind == "plain"


def test_only_functions_that_are_newer_than_the_standard_have_a_prefix():
    unprefixed = {name for name, function in functions().items() if function.stored_name == name}
    assert unprefixed ^ FORMULAE == {"DATESTRING", "DBCS", "ECMA.CEILING", "NUMBERSTRING", "RMB", "USDOLLAR"}
