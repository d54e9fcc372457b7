import json

from bridge.protocol.entries import Reply, UserMessage
from tests.support.model_server import calls, says
from tests.support.waiting import eventually


def saved_chat(desk, title, *texts):
    store = desk.app.chats.store
    chat = store.create(desk.root, title)
    for number, text in enumerate(texts):
        store.save(chat.id, (Reply if number % 2 else UserMessage)(text=text))


def titles(page):
    return page.js("[...document.querySelectorAll('nav .title > :first-child')].map((one) => one.innerText)")


def test_chats_are_searched_renamed_exported_and_deleted(desk, model, open_window):
    saved_chat(desk, "Claims", "请核对报销单", "已核对")
    saved_chat(desk, "Rota", "Who works on Friday?", "Nobody")
    page = open_window()
    page.press("ctrl+k")
    page.type("报销")
    assert eventually(lambda: titles(page) == ["Claims"])

    page.click("nav .title")
    page.click(".open .more")
    page.click("[role=menuitem]", "Rename")
    page.wait("document.activeElement.selectionEnd === 'Claims'.length")
    page.type("May claims\n")
    assert eventually(lambda: titles(page) == ["May claims"])

    page.click(".open .more")
    page.click("[role=menuitem]", "JSON")
    page.choose_in_dialog(desk.root / "out.json")
    page.sees("Saved to")
    assert [entry["text"] for entry in json.loads(desk.files()["out.json"])["entries"]] == ["请核对报销单", "已核对"]

    page.click(".open .more")
    page.click("[role=menuitem]", "Delete")
    page.click("dialog .destructive")
    page.sees("No chat holds those words")
    page.sees("What needs doing?")
    page.click("nav .new")
    assert eventually(lambda: titles(page) == ["Rota"])


def test_a_long_chat_opens_at_its_end_and_its_context_can_be_cleared(desk, model, open_window):
    saved_chat(desk, "Long", *(f"message {number}." for number in range(2000)))
    model.will(says("Fresh"))
    page = open_window()
    page.click("nav .title")
    page.sees("message 1999.")
    assert "message 1900." not in page.text()
    page.click(".earlier")
    page.sees("message 1900.")
    page.click("[aria-label='Clear the context']")
    page.sees("Context cleared")
    page.send("Hello")
    page.sees("Fresh")
    assert [message["content"] for message in model.requests[0]["messages"][1:]] == ["Hello"]


def test_a_question_waits_in_its_chat_while_another_is_open(desk, page, model):
    desk.write({"old.txt": "text"})
    model.will(calls("delete_file", path="old.txt"), says("Gone."))
    page.send("Delete old.txt")
    page.sees(within=".approval")
    page.press("ctrl+n")
    page.loses(".approval")
    page.sees(within="nav [aria-label='Waiting for you']")
    page.click("nav .title")
    page.click(".approval .allow")
    page.sees("Gone.")


def test_the_chosen_workspace_is_used_and_remembered(desk, page, model, open_window):
    (other := desk.root.parent / "Claims").mkdir()
    (other / "may.csv").write_text("a\n1\n")
    page.click("header button", "Office")
    page.choose_in_dialog(other)
    page.click(".suggestions button", "may.csv")
    page.wait("document.querySelector('.composer textarea').value === 'What is in may.csv?'")
    assert eventually(lambda: desk.app.chats.store.blank().draft.text)
    assert page.close() == 0
    page = open_window()
    page.sees("Claims", within="header")
    assert page.value(".composer textarea") == "What is in may.csv?"
