"""Mail as different programs save it."""

import base64
import os
import random
from pathlib import Path

import compressed_rtf
import pytest

from bridge.mail import reading
from bridge.mail.charsets import header_text
from bridge.mail.errors import DamagedMail
from tests.support.mail import attached_msg, eml, msg, winmail

PNG = b"\x89PNG\r\n\x1a\n"
TABLE = "<p>明细如下：</p><table><tr><td>部门</td><td>金额</td></tr><tr><td>销售</td><td>1,200.50</td></tr><tr><td>行政</td><td>99</td></tr></table>"  # noqa: E501
NOON = 133_855_632_000_000_000  # 4 March 2025, 12:00 UTC.


def b64(text, codec="gbk"):
    return base64.b64encode(text if isinstance(text, bytes) else text.encode(codec)).decode()


def multipart(*parts, kind="mixed", headers="From: a@example.cn\n"):
    inner = "".join(f"--{kind}\n{part}\n" for part in parts)
    return f'{headers}Content-Type: multipart/{kind}; boundary="{kind}"\n\n{inner}--{kind}--\n'


def binary(headers, content):
    return f"{headers}\nContent-Transfer-Encoding: base64\n\n{b64(content)}"


def read(desk, content, name="a.eml"):
    desk.write({name: content})
    return desk.perform("read_file", path=name)


def listed(desk, name="a.eml"):
    return [entry["name"] for entry in desk.perform("list_directory", path=name)["entries"]]


def test_a_mail_gives_its_headers_its_attachments_and_its_body(desk):
    result = read(desk, eml({"报表.csv": "a,b\n"}, body="请于周五前\n\n提交。"))
    assert result["text"].splitlines() == [
        "From: 张三 <zhang@example.cn>",
        "To: caiwu@example.cn",
        "Date: 2025-03-04 09:30 +0800",
        "Subject: 报表",
        "Attachment: 报表.csv (4 B)",
        "请于周五前",
        "提交。",
    ]
    assert "a.eml/报表.csv" in result["notes"][0]


@pytest.mark.parametrize(
    ("raw", "label", "text"),
    [
        (f"=?gb2312?B?{b64('朱镕基的報表')}?=", None, "朱镕基的報表"),
        (
            f"=?GBK?B?{b64('三月报销'.encode('gbk')[:3])}?=\t=?GBK?B?{b64('三月报销'.encode('gbk')[3:])}?=",
            None,
            "三月报销",
        ),
        (f"=?utf-8?B?{b64('三月报销', 'utf-8')[:6]}?= =?utf-8?B?{b64('三月报销', 'utf-8')[6:]}?=", None, "三月报销"),
        (f"Re: =?big5?b?{b64('會議記錄', 'big5').rstrip('=')}?= 2", None, "Re: 會議記錄 2"),
        ("=?iso-8859-1?Q?Gr=FC=DFe_=80?=", None, "Grüße €"),
        (f"=?gb2312?B?{b64('其实是万国码', 'utf-8')}?=", None, "其实是万国码"),
        (f"=?x-unknown?B?{b64('报销单')}?=", None, "报销单"),
        ("郑伟".encode("gbk"), "gb2312", "郑伟"),
        ("报表".encode("gbk"), "utf-8", "报表"),
        ("报表".encode("gbk"), "iso-8859-1", "报表"),
        ("許功蓋".encode("big5"), "big5", "許功蓋"),
        ("Müller".encode(), None, "Müller"),
    ],
)
def test_a_header_is_decoded_whatever_its_label_says(raw, label, text):
    assert header_text(raw.decode("ascii", "surrogateescape") if isinstance(raw, bytes) else raw, label) == text


@pytest.mark.parametrize(
    "header",
    [
        f'Content-Type: application/octet-stream;\n\tname="=?gb18030?B?{b64("三月报表.xlsx")}?="',
        f'Content-Disposition: attachment; filename="=?GBK?B?{b64("三月")}?=\n =?GBK?B?{b64("报表.xlsx")}?="',
        f"Content-Disposition: attachment; filename==?UTF-8?B?{b64('三月报表.xlsx', 'utf-8')}?=",
        "Content-Disposition: inline;\n filename*0*=utf-8''%E4%B8%89%E6%9C;\n filename*1*=%88%E6%8A%A5%E8%A1%A8.xlsx",
        "Content-Disposition: attachment; filename*=gb2312'zh-cn'%C8%FD%D4%C2%B1%A8%B1%ED.xlsx",
        'Content-Disposition: attachment; filename="三月报表.xlsx"',
        'Content-Disposition: attachment; filename="C:\\Users\\li\\三月报表.xlsx"',
    ],
)
def test_an_attachments_name_is_read_in_every_spelling(desk, header):
    desk.write({"a.eml": multipart("\nhello", binary(header, b"x")).replace("\n", "\r\n").encode("gbk")})
    assert listed(desk) == ["三月报表.xlsx"]


