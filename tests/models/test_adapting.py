"""Requests that a provider refuses, and that can be put another way."""

import pytest

from bridge.protocol.entries import Notice
from bridge.protocol.events import Done, Status
from bridge.protocol.page import Draft
from tests.support.model_server import ModelServer, Stream, calls, chunk, fragment, refuses, says

SIGNATURE = {"google": {"thought_signature": "abc"}}
NOW = {"retry-after": "0"}


def thinks_and_calls(field="reasoning_content"):
    call = fragment(0, "x", "list_directory", "{}", extra_content=SIGNATURE)
    return Stream([chunk(**{field: "Hmm"}), call, chunk("tool_calls")])


def vendor_fields(request):
    message = request["messages"][2]
    return message.get("reasoning_content"), message["tool_calls"][0].get("extra_content")


def test_a_request_holds_only_what_it_needs(desk, model):
    model.will(says("Hi"))
    desk.turn("Hello")
    assert set(model.requests[0]) == {"model", "messages", "tools", "stream", "stream_options"}


@pytest.mark.parametrize("parameter", ["temperature", "stream_options"])
def test_a_refused_parameter_is_dropped_and_stays_dropped(desk, model, monkeypatch, parameter):
    monkeypatch.setenv("TEMPERATURE", "0")
    model.will(refuses(400, f"Unsupported parameter: '{parameter}'"), says("Hi"), says("Again"))
    assert [desk.turn("Hello").message for _ in range(2)] == ["Hi", "Again"]
    assert [parameter in request for request in model.requests] == [True, False, False]


def test_a_gateway_that_refuses_free_keys_gets_the_tools_without(desk, model):
    model.will(refuses(400, 'Invalid JSON payload received. Unknown name "additionalProperties"'), says("Hi"))
    assert desk.turn("Hello").message == "Hi"
    assert ["additionalProperties" in str(request) for request in model.requests] == [True, False]


def test_a_refusal_that_goes_on_after_the_drop_is_reported(desk, model):
    model.will(*[refuses(400, "Bad stream_options")] * 5)
    assert "Bad stream_options" in desk.turn("Hello").message
    assert len(model.requests) == 2


def test_reasoning_is_turned_off_where_it_rules_out_tools_and_the_user_is_told_once(desk, model):
    model.will(refuses(400, "Function tools with reasoning_effort are not supported"), calls("list_directory"))
    model.will(says("Empty"))
    desk.turn("Look")
    assert [request.get("reasoning_effort") for request in model.requests] == [None, "none", "none"]
    assert ["reasoning is turned off" in notice.text.en for notice in desk.entries(Notice)] == [True]


def test_vendor_fields_go_back_to_the_model_that_wrote_them_even_after_a_restart(desk, model):
    model.will(thinks_and_calls(), says("Empty"), says("Yes"))
    desk.turn("Look")
    desk.close()
    desk.turn("Sure?")
    assert vendor_fields(model.requests[1]) == vendor_fields(model.requests[2]) == ("Hmm", SIGNATURE)


@pytest.mark.parametrize("changed", ["MODEL", "BASE_URL"])
def test_vendor_fields_go_to_no_other_model_or_endpoint(desk, model, monkeypatch, changed):
    model.will(thinks_and_calls(), says("Empty"), says("Yes"))
    desk.turn("Look")
    desk.close()
    with ModelServer() as other:
        other.will(says("Yes"))
        monkeypatch.setenv(changed, other.url if changed == "BASE_URL" else "another")
        desk.turn("Sure?")
    assert vendor_fields((model.requests + other.requests)[2]) == (None, None)


def test_reasoning_that_came_under_its_short_name_is_not_sent_back(desk, model):
    model.will(thinks_and_calls("reasoning"), says("Empty"))
    desk.turn("Look")
    assert "Hmm" not in str(model.requests[1])


