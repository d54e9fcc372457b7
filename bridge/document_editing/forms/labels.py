"""The words of a label, apart from how a form sets them: 1. *姓　名 Name（必填）： is 姓名, and Name too."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from bridge.cells.display import text_width

HAN = "\u3400-\u9fff"
_BRACKETS = re.compile(r"[(\[【〔][^()\[\]【】〔〕]*[)\]】〕]")
_NUMBER = re.compile(
    r"^[\s*★※]*(?:\(?(?:\d{1,2}(?:\.\d{1,2})*|[a-zA-Z]|[一二三四五六七八九十]{1,3})[.、)](?!\d)|\d{1,2}(?:\.\d{1,2})*[a-z]?\s|[①-⑳])"
)
_NOT_A_WORD = re.compile(r"(?!(?<=\d)\.\d)[^\w+<>≤≥]|_")
_BETWEEN_HAN = re.compile(rf"(?<=[{HAN}])\s+(?=[{HAN}])")
_LANGUAGES = re.compile(rf"[{HAN}][^A-Za-z]*|[A-Za-z][^{HAN}]*")
_LINKING_WORD = re.compile(r"(?i)(?:[为是于]?人民币|[为是于]|\b(?:is|are|of|on|at|be))$")
_WORD_START = re.compile(rf"[{HAN}](?=.)|\b[^\W{HAN}]")
_LONGEST_LABEL = 60

_USUAL_LABEL = re.compile(
    r"(?i)(?:姓名|名称|性别|民族|籍贯|年龄|年月|日期|时间|期限|电话|手机|传真|邮箱|邮编|地址|住址|地点|号码?|编码|代码|部门|单位|科室"
    r"|职[务位称业]|岗位|学[历位校]|院校|专业|面貌|状况|情况|关系|称谓|金额|数量|单价|工资|备注|说明|意见|签[名字章]|事由|原因|理由|用途"
    r"|内容|类[别型]|方式|经历|简历|特长|成绩|规格|型号|[合总小]计|照片|账户|开户行|身份证|天数|[甲乙丙]方|班级|等级|出生地"
    r"|(?:联系|负责|申请|经办|证明|填表|审[核批]|代表|报销|收款)人"
    r"|\b(?:(?:sur)?name|date|birth|sex|gender|age|(?:tele)?phone|tel|mobile|fax|e-?mail|address|city|country|(?:post)?code"
    r"|number|no|id|department|company|employer|position|title|role|relationship|amount|quantity|qty|price|cost|total"
    r"|description|signature|reason|purpose|type|status|nationality|remarks?|comments?|notes?|score|manager))$"
)
_PARTY = re.compile(
    r"(?i)[甲乙丙丁买卖供需]方|(?:出租|承租|委托|受托|发包|承包|出借|借款|转让|受让|担保|保证)[人方]|用人单位|劳动者"
    r"|^(?:the )?(?:party [a-d]|buyer|seller|landlord|tenant|lessor|lessee|client|contractor|supplier|witness)\b"
)


def key_of(text: str) -> str:
    """The same however the words are spaced, cased or punctuated."""
    return _NOT_A_WORD.sub("", unicodedata.normalize("NFKC", text).casefold())


def tidy(label: str) -> str:
    """As it is shown in a message."""
    return _BETWEEN_HAN.sub("", " ".join(label.split())).strip(" :：*＊,，;；、。")


def bare(label: str) -> str:
    """Without its number and whatever is in brackets."""
    return tidy(_BRACKETS.sub(" ", unicodedata.normalize("NFKC", _NUMBER.sub("", label))))


@lru_cache(4096)
def keys_of(label: str) -> dict[str, int]:
    """Each key by which it may be asked for, with how far that is from the whole label."""
    unnumbered, words = _NUMBER.sub("", label), bare(label)
    in_one_language = _LANGUAGES.findall(words) + _LANGUAGES.findall(unnumbered)
    # T恤尺码 and 微信ID are in one language. A translation is a word of some length, with a small letter in it.
    is_translated = re.search(f"[{HAN}]{{2}}|^[{HAN}]\\W*[A-Z]", tidy(label)) and re.search("[A-Za-z][a-z]", label)
    parts = in_one_language if is_translated else re.split(r" [/|] ", words)
    keys = dict.fromkeys(map(key_of, parts), 2) | {key_of(words): 1, key_of(unnumbered): 0, key_of(label): 0}
    return {key: distance for key, distance in keys.items() if key}


def endings_of(sentence: str) -> Iterator[str]:
    """The keys of a blank amid running text: 乙方的月工资为____ may be asked for as 月工资."""
    words = bare(sentence)[-_LONGEST_LABEL:]
    for text in dict.fromkeys((words, _LINKING_WORD.sub("", words))):
        yield from filter(None, (key_of(text[start.start() :]) for start in _WORD_START.finditer(text)))


def beginnings_of(words: str) -> Iterator[str]:
    """Chinese also names a blank after it: 担任____职务 may be asked for as 职务."""
    beginnings = (words[:length] for length in range(2, 5))
    return (key_of(each) for each in beginnings if re.fullmatch(f"[{HAN}]+", each) and is_usual_label(each))


def is_short(text: str) -> bool:
    """Enough for a label or a heading."""
    return bool(key_of(text)) and text_width(bare(text)) <= _LONGEST_LABEL


def is_usual_label(text: str) -> bool:
    """Whether forms often have it. Only this tells 姓名 | 性别 from 姓名 | 张三, where both cells look alike."""
    words = bare(text)
    return text.rstrip().endswith((":", "：")) or any(
        _USUAL_LABEL.search(part.strip(" ./")) for part in _LANGUAGES.findall(words)
    )


def names_a_party(text: str) -> bool:
    """Of an agreement. What follows is that party's, until the next is named."""
    return bool(_PARTY.search(bare(text)))
