"""What a column's heading says about its cells."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from bridge.protocol.privacy import Kind

_ZH_PERSON = (
    "员工|职工|职员|人员|雇员|客户|顾客|买家|会员|学生|学员|考生|家长|教师|患者|病人|业主|租户|销售员|业务员|經理|经理|員工|客戶"
    "|司机|驾驶员|老师|医生|作者|主管|班主任|签[字名]|人"
)
_EN_PERSON = (
    "employee|staff|worker|person|customer|client|buyer|member|student|teacher|patient|guest|tenant|contact|manager"
    "|owner|payee|payer|recipient|applicant|claimant|approver|beneficiary|holder|cardholder|sales ?(?:person|rep)"
    "|driver|author|supervisor|assignee|agent|candidate|pupil|parent|signature|who"
    "|(?:assigned|paid|issued) to|[a-z]+ed by"
)
_NUMBER = "(?:no|nr|num|number|id)"
# Each must end the heading, so that 客户等级 and "Phone bill" are ordinary columns.
_ENDINGS: dict[Kind, str] = {
    "EMAIL": r"邮箱(?:地址)?|郵箱|电子邮件|電郵|\be ?mail(?: address)?|^mail",
    "PHONE": (
        rf"(?:手机|电话|手機|電話|座机|传真)(?:号码?|號碼?)?|联系方式"
        rf"|\b(?:(?:tele|cell ?)?phone|mobile|tel|fax)(?: {_NUMBER})?"
    ),
    "ID": (
        r"(?:身份证件?|身份證|护照)(?:号码?|字?號碼?)?|(?:证件|身份|社保|公积金|驾驶证)号码?|工号|[学考]号|(?:员工|职工|人员)编号"
        rf"|\b(?:ssn|nino|national id|(?:passport|id card|social security|national insurance)(?: {_NUMBER})?"
        rf"|(?:^id|identity|tax|employee|emp|staff|student|patient) {_NUMBER})"
    ),
    "ACCOUNT": (
        rf"[账帐卡]号码?|[帳卡]號|银行(?:卡|[账帐]户)|工资卡"
        rf"|\b(?:iban|bank account|credit card|(?:account|acct|card) {_NUMBER})"
    ),
    "NAME": (
        rf"姓名|名字|户名|交易对方|(?:{_ZH_PERSON})(?:名称?|名稱)?|^names?|\b(?:surname|forename|nickname)"
        rf"|\b(?:full|first|last|middle|given|family|legal|user) ?name|\b(?:{_EN_PERSON})(?: s)?(?: ?name)?"
    ),
}
_PAY = re.compile(
    r"工资|工資|薪|奖金|獎金|年终奖|津贴|补贴|[实应]发|绩效|提成|个税|个人所得税|社保|公积金|缴费基数|五险|加班费|报酬|劳务费|[月年]收入"
    r"|实领|到手|全勤奖|[餐房话]补|课时费|税后收入"
    r"|\b(?:salary|salaries|wages?|pay|payroll|bonus(?:es)?|commission|compensation|remuneration|earnings|pension"
    r"|stipend|paye|ctc|take home|(?:hourly|daily) rate|(?:annual|monthly|personal|household) income)\b"
)
_OTHER_SENSITIVE = re.compile(
    r"诊断|診斷|病[情史历症种因名]|疾病|症状|过敏|血型|血压|血糖|用药|残疾|健康|体检|体重|孕|民族|宗教|政治面貌|婚姻|婚否"
    r"|住址|地址|住所|居住|户[籍口]|籍贯|门牌|出生|生日|生年月|密码|密碼|口令|密钥|微信号|微信$|qq"
    r"|\b(?:diagnos[ie]s|medical|(?<!project )health|illness|disease|symptoms?|allerg(?:y|ies)|medication"
    r"|disability|blood|religion|ethnicity|marital|address|addr|street|residence|post ?code|birth ?(?:day|date)?"
    r"|dob|born|pass ?(?:word|code)|pwd|passwd|pin|secret|we ?chat)\b"
)
# 工资月份 and "Pay date" are no pay.
_ABOUT_PAY = re.compile(
    r"(?:日期|月份|期间|人数|天数|状态|\b(?:date|period|month|year|day|status|method|count)|to pay)$"
)
_A_KIND_OF = re.compile(r"(?:类[型别]|方式|项目|科目|\b(?:type|category|item|element|component))$")
_HEALTH_TOO = re.compile(r"假|\b(?:absence|leave|sick)")  # Its kinds name illnesses.
_SUFFIX = r"(?:名称|名稱|编[号码]|代码| (?:name|code|no|number|id|line))?$"
_THINGS = re.compile(
    r"(?:地区|地區|区域|大区|省份?|城市|国家|产品|產品|商品|货品|物料|物品|品名|品牌|规格|型号"
    rf"|币种|\b(?:region|country|city|state|province|product|item|sku|brand|model|currency)){_SUFFIX}"
)
_OTHER_CATEGORIES = re.compile(
    r"(?:部门|部門|科室|车间|班[级组次]|年级|门店|仓库|渠道|行业|考场|状态|狀態|类[型别目]|類[型別]|[分品种大小]类|性质|等级|级别"
    r"|阶段|方式|科目|项目|课程|学科|单位|岗位|职[位务称]|性别|学历|(?:订单|发票|凭证|合同|单据|流水|[批货单])(?:编号|号码?)"
    r"|\b(?:department|dept|division|team|branch|store|warehouse|territory|channel|industry|segment|status|stage"
    r"|priority|category|type|class|grade|level|method|subject|course|project|unit|shift|position|job title|gender"
    rf"|cost cent(?:re|er)|month|quarter|order|invoice|voucher|contract)){_SUFFIX}|^account$"
)
_ASIDE = re.compile(r"\(.*?\)")
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Za-z])(?=[^A-Za-z])|(?<=[^A-Za-z])(?=[A-Za-z])")
_LANGUAGES = re.compile(r"[a-z][a-z\d ]*|[^a-z]+")


class Headings:
    def __init__(self, marks: Iterable[str] = (), sent: Iterable[str] = ()) -> None:
        """A mark applies to each heading that holds it: 工资 to 实发工资(元), and pay to Net pay but not to Payee.

        `sent` are whole headings, which the user has chosen to send. A mark overrules one."""
        self.marks = tuple(sorted({words for mark in marks if (words := _words(mark))}))
        self.sent = frozenset(map(_words, sent))

    def kind_of(self, heading: str) -> Kind | None:
        """None does not mean that its cells may be sent, only that the heading doesn't tell."""
        if self.mark_in(heading):
            return "VALUE"
        if self.is_sent(heading):
            return None
        return _personal(heading) or ("VALUE" if _is_sensitive(heading) else None)

    def is_sent(self, heading: str) -> bool:
        return _words(heading) in self.sent and not self.mark_in(heading)

    def mark_in(self, heading: str) -> str | None:
        words = _words(heading)
        return next(
            (mark for mark in self.marks if (f" {mark} " in f" {words} " if mark.isascii() else mark in words)), None
        )


