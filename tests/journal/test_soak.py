"""A long evening on the real daemon. Only its clock is virtual, or the throws would take days."""

import socket
import sys
from collections import deque
from pathlib import Path
from random import Random

import pytest

from tests.support.daemon import wait_until
from tests.support.runs import short_or_long

pytestmark = pytest.mark.slow
ON_VIRTUAL_TIME = (
    "import launcher.app as s; s.real_time_loop = s.VirtualTimeLoop; import launcher.__main__"
)
FAULTS = "[sim]\nseed = 1\n" + "".join(
    f"{fault}_chance = 0.05\n" for fault in ("slip", "extra", "bounce", "noise")
)
MISHAPS = ["sim lid open", "sim stick", "sim jam", "sim tray 1", "stop", "undo", "dance"]
CURE = ["sim lid close", "sim take", "sim clear", "sim tray 500", "resume"]


def usage(daemon):
    process = Path(f"/proc/{daemon.process.pid}")
    status = dict(
        line.split(":\t") for line in (process / "status").read_text().splitlines() if ":\t" in line
    )
    files = len(list((process / "fd").iterdir()))
    return {
        "kib": int(status["VmRSS"].split()[0]),
        "threads": int(status["Threads"]),
        "files": files,
    }


def next_lines(state, chance):
    can, name = state["can"], chance.choice(["Ana", "Ben", "Cy"])
    if state["fault"]:
        return CURE
    if state["phase"] in ("idle", "over") or chance.random() < 0.005:
        return [f"new {chance.choice(['extreme', 'madone', 'casual'])} Ana Ben Cy"]
    if chance.random() < 0.05:
        return [chance.choice(MISHAPS)]
    cards = [card for card in can["play"] if " " in card]
    lines = [f"play {chance.choice(cards)}"] * 3 if cards else []
    lines += [f"{verb} {name}" for verb in ("catch", "hit", "out", "last") if name in can[verb]]
    lines += [f"score {loser} 40" for loser in can["score"]] + ["start blue 5"] * bool(can["start"])
    lines += [verb for verb in ("deal", "keep", "roll", "press") if can[verb]]
    return [chance.choice([*lines, "sim press"])]


def open_page(daemon):
    """It never reads, like a phone that has gone to sleep."""
    page = socket.create_connection(("127.0.0.1", daemon.port))
    head = f"GET /api/events HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {daemon.token}"
    page.sendall(f"{head}\r\n\r\n".encode())
    return page


def test_memory_threads_and_files_stay_flat(make_daemon):
    commands, chance = short_or_long(4000, 100_000), Random(1)
    daemon = make_daemon(FAULTS, odds=None, program=[sys.executable, "-c", ON_VIRTUAL_TIME])
    state, pages, faults = daemon.state, deque(), set()

    def play(count):
        nonlocal state
        while count > 0:
            for line in next_lines(state, chance):
                state = daemon.send(line)["state"]
                faults.add(state["fault"])
                count -= 1
            if chance.random() < 0.02:
                pages.append(open_page(daemon))
            if len(pages) > 5:
                pages.popleft().close()
        while pages:
            pages.pop().close()

    fresh = usage(daemon)
    play(commands // 2 if commands < 10_000 else 10_000)
    warm = usage(daemon)
    play(commands // 2 if commands < 10_000 else commands - 10_000)
    wait_until(lambda: usage(daemon)["files"] <= fresh["files"] + 2)
    after = usage(daemon)

    print(f"fresh {fresh}, warm {warm}, after {commands} commands {after}")
    assert faults == {None, "stopped", "lid-open", "card-in-slot", "no-cards"}
    # The journal has two. The machine, server, log, health monitor and watchdog have one each.
    assert after["threads"] <= 7
    assert after["kib"] - warm["kib"] < 3072
    assert "Traceback" not in daemon.log.read_text()
