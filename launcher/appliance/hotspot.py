"""The Wi-Fi that the Launcher makes away from home: its name, its password and its profile."""

import json
import re
import secrets
from pathlib import Path
from typing import NamedTuple

from launcher.paths import SERVICE_STATE, Home

# The owner's answer, and the name and password for the card. Root writes it, and the group reads.
HOTSPOT_FILE = "/etc/launcher-hotspot.json"
CONNECTION = "launcher-hotspot"
PROFILE = f"/etc/NetworkManager/system-connections/{CONNECTION}.nmconnection"
HOTSPOT_IP = "10.42.0.1"
COUNTRY_FIX = "set the Wi-Fi country with `sudo raspi-config`, under Localisation Options"
_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # none that is mistaken for another on paper


class Hotspot(NamedTuple):
    """A WPA2 network of this machine's own."""

    name: str
    password: str

    @classmethod
    def made_up(cls) -> "Hotspot":
        return cls(f"Launcher-{_word().upper()}", "-".join(_word() for _ in range(4)))

    def as_record(self) -> bytes:
        return json.dumps(self._asdict()).encode() + b"\n"

    def as_profile(self) -> bytes:
        """For NetworkManager. It never connects by itself, so each start looks for home first."""
        return f"""\
[connection]
id={CONNECTION}
type=wifi
autoconnect=false

# Channel 6 is allowed in every country, and every Pi and phone has it.
[wifi]
mode=ap
ssid={self.name}
band=bg
channel=6

# Plain WPA2: not every Pi's radio can protect management frames as an access point.
[wifi-security]
key-mgmt=wpa-psk
proto=rsn;
pairwise=ccmp;
group=ccmp;
pmf=1
psk={self.password}

[ipv4]
method=shared
address1={HOTSPOT_IP}/24

[ipv6]
method=disabled
""".encode()


def read_hotspot(record: Path) -> Hotspot | None:
    """None if the owner said no or was never asked, or if the record cannot be used."""
    try:
        hotspot = Hotspot(**json.loads(record.read_bytes()))
        is_sound = re.fullmatch(r"[\w-]{1,32}", hotspot.name, re.ASCII) and re.fullmatch(
            r"[\w-]{8,63}", hotspot.password, re.ASCII
        )
    except (OSError, ValueError, TypeError):
        return None
    return hotspot if is_sound else None


def hotspot_of(home: Home) -> Hotspot | None:
    return read_hotspot(Path(HOTSPOT_FILE)) if home.state == SERVICE_STATE else None


def _word() -> str:
    return "".join(secrets.choice(_LETTERS) for _ in range(4))
