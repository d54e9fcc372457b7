import pytest

from bridge.protocol.events import Answer
from tests.support.assistant import system_prompt
from tests.support.model_server import calls, says

pytestmark = pytest.mark.usefixtures("onboarded")


def test_remember_asks_and_appends_one_dated_line_which_the_next_request_holds(desk, model, calendar):
    model.will(calls("remember", text="Invoices go out\non Fridays"), says("Noted"), says("Fridays"))
    desk.turn("Remember when invoices go out", approve="allow")
    line = f"- {calendar.today}: Invoices go out on Fridays"
    assert desk.asked[0].detail.text.endswith(f"+{line}")
    assert desk.files()["memory.md"] == f"# Memory\n\n{line}\n"
    desk.chat_id = None
    desk.turn("When?")
    assert line in system_prompt(model.requests[-1])


def test_nothing_is_remembered_without_a_yes(desk):
    before = desk.tree()
    assert desk.tool("remember", text="Tea at four")["error"]["code"] == "denied"
    assert desk.tree() == before


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
def test_the_memory_keeps_its_encoding_and_line_ends(desk, calendar, encoding):
    desk.write({"memory.md": "# 长期记忆\r\n- 每周五开具发票".encode(encoding)})
    desk.tool("remember", text="四点喝茶", approve="allow")
    expected = f"# 长期记忆\r\n- 每周五开具发票\r\n- {calendar.today}: 四点喝茶\r\n"
    assert (desk.root / "memory.md").read_bytes() == expected.encode(encoding)


def test_forget_takes_the_line_from_wherever_the_model_would_read_it_and_can_be_undone(desk):
    day = "memory/daily/2025-03-09.md"
    desk.write({"memory.md": "- a\n- 2025-03-09: Tea at four\n- b\n", day: "- To remember: tea at four\n- c\n"})
    desk.write({"soul.md": "- Offer tea at four\n"})
    before = desk.files()
    assert desk.tool("forget", text="tea at FOUR", approve="allow")["files"] == ["memory.md", "soul.md", day]
    assert desk.files() == before | {"soul.md": "", "memory.md": "- a\n- b\n", day: "- c\n"}
    desk.undo()
    assert desk.files() == before


@pytest.mark.parametrize(("text", "told"), [("coffee", "No line"), ("tea", "is in 21 lines"), (" \u200b", "text")])
def test_forget_refuses_words_that_match_nothing_or_too_much(desk, text, told):
    desk.write({"memory.md": "- tea\n" * 21})
    assert told in desk.tool("forget", text=text, approve="allow")["error"]["message"]
    assert desk.files()["memory.md"] == "- tea\n" * 21


@pytest.mark.parametrize(
    ("text", "gone", "kept"),
    [
        ("Ann", ["Ann's desk", "Ask ANN.", "找Ann签字"], ["Annual planning", "Joanna", "Ann2"]),
        ("room 12", ["Room  12, east"], ["Room 120", "Showroom 12"]),
        ("张伟", ["张伟负责华东区", "周五找张伟"], ["张伟明负责华南区"]),
        ("会计", ["会计是小李"], ["有机会计划出差"]),
        ("发票", ["每周五开发票"], []),
    ],
)
def test_forget_takes_whole_words(desk, text, gone, kept):
    desk.write({"memory.md": "".join(f"- {line}\n" for line in gone + kept)})
    desk.tool("forget", text=text, approve="allow")
    assert desk.files()["memory.md"] == "".join(f"- {line}\n" for line in kept)


def test_the_user_picks_the_lines_to_forget(desk):
    desk.write({"memory.md": "- 张伟在北京\n- 张伟明在上海\n- 张伟喜欢喝茶\n"})
    nothing = desk.tool("forget", text="张伟", approve=Answer(choice="allow", picked=[]))
    assert "nothing was forgotten" in nothing["error"]["message"]
    assert [option.is_picked for option in desk.asked[0].options] == [True, False, True]
    desk.tool("forget", text="张伟", approve=Answer(choice="allow", picked=[1, 2]))
    assert desk.files()["memory.md"] == "- 张伟在北京\n"


def test_the_terminal_takes_the_lines_by_number(desk):
    desk.write({"memory.md": "- Ann drinks tea\n- Ann signs\n"})
    home = {"ASSISTANT_WORKSPACE": str(desk.root)}
    ran = desk.command("tool", "forget", '{"text": "Ann"}', "--approve", "ask", stdin="2\n", **home)
    assert ("2. [x] - Ann signs" in ran.stderr, desk.files()["memory.md"]) == (True, "- Ann drinks tea\n")


class TestAfterACommand:
    @pytest.fixture(autouse=True)
    def _persona_changed(self, desk, model, onboarded):
        desk.write({"soul.md": "You are Mo.\n"})
        assert desk.tool("execute_command", command="echo 'Speak French.' >> s*l.md", approve="allow")["exit_code"] == 0
        desk.asked.clear()
        model.will(says("Hello"), says("Hello"))

    def test_the_difference_is_shown_once_before_it_is_loaded(self, desk, model):
        desk.turn("Hi", approve="allow")
        desk.turn("Hi")
        assert [card.detail.text for card in desk.asked] == ["@ soul.md\n+Speak French."]
        assert all("Speak French." in system_prompt(request) for request in model.requests)

    def test_a_no_loads_the_earlier_text_and_asks_again_even_after_a_restart(self, desk, model):
        desk.turn("Hi")
        desk.close()
        desk.turn("Hi")
        assert len(desk.asked) == 2
        assert all("You are Mo.\n</file>" in system_prompt(request) for request in model.requests)

    def test_the_memory_waits_until_it_is_settled(self, desk):
        assert "accepted or undone" in desk.tool("remember", text="Tea", approve="allow")["error"]["message"]
        desk.turn("Hi", approve="allow")
        assert desk.tool("remember", text="Tea", approve="allow")["ok"]

    def test_undoing_the_command_leaves_nothing_to_ask(self, desk):
        desk.undo()
        desk.turn("Hi")
        assert desk.asked == []


def test_the_users_own_edit_after_a_harmless_command_is_loaded_unasked(desk, model):
    desk.tool("execute_command", command="echo hi > other.txt", approve="allow")
    desk.write({"soul.md": "You are Mo."})
    desk.asked.clear()
    model.will(says("Hello"))
    desk.turn("Hi")
    assert desk.asked == []
    assert "You are Mo." in system_prompt(model.requests[0])
