"""Seeded papers, and what a scanner or a phone makes of them: `scanned(statement(1), Scanner.usual(1))`."""

import io
import math
import random
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from decimal import Decimal
from functools import cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np
import pytest
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageFont

A4 = 595, 842
RED, BLUE = (215, 35, 45), (40, 70, 190)
FONTS = {
    "zh": ["NotoSansCJK-Regular.ttc", "NotoSerifCJK-Regular.ttc"],
    "en": [
        "LiberationSans-Regular.ttf",
        "LiberationSerif-Regular.ttf",
        "Carlito-Regular.ttf",
        "LiberationMono-Regular.ttf",
        "DejaVuSansCondensed.ttf",
    ],
}
_WORDS = {
    "zh": {
        "statement": "账户交易明细|账号：|日期|摘要|支出|收入|余额",
        "entries": "货款|工资|房租|水电费|手续费|差旅报销|利息|办公用品|税款|运费",
        "invoice": "增值税普通发票|发票号码：|开票日期：|项目名称|数量|单价|金额|税额|价税合计：",
        "form": "费用报销单|姓名|张伟|部门|财务部|日期|电话|账号|金额",
        "contract": "采购合同|甲方应于{day}前向乙方支付货款{amount}元。|逾期付款的，每日加收违约金{amount}元。"
        "|乙方交付的货物应符合国家标准，并附合格证明。|本合同保证金为{amount}元，验收后退还。",
    },
    "en": {
        "statement": "Account Statement|Account number: |Date|Description|Paid out|Paid in|Balance",
        "entries": "Office rent|Salary|Card payment|Bank fee|Travel|Interest|Supplies|Tax refund|Freight",
        "invoice": "Invoice|Invoice number: |Date: |Item|Qty|Price|Amount|Tax|Total due: ",
        "form": "Expense Claim|Name|Mary Jones|Department|Finance|Date|Phone|Account|Amount",
        "contract": "Supply Agreement|The Buyer shall pay {amount} on or before {day}."
        "|A late payment costs {amount} a day."
        "|The goods shall be of the agreed quality.|A deposit of {amount} is returned on acceptance.",
    },
}


class Printed(NamedTuple):
    text: str
    x: float
    y: float
    size: float
    is_right_aligned: bool = False
    colour: object = "black"


@dataclass
class Paper:
    """In points, from the top left corner."""

    font: str = FONTS["zh"][0]
    size: float = 10.5
    printed: list = field(default_factory=list)
    rules: list = field(default_factory=list)
    rows: list = field(default_factory=list)
    amounts: set = field(default_factory=set)
    """Which of the printed words are sums of money."""
    y: float = 70

    def line(self, text, size=None, x=55, colour="black"):
        self.printed.append(Printed(text, x, self.y, size or self.size, colour=colour))
        self.y += (size or self.size) * 1.9
        return self

    def table(self, rows, ruled=True, widths=None, pitch=2):
        """Cells that end like a number are set to the right."""
        widths = widths or [max(self.width_of(row[at]) for row in rows) + 12 for at in range(len(rows[0]))]
        edges, top = list(accumulate([width * 495 / sum(widths) for width in widths], initial=50)), self.y
        to_right = [all(_is_number(row[at]) for row in rows[1:] if row[at]) for at in range(len(widths))]
        for number, row in enumerate(rows):
            if ruled or number == 1:
                self.rules.append((edges[0], self.y, edges[-1], self.y))
            for at, cell in enumerate(row):
                x = edges[at + 1] - 4 if to_right[at] else edges[at] + 4
                if cell:
                    self.printed.append(Printed(cell, x, self.y + self.size * pitch / 2, self.size, to_right[at]))
            self.y += self.size * pitch
        if ruled:
            self.rules += [(edges[0], self.y, edges[-1], self.y), *((x, top, x, self.y) for x in edges)]
        self.rows += rows
        self.y += self.size * 2
        return self

    def amount(self, value, pattern="{:,.2f}"):
        self.amounts.add(text := pattern.format(value))
        return text

    def width_of(self, text, size=None):
        return _font(self.font, 100).getlength(text) * (size or self.size) / 100

    def middle_of(self, printed):
        half = self.width_of(printed.text, printed.size) / 2
        return printed.x + (-half if printed.is_right_aligned else half), printed.y

    def picture(self, dpi=200):
        """Flawless, as on a screen."""
        scale = dpi / 72
        picture = Image.new("RGB", [round(side * scale) for side in A4], "white")
        pen = ImageDraw.Draw(picture)
        for rule in self.rules:
            pen.line([value * scale for value in rule], "black", max(1, round(0.6 * scale)))
        for text, x, y, size, to_right, colour in self.printed:
            pen.text((x * scale, y * scale), text, colour, _font(self.font, size * scale), "rm" if to_right else "lm")
        return picture


