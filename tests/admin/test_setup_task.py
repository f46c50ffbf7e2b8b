"""A step of the first run has the machine to itself, and moves it only for a phone's answers."""

from contextlib import ExitStack

import pytest

from launcher.admin import setup_task
from launcher.admin.setup_task import SetupTask
from launcher.cli.local import LocalTarget
from launcher.clock import real_time_loop
from rules.wording import Translator
from tests.support.daemon import QUICK, wait_until

GERMAN = Translator("de", shell=False)


class Running:
    """A task on a Launcher in real time. `moves` lists every change of the servo and the motor."""

    def __init__(self, parts, table, name):
        self.table, self.saved = table, []
        self.moves = table.record("servo", "enable")
        self.send = LocalTarget(table.app).send
        parts.enter_context(table.app.running_in_background())
        self.task = SetupTask(table.app, name, 2, GERMAN, self.saved.append)
        self.task.start()
        parts.callback(self.ended)
        parts.callback(self.task.cancel)

    @property
    def shown(self):
        return self.task.as_json(GERMAN)

    def question(self):
        return wait_until(lambda: self.shown["question"])

    def answer(self, *answers):
        for answer in answers:
            self.task.answer(self.question()["id"], answer)

    def ended(self):
        wait_until(lambda: self.task.has_ended)
        return self.shown["error"]


@pytest.fixture
def start(make_table, mocker):
    mocker.patch("launcher.app.VirtualTimeLoop", real_time_loop)
    with ExitStack() as parts:
        yield lambda name, config="": Running(parts, make_table(QUICK + config), name)


def test_it_saves_what_it_found_and_then_keeps_the_table_for_the_restart(start):
    running = start("seats")
    running.answer("y", "", "y", "+15", "", "")

    assert running.ended() is None
    assert running.saved == [{"turntable": {"seats": 2, "seat_angles_deg": [15, 180]}}]
    assert running.send("fire")["error"]["code"] == "busy"


def test_nothing_moves_before_the_first_answer_whoever_asks(start):
    running = start("seats")
    assert running.question()["text"].startswith("Der Launcher dreht sich")

    for line in ("fire", "aim --angle 90", "new casual Ana Ben", "resume"):
        assert "being set up" in running.send(line)["error"]["message"]
    running.send("sim press")

    assert running.moves == []


def test_a_repeated_answer_moves_it_once(start):
    running = start("seats")
    running.answer("y", "", "y")
    question = running.question()

    running.task.answer(question["id"], "+15")
    assert "15°" in running.question()["text"]
    running.task.answer(question["id"], "+15")
    running.answer("+3")

    assert "18°" in running.question()["text"]


def test_stop_ends_it_while_it_waits_and_gives_the_table_back(start):
    running = start("seats")
    question = running.question()

    running.send("stop")

    assert "gestoppt" in running.ended()
    assert running.send("resume")["ok"]
    running.task.answer(question["id"], "y")
    assert (running.moves, running.saved) == ([], [])
    assert running.send("sim press")["ok"]


def test_stop_cuts_the_motor_during_a_throw_and_no_other_follows(start):
    running = start("feed", "motor.card_ms = 1000\nmotor.stall_ms = 2000")
    running.answer("y")
    wait_until(lambda: running.table.sim.shooter.motor_on)

    running.send("stop")

    assert not running.table.pin("enable").state
    assert running.ended()
    assert (running.table.sim.thrown <= 1, running.saved) == (True, [])


def test_an_open_lid_ends_it_before_anything_moves(start):
    running = start("feed")
    running.question()
    running.send("sim lid open")

    running.answer("y")

    assert "Deckel" in running.ended()
    assert running.moves == []


def test_when_the_phone_goes_away_no_further_throw_begins(start, mocker):
    running = start("feed", "motor.card_ms = 300")
    running.answer("y")
    wait_until(lambda: running.table.sim.shooter.motor_on)

    mocker.patch.object(setup_task, "CONTACT_S", 0)

    assert "nicht mehr erreichbar" in running.ended()
    assert running.table.sim.thrown < 18  # This is the whole series.
    assert not running.table.sim.shooter.motor_on


def test_no_answer_raises_the_motors_longest_run(start):
    running = start("feed", "pins.sensor = false\nmotor.card_ms = 60\nmotor.max_run_ms = 900")
    running.answer("y", "1")

    assert "zu langsam" in running.ended()
    assert running.saved == []


def test_an_abandoned_task_gives_the_table_back(start, mocker):
    running = start("seats")
    running.question()

    mocker.patch.object(setup_task, "ABANDONED_S", 0)

    assert running.ended()
    assert running.send("fire")["ok"]


def test_each_input_gets_its_tick_and_a_press_throws_nothing(start):
    running = start("inputs", "pins.seats = [5, 6]")

    def working():
        inputs = wait_until(lambda: running.shown["inputs"])
        return [one.get("seat") or one["name"] for one in inputs if one["works"]]

    assert working() == []
    for line in ("sim press", "sim press --button 2", "sim lid open", "sim lid close"):
        running.send(line)

    wait_until(lambda: working() == ["button", 2, "lid"])
    assert running.moves == []
