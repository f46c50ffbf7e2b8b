"""avahi's service file, which announces the page on the home network."""

import logging
from pathlib import Path

from launcher.paths import SERVICE_STATE, Home

# The installer gives this one file to the daemon's user. avahi notices a change by itself.
AVAHI_FILE = "/etc/avahi/services/launcher.service"
log = logging.getLogger(__name__)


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
