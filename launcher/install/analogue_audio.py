"""The lines of config.txt that start analogue audio, which takes the servo's PWM before a Pi 5.

They are commented out where they stand. A later `dtparam=audio=off` would not do: after a
`dtoverlay` line it goes first to that overlay, and the display's has an `audio` of its own.
"""

import re

_MARK = "# Off for Launcher: "
_AUDIO_ON = re.compile(r"audio(=(on|true|yes|y|1))?", re.IGNORECASE)


def lines_that_start_it(text: str) -> list[str]:
    return [line.strip() for line in text.split("\n") if _without_audio(line) is not None]


def turned_off(text: str) -> str:
    lines: list[str] = []
    for line in text.split("\n"):
        rest = _without_audio(line)
        lines += [line] if rest is None else [_MARK + line, *rest]
    return "\n".join(lines)


def restored(text: str) -> str:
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
