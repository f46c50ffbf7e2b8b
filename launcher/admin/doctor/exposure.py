"""Whether pigpiod, which asks nobody for a password, can be reached from the network."""

import struct
from collections.abc import Iterator
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address

from launcher.admin.doctor.finding import Finding
from launcher.machine.backends.board import system_root
from launcher.machine.backends.pigpio_wire import HOST, pigpiod_answers

_LISTENING = "0A"
_FIX = f"start it as `pigpiod -l -n {HOST}`, as the installer arranges"


def check_pigpiod(port: int) -> Finding:
    addresses = list(_listeners(port))
    exposed = [address for address in addresses if not address.is_loopback]
    if not addresses:
        return Finding("pigpiod", "ok", f"nothing listens on port {port}")
    if not pigpiod_answers(port):
        detail = f"something listens on port {port}, but no pigpiod answers at {HOST}"
        return Finding("pigpiod", "warn", detail, f"if it is pigpiod, {_FIX}")
    if exposed:
        detail = f"it listens on {exposed[0]}, so anyone on the network may run the motor"
        return Finding("pigpiod", "fail", detail, _FIX)
    return Finding("pigpiod", "ok", "it listens on loopback only")


def _listeners(port: int) -> Iterator[IPv4Address | IPv6Address]:
    for table in ("tcp", "tcp6"):
        with suppress(OSError):
            for row in (system_root() / "proc/net" / table).read_text().splitlines()[1:]:
                _, local, _, state, *_ = row.split()
                address, _, its_port = local.partition(":")
                if state == _LISTENING and int(its_port, 16) == port:
                    # The kernel prints an address as 32-bit words in its own byte order.
                    words = [int(address[at : at + 8], 16) for at in range(0, len(address), 8)]
                    yield ip_address(struct.pack(f"={len(words)}I", *words))
