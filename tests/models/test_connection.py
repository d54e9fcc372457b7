"""Addresses, keys, certificates and proxies, right and wrong."""

import base64
import logging
import ssl
import sys

import pytest
import trustme

from bridge.models import errors
from bridge.models.network import parse_base_url
from bridge.models.probe import list_models
from bridge.models.service import endpoint_of
from bridge.settings.presets import presets
from bridge.settings.values import Settings
from tests.models.stand_in import try_connection
from tests.support.certificates import company_tls
from tests.support.model_server import ModelServer, Plain, Stream, calls, dead_address, refuses, says
from tests.support.systems import needs_extra_roots

KEY = "sk-very-secret-0123456789"
BEHIND_THE_PROXY = "provider.invalid/v1"  # A reserved name, which only the test's own proxy ever sees.

pytestmark = pytest.mark.usefixtures("no_proxy_of_this_pc")


@pytest.mark.parametrize(
    "typed", [" {}/v1 \n", "{}/ v1", "{}/v1/", "{}/v1/chat/completions", "{}/v1/chat/completions/"]
)
def test_a_carelessly_typed_address_works_at_the_first_try(model, reply_from, typed):
    model.will(says("Hi"))
    assert reply_from(typed.format(model.root)).text == "Hi"
    assert model.paths == ["/v1/chat/completions"]


def test_an_address_is_tried_as_typed_and_then_with_v1_which_is_remembered(desk, model, monkeypatch):
    monkeypatch.setenv("BASE_URL", model.root)
    model.will(says("One"), says("Two"))
    assert [desk.turn("Hello").message for _ in range(2)] == ["One", "Two"]
    chats = [path for path in model.paths if "chat" in path]
    assert chats == ["/chat/completions", "/v1/chat/completions", "/v1/chat/completions"]


def test_a_query_in_the_address_goes_with_each_request(model, reply_from):
    model.will(says("Hi"))
    reply_from(f"{model.url}?api-version=preview")
    assert model.paths == ["/v1/chat/completions?api-version=preview"]


@pytest.mark.parametrize(
    "typed",
    ["example.invalid/v1", "localhost:11434", "ftp://example.invalid", "http://", "http://a:b", "http://a:99999"],
)
def test_what_is_no_web_address_is_refused_with_an_example(typed):
    with pytest.raises(errors.BadUrl, match="starts with https://"):
        parse_base_url(typed)


def test_no_key_goes_to_the_address_that_only_shows_where_a_name_belongs():
    azure = next(preset for preset in presets() if preset.name == "Azure")
    with pytest.raises(errors.UnfinishedUrl):
        endpoint_of(Settings(base_url=azure.base_url), KEY)


def test_a_dead_provider_is_named_with_the_reason(reply_from):
    address = dead_address()
    with pytest.raises(errors.Unreachable, match=f"{address} .*refused"):
        reply_from(f"http://{address}/v1")


def test_https_for_a_plain_server_is_named_as_the_cause(model, reply_from):
    with pytest.raises(errors.NotEncrypted):
        reply_from(model.url.replace("http:", "https:"))


REFUSALS = {
    "wrong key": (refuses(401, "Incorrect API key"), errors.KeyRejected),
    "wrong key, in a list": (Plain(400, [{"error": {"message": "API key not valid."}}]), errors.KeyRejected),
    "wrong region": (refuses(403, "Country not supported"), errors.AccessRefused),
    "unknown model": (refuses(404, "The model `scripted` does not exist"), errors.UnknownModel),
    "responses only": (refuses(404, "This model is only supported in v1/responses"), errors.ResponsesOnly),
    "no tools, in vLLM": (refuses(400, '"auto" tool choice requires --enable-auto-tool-choice'), errors.NoToolCalls),
    "unknown deployment": (refuses(404, "It does not exist", code="DeploymentNotFound"), errors.UnknownDeployment),
    "unknown model, in Chinese": (refuses(400, "模型不存在，请检查模型代码。", code="1211"), errors.UnknownModel),
    "no credit at Zhipu": (refuses(429, "余额不足或无可用资源包,请充值。", code="1113"), errors.OutOfCredit),
    "no credit at Z.ai": (refuses(429, "Your account is in arrears", code="1113"), errors.OutOfCredit),
    "no credit at Moonshot": (refuses(429, "Suspended", type="exceeded_current_quota_error"), errors.OutOfCredit),
    "no credit at Anthropic": (refuses(400, "Your credit balance is too low"), errors.OutOfCredit),
    "no free quota": (refuses(429, "Free allocated quota exceeded.", code="insufficient_quota"), errors.OutOfCredit),
    "too long for Zhipu": (refuses(400, "Prompt 超长", code="1261"), errors.RequestTooLarge),
    "too long for Moonshot": (refuses(400, "Your request exceeded model token limit: 8192"), errors.RequestTooLarge),
    "too long for vLLM": (refuses(400, "It is longer than the maximum model length of 8"), errors.RequestTooLarge),
    "moderated at DashScope": (refuses(400, "Inappropriate", code="data_inspection_failed"), errors.ContentRefused),
    "moderated at Moonshot": (refuses(400, "Considered high risk", type="content_filter"), errors.ContentRefused),
    "moderated at Zhipu": (refuses(400, "可能包含不安全或敏感内容", code="1301"), errors.ContentRefused),
    "no tools": (refuses(400, "scripted does not support tools"), errors.NoToolCalls),
    "wrong path": (Plain(404, "<html>No model here</html>"), errors.NotAnApi),
    "a sign-in page": (Plain(200, "<html>Sign in</html>"), errors.NotAnApi),
    "some other API": (Plain(200, {"status": "ok"}), errors.NotAnApi),
    "an error under a 200": (Plain(200, {"error": {"message": "Broken"}}), errors.ProviderFailed),
    "a server's error page": (Plain(500, "<html>Oops</html>"), errors.ProviderFailed),
}


