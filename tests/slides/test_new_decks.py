"""write_document with a .pptx path: its Markdown, its queries and its templates."""

import io
import os
from pathlib import Path

import pytest
from PIL import Image
from pptx import Presentation
from pypdf import PdfReader

from tests.support.deck_templates import FOOTER, SAMPLE, TEMPLATES, as_potx
from tests.support.libreoffice import converted, needs_libreoffice
from tests.support.made_decks import assert_tidy, charts_of, slides_in, tables_of, texts_of, titles_of
from tests.support.monthly_deck import september
from tests.support.schemas import assert_valid
from tests.support.zip_parts import parts_of

SALES = "Region,Amount\nNorth,1200.50\nSouth,800\nNorth,99.25\n"
REGIONS = {"name": "regions", "sql": "SELECT Region, sum(Amount) AS Amount FROM 'sales.csv' GROUP BY 1 ORDER BY 1"}
TOTALS = {"name": "totals", "sql": "SELECT sum(Amount) AS Amount, count(*) AS Orders FROM 'sales.csv'"}
BY_REGION = [["Region", "Amount"], ["North", "1,299.75"], ["South", "800.00"]]
EVERYTHING = """# Review
Monday
## Points
- One
  - Two
Notes: Speak up
## Sides
### Left
1. First
### Right
- Second
# Figures
## Totals
```figures totals
```
```table regions
```
## Chart
- North leads
- South follows
```chart column regions
```
"""


@pytest.fixture
def write(desk):
    desk.write({"sales.csv": SALES})

    def written(markdown, **more):
        desk.perform("write_document", path="a.pptx", markdown=markdown, **more)
        assert_tidy(desk.root / "a.pptx")
        return slides_in(desk.root / "a.pptx")

    return written


def test_headings_make_slides_on_the_layouts_for_them(desk, write):
    slides = write(EVERYTHING, queries=[REGIONS, TOTALS])
    assert titles_of(slides) == ["Review", "Points", "Sides", "Figures", "Totals", "Chart"]
    kinds = ["title", "obj", "twoTxTwoObj", "secHead", "obj", "twoObj"]
    assert [slide.slide_layout.element.get("type") for slide in slides] == kinds
    assert all(shape.is_placeholder for slide in (*slides[:4], slides[5]) for shape in slide.shapes)
    assert [(each.text, each.level) for each in slides[1].placeholders[1].text_frame.paragraphs] == [
        ("One", 0),
        ("Two", 1),
    ]
    assert slides[1].notes_slide.notes_text_frame.text == "Speak up"
    assert texts_of(slides[4]) == ["2,099.75\nAmount", "3\nOrders"]
    assert tables_of(*slides) == [BY_REGION]
    assert charts_of(*slides) == [{"Amount": {"North": 1299.75, "South": 800}}]
    assert [slide.element.xpath(".//a:fld/a:t/text()") for slide in slides] == [[], ["2"], ["3"], [], ["5"], ["6"]]
    assert_valid(desk.root / "a.pptx")


@pytest.mark.parametrize(
    "name",
    [name if name in ("company", "on_samples") else pytest.param(name, marks=pytest.mark.slow) for name in TEMPLATES],
)
def test_a_template_gives_its_look_and_leaves_no_trace_of_its_slides(desk, write, name):
    desk.write({"t.potx": (template := as_potx(TEMPLATES[name]()))})
    slides = write(EVERYTHING, queries=[REGIONS, TOTALS], template="t.potx")
    assert titles_of(slides) == ["Review", "Points", "Sides", "Figures", "Totals", "Chart"]
    assert (texts_of(slides[0]), tables_of(*slides)) == (["Monday"], [BY_REGION])
    before, after = parts_of(template), parts_of(desk.root / "a.pptx")
    assert [part for part, content in after.items() if SAMPLE.encode() in content] == []
    assert all(after[part] == before[part] for part in before if "slideLayout" in part or "slideMaster" in part)
    assert (FOOTER in texts_of(slides[1])) == (name in ("company", "on_samples"))
    assert_valid(desk.root / "a.pptx", template)
    if name == "company":
        assert [slide.slide_layout.name[-1] for slide in slides] == list("014213")
    if name == "two_masters":
        assert {slide.slide_layout.slide_master.part.partname[-5] for slide in slides} == {"2"}
    if name == "on_samples":
        assert str(slides[0].background.fill.fore_color.rgb) == "0B4F3F"
        assert [len(slide.element.xpath(".//p:pic")) for slide in slides] == [0, 1, 1, 0, 1, 1]


