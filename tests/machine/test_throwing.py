import asyncio
from itertools import pairwise
from random import Random

import pytest

from launcher.machine.sim.shooter import Drive
from tests.support.drives import record_drives, spans_ms
from tests.support.table import hits

MOTOR = ("enable", "forward", "reverse")
SILENT = "pins.buzzer = false\n"


def runs_ms(changes, name="forward"):
    times_ms = [time_ms for time_ms, pin, _ in changes if pin == name]
    return list(zip(times_ms[::2], times_ms[1::2], strict=True))


def test_an_h_bridge_runs_forward_brakes_and_pulls_back(make_table):
    table = make_table(SILENT)
    changes = table.record(*MOTOR)
    table.run("fire --cards 2")
    assert changes == [
        (0, "enable", 1), (0, "forward", 1), (202, "reverse", 1),
        (232, "enable", 0), (232, "reverse", 0), (232, "forward", 0),
        (242, "enable", 1), (242, "reverse", 1), (292, "forward", 1),
        (322, "enable", 0), (322, "reverse", 0), (322, "forward", 0),
    ]  # fmt: skip


def test_a_mosfet_only_runs_forward(make_table):
    table = make_table(SILENT + 'machine.wiring = "mosfet"')
    changes = table.record(*MOTOR)
    table.run("fire --cards 2")
    assert changes == [(0, "forward", 1), (202, "forward", 0)]


def test_nothing_moves_at_start_up(table):
    table.wait(10)
    for name in (*MOTOR, "servo", "buzzer"):
        assert [change.state for change in table.pin(name).states] == [0]


def test_no_run_is_longer_than_the_limit_and_a_long_throw_is_still_exact(table):
    drives = record_drives(table)
    table.run("fire --cards 120")
    assert table.sim.thrown == 120
    assert max(off - on for on, off in spans_ms(drives, Drive.FORWARD)) <= 2000


def test_the_motor_stops_at_its_limit_even_if_nothing_tells_it_to(table):
    drives = record_drives(table)
    table.app.rig._motor.forward()
    table.wait(10)
    assert drives == [(0, Drive.FORWARD), (2000, Drive.BRAKE), (2030, Drive.COAST)]


def test_the_duty_limit_makes_the_motor_rest(table):
    drives = record_drives(table)
    table.run("sim tray 10000", "fire --times 20 --cards 100")
    runs = spans_ms(drives, Drive.FORWARD, Drive.REVERSE)
    on_ms, all_ms = sum(off - on for on, off in runs), runs[-1][1]
    assert table.sim.thrown == 2000
    assert 15_000 < on_ms - (all_ms - on_ms) <= 20_000
    assert min(on - off for (_, off), (on, _) in pairwise(runs)) >= 30


def test_a_slip_is_retried_and_then_becomes_the_no_cards_fault(table):
    drives = record_drives(table)
    table.run("sim jam", "fire")
    assert [off - on for on, off in spans_ms(drives, Drive.FORWARD)] == [500, 500, 500]
    assert table.fault == "no-cards"


@pytest.mark.parametrize("cause", ["stop", "lid"])
@pytest.mark.parametrize("after_ms", range(0, 2800, 37))
def test_a_stop_or_the_lid_cuts_everything_at_once_and_loses_no_card(table, cause, after_ms):
    table.run("new extreme Ana Ben Cy", "start red 5")
    playing, queued = table.begin("play red hit2"), table.begin("fire")
    table.wait(after_ms / 1000 + 0.0005)
    if cause == "stop":
        table.app.table.machine.stop()
    else:
        table.pin("lid").drive(True)
    assert [table.pin(name).state for name in MOTOR] == [0, 0, 0]

    changes = table.record(*MOTOR)
    table.finish(asyncio.gather(playing, queued))
    table.run("sim lid close", "wait 5")
    assert (changes, table.pin("servo").state) == ([], 0)
    assert table.hands["Ben"] + table.held == 11
    table.run("resume")
    assert table.hands["Ben"] == 11
    assert table.landed["Ben"] >= 4


def test_a_lid_that_opens_for_an_instant_still_ends_the_throw(table):
    firing = table.begin("press")
    table.wait(0.3)
    table.pin("lid").drive(True)
    table.pin("lid").drive(False)
    table.finish(firing)
    assert (table.fault, table.held) == ("lid-open", 2)


