import json

from tests.support.model_server import calls, says
from tests.support.waiting import eventually


def switches(page):
    return page.js("[...document.querySelectorAll('.columns input')].map((each) => each.checked)")


def test_private_mode_is_switched_on_a_column_is_marked_and_the_panel_shows_what_left(desk, model, page):
    desk.write({"pay.csv": "Name,Team,Salary,Claims,Remark\nAda Byron,North,8517,903,Quite prompt\n"})
    assert page.count("header .private") == 0
    page.open_settings()
    page.click("input[name=private_mode]")
    page.click("input[name=private_columns]")
    page.type("team\n")
    page.loses("dialog")

    page.click("header .private")
    page.sees("has sent nothing", within=".sent")
    page.sees("Text that may be personal", within=".columns")
    assert switches(page) == [False, False, False, True, False]
    for heading, expected in [("Team", "01010"), ("Claims", "01000"), ("Remark", "01001")]:
        page.click(".columns label", heading)
        eventually(lambda expected=expected: switches(page) == [each == "1" for each in expected])
    page.press("Escape")
    page.loses("dialog")

    model.will(calls("read_excel", path="pay.csv"), says("[NAME#1] earns [VAL", 0.1, "UE#1]."))
    page.send("What does Ada Byron earn?")
    page.sees("Ada Byron earns 8517.")
    page.finishes()
    page.click("header .private")
    page.sees('["[NAME#1]","North","[VALUE#1]","[VALUE#2]","Quite prompt"]', within=".sent")
    assert "What does [NAME#1] earn?" in page.text(".sent")
    assert page.count(".sent .folded") == 2
    page.click(".whole summary")
    page.sees("messages", within=".whole .text")
    assert json.loads(page.text(".whole .text")) == model.requests[-1]

    page.click(".privacy label", "Replace personal data")
    page.sees(within="header .not-private")


def test_documents_are_shown_masked_and_more_words_can_be_masked_before_they_leave(desk, model, open_window):
    desk.app.settings.save({"private_mode": True})
    desk.write({"a.txt": "Dear Mr Varga, the fall at Quillon <b>pier</b>", "b.txt": "A second fall at QUILLON"})
    model.will(calls("search_files", text="fall"), says("At [TEXT#1]."))
    page = open_window()
    page.send("Where?")
    page.sees("Dear Mr [NAME#1], the fall at Quillon <b>pier</b>", within=".review")
    page.click(".review input")
    page.type("quillon\n")
    page.click(".review .next")
    page.sees("A second fall at [TEXT]", within=".review")
    assert len(model.requests) == 1
    page.sees(within=".approval .allow:enabled")
    page.click(".approval .allow")
    page.sees("At Quillon.")
    assert [word for word in ("quillon", "varga") if word in json.dumps(model.requests).lower()] == []