@lru_cache(4096)
def is_pay(text: str) -> bool:
    """Whether a heading, a title or a file's name speaks of pay."""
    return any(_PAY.search(part) and not _ABOUT_PAY.search(part) for part in _by_language(text, with_asides=True))


def names_a_kind_of_pay(heading: str) -> bool:
    """Whether the column lists kinds of pay, as 工资项目 and "Pay element" do."""
    return is_pay(heading) and any(map(_A_KIND_OF.search, _by_language(heading)))


@lru_cache(4096)
def is_of_things(heading: str) -> bool:
    """Whether the column is a category of places or goods."""
    return any(map(_THINGS.search, _by_language(heading)))


@lru_cache(4096)
def is_category(heading: str) -> bool:
    is_another = any(map(_OTHER_CATEGORIES.search, _by_language(heading)))
    return is_of_things(heading) or (is_another and not _HEALTH_TOO.search(_words(heading)))


@lru_cache(4096)
def _is_sensitive(heading: str) -> bool:
    return (is_pay(heading) and not names_a_kind_of_pay(heading)) or bool(_OTHER_SENSITIVE.search(_words(heading)))


@lru_cache(4096)
def _personal(heading: str) -> Kind | None:
    """Where the two languages disagree, as in 产品 Name, the category wins."""
    parts = _by_language(heading)
    kinds = (kind for kind, ending in _ENDINGS.items() for part in parts if re.search(f"(?:{ending})$", part))
    kind = next(kinds, None)
    return None if kind == "NAME" and parts[1:] and is_category(heading) else kind


def _by_language(heading: str, *, with_asides: bool = False) -> list[str]:
    """姓名/Name is two headings."""
    plain = unicodedata.normalize("NFKC", heading).replace("#", " no")
    parts = _LANGUAGES.findall(_words(plain if with_asides else _ASIDE.sub(" ", plain)))
    return [words for part in parts if (words := part.strip().rstrip("0123456789 "))]


@lru_cache(4096)
def _words(heading: str) -> str:
    """In lower case, with one space between words. Chinese has none, though 姓 名 is often padded so."""
    parts = re.findall(r"[^\W_]+", _WORD_BREAK.sub(" ", unicodedata.normalize("NFKC", heading)).lower())
    return re.sub(r"(?<=[^a-z]) (?=[^a-z])", "", " ".join(parts))