def test_closing_in_mid_throw_leaves_every_output_low(table):
    table.begin("fire --cards 50 --at 2")
    table.wait(2.5)
    pins = [table.pin(name) for name in (*MOTOR, "servo", "buzzer")]
    assert table.sim.shooter.motor_on
    table.close()
    assert [pin.state for pin in pins] == [0] * 5


def test_it_warns_before_a_throw_unless_a_button_asked(table):
    changes = table.record("buzzer", "forward")
    table.run("fire --cards 1")
    assert sorted(changes[:3]) == [(0, "buzzer", 1), (250, "buzzer", 0), (250, "forward", 1)]
    changes = table.record("buzzer")
    table.run("sim press")
    assert changes == []


def test_it_warns_before_following_the_turn(table):
    changes = table.record("buzzer", "servo")
    table.run("new extreme Ana Ben", "start red 5", "wait 1")
    assert changes[0] == (0, "buzzer", 1)
    assert min(time_ms for time_ms, name, _ in changes if name == "servo") == 250


def test_an_extra_card_counts_for_whoever_got_it_even_in_a_deal(make_table):
    table = make_table("sim.extra_chance = 1")
    table.run("new extreme Ana Ben", "deal", "start red 5", "press")
    assert table.hands == table.landed == {"Ana": 11, "Ben": 8}


def test_a_card_that_creeps_out_and_is_pulled_back_is_not_counted(make_table):
    table = make_table(SILENT)
    table.loop.call_later(0.21, table.pin("sensor").drive, False)
    table.loop.call_later(0.32, table.pin("sensor").drive, True)
    assert table.run("fire --cards 2")["did"][0]["cards"] == 2
    assert table.fault is None


def test_a_sensor_that_goes_high_for_a_card(make_table):
    table = make_table('inputs.sensor_blocked = "high"')
    assert table.run("fire --cards 3")["did"][0]["cards"] == table.sim.thrown == 3


@pytest.mark.parametrize("wiring", ["h-bridge", "mosfet"])
def test_with_no_sensor_throws_are_timed_and_marked_as_estimates(make_table, wiring):
    table = make_table(f'pins.sensor = false\nmachine.wiring = "{wiring}"')
    result = table.run("fire --cards 40")
    assert result["did"] == [{"do": "throw", "player": None, "cards": 40, "estimate": True}]
    assert (table.sim.thrown, table.estimated) == (40, True)


def test_with_no_servo_the_table_turns_it_and_presses(make_table):
    table = make_table("pins.servo = false")
    table.run("new extreme Ana Ben Cy", "start red 5", "play red hit2", "wait 5")
    assert table.advice == "Turn the Launcher to Ben, then press the button."
    assert table.landed == {}
    table.run("sim press", "wait 2", "sim press")  # The second press is the victim's habit.
    assert table.landed == {"Ben": 4}
    table.run("wait 2", "sim press")
    assert (table.landed, table.turn) == ({"Ben": 4, "Cy": 2}, "Ana")
    assert "no servo" in table.refuse("aim Ben")


def test_with_button_wiring_the_toy_picks_and_the_sensor_counts(make_table):
    table = make_table('machine.wiring = "button"', odds=12)
    table.run("new extreme Ana Ben Cy --edition classic")
    for line in ("deal", "fire --cards 2", "new madone Ana Ben"):
        assert "the toy picks" in table.refuse(line)
    changes = table.record("forward")
    table.run("start red 5", "play red hit2")
    assert [off - on for on, off in runs_ms(changes)] == [150, 150]
    assert (table.hands["Ben"], table.landed) == (31, {"Ben": 24})
    assert hits(table.run("play hit-fire red")) == ["Ana"]


