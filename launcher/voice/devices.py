"""Which ALSA devices to try. Never the Pi's analogue jack: opening it can stop the servo."""

import re
import shutil
from typing import NamedTuple

from launcher.machine.backends.board import find_board, system_root
from launcher.voice.synthesisers import VoiceError

_CARD = re.compile(r"^ *(\d+) \[(\S+) *\]: (.*)", re.MULTILINE)
_NAMED_CARD = re.compile(r"""(?:plug:)?["']?\w+:(?:CARD=)?["']?(\w+)["']?(?:,(?:DEV=)?\d+)?["']?""")
_BLUETOOTH = "bluealsa"
_BLUETOOTH_CONFIG = "etc/alsa/conf.d/20-bluealsa.conf"


class _Card(NamedTuple):
    number: str
    name: str
    about: str

    @property
    def is_jack(self) -> bool:
        return "bcm2835" in self.about and "HDMI" not in self.about


def devices_to_try(chosen: str) -> list[str]:
    """`chosen` is `voice.device`. The best comes first; with none, it raises `VoiceError`."""
    if not shutil.which("aplay"):
        raise VoiceError("aplay is not installed: run `sudo apt-get install alsa-utils`")
    cards = _cards()
    if chosen:
        _require_no_jack(chosen, cards)
        return [chosen]
    if not find_board() and not any(card.is_jack for card in cards):
        return ["default"]
    usb = [f"plughw:CARD={card.name}" for card in cards if card.about.startswith("USB-Audio")]
    bluetooth = [_BLUETOOTH] if (system_root() / _BLUETOOTH_CONFIG).exists() else []
    # The HDMI driver takes only IEC958 frames, which its `sysdefault` makes and `plughw` may not.
    hdmi = [f"sysdefault:CARD={card.name}" for card in cards if "hdmi" in card.about.lower()]
    if devices := usb + bluetooth + hdmi:
        return devices
    raise VoiceError("There is no speaker: plug in a USB or HDMI one, or let the TV view speak")


def _cards() -> list[_Card]:
    try:
        listing = (system_root() / "proc/asound/cards").read_text(errors="replace")
    except OSError:
        return []
    return [_Card(*found) for found in _CARD.findall(listing)]


def _require_no_jack(device: str, cards: list[_Card]) -> None:
    """Where there is a jack, `default` and other aliases may lead to it: a card must be named."""
    if not any(card.is_jack for card in cards) or device.partition(":")[0] == _BLUETOOTH:
        return
    named = _NAMED_CARD.fullmatch(device)
    if not any(named and named[1] in card[:2] and not card.is_jack for card in cards):
        raise VoiceError(
            f"{device} may be the analogue jack, which shares the servo's PWM: "
            "empty voice.device, or name another card in it"
        )
