"""Only harmless commands reach a shell here. The dangerous ones are put to the classifier alone, in test_danger.py."""

import shlex
import sys
import threading
import tracemalloc

import psutil
import pytest

from bridge.job import Job, Stopped
from bridge.tools.registry import offered
from bridge.workspace.commands import danger

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the commands are bash")


def run(desk, command, **options):
    """Unconfined, as on Windows. tests/workspace/commands has the other way."""
    return desk.tool("execute_command", approve=lambda card: card.choices[1], command=command, **options)


def python(source):
    return shlex.join([sys.executable, "-c", source])


def is_running(pid_file):
    try:
        return psutil.Process(int(pid_file.read_text())).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_command_runs_in_the_workspace_and_gives_its_exit_code_and_both_streams(desk):
    desk.write({"a.txt": "out\n"})
    command = "cat a.txt; echo err >&2; exit 3"
    assert run(desk, command) == {"ok": True, "exit_code": 3, "output": "out\nerr\n"}
    assert [card.command for card in desk.asked] == [command]


@pytest.mark.parametrize("command", ["git add .", 'echo "format"', "date +yyyy-MM-dd", "grep shutdown log.txt"])
def test_an_ordinary_command_is_asked_about_and_does_not_run_when_denied(desk, command):
    assert desk.tool("execute_command", command=f"{command}; touch ran")["error"]["code"] == "denied"
    assert desk.files() == {}


def test_what_the_classifier_condemns_is_refused_unasked(desk, monkeypatch):
    monkeypatch.setattr(danger, "harm_of", lambda *_: danger.WIPES_A_DISK)
    error = run(desk, "touch ran")["error"]
    assert (error["code"], desk.asked, desk.files()) == ("refused", [], {})
    assert danger.WIPES_A_DISK.en in error["message"]


@pytest.mark.parametrize("command", ["", "echo \0", "echo " + "x" * 10_000], ids=["empty", "null", "too long"])
def test_what_no_shell_could_take_is_invalid(desk, command):
    assert (run(desk, command)["error"]["code"], desk.asked) == ("invalid", [])


def test_strict_mode_turns_commands_off_and_leaves_the_other_tools(desk, monkeypatch):
    monkeypatch.setenv("STRICT_MODE", "1")
    assert (run(desk, "touch ran")["error"]["code"], desk.asked, desk.files()) == ("disabled", [], {})
    assert desk.tool("write_file", path="a.txt", content="a")["ok"]
    strict = desk.app.settings.current
    left_out = set(offered(strict.but(strict_mode=False), basic=False)) - set(offered(strict, basic=False))
    assert [tool.name for tool in left_out] == ["execute_command"]


@pytest.mark.parametrize("command", ["read answer", "read answer < /dev/tty", python("input()")])
def test_a_command_that_waits_for_input_ends_by_itself(desk, command):
    assert run(desk, command)["exit_code"] == 1


@pytest.mark.parametrize("name", ["API_KEY", "OPENAI_API_KEY", "HF_TOKEN", "PGPASSWORD"])
def test_a_command_sees_no_keys(desk, monkeypatch, name):
    monkeypatch.setenv(name, "hunter2")
    monkeypatch.setenv("KEYBOARD", "uk")
    assert run(desk, f'echo "${name}/$KEYBOARD"')["output"] == "/uk\n"


def test_a_command_is_ended_at_its_time_limit_with_what_it_had_said(desk, monkeypatch):
    monkeypatch.setenv("COMMAND_SECONDS", "1")
    error = run(desk, "echo $$ > pid; echo begun; sleep 60")["error"]
    assert (error["code"], is_running(desk.root / "pid")) == ("failed", False)
    assert error["message"].endswith("begun\n")


@pytest.mark.parametrize(
    ("start", "leave"),
    [("{} & wait", ""), ("({} &); sleep 60", "os.setsid()"), ("env -i {} & wait", "os.setsid()")],
    ids=["child", "orphan in its own group", "own group and no environment"],
)
def test_stop_ends_every_process_that_the_command_started(desk, start, leave):
    writer = python(
        f"import os, time\n{leave}\nprint(os.getpid(), file=open('pid', 'w'), flush=True)\n"
        "for _ in range(2000): open('log', 'a').write('x'); time.sleep(0.01)"
    )
    job = Job()

    def stop_once_it_writes():
        while not (desk.root / "log").exists() and not job.stop.wait(0.01):
            pass
        job.stop.set()

    threading.Thread(target=stop_once_it_writes, daemon=True).start()
    with pytest.raises(Stopped):
        run(desk, start.format(writer), job=job)
    assert not is_running(desk.root / "pid")


def test_what_a_command_leaves_in_the_background_ends_with_it(desk):
    assert run(desk, "sleep 60 & echo $! > pid")["exit_code"] == 0
    assert not is_running(desk.root / "pid")


def test_five_million_lines_give_their_head_and_tail_in_little_memory(desk):
    run(desk, "echo warm")
    tracemalloc.start()
    try:
        output = run(desk, "seq -f %.0f 5000000" if sys.platform == "darwin" else "seq 5000000")["output"]
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    head, _, tail = output.partition(" bytes left out]\n")
    head, _, left_out = head.rpartition("\n[")
    assert (head[:4], tail[-16:]) == ("1\n2\n", "4999999\n5000000\n")
    assert len(head) + int(left_out.replace(",", "")) + len(tail) == 38_888_896
    assert len(output) < 25_000
    assert peak < 5 * 10**6


def test_chinese_output_is_readable_even_when_a_character_is_split_across_reads(desk):
    data = "找不到指定的文件，请检查路径。\r\n".encode()
    desk.write({"first": data[:7], "second": data[7:]})
    assert run(desk, "cat first; sleep 0.1; cat second")["output"] == "找不到指定的文件，请检查路径。\n"


def test_output_in_another_encoding_is_marked_as_unreadable_and_spoils_no_other_line(desk):
    desk.write({"a.txt": "找不到文件\n".encode("gbk")})
    first, second = run(desk, "cat a.txt; echo 目录")["output"].splitlines()
    assert ("\N{REPLACEMENT CHARACTER}" in first, second) == (True, "目录")


@pytest.mark.parametrize("end", ["\n", ""], ids=["lines", "one line"])
def test_long_chinese_output_is_readable_on_both_sides_of_the_cut(desk, end):
    desk.write({"a.txt": "a" + f"找不到指定的文件{end}" * 3000 + "b"})
    output = run(desk, "cat a.txt")["output"]
    assert output.startswith("a找不到指定的文件")
    assert output.endswith(f"找不到指定的文件{end}b")


def test_colours_are_dropped_and_binary_output_is_no_error(desk):
    assert run(desk, r"printf '\033[31mred\033[0m'")["output"] == "red"
    assert run(desk, r"printf '\0\1\2\377\0ok'")["output"].endswith("ok")


def test_strict_mode_refuses_a_command_whose_card_was_waiting(desk):
    def turn_it_on(card):
        desk.app.settings.save({"strict_mode": True})
        return "allow"

    result = desk.tool("execute_command", command="echo hello > said.txt", approve=turn_it_on)
    assert (result["error"]["code"], desk.files()) == ("disabled", {})
