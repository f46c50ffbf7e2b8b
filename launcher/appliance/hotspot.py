"""The Wi-Fi that the Launcher makes away from home: its name, its password and its profile."""

import json
import re
import secrets
from dataclasses import asdict, dataclass
from pathlib import Path

from launcher.paths import SERVICE_STATE, Home

# This file holds the name and password, or `{}` if the owner wants no hotspot. Root writes it, and
# the service's group reads it to print the card.
HOTSPOT_FILE = "/etc/launcher-hotspot.json"
CONNECTION = "launcher-hotspot"
PROFILE = f"/etc/NetworkManager/system-connections/{CONNECTION}.nmconnection"
HOTSPOT_IP = "10.42.0.1"
COUNTRY_FIX = "set the Wi-Fi country with `sudo raspi-config`, under Localisation Options"
_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # These are hard to confuse on paper.


@dataclass(frozen=True)
class Hotspot:
    """The name and password of the Launcher's own WPA2 network."""

    name: str
    password: str

    @classmethod
    def generate(cls) -> "Hotspot":
        return cls(f"Launcher-{_random_word().upper()}", "-".join(_random_word() for _ in range(4)))

    def as_json(self) -> bytes:
        return json.dumps(asdict(self)).encode() + b"\n"

    def as_profile(self) -> bytes:
        """NetworkManager's profile. It never autoconnects, so each boot looks for home first."""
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


def read_hotspot(path: Path) -> Hotspot | None:
    """The stored hotspot. None if the owner refused or was never asked, or the file is bad."""
    try:
        hotspot = Hotspot(**json.loads(path.read_bytes()))
        is_valid = re.fullmatch(r"[\w-]{1,32}", hotspot.name, re.ASCII) and re.fullmatch(
            r"[\w-]{8,63}", hotspot.password, re.ASCII
        )
    except (OSError, ValueError, TypeError):
        return None
    return hotspot if is_valid else None


def hotspot_of(home: Home) -> Hotspot | None:
    return read_hotspot(Path(HOTSPOT_FILE)) if home.state == SERVICE_STATE else None


def _random_word() -> str:
    return "".join(secrets.choice(_LETTERS) for _ in range(4))
