"""Editing the Pi's config.txt: the Launcher's own block of lines, and analogue audio."""

import re
from collections.abc import Callable

from launcher.config.settings import Settings
from launcher.install.system import TargetSystem
from launcher.machine.backends.board import find_board
from launcher.machine.backends.kernel_pwm import overlay_line, pwm_pins

PATH = "/boot/firmware/config.txt"
BACKUP = f"{PATH}.before-launcher"
BEGIN, END = "# Launcher: begin", "# Launcher: end"
_BLOCK = re.compile(rf"^{BEGIN}\r?\n(.*?)^{END}\r?$\n?", re.DOTALL | re.MULTILINE)


def lines_for(settings: Settings) -> list[str]:
    """The lines that these settings need in config.txt."""
    if settings.machine.backend == "serial" or not settings.has_wires:
        return []
    lines = []
    if pins := sorted(settings.motor_pins):
        lines += [
            "# The motor's pins start low, and a pin whose process has died becomes an input.",
            f"gpio={','.join(map(str, pins))}=op,dl",
            "dtparam=strict_gpiod",
        ]
    if overlay := overlay_line(*pwm_pins(settings)):
        lines += ["# The servo's pulses.", overlay]
    return ["[all]", *lines] if lines else []


def lacks_overlay(system: TargetSystem, lines: list[str]) -> bool:
    """Whether config.txt lacks an overlay in `lines`. The daemon cannot start without it."""
    text = system.path(PATH).read_text("latin-1") if system.path(PATH).exists() else ""
    return any(line.startswith("dtoverlay=") and line not in text for line in lines)


def set_lines(system: TargetSystem, lines: list[str], confirm: Callable[[str], bool]) -> bool:
    """Put `lines` in the block, or remove it if there are none. Return whether the file changed.

    Before a Pi 5, analogue audio uses the servo's PWM, so it is off while the block has that
    overlay.
    """
    board = find_board(system.root)
    has_overlay = any(line.startswith("dtoverlay=pwm") for line in lines)
    audio_clashes = has_overlay and not (board and board.has_rp1)
    if not system.path(PATH).exists():
        if lines:
            _show(system, f"There is no {PATH}. Add these lines to the Pi's config.txt:", lines)
        if audio_clashes:
            system.say("Before a Pi 5, also take out dtparam=audio=on.")
        return False
    old = system.path(PATH).read_bytes()
    text = old.decode("latin-1")  # Latin-1 preserves the owner's bytes, whatever their encoding.
    found = _BLOCK.search(text)
    present = found[1].splitlines() if found else []
    wanted = (with_audio_off if audio_clashes else with_audio_restored)(text)
    if present == lines and wanted == text:
        return False
    if present != lines:
        _show(system, f"These lines would leave {PATH}:", present)
        _show(system, f"These lines would join {PATH}:", lines)
    if wanted != text:
        new_state = "off, as it shares the servo's PWM" if audio_clashes else "on again"
        audio = audio_lines(text if audio_clashes else wanted)
        _show(system, f"Analogue audio would be turned {new_state}:", audio)
    if not system.dry_run and not confirm(f"Change {PATH}?"):
        system.say(f"{PATH} was left alone.")
        return False
    text = _BLOCK.sub("", wanted)
    if lines:
        text += "\n" * (text[-1:] not in ("", "\n")) + "\n".join([BEGIN, *lines, END, ""])
    if not found and not system.path(BACKUP).exists():
        system.write(BACKUP, old)
    system.write(PATH, text.encode("latin-1"))
    return True


def _show(system: TargetSystem, heading: str, lines: list[str]) -> None:
    if lines:
        system.say(heading)
    for line in lines:
        system.say(f"    {line}")


_AUDIO_OFF_PREFIX = "# Off for Launcher: "
_AUDIO_ON = re.compile(r"audio(=(on|true|yes|y|1))?", re.IGNORECASE)


def audio_lines(text: str) -> list[str]:
    """The lines of config.txt that turn analogue audio on."""
    return [line.strip() for line in text.split("\n") if _without_audio(line) is not None]


def with_audio_off(text: str) -> str:
    """Comment out the lines that turn analogue audio on.

    Adding `dtparam=audio=off` at the end would not work. After a `dtoverlay` line, a parameter goes
    first to that overlay, and the display's overlay has an `audio` parameter of its own.
    """
    lines: list[str] = []
    for line in text.split("\n"):
        rest = _without_audio(line)
        lines += [line] if rest is None else [_AUDIO_OFF_PREFIX + line, *rest]
    return "\n".join(lines)


def with_audio_restored(text: str) -> str:
    """Undo `with_audio_off`."""
    lines: list[str] = []
    added: list[str] = []
    for line in text.split("\n"):
        if line not in added:
            lines.append(line.removeprefix(_AUDIO_OFF_PREFIX))
        added = (_without_audio(lines[-1]) or []) if line.startswith(_AUDIO_OFF_PREFIX) else []
    return "\n".join(lines)


def _without_audio(line: str) -> list[str] | None:
    """A line with this line's other parameters, if any. None if it does not turn audio on."""
    name, _, values = line.strip().partition("=")
    parameters = values.split(",")
    others = [each for each in parameters if not _AUDIO_ON.fullmatch(each.strip())]
    if name.strip() != "dtparam" or others == parameters:
        return None
    return [f"dtparam={','.join(others)}"] if others else []
