"""`make sim`: a simulated board for a real daemon, with typed commands to work its switches."""

import signal
import sys
import tempfile
from contextlib import closing, suppress
from pathlib import Path

from firmware.sim.board import Board
from firmware.sim.live import LiveBoard
from launcher.config.settings import Settings
from launcher.errors import LauncherError

ACTIONS = "press [SEAT], lid open|close, tray N, jam, clear, stick, take, reset, unplug, plug"


async def act(board: Board, line: str) -> str:
    sim = board.sim
    match line.split():
        case ["press"]:
            await sim.press(0)
        case ["press", seat] if seat.isdecimal():
            await sim.press(int(seat))
        case ["lid", "open" | "close" as how]:
            await sim.set_lid(how == "open")
        case ["tray", cards] if cards.isdecimal():
            sim.set_tray(int(cards))
        case ["jam" | "clear" as how]:
            sim.shooter.jammed = how == "jam"
        case ["stick"]:
            sim.shooter.will_stick = True
        case ["take"]:
            await sim.take_card()
        case ["reset"]:
            board.reset()
        case ["unplug"]:
            board.cable.unplug()
        case ["plug"]:
            board.cable.unplug()
            board.cable.plug_in()
        case [_, *_]:
            return f"Type one of: {ACTIONS}"
    return f"{sim.thrown} thrown, {sim.shooter.tray} in the tray, at {sim.platter.angle_deg:.0f}°"


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with (
        suppress(KeyboardInterrupt),
        tempfile.TemporaryDirectory(prefix="launcher-board-") as folder,
        closing(LiveBoard(Settings(), Path(folder, "port"), waits_for_host=False)) as live,
    ):
        port = live.board.cable.path
        config = f'[machine]\nbackend = "serial"\nserial_port = "{port}"\n'
        Path(folder, "config.toml").write_text(config)
        print(f"The simulated board is on {port}")
        print(f"In another terminal: LAUNCHER_HOME={folder} launcher daemon")
        print(f"Here: {ACTIONS}. Ctrl-C ends it.", flush=True)
        for line in sys.stdin:
            try:
                print(live.run(act(live.board, line)), flush=True)
            except LauncherError as error:
                print(error, flush=True)
        signal.pause()  # With no terminal, it keeps serving until it is ended.


if __name__ == "__main__":
    main()
