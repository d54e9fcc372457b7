"""Whole jobs, through the real client, against a strict stand-in for each provider."""

import httpx2
import pytest

from bridge.job import Job
from bridge.models.probe import list_models
from bridge.protocol.entries import Notice, ToolRun
from bridge.protocol.events import Done, Failed
from bridge.settings.presets import PLACEHOLDER, presets
from tests.models import provider_rules
from tests.models.providers import PROVIDERS, Azure, DeepSeek, Gemini, Kimi, LmStudio, Ollama, OpenAI, Qwen, Vllm
from tests.models.stand_in import KEY, MODEL, Step, standing_in, try_connection
from tests.support.extensions import add_servers, unruly
from tests.support.model_server import Stream, chunk, fragment
from tests.support.systems import needs_extra_roots

pytestmark = [needs_extra_roots, pytest.mark.usefixtures("no_proxy_of_this_pc")]

ADDRESSES = {preset.name: preset.base_url.replace(PLACEHOLDER, "accounts") for preset in presets()}
EVERY_NAME = list(ADDRESSES | PROVIDERS)  # A preset without a stand-in fails.
LOOK = ("list_directory", {})
READ = ("read_file", {"path": "销售.csv"})
SALES = {"销售.csv": "地区,金额\n华东,10.5\n华北,20\n"}


@pytest.mark.parametrize("name", EVERY_NAME)
def test_a_job_of_several_steps_and_a_second_turn_is_never_refused(desk, monkeypatch, name):
    desk.write(SALES)
    with standing_in(PROVIDERS[name], desk, monkeypatch, ADDRESSES.get(name)) as provider:
        provider.will(
            Step(calls=[("confirm", {"word": "ready"})]),
            Step("\n\n", [LOOK, READ], thought="先看看"),
            Step(calls=[("query_tables", {"sql": "SELECT sum(金额) AS 合计 FROM '销售.csv'"})]),
            Step("合计 30.5"),
            Step(calls=[("write_file", {"path": "合计.txt", "content": "30.5"})], thought="写下来"),
            Step("已保存"),
        )
        assert list_models(desk.app.models.current().endpoint) == [MODEL]
        assert try_connection(desk) == []
        assert desk.turn("合计是多少？").message == "合计 30.5"
        assert "30.5" in provider.requests[-1]["messages"][-1]["content"]
        assert desk.turn("保存").message == "已保存"
    assert [run.state for run in desk.entries(ToolRun)] == ["done"] * 4
    assert (provider.refusals, desk.entries(Notice), desk.files()["合计.txt"]) == ([], [], "30.5")


def test_one_chat_can_move_through_every_provider_with_a_servers_awkward_tools(desk, monkeypatch):
    add_servers(desk, crm=unruly("awkward"))
    for name in [*EVERY_NAME, "Anthropic", "OpenAI"]:
        desk.app.settings.save({"history_limit": 100})
        with standing_in(PROVIDERS[name], desk, monkeypatch) as provider:
            provider.will(Step(calls=[LOOK], thought=f"As {name}"), Step(name))
            assert desk.turn("Look").message == name
        request = provider.requests[-1]
        assert "crm__awkward" in [tool["function"]["name"] for tool in request["tools"]]
        assert sum(message["role"] == "tool" for message in request["messages"]) == len(desk.entries(ToolRun))
        assert {message.get("reasoning_content", " ") for message in request["messages"]} <= {" ", f"As {name}"}
        # These three learn what they want from one refusal.
        assert len(provider.refusals) == (name in ("DeepSeek", "Kimi", "Azure")), provider.refusals


@pytest.mark.parametrize("name", PROVIDERS)
def test_a_stand_in_refuses_each_breach_of_its_rules(desk, monkeypatch, name):
    with standing_in(PROVIDERS[name], desk, monkeypatch) as provider:
        http, url = desk.app.models.current().endpoint.http, f"{provider.address}/chat/completions"
        for rule in provider.rules:
            body = provider_rules.good_request()
            reply = body["messages"][2]
            reply |= {"reasoning_content": "Hmm"} if provider.reasoning_field == "reasoning_content" else {}
            reply["tool_calls"][0] |= (
                {"extra_content": {"google": {"thought_signature": "x"}}} if name == "Gemini" else {}
            )
            assert provider.refusal_of(body) is None
            rule.breach(body)
            assert rule(body)
            assert (
                http.post(url, json=body, headers={"Authorization": f"Bearer {KEY}"}).status_code
                == httpx2.codes.BAD_REQUEST
            )


def test_gemini_gets_a_placeholder_for_a_signature_that_it_misses(desk, monkeypatch):
    with standing_in(Gemini, desk, monkeypatch) as provider:
        provider.will(Stream([fragment(None, "a", "list_directory", "{}"), chunk("stop")]), Step("Empty"))
        assert desk.turn("Look").message == "Empty"
    assert len(provider.refusals) == 1


