from tests.support.groups import acknowledging, seen_in
from tests.support.waiting import eventually
from tests.support.wps import APP_ID, SECRET, WpsServer, message


def fill(page, name, text):
    page.click(f"input[name={name}]")
    page.press("ctrl+a")
    page.type(text)


def test_the_owner_tries_the_bot_as_anyone_with_no_account(page, model):
    model.otherwise = acknowledging
    page.click("nav .groups")
    fill(page, "text", "<b>Hello</b>\n")
    page.sees("@67890 said: <b>Hello</b>", within=".group-message.assistant")
    fill(page, "chat_id", "222\t333")
    fill(page, "text", "ai_chat Who spoke?\n")
    page.sees("@333 said: Who spoke?", within=".group-message.assistant")
    assert [said[1:3] for said in seen_in(model.requests[1])] == [("12345", "67890"), ("12345", "bot"), ("222", "333")]
    page.click(".group-chat .clear")
    page.loses(".group-message")
    fill(page, "text", "ai_chat_clear\n")
    page.sees("The history is cleared.", within=".try-out")
    page.click("nav .new")
    page.sees("What needs doing?")


def test_a_channel_is_set_up_a_group_listed_and_the_bot_comes_back_with_the_window(desk, model, open_window):
    model.otherwise, page = acknowledging, open_window()
    with WpsServer() as wps:
        page.click("nav .groups")
        page.click(".group-chat .run")
        page.sees("The groups share one history")
        for name, text in {"wps_app_id": APP_ID, "wps_url": wps.url, "wps_secret": f"{SECRET}\n"}.items():
            fill(page, name, text)
        page.sees("Saved.")
        page.click(".group-chat .run")
        page.sees("connected", within=".connection")
        wps.push(message("ai_chat Before"))
        page.click(".unlisted button")
        page.loses(".unlisted")
        wps.push(message("ai_chat After"))
        page.click("[role=tab]", "History")
        page.sees("said: After", within=".group-message")
        assert eventually(lambda: wps.sent)
        assert page.close() == 0
        holders = [
            path.name for path in desk.home.rglob("*") if path.is_file() and SECRET.encode() in path.read_bytes()
        ]
        assert (holders, len(wps.sent)) == (["keys.json"], 1)

        page = open_window()
        page.sees(within="nav .dot.connected")
        page.click("nav .groups")
        page.click(".group-chat .run", "Stop")
        page.sees("Not running")
        assert page.count(".group-message") == 0
