import subprocess

import pytest

from tests.support.model_server import calls, says
from tests.support.waiting import eventually

SALES = "month,region,amount\n" + "".join(
    f"2025-0{month}-01,{region},{month * factor}.25\n"
    for month in (1, 2, 3)
    for region, factor in (("<b>East</b>", 100_000), ("华南", 70_000))
)
PICTURE = "document.querySelector('.chart img')"
CORNER_PIXEL = f"""(() => {{
    const context = document.createElement('canvas').getContext('2d');
    if (!{PICTURE}?.complete) return '';
    context.drawImage({PICTURE}, 0, 0);
    return context.getImageData(2, 2, 1, 1).data.slice(0, 3).join(', ');
}})()"""


def copied_picture():
    command = ["xclip", "-o", "-selection", "clipboard", "-t", "image/png"]
    return subprocess.run(command, capture_output=True, timeout=10).stdout


@pytest.mark.parametrize(("theme", "background"), [("light", "255, 255, 255"), ("dark", "27, 28, 30")])
def test_a_chart_is_shown_pointed_at_saved_and_copied(desk, model, open_window, theme, background):
    desk.app.settings.save({"theme": theme})
    desk.write({"sales.csv": SALES})
    model.will(calls("make_chart", sql="FROM 'sales.csv'", kind="bar", title="Sales"), says("Here it is."))
    page = open_window()
    page.send("Chart the sales")
    page.sees("Here it is.")
    page.wait(f"{CORNER_PIXEL} === '{background}'")
    page.sees("6 rows read", ".query-working")

    page.point(".chart img")
    page.sees("2025-02", ".tip")
    assert page.text(".tip").split("\n") == ["2025-02", "<b>East</b>", "200,000.25", "华南", "140,000.25"]
    page.click(".chart img")
    page.press("Right")
    page.sees("300,000.25", ".tip")

    page.click("[aria-label='Copy picture']")
    assert eventually(lambda: copied_picture().startswith(b"\x89PNG"))
    page.click("[aria-label='Save picture']")
    page.click("[role=menuitem]", "SVG")  # The last, which is in the window's theme.
    page.choose_in_dialog(desk.root / "out.svg")
    page.sees("Saved to")
    assert "华南" in desk.files()["out.svg"]
    assert ("#1b1c1e" in desk.files()["out.svg"]) == (theme == "dark")

    page.reload()
    page.wait(f"{CORNER_PIXEL} === '{background}'")
    wide = page.js(f"{PICTURE}.naturalWidth")
    page.xdotool("windowsize", page.id, "660", "700")
    page.wait(f"{PICTURE}.naturalWidth < {wide} && {PICTURE}.naturalWidth === {PICTURE}.clientWidth")