def test_with_button_wiring_and_no_sensor_a_hit_counts_as_the_average(make_table):
    table = make_table('machine.wiring = "button"\npins.sensor = false', odds=3)
    table.run("new extreme Ana Ben", "start red 5", "press")
    assert (table.hands["Ana"], table.estimated) == (10, True)


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, 2, 3, 4])
def test_ten_thousand_throws_with_faults_leave_every_count_right(make_table, seed):
    faults = "slip_chance = 0.2\nextra_chance = 0.1\nbounce_chance = 0.5\nnoise_chance = 0.3"
    quick = "[turntable]\nspeed_deg_s = 1000\nramp_ms = 40"
    table = make_table(f"{quick}\n[sim]\nseed = {seed}\n{faults}\n[odds]\n1 = 3\n2 = 1", odds=None)
    chance, faults_seen = Random(seed), set()
    table.run("new casual Ana Ben Cy Dee Eli", "sim tray 10000")
    for _ in range(2500):
        if chance.random() < 0.02:
            table.run("sim stick")
        seat = chance.randint(1, 5)
        throwing = table.begin(chance.choice([f"hit {seat}", f"sim press {seat}"]))
        if chance.random() < 0.05:
            table.wait(chance.uniform(0.2, 0.8))
            table.run(chance.choice(["stop", "sim lid open"]))
        table.finish(throwing)
        while table.fault:
            faults_seen.add(table.fault)
            table.run("sim lid close", "sim take", "resume")
        assert {name: cards - 7 for name, cards in table.hands.items() if cards > 7} == table.landed
    assert faults_seen == {"stopped", "lid-open", "card-in-slot", "no-cards"}


@pytest.mark.parametrize("stopped_before", [False, True])
def test_a_resume_sent_before_a_stop_does_not_undo_it(table, stopped_before):
    table.run("new extreme Ana Ben --cards 20")
    dealing = table.begin("deal")
    table.wait(2.5)
    if stopped_before:
        table.run("stop")
    resuming = table.begin("resume")
    table.run("stop")

    assert table.finish(dealing)["state"]["held"] > 30
    assert not table.finish(resuming)["ok"]
    table.wait(10)
    assert (table.fault, table.sim.thrown + table.held) == ("stopped", 40)
    assert table.held > 30


def test_a_resume_straight_after_a_stop_is_obeyed(table):
    table.run("new extreme Ana Ben")
    table.begin("deal")
    table.wait(2.5)
    table.run("stop", "resume")
    assert table.landed == {"Ana": 7, "Ben": 7}


def test_a_command_is_not_blamed_for_cards_that_were_held_before_it(make_table):
    table = make_table(odds=0)
    assert table.run("new casual Ana Ben", "sim lid open", "deal")["unfinished"]
    assert not table.run("catch Ben")["unfinished"]


def test_with_no_servo_the_table_is_told_whom_held_cards_are_for(make_table):
    table = make_table("pins.servo = false")
    table.run("new extreme Ana Ben Cy", "start red 5", "stop", "play red hit2")
    assert "Turn the Launcher to Ben." in table.advice


def test_breaking_the_beam_while_the_motor_rests_counts_no_card(make_table):
    table = make_table("motor.duty_burst_s = 4\nmotor.duty_percent = 10")
    table.run(*["fire --cards 10"] * 3)
    firing = table.begin("fire --cards 1")
    for clear in (False, True):
        table.wait(0.5)
        table.pin("sensor").drive(clear)
    assert table.sim.thrown == 30
    assert (table.finish(firing)["did"][0]["cards"], table.sim.thrown) == (1, 31)


@pytest.mark.parametrize("pause_ms", [30, 40, 500])
@pytest.mark.parametrize("max_run_ms", [500, 3000])
def test_braking_keeps_the_current_down_and_never_trips_the_cutoff(
    make_table, pause_ms, max_run_ms
):
    timing = f"card_ms = 30\nstall_ms = 50\npause_ms = {pause_ms}\nmax_run_ms = {max_run_ms}"
    table = make_table(f"[motor]\n{timing}")
    changes = table.record("enable")
    table.run("sim tray 300", "fire --times 2 --cards 110")
    enabled = runs_ms(changes, "enable")
    assert table.sim.thrown == 220
    assert table.sim.shooter.rotor.peak_current < 1.2
    assert max(off - on for on, off in enabled) <= 2800
    assert min(on - off for (_, off), (on, _) in pairwise(enabled)) >= 10


def test_a_motor_that_was_cut_in_the_pull_back_is_braked_before_it_feeds(make_table):
    table = make_table(SILENT)
    table.begin("fire --cards 1")
    table.wait(0.18)
    assert table.sim.shooter.rotor.drive is Drive.REVERSE
    table.run("stop", "resume", "fire --cards 1")
    assert table.sim.thrown == 2
    assert table.sim.shooter.rotor.peak_current < 1.2


