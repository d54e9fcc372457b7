import pytest

from bridge.cli.doctor import PC_CHECKS
from bridge.errors import DeskhandError
from bridge.settings import policy
from tests.support.model_server import Plain, dead_address


def test_the_report_says_how_the_provider_answered_and_holds_no_secret(desk, model, monkeypatch):
    monkeypatch.setenv("API_KEY", "sk-secret")
    monkeypatch.setenv("BASE_URL", address := model.url.replace("//", "//li:secret@"))
    policy.MACHINE_POLICY.write_text(f'strict_mode = true\nallowed_base_urls = ["{address}"]')
    model.listing = Plain(401, {"error": {"message": "sk-secret is wrong"}})
    lines = {name: look(desk.app).en for name, look in PC_CHECKS.items()}
    assert lines["model"].endswith("reached, HTTP 401")
    assert lines["policy"] == f"{policy.MACHINE_POLICY}: allowed_base_urls, strict_mode"
    assert (lines["confinement"], "secret" in str(lines)) == ("commands are off", False)


def test_a_provider_that_cannot_be_reached_fails_the_check(desk, model, monkeypatch):
    monkeypatch.setenv("BASE_URL", f"http://{dead_address()}/v1")
    with pytest.raises(DeskhandError, match=r"127\.0\.0\.1"):
        PC_CHECKS["model"](desk.app)