def text(*lines, **paper):
    written = Paper(**paper)
    for line in lines:
        written.line(line)
    return written


def statement(seed, language="zh", ruled=True, entries=28):
    chance, paper, (title, account, *header) = _start(seed, language, "statement")
    paper.line(title, 16, 220).line(account + _digits(chance, 19))
    rows, balance, day = [header], _money(chance), _day(chance)
    pattern, in_brackets = chance.choice(["{:,.2f}", "{:,.2f}", "{:.2f}"]), language == "en" and chance.random() < 0.4
    for _ in range(entries):
        change, day = _money(chance) * chance.choice([1, -1]), day + timedelta(chance.randrange(3))
        balance += change
        moved = paper.amount(abs(change), pattern)
        left = paper.amount(-balance, f"({pattern})") if in_brackets and balance < 0 else paper.amount(balance, pattern)
        entry = chance.choice(_WORDS[language]["entries"].split("|"))
        rows.append([str(day), entry, *([moved, ""] if change < 0 else ["", moved]), left])
    return paper.table(rows, ruled, pitch=chance.uniform(1.6, 2.1))


def invoice(seed, language="zh", items=8):
    chance, paper, (title, number, issued, *header, due) = _start(seed, language, "invoice")
    paper.line(title, 18, 220).line(number + _digits(chance, 20)).line(f"{issued}{_day(chance)}")
    rows, total = [header], 0
    for _ in range(items):
        count, price = chance.randrange(1, 13), _money(chance)
        tax = round(count * price * Decimal("0.13"), 2)
        total += count * price + tax
        item = chance.choice(_WORDS[language]["entries"].split("|"))
        rows.append([item, str(count), *map(paper.amount, (price, count * price, tax))])
    return paper.table(rows).line(due + ("¥" if language == "zh" else "$") + paper.amount(total), x=330)


def form(seed, language="zh"):
    chance, paper, (title, *named, day, phone, account, amount) = _start(seed, language, "form")
    rows = [
        named,
        [day, str(_day(chance)), phone, "13" + _digits(chance, 9)],
        [account, _digits(chance, 16), amount, paper.amount(_money(chance))],
    ]
    return paper.line(title, 16, 230).table(rows, pitch=2.8)


def contract(seed, language="zh", clauses=16):
    chance, paper, (title, *sentences) = _start(seed, language, "contract")
    paper.line(title, 16, 230)
    for number in range(1, clauses + 1):
        sentence = chance.choice(sentences).format(day=_day(chance), amount=paper.amount(_money(chance)))
        paper.line(f"第{number}条 {sentence}" if language == "zh" else f"{number}. {sentence}")
    return paper


@dataclass(frozen=True)
class Scanner:
    dpi: int = 200
    noise: float = 0
    blur: float = 0
    """In pixels."""
    jpeg_quality: int = 0
    tilt: float = 0
    """In degrees, anticlockwise."""
    stamps: tuple = ()
    """The colour of each. They fall on printed words."""
    is_grey: bool = False
    seed: int = 0

    @classmethod
    def usual(cls, seed):
        chance = random.Random(f"scanner {seed}")
        return cls(
            dpi=chance.choice([150, 150, 200, 200, 240, 300]),
            noise=chance.uniform(2, 12),
            blur=chance.uniform(0.3, 0.9),
            jpeg_quality=chance.randrange(55, 92),
            tilt=chance.uniform(-3, 3),
            stamps=chance.choice([(), (RED,), (RED,), (BLUE,), (RED, BLUE)]),
            seed=seed,
        )

    @classmethod
    def poor(cls, seed):
        return replace(cls.usual(seed), dpi=100, blur=random.Random(seed).uniform(0.9, 1.25))

    def place_of(self, x, y):
        """Where a point of the paper is in the scan."""
        x, y, angle = x - A4[0] / 2, y - A4[1] / 2, math.radians(self.tilt)
        x, y = x * math.cos(angle) + y * math.sin(angle), y * math.cos(angle) - x * math.sin(angle)
        return (x + A4[0] / 2) * self.dpi / 72, (y + A4[1] / 2) * self.dpi / 72


def scanned(paper, scanner=None):
    scanner = scanner or Scanner()
    chance, picture = random.Random(scanner.seed), paper.picture(scanner.dpi)
    for colour in scanner.stamps:
        stamp(picture, paper.middle_of(chance.choice(paper.printed)), colour, chance)
    picture = picture.rotate(scanner.tilt, Image.Resampling.BICUBIC, fillcolor="white")
    pixels = np.asarray(picture.filter(ImageFilter.GaussianBlur(scanner.blur)), np.float32) * 0.9 + 15
    pixels += np.random.default_rng(scanner.seed).standard_normal((*pixels.shape[:2], 1), np.float32) * scanner.noise
    picture = Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).convert("L" if scanner.is_grey else "RGB")
    if scanner.jpeg_quality:
        picture.save(file := io.BytesIO(), "JPEG", quality=scanner.jpeg_quality)
        picture = Image.open(file).copy()
    picture.info["dpi"] = scanner.dpi, scanner.dpi
    return picture


