"""Telling a form's printed words from a hint, a unit and a value that somebody has filled in."""

import re

from bridge.cells.display import text_width
from bridge.document_editing.forms.labels import is_usual_label, key_of

UNIT = (
    r"(?:万?元整?|小时|个月|周岁|平方米|公里|公斤|厘米|[天日人次份个件台张岁名%％㎡]|[ck]m|kg|days?|hours?|years?)"
    r"(?:/\w{1,2})?"
)
CURRENCY = r"(?:人民币)?[¥￥$€£]|人民币|RMB|USD|EUR|GBP"
ASIDE = r"[(（][^()（）]*[)）]"

_HINT = re.compile(
    r"(?i)\[[^\[\]]+\]|【[^【】]+】|<[^<>]+>|\{\{[^{}]+\}\}|[x×]{2,}|tb[cd]|待填写?|[ymd]{2,4}(?:\W[ymd]{2,4}){2}|"
    r"[(（]?(?:请在?此?处?(?:填写|输入|选择)|[单点]击|例?如[:：]|"
    r"(?:please )?(?:enter|type (?:here|your)|insert|click|choose|select)\b|e\.g\.).*"
)
_PROMPT_OPENING = re.compile(
    r"(?i)^\W*(?:请?(?:输入|填写|选择)|(?:please )?(?:enter|type|choose|select)(?: (?:your|the|an?))? )"
)
_ANY_PROMPT = re.compile(r"(?i)click|tap here|an item|[单点]击|选择一项")
_FOR_A_PEN_OR_A_SEAL = re.compile(r"(?i)[签盖公]|sign|seal|stamp")
_FOR_A_NAME = re.compile(r"(?:签[字名章]|盖章|公章|部门|单位|姓名|名称|[人长导管理])[)）]?[:：]?$")
_FOR_A_DATE = re.compile(r"[期日年]|时间|起止|出生|date")
_PHOTO = re.compile(r"(?i)照片|相片|[寸冠彩近件]照|photo")
_INSTRUCTION = re.compile(
    r"(?i)[。！？；!?;]|请|[须应需]|不得|本表|本人|填写|如下|[详参]?见[附下背]|\b(?:please|must|shall|see|should)\b"
)
_REMARK = re.compile(
    r"(?i)注|备注|注意(?:事项)?|(?:填表)?说明|提示|附件?|notes?|remarks?|comments?|nb|important|warning|instructions?"
)
_LONGEST_VALUE = 80


def name_in(prompt: str) -> str:
    """What it asks for: [Enter your name] asks for a name, and Click here for nothing."""
    return "" if _ANY_PROMPT.search(prompt) else _PROMPT_OPENING.sub("", prompt).strip("[]【】<> ")


def is_hint(text: str) -> bool:
    """It says what to write in its place."""
    return bool(_HINT.fullmatch(text.strip())) and not asks_for_a_signature(text)


def asks_for_a_signature(text: str) -> bool:
    return bool(_FOR_A_PEN_OR_A_SEAL.search(text))


def asks_for_a_name(label: str) -> bool:
    """And so not for the date that may follow it."""
    return bool(_FOR_A_NAME.search(label))


def asks_for_a_date(label: str) -> bool:
    return bool(_FOR_A_DATE.search(key_of(label)))


def asks_for_a_photo(text: str) -> bool:
    return bool(_PHOTO.search(key_of(text))) and text_width(key_of(text)) <= 40


def is_for_remarks(label: str) -> bool:
    return bool(_REMARK.fullmatch(key_of(label)))


def unit_that_begins(text: str) -> str:
    """The 年 of 年龄 is none."""
    found = re.match(rf"\s*({UNIT}|[年月时点分/亿万仟佰拾角])(?![^\W\d_起止至到])", text)
    return found[1] if found else ""


def may_be_a_value(text: str, label: str = "") -> bool:
    """When in doubt it is printed, and stays."""
    if text == "/":  # Written where nothing applies.
        return True
    if not key_of(text) or is_usual_label(text) or is_for_remarks(label):
        return False
    is_only_a_unit = re.fullmatch(rf"(?:{UNIT}|{CURRENCY}|{ASIDE}|[年月时分\s_])+", text)
    return text_width(text) <= _LONGEST_VALUE and not (is_only_a_unit or _INSTRUCTION.search(text))
