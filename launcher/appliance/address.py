"""How phones find the page: by its IP address, or by the name that avahi announces.

The name stays the same when the router gives the computer a new address.
"""

import logging
import socket
from ipaddress import ip_address
from pathlib import Path
from urllib.parse import urlsplit

from launcher.paths import SERVICE_STATE, Home

# The installer gives this one file to the daemon's user. avahi notices a change by itself.
AVAHI_FILE = "/etc/avahi/services/launcher.service"
log = logging.getLogger(__name__)


def local_name() -> str:
    """The name that avahi announces: the host's name up to its first dot, and then `.local`."""
    return f"{socket.gethostname().lower().partition('.')[0]}.local"


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def with_local_name(address: str) -> str | None:
    """The page's URL with this computer's `.local` name, or None if no phone can reach it."""
    host = urlsplit(address).hostname or ""
    return None if is_loopback(host) else with_host(address, local_name())


def ip_address_in(address: str) -> str | None:
    """The IP address in the page's URL, or None while the computer is on no network."""
    try:
        ip = ip_address(urlsplit(address).hostname or "")
    except ValueError:
        return None
    return None if ip.is_loopback else str(ip)


def with_host(address: str, host: str) -> str:
    parts = urlsplit(address)
    return parts._replace(netloc=f"{host}:{parts.port}").geturl()


def avahi_service(host: str, port: int) -> bytes:
    return f"""\
<?xml version="1.0"?>
<!DOCTYPE service-group SYSTEM "avahi-service.dtd">
<service-group>
  <name replace-wildcards="yes">Launcher on %h</name>
  <service protocol="{"ipv6" if ":" in host else "ipv4"}">
    <type>_http._tcp</type>
    <port>{port}</port>
    <txt-record>path=/</txt-record>
  </service>
</service-group>
""".encode()


def announce_port(home: Home, port: int, host: str = "0.0.0.0") -> None:
    """Announce the port that the page really has. Only the installed service does, if it can."""
    if home.state != SERVICE_STATE:
        return
    path, wanted = Path(AVAHI_FILE), avahi_service(host, port)
    try:
        if path.exists() and path.read_bytes() != wanted:
            path.write_bytes(wanted)  # The daemon may not write in the folder, to replace it.
    except OSError as error:
        log.warning("Cannot announce port %d in %s: %s", port, path, error.strerror)
