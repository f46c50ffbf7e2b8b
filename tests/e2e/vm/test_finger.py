"""The kernel's PWM outlives the daemon, and the finger lifts all the same."""

import pytest

from tests.e2e.vm.harness.guest import PINS, curl
from tests.e2e.vm.test_motor_stops import MARK
from tests.support.pi import SERVO

DUTY = "/sys/class/pwm/pwmchip*/pwm0/duty_cycle"
UP_NS, DOWN_NS = 1_500_000, 1_700_000
# The longest press, of 1 s, on the pin whose overlay the guest booted with.
FINGER = f"""
machine.wiring = "finger"
pins.finger = {SERVO}
motor.press_ms = 500
finger.travel_ms = 500
"""
LEASE_LIMIT_S = 0.7  # with time for a shell to notice
BEFORE_RESTART_S = 4.5  # a new daemon would lift it too


def seconds_to_lift(guest, failure):
    """Pulses are not among the kernel's edges, so a spare pin marks the failure and the lift."""
    guest.configure(FINGER)
    guest.run(f"""
        daemon=$(systemctl show -P MainPID launcher)
        guard=$(pgrep -P $daemon -f guard)
        duty=$(ls {DUTY})
        until_pulse() {{
            tries=0
            until read pulse_ns <$duty && [ $pulse_ns = $1 ]; do
                tries=$((tries + 1))
                [ $tries -lt 1000 ] || {{ echo "$pulse_ns is not $1"; cat /run/reply; exit 1; }}
                sleep 0.01
            done
        }}
        until_pulse {UP_NS}
        {curl("/api/command", {"line": "fire"})} >/run/reply 2>&1 &
        until_pulse {DOWN_NS}
        echo {MARK} 1 >{PINS}/ground
        {failure}
        until_pulse {UP_NS}
        echo {MARK} 0 >{PINS}/ground
    """)
    struck, lifted = guest.edges(MARK)[-2:]
    print(f"It was told to lift after {(lifted.time_s - struck.time_s) * 1000:.0f} ms: {failure}")
    return lifted.time_s - struck.time_s


@pytest.mark.parametrize(
    ("failure", "limit_s"),
    [
        pytest.param("kill -KILL $daemon", LEASE_LIMIT_S, id="daemon killed"),
        pytest.param("kill -STOP $daemon", LEASE_LIMIT_S, id="daemon frozen"),
        pytest.param("kill -KILL $guard $daemon", BEFORE_RESTART_S, id="both killed"),
    ],
)
def test_the_finger_lifts_and_stays_up(guest, failure, limit_s):
    assert seconds_to_lift(guest, failure) < limit_s
    assert int(guest.run(f"sleep 3; cat {DUTY}").stdout) == UP_NS
