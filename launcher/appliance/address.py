"""The page's two addresses: a name that survives a new DHCP lease, and an IP address."""

import socket
from ipaddress import ip_address
from urllib.parse import urlsplit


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
