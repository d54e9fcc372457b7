import email
import re
from decimal import Decimal
from email import policy

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bridge.extensions.shipped import china_forms
from bridge.job import Job
from tests.support.extensions import install, install_shipped
from tests.support.workbooks import workbook_of

pytestmark = pytest.mark.costly

VALID_ID = "11010519491231002X"  # The example in GB 11643.


def in_capitals(amount):
    return china_forms.amounts_in_capitals([amount])[amount]


def test_a_draft_is_saved_for_each_row_with_its_own_attachment_or_none_is(desk):
    install_shipped(desk, "mail_drafts")
    rows = "催款名单\n\n收件人;Subject;正文;Attachments\n"
    rows += "张三 <z@example.com>；mailto:b@example.com。;对账单;您好;函/甲.txt\n"
    desk.write({"函/甲.txt": "欠款", "good.csv": f"{rows}c@example.com;Due;Hello;\n".encode("gbk")})
    desk.write({"bad.csv": f"{rows}nobody;Due;Hello;\n"})
    refusal = desk.tool("draft_mails", table="bad.csv", folder="mail", approve="allow")["error"]["message"]
    assert ("Record 2 of bad.csv: “nobody” is no mail address" in refusal, (desk.root / "mail").exists()) == (
        True,
        False,
    )
    assert desk.tool("draft_mails", table="good.csv", folder="mail", approve="allow")["output"]["count"] == 2
    files = sorted((desk.root / "mail").iterdir())
    first, second = (email.message_from_bytes(file.read_bytes(), policy=policy.default) for file in files)
    assert (first["To"], first["Subject"]) == ("张三 <z@example.com>, b@example.com", "对账单")
    assert (first["X-Unsent"], first.get_body().get_content().strip()) == ("1", "您好")
    [attached] = first.iter_attachments()
    assert (attached.get_filename(), attached.get_payload(decode=True).decode()) == ("甲.txt", "欠款")
    assert list(second.iter_attachments()) == []


def test_a_subject_cannot_add_a_header(desk):
    install_shipped(desk, "mail_drafts")
    subject = "Hi\r\nBcc: x@example.com"
    desk.tool("draft_mail", to="a@example.com", subject=subject, body="", save_as="a.eml", approve="allow")
    mail = email.message_from_bytes((desk.root / "a.eml").read_bytes())
    assert (mail["Subject"], mail["Bcc"]) == ("Hi Bcc: x@example.com", None)


@pytest.mark.parametrize(
    ("amount", "capitals"),
    [
        ("1409.50", "壹仟肆佰零玖元伍角"),
        ("6007.14", "陆仟零柒元壹角肆分"),
        ("1680.32", "壹仟陆佰捌拾元零叁角贰分"),
        ("107000.53", "壹拾万柒仟元零伍角叁分"),
        ("16409.02", "壹万陆仟肆佰零玖元零贰分"),
        ("¥1,000,100.000", "壹佰万零壹佰元整"),
        ("１００００００１０元", "壹亿零壹拾元整"),
        ("0", "零元整"),
        ("-0.05", "负伍分"),
    ],
)
def test_amounts_are_written_as_a_bank_wants_them(amount, capitals):
    assert in_capitals(amount) == capitals


@given(st.lists(st.sampled_from("0001239"), min_size=3, max_size=18))
def test_capitals_read_back_as_the_same_amount(digits):
    def value(words):
        for unit, size in zip("元角分亿万仟佰拾", (1, 0, 0, 10**8, 10**4, 1000, 100, 10), strict=True):
            high, found, low = words.partition(unit)
            if found:
                return value(high) * (size or Decimal("0.1" if unit == "角" else "0.01")) + value(low)
        return "零壹贰叁肆伍陆柒捌玖".index(words[-1]) if words else 0

    amount = Decimal("".join(digits)).scaleb(-2)
    capitals = in_capitals(f"{amount:f}")
    assert value(capitals.removesuffix("整")) == amount
    assert not re.search("零[零万亿仟佰拾角分]|.零元", capitals)


@pytest.mark.parametrize("amount", ["1.005", "1,50", "abc", "1e5", "1" * 17])
def test_an_amount_is_never_rounded_or_guessed(amount):
    with pytest.raises(ValueError, match=amount):
        in_capitals(amount)


def test_a_rosters_id_numbers_are_checked_without_being_retyped(desk):
    install_shipped(desk, "china_forms")
    faults = {
        "440524188001010014": "birth date",
        "110105194912310021": "check digit",
        "110105194902300020": "birth date",
        "990105194912310023": "no region",
        "110105491231002": "old number",
        "1.10105E+17": "stored it as a number",
    }
    numbers = ["\u202d" + VALID_ID.lower(), *faults, "11010519491231003 8", "110105194912310038"]
    desk.write({"roster.xlsx": workbook_of([["花名册"], ["工号", "身份证 号"], *map(list, enumerate(numbers))])})
    found = desk.tool("check_id_numbers", table="roster.xlsx", column="身份证号", approve="allow")["output"]
    assert (found["checked"], [one["record"] for one in found["faults"]]) == (9, list(range(2, 10)))
    for one, cause in zip(found["faults"], [*faults.values(), "more than once", "more than once"], strict=True):
        assert cause in one["fault"]


def test_a_changed_copy_of_the_pdf_plugin_gives_way_to_the_built_in_tools_and_keeps_its_others(desk):
    install(desk, "@tool\ndef merge_pdfs(): return 'old'\n@tool\ndef mine(): return 'mine'", "pdf_pages")
    faults = []
    assert list(desk.app.extensions.tools(Job(), faults.append)) == ["mine"]
    assert faults == []
    assert desk.command("plugin", "install", "pdf_pages").stdout == "pdf_pages is built in now.\n"
    assert "def merge_pdfs" in (desk.home / "plugins/pdf_pages.py").read_text()
