"""The guard's own code, in this process, with a scripted daemon and a clock that jumps."""

import signal
import socket
import subprocess
import sys
from contextlib import nullcontext
from types import SimpleNamespace

import pytest

from launcher.machine.backends import guard
from launcher.machine.backends.guard import OFF, ON, READY, RENEW
from launcher.machine.backends.lease import LEASE_S

GONE = b""


class ScriptedDaemon:
    """A fake socket, `select` and clock in one. It delivers each (time, order) when it is due."""

    def __init__(self, orders):
        self.orders, self.sent, self.now_s, self.wakes = list(orders), [], 0.0, 0

    def monotonic(self):
        return self.now_s

    def select(self, readers, writers, others, timeout_s):
        self.wakes += 1
        assert self.wakes < 100 and (timeout_s is None or timeout_s >= 0)
        if timeout_s is not None and self.now_s + timeout_s < self.orders[0][0]:
            self.now_s += timeout_s
            return [], [], []
        self.now_s = max(self.now_s, self.orders[0][0])
        return readers, [], []

    def recv(self, size):
        return self.orders.pop(0)[1][:size]

    def send(self, data):
        self.sent.append(data)


@pytest.fixture
def script(mocker):
    def script(*orders):
        daemon = ScriptedDaemon([*orders, (9, GONE)])
        mocker.patch.multiple(guard, select=daemon, time=daemon)
        return daemon

    return script


@pytest.fixture
def lgpio(mocker):
    lgpio = mocker.Mock(error=type("error", (Exception,), {"value": "GPIO busy"}))
    mocker.patch.object(guard, "import_lgpio", return_value=lgpio)
    return lgpio


@pytest.mark.parametrize(
    ("orders", "writes"),
    [
        ([(0, ON)], []),
        ([(1, RENEW)], []),
        ([(1, RENEW), (1 + LEASE_S, ON)], []),
        ([(1, RENEW), (1.1, ON)], [(1.1, True), (1 + LEASE_S, False)]),
        ([(1, RENEW), (1.1, ON), (1.2, ON)], [(1.1, True), (1 + LEASE_S, False)]),
        ([(1, RENEW), (1.1, ON), (1.2, OFF), (1.3, RENEW)], [(1.1, True), (1.2, False)]),
        ([(1, RENEW), (1.1, ON), (1.3, RENEW)], [(1.1, True), (1.3 + LEASE_S, False)]),
        ([(1, RENEW), (1.1, ON), (2, RENEW)], [(1.1, True), (1 + LEASE_S, False)]),
    ],
    ids=[
        "no lease",
        "a renewal starts nothing",
        "a lease that has just ended",
        "a lease ends",
        "on is no renewal",
        "off",
        "a renewal",
        "a late renewal restarts nothing",
    ],
)
def test_the_line_is_high_only_when_asked_and_within_a_lease(script, orders, writes):
    daemon, written = script(*orders), []

    guard.run_orders(daemon, lambda high: written.append((pytest.approx(daemon.now_s), high)))

    assert written == writes
    assert daemon.sent == [order for _, order in orders]
    assert daemon.wakes <= len(orders) + 2


def test_a_guard_that_was_itself_held_up_lowers_the_line_at_once(script):
    daemon, written = script((1, RENEW), (1, ON)), []

    def slow_write(high):
        written.append((daemon.now_s, high))
        daemon.now_s += 1

    guard.run_orders(daemon, slow_write)

    assert written == [(1, True), (2, False)]


@pytest.mark.parametrize("breaks", [False, True])
def test_the_line_is_claimed_low_and_left_low_however_the_daemon_goes(script, lgpio, breaks):
    daemon = script((1, RENEW), (1, ON), *([] if breaks else [(1, GONE)]))
    if breaks:
        daemon.orders[2:] = []  # The next read of the socket raises.

    with pytest.raises(IndexError) if breaks else nullcontext():
        guard.guard_pin(daemon, 4, 25)

    handle = lgpio.gpiochip_open.return_value
    assert [(name, *arguments) for name, arguments, _ in lgpio.method_calls] == [
        ("gpiochip_open", 4),
        ("gpio_claim_output", handle, 25, 0),
        ("gpio_write", handle, 25, 1),
        ("gpio_write", handle, 25, 0),
    ]
    assert daemon.sent[0] == READY


@pytest.fixture
def main(mocker, lgpio):
    """Run `main`, and return the daemon's end of its socket."""
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    stdin = SimpleNamespace(fileno=theirs.detach)
    mocker.patch.object(guard, "sys", SimpleNamespace(stdin=stdin, argv=["guard", "4", "25"]))
    mask = mocker.patch.object(signal, "pthread_sigmask")
    ours.setblocking(False)
    with ours, theirs:
        yield SimpleNamespace(run=guard.main, daemon=ours, mask=mask)


def test_a_busy_pin_is_reported_in_place_of_ready(main, lgpio):
    lgpio.gpio_claim_output.side_effect = lgpio.error

    main.run()

    assert main.daemon.recv(1024).startswith(b"Cannot have GPIO 25 (GPIO busy)")


def test_signals_are_blocked_and_a_daemon_that_has_gone_is_no_error(main, lgpio):
    main.daemon.close()

    main.run()

    main.mask.assert_called_once_with(signal.SIG_BLOCK, signal.valid_signals())
    assert lgpio.gpio_write.call_args.args[1:] == (25, 0)


def test_the_guard_stays_small():
    code = f"import sys, {guard.__name__}; print(*sys.modules)"

    imported = subprocess.check_output([sys.executable, "-c", code], text=True).split()

    assert not {
        "asyncio",
        "gpiozero",
        "launcher.machine.machine",
        "dataclasses",
    }.intersection(imported)
