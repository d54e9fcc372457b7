"""A list's number in each of the ways that Word spells it: 3, iii, C, 三, 叁, 丙, ③."""

import re
from string import ascii_lowercase

_ROMAN = {
    "m": 1000,
    "cm": 900,
    "d": 500,
    "cd": 400,
    "c": 100,
    "xc": 90,
    "l": 50,
    "xl": 40,
    "x": 10,
    "ix": 9,
    "v": 5,
    "iv": 4,
    "i": 1,
}
_DIGITS = "〇一二三四五六七八九"
_SERIES = {
    "ideographTraditional": "甲乙丙丁戊己庚辛壬癸",
    "ideographZodiac": "子丑寅卯辰巳午未申酉戌亥",
    "decimalEnclosedCircle": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
    "decimalEnclosedCircleChinese": "①②③④⑤⑥⑦⑧⑨⑩",
    "decimalEnclosedParen": "⑴⑵⑶⑷⑸⑹⑺⑻⑼⑽⑾⑿⒀⒁⒂⒃⒄⒅⒆⒇",
    "ideographEnclosedCircle": "㈠㈡㈢㈣㈤㈥㈦㈧㈨㈩",
}
_LARGEST_SPELLED = 9999


def spelled(number: int, style: str) -> str:
    """In digits, where the style is unknown or has no such number."""
    match style if 0 < number <= _LARGEST_SPELLED else "":
        case "none":
            return ""
        case "decimalZero":
            return f"{number:02}"
        case "ordinal":
            return f"{number}{'th' if number // 10 % 10 == 1 else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"
        case "lowerLetter":
            return ascii_lowercase[(number - 1) % 26] * ((number - 1) // 26 + 1)
        case "lowerRoman":
            return _roman(number)
        case "upperLetter" | "upperRoman":
            return spelled(number, style.replace("upper", "lower")).upper()
        case "chineseCounting" | "taiwaneseCounting" if number < 100:
            return spelled(number, "chineseCountingThousand")
        case "chineseCounting" | "taiwaneseCounting" | "ideographDigital" | "taiwaneseDigital":
            return "".join(_DIGITS[int(digit)] for digit in str(number))
        case "chineseCountingThousand" | "taiwaneseCountingThousand" | "japaneseCounting":
            return re.sub("^一十", "十", _counted(number, "零一二三四五六七八九", "十百千"))
        case "chineseLegalSimplified":
            return _counted(number, "零壹贰叁肆伍陆柒捌玖", "拾佰仟")
        case "ideographLegalTraditional":
            return _counted(number, "零壹貳參肆伍陸柒捌玖", "拾佰仟")
    return _SERIES.get(style, "")[number - 1 : number] or str(number)


def _roman(number: int) -> str:
    letters = ""
    for letter, worth in _ROMAN.items():
        times, number = divmod(number, worth)
        letters += letter * times
    return letters


def _counted(number: int, digits: str, units: str) -> str:
    places = zip(map(int, reversed(str(number))), ["", *units], strict=False)
    words = [digits[digit] + (unit if digit else "") for digit, unit in places]
    return re.sub("零+", "零", "".join(reversed(words))).rstrip("零")
