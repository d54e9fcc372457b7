import os
import random
import subprocess
import sys
import threading

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

from bridge.job import Job, Stopped
from bridge.layout.document import document_of
from bridge.ocr.errors import TooManyPixels
from bridge.ocr.recognition import recognize
from bridge.passages.text import UNSURE, cells_of
from tests.support import scans
from tests.support.scans import BLUE, RED, Paper, Scanner, scanned
from tests.support.tracing import Trace

pytestmark = pytest.mark.slow

ROWS = [
    ["No.", "Item", "Change", "Amount"],
    ["1", "Paper for the printer", "-", "1,200.00"],
    ["2", "订书机", "-3.5%", "(450.10)"],
    ["3", "Toner", "", "-7.00"],
]


def passages(picture):
    return [passage.text for passage in document_of([recognize(picture, Job()).page]).passages]


def rows(picture):
    return [cells for text in passages(picture) if (cells := cells_of(text))]


def top_of(picture):
    return picture.crop((0, 0, picture.width, picture.height // 3))


@pytest.mark.parametrize("ruled", [True, False])
def test_a_tilted_noisy_table_comes_out_cell_for_cell(ruled):
    assert rows(top_of(scanned(Paper().table(ROWS, ruled), Scanner(200, 6, 0.6, 80, tilt=2.5)))) == ROWS


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_a_turned_page_is_read_and_its_lines_lie_over_the_picture(degrees):
    picture = top_of(scans.text("The deposit is 8,400.00 euros.").picture(150)).rotate(degrees, expand=True)
    (line,) = recognize(picture, Job()).lines
    assert line.text == "The deposit is 8,400.00 euros."
    assert [*np.min(line.corners, 0), *np.max(line.corners, 0)] == pytest.approx(
        ImageOps.invert(picture).getbbox(), abs=8
    )


def test_a_page_is_measured_in_points():
    page = recognize(scanned(Paper().table(ROWS), Scanner(150)), Job()).page
    assert page.is_recognized
    assert (page.box.width, page.box.height) == pytest.approx(scans.A4, abs=4)
    assert max(rule.width for rule in page.rules) == pytest.approx(495, abs=4)


def test_a_clean_table_has_no_unsure_figure():
    assert rows(top_of(Paper().table(ROWS).picture(300))) == ROWS


def test_a_photo_on_a_desk_gives_the_same_table():
    paper = scans.statement(1, entries=8)
    assert rows(scans.photographed(paper.picture(150))) == paper.rows


def test_a_dark_screenshot_with_small_text_is_read():
    assert rows(ImageOps.invert(top_of(Paper().table(ROWS).picture(90)))) == ROWS


def test_a_long_screenshot_loses_no_line_where_it_is_cut():
    picture, lines = Image.new("RGB", (300, 4000), "white"), [f"Order {number} is paid" for number in range(100, 140)]
    for at, line in enumerate(lines):
        picture.paste(scans.text(line).picture(110).crop((70, 90, 370, 125)), (0, at * 99))
    assert [line.text for line in recognize(picture, Job()).lines] == lines


def test_white_headings_on_a_dark_band_are_read():
    picture = top_of(Paper().table(ROWS).picture(144))
    picture.paste(ImageOps.invert(picture.crop(band := (100, 141, 1090, 182))), band)
    assert rows(picture) == ROWS


@pytest.mark.parametrize("colour", [RED, BLUE])
def test_figures_are_read_through_a_stamp_whose_words_stay_out_of_the_table(colour):
    picture = top_of((paper := Paper(y=100).table(ROWS)).picture())
    scans.stamp(picture, paper.middle_of(paper.printed[11]), colour, random.Random(1))
    assert rows(picture) == ROWS


AMOUNTS = [["Item", "Amount"], *([f"Lot {letter}", f"{at + 1},{at}48.{at}6"] for at, letter in enumerate("ABCDEFGHJ"))]


def sealed(colour, opacity):
    """A ring around a level word, and a disc on the first digit of the fifth amount."""
    picture = top_of((paper := Paper(y=40).table(AMOUNTS, widths=[4, 1])).picture(144))
    x, y = (2 * value for value in paper.middle_of(paper.printed[11]))
    shape = ImageOps.invert(Paper(y=y / 2 + 23).line("PAID", 16, x / 2 - 45).picture(144)).convert("L")
    pen = ImageDraw.Draw(shape := top_of(shape))
    pen.ellipse((x - 160, y - 110, x + 60, y + 110), outline=255, width=5)
    pen.ellipse((x - 65, y - 18, x - 29, y + 18), 255)
    picture.paste(colour, mask=shape.point(lambda value: value * opacity))
    return picture


@pytest.mark.parametrize("mode", ["RGB", "L"])
def test_a_figure_that_an_opaque_seal_partly_hides_is_unsure(mode):
    amounts = {row[0]: " ".join(row[1:]).strip() for row in rows(sealed(RED, 1).convert(mode))}
    assert UNSURE in amounts["Lot E"]
    assert all(amounts[item] == amount or UNSURE in amounts[item] for item, amount in AMOUNTS)
    assert amounts["Lot A"] == "1,048.06"


def test_a_seal_with_level_words_is_not_taken_for_print():
    assert [[cell.replace(UNSURE, "") for cell in row] for row in rows(sealed(RED, 0.5))] == AMOUNTS


def test_a_stroke_that_joins_a_rule_wipes_no_text_from_its_row():
    picture = top_of(Paper().table(ROWS).picture(144))
    ImageDraw.Draw(picture).line((480, 224, 640, 204), "black", 3)
    assert [row[-1] for row in rows(picture)] == [row[-1] for row in ROWS]


def test_specks_are_not_read_as_points():
    pixels = np.array(top_of(Paper().table(AMOUNTS).picture(150)))
    pixels[np.random.default_rng(0).random(pixels.shape[:2]) < 0.004] = 0
    assert rows(Image.fromarray(pixels)) == AMOUNTS


def test_figures_are_read_through_a_grey_watermark():
    picture = (paper := scans.invoice(3, items=4)).picture(150)
    mark = ImageOps.invert(Paper(y=200).line("内部资料 CONFIDENTIAL", 38, 96, "#b9b9b9").picture(150)).convert("L")
    picture.paste("black", mask=mark.rotate(25, center=(600, 420)))
    assert rows(picture) == paper.rows


def test_print_in_colour_is_not_taken_for_a_stamp():
    paper = Paper().line("某某市人民政府文件", 36, colour="red").line("Balance -1,284.00", colour="red")
    assert passages(top_of(paper.line("Paid on time", colour="blue").picture(150))) == [
        "某某市人民政府文件",
        "Balance -1,284.00",
        "Paid on time",
    ]


def test_a_blotted_cell_and_a_struck_out_figure_are_unsure():
    picture = top_of((paper := Paper().table(ROWS)).picture(144))
    pen, (x, y) = ImageDraw.Draw(picture), paper.middle_of(paper.printed[7])
    pen.line((2 * x - 44, 2 * y + 2, 2 * x + 44, 2 * y + 2), "black", 2)
    x, y = paper.middle_of(paper.printed[-1])
    pen.ellipse((2 * x - 30, 2 * y - 9, 2 * x + 28, 2 * y + 11), "black")
    assert [UNSURE in row[3] for row in rows(picture)] == [False, True, False, True]


def test_amounts_that_stand_close_stay_apart():
    paper = Paper(scans.FONTS["en"][0], 10)
    paper.printed += [scans.Printed("1,200.00", 100, 70, 10, True), scans.Printed("310.25", 107, 70, 10)]
    assert [line.text for line in recognize(top_of(paper.picture()), Job()).lines] == ["1,200.00", "310.25"]


def test_ticked_boxes_are_told_from_empty_ones():
    picture = top_of(scans.text("☑ Yes ☐ No", font="DejaVuSans.ttf").picture())
    assert "".join(passages(picture)).replace(" ", "") == "☑Yes☐No"


def test_transparent_and_16_bit_pictures_are_read():
    grey = top_of(scans.text("Total 42.50").picture(150)).convert("L")
    transparent = Image.new("RGBA", grey.size)
    transparent.putalpha(ImageOps.invert(grey))
    deep = Image.fromarray(np.asarray(grey, np.uint16) * 200 + 9000)
    assert passages(transparent) == passages(deep) == ["Total 42.50"]


def test_pictures_without_text_are_empty():
    clouds = Image.fromarray(np.random.default_rng(0).integers(0, 255, (30, 40, 3), np.uint8)).resize((1200, 900))
    for picture in scanned(Paper(), Scanner(100, noise=8)), clouds, Image.new("1", (1, 1)), Image.new("L", (3000, 2)):
        assert passages(picture) == []


def test_too_many_pixels_are_refused():
    with pytest.raises(TooManyPixels, match="at most 120 million"):
        recognize(Image.new("1", (12_000, 12_000)), Job())


def test_stop_ends_the_work_and_the_next_picture_is_read():
    picture, job = scanned(scans.statement(1)), Job()
    threading.Timer(0.3, job.stop.set).start()
    with pytest.raises(Stopped):
        recognize(picture, job)
    assert passages(top_of(scans.text("Total 42.50").picture(150))) == ["Total 42.50"]


def test_no_socket_is_opened_no_telemetry_is_stored_and_the_caller_loads_no_model(tmp_path):
    top_of(scans.text("Total 42.50").picture(150)).save(tmp_path / "a.png")
    (home := tmp_path / "home").mkdir()
    program = (
        "import sys; from PIL import Image; from bridge.job import Job; from bridge.ocr.recognition import recognize\n"
        "print(recognize(Image.open(sys.argv[1]), Job()).lines[0].text, 'onnxruntime' in sys.modules)"
    )
    trace = Trace(tmp_path / "trace", "socket", "connect", "openat")
    environment = {"PATH": os.environ["PATH"], "HOME": str(home), "TMPDIR": str(home)}
    command = [*trace.prefix, sys.executable, "-B", "-c", program, tmp_path / "a.png"]
    assert subprocess.check_output(command, env=environment, text=True) == "Total 42.50 False\n"
    assert trace.lines("PP-OCRv6")
    assert trace.lines("socket(", "connect(") == []
    assert [line for line in trace.lines("O_CREAT") if "__pycache__" not in line and os.devnull not in line] == []
    assert list(home.iterdir()) == []
