import time

import pytest

from bridge.protocol.entries import InterviewStage, Notice, UserMessage
from bridge.protocol.events import Done
from bridge.protocol.page import Draft
from tests.support.assistant import ANSWERS, NEWS, block, state_in, state_of_one_onboarded, system_prompt
from tests.support.model_server import says, stalls


@pytest.fixture
def arrives(desk, model, home, schedule):
    """The user comes to a new chat. Gives the chat in which an interview began, if one did."""

    def arrive(folder=desk.root):
        model.will(says("What are you working on?"))
        if begun_in := schedule.begin_if_due(home, desk.app.chats.blank_in(folder)):
            desk.chat_id = begun_in
            desk.until(Done)
        model.script.clear()
        return begun_in

    return arrive


@pytest.fixture
def answers(desk, model):
    def answer(news=NEWS):
        model.will(says(f"Noted.\n{block('checkin', news)}"))
        assert desk.turn("That is all").type == "done"

    return answer


@pytest.fixture
def stay_away(monkeypatch):
    return lambda: monkeypatch.setattr(time, "time", lambda now=time.time: now() + 13 * 3600)


def test_it_comes_neither_before_onboarding_nor_on_its_day_but_on_the_next(desk, model, arrives, calendar):
    assert arrives()
    assert "checkin-complete" not in system_prompt(model.requests[-1])
    model.will(says(block("onboarding", ANSWERS)), says("Mo"), says("Lin"))
    desk.turn("That is all")
    assert not arrives()
    calendar.turn_the_page()
    assert arrives()
    assert "checkin-complete" in system_prompt(model.requests[-1])


def test_it_appends_to_the_days_note_and_to_the_memory_once_a_day(desk, onboarded, arrives, answers, calendar):
    note, today = f"memory/daily/{calendar.today}.md", calendar.today
    desk.write({note: "Called the bank.", "memory.md": "- Tea at four\n"})
    arrives()
    answers()
    assert desk.files()[note] == (
        "Called the bank.\n\n## Daily check-in\n\n- Work: The March payroll\n"
        "- Priorities: The audit comes first\n- To remember: Invoices go out on Fridays\n"
    )
    assert desk.files()["memory.md"] == (
        f"- Tea at four\n- {today}: Priorities: The audit comes first\n- {today}: Invoices go out on Fridays\n"
    )
    assert state_in(desk)["lastCheckInDate"] == today
    assert not arrives()


def test_with_nothing_to_tell_it_writes_only_the_date(desk, onboarded, arrives, answers, calendar):
    before = desk.files()
    arrives()
    answers(dict.fromkeys(NEWS, ""))
    assert [name for name, text in desk.files().items() if text != before.get(name)] == [".assistant/state.json"]


def test_it_goes_on_in_the_folders_latest_chat(desk, model, onboarded, arrives):
    for folder in (desk.root, desk.root, desk.root.parent):
        model.will(says("Hello"))
        desk.chat_id = desk.app.chats.store.create(folder).id
        desk.turn("Hi")
    _elsewhere, latest, _older = (chat.id for chat in desk.app.chats.summaries(""))
    assert arrives() == latest
    assert len(desk.app.chats.summaries("")) == 3


def test_it_does_not_break_into_work_or_lead_away_from_an_older_chat(desk, model, onboarded, schedule):
    model.will(says("Hello"), busy := stalls("Working"))
    desk.turn("Hi")
    older, desk.chat_id = desk.chat_id, None
    desk.app.chats.send(desk.chat_id, desk.app.chats.store.get(desk.chat_id).draft.but(text="Work"))
    assert busy.reached.wait(30)
    assert schedule.begin_if_due(onboarded, desk.chat_id) is None
    desk.app.chats.stop(desk.chat_id)
    desk.until(Done)
    assert schedule.begin_if_due(onboarded, older) is None


def test_one_that_crosses_midnight_is_saved_under_the_new_day(desk, onboarded, arrives, answers, calendar):
    arrives()
    calendar.turn_the_page()
    assert not arrives()
    answers()
    assert f"memory/daily/{calendar.today}.md" in desk.files()
    assert not arrives()


def test_one_left_unanswered_lapses_and_blocks_no_later_day(desk, onboarded, arrives, answers, calendar, stay_away):
    chat_id = arrives()
    assert not arrives()
    calendar.turn_the_page()
    stay_away()
    before = desk.files()
    answers()
    assert desk.files() == before
    assert arrives() == chat_id


def test_one_that_lapses_half_answered_says_that_nothing_was_saved(desk, model, onboarded, arrives, answers, stay_away):
    arrives()
    model.will(says("And your priorities?"))
    desk.turn("The payroll")
    stay_away()
    answers()
    assert "nothing was saved" in desk.entries(InterviewStage)[-1].text.en


def test_an_abandoned_second_onboarding_blocks_none(desk, model, onboarded, schedule, arrives, calendar, stay_away):
    model.will(says("What shall I call you?"))
    desk.chat_id = schedule.onboard(onboarded)
    desk.until(Done)
    calendar.turn_the_page()
    stay_away()
    assert arrives()


@pytest.mark.parametrize("is_latest", [True, False])
def test_an_edited_answer_replaces_what_was_saved_or_says_that_it_stays(
    desk, model, onboarded, arrives, answers, is_latest
):
    arrives()
    answers({"remember": "预算上限 50,000 元"})
    if not is_latest:
        desk.tool("write_file", path="later.txt", content="")
    model.will(says(block("checkin", {"remember": "预算上限 80,000 元"})))
    desk.app.chats.send(desk.chat_id, Draft(text="80,000"), instead_of=desk.entries(UserMessage)[-1].id)
    desk.until(Done)
    assert "80,000" in desk.files()["memory.md"]
    assert ("50,000" not in str(desk.files())) == is_latest
    assert ["stays" in notice.text.en for notice in desk.entries(Notice)] == [True] * (not is_latest)


def test_a_skipped_one_comes_back_the_next_day(desk, onboarded, schedule, arrives, calendar):
    schedule.skip(onboarded, arrives())
    assert not arrives()
    calendar.turn_the_page()
    assert arrives()


def test_it_can_be_turned_off(folder, onboarded, arrives):
    folder.set_check_in(onboarded, False)
    assert not arrives()
    folder.set_check_in(onboarded, True)
    assert arrives()


def test_a_heartbeat_in_codepilot_counts_as_todays(desk, arrives, calendar):
    desk.write(state_of_one_onboarded(lastHeartbeatDate=calendar.today))
    assert not arrives()
