"""The menu says the address and switches off, and only while it has an audience."""

import pytest

from launcher.errors import LauncherError
from launcher.host import FAREWELL_S, GIVE_UP_S

CASUAL = "new casual Ana Ben Cy"


def install(table, mocker, address="http://192.168.1.20:8080/"):
    """Gives what stands for asking the system to switch off."""
    ask = mocker.Mock()
    table.app.host.connect(lambda: address, ask)
    return ask


@pytest.mark.parametrize(
    ("address", "heard"),
    [
        ("http://192.168.1.20:8080/", "1 9 2, dot, 1 6 8, dot, 1, dot, 2 0, colon, 8 0 8 0. Once"),
        ("http://127.0.0.1:8080/", "no address"),
        ("http://pi.local:8080/", "no address"),
    ],
)
def test_the_address_is_spelt_out(sit_down, mocker, address, heard):
    table, family = sit_down(CASUAL)
    install(table, mocker, address)
    family.menu()
    family.choose("address")
    assert heard in family.said[-1]


def test_switching_off_takes_a_yes_and_a_chance_to_cancel_and_says_when_to_pull_the_plug(
    sit_down, mocker
):
    table, family = sit_down(CASUAL)
    ask = install(table, mocker)
    for says_yes in (False, True):
        family.menu()
        family.choose("Switch off")
        family.hold() if says_yes else family.press(then_s=30)
    assert not table.switching_off
    family.wait_until_idle()
    assert "Pull the plug only when" in family.said[-1]
    ask.assert_not_called()
    family.wait(FAREWELL_S)
    ask.assert_called_once()


def test_a_throw_ends_first_nothing_follows_and_the_next_start_is_not_stopped(
    make_table, mocker, home
):
    table = make_table(journal=home / "journal")
    install(table, mocker)
    table.run(CASUAL)
    hit, off, late = map(table.begin, ["hit Ben --times 2", "switch-off", "hit Cy"])
    assert table.finish(off)["state"]["sim"]["motor"] is False
    assert table.finish(hit)["ok"]
    assert table.finish(late)["error"]["code"] == "switching-off"
    assert table.send("sim press Cy")["error"]["code"] == "switching-off"
    assert table.landed == {"Ben": 4}
    table.close()
    table = make_table(journal=home / "journal")
    assert (table.fault, table.switching_off, table.hands["Ben"]) == (None, False, 11)


@pytest.mark.parametrize("trouble", [None, LauncherError("no")])
def test_if_the_system_stays_on_so_does_the_game(sit_down, mocker, trouble):
    table, family = sit_down()
    install(table, mocker).side_effect = trouble
    table.run("switch-off", f"wait {FAREWELL_S + 1 + (0 if trouble else GIVE_UP_S)}", "fire")
    assert "still on" in family.said[-1]


def test_a_laptop_does_not_offer_it_and_says_why(sit_down):
    table, family = sit_down(CASUAL)
    assert "Only an installed Launcher" in table.refuse("switch-off")
    family.menu()
    assert "switch-off" not in [option["value"] for option in table.question["options"]]


def test_with_a_dead_speaker_no_hold_chooses_anything(sit_down, mocker):
    table, family = sit_down(CASUAL)
    install(table, mocker)
    computer = table.app.host
    family.menu()
    family.choose("Switch off")
    computer.report(under_voltage=False, has_audience=False)
    assert table.question is None
    for _ in range(4):
        family.hold()
        assert table.question is None
