"""A long filled formula is reworded for speed. The results must be those of the formula as it stands."""

import random

import pytest

from bridge.calculation import shortcuts
from bridge.calculation.engine_input import HELPER_SHEET
from tests.support.workbooks import workbook_of

ROWS = 120
KEYS = [
    *(1, 1.0000000000000002, 2, 0, "1", "01", True, None, "#N/A", "pen", "PEN", "Pen ", "p*", "p?n", "a~*", "a*"),
    *("ｐｅｎ", "é", "e", "ß", "ss", "co-op", "coop", "华东", "华东 ", "華東", "2025-04-14", 45761),
]
FORMULAS = [
    *("SUM($C$1:C1)", "SUM(A$1:C3)*2", "COUNT($A$1:$A1)", "COUNTA(Keys!B$1:B1)", "SUM(C$9:C1)", "C1/SUM(C:C)"),
    *("SUMIF(Keys!A:A,A1,Keys!C:C)", 'COUNTIFS($A$1:$A$99,A1,$C$1:$C$99,">5")', "MAX($C$1:$C$50,C1)"),
    *("VLOOKUP(A1,Keys!A:C,3,0)", 'VLOOKUP(B1,Keys!$A$2:$B$15,2,FALSE)&""', "VLOOKUP(A1,Keys!A:C,1+MOD(ROW(),4),)"),
    *("VLOOKUP(C1,Keys!C:C,1,0)", "INDEX(Keys!C:C,MATCH(A1,Keys!A:A,0))", "XMATCH(A1,Keys!$B$3:$B$30)"),
    *("XLOOKUP(A1,Keys!A:A,Keys!B:B)", "CONCAT(XLOOKUP(A1,Keys!A:A,Keys!B:C,XLOOKUP(B1,Keys!B:B,Keys!C:C,-1)))"),
]


@pytest.mark.parametrize("seed", range(3))
def test_each_gives_what_the_engine_gives_alone(book, monkeypatch, seed):
    chance = random.Random(seed)

    def rows(count):
        return [
            [*chance.choices(KEYS, k=2), chance.choice([round(chance.uniform(-9, 99), 2), "x", None])]
            for _ in range(count)
        ]

    def results():
        edited = book(content)
        cells = {
            f"{column}1:{column}{ROWS}": {"formula": text}
            for column, text in zip("EFGHIJKLMNOPQRSTUVWXYZ", FORMULAS, strict=False)
        }
        assert "Not yet" not in str(edited.edit(sheet="Data", cells=cells)["notes"])
        return dict(zip(FORMULAS, zip(*edited.read(f"E1:Z{ROWS}"), strict=True), strict=False))

    content, shortened = workbook_of(Data=rows(ROWS), Keys=rows(30)), []
    texts = shortcuts.Shortcuts.texts
    monkeypatch.setattr(
        shortcuts.Shortcuts, "texts", lambda *given: shortened.append(list(texts(*given))) or shortened[-1]
    )
    quick = results()
    assert sum(HELPER_SHEET in each[-1] for each in shortened) == 8
    assert any(text.startswith("(+'Keys'!C") for each in shortened for text in each)
    monkeypatch.setattr(shortcuts, "FEWEST_ROWS", ROWS + 1)
    for formula, expected in results().items():
        assert quick[formula] == tuple(pytest.approx(each) if isinstance(each, float) else each for each in expected), (
            formula
        )


def test_keys_that_are_calculated_in_the_same_edit_are_not_taken_from_the_file(book):
    edited = book(workbook_of([[row, row, row * 10] for row in range(1, ROWS + 1)]))
    edited.edit(
        cells={f"B1:B{ROWS}": {"formula": f"={ROWS + 1}-A1"}, f"D1:D{ROWS}": {"formula": "=VLOOKUP(A1,B:C,2,0)"}}
    )
    assert edited.read("D1:D2") == [[ROWS * 10], [ROWS * 10 - 10]]