def test_names_that_are_no_file_names_are_mended_and_like_ones_are_numbered(desk):
    names = [
        "../../x.txt",
        "2024/25.txt",
        'a:b?".txt',
        "CON.txt",
        "b.txt",
        "B.TXT",
        "..",
        "p\u202efdp.exe",
        "长" * 300 + ".txt",
    ]
    desk.write({"a.eml": eml([(name, str(at)) for at, name in enumerate(names)])})
    mended = ["x.txt", "2024_25.txt", "a_b__.txt", "CON_.txt", "b.txt", "B (2).TXT", "attachment", "pfdp.exe"]
    for at, name in enumerate([*mended, "长" * 60 + ".txt"]):
        assert desk.perform("read_file", path=f"a.eml/{name}")["text"] == str(at)
    assert list(desk.files()) == ["a.eml"]


def test_a_table_in_the_body_can_be_queried(desk):
    assert "| 销售 | 1,200.50 |" in read(desk, eml(body="明细如下： 部门 金额", html=TABLE))["text"]
    assert desk.perform("query_tables", sql="SELECT sum(金额) FROM 'a.eml'")["rows"] == [[1299.5]]


def test_text_that_is_broken_around_an_attachment_is_all_read(desk):
    picture = binary('Content-Type: image/png; name="receipt.png"\nContent-Disposition: inline', PNG)
    rich = multipart("Content-Type: text/html\n\n<p>before", picture, "Content-Type: text/html\n\n<p>after", headers="")
    text = read(desk, multipart("\nbefore after", rich, kind="alternative"))["text"]
    assert text.splitlines()[1:] == ["Attachment: receipt.png (8 B)", "before", "after"]


def test_a_logo_is_no_attachment_but_can_be_opened(desk):
    logo = binary('Content-Type: image/png; name="logo.png"\nContent-ID: <logo>', PNG)
    scan = binary('Content-Type: image/png; name="scan.png"\nContent-ID: <f_1>', PNG + b"1")
    result = read(desk, multipart('Content-Type: text/html\n\n<img src="cid:logo">Hi', logo, scan))
    assert listed(desk) == ["scan.png"]
    assert ".pictures/logo.png" in result["notes"][0]
    desk.perform("copy_file", source="a.eml/.pictures/logo.png", destination="logo.png")
    assert (desk.root / "logo.png").read_bytes() == PNG
    unread = desk.perform("search_files", text="Hi", path="a.eml")["unreadable"]
    assert "a.eml/.pictures/logo.png" in [each["path"] for each in unread]


@pytest.mark.parametrize("is_encoded", [False, True])
def test_an_attached_mail_is_a_file_with_attachments_of_its_own(desk, is_encoded):
    inner, kind = eml({"b.txt": "inner"}, subject="转发: 三月"), "Content-Type: message/rfc822"
    desk.write({"a.eml": multipart("\nsee", binary(kind, inner) if is_encoded else f"{kind}\n\n{inner.decode()}")})
    assert desk.perform("read_file", path="a.eml/转发_ 三月.eml/b.txt")["text"] == "inner"
    desk.perform("copy_file", source="a.eml/转发_ 三月.eml", destination="b.eml")
    assert (desk.root / "b.eml").read_bytes() == inner


def test_signed_mail_is_read_without_its_signature(desk):
    signature = binary('Content-Type: application/pkcs7-signature; name="smime.p7s"', b"\x30\x00")
    assert read(desk, multipart("\nPay 100.", signature, kind="signed"))["text"].endswith("example.cn\nPay 100.\n")
    start = bytes.fromhex("3080 06092a864886f70d010702 a080 3080 020101 3100 3080 06092a864886f70d010701 a080 2480")
    opaque = start + b"\x04\x05\nPay \x04\x81\x04200." + bytes(12)
    assert read(desk, binary("Content-Type: application/x-pkcs7-mime", opaque))["text"] == "Pay 200.\n"


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (
            binary("Subject: a\nContent-Type: application/pkcs7-mime; smime-type=enveloped-data", b"\x30\x80"),
            "encrypted",
        ),
        (multipart("\nVersion: 1", "\n-----BEGIN PGP MESSAGE-----", kind="encrypted"), "encrypted"),
        (eml(html='<a href="https://mail.qq.com/cgi-bin/ftnExs_download?k=1">报表.xlsx</a>'), "in the cloud"),
        (eml({"b.txt": "x" * 900})[:-300], "ends early"),
    ],
)
def test_what_a_mail_does_not_give_is_said_on_reading_and_on_searching(desk, content, said):
    assert said in read(desk, content)["notes"][0]
    [unread] = desk.perform("search_files", text="nowhere")["unreadable"]
    assert unread["path"] == "a.eml"
    assert said in unread["reason"]


