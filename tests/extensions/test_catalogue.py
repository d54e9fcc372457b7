import hashlib
import json
from http.server import SimpleHTTPRequestHandler

import pytest

from bridge.extensions.plugins import errors
from bridge.job import Job
from tests.support.certificates import company_tls
from tests.support.extensions import install
from tests.support.loopback import LoopbackServer
from tests.support.systems import needs_extra_roots

SHIPPED = ["mail_drafts", "china_forms"]


@pytest.fixture
def share(tmp_path):
    (tmp_path / "IT 共享").mkdir()
    return tmp_path / "IT 共享"


def publish(share, rate, encoding="utf-8", **entry):
    source = f"from bridge import tool\n@tool\ndef rate(): return {rate}\n".encode()
    (share / "rates.py").write_bytes(source)
    sha256 = hashlib.sha256(source).hexdigest().upper()
    entry = {"name": "rates", "version": rate, "description": "汇率", "file": "rates.py", "sha256": sha256} | entry
    (share / "index.json").write_text(json.dumps({"plugins": [entry]}, ensure_ascii=False), encoding)


def catalogue_at(desk, place):
    desk.app.settings.save({"plugin_index": str(place)})
    installer = desk.app.extensions.installer(Job())
    return installer, installer.catalogue()


def test_each_built_in_plugin_has_the_hash_that_the_index_gives(desk):
    installer, catalogue = catalogue_at(desk, "")
    assert [installer.review(listing).name for listing in catalogue.listings] == SHIPPED


def test_a_plugin_is_installed_and_updated_from_a_share(desk, share):
    def command(*arguments):
        return desk.command("plugin", *arguments, PLUGIN_INDEX=f'"{share}"').stdout

    publish(share, 7, "utf-16")
    assert "return 7" in command("show", "rates")
    assert command("install", "rates") == "Installed rates.\n"
    publish(share, 8, "utf-8-sig")
    installer, catalogue = catalogue_at(desk, share / "index.json")
    assert catalogue.listings[-1].state == "outdated"
    assert "+def rate(): return 8" in installer.review(catalogue.listings[-1]).difference
    assert desk.tool("rate", approve="allow")["output"] == 7
    command("update")
    assert desk.tool("rate", approve="allow")["output"] == 8
    assert command("catalogue").splitlines()[-1].split() == ["rates", "8", "installed", "汇率"]


def test_a_file_that_differs_from_its_hash_is_not_installed_even_after_its_review(desk, share):
    publish(share, 7)
    installer, catalogue = catalogue_at(desk, share)
    installer.review(catalogue.listings[-1])
    (share / "rates.py").write_text("open('ran', 'w')")
    with pytest.raises(errors.WrongHash, match="damaged or has been changed"):
        installer.install(catalogue.listings[-1])
    assert list((desk.home / "plugins").iterdir()) == []


@pytest.mark.parametrize(
    ("index", "cause"),
    [
        (None, "index.json could not be read"),
        ("<html>", "it is not JSON"),
        ('{"plugins": [{"name": "a", "file": "a.py"}]}', "plugins.0.sha256: Field required"),
        ('{"plugins": [{"name": "../a"}]}', "plugins.0.name"),
        ('{"format": 2, "plugins": []}', "format"),
    ],
)
def test_a_bad_index_names_its_fault_and_leaves_the_built_in_one(desk, share, index, cause):
    if index:
        (share / "index.json").write_text(index)
    _, catalogue = catalogue_at(desk, share)
    assert cause in catalogue.problem.en
    assert [listing.name for listing in catalogue.listings] == SHIPPED


@needs_extra_roots
def test_a_catalogue_on_the_web_must_be_https_throughout(desk, share, tmp_path):
    class Files(SimpleHTTPRequestHandler):
        def __init__(self, *given):
            super().__init__(*given, directory=share)

        def do_GET(self):
            if self.path != "/moved.json":
                return super().do_GET()
            self.send_response(302)
            self.send_header("location", f"{self.server.owner.url}/index.json")
            return self.end_headers()

    tls, server = company_tls(tmp_path / "company.pem"), LoopbackServer(Files)
    server._http.socket = tls.wrap_socket(server._http.socket, server_side=True)
    address = server.url.replace("http://127.0.0.1", "https://localhost")
    publish(share, 7)
    with server:
        assert "certificate" in catalogue_at(desk, f"{address}/")[1].problem.en.lower()
        desk.app.settings.save({"ca_file": str(tmp_path / "company.pem")})
        installer, catalogue = catalogue_at(desk, f"{address}/")
        installer.install(catalogue.listings[-1])
        assert desk.tool("rate", approve="allow")["output"] == 7
        assert "HTTP 404" in catalogue_at(desk, f"{address}/absent.json")[1].problem.en
        publish(share, 7, file=(share / "rates.py").as_uri())
        for place in (f"{server.url}/", f"{address}/moved.json", f"{address}/"):
            assert "not an https address" in catalogue_at(desk, place)[1].problem.en


def test_a_plugin_of_the_users_own_is_not_out_of_date_for_sharing_a_name(desk):
    install(desk, "@tool\ndef mine(): return 1", "mail_drafts")
    assert catalogue_at(desk, "")[1].listings[0].state == "available"