def test_deepseek_gets_reasoning_back_even_for_a_reply_that_came_without(desk, monkeypatch):
    with standing_in(DeepSeek, desk, monkeypatch) as provider:
        unthinking = Stream([fragment(0, "a", "list_directory", "{}"), chunk("tool_calls")])
        provider.will(Step(calls=[LOOK], thought="Hmm"), unthinking, Step(calls=[LOOK]), Step("Empty"))
        assert desk.turn("Look").message == "Empty"
    replies = [message for message in provider.requests[-1]["messages"] if message["role"] == "assistant"]
    assert ([reply["reasoning_content"] for reply in replies], len(provider.refusals)) == (["Hmm", " ", " "], 1)


def test_a_limit_by_the_minute_is_waited_out_though_it_is_worded_as_an_empty_account(desk, monkeypatch):
    waits, sleep = [], Job.sleep
    monkeypatch.setattr(
        Job, "sleep", lambda job, seconds: waits.append(seconds) if seconds >= 1 else sleep(job, seconds)
    )
    with standing_in(Qwen, desk, monkeypatch) as provider:
        answer = provider.reply_to
        provider.reply_to = lambda body: answer(body) if sum(waits) >= 60 else Qwen.too_fast
        provider.will(Step("Hi"))
        assert desk.turn("Hello").message == "Hi"


def test_no_more_tools_are_offered_than_a_provider_takes(desk, monkeypatch):
    add_servers(desk, crm=unruly("crowded"))
    with standing_in(OpenAI, desk, monkeypatch) as provider:
        provider.will(Step("Hi"))
        assert desk.turn("Hello").message == "Hi"
    assert "no room for" in desk.entries(Notice)[0].text.en


@pytest.mark.parametrize("kind", [Azure, Kimi])
def test_a_hosted_provider_is_asked_nothing_but_the_chat(desk, monkeypatch, kind):
    with standing_in(kind, desk, monkeypatch) as provider:
        provider.will(Step("Hi"))
        desk.turn("Hello")
    assert len(provider.paths) == 1


FIGURES = {"figures.txt": "\n".join(f"{row * 7919 % 10**6},{row * 104729}" for row in range(3000))}


@pytest.mark.parametrize("context", [4096, 16_384])
@pytest.mark.parametrize("name", ["Ollama", "LM Studio", "vLLM", "llama.cpp"])
def test_a_job_is_fitted_to_the_context_that_the_server_really_has(desk, monkeypatch, name, context):
    desk.write(FIGURES)
    with standing_in(PROVIDERS[name], desk, monkeypatch) as provider:
        provider.context, read = context, ("read_file", {"path": "figures.txt", "limit": 3000})
        provider.will(Step(calls=[read]), Step(calls=[LOOK, read]), Step("Read"), Step("Yes"))
        assert [desk.turn(text).message for text in ("Read it", "Sure?")] == ["Read", "Yes"]
    assert provider.refusals == []
    assert any("only 4096 tokens" in notice.text.en for notice in desk.entries(Notice)) == (context == 4096)


@pytest.mark.parametrize(
    ("kind", "advice"), [(Ollama, "OLLAMA_CONTEXT"), (LmStudio, "LM Studio"), (Vllm, "--max-model")]
)
def test_what_can_not_fit_is_stopped_with_the_way_to_raise_the_context_and_then_works(desk, monkeypatch, kind, advice):
    with standing_in(kind, desk, monkeypatch) as provider:
        provider.context = 4096
        provider.will(Step(calls=[("confirm", {"word": "ready"})]), Step("Added up"))
        assert advice in try_connection(desk)[0].en
        ending = desk.turn("1234567 " * 280)  # Short in letters, but a token a digit.
        assert (type(ending), advice in ending.message, len(provider.script)) == (Failed, True, 1)
        provider.context = 32_768
        desk.app.chats.retry(desk.chat_id)
        assert desk.until(Done | Failed).message == "Added up"
    assert provider.refusals == []


def test_the_ollama_stand_in_drops_messages_where_its_size_is_not_asked_for(desk, monkeypatch):
    with standing_in(Ollama, desk, monkeypatch) as provider:
        provider.context, provider.elsewhere = 4096, lambda *request: Vllm.elsewhere(provider, *request)
        provider.will(Step("Hi"))
        desk.turn("1234567 " * 280)
    assert provider.refusals == ["Messages were dropped."]


def test_a_server_that_tells_no_size_is_asked_only_once(desk, model):
    model.otherwise = lambda request: Stream([chunk("stop", content="Hi")])
    desk.turn("Hello")
    model.paths.clear()
    desk.turn("Again")
    assert model.paths == ["/v1/chat/completions"]


@pytest.mark.parametrize("reason", ["sensitive", "model_context_window_exceeded", "insufficient_system_resource"])
def test_a_call_is_not_run_from_a_reply_that_the_provider_ended_for_a_reason_of_its_own(desk, model, reason):
    model.will(Stream([fragment(0, "a", "list_directory", ""), chunk(reason)]), Stream([chunk("stop", content="Oh")]))
    desk.turn("Look")
    assert [run for run in desk.entries(ToolRun) if run.state == "done"] == []
