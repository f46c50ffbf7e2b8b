"""A real daemon, in a process of its own, on the firmware."""

import asyncio
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

import rules
from firmware.tests.edges import check_stop, cycles_to_stop, motor_on, runs_ms
from launcher.errors import NoDaemonError
from launcher.machine.backends.lease import FROZEN_S
from tests.support.daemon import wait_until


@pytest.fixture
def daemon(live, make_daemon, config):
    return make_daemon(config, mock=False)


def new_game(daemon, live, game, names, *options):
    live.board.sim.seat(rules.new_game(game, names).seats)
    daemon.run(" ".join(["new", game, *names, *options]))


def press_the_button(daemon, live, button=0):
    async def press():
        await live.board.sim.rest_hand(button)
        await live.board.sim.press(button)

    seq = daemon.state["seq"]
    live.run(press())
    wait_until(lambda: (state := daemon.state)["seq"] > seq and not state["busy"])


def in_mid_throw(daemon, live, failure):
    """Ben is owed five cards. After the second, `failure` runs on the board's time."""

    async def strike():
        while live.board.sim.thrown < 2:
            await asyncio.sleep(0.001)
        await asyncio.sleep(0.04)
        assert motor_on(live.board.chip)
        live.waits_for_host = False
        failure()
        await asyncio.sleep(0.4)
        live.waits_for_host = True
        return cycles_to_stop(live.board.chip, live.board.heard_at_cycle)

    def press():
        with suppress(NoDaemonError):
            daemon.send("press")

    new_game(daemon, live, "madone", ["Ana", "Ben"])
    daemon.run("start blue 1", "play take5 --color pink")
    thread = ThreadPoolExecutor(1)
    thread.submit(press)
    thread.shutdown(wait=False)
    return live.run(asyncio.wait_for(strike(), 20))


def test_a_round_of_uno_extreme(daemon, live):
    new_game(daemon, live, "extreme", ["Ana", "Ben", "Cy"], "--cards 2")
    daemon.run("deal")
    landed = live.board.sim.landed
    assert landed == {"Ana": 2, "Ben": 2, "Cy": 2}
    daemon.run("start red 5", "play red hit2 --uno")
    assert landed == {"Ana": 2, "Ben": 6, "Cy": 2}
    press_the_button(daemon, live, 3)  # So soon after a penalty, the big button would do nothing.
    assert landed == {"Ana": 2, "Ben": 6, "Cy": 4}
    state = daemon.run("play extreme-hit --color blue --at Cy")["state"]
    assert landed == {"Ana": 2, "Ben": 6, "Cy": 8}
    assert (state["hands"], state["fault"]) == ({"Ana": 0, "Ben": 6, "Cy": 8}, None)
    assert daemon.run("score Ben 30", "score Cy 45")["state"]["scores"]["Ana"] == 75


def test_a_madone_stack(daemon, live):
    new_game(daemon, live, "madone", ["Ana", "Ben", "Cy", "Dee", "Eli"])
    daemon.run("start blue 1", *(f"play {c} take2" for c in ("blue", "pink", "green", "yellow")))
    assert live.board.sim.thrown == 0
    press_the_button(daemon, live)
    assert live.board.sim.landed == {"Eli": 8}
    state = daemon.run("play take5 --color pink", "play backfire --color green", "press")["state"]
    assert live.board.sim.landed == {"Eli": 8, "Ana": 5}
    assert (state["hands"]["Eli"], state["hands"]["Ana"], state["fault"]) == (16, 11, None)


def test_killing_the_daemon_stops_the_motor_and_a_restart_moves_nothing(daemon, live):
    check_stop("SIGKILL", in_mid_throw(daemon, live, daemon.process.kill), within_ms=205)
    daemon.close()
    state = daemon.start().state
    live.run(asyncio.sleep(0.3))
    assert (state["fault"], state["held"] > 0) == ("interrupted", True)
    assert len(runs_ms(live.board.chip)) == 1 and not motor_on(live.board.chip)


def test_freezing_the_daemon_stops_the_motor_and_loses_no_count(daemon, live):
    cycles = in_mid_throw(daemon, live, lambda: daemon.process.send_signal(signal.SIGSTOP))
    check_stop("SIGSTOP", cycles, within_ms=205)
    daemon.process.send_signal(signal.SIGCONT)
    wait_until(lambda: not daemon.state["busy"])
    state, thrown = daemon.state, live.board.sim.thrown
    assert (state["fault"], state["held"]) == ("interrupted", 5 - thrown)
    assert daemon.run("resume")["state"]["hands"]["Ben"] == 8 + 5
    assert live.board.sim.landed == {"Ben": 5}


def test_after_unplugging_the_held_cards_wait_for_a_resume(daemon, live):
    async def plug_in():
        live.board.cable.plug_in()

    in_mid_throw(daemon, live, live.board.cable.unplug)
    wait_until(lambda: daemon.state["fault"] == "disconnected")
    live.run(plug_in())
    wait_until(lambda: daemon.state["fault"] == "interrupted")
    assert len(runs_ms(live.board.chip)) == 1 and not motor_on(live.board.chip)
    assert daemon.run("resume")["state"]["hands"]["Ben"] == 8 + 5


def test_a_throw_that_a_long_freeze_held_up_is_not_made_when_the_daemon_wakes(
    live, make_daemon, config
):
    daemon = make_daemon(config.replace("warning_ms = 20", "warning_ms = 2000"), mock=False)
    with ThreadPoolExecutor() as pool:
        firing = pool.submit(daemon.send, "fire --cards 3")
        wait_until(lambda: daemon.state["busy"])
        live.waits_for_host = False
        daemon.process.send_signal(signal.SIGSTOP)
        time.sleep(FROZEN_S + 0.2)
        daemon.process.send_signal(signal.SIGCONT)
        live.waits_for_host = True

        assert (firing.result()["unfinished"], live.board.sim.thrown) == (True, 0)
    wait_until(lambda: daemon.state["fault"] is None)
