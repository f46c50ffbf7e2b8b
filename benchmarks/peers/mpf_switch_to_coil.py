"""Mission Pinball Framework: a switch closing to its coil's pulse, with its default logging.

Runs in the peers' environment: `python mpf_switch_to_coil.py FOLDER PRESSES`.
"""

import json
import sys
import time
from pathlib import Path
from typing import Any

import mpf.commands.game
from mpf.core.machine import MachineController
from mpf.platforms.virtual import VirtualDriver

CONFIG = """#config_version=6
playfields:
  playfield:
    tags: default
    default_source_device: None
switches:
  s_button:
    number: 1
coils:
  c_motor:
    number: 1
coil_player:
  s_button_active: c_motor
bcp:
  servers:
    url_style:
      port: 0
"""
IDLE_BEFORE_PRESS_S = 0.05


def main(folder: Path, presses: int) -> None:
    closed_s: list[float] = []
    pulsed_s: list[float] = []
    run_loop = MachineController._run_loop

    def press(machine: Any) -> None:
        if len(closed_s) == presses:
            seconds = [end - start for start, end in zip(closed_s, pulsed_s, strict=True)]
            (folder / "result.json").write_text(json.dumps(seconds))
            machine.stop("measured")
            return
        closed_s.append(time.perf_counter())
        machine.switch_controller.process_switch("s_button", 1, logical=True)
        later = machine.clock.loop.call_later
        later(0.02, machine.switch_controller.process_switch, "s_button", 0, True)
        later(0.02 + IDLE_BEFORE_PRESS_S, press, machine)

    def run_with_presses(machine: Any) -> None:
        machine.clock.loop.call_later(1, press, machine)
        run_loop(machine)

    MachineController._run_loop = run_with_presses
    VirtualDriver.pulse = lambda driver, settings: pulsed_s.append(time.perf_counter())
    mpf.commands.game.report_crash = lambda *details: None  # It would offer to send a report.
    (folder / "config").mkdir(exist_ok=True)
    (folder / "config" / "config.yaml").write_text(CONFIG)
    mpf.commands.game.Command("", str(folder), ["-t", "-b", "-x"])


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
