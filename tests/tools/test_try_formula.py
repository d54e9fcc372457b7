from tests.support.workbooks import workbook_of

SALES = [["区域", "金额"], ["华东", 10.1], ["华南", 20], ["华东", 30.2]]


def test_it_gives_the_result_and_saves_nothing(desk):
    desk.write({"a.xlsx": workbook_of(SALES), "b.csv": "n\n1\n2\n"})
    before = desk.tree()

    def values(formula, **more):
        return desk.perform("try_formula", path="a.xlsx", formula=formula, **more)["values"]

    assert values('=SUMIF(A:A,"华东",B:B)') == [[40.3]]
    assert values("=FILTER(A2:B4,B2:B4>15)") == [["华南", 20], ["华东", 30.2]]
    assert values("=B2/SUM(B$2:B$4)>0.3", at="C2:C4") == [[False], [True], [True]]
    assert values('=MATCH("金额",1:1,0)') == [[2]]
    assert values("=A2:A3", at="B2") == [["#SPILL!"]]
    assert "only in an .xlsx" in desk.tool("try_formula", path="b.csv", formula="=SUM(A2:A3)")["error"]["message"]
    assert (desk.tree(), desk.asked) == (before, [])


def test_a_long_result_is_cut_and_says_how_long_it_is(desk):
    desk.write({"a.xlsx": workbook_of(SALES)})
    result = desk.perform("try_formula", path="a.xlsx", formula="=SEQUENCE(500,2)")
    assert (len(result["values"]), result["total_rows"], result["total_columns"]) == (200, 500, 2)


def test_a_formula_that_is_refused_or_left_out_says_why(desk):
    desk.write({"a.xlsx": workbook_of(SALES)})
    assert "no function SUMM" in desk.tool("try_formula", path="a.xlsx", formula="=SUMM(B:B)")["error"]["message"]
    result = desk.perform("try_formula", path="a.xlsx", formula='=INFO("system")')
    assert (result["values"], "only Excel can answer" in result["notes"][0]) == ([["not yet calculated"]], True)