@pytest.mark.parametrize(("response", "error"), REFUSALS.values(), ids=REFUSALS)
def test_a_refusal_is_explained_by_its_cause_and_not_retried(model, reply_from, response, error):
    model.will(response)
    with pytest.raises(error) as raised:
        reply_from(model.url)
    assert "<html>" not in str(raised.value)
    assert len(model.requests) == 1


def test_a_provider_without_a_model_asks_for_one(desk, model, monkeypatch):
    monkeypatch.delenv("MODEL")
    assert desk.turn("Hello").problem.remedy == "settings"
    assert model.requests == []


def test_a_key_pasted_with_a_line_break_works(model, reply_from):
    model.will(says("Hi"))
    reply_from(model.url, key=f"{KEY}\n")
    assert model.headers[0]["authorization"] == f"Bearer {KEY}"


@pytest.mark.parametrize("key", [f"{KEY}\nmore", f"Bearer {KEY}", f"{KEY}密钥"])
def test_a_key_that_can_not_be_one_is_refused_without_being_repeated(model, reply_from, key):
    with pytest.raises(errors.MalformedKey) as raised:
        reply_from(model.url, key=key)
    assert KEY not in str(raised.value)


def test_with_no_key_a_request_is_made_and_borrows_nothing_meant_for_openai(model, reply_from, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "not-for-this-host")
    model.will(says("Hi"))
    assert reply_from(model.url).text == "Hi"
    assert "not-for-this-host" not in str(model.headers[0])


@pytest.mark.parametrize(
    "echo",
    [refuses(401, f"Bad key {KEY}"), refuses(500, "x" * 380 + KEY), Stream([{"error": {"headers": [KEY]}}])],
    ids=["401", "at the cut", "in the stream"],
)
def test_a_key_that_the_provider_echoes_reaches_no_event_log_or_database(desk, model, monkeypatch, caplog, echo):
    monkeypatch.setenv("API_KEY", KEY)
    caplog.set_level(logging.INFO)
    model.will(echo)
    assert "•••" in desk.turn("Hello").message
    desk.close()
    stored = b"".join(path.read_bytes() for path in desk.home.rglob("*") if path.is_file())
    assert b"Hello" in stored
    assert KEY[:12] not in stored.decode("latin-1") + str(desk.events)


def test_a_key_does_not_follow_a_redirect_to_another_server(model, reply_from):
    with ModelServer() as other:
        model.will(Plain(307, "", {"location": f"{other.url}/chat/completions"}))
        other.will(says("Hi"))
        reply_from(model.url, key=KEY)
    assert "authorization" not in other.headers[0]


@pytest.fixture
def company(tmp_path):
    """A server whose certificate comes from a CA that this PC does not know."""
    tls = company_tls(pem := tmp_path / "company.pem")
    (tmp_path / "company.cer").write_bytes(ssl.PEM_cert_to_DER_cert(pem.read_text()))
    with ModelServer(tls) as server:
        server.will(says("Hi"))
        yield server


def test_an_untrusted_certificate_is_called_that_and_nothing_is_sent(company, reply_from):
    with pytest.raises(errors.UntrustedCertificate, match="CA file"):
        reply_from(company.url, key=KEY)
    assert company.requests == []