def test_an_invitation_says_when_and_where(desk):
    calendar = (
        "BEGIN:VCALENDAR\nMETHOD:REQUEST\nBEGIN:VTIMEZONE\nDTSTART:16010101T000000\nEND:VTIMEZONE\nBEGIN:VEVENT\n"
        'DTSTART;TZID="China Standard Time":20250305T140000\nLOCATION;LANGUAGE=zh-CN:三楼\\,\n 会议室\nEND:VEVENT\n'
    )
    text = read(desk, multipart("\nAgenda", f"Content-Type: text/calendar\n\n{calendar}", kind="alternative"))["text"]
    assert text.splitlines()[1:] == ["Starts: 2025-03-05 14:00 (China Standard Time)", "Where: 三楼,会议室", "Agenda"]


def test_winmail_dat_gives_its_body_and_its_files(desk):
    assert read(desk, eml({"winmail.dat": winmail("见附件", {"三月报表.txt": b"42"})}))["text"].endswith("见附件\n")
    assert listed(desk) == ["三月报表.txt"]
    assert desk.perform("read_file", path="a.eml/三月报表.txt")["text"] == "42"


@pytest.mark.parametrize(
    ("codec", "stated"), [(None, {}), ("gbk", {0x3FFD: 936}), ("big5", {0x3FF1: 1028}), ("gbk", {0x3FDE: 65001})]
)
def test_outlooks_mail_is_read_in_its_code_page_with_real_addresses(desk, codec, stated):
    sender = {0x0C1A: "李四", 0x0C1F: "/O=FIRM/OU=EXCHANGE/CN=RECIPIENTS/CN=LI", 0x5D01: "li@example.cn"}
    people = [
        {0x3001: "王五", 0x3003: "/O=FIRM/CN=WANG", 0x0C15: 1},
        {0x3001: "小林", 0x39FE: "lin@example.cn", 0x0C15: 2},
    ]
    properties = {0x0037: "三月工作", 0x1000: "已核准。"} | sender | stated
    content = msg(properties, people, [{0x3707: "名次.txt", 0x3701: b"x" * 5000}], codec)
    assert read(desk, content, "a.msg")["text"].splitlines() == [
        "From: 李四 <li@example.cn>",
        "To: 王五",
        "Cc: 小林 <lin@example.cn>",
        "Subject: 三月工作",
        "Attachment: 名次.txt (5.0 kB)",
        "已核准。",
    ]


@pytest.mark.parametrize(
    "rtf",
    [
        rb"{\rtf1\ansi\ansicpg936\fromhtml1{\fonttbl{\f0\fcharset0 Arial;}}{\*\htmltag <table><tr><td>}\'bd\'f0\'b6\'ee"
        rb"\htmlrtf {\tab x}\htmlrtf0 {\*\htmltag </td><td>}\u20803?{\*\htmltag </td></tr><tr><td>1<td>2</table>}}",
        rb"{\rtf1\ansi\ansicpg936\trowd\cellx900\cellx1800\intbl\'bd\'f0\'b6\'ee\cell\u20803?\cell\row}",
    ],
)
def test_a_body_that_is_only_compressed_rtf_keeps_its_table(desk, rtf):
    assert read(desk, msg({0x1009: compressed_rtf.compress(rtf)}), "a.msg")["text"].startswith("| 金额 | 元 |\n")


def test_outlooks_attached_mail_links_and_meetings_are_read(desk):
    inner = attached_msg(
        {0x0037: "原件", 0x0C1A: "李四", 0x5D01: "li@example.cn", 0x1000: "正文"}, [{0x3707: "表.txt", 0x3701: b"7"}]
    )
    link = {0x3705: 7, 0x3707: "预算.xlsx"}
    meeting = {0x8000: NOON, 0x8001: NOON, 0x8002: "三楼"}
    result = read(desk, msg(meeting, attachments=[inner, link], named=(0x820D, 0x820E, 0x8208)), "a.msg")
    assert "Starts: 2025-03-0" in result["text"]
    assert "Where: 三楼" in result["text"]
    assert "(预算.xlsx), which are not in the mail" in result["notes"][0]
    text = desk.perform("read_file", path="a.msg/原件.eml")["text"]
    assert text == "From: 李四 <li@example.cn>\nSubject: 原件\nAttachment: 表.txt (1 B)\n正文\n"
    assert desk.perform("read_file", path="a.msg/原件.eml/表.txt")["text"] == "7"


