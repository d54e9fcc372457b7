"""Private mode over whole turns: what leaves, what comes back, and what is kept."""

import json
import sqlite3
from contextlib import closing

import pytest

from bridge.chats import store
from bridge.job import Job
from bridge.language import Text
from bridge.models.errors import NotMasked
from bridge.models.prompt import Prompt
from bridge.privacy.files import sources
from bridge.protocol.entries import Notice, Reply, ToolCall, ToolRun, UserMessage
from bridge.protocol.events import Token
from tests.support.model_server import calls, chunk, refuses, says

pytestmark = pytest.mark.usefixtures("private")


def said(model, role="user"):
    return [message["content"] for message in model.requests[-1]["messages"] if message["role"] == role]


def test_a_name_leaves_as_a_token_and_comes_back_in_streamed_text_and_reasoning(desk, model):
    thinking = [chunk(reasoning_content="Who is [NA"), 0.1, chunk(reasoning_content="ME#1]?")]
    model.will(says(*thinking, "Ring [NAME", 0.1, "#1] on [PHONE#", 0.1, "1] or ask NAME#1"))
    assert desk.turn("张三丰的电话是138 0013 8001吗？").message == "Ring 张三丰 on 138 0013 8001 or ask 张三丰"
    assert said(model) == ["[NAME#1]的电话是[PHONE#1]吗？"]
    assert "Private mode is on" in said(model, "system")[0]
    tokens, [reply] = [event for event in desk.events if isinstance(event, Token)], desk.entries(Reply)
    assert "".join(token.text for token in tokens) == reply.text
    assert "".join(token.reasoning for token in tokens) == reply.reasoning == "Who is 张三丰?"
    assert "张三丰" in desk.entries(UserMessage)[0].text


def test_tokens_are_the_same_after_a_restart_and_earlier_replies_go_back_masked(desk, model):
    model.will(says(chunk(reasoning_content="[NAME#2]"), "[NAME#2] it is"), says("Yes"))
    desk.turn("李四光 or 张三丰?")
    desk.close()
    desk.turn("张三丰, not Mary O'Brien")
    assert said(model) == ["[NAME#1] or [NAME#2]?", "[NAME#2], not [NAME#3]"]
    assert model.requests[-1]["messages"][2] == {
        "role": "assistant",
        "content": "[NAME#2] it is",
        "reasoning_content": "[NAME#2]",
    }


@pytest.mark.parametrize(
    "condition", ["姓名 = '[NAME#1]'", "姓名 = [NAME#1]", "/* it's [NAME#1] */ 姓名 LIKE '%NAME#1%'"]
)
def test_a_name_with_a_quote_works_in_sql(desk, model, condition):
    model.will(calls("query_tables", sql=f"SELECT 报销 FROM 'staff.xlsx' WHERE {condition}"), says("77"))
    desk.turn("What did Mary O'Brien claim?")
    assert model.last_tool_result()["rows"] == [[77]]
    assert "Mary O''Brien" in desk.entries(ToolRun)[0].arguments
    assert "Brien" not in json.dumps(model.requests)


def test_a_call_that_is_written_as_text_is_restored_too(desk, model):
    sql = "SELECT 报销 FROM 'staff.xlsx' WHERE 姓名 = '[NAME#1]'"
    model.will(says(json.dumps({"name": "query_tables", "arguments": {"sql": sql}})), says("77"))
    desk.turn("What did Mary O'Brien claim?", approve="allow")
    assert model.last_tool_result()["rows"] == [[77]]


def test_files_get_real_values_and_text_that_looks_like_a_token_stays_itself(desk, model):
    desk.write({"guests.csv": 'Name\n"Al ""Ace"" \\ Bo"\n'})
    model.will(calls("write_file", path="[NAME#1].txt", content="[[TEXT#1]] [NAME#2]"), says("Done"))
    desk.turn('For 张三丰 write [NAME#1] and Al "Ace" \\ Bo')
    assert said(model) == ["For [NAME#1] write [[TEXT#1]] and [NAME#2]"]
    assert desk.files()["张三丰.txt"] == '[NAME#1] Al "Ace" \\ Bo'


def test_a_typed_name_is_masked_by_a_roster_of_several_megabytes(desk, model):
    rows = "".join(f"Worker{n},{'x' * 60}\n" for n in range(45_000))
    desk.write({"hr/roster.csv": f"工人,y\n{rows}仉督恪,x\n"})
    model.will(says("Who?"))
    desk.turn("请查一下仉督恪在不在")
    assert said(model) == ["请查一下[NAME#1]在不在"]


def test_where_not_every_table_could_be_learnt_whatever_may_be_a_name_is_masked(desk, model, monkeypatch):
    monkeypatch.setattr(sources, "MOST_UNASKED_BYTES", 0)
    model.will(says("Who?"))
    desk.turn("请查询张三丰的报销, and that of Quillon. Tidy the PDFs.")
    assert said(model) == ["请查询[WORD#1]的报销, and that of [WORD#2]. Tidy the PDFs."]