@pytest.mark.parametrize("typed", ["{}/company.pem", "{}/company.cer", '"{}/company.pem"'])
@needs_extra_roots
def test_an_extra_ca_file_makes_it_trusted(company, reply_from, tmp_path, typed):
    assert reply_from(company.url, ca_file=typed.format(tmp_path)).text == "Hi"


@pytest.mark.skipif(sys.platform != "linux", reason="The system's store is not OpenSSL's")
def test_an_extra_ca_file_adds_to_the_systems_store(company, reply_from, tmp_path, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "company.pem"))
    trustme.CA().cert_pem.write_to_path(tmp_path / "extra.pem")
    assert reply_from(company.url, ca_file=str(tmp_path / "extra.pem")).text == "Hi"


@pytest.mark.parametrize("name", ["missing.pem", "empty.pem", "notes.txt", "."])
def test_a_ca_file_that_holds_no_certificate_is_named(desk, model, reply_from, name):
    desk.write({"empty.pem": "", "notes.txt": "No certificate"})
    with pytest.raises(errors.BadCaFile, match="Office"):
        reply_from(model.url, ca_file=str(desk.root / name))


def test_requests_go_through_the_proxy_in_the_settings_with_its_password(model, reply_from):
    model.will(says("Hi"))
    reply_from(f"http://{BEHIND_THE_PROXY}", proxy=model.root.replace("//", "//ann:secret@"))
    assert model.paths == [f"http://{BEHIND_THE_PROXY}/chat/completions"]
    assert model.headers[0]["proxy-authorization"] == f"Basic {base64.b64encode(b'ann:secret').decode()}"


def test_without_one_the_proxy_in_the_environment_is_used(model, reply_from, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", model.root)
    model.will(says("Hi"))
    assert reply_from(f"http://{BEHIND_THE_PROXY}").text == "Hi"


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_a_provider_on_this_pc_is_reached_past_every_proxy(model, reply_from, monkeypatch, host):
    with ModelServer() as proxy:
        monkeypatch.setenv("HTTP_PROXY", proxy.root)
        model.will(says("Hi"))
        assert reply_from(model.url.replace("127.0.0.1", host), proxy=proxy.root).text == "Hi"
    assert proxy.paths == []


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_a_proxy_that_wants_a_password_is_blamed_instead_of_the_provider(model, reply_from, scheme):
    model.will(Plain(407, "Who are you?"))
    with pytest.raises(errors.BadProxy):
        reply_from(f"{scheme}://{BEHIND_THE_PROXY}", proxy=model.root)


def test_a_proxy_address_that_makes_no_sense_is_refused_without_its_password():
    with pytest.raises(errors.BadProxy) as raised:
        endpoint_of(Settings(base_url=f"https://{BEHIND_THE_PROXY}", proxy="ann:secret@proxy.invalid"), "")
    assert "secret" not in str(raised.value)


@pytest.mark.parametrize("path", ["/v1", ""])
def test_the_models_on_offer_are_listed_in_order(model, path):
    model.models = ["zeta", "models/gemini"]
    assert list_models(endpoint_of(Settings(base_url=model.root + path), "")) == ["gemini", "zeta"]


@pytest.mark.parametrize(
    ("listing", "error"),
    [
        (refuses(401, "Wrong key"), errors.KeyRejected),
        (Plain(200, "<html>Sign in</html>"), errors.NotAnApi),
        (Plain(200, {"data": [{"id": None}]}), errors.NotAnApi),
    ],
)
def test_a_list_that_can_not_be_had_is_explained(model, listing, error):
    model.listing = listing
    with pytest.raises(error):
        list_models(endpoint_of(Settings(base_url=model.url), ""))


def test_the_connection_test_demands_a_real_tool_call(desk, model):
    model.will(calls("confirm", word="ready"), says("ready"))
    assert try_connection(desk) == []
    with pytest.raises(errors.NoToolCalls):
        try_connection(desk)


def test_the_connection_test_sends_what_a_chat_would_and_runs_nothing(desk, model):
    model.will(calls("write_file", path="a.txt", content="x"), says("Hi"))
    try_connection(desk)
    desk.turn("Hello")
    tested, chatted = model.requests
    assert (tested["tools"][:-1], tested["messages"][0]) == (chatted["tools"], chatted["messages"][0])
    assert desk.files() == {}


def test_the_wait_for_a_first_token_may_last_many_minutes(desk, model):
    assert desk.app.models.current().endpoint.client().timeout.read >= 600
