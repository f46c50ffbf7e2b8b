"""The page's address by name, which outlasts a lease, and by number, which every phone knows."""

import re
import socket
from ipaddress import ip_address
from urllib.parse import urlsplit


def local_name() -> str:
    """What avahi announces: the host's name up to its first dot."""
    return f"{socket.gethostname().lower().partition('.')[0]}.local"


def is_local_name(name: str) -> bool:
    """Also the name with a number, which avahi takes if another computer has the plain one."""
    own = re.escape(local_name().removesuffix(".local"))
    return re.fullmatch(rf"{own}(-[0-9]+)?\.local\.?", name) is not None


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def with_local_name(address: str) -> str | None:
    """`address` is as `page_address` gives it, with any token. None if no phone can reach it."""
    return (
        None if is_loopback(urlsplit(address).hostname or "") else with_host(address, local_name())
    )


def ip_address_in(address: str) -> str | None:
    """Such as 192.168.1.20. None while the computer is on no network."""
    try:
        number = ip_address(urlsplit(address).hostname or "")
    except ValueError:
        return None
    return None if number.is_loopback else str(number)


def with_host(address: str, host: str) -> str:
    parts = urlsplit(address)
    return parts._replace(netloc=f"{host}:{parts.port}").geturl()
