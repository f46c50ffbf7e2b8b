"""When the hotspot starts, against a recorded NetworkManager and a clock that jumps."""

import pytest

from launcher.appliance.away import CABLE_TIMEOUT_S, IDLE_S, TIMEOUT_S, WIFI_TIMEOUT_S, decide
from launcher.errors import HardwareError

ALWAYS_THERE = (
    "loopback:connected (externally):lo\n"
    "bridge:connected (externally):docker0\n"
    "wifi-p2p:disconnected:p2p-dev-wlan0\n"
)


class Manager:
    """A fake NetworkManager, in which each device's state is a function of the time."""

    def __init__(self, wifi, cable=lambda now_s: "unavailable"):
        self.wifi, self.cable, self.now_s, self.orders = wifi, cable, 0, []

    def nmcli(self, *arguments):
        if arguments[-2:] != ("device", "status"):
            self.orders.append((self.now_s, " ".join(arguments)))
        wifi, cable = self.wifi(self.now_s), self.cable(self.now_s)
        return f"{ALWAYS_THERE}ethernet:{cable}:eth0\nwifi:{wifi}:wlan0\n"

    def sleep(self, seconds):
        self.now_s += seconds
        assert self.now_s < 3600

    def run(self):
        decide(self.nmcli, self.sleep)
        return self.orders


def becomes(first, at_s, then):
    return lambda now_s: first if now_s < at_s else then


def test_with_no_network_it_starts_after_a_minute():
    assert Manager(becomes("unavailable", 10, "disconnected")).run() == [
        (TIMEOUT_S, "connection up id launcher-hotspot ifname wlan0")
    ]


@pytest.mark.parametrize(
    "manager",
    [
        Manager(becomes("connected", 5, "disconnected")),
        Manager(becomes("disconnected", TIMEOUT_S, "connected")),
        Manager(becomes("connecting (getting IP configuration)", 300, "connected")),
        Manager(lambda now_s: "connected (externally)"),
        Manager(lambda now_s: "disconnected", cable=lambda now_s: "connected"),
        Manager(lambda now_s: "disconnected", cable=becomes("connecting", 100, "connected")),
    ],
)
def test_a_link_is_never_dropped(manager):
    assert manager.run() == []


@pytest.mark.parametrize(
    ("wifi", "cable", "limit_s"),
    [
        ("disconnected", "connecting", CABLE_TIMEOUT_S),
        ("connecting", "unavailable", WIFI_TIMEOUT_S),
    ],
)
def test_a_link_that_never_gets_an_address_is_not_waited_for_for_ever(wifi, cable, limit_s):
    manager = Manager(lambda now_s: wifi, lambda now_s: cable)

    assert manager.run() == [(limit_s + IDLE_S, "connection up id launcher-hotspot ifname wlan0")]


def test_a_rest_between_two_tries_is_not_giving_up():
    def tries(now_s):
        return "connecting (configuring)" if now_s < 55 or 65 <= now_s < 120 else "disconnected"

    assert [at_s for at_s, _ in Manager(tries).run()] == [120 + IDLE_S]


@pytest.mark.parametrize("state", ["unavailable", "unmanaged"])
def test_a_radio_that_is_blocked_or_anothers_is_left_alone(state):
    manager = Manager(lambda now_s: state)

    with pytest.raises(HardwareError, match="Wi-Fi country"):
        manager.run()

    assert manager.orders == []