@pytest.mark.slow
@pytest.mark.skipif(not os.environ.get("DESKHAND_DOCUMENTS"), reason="DESKHAND_DOCUMENTS is not set")
def test_real_decks_serve_as_templates(desk, write):
    for file in Path(os.environ["DESKHAND_DOCUMENTS"]).glob("*.pptx"):
        desk.write({"t.pptx": file.read_bytes()})
        assert len(write(EVERYTHING, queries=[REGIONS, TOTALS], style="t.pptx")) == 6
        assert_valid(desk.root / "a.pptx", file)


def test_notes_are_known_in_their_usual_spellings(write):
    spellings = [
        "Notes: say",
        "备注：say",
        "**Speaker notes:** say",
        "<!-- say -->",
        "::: notes\nsay\n:::",
        "### Notes\nsay",
    ]
    slides = write("".join(f"## T\n- Note: shown\n{each}\n---\n" for each in spellings))
    found = [(texts_of(slide), slide.notes_slide.notes_text_frame.text) for slide in slides]
    assert found == [(["Note: shown"], "say")] * len(spellings)


def test_blocks_are_known_in_their_usual_spellings(write):
    blocks = ["```chart regions bar\n```", "```图表 饼图 regions\n```", "```chart\ntype: line\nquery: regions\n```"]
    blocks += ["```chart column regions```", "```chart\nregions\ntitle: Of {{totals.Amount}}\n```"]
    slides = write("".join(f"## T\n{each}\n" for each in blocks), queries=[REGIONS, TOTALS])
    charts = [shape.chart for slide in slides for shape in slide.shapes if getattr(shape, "has_chart", False)]
    assert [type(chart.plots[0]).__name__ for chart in charts] == [
        "BarPlot",
        "PiePlot",
        "LinePlot",
        "BarPlot",
        "BarPlot",
    ]
    assert charts[-1].chart_title.text_frame.text == "Of 2,099.75"


@pytest.mark.slow
def test_charts_have_the_kinds_that_office_names(desk, write):
    kinds = {
        "bar": "BAR_CLUSTERED",
        "stacked_column": "COLUMN_STACKED",
        "堆积条形图": "BAR_STACKED",
        "area": "AREA_STACKED",
        "combo": "COLUMN_CLUSTERED",
    }
    two = {
        "name": "two",
        "sql": "SELECT Region, sum(Amount) AS a, max(Amount) AS b FROM 'sales.csv' GROUP BY 1 ORDER BY 1",
    }
    markdown = "".join(f"## T\n```chart {kind} two\n```\n" for kind in kinds) + "## T\n```chart donut regions\n```"
    slides = write(markdown, queries=[two, REGIONS])
    charts = [shape.chart for slide in slides for shape in slide.shapes if getattr(shape, "has_chart", False)]
    assert [chart.chart_type.name for chart in charts] == [*kinds.values(), "DOUGHNUT"]
    assert [list(plot.series[0].values) for plot in charts[4].plots] == [[1299.75, 800], [1200.5, 800]]
    assert_valid(desk.root / "a.pptx")


@pytest.mark.slow
def test_a_line_right_under_a_table_is_no_row_of_it(write):
    [slide] = write("## T\n| a |\n|-|\n| 1 |\n注：不含税")
    assert (tables_of(slide), texts_of(slide)) == ([[["a"], ["1"]]], ["注：不含税"])