def test_turning_it_on_masks_what_the_chat_already_holds(desk, model, monkeypatch):
    monkeypatch.delenv("PRIVATE_MODE")
    query = calls("query_tables", sql="SELECT 姓名, 基本工资 * 2 AS x FROM 'staff.xlsx' WHERE 姓名 = '张三丰'")
    writing = calls("write_excel", path="out.xlsx", data=[{"a": 17034.5}])
    model.will(query, writing, says("张三丰: 17,034.50"), says("Yes"))
    desk.turn("Double it")
    assert "17034.5" in json.dumps(model.requests[-1])
    assert desk.app.chats.store.privacy_store(desk.chat_id).requests() == []
    desk.app.settings.save({"private_mode": True})
    desk.turn("Sure?")
    sent = json.dumps(model.requests[-1], ensure_ascii=False)
    assert [secret for secret in ("张三丰", "17034", "17,034") if secret in sent] == []


def test_a_picture_is_held_back_and_the_user_is_told(desk, model):
    desk.write({"张三丰.png": b"\x89PNG"})
    model.will(says("I can't see it"))
    desk.turn("Look", attachments=["张三丰.png"])
    assert said(model) == ['Look\n\nAttached, in the workspace: ["[NAME#1].png"]']
    assert "can't mask a picture" in desk.entries(Notice)[0].text.en


def test_a_request_with_no_masking_does_not_leave(desk, model):
    with pytest.raises(NotMasked):
        desk.app.models.current().reply(Prompt("", [UserMessage(text="张三丰")]), Job())
    assert model.paths == []


def test_each_request_is_kept_as_it_left_retries_too(desk, model):
    model.will(refuses(400, "No stream_options here"), calls("read_excel", path="staff.xlsx"), says("Done"))
    desk.turn("Read 张三丰's row")
    ledger = desk.app.chats.store.privacy_store(desk.chat_id)
    assert len(model.requests) == 3
    assert [ledger.body(request.id) for request in ledger.requests()] == model.requests


def test_a_message_is_kept_once_however_often_it_is_sent_and_goes_with_its_chat(desk, model):
    for turn in range(8):
        model.will(says(f"Reply {turn}"))
        desk.turn(f"Message {turn} on 张三丰")
    with closing(sqlite3.connect(desk.home / "chats.sqlite3")) as database:
        assert database.execute("SELECT count(*) FROM request_parts").fetchone() == (2 + 15,)
        assert database.execute("SELECT parts FROM requests ORDER BY id DESC").fetchone() == ("[[1, 17]]",)
        desk.app.chats.delete(desk.chat_id)
        for table in ("tokens", "exposures", "requests", "request_parts"):
            assert database.execute(f"SELECT count(*) FROM {table}").fetchone() == (0,)


def test_a_chat_from_the_first_store_goes_on_in_private_mode(desk, model, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(store, "MIGRATIONS", store.MIGRATIONS[:1])
        store.ChatStore(desk.home).close()
    chat_id = desk.chat_id = "first"
    entries = [{"kind": "user", "id": "a", "text": "Who?"}, {"kind": "reply", "id": "b", "text": "张三丰"}]
    with closing(sqlite3.connect(desk.home / "chats.sqlite3")) as database, database:
        database.execute("INSERT INTO chats (id, workspace, updated) VALUES (?, ?, 0)", (chat_id, str(desk.root)))
        rows = [(entry["id"], chat_id, json.dumps(entry)) for entry in entries]
        database.executemany("INSERT INTO entries (id, chat_id, words, data) VALUES (?, ?, '', ?)", rows)
    model.will(says("Yes"))
    desk.turn("Sure?")
    assert said(model, "assistant") == ["[NAME#1]"]


def test_the_terminal_shows_real_values_and_what_was_sent(desk, model):
    model.will(says("Hello, [NAME#1]"))
    assert desk.command("ask", "Greet 张三丰").stdout == "Hello, 张三丰\n"
    [line] = desk.command("sent").stdout.splitlines()
    assert json.loads(line)["body"] == model.requests[0]
    assert desk.command("sent", "--chat", "other").returncode == 1


def test_what_an_earlier_release_found_harmless_in_a_result_is_looked_at_again(desk, model, monkeypatch):
    monkeypatch.delenv("PRIVATE_COLUMNS")
    with monkeypatch.context() as earlier:
        earlier.setattr(store, "MIGRATIONS", store.MIGRATIONS[:3])
        chats = store.ChatStore(desk.home)
    desk.chat_id = chats.create(desk.root).id
    arguments, result = '{"path": "staff.xlsx"}', '{"ok":true,"columns":["基本工资"],"rows":[[8517.25]]}'
    run = ToolRun(call_id="c", name="read_excel", arguments=arguments, summary=Text("", ""), result=result)
    for entry in (UserMessage(text="Read"), Reply(calls=[ToolCall(id="c", name=run.name, arguments=arguments)]), run):
        chats.save(desk.chat_id, entry)
    chats.close()
    with closing(sqlite3.connect(desk.home / "chats.sqlite3")) as database, database:
        found = '{"columns":{},"passed_on":[],"marks":[]}'
        database.execute("INSERT INTO exposures VALUES (?, ?, ?)", (desk.chat_id, run.id, found))
    model.will(says("Yes"))
    desk.turn("Sure?")
    assert model.last_tool_result()["rows"] == [["[VALUE#1]"]]
