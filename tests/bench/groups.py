import os
import subprocess
import time

import psutil

from tests.support.command_line import DESKHAND
from tests.support.groups import acknowledging
from tests.support.waiting import eventually
from tests.support.wps import WpsServer, message

MESSAGES, USERS, GROUPS, ROUNDS = 1000, 50, 10, 5


def measure(workspace, server):
    """`deskhand bot` gets each round at once, and every tenth message twice."""
    server.otherwise, chats = acknowledging, [f"group-{number}" for number in range(GROUPS)]
    with WpsServer() as wps:
        variables = os.environ | wps.variables | {"BOT_CHATS": ",".join(chats)}
        with subprocess.Popen([*DESKHAND, "bot"], cwd=workspace, env=variables, stderr=subprocess.DEVNULL) as bot:
            try:
                eventually(lambda: wps.connections)
                rounds = [(*_round(wps, chats), psutil.Process(bot.pid).memory_info().rss) for _ in range(ROUNDS)]
            finally:
                bot.terminate()
    for number, (seconds, faults, memory) in enumerate(rounds, 1):
        ratio = f"{memory / 2**20:.0f} MiB, {memory / rounds[0][2]:.2f}x the first round"
        yield f"round {number}, {MESSAGES:,} messages in {GROUPS} groups: {seconds:.1f} s; {faults}; {ratio}"


def _round(wps, chats):
    said = [(chats[number % GROUPS], str(70_000 + number // 7 % USERS), f"m{number}") for number in range(MESSAGES)]
    frames = [message(f"ai_chat {text}", chat, user) for chat, user, text in said]
    wps.sent.clear()
    start = time.perf_counter()
    wps.push(*frames, *frames[::10])
    eventually(lambda: len(wps.sent) >= MESSAGES, 300)
    seconds = time.perf_counter() - start
    time.sleep(1)  # For any that is doubled.
    wanted, got = [(chat, f'<at id="0">{user}</at> said: {text}') for chat, user, text in said], wps.texts()
    astray = sum([one for one in got if one[0] == chat] != wanted[at::GROUPS] for at, chat in enumerate(chats))
    return seconds, f"{len({*wanted} - {*got})} lost, {len(got) - len({*got})} doubled, {astray} groups out of order"
