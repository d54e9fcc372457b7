import json
import shutil

from tests.support.model_server import calls, says
from tests.support.screen import clipboard
from tests.support.waiting import eventually

ORDERS = "order,customer,amount\n" + "".join(f"{n},=c{n},{n * 7919 % 100_000}.25\n" for n in range(100_000))
LARGEST = next(n for n in range(100_000) if n * 7919 % 100_000 == 99_999)


def row(page, which):
    cells = f"document.querySelectorAll('.grid tbody tr:{which}-child [role=gridcell]')"
    return page.js(f"[...{cells}].map((cell) => cell.innerText)")


def is_in_view(page, selector):
    element = f"document.querySelector({json.dumps(selector)})"
    middle = "({x, y, width, height}) => document.elementFromPoint(x + width / 2, y + height / 2)"
    return page.wait(f"{element}.contains(({middle})({element}.getBoundingClientRect()))")


def test_a_result_of_100000_rows_is_scrolled_sorted_copied_and_explained(desk, page, model):
    desk.write({"orders.csv": ORDERS + "Total,,4999975000\n"})
    model.will(calls("query_tables", sql="FROM 'orders.csv'"), says("There."))
    page.send("List them")
    page.sees("There.")
    page.finishes()
    assert row(page, "first") == ["0", "=c0", "0.25"]

    box = page.js("document.querySelector('.grid').getBoundingClientRect()")
    x, thumb, past_the_end = (str(round(at)) for at in (box["right"] - 6, box["top"] + 22, box["bottom"] + 30))
    page.xdotool("mousemove", "--window", page.id, x, thumb, "sleep", "0.1", "mousedown", "1", "sleep", "0.1")
    page.xdotool("mousemove", "--window", page.id, x, past_the_end, "sleep", "0.1", "mouseup", "1")
    assert eventually(lambda: row(page, "last") == ["99999", "=c99999", "92,081.25"], 10)
    assert is_in_view(page, ".grid tbody tr:last-child .number")
    assert page.count(".grid tbody tr") == 10

    for direction in ("ascending", "descending"):
        page.click("[role=columnheader]", "amount")
        page.sees("amount", within=f"[aria-sort={direction}]")
    assert eventually(lambda: row(page, "first") == [str(LARGEST), f"=c{LARGEST}", "99,999.25"])
    page.press("End")
    assert eventually(lambda: row(page, "last") == ["0", "=c0", "0.25"])

    page.click(".result .copy")
    assert eventually(lambda: clipboard().startswith("order\t") or page.count(".toast"))
    if page.count(".toast"):  # A busy machine took longer than a click allows for.
        page.click(".result .copy")
        assert eventually(lambda: clipboard().startswith("order\t"))
    lines = clipboard().splitlines()
    assert (len(lines), lines[1], lines[-1]) == (100_001, f"{LARGEST}\t'=c{LARGEST}\t99999.25", "0\t'=c0\t0.25")

    page.click(".query-working .toggle", "100,000 rows read, 1 left out")
    page.sees("FROM 'orders.csv'", within=".steps pre")
    page.sees("orders.csv\t100,000\t1", within=".sources")

    shutil.rmtree(desk.home / "results")
    page.click("[role=columnheader]", "customer")
    page.sees("no longer stored", within=".result [role=alert]")
    assert row(page, "first") == ["0", "=c0", "0.25"]


def test_a_figure_leads_to_its_cell_and_one_from_nowhere_says_so_after_a_reload(desk, page, model):
    desk.write({"sales.csv": "day,amount\n" + "".join(f"{n},{n}000.25\n" for n in range(1, 151))})
    total = calls("query_tables", sql="SELECT sum(amount) AS total FROM 'sales.csv'")
    reply = "Words\n\n" * 30 + "It is 11,325,037.50, with 120,000.25 on one day and 75,500.25 on average."
    model.will(calls("read_excel", path="sales.csv"), total, says(reply))
    page.send("How much?")
    page.sees("on average")
    page.finishes()
    page.reload()

    page.click(".figure", "120,000.25")
    page.sees("120,000.25", within=".grid .found")
    assert is_in_view(page, ".grid .found")
    page.click(".figure", "11,325,037.50")
    page.sees("11,325,037.50", within=".answer.found")
    assert is_in_view(page, ".answer.found")

    page.point(".not-computed", "75,500.25")
    page.sees("The model wrote this number itself", within="[role=tooltip]")
    assert page.js("getComputedStyle(document.querySelector('.not-computed'), '::after').content") == '"not computed"'


def test_a_warning_and_a_check_stay_in_view_whatever_the_model_says(desk, page, model):
    desk.write({"a.csv": "item,units,amount\na,1,100\nb,2,200\nTotal,3,550\n"})
    model.will(calls("read_excel", path="a.csv"), says("All is well."))
    page.send("Look at it")
    page.sees("All is well.")
    assert page.count(".tool .details") == 0
    page.sees("is 550, but its rows add up to 300", within=".findings .warning")
    page.sees("add up to the sheet's own total in B4", within=".findings .check")
