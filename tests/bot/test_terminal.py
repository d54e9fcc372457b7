import os
import subprocess

import pytest

from tests.support.command_line import DESKHAND
from tests.support.model_server import refuses, says
from tests.support.tracing import Trace
from tests.support.waiting import eventually
from tests.support.wps import WpsServer, message


def test_the_console_admits_any_chat_and_answers_in_order_a_line_each(desk, model):
    model.will(says("第一行\n第二行"), refuses(400, "Internal detail"))
    lines = [
        "\ufeff1 7001 ai_chat 你好",
        "",
        "nonsense",
        "2 7002 ai_chat fail",
        "2 7002 lunch?",
        "3 7003 ai_chat 7002 在吗",
    ]
    done = desk.process(
        "bot", "--console", stdin="\r\n".join([*lines, "1 7001 ai_chat_clear"]), PYTHONIOENCODING="ascii"
    )
    assert (done.returncode, done.stdout.splitlines()) == (
        0,
        [
            "1 第一行 第二行",
            "2 Sorry, I can't answer right now. Please try again later.",
            '3 <at user_id="7003"></at> said: <at user_id="7002"></at> 在吗',
            "1 The history is cleared.",
        ],
    )
    assert "Line 3 is not" in done.stderr
    assert "Internal detail" in done.stderr


@pytest.mark.costly
def test_the_bot_runs_once_with_no_port_until_it_is_stopped(desk, model, tmp_path):
    trace = Trace(tmp_path / "trace.log")
    with WpsServer() as wps:
        variables = wps.variables | {"BOT_CHATS": "12345"}
        command = [*trace.prefix, *DESKHAND, "bot"]
        with subprocess.Popen(command, env=os.environ | variables, stderr=subprocess.PIPE, text=True) as bot:
            try:
                assert eventually(lambda: wps.connections, 60)
                wps.push(message("ai_chat Hi"))
                assert eventually(lambda: wps.sent)
                second = desk.process("bot", **variables)
            finally:
                os.kill(int(trace.lines("execve")[0].split()[0]), 15)
            assert "wps: connected" in bot.communicate(timeout=30)[1]
    assert (bot.returncode, trace.ports()) == (0, [])
    assert (second.returncode, "already running" in second.stderr) == (1, True)


def test_what_keeps_it_from_running_is_named(desk, tmp_path):
    def fails(**variables):
        done = desk.command("bot", **variables)
        assert done.returncode == 1
        return done.stderr

    (tmp_path / "policy.toml").write_text("allow_bot = false")
    assert "No channel is set up" in fails()
    with WpsServer() as wps:
        assert "MATRIX_SECRET" in fails(MATRIX_URL=wps.url)
        assert "did not accept" in fails(**wps.variables | {"WPS_SECRET": "wrong"})
        assert "equals sign" in fails(**wps.variables, WPS_WEBHOOKS=f"{wps.url}/webhook")
        assert "policy does not allow" in fails(**wps.variables, DESKHAND_POLICY=str(tmp_path / "policy.toml"))
