"""Private mode over documents: reading, searching, comparing and extracting."""

import json

import pytest

from bridge.protocol.entries import Notice
from tests.support.documents import answers, drawn, pdf, picture, saved, scanned, word
from tests.support.model_server import calls, says
from tests.support.paperwork import records_in
from tests.support.privacy import sent

LIST = [["姓名", "部门", "实发工资"], ["王小五", "后勤", "7,301.50"], ["赵六顺", "门卫", "96"]]
FORM = [["姓 名", "王小五", "性别", "男"], ["学历", "本科", "期望工资", "7301.5元/月"]]
PRIVATE = ("王小五", "赵六顺", "7,301", "7301", "96 ", "张三丰", "13800138001", "8517", "Byron")

pytestmark = pytest.mark.usefixtures("private")


def leaks(model):
    return [value for value in PRIVATE if value in sent(model)]


@pytest.mark.parametrize(("name", "make"), [("a.docx", word), ("a.pdf", pdf)])
@pytest.mark.parametrize(("rows", "visible"), [(LIST, "| 后勤 |"), (FORM, "| 性别 | 男 |")])
def test_a_documents_tables_are_masked_by_their_headings(desk, model, result_of, name, make, rows, visible):
    desk.write({name: make("王小五的材料", rows, "张三丰经办，电话13800138001", "Name: Ada Byron")})
    assert visible in result_of("read_file", path=name)["text"]
    assert leaks(model) == []


def test_a_name_that_a_line_break_splits_is_masked_whole(desk, result_of):
    desk.write({"a.pdf": drawn([(50, 400, "请找张三"), (50, 385, "丰签字")])})
    assert result_of("read_file", path="a.pdf")["text"] == "[Page 1]\n请找[NAME#1]签字\n"


def test_a_match_is_masked_by_what_the_rest_of_its_file_shows(desk, model, result_of):
    desk.write({"a.docx": word(LIST)})
    assert result_of("search_files", text="门卫")["matches"][0]["text"] == "| [NAME#1] | 门卫 | [VALUE#1] |"
    [match] = result_of("search_files", text="财务")["matches"]
    assert (match["place"], "withholds" in match["text"], leaks(model)) == ("Data!C3", True, [])


def test_a_comparison_is_masked_and_its_other_words_stay(desk, model, result_of):
    desk.write({"a.docx": word("# 工资", LIST), "b.docx": word("# 工资", [*LIST[:2], ["赵六顺", "门卫", "8517"]])})
    [difference] = result_of("compare_files", a="a.docx", b="b.docx")["differences"]
    assert (difference["after"], leaks(model)) == ("| [NAME#1] | 门卫 | [VALUE#2] |", [])


def test_extraction_sends_tokens_and_saves_the_real_values_and_no_picture_leaves(desk, model):
    desk.write({"in/a.docx": word(LIST[::2]), "in/b.png": saved(picture(), "PNG"), "in/c.pdf": drawn(scanned)})
    extract = calls("extract_table", files=["in"], columns=["姓名", "实发工资"], save_as="out.xlsx")
    model.will(extract, answers(姓名="[NAME#1]", 实发工资="[VALUE#1]"), says("Done"))
    desk.turn("Go", approve="allow")
    assert list(records_in(desk.root / "out.xlsx")[0].values()) == ["in/a.docx", "赵六顺", 96, None]
    result = model.last_tool_result()
    assert result["rows"] == [["in/a.docx", "[NAME#1]", "[VALUE#1]", None]]
    assert ["Private mode" in one["reason"] for one in result["unreadable"]] == [True, True]
    assert (leaks(model), "image_url" in str(model.requests)) == ([], False)


def test_a_scan_that_is_read_is_not_sent_and_the_user_is_told(desk, model, result_of):
    desk.write({"张三丰.pdf": drawn(scanned)})
    assert "unseen" in result_of("read_file", path="张三丰.pdf")
    assert (leaks(model), "image_url" in str(model.requests)) == ([], False)
    assert "can't mask a picture" in desk.entries(Notice)[0].text.en


def test_extraction_from_the_command_line_is_masked_and_recorded(desk, model):
    desk.write({"in/a.txt": "张三丰 13800138001"})
    model.will(answers(who="[NAME#1]"))
    arguments = json.dumps({"files": "in", "columns": ["who"], "save_as": "o.csv"})
    assert (
        json.loads(desk.command("tool", "extract_table", arguments, "--approve", "all").stdout)["rows"][0][1]
        == "张三丰"
    )
    assert (leaks(model), json.loads(desk.command("sent").stdout)["body"]) == ([], model.requests[0])
