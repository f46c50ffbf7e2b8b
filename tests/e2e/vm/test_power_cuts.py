"""Pulling the plug in play. qemu is killed, so all that the guest had not synced is lost."""

import pytest

from tests.e2e.vm.harness.guest import curl, until_a_card_leaves
from tests.support.pi import ENABLE, FORWARD, REVERSE

CUTS = 10
# These have no part in it, and would double the time of each boot.
BYSTANDERS = "NetworkManager wpa_supplicant avahi-daemon systemd-logind"


def table_of(state):
    return {key: state[key] for key in ("game", "hands", "top", "turn", "undo")}


@pytest.mark.lengthy
def test_no_acknowledged_move_is_lost_and_nothing_is_thrown_at_boot(guest):
    guest.run(f"systemctl disable launcher-hotspot; systemctl mask {BYSTANDERS}")
    guest.configure("odds = { 6 = 1 }")
    guest.run("sync")
    guest.play("new extreme Ana Ben Cy", "start red 5")

    for cut in range(CUTS):
        last_move = f"play red {cut % 9 + 1}" if cut % 4 < 2 else "press"
        acknowledged = guest.play("press", last_move)["state"]
        in_mid_throw = cut % 2
        if in_mid_throw:
            press = curl("/api/command", {"line": "press"})
            guest.run(f"{press} & {until_a_card_leaves()}; sleep 0.{cut // 2}")
        guest.cut_power()
        guest.power_on()

        guest.run("sleep 1")
        state = guest.api("/api/state")
        assert guest.edges(FORWARD, REVERSE, ENABLE) == []
        assert state["warnings"] == []
        if in_mid_throw and state["fault"] == "interrupted":  # that press reached the disk too
            hands = guest.play("resume")["state"]["hands"]
            assert sum(hands.values()) == sum(acknowledged["hands"].values()) + 6
            state = guest.play("undo")["state"]
        assert table_of(state) == table_of(acknowledged), f"cut {cut + 1}"
