"""The proxy settings of the system, with their exceptions and scripts."""

import sys
from http.server import BaseHTTPRequestHandler

import httpx2
import pytest

from bridge.models import network
from bridge.models.system_proxy import InternetOptions, proxies_under
from tests.support.loopback import LoopbackServer
from tests.support.model_server import ModelServer, Plain, dead_address, says

pytestmark = pytest.mark.usefixtures("no_proxy_of_this_pc")
on_windows = pytest.mark.skipif(sys.platform != "win32", reason="NOT TESTED without Windows, which runs the script")

PROXY = "http://proxy.invalid:8080"
SCRIPT = b"""function FindProxyForURL(url, host) {
    return dnsDomainIs(host, ".corp.invalid") ? "DIRECT" : "PROXY proxy.invalid:8080";
}"""


@pytest.mark.parametrize(
    ("url", "is_direct"),
    [
        ("https://llm.corp.invalid", True),
        ("https://corp.invalid.example.invalid", False),
        ("http://10.1.2.3:8000", True),
        ("http://110.1.2.3", False),
        ("http://gpu01:11434", True),
        ("https://a.lab.invalid", True),
        ("https://one.invalid:8443", True),
        ("https://one.invalid", False),
        ("http://plain.invalid", True),
        ("https://plain.invalid", False),
        ("http://[fd00::1]", True),
        ("http://[fd00::2]", False),
    ],
)
def test_the_exceptions_of_windows_are_reached_directly(url, is_direct):
    exceptions = "*.Corp.invalid; 10.*;.lab.invalid;one.invalid:8443;http://plain.invalid;[fd00::1];<local>"
    options = InternetOptions(proxies="proxy.invalid:8080", exceptions=exceptions)
    assert proxies_under(options, httpx2.URL(url)) == ([] if is_direct else [PROXY])


def test_each_scheme_may_have_a_proxy_of_its_own():
    options = InternetOptions(proxies="ftp=other.invalid:21;https=proxy.invalid:8080")
    assert [proxies_under(options, httpx2.URL(f"{scheme}://a.invalid")) for scheme in ("https", "http")] == [
        [PROXY],
        [],
    ]


class ScriptHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200 if self.path == "/proxy.pac" else 404)
        self.send_header("content-type", "application/x-ns-proxy-autoconfig")
        self.send_header("content-length", str(len(SCRIPT)))
        self.end_headers()
        self.wfile.write(SCRIPT)


@on_windows
@pytest.mark.parametrize(
    ("script", "host", "expected"),
    [
        ("proxy", "a.invalid", [PROXY]),
        ("proxy", "llm.corp.invalid", []),
        ("gone", "a.invalid", ["http://fixed.invalid:1"]),
    ],
)
def test_a_script_decides_if_it_can_be_had(script, host, expected):
    with LoopbackServer(ScriptHandler) as server:
        options = InternetOptions(script_url=f"{server.url}/{script}.pac", proxies="fixed.invalid:1")
        assert proxies_under(options, httpx2.URL(f"https://{host}/")) == expected


@pytest.fixture
def system(monkeypatch):
    """Set `proxies` to what the system would say. Only a test's own proxy ever sees a reserved name."""

    class System:
        def __init__(self):
            self.proxies, self.asked = [], []

        def __call__(self, url):
            self.asked.append(str(url))
            return self.proxies

    monkeypatch.setattr(network, "system_proxies", system := System())
    return system


def test_the_systems_proxies_are_tried_in_order_and_it_is_shown_only_the_host(model, reply_from, system):
    system.proxies = [f"http://{dead_address()}", model.root]
    model.will(says("Hi"))
    assert reply_from("http://provider.invalid/v1?key=secret").text == "Hi"
    assert system.asked == ["http://provider.invalid/"]


def test_a_redirect_is_routed_by_its_own_address(model, reply_from, system):
    with ModelServer() as proxy:
        system.proxies = [proxy.root]
        proxy.will(Plain(307, "", {"location": f"{model.url}/chat/completions"}))
        model.will(says("Hi"))
        assert reply_from("http://provider.invalid/v1").text == "Hi"
    assert (len(proxy.paths), model.paths) == (1, ["/v1/chat/completions"])


def test_a_list_of_exceptions_in_the_environment_does_not_hide_the_systems_proxy(
    model, reply_from, system, monkeypatch
):
    monkeypatch.setenv("NO_PROXY", "other.invalid")
    system.proxies = [model.root]
    model.will(says("Hi"))
    assert reply_from("http://provider.invalid/v1").text == "Hi"


def test_the_drawers_proxy_beats_the_systems(model, reply_from, system):
    model.will(says("Hi"))
    assert (reply_from("http://provider.invalid/v1", proxy=model.root).text, system.asked) == ("Hi", [])
