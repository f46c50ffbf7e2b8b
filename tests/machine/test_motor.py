"""The motor's own guards, with nothing above it to make up for one."""

import asyncio
from contextlib import closing
from unittest.mock import Mock, call

import pytest

from launcher.clock import VirtualTimeLoop
from launcher.config import settings
from launcher.machine.motor import Motor


@pytest.fixture
def loop():
    with closing(VirtualTimeLoop()) as loop:
        yield loop


@pytest.fixture
def lines():
    return Mock(forward=Mock(spec=["on", "off"]))


@pytest.fixture
def motor(loop, lines):
    return Motor(loop, settings.MotorSettings(), lines.forward, lines.reverse, lines.enable)


@pytest.mark.parametrize("move", [Motor.forward, Motor.reverse, Motor.brake])
def test_a_cut_motor_raises_no_line_until_it_is_armed(motor, lines, move):
    motor.forward()
    motor.cut()
    lines.reset_mock()
    move(motor)
    assert lines.mock_calls == []
    motor.arm()
    motor.forward()
    assert lines.mock_calls == [call.enable.on(), call.forward.on()]


def test_a_closed_motor_is_low_and_cannot_be_armed(motor, lines):
    motor.forward()
    lines.reset_mock()
    motor.close()
    motor.forward()
    motor.arm()
    motor.forward()
    assert lines.mock_calls == [call.forward.off(), call.enable.off()]


def test_a_run_ends_the_one_before_it(motor, lines):
    motor.forward()
    lines.reset_mock()
    motor.reverse()
    assert lines.mock_calls[:2] == [call.forward.off(), call.enable.off()]


def test_a_brake_does_not_raise_an_enable_line_that_its_lease_may_have_lowered(motor, lines):
    motor.forward()
    lines.reset_mock()
    motor.brake()
    assert lines.mock_calls == [call.reverse.on()]


def test_a_cut_in_a_brake_lowers_enable_first_and_the_brake_is_owed_again(loop, motor, lines):
    motor.forward()
    motor.brake()
    lines.reset_mock()
    motor.cut()
    loop.run_until_complete(asyncio.sleep(1))
    assert lines.mock_calls == [call.enable.off(), call.reverse.off(), call.forward.off()]
    assert motor.needs_brake
    lines.reset_mock()
    motor.arm()
    motor.brake()
    assert lines.mock_calls == [call.forward.on(), call.reverse.on(), call.enable.on()]


def test_a_line_that_fails_does_not_keep_the_other_high(motor, lines):
    motor.forward()
    lines.forward.off.side_effect = OSError
    with pytest.raises(OSError):
        motor.cut()
    lines.enable.off.assert_called_once()


def test_braking_again_does_not_lengthen_the_brake(loop, motor, lines):
    motor.forward()
    for _ in range(2):
        motor.brake()
        loop.run_until_complete(asyncio.sleep(0.02))
    lines.enable.off.assert_called_once()


def test_a_motor_that_stands_still_needs_no_rest(loop, motor):
    loop.run_until_complete(asyncio.sleep(100))
    assert motor.rest_needed_s() == 0
