import numpy as np
import pytest

from bridge.ocr.figures import has_decimal_commas, marked, regrouped, tidied
from bridge.ocr.models import Character, text_of
from bridge.ocr.regions import regions_of


def read(text, doubtful=""):
    return [Character(each, 0.6 if each in doubtful else 0.99, at / len(text)) for at, each in enumerate(text)]


@pytest.mark.parametrize(
    "text",
    [
        "1,284.00",
        "(1,284.00)",
        "-0.5%",
        "12,34,567.00",
        "2025-03-01",
        "2025.3.1",
        "01.03.2025",
        "Clause 2.1.3, page 4.",
        "91310000MA1FL8XQ0O",
        "No.12 at 10:30",
    ],
)
def test_a_well_formed_figure_that_readings_agree_on_is_left_alone(text):
    assert marked([read(text), read(text)], False) == text


@pytest.mark.parametrize(
    "text", ["1,23.45", "1.234.56", "1,2O4.00", "12,34", "l00", ".78.71", ",448.46", "2025~10-17", "012.50"]
)
def test_a_malformed_figure_is_flagged_however_sure_the_reading(text):
    assert marked([read(text), read(text)], False) == f"{text}[?]"


def test_only_the_figure_that_readings_differ_on_is_flagged():
    readings = [read("付款(18.00)元，余额5.00元"), read("付款(13.00)元，余额5.00元")]
    assert marked(readings, False) == "付款(18.00)[?]元，余额5.00元"


def test_a_doubtful_digit_flags_its_figure_and_a_doubtful_word_does_not():
    assert marked([read("Fee 18.00 and 5.00", doubtful="8F")], False) == "Fee 18.00[?] and 5.00"


def test_decimal_commas_are_right_on_a_page_that_uses_them():
    assert has_decimal_commas(["1.234,50", "12,00", "01.03.2025"])
    assert marked([read("1.234,50")], True) == "1.234,50"


def test_spaces_leave_an_amount_but_not_a_date():
    assert text_of(tidied(read(" March 3, 2025: 1， 284. 00 "))) == "March 3, 2025: 1,284.00"


def test_a_blurred_dash_leaves_no_doubt_about_a_date():
    assert marked([tidied(read("2025~03-07", doubtful="~-"))], False) == "2025-03-07"


def test_pixels_that_touch_are_one_region():
    mask = np.array([[each == "#" for each in row] for row in ["#.#..#", "#.#...", ".#..##"]])
    assert [(tuple(box), area) for box, area, _ in regions_of(mask)] == [
        ((0, 0, 3, 3), 5),
        ((5, 0, 6, 1), 1),
        ((4, 2, 6, 3), 2),
    ]


@pytest.mark.parametrize(
    ("text", "with_decimal_commas", "meant"),
    [
        ("-64.756.89", False, "-64,756.89"),
        ("(6,699,00)", False, "(6,699.00)"),
        ("1,234,50", True, "1.234,50"),
        ("1.234", False, "1.234"),
        ("01.03.2025", False, "01.03.2025"),
    ],
)
def test_the_places_of_an_amounts_digits_tell_a_comma_from_a_point(text, with_decimal_commas, meant):
    assert text_of(regrouped(read(text), with_decimal_commas)) == meant
