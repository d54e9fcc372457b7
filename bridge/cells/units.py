"""Units, as headings, titles, number formats and cells state them: 万元, USD '000, kg."""

import re
import unicodedata
from dataclasses import dataclass, field
from functools import lru_cache

_CURRENCIES = {
    "¥": "¥ rmb cny 人民币 yuan",
    "$": "$ us$ usd 美元 美金 dollars",
    "€": "€ eur 欧元 euro euros",
    "£": "£ gbp 英镑",
    "HK$": "hk$ hkd 港元 港币",
    "NT$": "nt$ twd 新台币 台币",
    "A$": "a$ aud 澳元",
    "C$": "c$ cad 加元",
    "S$": "s$ sgd 新元 新加坡元",
    "R$": "r$ brl",
    "JPY": "jpy 日元 円",
    "CHF": "chf 瑞士法郎",
    "₹": "₹ inr",
    "₩": "₩ krw 韩元",
    "₽": "₽ rub 卢布",
}
_CURRENCY_NAMED = {name: sign for sign, names in _CURRENCIES.items() for name in names.split()}
_SCALES = {"千": 3, "万": 4, "十万": 5, "百万": 6, "千万": 7, "亿": 8, "000": 3, "k": 3, "thousand": 3}
_SCALES |= {"m": 6, "mn": 6, "million": 6, "bn": 9, "billion": 9}
# Each with what it measures, and its power of ten.
_MEASURES = {
    **dict.fromkeys(("g", "克"), ("g", 0)),
    **dict.fromkeys(("kg", "千克", "公斤"), ("g", 3)),
    **dict.fromkeys(("t", "吨", "tonnes"), ("g", 6)),
    **dict.fromkeys(("mm", "毫米"), ("m", -3)),
    **dict.fromkeys(("cm", "厘米"), ("m", -2)),
    **dict.fromkeys(("m", "米"), ("m", 0)),
    **dict.fromkeys(("km", "千米", "公里"), ("m", 3)),
    **dict.fromkeys(("ml", "毫升"), ("l", -3)),
    **dict.fromkeys(("l", "升"), ("l", 0)),
    **{name: (name, 0) for name in ("斤", "箱", "件", "个", "台", "人", "天", "小时", "分钟", "lb", "pcs")},
}
_SCALE = "|".join(sorted(_SCALES, key=len, reverse=True))
_CURRENCY = "|".join(map(re.escape, sorted(_CURRENCY_NAMED, key=len, reverse=True)))
_MONEY = re.compile(
    rf"(?:in)?(?P<before>{_CURRENCY})?(?:in)?(?:(?P<scale>{_SCALE})s?(?:of)?)?(?P<after>{_CURRENCY}|元)?"
)
_AFTER_A_HEADING = re.compile(r"(?:\s*[(（\[【](?:单位[:：])?([^()（）]+)[)）\]】]|[/_ ]([万千亿]?元))$")
_IN_A_TITLE = re.compile(
    r"(?i)(?:单位|币种|\bunits?|\bcurrency)\s*[:：]\s*(?=([^,;，；|()（）]+))"
    r"|[(（]([^()（）:：]+)[)）]|\b(in [^,;|()]+)"
)


def _heading(chinese: str, english: str) -> re.Pattern[str]:
    return re.compile(rf"(?i){chinese}|(?<![a-z])(?:{english})s?(?![a-z])")


NAMES_MONEY = _heading(
    "[额价费款薪税账¥$£€]|工资|奖金|收入|支出|成本|利润|预算|应[收付发]|实[收付发]|[借贷]方|元[)）]",
    "amount|balance|price|cost|fee|pay|paid|salary|tax|budget|revenue|sales|owed|debit|credit",
)
NAMES_NO_MONEY = _heading(
    "[号码率比%]|[年月]份?$|年度$|[天笔张人次]数|账龄|账户",
    "id|no|number|code|ref|year|count|day|hour|pct|percent|rate",
)
_NAMES_A_QUANTITY = _heading("[数销产]量|[个件台户]数|年龄|排名", "qty|quantity|unit|headcount|age|rank")


@dataclass(frozen=True)
class Unit:
    name: str = field(compare=False)
    """As it was written."""
    measure: str
    """A currency, or g for any mass. It is empty for a bare 万."""
    power: int | None
    """Of ten. A bare sign such as ¥ has none, since it is shown beside 万元 too."""

    def converts_to(self, other: "Unit") -> bool:
        return self.measure == other.measure or not (self.measure and other.measure)

    def differs_from(self, other: "Unit") -> bool:
        return not self.converts_to(other) or (self.power or 0) != (other.power or 0)

    @property
    def spelled(self) -> str:
        """The same for all the names of one currency."""
        return self.measure if self.is_money and not self.power else self.name

    @property
    def is_money(self) -> bool:
        return self.measure in _CURRENCIES


@lru_cache(maxsize=1024)
def unit_named(text: str) -> Unit | None:
    key = re.sub(r"[\s'’.]", "", unicodedata.normalize("NFKC", text).lower())
    if key in _MEASURES:
        return Unit(text.strip(), *_MEASURES[key])
    if key[:1] in ("万", "亿") and (measure := _MEASURES.get(key[1:])):
        return Unit(text.strip(), measure[0], measure[1] + _SCALES[key[0]])
    if not (found := _MONEY.fullmatch(key)) or not any(found.groups()):
        return None
    currency = _CURRENCY_NAMED.get(found["before"] or found["after"], "¥" if found["after"] else "")
    return Unit(text.strip(), currency, _SCALES.get(found["scale"], 0 if key.endswith("元") else None))


def split_heading(heading: str) -> tuple[str, Unit | None]:
    """金额(万元) is 金额, in 万元."""
    found = _AFTER_A_HEADING.search(heading)
    if found and found.start() and (unit := unit_named(found[1] or found[2])):
        return heading[: found.start()], unit
    return heading, None


def unit_in_title(title: str) -> Unit | None:
    """From 单位：万元 or (in thousands of USD). After 编制单位 comes a firm, which is no unit."""
    for found in _IN_A_TITLE.finditer(title):
        said = found[1] or found[2] or found[3]
        unit = unit_named(said) or (unit_named(said.split()[0]) if found[1] and said.split() else None)
        if unit and (found[1] or unit.is_money or not unit.measure):
            return unit
    return None


def follows_the_title(heading: str, unit: Unit) -> bool:
    """Whether a title's unit is this column's. Under 单位：万元, a headcount is still a headcount."""
    if NAMES_NO_MONEY.search(heading):
        return False
    if unit.is_money or not unit.measure:
        return not _NAMES_A_QUANTITY.search(heading)
    return not NAMES_MONEY.search(heading)
