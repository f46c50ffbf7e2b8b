"""The Launcher's own block in the Pi's config.txt."""

import re
from collections.abc import Callable

from launcher.config.settings import Settings
from launcher.install.system import TargetSystem
from launcher.machine.backends.board import find_board
from launcher.machine.backends.kernel_pwm import overlay_line, pwm_pins
from launcher.machine.backends.wiring import motor_pins

PATH = "/boot/firmware/config.txt"
BACKUP = f"{PATH}.before-launcher"
BEGIN, END = "# Launcher: begin", "# Launcher: end"
_BLOCK = re.compile(rf"^{BEGIN}\r?\n(.*?)^{END}\r?$\n?", re.DOTALL | re.MULTILINE)


def lines_for(settings: Settings) -> list[str]:
    if settings.machine.backend == "serial" or not settings.has_wires:
        return []
    lines = []
    if pins := sorted(motor_pins(settings)):
        lines += [
            "# The motor's pins start low, and a pin whose process has died becomes an input.",
            f"gpio={','.join(map(str, pins))}=op,dl",
            "dtparam=strict_gpiod",
        ]
    if overlay := overlay_line(*pwm_pins(settings)):
        lines += ["# The servo's pulses.", overlay]
    return ["[all]", *lines] if lines else []


def lacks_overlay(host: TargetSystem, lines: list[str]) -> bool:
    """Whether config.txt is yet to name the overlay of `lines`, without which no daemon starts."""
    text = host.path(PATH).read_text("latin-1") if host.path(PATH).exists() else ""
    return any(line.startswith("dtoverlay=") and line not in text for line in lines)


def set_lines(host: TargetSystem, lines: list[str], agrees: Callable[[str], bool]) -> bool:
    """Make the block hold `lines`, or go if there are none. Return whether the file changed.

    Analogue audio is off for as long as it would clash with the block's PWM overlay.
    """
    board = find_board(host.root)
    has_overlay = any(line.startswith("dtoverlay=pwm") for line in lines)
    audio_clashes = has_overlay and not (board and board.has_rp1)
    if not host.path(PATH).exists():
        if lines:
            _show(host, f"There is no {PATH}. Add these lines to the Pi's config.txt:", lines)
        if audio_clashes:
            host.say("Before a Pi 5, also take out dtparam=audio=on.")
        return False
    old = host.path(PATH).read_bytes()
    text = old.decode("latin-1")  # whatever the owner's lines are in, they come back the same
    found = _BLOCK.search(text)
    present = found[1].splitlines() if found else []
    wanted = (with_audio_off if audio_clashes else with_audio_restored)(text)
    if present == lines and wanted == text:
        return False
    if present != lines:
        _show(host, f"These lines would leave {PATH}:", present)
        _show(host, f"These lines would join {PATH}:", lines)
    if wanted != text:
        fate = "off, as it shares the servo's PWM" if audio_clashes else "on again"
        audio = audio_lines(text if audio_clashes else wanted)
        _show(host, f"Analogue audio would be turned {fate}:", audio)
    if not host.dry_run and not agrees(f"Change {PATH}?"):
        host.say(f"{PATH} was left alone.")
        return False
    text = _BLOCK.sub("", wanted)
    if lines:
        text += "\n" * (text[-1:] not in ("", "\n")) + "\n".join([BEGIN, *lines, END, ""])
    if not found and not host.path(BACKUP).exists():
        host.write(BACKUP, old)
    host.write(PATH, text.encode("latin-1"))
    return True


def _show(host: TargetSystem, heading: str, lines: list[str]) -> None:
    if lines:
        host.say(heading)
    for line in lines:
        host.say(f"    {line}")


# JOINED: The lines of config.txt that start analogue audio, which takes the servo's PWM before a Pi 5.
# JOINED: They are commented out where they stand. A later `dtparam=audio=off` would not do: after a
# JOINED: `dtoverlay` line it goes first to that overlay, and the display's has an `audio` of its own.


_MARK = "# Off for Launcher: "
_AUDIO_ON = re.compile(r"audio(=(on|true|yes|y|1))?", re.IGNORECASE)


def audio_lines(text: str) -> list[str]:
    return [line.strip() for line in text.split("\n") if _without_audio(line) is not None]


def with_audio_off(text: str) -> str:
    lines: list[str] = []
    for line in text.split("\n"):
        rest = _without_audio(line)
        lines += [line] if rest is None else [_MARK + line, *rest]
    return "\n".join(lines)


def with_audio_restored(text: str) -> str:
    lines: list[str] = []
    added: list[str] = []
    for line in text.split("\n"):
        if line not in added:
            lines.append(line.removeprefix(_MARK))
        added = (_without_audio(lines[-1]) or []) if line.startswith(_MARK) else []
    return "\n".join(lines)


def _without_audio(line: str) -> list[str] | None:
    """None if the line does not start audio; else a line for its other parameters, if any."""
    name, _, values = line.strip().partition("=")
    parameters = values.split(",")
    others = [each for each in parameters if not _AUDIO_ON.fullmatch(each.strip())]
    if name.strip() != "dtparam" or others == parameters:
        return None
    return [f"dtparam={','.join(others)}"] if others else []