def test_a_blocks_title_stands_above_its_table(write):
    [slide] = write("## T\n```table regions\ntitle: By region\n```", queries=[REGIONS])
    assert (texts_of(slide), tables_of(slide)) == (["By region"], [BY_REGION])


def test_values_fill_titles_figures_and_a_row_that_repeats(write):
    markdown = "## Sold {{Amount}}\n```figures\nOrders: {{Orders}}\n${{totals.Amount}} | Sales | net\n```\n"
    markdown += "| Region | Amount |\n|-|-|\n| {{Region}} | {{Amount}} |\n| Total | {{totals.Amount}} |"
    [slide] = write(markdown, queries=[REGIONS, TOTALS])
    assert (titles_of([slide]), texts_of(slide)) == (["Sold 2,099.75"], ["3\nOrders", "$2,099.75\nSales\nnet"])
    assert tables_of(slide) == [[*BY_REGION, ["Total", "2,099.75"]]]


def test_records_that_are_alike_each_get_a_row_but_a_total_gets_one(write):
    sql = "SELECT Region, count(*) OVER () AS n FROM 'sales.csv' WHERE Region = 'North'"
    slides = write("## T\n| Where |  |\n|-|-|\n| {{Region}} | |\n| Total | {{n}} |", sql=sql)
    assert tables_of(*slides) == [[["Where", ""], ["North", ""], ["North", ""], ["Total", "2"]]]


def test_a_value_stays_text(write):
    slides = write("## {{a}}\n{{a}}\nNotes: {{a}}", sql="SELECT '**b** <i> & {{a}} ![](x.png)' || chr(7) AS a")
    assert {*titles_of(slides), *texts_of(slides[0])} == {"**b** <i> & {{a}} ![](x.png)"}


def test_emphasis_links_and_a_picture_in_proportion(desk, write):
    Image.new("RGB", (1600, 400)).save(photo := io.BytesIO(), "png")
    desk.write({"our hall.png": photo.getvalue()})
    [slide] = write("## T\n**Big** [site](https://example.com) [file](file:///c:/a.exe)\n![Hall](our hall.png)")
    runs = slide.placeholders[1].text_frame.paragraphs[0].runs
    assert (runs[0].font.bold, [run.hyperlink.address for run in runs if run.hyperlink.address]) == (
        True,
        ["https://example.com"],
    )
    [picture] = [shape for shape in slide.shapes if hasattr(shape, "image")]
    assert (round(picture.width / picture.height, 2), picture.element.xpath(".//@descr")) == (4, ["Hall"])


def test_a_little_too_much_shrinks_and_more_continues_with_its_numbers(write):
    slides = write("## A\n" + "- point\n" * 10 + "## B\n" + "".join(f"{n}. step {n}\n" for n in range(1, 25)))
    assert titles_of(slides) == ["A", "B", "B (continued)", "B (continued)"]
    assert 1500 <= int(slides[0].element.xpath(".//a:rPr/@sz")[0]) < 2400
    assert [set(slide.element.xpath(".//a:buAutoNum/@startAt")) for slide in slides[1:]] == [set(), {"9"}, {"17"}]
    assert "\n".join(texts_of(slide)[0] for slide in slides[1:]) == "\n".join(f"step {n}" for n in range(1, 25))


def test_a_table_continues_under_its_header_and_beside_its_first_column(write):
    wide = ", ".join(f"n * 1000000000 + {at} AS c{at}" for at in range(12))
    slides = write("## 明细\n```table\n```", sql=f"SELECT 'r' || n AS name, {wide} FROM range(1, 31) t(n)")
    assert set(titles_of(slides)[1:]) == {"明细（续）"}
    cells = [
        (row[0], *pair)
        for header, *rows in tables_of(*slides)
        for row in rows
        for pair in zip(header[1:], row[1:], strict=True)
    ]
    assert sorted(cells) == sorted((f"r{n}", f"c{at}", str(n * 10**9 + at)) for n in range(1, 31) for at in range(12))


