"""What counts as private in a text or a heading, and that masking loses nothing."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bridge.privacy.files.headings import Headings
from bridge.privacy.text.masker import Masker
from bridge.privacy.text.tokens import StreamRestorer, Tokens


def knowing(**values):
    masker = Masker(Tokens([]))
    for kind, some in values.items():
        for value in some:
            masker.known.add(value, kind)
    return masker


SHAPES = {
    "PHONE": [
        *("13800138000", "138 0013 8000", "138-0013-8000", "+86 138 0013 8000", "+8613800138000", "(+86)13800138000"),
        *("１３８００１３８０００", "008613800138000", "010-62345678", "(0755) 8123 4567", "（021）62345678"),
        *("(212) 555-0123", "212-555-0123", "212.555.0123", "+1 212 555 0123", "+44 20 7946 0958", "07700 900123"),
        *("020 7946 0958", "06 12 34 56 78", "+49 (30) 901820"),
    ],
    "ID": [
        *("11010519491231002X", "11010519491231002x", "110105 19491231 002X", "110105-1949-12-31-002X"),
        *("１１０１０５１９４９１２３１００２Ｘ", "110105491231002", "078-05-1120", "A123456(7)", "A123456789"),
        *("AB 12 34 56 C", "E12345678"),
    ],
    "EMAIL": [
        "li.lei+pay@mail.example.com.cn",
        "o'brien@example.ie",
        "ｌｉ＠ｅｘａｍｐｌｅ．ｃｏｍ",
        "13800138000@qq.com",
    ],
    "ACCOUNT": [
        *("4111111111111111", "4111 1111 1111 1111", "3782-822463-10005", "6222021234567890123"),
        *("6222 0212 3456 7890 123", "DE89370400440532013000", "GB82 WEST 1234 5698 7654 32", "be68 5390 0754 7034"),
    ],
}


@pytest.mark.parametrize(("kind", "value"), [(kind, value) for kind, values in SHAPES.items() for value in values])
def test_a_value_is_told_by_its_shape_in_chinese_and_in_english(kind, value):
    assert knowing().text(f"请核对{value}。") == f"请核对[{kind}#1]。"
    assert knowing().text(f"Check '{value}' or {value} then.") == f"Check '[{kind}#1]' or [{kind}#1] then."


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("账号：1001234509876", "账号：[ACCOUNT#1]"),
        ("Account no. 31926819, please", "Account no. [ACCOUNT#1], please"),
        ("Tel: 5550123", "Tel: [PHONE#1]"),
        ("制表人：王小二 2025", "制表人：[NAME#1] 2025"),
    ],
)
def test_a_value_is_told_by_its_label(text, masked):
    assert knowing().text(text) == masked


@pytest.mark.parametrize(
    "text",
    [
        "Total 5,553,135.17, or 5553135.17, or 5 553 135,17, up +1234567.89",
        "On 2025-04-14, 14/04/2025, 20250414 and 2025年4月14日 at 08:30:00, or 2025-04-14T08:30:00",
        "13800138000.55 and 0.13800138000 and 0.4111111111111111",
        "Order 2025041422001412345678901234, invoice INV-2025-0001, version 1.2.3",
        "Years 2021 2022 2023 2024, sales 3100 4200 5300 6400",
        "phone 2025-04-14",
    ],
)
def test_amounts_dates_and_codes_are_left_alone(text):
    assert knowing().text(text) == text


def test_known_names_are_found_in_any_spelling_but_not_inside_other_words():
    masker = knowing(NAME=["张三", "张三丰", "Mary O'Brien", "José", "Will", "Ann"])
    assert masker.text("张三丰和张 三") == "[NAME#1]和[NAME#2]"
    assert masker.text("张三 MARY O’BRIEN, jose") == "[NAME#2b] [NAME#3], [NAME#4]"
    assert masker.text("Will will send O'Brien's annual plan") == "[NAME#5] will send [NAME#6]'s annual plan"


def test_a_marked_amount_is_found_in_any_spelling_but_not_in_a_date_or_another_number():
    masker = knowing(VALUE=["8500", "2025", "3"])
    assert masker.text("8500, ¥8,500.00 or ８５００元") == "[VALUE#1], ¥[VALUE#1b] or [VALUE#1c]元"
    assert masker.text("RMB8500月薪") == "RMB[VALUE#1]月薪"
    assert masker.text("x,120,8500,7") == "x,120,[VALUE#1],7"
    assert masker.text(rest := "18500 8500.5 2025-03-01 2025年 top 3") == rest


def test_a_hundred_thousand_values_are_all_found():
    names = [f"{'赵钱孙李周'[n % 5]}{chr(0x4E00 + n // 400)}{chr(0x6000 + n % 400)}" for n in range(100_000)]
    assert knowing(NAME=names).text("和".join(names[::50])) == "和".join(f"[NAME#{n}]" for n in range(1, 2001))


BITS = [
    "张三",
    "O'Brien",
    "13800138000",
    "8500",
    "NAME",
    "#",
    "1",
    "b",
    "[",
    "]",
    "\\",
    "【",
    "】",
    " ",
    "[NAME#1]",
    "ID",
]
TEXTS = st.lists(st.sampled_from(BITS) | st.text(max_size=2), max_size=20).map("".join)


@given(TEXTS)
def test_whatever_is_masked_comes_back_to_the_letter(text):
    masker = knowing(NAME=["张三", "O'Brien"], VALUE=["8500"])
    masked = masker.text(text)
    assert "张三" not in masked
    assert masker.tokens.restored(masked) == text


@given(TEXTS, st.integers(1, 9))
def test_a_stream_is_restored_alike_wherever_it_is_split(text, size):
    masker = knowing(NAME=["张三"])
    written = masker.text("张三" + text) + text + r"\[NAME#1\] NAME#1"
    stream = StreamRestorer(masker.tokens)
    pieces = [stream.add(written[at : at + size]) for at in range(0, len(written), size)]
    assert "".join(pieces) + stream.rest() == masker.tokens.restored(written)


def test_a_token_is_restored_as_models_write_it_and_one_made_up_is_left():
    masker = knowing(NAME=["张三"])
    masker.text("张三")
    assert masker.tokens.restored(r"\[NAME\#1\] 【NAME#1】 NAME#1, [NAME#12]") == "张三 张三 张三, [NAME#12]"


HEADINGS = {
    "NAME": ["姓名", "姓 名", "员工", "客户名称", "联系人（必填）", "Name", "first_name", "CustomerName", "Employee"],
    "ID": ["身份证号", "证件号码", "工号", "SSN", "Passport No.", "Employee ID", "ID number"],
    "PHONE": ["手机", "联系电话2", "Phone #", "Mobile number"],
    "EMAIL": ["电子邮箱", "E-mail", "Email Address"],
    "ACCOUNT": ["银行账号", "卡号", "IBAN", "Account No"],
    "VALUE": ["实发工资(元)", "工 资", "Net Pay", "net_pay_2025", "NetPay"],
    None: [
        "产品名称",
        "客户等级",
        "员工人数",
        "电话费",
        "Product name",
        "File Name",
        "Order ID",
        "Account",
        "Net payment",
    ],
}


def test_headings_say_what_is_private():
    headings = Headings(["工资", "net pay"])
    expected = {heading: kind for kind, some in HEADINGS.items() for heading in some}
    assert {heading: headings.kind_of(heading) for heading in expected} == expected