def test_a_braking_motor_is_not_on(make_table):
    table = make_table(SILENT)
    table.begin("fire --cards 1")
    table.wait(0.11)
    assert (table.sim.shooter.rotor.drive, table.sim.shooter.motor_on) == (Drive.BRAKE, False)


LOW_DUTY_LIMIT = "motor.duty_burst_s = 4\nmotor.duty_percent = 10\n"


def test_the_buzzer_warns_again_as_each_duty_rest_ends(make_table):
    table = make_table(LOW_DUTY_LIMIT)
    changes, drives = table.record("buzzer"), record_drives(table)
    table.run("fire --cards 60")
    starts_ms = [on for on, _ in spans_ms(drives, Drive.FORWARD)]
    del starts_ms[1]  # The second run follows the first with no rest.
    assert runs_ms(changes, "buzzer") == [(on - 250, on) for on in starts_ms]
    assert len(starts_ms) == 3


def test_a_stop_in_a_duty_rest_ends_it_in_silence(make_table):
    table = make_table(LOW_DUTY_LIMIT)
    firing = table.begin("fire --cards 60")
    table.wait(5)
    changes, stopped_s = table.record("buzzer", *MOTOR), table.loop.time()
    table.run("stop")
    table.finish(firing)
    assert changes == []
    assert table.loop.time() - stopped_s < 0.1


def test_the_warning_does_not_lengthen_a_duty_rest(make_table):
    loud, silent = (
        make_table(LOW_DUTY_LIMIT + "machine.warning_ms = 250"),
        make_table(LOW_DUTY_LIMIT + SILENT),
    )
    for table in (loud, silent):
        table.finish(table.app.rig.throw(45, lambda: None))
    assert loud.loop.time() == pytest.approx(silent.loop.time())


def test_each_card_renews_the_wait_and_the_retries(make_table):
    table = make_table(SILENT)
    drives, shooter = record_drives(table), table.sim.shooter
    shooter.tray = 0
    table.loop.call_later(1.2, setattr, shooter, "tray", 1)  # That is after two slips.
    table.run("fire --cards 2")
    lengths_ms = [off - on for on, off in spans_ms(drives, Drive.FORWARD)]
    assert (lengths_ms, table.fault) == ([500, 500, 602, 500, 500], "no-cards")


def test_a_card_that_never_clears_the_beam_does_not_renew_the_wait(make_table):
    table = make_table(SILENT)
    drives = record_drives(table)
    table.loop.call_later(0.3, table.pin("sensor").drive, False)
    table.run("sim jam", "fire --cards 1")
    assert (spans_ms(drives, Drive.FORWARD), table.fault) == ([(0, 500)], "card-in-slot")


def test_a_late_card_after_the_last_try_is_no_fault(make_table):
    table = make_table(SILENT + "motor.retries = 0")
    table.loop.call_later(0.505, table.pin("sensor").drive, False)
    table.loop.call_later(0.53, table.pin("sensor").drive, True)
    table.run("sim jam", "fire --cards 1")
    assert table.fault is None


@pytest.mark.parametrize(("flaps", "ends_s"), [(0, 1.65), (14, 1.902), (200, 7.85)])
def test_the_wait_for_the_toy_ends_even_if_the_sensor_never_rests(make_table, flaps, ends_s):
    table = make_table('machine.wiring = "button"')
    table.sim.shooter.jammed = True
    for flap in range(1, flaps + 1):
        table.loop.call_later(flap / 10, table.pin("sensor").drive, flap % 2 == 0)
    table.finish(table.app.rig.throw(1, lambda: None))
    assert table.loop.time() == pytest.approx(ends_s)


def test_a_card_that_the_toy_leaves_in_the_slot_counts(make_table):
    table = make_table('machine.wiring = "button"')
    assert table.run("sim stick", "fire")["did"][0]["cards"] == 3
    assert table.fault == "card-in-slot"


def test_with_no_pull_back_there_is_no_brake(make_table):
    table = make_table(SILENT + "motor.reverse_ms = 0")
    drives = record_drives(table)
    table.run("fire --cards 1")
    assert drives == [(0, Drive.FORWARD), (102, Drive.COAST)]