def stamp(picture, middle, colour, chance):
    """A round company seal if it is red, and otherwise an oblong. Some inks let the print through, and some veil it."""
    scale = picture.width / A4[0]
    side = round(120 * scale)
    shape, font = Image.new("L", (side, side)), _font(FONTS["zh"][1], side / 8)
    pen = ImageDraw.Draw(shape)
    if colour == RED:
        for character in "华信贸易有限公司":
            pen.text((side / 2, side * 0.14), character, 255, font, "mm", stroke_width=side // 400)
            pen = ImageDraw.Draw(shape := shape.rotate(28, Image.Resampling.BICUBIC))
        pen = ImageDraw.Draw(shape := shape.rotate(-126, Image.Resampling.BICUBIC))
        pen.ellipse((2, 2, side - 2, side - 2), outline=255, width=side // 40)
        pen.text((side / 2, side / 2), "★", 255, _font(FONTS["zh"][0], side / 3), "mm")
        pen.text((side / 2, side * 0.76), "财务专用章", 255, font, "mm")
    else:
        pen.rectangle((side * 0.08, side * 0.3, side * 0.92, side * 0.7), outline=255, width=side // 50)
        pen.text((side / 2, side / 2), "RECEIVED", 255, _font("LiberationSans-Bold.ttf", side / 7), "mm")
    strength = chance.uniform(0.55, 0.9)
    shape = shape.rotate(chance.uniform(-25, 25), Image.Resampling.BICUBIC).point(lambda value: value * strength)
    left, top = (round(value * scale - side / 2) for value in middle)
    under, ink = picture.crop((left, top, left + side, top + side)), Image.new("RGB", shape.size, colour)
    picture.paste(ImageChops.multiply(under, ink) if chance.random() < 0.6 else ink, (left, top), shape)


def photographed(picture, seed=0):
    """On a desk, from a little to one side, with the light falling off across it."""
    chance, (width, height) = random.Random(seed), picture.size
    size = round(width * 1.3), round(height * 1.25)
    corners, equations = [(0, 0), (width, 0), (width, height), (0, height)], []
    for u, v in corners:
        x, y = u + width * chance.uniform(0.08, 0.22), v + height * chance.uniform(0.07, 0.18)
        equations += [x, y, 1, 0, 0, 0, -u * x, -u * y], [0, 0, 0, x, y, 1, -v * x, -v * y]
    view = np.linalg.solve(equations, np.ravel(corners)).tolist()
    photo = picture.transform(
        size, Image.Transform.PERSPECTIVE, view, Image.Resampling.BICUBIC, fillcolor=(120, 85, 55)
    )
    light = np.outer(np.linspace(1, 0.8, size[1]), np.linspace(0.65, 0.95, size[0]))[..., None] * (1, 0.96, 0.88)
    pixels = np.asarray(photo) * light + np.random.default_rng(seed).normal(0, 3, (*light.shape[:2], 1))
    photo = Image.fromarray(pixels.clip(0, 255).astype(np.uint8))
    photo.info["dpi"] = 72, 72
    return photo


def save_as_pdf(path, *pictures):
    """As a scanner does: one picture to a page, and no text."""
    pictures[0].save(path, "PDF", save_all=True, append_images=pictures[1:], dpi=pictures[0].info["dpi"], quality=90)
    return path


def _start(seed, language, kind):
    chance = random.Random(f"{kind} {language} {seed}")
    paper = Paper(chance.choice(FONTS[language]), chance.choice([9, 10, 10.5, 11]))
    return chance, paper, _WORDS[language][kind].split("|")


def _money(chance):
    cents = int(10 ** chance.uniform(2, 7.5))
    return Decimal(cents - cents % chance.choice([1, 1, 1, 100])).scaleb(-2)


def _day(chance):
    return date(2025, 1, 1) + timedelta(chance.randrange(330))


def _digits(chance, count):
    return "".join(chance.choices("0123456789", k=count))


def _is_number(cell):
    return cell.strip("-()").replace(",", "").replace(".", "").isdigit()


@cache
def _font(name, size):
    try:
        return ImageFont.truetype(name, size, index=2 if "CJK" in name else 0)  # The third is Simplified Chinese.
    except OSError:
        pytest.skip(f"NOT TESTED on scans, which need the font {name}")
