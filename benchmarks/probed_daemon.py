"""The real daemon, with timers on its pins. It prints the times, in seconds, as it ends."""

import atexit
import json
from collections import defaultdict
from collections.abc import Callable
from time import perf_counter
from typing import Any

from launcher.cli.main import main
from launcher.config.settings import PinsSettings
from launcher.machine.machine import Machine
from launcher.machine.sim.pins import WiredPin
from launcher.server.connections import LimitedConnection

_LID_OPENS = f"GPIO{PinsSettings.lid}", True
_ENDED_BY_LEVEL = {True: ("button",), False: ("lid", "stop")}
_started_s: dict[str, float] = {}
_seconds: dict[str, list[float]] = defaultdict(list)


def _before(owner: type, method: str, note: Callable[..., None]) -> None:
    original = getattr(owner, method)

    def noted(*arguments: Any) -> Any:
        note(*arguments)
        return original(*arguments)

    setattr(owner, method, noted)


def _start(measure: str | None) -> None:
    if measure:
        _started_s[measure] = perf_counter()


def _on_input(pin: WiredPin, high: bool) -> None:
    _start("lid" if (pin.info.name, high) == _LID_OPENS else None)


def _on_write(pin: WiredPin, level: float) -> None:
    now_s = perf_counter()
    if pin.info.name == f"GPIO{PinsSettings.forward}":
        for measure in _ENDED_BY_LEVEL[bool(level)]:
            if measure in _started_s:
                _seconds[measure].append(now_s - _started_s[measure])
        _started_s.clear()


if __name__ == "__main__":
    _before(WiredPin, "drive", _on_input)
    _before(Machine, "button_changed", lambda _, n, down: _start("button" if down else None))
    _before(
        LimitedConnection, "data_received", lambda _, b: _start("stop" if b'"stop"' in b else None)
    )
    _before(WiredPin, "_set_state", _on_write)
    atexit.register(lambda: print(json.dumps(_seconds)))
    main()