@pytest.mark.slow
def test_no_title_or_row_is_too_long(write):
    title, cell = "long " * 399 + "end", "wide " * 1999 + "end"
    first, *others = write(f"## {title}\n## T\n| Who | What |\n|-|-|\n| Ann | {cell} |")
    assert (titles_of([first])[0][-5:], texts_of(first)) == ("long…", [title])
    assert " ".join(text for slide in others for text in texts_of(slide)).split() == f"Who: Ann What: {cell}".split()


@pytest.mark.slow
def test_four_short_sections_stand_on_cards_and_thanks_on_a_section_slide(write):
    cards, thanks = write("## SWOT\n" + "".join(f"### {each}\n- point\n" for each in "SWOT") + "## Thank you!")
    boxes = [shape for shape in cards.shapes if shape.text_frame.text.endswith("point")]
    assert texts_of(cards) == [f"{each}\npoint" for each in "SWOT"]
    assert (len({box.left for box in boxes}), len({box.top for box in boxes})) == (2, 2)
    assert thanks.slide_layout.element.get("type") == "secHead"


@pytest.mark.slow
def test_a_numbered_list_under_the_title_keeps_its_numbers(write):
    cover, listed = write("# T\nMonday\n1. One\n2. Two")
    assert (texts_of(cover), len(listed.element.xpath(".//a:buAutoNum"))) == (["Monday"], 2)


@pytest.mark.slow
def test_a_deck_as_the_template_makes_a_pdf_of_slides(desk):
    desk.write({"t.pptx": TEMPLATES["company"]()})
    desk.perform("write_document", path="a.pdf", markdown="# Review\n## Points\n- One", template="t.pptx")
    pages = PdfReader(desk.root / "a.pdf").pages
    assert [(round(page.mediabox.width), page.extract_text().split()[0]) for page in pages] == [
        (960, "Review"),
        (960, "Points"),
    ]


@pytest.mark.slow
@needs_libreoffice
def test_slides_added_to_a_deck_from_libreoffice_look_like_the_others(desk, tmp_path):
    desk.write({"t.pptx": TEMPLATES["company"]()})
    desk.write({"a.pptx": converted([desk.root / "t.pptx"], "pptx", tmp_path)[0].read_bytes()})
    desk.perform("edit_document", path="a.pptx", steps=[{"action": "add_slides", "markdown": "## New\n- One"}])
    *_, old, new = slides_in(desk.root / "a.pptx")
    assert new.slide_layout.slide_master.part is old.slide_layout.slide_master.part
    assert new.shapes.title.element.xpath(".//a:lvl1pPr/a:defRPr/@sz") == ["3000"]
    assert [shape.text_frame.text for shape in new.shapes] == ["New", "One"]


@pytest.mark.slow
def test_an_added_table_has_the_style_of_the_decks_others(desk):
    desk.write({"a.pptx": september()})
    desk.perform(
        "edit_document", path="a.pptx", steps=[{"action": "add_slides", "markdown": "## T\n| a |\n|-|\n| 1 |"}]
    )
    old, new = (each for slide in slides_in(desk.root / "a.pptx") for each in slide.element.xpath(".//a:tableStyleId"))
    assert new.text == old.text


def test_the_warnings_of_queries_reach_the_result(desk):
    desk.write({"sales.csv": SALES + "West,5\nTotal,9999\n"})
    [told] = desk.tool("query_tables", sql=REGIONS["sql"])["warnings"]
    none = {"name": "none", "sql": f"{REGIONS['sql']} LIMIT 0"}
    markdown = "## A\n```chart regions\n```\n## B\n```chart none\n```"
    result = desk.tool("write_document", path="a.pptx", markdown=markdown, queries=[REGIONS, none])
    assert (told in result["warnings"], "none: The query has no rows" in result["warnings"][-1]) == (True, True)
    assert texts_of(slides_in(desk.root / "a.pptx")[1]) == ["No data"]


