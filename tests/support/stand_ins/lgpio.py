"""A stand-in for lgpio, whose lines are files that a test can watch from outside.

As with the kernel's, a line has one owner at a time, and keeps its level when that owner dies.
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
_OUTPUT = 2
_ROOT = Path(os.environ["LAUNCHER_SYSTEM_ROOT"])
_handles = itertools.count()
_labels, _claims, _modes, _watched = {}, {}, {}, {}

Path(".lgd-nfy0").touch()


class error(Exception):
    def __init__(self, value):
        self.value = value


def gpiochip_open(chip):
    label = (_ROOT / f"dev/gpiochip{chip}").read_text()
    if label == "forbidden":
        raise error("can not open gpiochip")
    handle = next(_handles)
    _labels[handle] = label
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
    return [0, 54, "gpiochip", _labels[handle]]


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


def gpio_claim_input(handle, pin, flags=0):
    _claim(handle, pin, flags)


def gpio_claim_alert(handle, pin, edges, flags=0):
    _claim(handle, pin, flags)


def gpio_claim_output(handle, pin, level=0):
    _claim(handle, pin, _OUTPUT)
    _record(f"output {handle} {pin} {level}")
    gpio_write(handle, pin, level)


def gpio_free(handle, pin):
    _claims.pop((handle, pin)).close()


def gpio_get_mode(handle, pin):
    return _modes[pin]


def gpio_write(handle, pin, level):
    assert (handle, pin) in _claims
    with (_ROOT / "lines/writes").open("a") as writes:
        writes.write(f"{time.monotonic()} {pin} {int(level)}\n")


def gpio_read(handle, pin):
    return int(not (_ROOT / f"lines/{pin}.grounded").exists())


def gpio_set_debounce_micros(handle, pin, debounce_us):
    pass


def callback(handle, pin, edges, function):
    _watched[pin] = function, gpio_read(handle, pin)
    if not _alerts.is_alive():
        _alerts.start()
    return SimpleNamespace(cancel=lambda: _watched.pop(pin, None))


def _deliver_edges():
    """From one thread for all pins, with nanosecond ticks, as lgpio does."""
    while True:
        time.sleep(0.002)
        for pin, (function, was) in list(_watched.items()):
            if (level := gpio_read(None, pin)) != was:
                _watched[pin] = function, level
                function(0, pin, level, time.monotonic_ns())


_alerts = threading.Thread(target=_deliver_edges, daemon=True)


def tx_pwm(handle, pin, frequency_hz, duty_percent):
    with (_ROOT / f"lines/{pin}.pwm").open("a") as log:
        log.write(f"{frequency_hz} {duty_percent}\n")
