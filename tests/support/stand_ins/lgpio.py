"""A stand-in for lgpio, whose lines are files that a test can watch from outside.

As with the kernel's, a line has one owner at a time, and keeps its level when that owner dies.
tests/e2e/vm/test_stand_ins.py compares it with the real one.
"""

import fcntl
import itertools
import os
import threading
import time
from pathlib import Path
from types import SimpleNamespace

RISING_EDGE, FALLING_EDGE, BOTH_EDGES = 1, 2, 3
SET_PULL_UP, SET_PULL_DOWN, SET_PULL_NONE = 32, 64, 128
# What gpio_get_mode gives for each kind of claim: the kernel's bits, and lgpio's own.
_OUTPUT, _INPUT, _ALERT = 0x203, 0x10101, 0x70401
_ROOT = Path(os.environ["LAUNCHER_SYSTEM_ROOT"])
_handles = itertools.count()
_chips, _labels, _claims, _modes, _written, _alert_levels = {}, {}, {}, {}, {}, {}
_callbacks = []

Path(".lgd-nfy0").touch()


class error(Exception):
    def __init__(self, value):
        self.value = value

    def __str__(self):
        return repr(self.value)


def gpiochip_open(chip):
    device = _ROOT / f"dev/gpiochip{chip}"
    if not device.exists() or (label := device.read_text()) == "forbidden":
        raise error("can not open gpiochip")
    handle = next(_handles)
    _chips[handle], _labels[handle] = chip, label
    return handle


def _record(call):
    with (_ROOT / "lines/calls").open("a") as calls:
        print(call, file=calls)


def gpiochip_close(handle):
    _record(f"close {handle}")
    for owner, pin in list(_claims):
        if owner == handle:
            gpio_free(handle, pin)


def gpio_get_chip_info(handle):
    return [0, 58, f"gpiochip{_chips[handle]}", _labels[handle]]


def _claim(handle, pin, mode):
    assert _labels[handle].startswith("pinctrl-"), "that is not the header's chip"
    if (handle, pin) not in _claims:
        claim = (_ROOT / f"lines/{pin}.claim").open("a")
        try:
            fcntl.flock(claim, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            claim.close()
            raise error("GPIO busy") from None
        claim.truncate(0)
        print(os.getpid(), file=claim, flush=True)
        _claims[handle, pin] = claim
    _modes[pin] = mode
    _alert_levels.pop((handle, pin), None)
    return 0


def gpio_claim_input(handle, pin, flags=0):
    return _claim(handle, pin, _INPUT | flags)


def gpio_claim_alert(handle, pin, edges, flags=0):
    _claim(handle, pin, _ALERT | flags)
    _alert_levels[handle, pin] = gpio_read(handle, pin)
    return 0


def gpio_claim_output(handle, pin, level=0):
    _claim(handle, pin, _OUTPUT)
    _record(f"output {handle} {pin} {level}")
    return gpio_write(handle, pin, level)


def gpio_free(handle, pin):
    if (handle, pin) not in _claims:
        raise error("GPIO not allocated")
    _alert_levels.pop((handle, pin), None)
    _claims.pop((handle, pin)).close()
    return 0


def gpio_get_mode(handle, pin):
    return _modes[pin]


def gpio_write(handle, pin, level):
    assert (handle, pin) in _claims
    with (_ROOT / "lines/writes").open("a") as writes:
        writes.write(f"{time.monotonic()} {pin} {int(level)}\n")
    _written[pin] = int(level)
    return 0


def gpio_read(handle, pin):
    if _modes[pin] == _OUTPUT:
        return _written[pin]
    return int(bool(_modes[pin] & SET_PULL_UP) and not (_ROOT / f"lines/{pin}.grounded").exists())


def gpio_set_debounce_micros(handle, pin, debounce_us):
    pass


def callback(handle, pin, edges, function):
    """It lasts until it is cancelled, even if its line is freed or its chip is closed."""
    entry = _chips[handle], pin, function
    _callbacks.append(entry)
    if _alerts.ident is None:
        _alerts.start()
    return SimpleNamespace(cancel=lambda: entry in _callbacks and _callbacks.remove(entry))


def _deliver_edges():
    """From one thread for all pins, with nanosecond ticks, as lgpio does. An error ends it."""
    while True:
        time.sleep(0.002)
        for (handle, pin), was in list(_alert_levels.items()):
            if (level := gpio_read(handle, pin)) != was and (handle, pin) in _alert_levels:
                _alert_levels[handle, pin] = level
                for chip, watched, function in _callbacks[:]:
                    if (chip, watched) == (_chips[handle], pin):
                        function(chip, pin, level, time.monotonic_ns())


_alerts = threading.Thread(target=_deliver_edges, daemon=True)


def tx_pwm(handle, pin, frequency_hz, duty_percent):
    with (_ROOT / f"lines/{pin}.pwm").open("a") as log:
        log.write(f"{frequency_hz} {duty_percent}\n")