@pytest.mark.parametrize(
    ("markdown", "more", "cause"),
    [
        ("## T\n```chart\nSELECT 1\n```", {}, "Give it in queries"),
        ("## T\n```table other\n```", {}, "which are: regions, totals"),
        ("## T\n```chart radar regions\n```", {}, "pie, doughnut or scatter"),
        ("## {{Region}}", {}, "its query has 2 rows"),
        ("## {{Profit}}", {}, "no column for {{Profit}}"),
        ("## {{Orders}}", {"queries": [TOTALS, TOTALS | {"name": "again"}]}, "{{totals.Orders}}"),
        ("## T\n```table\n```", {"sql": "FROM range(2001)"}, "at most 2,000 rows"),
        ("## T\n```chart combo regions\n```", {}, "two columns of numbers"),
        (" ", {}, "makes no slide"),
        ("# T", {"template": "sales.csv"}, "Give one .pptx or .potx"),
        ("# T", {"group_by": "Region"}, "one deck"),
        ("# T", {"path": "a.docx"}, "Only a .pptx takes queries"),
    ],
)
def test_a_mistake_is_explained_and_writes_nothing(desk, markdown, more, cause):
    desk.write({"sales.csv": SALES})
    result = desk.tool(
        "write_document", **{"path": "a.pptx", "markdown": markdown, "queries": [REGIONS, TOTALS]} | more
    )
    assert cause in result["error"]["message"]
    assert list(desk.files()) == ["sales.csv"]


def test_the_template_is_never_written_over(desk):
    desk.write({"t.pptx": (template := TEMPLATES["dark"]())})
    assert not desk.tool("write_document", path="t.pptx", markdown="# T", template="t.pptx", approve="allow")["ok"]
    assert (desk.root / "t.pptx").read_bytes() == template


def test_large_figures_get_separators_and_codes_do_not(write):
    sql = "SELECT 43666 AS average, 2025 AS year, 100234 AS 工号, 202504 AS period, 518000 AS postcode"
    (slide,) = write("## A\n{{average}} {{year}} {{工号}} {{period}} {{postcode}}", sql=sql)
    assert texts_of(slide) == ["43,666 2025 100234 202504 518000"]


def test_a_chart_names_its_values_once_and_its_days_briefly(write):
    sql = "SELECT DATE '2025-04-01' + i::int AS 日期, i + 1 AS \"销售额（万元）\" FROM range(3) t(i)"
    slides = write(
        "## A\n```chart line\ntitle: 每日\n```\n## B\n```chart column\n```\n## C\n```chart pie\n```", sql=sql
    )
    line, column, pie = (each.chart for slide in slides for each in slide.shapes if getattr(each, "has_chart", False))
    assert [each.chart_title.text_frame.text for each in (line, column)] == ["每日（万元）", "销售额（万元）"]
    assert not line.value_axis.has_title
    assert not column.value_axis.has_title
    assert line.category_axis.tick_labels.number_format == 'm"月"d"日"'
    assert pie.element.findtext(".//{*}separator") == "\n"


def test_a_short_list_is_spread_out_but_details_stay_with_their_point(write):
    (slide,) = write("## A\n- One\n  - Detail\n- Two")
    first, detail, second = (each.space_before for each in slide.placeholders[1].text_frame.paragraphs)
    assert (first, detail, second.pt) == (None, None, 54)


def test_a_subtitle_lines_up_with_a_title_that_is_flush_left(desk, write):
    template = Presentation()
    template.slide_master.element.find(".//{*}titleStyle/{*}lvl1pPr").set("algn", "l")
    template.save(desk.root / "left.pptx")
    title, subtitle = write("# Review\nMonday", template="left.pptx")[0].shapes
    assert (subtitle.left, subtitle.element.find(".//{*}lvl1pPr").get("algn")) == (title.left, "l")
