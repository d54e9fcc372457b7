"""The many shapes in which providers stream the same reply."""

import json
import os
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bridge.models.reply_builder import ReplyBuilder
from tests.support.model_server import Plain, Stream, chunk, fragment, says

A, B = '{"path": "a"}', '{"path": "b"}'
READ_A, READ_B = ("read", {"path": "a"}), ("read", {"path": "b"})

CALL_SHAPES = {
    "in order": ([fragment(0, "x", "read", ""), fragment(0, arguments=A), fragment(1, "y", "read", B)], 2),
    "no index, continued": ([fragment(None, "x", "read", A[:5]), fragment(arguments=A[5:])], 1),
    "no index, matched by id": (
        [fragment(None, "x", "read", A[:5]), fragment(None, "y", "read", B), fragment(id="x", arguments=A[5:])],
        2,
    ),
    "no index and no id": ([fragment(name="read", arguments=A), fragment(name="read", arguments=B)], 2),
    "all at index 0": ([fragment(0, "x", "read", A), fragment(0, "y", "read", B)], 2),
    "first index is 1": ([fragment(1, "x", "read", A[:5]), fragment(2, "y", "read", B), fragment(1, "", "", A[5:])], 2),
    "empty ids": ([fragment(0, "", "read", A[:5]), fragment(0, "", "", A[5:]), fragment(1, "", "read", B)], 2),
    "a new id on each fragment": ([fragment(0, "x", "read", A[:5]), fragment(0, "y", None, A[5:])], 1),
    "id and name repeated": ([fragment(0, "x", "read", A[:5]), fragment(0, "x", "read", A[5:])], 1),
    "one id for two calls": ([fragment(0, "x", "read", A), fragment(1, "x", "read", B)], 2),
    "a number for an id": ([fragment(0, 7, "read", A[:5]), fragment(0, 7, "read", A[5:])], 1),
    "arguments as an object": ([fragment(0, "x", "read", {"path": "a"})], 1),
}


def calls_in(reply):
    return [(call.name, json.loads(call.arguments)) for call in reply.calls]


@pytest.mark.parametrize(("fragments", "count"), CALL_SHAPES.values(), ids=CALL_SHAPES)
def test_calls_are_put_together_and_each_has_an_id_of_its_own(model, reply_from, fragments, count):
    model.will(Stream([*fragments, chunk("tool_calls")]))
    reply = reply_from(model.url)
    assert calls_in(reply) == [READ_A, READ_B][:count]
    assert len({call.id for call in reply.calls if call.id}) == count


@pytest.mark.parametrize("nothing", ["", " ", None, {}])
def test_empty_arguments_are_an_empty_object(model, reply_from, nothing):
    model.will(Stream([fragment(0, "x", "list", nothing), chunk("tool_calls")]))
    assert [(call.arguments, call.flaw) for call in reply_from(model.url).calls] == [("{}", None)]


@pytest.mark.parametrize("broken", ['{"path": "a"', "['a']", '"a"', '{"limit": NaN}', A + B])
def test_arguments_that_are_no_json_object_are_not_repaired_or_kept(model, reply_from, broken):
    model.will(Stream([fragment(0, "x", "read", broken), chunk("tool_calls")]))
    assert [(call.arguments, call.flaw) for call in reply_from(model.url).calls] == [("{}", "malformed")]


def test_calls_count_even_when_the_reply_claims_a_plain_stop(model, reply_from):
    model.will(Stream([fragment(0, "x", "read", A), chunk("stop")]))
    assert calls_in(reply_from(model.url)) == [READ_A]


@pytest.mark.parametrize(
    "filler",
    [
        {"choices": [], "prompt_filter_results": []},
        {"choices": None, "usage": {"prompt_tokens": 9}},
        {"choices": [{"index": 0}]},
        {"choices": [{"index": 0, "delta": None}]},
        chunk(content=None, tool_calls=None),
        b": keep-alive\n\n",
        b"data:\n\n",
    ],
    ids=str,
)
def test_a_chunk_that_says_nothing_is_skipped(model, reply_from, filler):
    model.will(says(filler, "Hel", filler, "lo", filler))
    assert reply_from(model.url).text == "Hello"


@pytest.mark.parametrize(
    "steps",
    [
        [chunk(reasoning_content="Let me "), chunk(reasoning_content="see"), "Four"],
        [chunk(reasoning="Let me see"), "Four"],
        [chunk(reasoning="Let me see", reasoning_content="Let me see"), "Four"],
        ["\n<thi", "nk>Let me ", "see</th", "ink>\n\n", "Four"],
    ],
)
def test_reasoning_is_kept_apart_from_the_answer(model, reply_from, steps):
    model.will(says(*steps))
    reply = reply_from(model.url)
    assert (reply.reasoning, reply.text) == ("Let me see", "Four")


@given(st.sets(st.integers(1, 40)))
def test_think_tags_are_found_wherever_the_chunks_divide_them(cuts):
    text, assembly = "<think>a < b </thin</think>\nYes, <think>", ReplyBuilder()
    edges = [0, *sorted(cuts), len(text)]
    for start, end in pairwise(edges):
        assembly.add(chunk(content=text[start:end]))
    reply = assembly.finish("")
    assert (reply.reasoning, reply.text) == ("a < b </thin", "Yes, <think>")


@pytest.mark.parametrize("text", ["<", "<thi", "<table> is a tag", "a\u2028b\x85c"])
def test_an_answer_that_only_looks_like_markup_or_line_ends_is_kept(model, reply_from, text):
    model.will(says(f"data: {json.dumps(chunk(content=text), ensure_ascii=False)}\n\n".encode()))
    assert reply_from(model.url).text == text


def test_an_emoji_split_between_chunks_is_whole_in_the_reply_and_on_the_way():
    assembly, shown = ReplyBuilder(), ""
    for half in ("Hi \ud83d", "\ude00!"):
        assembly.add(chunk(content=half))
        shown += assembly.take().text
    assert shown == assembly.finish("").text == "Hi 😀!"


def test_a_server_that_ignores_streaming_is_understood(model, reply_from):
    both = [{"id": id, "function": {"name": "read", "arguments": text}} for id, text in (("x", A), ("y", B))]
    model.will(Plain(200, {"choices": [{"message": {"content": "Reading", "tool_calls": both}}]}))
    reply = reply_from(model.url)
    assert (reply.text, calls_in(reply)) == ("Reading", [READ_A, READ_B])


@pytest.mark.parametrize(
    "stream", [Stream([chunk(content="Hi")]), Stream([chunk("stop", content="Hi")], finished=False)]
)
def test_either_a_finish_reason_or_the_done_line_ends_a_reply(model, reply_from, stream):
    model.will(stream)
    assert reply_from(model.url).text == "Hi"


RECORDINGS = {
    "llama-server-b9222_tool_call": [("copy_file", {"source": "a.txt", "destination": "backup/a.txt"})],
    "xllamacpp_parallel_tool_calls": [("read_file", {"path": "a.txt"}), ("read_file", {"path": "b.txt"})],
    "xllamacpp_tool_call_cut_by_length": [("copy_file", {})],
    "xllamacpp_after_tool_result": [],
}


@pytest.mark.skipif("DESKHAND_STREAMS" not in os.environ, reason="DESKHAND_STREAMS names no folder of recordings")
@pytest.mark.parametrize("name", RECORDINGS)
def test_a_recording_of_a_real_server_gives_its_calls(model, reply_from, name):
    model.will(Stream([Path(os.environ["DESKHAND_STREAMS"], f"{name}.sse").read_bytes()], finished=False))
    assert calls_in(reply_from(model.url)) == RECORDINGS[name]
