import json
import re
import struct
from datetime import datetime
from decimal import Decimal
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bridge.charts.drawing.layout import draw
from bridge.charts.drawing.text_fitting import width_of
from bridge.charts.native.cells import References
from bridge.charts.native.plot import Form, chart_part
from bridge.charts.roles import Column
from bridge.charts.shaping import shape
from bridge.errors import Invalid

KINDS = ["bar", "line", "pie", "scatter"]


def texts(svg):
    return [element.text for element in ElementTree.fromstring(svg).findall("{*}text")]


def paths(svg, **attributes):
    found = ElementTree.fromstring(svg).findall("{*}path")
    return [path.get("d") for path in found if attributes.items() <= path.attrib.items()]


def test_bars_are_as_long_as_their_values_and_start_from_zero(charted):
    _, chart = charted("team,sales\nA,1000000\nB,1250000.5\nC,-500000\n")
    drawing = draw(chart, 800, "light")
    bars = [list(map(float, re.findall(r"[\d.]+", bar))) for bar in paths(drawing.svg, fill="#0072b2")]
    (_, a_top, _, a, _), (_, _, _, b, _), (_, c_top, _, c, _) = bars
    assert (b / a, c / a, c_top) == pytest.approx((1.25, 0.5, a_top + a), rel=0.002)
    assert {"-500,000", "0", "1,000,000", "1,250,000.5"} <= set(texts(drawing.svg))
    assert texts(drawing.svg).count("sales") == 1  # No legend for one series.


def test_a_line_breaks_at_a_gap_and_dates_are_spaced_by_time(charted):
    _, chart = charted("day,n\n2025-03-02,1\n2025-03-03,2\n2025-03-06,3\n2025-03-07,\n2025-03-08,4\n", "line")
    svg = draw(chart, 800, "light").svg
    [line], [_, lone] = paths(svg, stroke="#0072b2"), paths(svg, fill="#0072b2")
    first, second, third = map(float, re.findall(r"[ML]([\d.]+)", line))
    assert (third - second) / (second - first) == pytest.approx(3, rel=0.01)
    assert lone.count("M") == 1
    assert {"2 Mar", "8 Mar", "2025"} <= set(texts(svg))


def test_slices_are_as_wide_as_their_shares(charted):
    _, chart = charted("team,n\nA,1\nB,3\nC,0\n", "pie")
    drawing = draw(chart, 800, "light")
    x, y, _, top, *_, end_x, end_y = map(float, re.findall(r"[\d.]+", drawing.spots[0].outline))
    assert (end_x - x, end_y) == pytest.approx((y - top, y), abs=0.11)
    assert {"C", "25.0%", "75.0%", "0.0%"} <= set(texts(drawing.svg))


def test_pointing_gives_every_digit_and_the_whole_label(charted):
    label = "北京市朝阳区第一分公司" * 8
    _, chart = charted(f"name,n\n{label},1\nb,2\n", sql="SELECT name, n * 12345678901234567.89 AS n FROM 'a.csv'")
    drawing = draw(chart, 800, "dark")
    assert (drawing.spots[0].heading, drawing.spots[0].readings[0].value) == (label, "12,345,678,901,234,567.89")
    assert [text for text in texts(drawing.svg) if "…" in text and text.endswith("分公司")]


@pytest.mark.parametrize("kind", KINDS)
def test_labels_and_titles_stay_text(charted, desk, kind):
    markup = "<a>&\"'</text>"
    sql = "SELECT replace(name, '~', chr(1)) AS name, x" + ", x AS y" * (kind == "scatter") + " FROM 'a.csv'"
    charted('name,x\n"<a>&""\'</text>",1\nb~c,2\n', kind, sql, title=markup, save_as="a.svg")
    svg = desk.files()["a.svg"]
    assert texts(svg).count(markup) == 2
    assert {element.tag.partition("}")[2] for element in ElementTree.fromstring(svg)} == {"rect", "path", "text"}


def test_a_png_is_saved_from_the_command_line_and_can_be_undone(desk):
    desk.write({"a.csv": "地区,金额\n华东,1\n华南,2\n", "out/a.png": "an older picture"})
    call = json.dumps({"sql": "FROM 'a.csv'", "kind": "pie", "save_as": "out/a.png"})
    assert json.loads(desk.process("tool", "make_chart", call, "--approve", "all").stdout)["path"] == "out/a.png"
    png = (desk.root / "out/a.png").read_bytes()
    assert (png[1:4], *struct.unpack(">I", png[16:20])) == (b"PNG", 1600)
    desk.undo()
    assert desk.files()["out/a.png"] == "an older picture"


def test_a_png_shows_chinese_characters_or_says_that_it_cannot(charted, desk):
    results = [charted(f"a,n\n{name},1\n", save_as=f"{name}.png")[0] for name in ("华东", "西南")]
    are_told_apart = (desk.root / "华东.png").read_bytes() != (desk.root / "西南.png").read_bytes()
    assert are_told_apart != any("no Chinese font" in note for note in results[0]["notes"])


@pytest.mark.parametrize(("name", "code"), [("a.jpg", "invalid"), ("a.xlsm", "invalid"), ("../a.png", "refused")])
def test_other_destinations_are_refused(desk, name, code):
    assert desk.tool("make_chart", sql="SELECT 'a', 1", kind="bar", save_as=name)["error"]["code"] == code
    assert desk.files() == {}


NUMBERS = st.integers(-5, 5) | st.decimals(-(10**12), 10**12, places=2) | st.floats(-1e30, 1e30, width=64)
LABELS = st.text(st.characters(codec="utf-8"), max_size=90) | st.text("华东 W-i", max_size=90)
MONTHS = st.builds(datetime, st.integers(2023, 2025), st.integers(1, 12), st.just(1))


@settings(max_examples=200)
@given(st.data(), st.sampled_from(KINDS), st.sampled_from([LABELS, NUMBERS, st.dates(), st.datetimes(), MONTHS]))
def test_any_result_is_refused_or_drawn_inside_its_frame(data, kind, cells):
    xs = data.draw(st.lists(cells, min_size=1, max_size=14, unique=True))
    ys = data.draw(st.lists(NUMBERS | st.just(""), min_size=len(xs), max_size=len(xs)))
    columns = [Column("x", isinstance(xs[0], int | float | Decimal), xs), Column("y", True, ys)]
    try:
        chart, _ = shape(columns, kind, data.draw(LABELS), "")
    except Invalid:
        return
    drawing = draw(chart, data.draw(st.sampled_from([320, 800])), "light")
    for text in ElementTree.fromstring(drawing.svg).findall("{*}text"):
        width = width_of(text.text or "", float(text.get("font-size")))
        left = float(text.get("x")) - width * {"start": 0, "middle": 0.5, "end": 1}[text.get("text-anchor")]
        assert -1 <= left <= drawing.width - width + 1, text.text
        assert 0 < float(text.get("y")) < drawing.height
    assert all(0 <= spot.x <= drawing.width and 0 <= spot.y <= drawing.height for spot in drawing.spots)
    assert (
        ElementTree.fromstring(chart_part(References.of_grid(chart, "Chart", False), Form())).find(".//{*}ser")
        is not None
    )