def test_outlooks_signed_mail_gives_the_files_inside_the_signature(desk):
    signed = multipart(eml({"b.txt": "x"}).decode(), "Content-Type: application/pkcs7-signature\n\nx", kind="signed")
    desk.write({"a.msg": msg({0x001A: "IPM.Note.SMIME.MultipartSigned"}, attachments=[{0x3701: signed.encode()}])})
    assert listed(desk, "a.msg") == ["b.txt"]


def test_the_ending_does_not_decide_the_format(desk):
    assert "Subject: 报表" in read(desk, eml(), "a.msg")["text"]
    assert read(desk, msg({0x0037: "报表"}), "a.eml")["text"] == "Subject: 报表\n"


def test_an_eml_is_still_edited_as_text(desk):
    desk.write({"a.eml": "Subject: =?utf-8?Q?caf=C3=A9?=\n\nOn Friday.\n"})
    desk.perform("edit_file", path="a.eml", old="Friday", new="Monday")
    assert "with encoding utf-8" in desk.tool("edit_file", path="a.eml", old="café", new="tea")["error"]["message"]
    assert desk.perform("read_file", path="a.eml", encoding="utf-8")["text"] == desk.files()["a.eml"]
    assert desk.perform("read_file", path="a.eml")["text"] == "Subject: café\nOn Monday.\n"


def test_a_damaged_mail_is_read_or_called_damaged(tmp_path):
    chance, path, refused = random.Random(1), tmp_path / "a.msg", 0
    outlook = msg({0x0037: "a", 0x0039: NOON}, attachments=[attached_msg({0x0037: "b", 0x1000: "c"})])
    for whole in (outlook, eml({"winmail.dat": winmail("a", {"b": b"c"})}, html=TABLE), winmail("a", {"b": b"c"})):
        for _ in range(40):
            data = bytearray(whole[: chance.choice([None, chance.randrange(8, len(whole))])])
            for at in chance.sample(range(4, len(data)), 4):
                data[at] = chance.randrange(256)
            path.write_bytes(data)
            try:
                reading.read_mail(path, path.name)
            except DamagedMail:
                refused += 1
    assert 0 < refused < 120


def test_a_mail_past_the_limits_is_refused(desk, monkeypatch):
    desk.write({"a.eml": eml({"b.txt": "1", "c.txt": "2"})})
    for limit in ("MOST_ATTACHMENTS", "MOST_BYTES"):
        monkeypatch.setattr(reading, limit, 1)
        assert desk.tool("read_file", path="a.eml")["error"]["code"] == "refused"


@pytest.mark.slow
@pytest.mark.skipif(not os.environ.get("DESKHAND_DOCUMENTS"), reason="DESKHAND_DOCUMENTS is not set")
def test_real_mail_is_read(desk):
    for path in Path(os.environ["DESKHAND_DOCUMENTS"]).glob("*.msg"):
        text = read(desk, path.read_bytes(), path.name)["text"]
        assert text.startswith(("From: ", "Date: "))
        assert {"\ufffd", "\0"}.isdisjoint(text)


@pytest.mark.parametrize("ending", [".docx", pytest.param(".pdf", marks=pytest.mark.slow)])
def test_a_mail_is_converted_with_its_text_as_text(desk, ending):
    rtf = compressed_rtf.compress(rb"{\rtf1\ansi Rich}")
    plain, rich = eml({"b.txt": "x"}, body="# 1 *not* <b>marked</b>"), msg({0x0037: "Note", 0x1009: rtf})
    desk.write({"in/a.eml": plain, "in/b.eml": eml(html=TABLE), "in/c.msg": rich})
    desk.perform("convert_file", source="in", destination=f"out/*{ending}")
    a, b, c = (desk.perform("read_file", path=f"out/{name}{ending}")["text"] for name in "abc")
    assert "Attachment: b.txt" in a
    assert "# 1 *not* <b>marked</b>" in a
    assert "1,200.50" in b
    assert c.index("Subject: Note") < c.index("Rich")
