"""What the model sees of a long chat."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bridge.agent.context import fit
from bridge.language import Text
from bridge.models.prompt import Prompt, Replay, estimate_tokens
from bridge.protocol.entries import Notice, Reply, ToolCall, ToolRun, UserMessage
from tests.support.model_server import calls, says


def seen(request):
    return [message["content"] for message in request["messages"][1:]]


def earlier_turns(desk, count, padding=""):
    for number in range(count):
        desk.app.chats.store.save(desk.chat_id, UserMessage(text=f"Q{number}{padding}"))
        desk.app.chats.store.save(desk.chat_id, Reply(text=f"A{number}"))


@pytest.mark.parametrize(
    ("limit", "first", "count"), [("", "Q5", 21), ("4", "Q13", 5), ("5", "Q13", 5), ("0", "Now", 1)]
)
def test_the_history_limit_counts_messages_and_keeps_whole_turns(desk, model, monkeypatch, limit, first, count):
    monkeypatch.setenv("HISTORY_LIMIT", limit)
    earlier_turns(desk, 15)
    model.will(says("Yes"))
    desk.turn("Now")
    assert (seen(model.requests[0])[0], len(seen(model.requests[0]))) == (first, count)


def test_the_steps_of_a_long_job_do_not_count_against_the_limit(desk, model, monkeypatch):
    monkeypatch.setenv("HISTORY_LIMIT", "2")
    model.will(*(calls("list_directory") for _ in range(3)), says("Empty"), says("Yes"))
    desk.turn("Look")
    desk.turn("Sure?")
    assert seen(model.requests[-1])[0] == "Look"


@pytest.mark.parametrize("padding", ["word " * 4500, "字" * 6500], ids=["English", "Chinese"])
def test_the_oldest_turns_make_way_when_the_context_is_full(desk, model, monkeypatch, padding):
    monkeypatch.setenv("CONTEXT_TOKENS", "26000")
    earlier_turns(desk, 5, padding)
    model.will(says("Yes"))
    desk.turn("Now")
    assert [text[:2] for text in seen(model.requests[0])] == ["Q3", "A3", "Q4", "A4", "No"]


def test_a_result_too_large_for_the_context_is_cut_for_the_model_only_and_says_so(desk, model, monkeypatch):
    monkeypatch.setenv("CONTEXT_TOKENS", "8000")
    desk.write({"a.txt": ("字" * 50 + "\n") * 200})
    model.will(calls("read_file", path="a.txt"), says("Long"))
    desk.turn("Read")
    assert "draw no total" in seen(model.requests[1])[-1]
    assert 1000 < estimate_tokens("".join(seen(model.requests[1]))) < 6000
    assert json.loads(desk.entries(ToolRun)[0].result)["text"].count("字") == 10_000


def test_a_message_too_large_for_the_context_is_kept_but_not_sent_and_blocks_nothing(desk, model, monkeypatch):
    monkeypatch.setenv("CONTEXT_TOKENS", "8000")
    assert "more than the model can take" in desk.turn("字" * 9000).message
    assert (model.requests, len(desk.entries(UserMessage))) == ([], 1)
    model.will(says("Yes"))
    assert desk.turn("Shorter").message == "Yes"


@st.composite
def chats(draw):
    """Turns of several steps, any of which may have been stopped before all its calls ran."""
    entries = []
    for _ in range(draw(st.integers(1, 5))):
        entries.append(UserMessage(text="q" * draw(st.integers(1, 900))))
        for sizes in draw(st.lists(st.lists(st.integers(0, 5000), min_size=1, max_size=3), max_size=3)):
            entries.append(Reply(calls=[ToolCall(id=f"c{n}", name="t", arguments="{}") for n in range(len(sizes))]))
            entries += [Notice(text=Text("Note", "注"))] * draw(st.integers(0, 1))
            for n, size in enumerate(sizes[: draw(st.integers(0, 3))]):
                entries.append(
                    ToolRun(call_id=f"c{n}", name="t", arguments="{}", summary=Text("", ""), result="r" * size)
                )
        entries += [Reply(text="a")] * draw(st.integers(0, 1))
    return entries


@given(chats(), st.integers(0, 10), st.integers(1500, 6000))
def test_however_a_chat_is_trimmed_each_call_is_followed_by_its_result(entries, limit, budget):
    _, *messages = Prompt("", fit(entries, limit, budget)).messages(Replay(""))
    assert messages[0]["role"] == "user"
    owed = []
    for message in messages:
        if message["role"] == "tool":
            assert message["tool_call_id"] == owed.pop(0)
            assert message["content"]
        else:
            assert owed == []
            owed = [call["id"] for call in message.get("tool_calls", [])]
    assert owed == []


def test_a_small_context_is_offered_fewer_tools_and_still_has_room(desk, model, monkeypatch):
    monkeypatch.setenv("CONTEXT_TOKENS", "4096")
    model.will(says("Hello"))
    assert desk.turn("Hi").message == "Hello"
    names = [tool["function"]["name"] for tool in model.requests[0]["tools"]]
    assert ("query_tables" in names, "extract_table" in names) == (True, False)


@pytest.mark.parametrize(("tokens", "has_steps"), [(8192, False), (16384, True)])
def test_a_small_context_loses_rarer_options_before_it_loses_editing(desk, model, monkeypatch, tokens, has_steps):
    monkeypatch.setenv("CONTEXT_TOKENS", str(tokens))
    model.will(says("Yes"))
    desk.turn("Now")
    tools = {each["function"]["name"]: each["function"]["parameters"] for each in model.requests[0]["tools"]}
    assert ("steps" in tools["edit_excel"]["properties"], "cells" in tools["edit_excel"]["properties"]) == (
        has_steps,
        True,
    )
