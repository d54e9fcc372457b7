import threading

from tests.support.model_server import calls, refuses, says, stalls
from tests.support.waiting import eventually


def test_a_reply_streams_in_as_markdown(page, model):
    rest = threading.Event()
    model.will(says("# Plan\n\n- **first** step\n", rest, "- second step\n\n| a | b |\n|---|---|\n| 1 | 2 |\n"))
    page.send("Make a plan")
    page.sees("first", within=".markdown li strong")
    assert "second" not in page.text(".markdown")
    rest.set()
    page.finishes()
    assert (page.count(".markdown h1"), page.count(".markdown li"), page.count(".markdown td")) == (1, 2, 2)
    page.sees("Make a plan", within="nav")


def test_deny_keeps_the_file_and_passes_the_reason_on_and_allow_deletes_it(desk, page, model):
    desk.write({"old.txt": "text"})
    model.will(calls("delete_file", path="old.txt"), says("I left it."))
    page.send("Delete old.txt")
    page.sees("delete old.txt", within="[role=alertdialog]")
    page.press("Return", "space")  # Stray keys approve nothing.
    page.click(".approval input")
    page.type("still needed")
    page.click(".approval .deny")
    page.sees("I left it.")
    assert desk.files() == {"old.txt": "text"}
    assert "still needed" in model.last_tool_result()["error"]["message"]

    model.will(calls("delete_file", path="old.txt"), says("It is gone."))
    page.send("Now delete it")
    page.click(".approval .allow")
    page.sees("It is gone.")
    assert desk.files() == {}


def test_overwriting_offers_to_keep_both(desk, page, model):
    desk.write({"a.txt": "new", "b.txt": "old"})
    model.will(calls("copy_file", source="a.txt", destination="b.txt"), says("Copied."))
    page.send("Copy a.txt to b.txt")
    page.click(".approval .keep_both")
    page.sees("Copied.")
    assert desk.files() == {"a.txt": "new", "b.txt": "old", "b (2).txt": "new"}


def test_a_copy_shows_its_progress_and_cancel_leaves_nothing(desk, page, model):
    desk.write({f"scans/{number}.txt": "scan" for number in range(20_000)})
    model.will(calls("copy_file", source="scans", destination="backup"))
    page.send("Back up the scans")
    page.wait("document.querySelector('[role=progressbar]').ariaValueNow > 0")
    page.click(".progress button")
    page.sees("Stopped.")
    assert [path.name for path in desk.root.iterdir()] == ["scans"]


def test_stop_ends_a_stalled_reply_and_the_next_message_goes_out(page, model):
    model.will(stalled := stalls("So far"), says("Second answer"))
    page.send("First")
    page.sees("Waiting for the model")
    page.sees("So far")
    page.click(".composer .stop")
    page.send("Second")
    page.sees("Second answer")
    assert "So far" in page.text("[role=log]")
    assert stalled.hung_up.wait(10)


def test_a_reload_loses_neither_the_reply_nor_the_question_nor_the_draft(desk, page, model):
    desk.write({"old.txt": "text"})
    rest = threading.Event()
    reply = calls("delete_file", saying="Before, ", path="old.txt")
    reply.steps[1:1] = [rest, *says("and after.").steps[:1]]
    model.will(reply, says("Gone."))
    page.send("Delete old.txt")
    page.sees("Before,")
    page.type("my next thought")
    assert eventually(lambda: _saved_draft(desk) == "my next thought")
    page.reload()
    page.sees("Before,")
    assert page.value(".composer textarea") == "my next thought"
    rest.set()
    page.sees("delete old.txt", within=".approval")
    page.reload()
    page.click(".approval .allow")
    page.sees("Gone.")
    assert page.text("[role=log]").count("Before, and after.") == 1
    assert desk.files() == {}


def test_closing_mid_turn_exits_cleanly_and_keeps_the_words_so_far(page, model, open_window):
    model.will(stalls("Half a thought"))
    page.send("Think")
    page.sees("Half a thought")
    assert page.close() == 0
    page = open_window()
    page.click("nav .title", "Think")
    page.sees("Half a thought")
    page.sees("Stopped.")


def test_after_a_crash_the_chat_reopens_and_says_so(desk, page, model, open_window):
    model.will(stalls("Half a thought"), says("The whole thought"))
    page.send("Think")
    store = desk.app.chats.store
    assert eventually(lambda: any(len(store.entries(chat.id)) == 2 for chat in store.summaries()))
    page.kill()
    page = open_window()
    page.sees("Half a thought")
    page.sees("ended unexpectedly", within="[role=alert]")
    page.click(".notice .retry")
    page.sees("The whole thought")


def test_an_error_says_what_to_try_and_a_message_can_be_edited_and_resent(page, model):
    model.will(refuses(401, "Bad key"), says("Answer one"), says("Answer two"))
    page.send("Question")
    page.sees("did not accept the API key", within="[role=alert]")
    page.sees("Open settings", within="[role=alert]")
    page.click(".notice .retry")
    page.sees("Answer one")
    page.click(".user .edit")
    page.sees(within=".editor textarea")
    page.type(" again\n")
    page.sees("Answer two")
    assert "Answer one" not in page.text()
    assert [message["content"] for message in model.requests[-1]["messages"][1:]] == ["Question again"]


def test_the_view_follows_a_reply_until_the_user_scrolls_up(page, model):
    more = threading.Event()
    model.will(says("line\n\n" * 80, more, "later\n\n" * 80))
    log = "document.querySelector('[role=log]')"
    page.send("Go on at length")
    page.wait(f"{log}.scrollTop > 1000")
    page.point("[role=log]")
    page.xdotool("click", "--repeat", "3", "4")
    page.sees(within=".latest")
    assert eventually(lambda: len({page.js(f"{log}.scrollTop") for _ in range(40)}) == 1)
    place = page.js(f"{log}.scrollTop")
    more.set()
    page.finishes()
    assert page.js(f"{log}.scrollTop") == place
    page.click(".latest")
    page.wait(f"{log}.scrollHeight - {log}.scrollTop - {log}.clientHeight < 2")


def _saved_draft(desk):
    store = desk.app.chats.store
    return store.get(store.summaries()[0].id).draft.text
