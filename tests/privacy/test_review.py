"""Running text leaves only after the user has seen it, masked, and allowed it."""

import json

import pytest

from bridge.protocol.events import Answer
from tests.support.commands import needs_bash
from tests.support.documents import answers, pdf, word
from tests.support.model_server import calls, says
from tests.support.privacy import sent

pytestmark = pytest.mark.usefixtures("private")

STORY = "那天 Quillon 在码头摔伤了腿"


def cards(desk):
    return [request.detail.texts for request in desk.asked if request.detail and request.detail.kind == "review"]


def allows_all_but_text(request):
    return "deny" if request.detail and request.detail.kind == "review" else "allow"


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("read_file", {"path": "a.docx"}),
        ("read_file", {"path": "a.pdf"}),
        ("read_file", {"path": "a.txt"}),
        ("search_files", {"text": "那天"}),
        ("compare_files", {"a": "a.docx", "b": "b.docx"}),
        ("extract_table", {"files": ["a.docx", "a.txt"], "columns": ["a"], "save_as": "out.csv"}),
        pytest.param("execute_command", {"command": "cat a.txt"}, marks=needs_bash),
    ],
)
def test_a_text_that_is_refused_never_leaves_and_is_not_asked_about_again(desk, model, name, arguments):
    desk.write({"a.docx": word("# 码头", STORY), "b.docx": word("# 码头", "无事"), "a.pdf": pdf(STORY), "a.txt": STORY})
    model.will(calls(name, **arguments), says("I may not"), says("Still not"))
    desk.turn("Go", approve=allows_all_but_text)
    assert "not allow" in str(model.last_tool_result())
    desk.close()
    desk.turn("And now?", approve="allow")
    [texts] = cards(desk)
    assert all("摔伤" in each.text for each in texts)
    assert ("摔伤" in sent(model), "码头" in sent(model)) == (False, False)


def test_what_leaves_is_what_was_shown_and_it_is_asked_about_once(desk, model, result_of):
    desk.write({"a.txt": f"张三丰说：{STORY}"})
    first = result_of("read_file", path="a.txt")["text"]
    desk.close()
    assert result_of("read_file", path="a.txt")["text"] == first == f"[NAME#1]说：{STORY}"
    assert [[(each.source, each.text) for each in texts] for texts in cards(desk)] == [[("a.txt", first)]]
    desk.write({"a.txt": "Something else"})
    result_of("read_file", path="a.txt")
    assert len(cards(desk)) == 2


def test_words_that_the_user_marks_are_masked_for_the_rest_of_the_chat_and_come_back(desk, model):
    desk.write({"a.txt": f"{STORY}。Al also came."})
    model.will(calls("read_file", path="a.txt"), says("[TEXT#1]的[TEXT#2]"), says("Yes"))
    assert desk.turn("Go", approve=Answer(choice="allow", marked=["quillon", "腿", "Al"])).message == "Quillon的腿"
    assert model.last_tool_result()["text"] == "那天 [TEXT#1] 在码头摔伤了[TEXT#2]。[TEXT#3] also came."
    desk.close()
    desk.turn("他的腿呢？")
    assert ("Quillon" in sent(model), "腿" in sent(model)) == (False, False)


def test_a_batch_is_shown_on_one_card_before_any_of_it_leaves(desk, model):
    desk.write({f"in/{n}.txt": f"第{n}份：{STORY}" for n in range(5)})
    model.will(calls("extract_table", files=["in"], columns=["谁"], save_as="out.csv"))
    model.will(*(answers(谁="[TEXT#1]") for _ in range(5)), says("Done"))

    def mark_the_name(request):
        assert len(model.requests) == 1
        return Answer(choice="allow", marked=["Quillon"])

    desk.turn("Go", approve=mark_the_name)
    [texts] = cards(desk)
    assert [each.source for each in texts] == [f"in/{n}.txt" for n in range(5)]
    assert (desk.files()["out.csv"].count("Quillon"), "Quillon" in sent(model)) == (5, False)


def test_text_that_was_read_before_private_mode_was_on_is_asked_about_too(desk, model, monkeypatch):
    monkeypatch.delenv("PRIVATE_MODE")
    desk.write({"仉督恪.txt": STORY})
    model.will(calls("read_file", path="仉督恪.txt"), says("Read"), says("Yes"))
    desk.turn("Go")
    desk.app.settings.save({"private_mode": True})
    model.requests.clear()
    desk.turn("Sure?")
    assert (len(cards(desk)), "摔伤" in sent(model), "仉督恪" in sent(model)) == (1, False, False)


@pytest.mark.parametrize(
    ("lines", "name"),
    [
        (["王小五", "求职意向：会计"], "王小五"),
        (["仉督恪", "13800138000 | 武汉"], "仉督恪"),
        (["QUILLON VARGA", "qv@example.com"], "VARGA"),
        (["甲方（出租人）：仉督恪", "仉督恪应于每月交付。"], "仉督恪"),
        (["Dear Mr Quillon,", "Your lease ends. Quillon will sign."], "Quillon"),
        (["Dear Mr. van der Berg,"], "Berg"),
        (["乙方(承租方): 王 伟"], "伟"),
        (["尊敬的王小五先生："], "小五"),
        (["家庭住址：幸福路8号 诊断：高血压"], "幸福路"),
        (["家庭住址：幸福路8号 诊断：高血压"], "高血压"),
    ],
)
def test_what_its_place_gives_away_is_masked_before_the_user_looks(desk, model, result_of, lines, name):
    desk.write({"a.docx": word(*lines), "a.txt": "\n".join(lines)})
    result_of("read_file", path="a.txt")
    result_of("read_file", path="a.docx")
    assert (name in str(cards(desk)), name in sent(model)) == (False, False)


@needs_bash
def test_output_of_figures_and_ordinary_words_needs_no_question(desk, result_of):
    assert result_of("execute_command", command="echo 12 files")["output"] == "12 files\n"
    assert cards(desk) == []


def test_the_terminal_shows_the_text_takes_more_words_and_sends_nothing_unattended(desk, model):
    desk.write({"a.txt": STORY})
    model.will(calls("read_file", path="a.txt"), says("No"), calls("read_file", path="a.txt"), says("Yes"))
    desk.command("ask", "Read it")
    assert "摔伤" not in sent(model)
    assert STORY in desk.command("ask", "Read it", "--approve", "ask", stdin="m Quillon，码头\n").stderr
    assert model.last_tool_result()["text"] == "那天 [TEXT#1] 在[TEXT#2]摔伤了腿"
    audit = [json.loads(line) for line in desk.command("audit").stdout.splitlines()]
    assert [line["choice"] for line in audit if "choice" in line] == ["deny", "allow"]