def test_a_provider_that_refuses_its_own_reasoning_gets_the_request_without(desk, model):
    model.will(thinks_and_calls(), refuses(400, "property 'reasoning_content' is unsupported"), says("Empty"))
    assert desk.turn("Look").message == "Empty"
    assert "Hmm" not in str(model.requests[2])


@pytest.mark.parametrize("status", [429, 502, 503, 529])
def test_a_busy_provider_is_waited_for_in_plain_sight(desk, model, status):
    model.will(refuses(status, "Slow down", NOW), says("Hi"))
    assert desk.turn("Hello").message == "Hi"
    assert ["is busy" in event.text.en for event in desk.events if isinstance(event, Status)] == [True]


def test_waiting_is_given_up_after_four_more_tries(desk, model):
    model.will(*[refuses(429, "Slow down", NOW)] * 9)
    assert "limiting how often" in desk.turn("Hello").message
    assert len(model.requests) == 5


@pytest.mark.parametrize(("asked", "shown"), [("100", "100 s"), ("Fri, 31 Dec 1999 23:59:59 GMT", "1 s")])
def test_stop_ends_the_wait(desk, model, asked, shown):
    model.will(refuses(429, "Slow down", {"retry-after": asked}), refuses(429, "Slow down", {"retry-after": "100"}))
    desk.app.chats.send(desk.chat_id, Draft(text="Hello"))
    assert shown in desk.until(Status).text.en
    desk.app.chats.stop(desk.chat_id)
    assert desk.until(Done).stopped


@pytest.mark.parametrize(
    ("refusal", "told"),
    [
        (refuses(429, "Come back tomorrow", {"retry-after": "86400"}), "Come back tomorrow"),
        (refuses(429, "Check your plan", NOW, code="insufficient_quota"), "no credit"),
        (refuses(402, "Insufficient Balance"), "no credit"),
    ],
)
def test_nothing_is_retried_where_waiting_would_not_help(desk, model, refusal, told):
    model.will(refusal, says("Never asked for"))
    assert told in desk.turn("Hello").message


TOO_LARGE = [
    refuses(413, "Please reduce your message size", code="rate_limit_exceeded"),
    refuses(400, "Too long", code="context_length_exceeded"),
    refuses(429, "Request too large for this model on tokens per min", NOW),
]


@pytest.mark.parametrize("refusal", TOO_LARGE, ids=lambda refusal: refusal.status)
def test_a_request_that_is_too_large_is_sent_again_with_fewer_turns(desk, model, refusal):
    model.will(says("One"), refusal, says("Two"))
    desk.turn("old " * 500)
    assert desk.turn("New").message == "Two"
    assert [message["content"] for message in model.requests[2]["messages"][1:]] == ["New"]


def test_a_long_message_is_tried_alone_before_it_is_called_too_large(desk, model):
    model.will(says("One"), TOO_LARGE[0], says("Two"))
    desk.turn("old " * 100)
    assert desk.turn("new " * 500).message == "Two"


def test_a_turn_can_go_on_using_tools_after_it_was_shrunk(desk, model):
    desk.write({"a.txt": "word " * 100})
    model.will(says("One"), TOO_LARGE[0], calls("read_file", path="a.txt"), says("Read"))
    desk.turn("old " * 50)
    assert desk.turn("New").message == "Read"


def test_a_request_that_can_not_shrink_is_not_sent_twice(desk, model):
    model.will(TOO_LARGE[0], says("Never asked for"))
    assert "more than the model can take" in desk.turn("Hello").message


@pytest.mark.parametrize(("counted", "warnings"), [(4096, [True]), (12_000, []), (0, [])])
def test_a_server_that_cuts_the_prompt_silently_is_found_out(desk, model, counted, warnings):
    model.will(says("Hi", {"choices": [], "usage": {"prompt_tokens": counted}}))
    desk.turn("word " * 10_000)
    assert ["OLLAMA_CONTEXT_LENGTH" in notice.text.en for notice in desk.entries(Notice)] == warnings
