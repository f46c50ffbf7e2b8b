"""The daemon's end of the guard, with the guard's process and socket replaced by recorders."""

import subprocess
from pathlib import Path
from unittest.mock import ANY, call

import pytest

from launcher.errors import HardwareError
from launcher.machine.backends import guard, lgpio_rig
from launcher.machine.backends.guard import MAX_ORDER_BYTES, OFF, ON, READY, RENEW
from launcher.machine.backends.lease import REPLY_TIMEOUT_S
from launcher.machine.backends.lgpio_rig import START_S, guarded_pin

ENDED = [call.socket.close(), call.process.kill(), call.process.wait()]
TAKEN_OVER = [*ENDED, call.pull_low(25), call.on_lost(ANY)]


@pytest.fixture
def outside(mocker):
    """Everything that the line does, in order."""
    outside = mocker.Mock()
    outside.start = mocker.patch("subprocess.Popen", return_value=outside.process)
    mocker.patch("socket.socketpair", return_value=(outside.socket, mocker.MagicMock()))
    mocker.patch.object(lgpio_rig, "pull_low", outside.pull_low)
    return outside


@pytest.fixture
def line(outside):
    # It is equal to READY, but not the same object.
    outside.socket.recv.side_effect = [bytes(bytearray(READY))]
    line = guarded_pin(4, 25, outside.on_lost)
    assert outside.socket.settimeout.mock_calls == [call(START_S), call(REPLY_TIMEOUT_S)]
    outside.started = outside.start.call_args
    outside.reset_mock()
    return line


def test_the_guard_is_this_packages_and_has_a_session_of_its_own(outside, line):
    (command,), options = outside.started

    assert command[1:] == ["-m", "launcher.machine.backends.guard", "4", "25"]
    assert options["cwd"] / "launcher/machine/backends/guard.py" == Path(guard.__file__)
    assert options["start_new_session"]


@pytest.mark.parametrize(
    ("greeting", "words"),
    [(b"Cannot have it", "Cannot"), (b"the pin is busy", "busy"), (b"", "did not start"),
     (TimeoutError, "did not start")],
)  # fmt: skip
def test_a_guard_that_is_not_ready_is_ended_and_its_reason_given(outside, greeting, words):
    outside.socket.recv.side_effect = [greeting]

    with pytest.raises(HardwareError, match=words):
        guarded_pin(4, 25, outside.on_lost)

    assert outside.mock_calls[-3:] == ENDED


@pytest.mark.parametrize(("method", "order"), [("on", ON), ("off", OFF), ("renew", RENEW)])
def test_an_order_returns_only_on_its_own_echo(outside, line, method, order):
    outside.socket.recv.side_effect = [*({ON, OFF, RENEW} - {order}), order]

    getattr(line, method)()

    assert outside.mock_calls == [call.socket.send(order), *[call.socket.recv(MAX_ORDER_BYTES)] * 3]


@pytest.mark.parametrize("answer", [b"", TimeoutError, ConnectionResetError])
@pytest.mark.parametrize("error", [None, HardwareError("busy")])
def test_a_lost_guard_is_killed_its_line_lowered_and_the_loss_reported_once(
    outside, line, answer, error
):
    outside.socket.recv.side_effect, outside.pull_low.side_effect = [answer], error

    line.renew()
    line.on()

    assert outside.mock_calls[2:] == TAKEN_OVER


@pytest.mark.parametrize("exit", [0, subprocess.TimeoutExpired("guard", REPLY_TIMEOUT_S)])
def test_closing_lowers_the_line_and_lets_the_guard_go_before_it_is_killed(outside, line, exit):
    outside.socket.recv.side_effect, outside.process.wait.side_effect = [OFF], [exit, 0]

    line.close()

    exit_normally = [call.socket.close(), call.process.wait(REPLY_TIMEOUT_S)]
    assert outside.mock_calls == [
        call.socket.send(OFF),
        call.socket.recv(MAX_ORDER_BYTES),
        *exit_normally,
        *ENDED,
    ]


def test_no_other_thread_can_order_while_an_echo_is_awaited(outside, line):
    outside.socket.recv.side_effect = lambda _: ON if line._lock.locked() else b""

    line.on()

    assert not outside.on_lost.called
