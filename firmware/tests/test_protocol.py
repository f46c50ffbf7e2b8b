"""The board's side of the protocol, against repeated frames, unknown sessions and noise."""

from random import Random

import pytest

from firmware.tests.edges import motor_on, runs_ms
from firmware.tests.wire import SESSION
from launcher.machine.backends import serial_protocol
from launcher.machine.backends.serial_protocol import Hello, Orders, ThrowOutcome, frame

THROW = frame(serial_protocol.pack_orders(Orders(SESSION, sequence=1, throw_number=1, cards=1)))


def test_it_says_hello_until_a_host_gives_orders_and_again_when_they_end(make_wire):
    wire = make_wire(set_up=False)
    wire.keep_quiet(200)
    assert wire.heard == [Hello(serial_protocol.VERSION)] * 2
    wire.set_up()
    wire.keep_talking(400)
    assert wire.heard.count(Hello(serial_protocol.VERSION)) == 2
    wire.keep_quiet(300)
    assert wire.heard[-1] == Hello(serial_protocol.VERSION)


def test_a_repeated_frame_never_throws_twice(make_wire):
    wire = make_wire("pins.sensor = false")
    first = wire.throw(1)
    wire.keep_talking(300)
    second = wire.throw(1)
    wire.keep_talking(300)
    setup = frame(serial_protocol.pack_setup(SESSION, wire.settings))
    for old in (first, second, setup + first + second):
        wire.send(old)
        wire.keep_talking(80)
    assert len(runs_ms(wire.chip)) == 2 and not motor_on(wire.chip)


def test_a_repeated_frame_is_no_sign_of_life(wire):
    last = wire.throw(1)
    for _ in range(10):
        wire.send(last)
        wire.keep_quiet(19)
    assert not motor_on(wire.chip)


def test_a_stop_that_overtakes_its_throw_moves_nothing(wire):
    wire.order(sequence=2, throw_number=1, cards=0)
    wire.send(THROW)
    wire.keep_talking(100)
    assert (wire.status.throw_number, wire.status.outcome) == (1, ThrowOutcome.STOPPED)
    assert wire.chip.changes == []


def test_sequence_numbers_wrap(wire):
    for sequence in (30_000, 60_000, 65_535):
        wire.order(sequence=sequence)
    wire.throw(1)
    assert wire.orders.sequence == 0
    assert motor_on(wire.chip)


@pytest.mark.parametrize("session", [0, SESSION])
def test_after_a_reset_orders_move_nothing_and_the_answer_shows_it(wire, session):
    wire.chip.reset()
    wire.keep_quiet(50)
    wire.order(session=session, throw_number=1, cards=1, buzzer=True)
    wire.keep_talking(100)
    assert (wire.status.session, wire.chip.changes) == (0, [])


def test_a_setup_of_another_version_is_ignored(make_wire, monkeypatch):
    monkeypatch.setattr(serial_protocol, "VERSION", serial_protocol.VERSION + 1)
    wire = make_wire()
    wire.throw(1)
    assert (wire.status.session, wire.chip.changes) == (0, [])


@pytest.mark.parametrize("set_up", [False, True])
def test_random_bytes_never_start_the_motor(make_wire, set_up):
    wire, chance = make_wire(set_up=set_up), Random(1)
    wire.send(chance.randbytes(50_000))
    for _ in range(1000):  # these pass the CRC, and many are of a message's type and length
        length = chance.choice([12, 31, chance.randrange(32)])
        wire.send(frame(bytes([chance.randrange(5)]) + chance.randbytes(length)))
    assert (wire.chip.changes, wire.chip.servo_us) == ([], 0)

    wire.set_up()
    wire.throw(1)
    assert motor_on(wire.chip), "it should still be listening"


def test_no_order_with_one_bit_flipped_starts_the_motor(wire):
    for bit in range(8, 8 * len(THROW) - 8):
        wire.send((int.from_bytes(THROW) ^ 1 << bit).to_bytes(len(THROW)))
    assert wire.chip.changes == []
    wire.send(THROW)
    wire.keep_quiet(3)
    assert motor_on(wire.chip)
