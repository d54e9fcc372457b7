from functools import partial

from tests.bench.timing import medians, seconds_for
from tests.support.desk import Desk
from tests.support.sheetbench import SHEETBENCH, opened, retyped, solved_workbooks, tally
from tests.support.stored import calculated_workbook

SUMS, LOOKUPS = 30_000, 50_000


def measure_accuracy(workspace, _server):
    if not SHEETBENCH.name:
        yield "DESKHAND_SHEETBENCH is not set"
        return
    desk, workbooks = Desk(workspace, None), list(solved_workbooks())
    for way in (opened, retyped):
        scores = [way(desk, solved) for solved in workbooks]
        found = tally(scores)
        yield f"{way.__name__}: {dict(found)} of {len(scores)}, {found['right'] / len(scores):.1%} wholly right"
        for solved, score in zip(workbooks, scores, strict=True):
            if score.verdict != "right":
                counts = f"{len(score.wrong)} wrong and {len(score.pending)} left out"
                yield f"  {solved.path.name}: {counts} {score.wrong[:1]} {score.message}"
    desk.close()


def measure(workspace, _server):
    desk = Desk(workspace, None)

    def edit(content, cells):
        desk.write({"a.xlsx": content})
        result = desk.perform("edit_excel", path="a.xlsx", cells=cells)
        assert "Not yet" not in str(result["notes"]), result["notes"]

    plain, summed = (calculated_workbook(Data=[[1], [2], [last]]) for last in (3, ("=SUM(A1:A2)", 3)))
    edit(summed, {"A1": 5})  # The first use compiles the engine.
    without, with_engine = medians(7, *(partial(edit, content, {"A1": 5}) for content in (plain, summed)))
    yield f"a small edit: {without:.2f} s, and {with_engine - without:.2f} s more with a formula to calculate"

    rows = [[row * 1.5, f"k{row}", f"k{row * 7919 % LOOKUPS + 1}"] for row in range(1, LOOKUPS + 1)]
    for count, formula in (
        (SUMS, "=SUM($A$1:A1)"),
        (LOOKUPS, "=VLOOKUP(C1,B:C,2,0)"),
        (LOOKUPS, "=INDEX(A:A,MATCH(C1,B:B,0))"),
        (LOOKUPS, f"=XLOOKUP(C1,$B$1:$B${LOOKUPS},$A$1:$A${LOOKUPS})"),
    ):
        content = calculated_workbook(Data=rows[:count])
        plain, slow = (seconds_for(edit, content, {f"D1:D{count}": {"formula": each}}) for each in ("=A1*2", formula))
        yield f"{count:,} of {formula}: {slow:.1f} s, {slow / plain:.1f}x as many of =A1*2"
    desk.close()
