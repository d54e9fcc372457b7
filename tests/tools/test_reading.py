import pytest

from bridge.encoding import SAMPLE_BYTES
from bridge.workspace.text import MOST_CHARACTERS

CHINESE = "季度报告\n本季度销售额为 100 万元，比去年同期增长百分之五。\n"


def test_a_short_file_is_given_whole(desk):
    desk.write({"a.txt": "hello world\n"})
    assert desk.tool("read_file", path="a.txt") == {
        "ok": True,
        "text": "hello world\n",
        "truncated": False,
        "encoding": "utf-8",
    }
    assert not desk.asked


@pytest.mark.parametrize(
    ("offset", "limit", "text", "next_offset"),
    [(0, 2, "1\n2\n", 2), (2, 1, "3\n", 3), (2, 2, "3\n4\n", None), (4, 1, "", None), (10**12, 1, "", None)],
)
def test_offset_and_limit_count_lines(desk, offset, limit, text, next_offset):
    desk.write({"a.txt": "1\n2\n3\n4\n"})
    result = desk.tool("read_file", path="a.txt", offset=offset, limit=limit)
    assert (result["text"], result["truncated"], result.get("next_offset")) == (text, bool(next_offset), next_offset)


def test_reading_on_from_next_offset_gives_every_line_once(desk):
    text = "".join(f"{number} {'x' * 997}\n" for number in range(150))
    desk.write({"a.txt": text})
    parts = [desk.tool("read_file", path="a.txt")]
    while parts[-1]["truncated"]:
        parts.append(desk.tool("read_file", path="a.txt", offset=parts[-1]["next_offset"]))
    assert len(parts) == 3
    assert "".join(part["text"] for part in parts) == text


def test_a_line_too_long_to_give_is_said_to_be_cut(desk):
    desk.write({"a.txt": "\ufeff" + "x" * (MOST_CHARACTERS + 5) + "\nnext\n"})
    result = desk.tool("read_file", path="a.txt", encoding="utf-8")
    assert (set(result["text"]), result["truncated"]) == ({"x"}, True)
    assert "Line 1 is cut" in result["warning"]
    assert desk.tool("read_file", path="a.txt", offset=result["next_offset"])["text"] == "next\n"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((CHINESE, name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-32", "gb18030")),
        *(("Sales rose by 5% in the third quarter.\n", name) for name in ("utf-16-le", "utf-16-be")),
        ("本季銷售額為一百萬元，比去年同期成長百分之五。\n", "big5"),
        ("今期の売上は前年より五パーセント増えました。\n", "cp932"),
        ("Le café coûte 5 € à Besançon, même en été.\n", "cp1252"),
        ("Продажи выросли на пять процентов.\n", "cp1251"),
        ("", "utf-8"),
    ],
)
def test_the_encoding_is_found_and_reported(desk, text, encoding):
    desk.write({"a.txt": text.encode(encoding)})
    result = desk.tool("read_file", path="a.txt")
    assert result["text"] == text
    assert text.encode(result["encoding"]) == text.encode(encoding)


@pytest.mark.parametrize("encoding", ["utf-8", "gb18030", "utf-16"])
def test_a_character_cut_by_the_end_of_the_sample_does_not_mislead(desk, encoding):
    line = CHINESE.split()[-1]
    desk.write({"a.txt": ("ab\n" + line * (SAMPLE_BYTES // 20)).encode(encoding)})
    assert desk.tool("read_file", path="a.txt", offset=1)["text"].startswith(line)


@pytest.mark.parametrize(("encoding", "outcome"), [("utf-8", CHINESE), ("gbk", "invalid")], ids=["utf-8", "gbk"])
def test_chinese_that_first_comes_after_the_sample_is_read_or_reported(desk, encoding, outcome):
    desk.write({"a.txt": ("x" * SAMPLE_BYTES + "\n" + CHINESE).encode(encoding)})
    result = desk.tool("read_file", path="a.txt", offset=1)
    assert (result.get("text") or result["error"]["code"]) == outcome


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_every_kind_of_line_end_reads_the_same(desk, end):
    desk.write({"a.txt": f"one{end}two{end}three{end}"})
    assert desk.tool("read_file", path="a.txt", offset=1)["text"] == "two\nthree\n"


def test_a_given_encoding_beats_the_detected_one(desk):
    desk.write({"a.txt": "회의는 세 시".encode("cp949")})
    assert desk.tool("read_file", path="a.txt", encoding="cp949")["text"] == "회의는 세 시"


@pytest.mark.parametrize("encoding", ["utf-8", "klingon", "hex", "utf\0"])
def test_an_encoding_that_does_not_fit_is_an_error_and_not_garbled_text(desk, encoding):
    desk.write({"a.txt": CHINESE.encode("gbk")})
    error = desk.tool("read_file", path="a.txt", encoding=encoding)["error"]
    assert error["code"] == "invalid"
    assert "Give its encoding" in error["message"]


@pytest.mark.parametrize(
    ("name", "content", "advice"),
    [
        ("a.xlsx", b"PK\3\4" + bytes(range(256)), "read_excel"),
        ("a.pdf", b"%PDF-1.4\n1 0 obj\n", "Get a fresh copy"),
        ("a.bin", bytes(range(256)) * 4, "give its encoding"),
    ],
    ids=["workbook", "document", "binary"],
)
def test_what_is_not_text_is_turned_down_with_a_way_on(desk, name, content, advice):
    desk.write({name: content})
    error = desk.tool("read_file", path=name)["error"]
    assert error["code"] == "invalid"
    assert advice in error["message"]


@pytest.mark.parametrize("text", ["a \x1b[31mred\x1b[0m word\n", "BMI,weight\n22,70\n"])
def test_text_that_looks_binary_is_read_once_its_encoding_is_given(desk, text):
    desk.write({"a.txt": text})
    assert desk.tool("read_file", path="a.txt", encoding="utf-8")["text"] == text


def test_a_missing_file_brings_up_the_names_nearest_to_it(desk):
    desk.write({"may/Report.txt": ""})
    error = desk.tool("read_file", path="may/reprot.txt")["error"]
    assert error["code"] == "not_found"
    assert "Did you mean may/Report.txt?" in error["message"]


@pytest.mark.parametrize(
    ("name", "arguments", "code"),
    [
        ("read_file", {"path": "may"}, "invalid"),
        ("read_file", {"path": ""}, "invalid"),
        ("read_file", {}, "invalid"),
        ("read_file", {"path": "may/a.txt", "offset": -1}, "invalid"),
        ("read_file", {"path": "may/a.txt", "limit": 0}, "invalid"),
        ("read_file", {"path": "may/a.txt/b.txt"}, "not_found"),
        ("read_file", {"path": "x" * 300}, "not_found"),
        ("list_directory", {"path": "may/a.txt"}, "invalid"),
        ("list_directory", {"path": "june"}, "not_found"),
    ],
)
def test_a_wrong_call_has_the_code_of_its_fault(desk, name, arguments, code):
    desk.write({"may/a.txt": "a"})
    assert desk.tool(name, **arguments)["error"]["code"] == code
