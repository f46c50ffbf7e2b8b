"""The motor's line falls, whatever happens in mid-throw. The guest's kernel times it."""

import pytest

from tests.e2e.vm.harness.guest import PINS, curl, until_a_card_leaves
from tests.support.pi import ENABLE, FORWARD, LID, REVERSE

MARK = 2  # a spare pin, grounded to put the moment of the failure among the kernel's edges
NO_STRICT_GPIOD = "echo 0 >/sys/module/pi_pins/parameters/strict_gpiod"
LEASE_LIMIT_S = 0.45


def seconds_to_stop(guest, failure, before=":"):
    """Start a throw of 15 cards, and bring the failure on as the first one leaves."""
    guest.run(f"""
        daemon=$(systemctl show -P MainPID launcher)
        guard=$(pgrep -P $daemon -f guard)
        {before}
        {curl("/api/command", {"line": "fire --cards 15"})} >/run/reply &
        {until_a_card_leaves()}
        echo {MARK} 1 >{PINS}/ground
        {failure}
    """)
    guest.wait_until(f"grep -q ' {ENABLE} 0$' {PINS}/edges", timeout_s=30)
    rose, mark, fell = guest.edges(ENABLE, MARK)[:3]
    assert (rose.pin, mark.pin, fell.pin) == (ENABLE, MARK, ENABLE)
    print(f"The line fell after {(fell.time_s - mark.time_s) * 1000:.0f} ms: {failure}")
    return fell.time_s - mark.time_s


def assert_it_recovers_and_stays_still(guest):
    guest.wait_until(f"{curl('/api/state')} | grep -q '\"fault_persists\": *false'")
    guest.run("sleep 1")
    assert [edge.level for edge in guest.edges(ENABLE)] == [1, 0]
    assert guest.edges(FORWARD, REVERSE)[-1].level == 0
    thrown = guest.cards_thrown
    if guest.api("/api/state")["fault"]:
        guest.play("resume")
    assert guest.play("fire --cards 1")["state"]["fault"] is None  # so the beam is still heard
    assert guest.cards_thrown > thrown


@pytest.mark.parametrize(
    ("failure", "limit_s"),
    [
        pytest.param("kill -KILL $daemon", LEASE_LIMIT_S, id="daemon killed"),
        pytest.param("kill -KILL $guard", LEASE_LIMIT_S, id="guard killed"),
        pytest.param("kill -STOP $guard", 1, id="guard frozen"),
        pytest.param("kill -KILL $daemon $guard", 0.1, id="both killed"),
    ],
)
def test_the_line_falls(guest, failure, limit_s):
    assert seconds_to_stop(guest, failure) < limit_s
    assert_it_recovers_and_stays_still(guest)


@pytest.mark.parametrize(
    ("frozen", "limit_s"),
    [
        pytest.param("$daemon", LEASE_LIMIT_S, id="the lease lowers the line"),
        pytest.param("$daemon $guard", 11, id="with the guard frozen too, so must the watchdog"),
    ],
)
def test_the_watchdog_ends_a_frozen_daemon(guest, frozen, limit_s):
    assert seconds_to_stop(guest, f"kill -STOP {frozen}") < limit_s
    assert_it_recovers_and_stays_still(guest)
    assert "Watchdog timeout" in guest.run("journalctl -b -u launcher").stdout


def test_without_strict_gpiod_systemd_lowers_the_line_that_both_left_high(guest):
    assert 0.1 < seconds_to_stop(guest, "kill -KILL $guard $daemon", before=NO_STRICT_GPIOD) < 3
    assert_it_recovers_and_stays_still(guest)


def test_the_lid_lowers_the_line(guest):
    assert seconds_to_stop(guest, f"echo {LID} 0 >{PINS}/ground") < 0.05


def test_stop_lowers_the_line_while_the_disk_is_stalled(guest):
    stop = curl("/api/command", {"line": "stop"})

    assert seconds_to_stop(guest, stop, before="fsfreeze --freeze /") < 0.2


def test_a_throw_ends_on_time_while_the_disk_is_stalled_and_only_its_reply_waits(guest):
    assert seconds_to_stop(guest, ":", before="fsfreeze --freeze /") < 1.6

    guest.run("sleep 12")  # longer than the watchdog
    assert guest.cards_thrown == 15
    assert guest.read("/run/reply") == b""
    guest.run("fsfreeze --unfreeze /")
    guest.wait_until("grep -q '\"ok\": *true' /run/reply")
    assert guest.run("systemctl show -P NRestarts launcher").stdout == "0\n"
